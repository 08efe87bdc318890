"""`tare report` and `list`, and how clients treat their token and a server that goes away."""

import json
import re
import socket
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

from tests.service import Daemon
from tests.support import tare
from tests.system.reports import REGRESSED, UNCHANGED, add_report, report, row

SUBMIT = ["submit", "--project", "demo", "--head", "main"]


def test_report_finds_a_revision_by_id_or_review(server):
    add_report(server, REGRESSED, "review=a/b")
    add_report(server, UNCHANGED, "review=a/b")
    server.admin.submit()

    for arguments, status, words in [
        ([1], 0, "Regressed"), ([1, "--wait"], 1, "Regressed"),
        ([1, "--format", "csv"], 0, "unit,"), ([1, "--format", "junit"], 0, "<failure"),
        (["--project", "demo", "--review", "a/b"], 0, "Unchanged"),
        ([3], 3, "no report yet"), ([4], 2, "unknown revision"), ([], 2, "either"),
        (["--project", "demo", "--review", "c"], 2, "unknown review"),
    ]:
        done = server.tare("report", *arguments)
        assert done.returncode == status and words in done.stdout + done.stderr, arguments


def test_report_follows_the_log_and_ends_with_the_verdict(server):
    server.admin.submit()
    lease = server.admin.take()

    def add(text):
        server.admin.call("PUT", f"{lease}/log/{uuid.uuid4()}", {"step": "building", "text": text})

    add("::error::one\n\n")
    assert server.tare("report", 1, "--log").stdout == "building\n  | ::error::one\n  | \n"

    with ThreadPoolExecutor() as pool:
        following = pool.submit(server.tare, "report", 1, "--log", "--wait")
        add("two\n")
        server.admin.call("PUT", f"{lease}/outcome", {"report": REGRESSED})
    assert following.result().returncode == 1
    assert "  | \n  | two\nRegressed" in following.result().stdout


def test_a_patchs_text_is_no_command_to_a_ci_system(server):
    words = "::error::one ##[error]two ##teamcity[three]"
    server.admin.submit("review=::error::")
    lease = server.admin.take()
    server.admin.call("PUT", f"{lease}/log/{uuid.uuid4()}", {"step": words, "text": words + "\n"})
    server.admin.call("PUT", f"{lease}/outcome", {"report": report(
        "regressed", row(words, "regressed"),
        failures=[{"side": "head", "reason": "it crashed", "log": words}])})
    server.admin.submit()
    server.admin.call("PUT", f"{server.admin.take()}/outcome", {"refusal": f"no\n{words}"})

    for arguments in (["report", 1], ["report", 1, "--format", "markdown"], ["report", 1, "--log"],
                      ["report", 2], ["list", "reviews", "--project", "demo"]):
        done = server.tare(*arguments)
        output = done.stdout + done.stderr
        assert "error::" in output and not re.search(r"(?m)^\s*::|##\w*\[", output), arguments


def test_list_shows_projects_reviews_and_revisions(server):
    add_report(server, REGRESSED, "review=slow")
    add_report(server, UNCHANGED, "review=same")

    def cells(*arguments):
        return [line.split() for line in server.tare("list", *arguments).stdout.splitlines()]

    assert cells() == [["name", "public", "repository"], ["demo", "false", "/srv/demo.git"]]
    assert [line[0] for line in cells("reviews", "--project", "demo")] == ["key", "same", "slow"]
    assert [line[:5] for line in cells("--project", "demo", "--verdict", "regressed")[1:]] == \
        [["1", "slow", "1", "done", "regressed"]]
    assert server.tare("list", "--project", "demo", "--state", "lost").returncode == 2

    server.admin.call("PATCH", "/projects/demo", {"public": True})
    done = tare("list", "--project", "demo", "--limit", 1, "--format", "json",
                env={"TARE_SERVER": server.url})
    assert [revision["id"] for revision in json.loads(done.stdout)] == [2]


def test_list_reads_past_one_page(server):
    server.sql("INSERT INTO tokens (hash, role, created_at)"
               " WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)"
               " SELECT 'hash ' || i, 'reader', created_at FROM n, projects")

    listed = json.loads(server.tare("token", "list", "--format", "json").stdout)
    assert len({token["id"] for token in listed}) == len(listed) == 1501


def test_a_token_goes_over_plain_http_only_to_this_machine(tmp_path):
    """The patch is read after the address is judged and before it is used, so nothing connects."""
    def is_allowed(address, **more):
        done = tare("submit", "--project", "demo", "--patch", tmp_path / "absent",
                    env={"TARE_SERVER": address, "TARE_TOKEN": "t", **more})
        assert done.returncode == 2
        assert ("TARE_ALLOW_HTTP" in done.stderr) != ("cannot read" in done.stderr)
        return "cannot read" in done.stderr

    for host in ("tare.invalid", "localhost.invalid", "127.0.0.1.invalid:8273"):
        assert not is_allowed(f"http://{host}") and is_allowed(f"https://{host}")
    assert is_allowed("http://tare.invalid", TARE_ALLOW_HTTP="1")
    assert all(is_allowed(f"http://{host}:8273") for host in ("localhost", "127.0.0.2", "[::1]"))


def test_submit_waits_for_a_server_that_is_down(serve, server, tmp_path):
    server.stop()

    with Daemon(tmp_path / "log", *SUBMIT, "--retry", 100, env=server.variables()) as client:
        client.await_line("cannot reach the server")
        again = serve("--workers", 0, port=server.port)
        assert client.process.wait(100) == 0
    assert len(again.admin.get("/projects/demo/revisions")["revisions"]) == 1


def relay(listener, port, replies):
    """Passes on a request for each of `replies`, which says whether its reply gets back."""
    for gets_back in replies:
        client, _ = listener.accept()
        with client, socket.create_connection(("127.0.0.1", port)) as server:
            server.sendall(client.recv(65536).replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
            reply = server.makefile("rb").read()
            client.sendall(reply if gets_back else b"")


def test_a_lost_reply_does_not_double_the_revision(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, args=[listener, server.port, [False, False, True]],
                         daemon=True).start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        done = tare(*SUBMIT, env=server.variables() | {"TARE_SERVER": address})

    assert done.stdout.startswith("1 ") and done.stderr.count("trying for 15 seconds") == 1
    assert len(server.admin.get("/projects/demo/revisions")["revisions"]) == 1
