"""A repository that used to answer is waited for, and its jobs go on when it is back."""

import contextlib
import subprocess
import time

import pytest

from tests.forges.stand_in import commit, iso
from tests.service import eventually, reserve_port
from tests.support import TARE, Repository
from tests.system.hosts import hosting
from tests.system.loops import recipe
from tests.system.test_submodules import link
from tests.uploads import Project

pytestmark = pytest.mark.without_llvm

WAITING = "waiting to retry: cannot fetch the repository "
OUTAGE = {"outage": "cannot fetch the repository X: it is away"}


class Site:
    """A git server that keeps its port while it is stopped."""

    def __init__(self, folder, stack):
        reservation, self.port = reserve_port()
        stack.enter_context(reservation)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.port}"
        self.running = stack.enter_context(contextlib.ExitStack())
        self.stop = self.running.close

    def start(self):
        self.host = self.running.enter_context(hosting(self.folder, port=self.port))


@pytest.fixture
def site(tmp_path):
    with contextlib.ExitStack() as stack:
        site = Site(tmp_path, stack)
        site.start()
        yield site


def reach(server, site, repository):
    """Adds the project, and has it fetched once. Returns a patch."""
    repository.commit({"README": "Old.\n", **recipe("cat README", "true")})
    server.add_project("demo", f"{site.url}/repository")
    patch = repository.patch({"other": "New.\n"}).encode()
    assert end_of(server, server.admin.submit(body=patch))["verdict"] == "unchanged"
    return patch


def end_of(server, revision):
    return server.admin.get(f"{revision}?wait=200")


def reason_of(server, revision):
    report = server.admin.get(f"{revision}/report?wait=200")
    assert report["verdict"] == "inconclusive"
    return report["reason"]


def await_complaint(server, revision, words=WAITING):
    def complains():
        now = server.admin.get(revision)
        assert not now["ended_at"], now
        return words in now["progress"] and now["state"] == "queued"

    eventually(complains)


