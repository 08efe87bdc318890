"""Limits on how often a caller may ask, as they work behind a proxy."""

import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.service import PATCH, Client, eventually
from tests.support import tare

pytestmark = pytest.mark.sqlite_only

# Addresses for documentation, which only ever stand in a header.
ONE, OTHER = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def strict(serve):
    """An address has 10 requests at once and 1 a second; a token 20 times that."""
    return serve("--workers", 0, "--rate", 1)


def ask(client, address, method="GET", path="/session", body=None):
    forwarded = {"X-Forwarded-For": address} if address else {}
    return client.call(method, path, body, {"X-Tare-Page": "1", **forwarded})


def until_refused(act, status=200):
    """How many were let in, and the refusal's detail."""
    for count in range(20_000):
        reply = act()
        if reply.status != status:
            assert 1 <= int(reply.headers["Retry-After"]) <= 2
            return count, reply.problem(429)
    raise AssertionError("it was never refused")


def test_a_stranger_uses_up_only_his_own_allowance(strict):
    count, cause = until_refused(lambda: ask(strict.nobody, ONE))
    assert count >= 10 and "without a token" in cause

    for _ in range(10):
        ask(strict.nobody, OTHER).expect(200)
    for _ in range(30):
        ask(strict.admin, ONE).expect(200)
        ask(strict.nobody, None).expect(200)

    refusal = next(reply for reply in map(ask, itertools.repeat(strict.nobody),
                                          itertools.repeat(ONE)) if reply.status == 429)
    time.sleep(int(refusal.headers["Retry-After"]))
    ask(strict.nobody, ONE).expect(200)


@pytest.mark.parametrize("spelling", [
    "198.51.100.{}, 192.0.2.1", "192.0.2.1:{}", "2001:db8::{}", "[2001:db8::{}]:80", "junk{}",
])
def test_a_caller_cannot_pass_for_many(strict, spelling):
    numbers = itertools.cycle(range(1, 250))
    count, _ = until_refused(lambda: ask(strict.nobody, spelling.format(next(numbers))))
    assert 10 <= count < 250
    ask(strict.nobody, "2001:db8:0:1::1").expect(200)


def test_webhooks_count_as_strangers(strict):
    _, cause = until_refused(lambda: ask(strict.nobody, ONE, "POST", "/projects/x/webhook"), 401)
    assert "without a token" in cause


def test_a_token_has_a_larger_allowance_and_a_workers_has_no_end(strict):
    count, cause = until_refused(lambda: ask(strict.admin, ONE))
    assert count >= 200 and "with this token" in cause
    ask(strict.client("reader"), ONE).expect(200)

    worker = strict.client("worker")
    for _ in range(2 * count):
        ask(worker, ONE).expect(200)


def test_guesses_are_cut_short_and_lock_no_token_out(server):
    guesser = Client(server.port, "tare_wrong")
    count, cause = until_refused(lambda: ask(guesser, None), 401)
    assert count >= 100 and "does not know the token" in cause and "wrong secrets" in cause

    ask(server.admin, None).expect(200)
    ask(server.nobody, None, "POST", body={"token": server.admin.token}).expect(200)
    ask(guesser, OTHER).problem(401)


def test_sign_ins_are_limited_for_each_address(server):
    count, cause = until_refused(lambda: ask(server.nobody, ONE, "POST", body={"code": "x"}), 401)
    assert count >= 30 and "sign-ins" in cause
    ask(server.nobody, OTHER, "POST", body={"token": server.admin.token}).expect(200)


def test_rate_0_lifts_the_limits(serve):
    server = serve("--workers", 0, "--rate", 0)
    for _ in range(120):
        ask(server.nobody, ONE, "POST", body={"code": "x"}).problem(401)


def fill_queue(server, count):
    server.sql(
        "INSERT INTO jobs (project_id, kind, details, priority, is_fresh, labels, label_pattern,"
        "                  state, created_at)"
        f" WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
        " SELECT id, 'revision', '{}', 0, true, '[]', '%', 'queued', created_at"
        " FROM n, projects WHERE name = 'demo'")


@pytest.mark.both_databases
def test_a_review_waits_for_room_in_the_queue(server, forge, demo):
    forge.push("one")
    demo.settle()
    fill_queue(server, 9999)

    forge.push("two")
    eventually(lambda: demo.review("1")["revisions"] == 2)
    forge.push("another", number=2)
    eventually(lambda: "10000 jobs waiting" in str(demo.deliveries("troubled")))
    assert demo.review("2") is None

    server.sql("DELETE FROM jobs WHERE revision_id IS NULL")
    eventually(lambda: demo.review("2"))


@pytest.mark.both_databases
def test_a_projects_queue_has_an_end(server):
    server.add_project("other", "/srv/other")
    fill_queue(server, 9997)

    revisions = [server.admin.submit() for _ in range(3)]
    refusal = server.admin.call("POST", "/projects/demo/revisions", PATCH)
    assert "10000 jobs waiting" in refusal.problem(429) and refusal.headers["Retry-After"] == "30"

    done = server.tare("submit", "--project", "demo", "--head", "main", "--retry", 0)
    assert done.returncode == 3 and "10000 jobs waiting" in done.stderr

    server.admin.submit(project="other")
    server.admin.call("POST", f"{revisions[0]}/cancel").expect(200)
    server.admin.submit()


def test_a_client_waits_as_long_as_it_is_asked_to():
    arrivals = []

    class Limited(BaseHTTPRequestHandler):
        def do_GET(self):
            arrivals.append(time.monotonic())
            self.send_response(429 if len(arrivals) == 1 else 200)
            self.send_header("Retry-After", "2")
            self.end_headers()
            self.wfile.write(json.dumps({"tokens": [], "next": None}).encode())

    with HTTPServer(("127.0.0.1", 0), Limited) as limited:
        threading.Thread(target=limited.serve_forever, args=[0.05]).start()
        done = tare("token", "list", env={"TARE_SERVER": f"http://127.0.0.1:{limited.server_port}",
                                          "TARE_TOKEN": "t"})
        limited.shutdown()

    assert done.returncode == 0, done.stderr
    first, second = arrivals
    assert second - first >= 2
