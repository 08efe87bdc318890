"""Leases, waiting and results, with the test in the worker's place."""

import signal
import socket

import pytest

from tests.service import PATCH, SIDES, eventually, new_lease

REPORT = {"verdict": "unchanged", "rows": []}
KEY = "1" * 64


def result(samples, **changes):
    return {"key": KEY, "tree": SIDES["base_tree"], "environment": "here", "benchmark": "parse",
            "reusable": True, "samples": samples} | changes


@pytest.fixture
def worker(server):
    return server.client("worker")


def test_a_job_goes_from_the_queue_to_a_report(server, worker):
    lease = new_lease()
    polled = worker.begin("PUT", f"{lease}?wait=200")
    revision = server.admin.submit("review=D1&base=main")
    job = polled().expect(200)
    ended = server.admin.begin("GET", f"{revision}?wait=200")

    assert (job["review"], job["base"], job["head"]) == ("D1", "main", None)
    assert worker.call("GET", f"{lease}/patch").body == PATCH

    worker.call("PUT", f"{lease}/sides", SIDES | {"title": "Go\x1b[31m\nfaster"}).expect(204)
    running = server.admin.get(revision)
    assert (running["state"], running["base"], running["tree"]) == ("running", "a" * 40, "c" * 40)
    assert running["title"] == "Go faster"

    worker.call("PUT", f"{lease}/outcome", {"report": REPORT}).expect(204)
    done = ended().expect(200)
    assert (done["state"], done["verdict"], done["progress"]) == ("done", "unchanged", None)
    assert server.admin.get(f"{revision}/report") == REPORT
    assert "ended already" in server.admin.call("POST", f"{revision}/cancel").problem(409)


def test_a_workers_requests_can_be_repeated(server, worker):
    first, second = server.admin.submit(), server.admin.submit()
    lease = new_lease()

    assert worker.call("PUT", lease).expect(200) == worker.call("PUT", lease).expect(200)
    for outcome in [{"refusal": "hunk 2 does not fit"}, {"report": REPORT}]:
        worker.call("PUT", f"{lease}/outcome", outcome).expect(204)
    worker.call("DELETE", lease).expect(204)

    refused = server.admin.get(first)
    assert (refused["state"], refused["error"]) == ("refused", "hunk 2 does not fit")
    assert "hunk 2" in server.admin.call("GET", f"{first}/report").problem(409)
    assert server.admin.get(second)["state"] == "queued"


def test_each_job_goes_to_one_worker(server, worker):
    polls = [worker.begin("PUT", f"{new_lease()}?wait=200") for _ in range(20)]
    revisions = {server.admin.submit() for _ in polls}

    assert {f"/revisions/{poll().expect(200)['revision']}" for poll in polls} == revisions


def test_a_worker_that_hung_up_is_given_no_job(server, worker):
    with socket.create_connection(("127.0.0.1", server.port)) as gone:
        gone.sendall(f"PUT /api/v1{new_lease()}?wait=200 HTTP/1.1\r\nHost: x\r\n"
                     f"Authorization: Bearer {worker.token}\r\n\r\n".encode())
        server.await_waiters(1)

    revision = server.admin.submit()
    assert server.admin.get(f"{revision}?wait=1")["state"] == "queued"


def test_a_wait_ends_at_the_next_step_if_asked(server, worker):
    revision = server.admin.submit()
    lease = worker.take()
    step = server.admin.get(revision)["step"]

    stepped = server.admin.begin("GET", f"{revision}?wait=200&after={step}")
    worker.call("PUT", f"{lease}/progress", {"progress": "building the head"}).expect(204)

    assert stepped().expect(200)["progress"] == "building the head"
    assert server.admin.get(f"{revision}?wait=200&after={step}")["step"] == step + 1


@pytest.mark.case("canceled base")
def test_a_newer_revision_cancels_the_running_one_but_its_results_stay(server, worker):
    older = server.admin.submit("review=a")
    lease = worker.take()
    renewal = worker.begin("PUT", f"{lease}/renewal?wait=200")
    waiters = [server.admin.begin("GET", f"{older}?wait=200") for _ in range(50)]

    server.admin.submit("review=a")

    assert "canceled" in renewal().problem(409)
    assert {waiter().json["state"] for waiter in waiters} == {"canceled"}
    assert "superseded" in server.admin.get(older)["error"]
    worker.call("PUT", f"{lease}/outcome", {"report": REPORT}).problem(409)

    finished = result({"instructions": [5]})
    worker.call("PUT", f"{lease}/results/{KEY}", finished).expect(204)
    assert worker.get(f"{worker.take()}/results/{KEY}") == finished


def test_a_canceled_revision_leaves_the_queue(server, worker):
    revision = server.admin.submit()

    for _ in range(2):
        assert server.admin.call("POST", f"{revision}/cancel").expect(200)["state"] == "canceled"
    worker.call("PUT", new_lease()).expect(204)