def test_revisions_outlast_a_restart_of_the_git_server(serve, site, repository, tmp_path):
    server = serve()
    patch = reach(server, site, repository)
    site.stop()

    older, canceled = [server.admin.submit(f"review={key}", patch) for key in "ab"]
    await_complaint(server, older, "Connection refused")
    await_complaint(server, canceled)
    assert server.admin.call("POST", f"{canceled}/cancel").status < 300

    (tmp_path / "patch").write_bytes(patch)
    command = [TARE, "submit", "--project", "demo", "--review", "a", "--wait", "--patch", "patch"]
    with subprocess.Popen(command, cwd=tmp_path, env=server.variables(), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as client:
        has_said_why = any(WAITING + site.url in line for line in client.stderr)
        site.start()
        client.communicate(timeout=200)

    assert has_said_why and client.returncode == 0
    assert [end_of(server, one)["state"] for one in (older, canceled)] == ["canceled"] * 2
    assert server.sql("SELECT max(lost_attempts) FROM jobs") == "0"


@pytest.mark.sqlite_only
def test_only_a_cause_that_may_pass_is_waited_for(serve, site, repository):
    server = serve()
    patch = reach(server, site, repository)

    revision = None
    for status in 503, 429:
        site.host.status = status
        revision = revision or server.admin.submit(body=patch)
        await_complaint(server, revision, f"status code: {status}")

    site.host.status = 404
    assert reason_of(server, revision).endswith("status code: 404")
    site.host.status, site.host.is_private = None, True
    assert "needs credentials" in reason_of(server, server.admin.submit(body=patch))

    site.stop()
    server.admin.call("PATCH", "/projects/demo", {"repository": f"{site.url}/mistyped"}).expect(200)
    assert reason_of(server, server.admin.submit(body=patch)).endswith("Connection refused")


@pytest.mark.sqlite_only
def test_a_fetch_that_is_cut_short_is_tried_again(serve, site, repository):
    server = serve()
    patch = reach(server, site, repository)
    repository.commit({"new": "1\n"})

    site.host.missing_bytes = 60
    revision = server.admin.submit(body=patch)
    await_complaint(server, revision)
    site.host.missing_bytes = 0
    assert end_of(server, revision)["verdict"] == "unchanged"


def test_the_wait_ends_with_its_cause_even_on_a_new_worker(serve, site, repository, tmp_path):
    with serve() as server:
        patch = reach(server, site, repository)
    site.stop()

    server = serve("--repository-wait", 1, "--cache", tmp_path / "empty")
    reason = reason_of(server, server.admin.submit(body=patch))
    assert site.url in reason and "Connection refused; it did not come back within 1 " in reason


@pytest.mark.sqlite_only
def test_a_submodule_is_waited_for(serve, site, repository, tmp_path):
    library = Repository(tmp_path / "library")
    repository.write({"README": "Old.\n", **recipe("cat README", "true")})
    link(repository, "library", f"{site.url}/library", library.commit({"a": "1\n"}))
    patch = repository.patch({"other": "New.\n"}).encode()
    server = serve()
    server.add_project("demo", repository.path)
    assert end_of(server, server.admin.submit(body=patch))["verdict"] == "unchanged"

    site.stop()
    link(repository, "library", f"{site.url}/library", library.commit({"a": "2\n"}))
    revision = server.admin.submit(body=patch)
    await_complaint(server, revision, f"{site.url}/library")
    site.start()
    assert end_of(server, revision)["verdict"] == "unchanged"


def test_following_and_the_history_go_on(serve, site, repository):
    first = repository.commit(recipe("cat tare.yml", "true"))
    repository.commit({"n": "1"})
    server = serve()
    server.add_project("demo", f"{site.url}/repository", followed_branches=None)
    demo = Project(server.admin)

    def measured():
        return server.sql("SELECT hash FROM commits WHERE state = 'measured'").split()

    eventually(measured, 200, pause=0.1)
    site.stop()
    pushed = repository.commit({"n": "2"})
    demo.call("POST", "fetch").expect(204)
    assert server.tare("backfill", "--project", "demo").returncode == 0
    eventually(lambda: server.sql("SELECT count(outage_since) FROM jobs") == "3", pause=0.1)
    assert "cannot fetch the repository" in demo.get("branches")["error"]

    site.start()
    eventually(lambda: {first, pushed} < set(measured()), 200, pause=0.1)
    assert demo.get("branches")["error"] is None


def test_delays_grow_and_hold_up_no_other_job(server):
    def age(seconds):
        server.sql("UPDATE jobs SET retry_at = NULL,"
                   f" outage_since = '{iso(time.time() - seconds)}' WHERE id = 1")

    worker, revision = server.client("worker"), server.admin.submit()
    worker.call("PUT", f"{worker.take()}/outcome", OUTAGE).expect(204)

    for seconds in [40] + [3000] * 10:
        age(seconds)
        lease, start = worker.take(), time.time()
        worker.call("PUT", f"{lease}/outcome", OUTAGE).expect(204)
        delay = min(seconds / 2, 60)
        assert server.sql(f"SELECT id FROM jobs WHERE retry_at > '{iso(start + delay - 1)}'") == "1"

    other = server.admin.submit()
    worker.call("PUT", f"{worker.take()}/outcome", {"refusal": "no"}).expect(204)
    assert [server.admin.get(one)["state"] for one in (revision, other)] == ["queued", "refused"]

    age(3601)
    worker.call("PUT", f"{worker.take()}/outcome", OUTAGE).expect(204)
    assert "it is away; it did not come back within 3600 seconds" in reason_of(server, revision)


def test_the_pending_status_says_why(forge, demo):
    forge.push("one")
    lease, _ = demo.start()
    demo.server.admin.call("PUT", f"{lease}/outcome", OUTAGE).expect(204)
    demo.settle()

    status = forge.statuses[commit("one")][-1]
    assert (status["state"], status["description"]) == (
        "pending", f"Waiting to retry: {OUTAGE['outage']}")
