"""Connecting a review system, and what the outbox does when things go wrong."""

import contextlib
import signal
import sqlite3
import threading
import time

import pytest

from tests.forges.fixtures import connect, on
from tests.forges.gerrit import Gerrit
from tests.forges.github import GitHub
from tests.forges.gitlab import GitLab
from tests.forges.phorge import Phorge
from tests.forges.project import UNCHANGED, Project, regression
from tests.forges.stand_in import SECRET, TOKEN, Refusal, commit, require
from tests.service import Server, eventually

pytestmark = pytest.mark.sqlite_only

SYSTEM = "/projects/demo/review-system"


def fail_once(forge, wanted, refusal, moment="before"):
    def step_in(request):
        if wanted(request):
            setattr(forge, moment, lambda request: None)
            raise refusal

    setattr(forge, moment, step_in)


@on()
@pytest.mark.parametrize("what", ["summaries", "noted"])
def test_a_server_killed_after_posting_does_not_post_again(forge, serve, what):
    server = serve("--workers", 0, "--lease", 2)
    server.add_project("demo", "/srv/demo.git")
    demo, killed = connect(server, forge), threading.Event()

    def kill(request):
        if getattr(forge, what)() and not killed.is_set():
            server.stop(signal.SIGKILL)
            killed.set()

    forge.push("slow")
    demo.settle()
    forge.after = kill
    lease, _ = demo.start()
    demo.admin.begin("PUT", f"{lease}/outcome", {"report": regression()})
    assert killed.wait(60)

    Project(serve("--workers", 0)).settle()
    assert (len(forge.summaries()), len(forge.noted()), forge.status("slow")) == (1, 1, "failed")


@on(GitHub, Gerrit)
@pytest.mark.both_databases
def test_a_post_whose_answer_is_lost_is_not_doubled(forge, demo):
    forge.push("slow")
    fail_once(forge, lambda request: forge.summaries(), Refusal(502), "after")
    demo.weigh(regression())

    assert (len(forge.summaries()), len(forge.noted())) == (1, 1)
    assert [d["attempts"] for d in demo.deliveries("delivered")].count(2) == 1


@pytest.mark.postgres_only
def test_two_servers_post_once(forge, serve, tmp_path):
    key = {"TARE_SECRET_KEY": "k" * 64}
    server = serve("--workers", 0, env=key)
    server.add_project("demo", "/srv/demo.git")
    (tmp_path / "second").mkdir()

    with Server(tmp_path / "second", "--workers", 0, "--url", server.url, env=key) as second:
        demo = connect(server, forge)
        for number in range(1, 7):
            forge.tare = [server, second][number % 2].nobody
            forge.push(f"head {number}", number)
            forge.tell(forge.reviews[number]).expect(200)
        for _ in range(6):
            demo.end(demo.start()[0], regression())
        demo.settle()

    for number in range(1, 7):
        assert (len(forge.summaries(number)), len(forge.noted(number))) == (1, 1)
        assert (forge.status(f"head {number}"), demo.review(number)["revisions"]) == ("failed", 1)


@pytest.mark.parametrize("status, headers", [
    (429, lambda: {"Retry-After": 2}),
    (403, lambda: {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 4}),
])
def test_a_rate_limit_pauses_every_request(forge, demo, status, headers):
    def limit_once(request):
        if "/statuses/" in request.path:
            forge.before = lambda request: None
            raise Refusal(status, "", headers())

    forge.before = limit_once
    forge.push("one")
    [troubled] = eventually(lambda: demo.deliveries("troubled"))
    assert f"POST /repos/Codertocat/Hello-World/statuses/{commit('one')}" in troubled["error"]
    forge.push("two", number=2)
    demo.settle()

    limited = [r for r in forge.requests if "/statuses/" in r.path][0]
    assert forge.requests[forge.requests.index(limited) + 1].time - limited.time > 1.9
    assert (forge.status("one"), forge.status("two")) == ("pending", "pending")


def test_a_refused_note_costs_neither_status_nor_summary(forge, demo):
    forge.push("slow")
    demo.end(demo.start()[0], regression(line=99))

    [failed] = eventually(lambda: demo.deliveries("failed"))
    assert (failed["kind"], failed["attempts"]) == ("notes", 1) and "422" in failed["error"]
    assert (forge.status("slow"), len(forge.summaries())) == ("failed", 1)


def test_a_new_token_delivers_what_the_old_one_could_not(forge, demo):
    forge.push("one")
    lease, _ = demo.start()
    demo.settle()
    forge.tokens = {"the-new-token": None}
    demo.end(lease, UNCHANGED)
    eventually(lambda: demo.deliveries("troubled"))

    connect(demo.server, forge, token="the-new-token")
    demo.settle()
    assert (forge.status("one"), len(forge.summaries())) == ("passed", 1)
    assert len(demo.deliveries("waiting")) == 1