def test_an_expired_lease_is_given_away_and_its_worker_cannot_write(serve):
    server = serve("--workers", 0, "--lease", 2)
    server.add_project("demo", "/srv/demo")
    worker = server.client("worker")
    revision = server.admin.submit()
    late = worker.take()
    eventually(lambda: server.admin.get(revision)["state"] == "queued")

    server.stop()
    server = serve("--workers", 0, "--lease", 3600, port=server.port)
    current = worker.take()
    for part, body in [("renewal", None), ("sides", SIDES), ("progress", {"progress": "x"}),
                       (f"results/{KEY}", result({})), ("outcome", {"report": REPORT})]:
        assert "lost" in worker.call("PUT", f"{late}/{part}", body).problem(409)
        assert "lost" in server.admin.call("PUT", f"{current}/{part}", body).problem(409)
    worker.call("DELETE", late).expect(204)

    expiry = server.sql("SELECT expires_at FROM jobs")
    worker.call("PUT", f"{current}/renewal?wait=1").expect(204)
    assert server.sql(f"SELECT count(*) FROM jobs WHERE expires_at > '{expiry}'") == "1"
    worker.call("PUT", f"{current}/outcome", {"refusal": "no"}).expect(204)
    assert server.admin.get(revision)["state"] == "refused"


def test_ten_lost_attempts_end_inconclusive_but_giving_back_loses_none(server, worker):
    revision = server.admin.submit()
    for _ in range(11):
        worker.call("DELETE", worker.take()).expect(204)

    for _ in range(10):
        worker.take()
        server.sql("UPDATE jobs SET expires_at = '2000-01-01T00:00:00.000Z'")

    ended = server.admin.get(f"{revision}?wait=60")
    assert (ended["state"], ended["verdict"]) == ("done", "inconclusive")
    assert b"lost 10 times" in server.admin.call("GET", f"{revision}/report?format=text").body


def test_a_lease_outlasts_the_servers_absence(serve, server, worker):
    revision = server.admin.submit()
    lease = worker.take()
    server.stop(signal.SIGKILL)
    server.sql("UPDATE jobs SET expires_at = '2000-01-01T00:00:00.000Z'")

    server = serve("--workers", 0, port=server.port)
    assert server.admin.get(f"{revision}?wait=1")["state"] == "running"
    worker.call("PUT", f"{lease}/outcome", {"report": REPORT}).expect(204)
    assert server.admin.get(revision)["state"] == "done"


def test_bad_uploads_are_refused(server, worker):
    revision = server.admin.submit()
    lease = worker.take()

    for part, body, cause in [
        ("outcome", {}, "either"),
        ("outcome", {"report": REPORT, "refusal": "x"}, "either"),
        ("outcome", {"report": {"verdict": "fine", "rows": []}}, "verdict"),
        ("sides", SIDES | {"head_tree": "main"}, "'head_tree' must be"),
        (f"results/{KEY}", result({"instructions": ["1"]}), "numbers"),
        ("results/other", result({}), "differ on 'key'"),
    ]:
        assert cause in worker.call("PUT", f"{lease}/{part}", body).problem(422)
    assert "UUID" in worker.call("PUT", "/leases/1").problem(422)
    assert server.admin.get(revision)["state"] == "running"


def test_only_a_reusable_result_of_the_same_project_is_found(server, worker):
    server.add_project("other", "/srv/other")
    server.admin.submit()
    server.admin.submit(project="other")
    path, others = (f"{worker.take()}/results/{KEY}" for _ in range(2))

    def after_keeping(count, reusable):
        worker.call("PUT", path, result({"instructions": [count]}, reusable=reusable)).expect(204)
        return worker.call("GET", path).json.get("samples")

    assert after_keeping(1, False) is None
    assert after_keeping(2, True) == {"instructions": [2]}
    assert after_keeping(3, False) == {"instructions": [2]}
    assert after_keeping(4, True) == {"instructions": [4]}
    worker.call("GET", others).problem(404)


def test_a_commits_results_are_medians_of_one_environment(server, worker):
    server.admin.submit()
    lease = worker.take()
    worker.call("PUT", f"{lease}/sides", SIDES).expect(204)

    for kept in [
        result({"instructions": [9]}, key="old", environment="old"),
        result({"instructions": [10**15 + 7, 10**15 + 1, 2 * 10**15], "wall_time": [4, 1],
                "max_rss": [4096], "cpu_time": []}),
        result({"instructions": [8]}, key="head", tree=SIDES["head_tree"]),
    ]:
        worker.call("PUT", f"{lease}/results/{kept['key']}", kept).expect(204)

    results = server.admin.get("/projects/demo/results?commit=" + "a" * 40)
    assert results["environment"] == "here"
    assert [tuple(row.values()) for row in results["rows"]] == [
        ("parse", "instructions", "count", 10**15 + 7),
        ("parse", "max_rss", "bytes", 4096),
        ("parse", "wall_time", "ns", 2.5),
    ]

    old = server.admin.get("/projects/demo/results?commit=AAAAAAA&environment=old")
    assert [row["value"] for row in old["rows"]] == [9]
    server.admin.call("GET", "/projects/demo/results?commit=aaaaaaa&environment=x").problem(404)
