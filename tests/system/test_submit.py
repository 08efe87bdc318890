"""The client commands, and the whole path from a patch to its report."""

import json
import re
import shutil
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.service import PATCH, eventually, new_lease
from tests.support import TARE, tare
from tests.system.loops import BUILD, recipe, row, turns

pytestmark = pytest.mark.without_llvm

RECIPE = recipe()["tare.yml"]
SLOWER = turns(2_000_000)
SUBMIT = ["submit", "--project", "demo"]


@pytest.fixture
def service(serve, project):
    server = serve()
    server.add_project("demo", project.path)
    return server


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


def weigh(server, patch, *options):
    return server.tare(*SUBMIT, "--wait", "--patch", "-", *options, stdin=patch)


def begin_build(server, project, command, query=""):
    """Submits a patch whose build runs the command, and waits until the head is being built."""
    patch = project.patch(SLOWER | recipe(build=f"{command} && {BUILD}"))
    revision = server.admin.submit(query, patch.encode())

    def has_begun():
        now = server.admin.get(revision)
        return now["ended_at"] or re.search("building.*head", now["progress"])

    eventually(has_begun, 200)
    return revision


def assert_regresses(server, revision):
    verdict = server.admin.get(f"{revision}?wait=200")["verdict"]
    assert verdict == "regressed", server.admin.get(f"{revision}/report")


def test_a_slower_patch_regresses(service, project):
    done = weigh(service, project.patch(SLOWER, "Spin more"), "--format", "json")
    report, revision = json.loads(done.stdout), service.admin.get("/revisions/1")

    assert (done.returncode, report["verdict"]) == (1, "regressed")
    assert "building" in done.stderr and "\x1b" not in done.stderr
    assert report == service.admin.get("/revisions/1/report")
    assert (revision["title"], revision["base"]) == ("Spin more", project.id_of("main"))
    assert revision["tree"] == report["head"]["tree"]

    markdown = service.admin.call("GET", "/revisions/1/report?format=markdown")
    assert markdown.headers["Content-Type"].startswith("text/markdown") and b"spin" in markdown.body

    results = service.admin.get(f"/projects/demo/results?commit={revision['base']}")
    assert row(results)["value"] == pytest.approx(row(report)["base"], rel=0.001)
    assert service.admin.token not in service.log


@pytest.mark.sqlite_only
@pytest.mark.case("true base")
def test_a_faster_branch_is_weighed_against_its_merge_base(service, project):
    fork = project.id_of("main")
    project.git("checkout", "-q", "-b", "topic")
    head = project.commit(turns(500_000), "Spin less")
    project.git("checkout", "-q", "main")
    project.commit(turns(10))

    done = service.tare(*SUBMIT, "--wait", "--head", "topic", "--review", "pull/7")
    revision = service.admin.get("/revisions/1")

    assert done.returncode == 0 and "improved" in done.stdout.lower(), done.stdout
    assert (revision["base"], revision["head"]) == (fork, head)
    assert service.admin.get("/projects/demo/reviews/pull%2F7")["title"] == "Spin less"


@pytest.mark.sqlite_only
def test_what_only_the_worker_can_refuse_exits_with_2(service, project):
    stale = project.patch(turns(5))
    project.commit(turns(6))

    for done, cause in [
        (weigh(service, stale), "turns.h"),
        (weigh(service, stale, "--base", "nowhere"), "nowhere"),
        (weigh(service, project.patch(recipe(bulid="make"))), "bulid"),
    ]:
        assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr

    revisions = service.admin.get("/projects/demo/revisions")["revisions"]
    assert [revision["state"] for revision in revisions] == ["refused"] * 3


@pytest.mark.sqlite_only
def test_an_unreachable_repository_is_inconclusive(service, closed_port):
    url = f"http://127.0.0.1:{closed_port}/demo.git"
    service.admin.call("PATCH", "/projects/demo", {"repository": url}).expect(200)

    done = weigh(service, PATCH.decode())
    assert done.returncode == 3 and "inconclusive" in done.stdout.lower() and url in done.stdout


@pytest.mark.sqlite_only
def test_the_projects_recipe_serves_where_there_is_none(service, project):
    project.commit({"tare.yml": None})
    service.admin.call("PATCH", "/projects/demo", {"recipe": RECIPE}).expect(200)

    assert_regresses(service, service.admin.submit(body=project.patch(SLOWER).encode()))


@pytest.mark.sqlite_only
def test_a_newer_revision_stops_the_build_of_the_older(service, project):
    older = begin_build(service, project, "sleep 3000", "review=a")

    done = weigh(service, project.patch({"README": "Spins well.\n"}), "--review", "a")
    assert done.returncode == 0 and "unchanged" in done.stdout.lower()
    assert service.admin.get(older)["state"] == "canceled"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_restart_resumes_the_job_that_was_cut_short(serve, project, how):
    server = serve("--lease", 3600)
    server.add_project("demo", project.path)
    revision = begin_build(server, project, "sleep 1")
    server.stop(how)

    assert_regresses(serve(), revision)


@pytest.mark.sqlite_only
def test_a_worker_keeps_its_report_until_the_server_is_back(serve, server, project):
    server.admin.call("PATCH", "/projects/demo", {"repository": str(project.path)}).expect(200)

    with server.start_worker() as worker:
        revision = begin_build(server, project, "sleep 1")
        server.stop(signal.SIGKILL)
        eventually(lambda: "trying until it works" in worker.log)

        server = serve("--workers", 0, port=server.port)
        assert_regresses(server, revision)
    assert worker.log.count("started") == 1


@pytest.mark.sqlite_only
def test_a_worker_that_is_stopped_gives_its_job_back(server, project):
    server.admin.call("PATCH", "/projects/demo", {"repository": str(project.path)}).expect(200)

    with server.start_worker():
        revision = begin_build(server, project, "sleep 3000")
    assert server.admin.get(revision)["state"] == "queued"