def test_a_proxy_that_answers_404_for_a_while_loses_nothing(forge, demo):
    forge.push("slow")
    lease, _ = demo.start()
    demo.settle()
    forge.before = lambda request: require(False, 404)
    demo.end(lease, regression())
    eventually(lambda: len(demo.deliveries("troubled")) == 2)
    forge.before = lambda request: None
    demo.settle()
    assert (forge.status("slow"), len(forge.summaries())) == ("failed", 1)


@pytest.mark.parametrize("comes_back", [False, True])
def test_disconnecting_waits_for_the_last_status(forge, demo, comes_back):
    forge.push("one")
    demo.settle()
    forge.before = lambda request: require("/statuses/" not in request.path, 502)
    demo.admin.call("DELETE", SYSTEM).expect(204)
    eventually(lambda: demo.deliveries("troubled"))
    if comes_back:
        demo.connect(**forge.settings)

    forge.before = lambda request: None
    demo.settle()
    assert forge.status("one") == "failed"
    assert demo.server.sql("SELECT count(*) FROM review_systems") == str(int(comes_back))


@pytest.mark.both_databases
def test_a_new_label_ends_the_status_under_the_old(forge, demo):
    forge.push("one")
    demo.settle()
    connect(demo.server, forge, label="speed").settle()

    states = {status["context"]: status["state"] for status in forge.statuses[commit("one")]}
    assert states == {"tare": "error", "speed": "pending"}


@on(GitHub, GitLab, Phorge)
def test_moving_ends_the_statuses_at_the_old_place(forge, demo):
    forge.push("one")
    demo.settle()
    fail_once(forge, lambda request: True, Refusal(502))

    with GitHub() as other:
        other.push("another repository's", is_lost=True)
        other.reviews[1].updated = 0
        connect(demo.server, other).settle()
        assert (other.statuses, other.summaries()) == ({}, [])
    assert (forge.status("one"), demo.has_job()) == ("failed", False)


def test_disconnecting_outlasts_days_of_outage(forge, demo):
    forge.push("one")
    demo.settle()
    forge.before = lambda request: require(False, 502)
    demo.admin.call("DELETE", SYSTEM).expect(204)

    demo.server.sql("UPDATE outbox SET attempts = 100 WHERE kind = 'disconnect'")
    eventually(lambda: any(one["kind"] == "disconnect" and one["attempts"] > 100
                           for one in demo.deliveries("waiting")))
    assert demo.server.sql("SELECT count(*) FROM review_systems") == "1"


def test_connecting_again_revives_what_had_failed(forge, demo):
    fail_once(forge, lambda request: "/statuses/" in request.path, Refusal(422))
    forge.push("one")
    eventually(lambda: demo.deliveries("failed"))

    connect(demo.server, forge).settle()
    assert forge.status("one") == "pending"


@pytest.mark.slow
def test_a_worker_waits_for_the_ref_to_hold_the_commit(forge, serve, repository):
    repository.commit({"README": "No benchmarks.\n"})
    repository.git("update-ref", "refs/pull/1/head", "HEAD")
    head = repository.commit({"README": "Still none.\n"})
    repository.git("reset", "-q", "--hard", "HEAD~")
    server = serve()
    server.add_project("demo", repository.path)
    demo = connect(server, forge)

    forge.push("unused", is_lost=True)
    forge.reviews[1].heads.append(head)
    forge.tell(forge.reviews[1]).expect(200)
    eventually(lambda: forge.summaries())
    assert f"refs/pull/1/head does not hold the commit {head[:12]}" in forge.summaries()[0]

    forge.say("alice", "/tare run")
    eventually(lambda: demo.review("1")["latest_state"] == "running")
    repository.git("update-ref", "refs/pull/1/head", head)
    assert eventually(lambda: demo.latest("1")["head"]) == head


def test_a_copy_of_our_comment_is_not_taken_for_it(forge, demo):
    forge.push("one")
    demo.weigh(regression())
    copy = forge.say("bob", forge.reviews[1].comments.pop().text)

    forge.push("two")
    demo.weigh(UNCHANGED)
    assert "Regressed" in copy.text and "Unchanged" in forge.summaries()[0]


@on()
def test_secrets_are_checked_and_never_shown(forge, server):
    wrong = connect(server, forge, token="a-wrong-token")
    assert wrong.system["state"] == "failed" and "(secret)" in wrong.system["problem"]
    assert "a-wrong-token" not in str([wrong.system, wrong.deliveries("troubled")])

    demo = connect(server, forge)
    assert (demo.system["account"], demo.system["problem"]) == ("perfbot", None)
    forge.push("one", is_lost=True)
    refused = forge.tell(forge.reviews[1], secret="another").problem(401)
    assert server.nobody.call("POST", "/projects/none/webhook", b"{}").problem(401) == refused
    assert server.nobody.call("POST", "/projects/demo/webhook", b"{}").problem(401) == refused

    server.stop()
    stored = b"".join(file.read_bytes() for file in server.data.glob("tare.db*")).decode("latin-1")
    for secret in [TOKEN, SECRET]:
        assert secret not in stored + server.log + str(demo.system)