def test_a_worker_needs_a_workers_token(server):
    done = tare("worker", env=server.variables(server.client("reader")))
    assert done.returncode == 2 and "worker role" in done.stderr


def test_serve_refuses_to_work_without_a_sandbox(open_folder):
    (open_folder / "valgrind").symlink_to(shutil.which("valgrind"))

    done = tare("serve", "--listen", "127.0.0.1:0", env={"PATH": open_folder}, timeout=60)
    assert done.returncode == 3 and "sandbox" in done.stderr and not done.stdout


def test_serve_mounts_no_folder_that_holds_its_data(tmp_path):
    done = tare("serve", "--listen", "127.0.0.1:0", "--data", tmp_path / "tools" / "data",
                "--cache", tmp_path / "cache", "--mount", tmp_path / "tools", timeout=60)
    assert done.returncode == 2 and "server's data" in done.stderr


def test_without_wait_the_revision_is_printed(server, closed_port):
    proxies = {name: f"http://127.0.0.1:{closed_port}" for name in ["http_proxy", "ALL_PROXY"]}
    variables = server.variables() | proxies | {"no_proxy": "", "NO_PROXY": ""}
    done = tare(*SUBMIT, "--patch", "-", env=variables, stdin=PATCH.decode())
    assert (done.returncode, done.stdout) == (0, f"1 {server.url}/api/v1/revisions/1\n")

    key = "a&base=b #+%41"
    done = server.tare(*SUBMIT, "--head", "v1+2", "--review", key, "--format", "json")
    revision = json.loads(done.stdout)
    assert (revision["review"], revision["requested_head"]) == (key, "v1+2")


def test_waiting_outlasts_a_restart_and_ends_with_a_cancellation(serve, server):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(weigh, server, PATCH.decode())
        eventually(lambda: server.admin.get("/projects/demo/revisions")["revisions"])
        server.stop()

        serve("--workers", 0, port=server.port).admin.call("POST", "/revisions/1/cancel")
        done = waiting.result()

    assert done.returncode == 3 and "canceled on request" in done.stderr


def test_mistakes_get_a_message_and_a_status(server, closed_port):
    head = [*SUBMIT, "--head", "main", "--retry", 0]

    for arguments, variables, status, cause in [
        (head, {"TARE_SERVER": ""}, 2, "TARE_SERVER is not set"),
        (head, {"TARE_TOKEN": ""}, 2, "TARE_TOKEN is not set"),
        (["worker"], {"TARE_SERVER": ""}, 2, "TARE_SERVER is not set"),
        (head, {"TARE_SERVER": "localhost:8273"}, 2, "must be a URL"),
        (head, {"TARE_TOKEN": "a\nHost: b"}, 2, "one word"),
        (head, {"TARE_TOKEN": "wrong"}, 2, "does not know the token"),
        (head, {"TARE_SERVER": f"http://127.0.0.1:{closed_port}"}, 3, "cannot reach the server"),
        (["submit", "--project", "lua", "--head", "main"], {}, 2, "unknown project 'lua'"),
        (["submit", "--head", "main"], {}, 2, "--project is missing"),
        (SUBMIT, {}, 2, "either --head or --patch"),
        ([*head, "--patch", "-"], {}, 2, "either --head or --patch"),
        ([*head, "--format", "pdf"], {}, 2, "pdf"),
        ([*SUBMIT, "--patch", "absent.patch"], {}, 2, "cannot read absent.patch"),
        ([*SUBMIT, "--patch", "-"], {}, 2, "no patch"),
        (["project", "add", "lua"], {}, 2, "--repository is missing"),
        (["project", "add", "demo", "--repository", "/srv/demo"], {}, 2, "already a project"),
    ]:
        done = tare(*arguments, env=server.variables() | variables)
        assert (done.returncode, done.stdout) == (status, "") and cause in done.stderr, arguments


@pytest.mark.parametrize("status, body", [(200, b"<html>"), (200, b"{}"), (404, b"<html>")])
def test_another_kind_of_server_is_never_a_pass(status, body):
    class Other(BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Other) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        variables = {"TARE_SERVER": f"http://127.0.0.1:{other.server_port}", "TARE_TOKEN": "t"}
        done = tare(*SUBMIT, "--head", "main", "--retry", 0, env=variables)
        other.shutdown()

    assert (done.returncode, done.stdout) == (3, "") and "tare server" in done.stderr


def test_project_add_sends_its_settings(server, tmp_path):
    (tmp_path / "recipe.yml").write_text(RECIPE)

    done = server.tare(
        "project", "add", "lua", "--repository", "./src/../lua", "--public",
        "--trusted-branch", "a", "--trusted-branch", "b", "--recipe", "recipe.yml",
        "--username", "bot", "--password-file", "-", stdin="secret\n", cwd=tmp_path)
    assert done.returncode == 0 and server.nobody.get("/projects/lua")["public"]

    server.admin.submit(project="lua")
    job = server.admin.call("PUT", new_lease()).expect(200)
    assert (job["repository"], job["recipe"]) == (str(tmp_path / "lua"), RECIPE)
    assert job["trusted_branches"] == ["a", "b"]
    assert job["credentials"] == {"username": "bot", "password": "secret"}


@pytest.mark.parametrize("command, option", [
    ("serve", "--listen"), ("serve", "--cache"), ("worker", "TARE_SERVER"),
    ("token create", "--role"), ("project add", "--repository"), ("submit", "--wait"),
])
def test_help(command, option):
    text = subprocess.check_output([TARE, *command.split(), "--help-all"], text=True)
    assert f"tare {command}" in text and option in text