def test_a_signature_is_checked_without_the_writers_lock(forge, demo):
    forge.push("one", is_lost=True)
    with contextlib.closing(sqlite3.connect(demo.server.data / "tare.db", timeout=60)) as database:
        database.execute("BEGIN IMMEDIATE")
        assert forge.tell(forge.reviews[1], secret="another").status == 401


@on(GitHub, GitLab, Gerrit)
def test_connect_creates_one_webhook(forge, serve, tmp_path):
    server = serve("--workers", 0, "--url", "https://tare.example.invalid/bench/")
    login = ["a/", "--username", "perfbot"] if isinstance(forge, Gerrit) else [""]
    server.add_project("demo", f"{forge.url}/{login[0]}{forge.settings['repository']}.git")
    command = ["project", "connect", "demo", "--kind", forge.settings["kind"], *login[1:]]

    refused = server.tare(*command, "--token-file", "-", stdin="a-wrong-token")
    assert refused.returncode == 2 and "401" in refused.stderr
    for more in [["--token-file", "-"], ["--quiet"]]:
        done = server.tare(*command, *more, stdin=f"{TOKEN}\n")
        assert "as perfbot" in done.stdout and "Created the webhook" in done.stdout, done.stderr

    [hook] = forge.hooks
    assert "https://tare.example.invalid/bench/api/v1/projects/demo/webhook" in str(hook)
    secret = hook.get("token") or hook.get("config", {}).get("secret") or hook["url"].split("=")[1]
    forge.tare = server.nobody
    forge.push("one", is_lost=True)
    forge.tell(forge.reviews[1], secret=secret).expect(200)


@on(GitHub, GitLab, Gerrit)
def test_the_token_fetches_only_from_its_own_server(forge, demo):
    def credentials(**settings):
        demo.admin.call("PATCH", "/projects/demo", settings).expect(200)
        demo.admin.submit("review=mine")
        return demo.start()[1]["credentials"]

    own = {"username": "me", "password": "mine"}
    assert credentials(repository=f"{forge.url}/demo.git")["password"] == TOKEN
    assert credentials(repository="http://127.0.0.1:1/demo.git") is None
    assert credentials(repository=f"{forge.url}/demo.git", credentials=own) == own


@pytest.mark.both_databases
def test_settings_are_checked(forge, demo):
    def put(client=demo.admin, **changes):
        return client.call("PUT", SYSTEM, {**forge.settings, **changes})

    for changes, words in [
        ({"kind": "svn"}, "'kind' must be"), ({"url": "ftp://x.invalid"}, "'url' must be"),
        ({"url": "https://me:pw@x.invalid"}, "without credentials"),
        ({"repository": "../user"}, "'repository'"), ({"repository": "one"}, "owner/name"),
        ({"token": "a\r\nHost: b"}, "one line"), ({"kind": "gerrit"}, "USER:TOKEN"),
        ({"app_id": 1}, "'private_key'"), ({"private_key": "text"}, "PEM"),
        ({"poll_seconds": 0}, "from 1"), ({"run_for": "me"}, "writers, everyone"),
    ]:
        assert words in put(**changes).problem(422)

    moved = {"kind": "github", "url": f"{forge.url}/other", "repository": "a/b"}
    assert "'token' is missing" in demo.admin.call("PUT", SYSTEM, moved).problem(422)
    scoped = demo.server.client("admin", "demo")
    assert put(scoped, repository="other/private").status == 403
    assert put(scoped, quiet=True, url=f"{forge.url}/api/v3/").expect(200)["has_secret"]
    assert put(demo.server.client("submitter")).status == 403
    assert demo.server.nobody.call("GET", SYSTEM).status == 401


@pytest.mark.both_databases
def test_accept_and_rerun_over_the_api(server):
    demo, first = Project(server), server.admin.submit("review=mine")
    accept = {"reason": "It is worth it"}
    assert "no report" in server.admin.call("POST", f"{first}/accept", accept).problem(409)
    assert not demo.weigh(regression())["approved"]

    assert server.client("submitter").call("POST", f"{first}/accept", accept).status == 403
    assert "why" in server.admin.call("POST", f"{first}/accept", {"reason": " "}).problem(422)
    accepted = server.admin.call("POST", f"{first}/accept", accept).expect(200)["accepted"]
    assert accepted["by"] and accepted["reason"] == accept["reason"]

    second = server.admin.call("POST", f"{first}/rerun").expect(202)
    assert (second["number"], second["accepted"]) == (2, None)
    lease, job = demo.start()
    assert job["approved"]
    assert (server.admin.call("GET", f"{lease}/patch").body
            == server.admin.call("GET", f"{first}/patch").body)
    assert "newer revision" in server.admin.call("POST", f"{first}/rerun").problem(409)
