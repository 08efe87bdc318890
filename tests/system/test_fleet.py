"""Labels, priorities, fairness and parts, with the test in the workers' place."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service import PATCH, SIDES, eventually, new_lease


def row(name, status="unchanged", percent=0.0):
    return {"benchmark": name, "metric": "instructions", "unit": "count", "better": "lower",
            "decides": True, "base": 100, "head": 100 + percent, "percent": percent,
            "threshold": 0.2, "status": status, "reason": None}


def report(*rows):
    return {"report": {"verdict": "unchanged", "rows": list(rows)}}


@pytest.fixture
def worker(server):
    return server.client("worker")


def take(client, query=""):
    """The lease and its job, which is None if there was none."""
    lease = new_lease()
    reply = client.call("PUT", f"{lease}?{query}")
    return lease, reply.expect(200 if reply.body else 204)


def hand_back(server, *plan):
    """Submits a revision, and has it planned as those parts."""
    revision = server.admin.submit()
    lease, _ = take(server.admin, "worker=planner")
    parts = [{"labels": [], "benchmarks": 1} | part for part in plan]
    server.admin.call("PUT", f"{lease}/outcome", {"plan": parts, "sides": SIDES}).expect(204)
    return revision


def demote(server):
    server.sql("UPDATE jobs SET priority = 1 WHERE state = 'queued'")


def test_a_job_goes_only_to_a_worker_with_all_its_labels(server, worker):
    hand_back(server, {"variant": "arm", "labels": ["GCC", "x86_64"]})

    for labels in ["", "gcc", "x86_64", "gcc,x86-64", "gcc-13,x86_64", "agcc,x86_64"]:
        assert take(worker, f"labels={labels}")[1] is None
    assert take(worker, "labels=X86_64,linux,zen,Gcc,a")[1]["details"]["part"]["variant"] == "arm"

    assert "'labels' must" in worker.call("PUT", f"{new_lease()}?labels=a%25").problem(422)
    assert "'worker' must" in worker.call("PUT", f"{new_lease()}?worker=a%0A").problem(422)


def test_a_job_wakes_the_worker_that_fits_among_those_that_wait(server, worker):
    revision = server.admin.submit()
    lease, _ = take(server.admin)
    polls = {name: worker.begin("PUT", f"{new_lease()}?wait=200&worker={name}&labels={name[0]}")
             for name in ["a1", "b1", "b2", "c1"]}
    eventually(lambda: len(worker.get("/workers")["workers"]) == 5)

    plan = [{"variant": f"v{n}", "labels": [label]} for n, label in enumerate("abb")]
    server.admin.call("PUT", f"{lease}/outcome", {"plan": plan, "sides": SIDES}).expect(204)

    for name in ["a1", "b1", "b2"]:
        assert polls[name]().expect(200)["details"]["part"]["labels"] == [name[0]]
    assert server.admin.get(revision)["state"] == "running"


def test_a_job_that_no_worker_fits_says_so_and_ends_inconclusive(serve, server):
    revision = hand_back(server, {"variant": "x86"}, {"variant": "arm", "labels": ["arm64"]})
    lease, _ = take(server.admin)

    eventually(lambda: "no worker has the labels arm64" in server.admin.get(revision)["progress"])
    queued = server.admin.get("/jobs?state=queued")["jobs"]
    assert [(job["labels"], job["progress"]) for job in queued] == [
        (["arm64"], "no worker has the labels arm64")]
    server.admin.call("PUT", f"{lease}/outcome", report(row("a [x86]"))).expect(204)

    server.stop()
    ended = serve("--workers", 0, "--label-wait", 1).admin.get(f"{revision}/report?wait=60")
    assert ended["verdict"] == "inconclusive" and "labels arm64" in ended["reason"]
    assert [(one["name"], one["verdict"]) for one in ended["variants"]] == [
        ("x86", "unchanged"), ("arm", "inconclusive")]


def test_a_job_waits_for_a_worker_that_fits_and_is_busy(serve):
    server = serve("--workers", 0, "--label-wait", 1)
    server.add_project("demo", "/srv/demo")
    take(server.admin, "worker=arm&labels=arm64")
    revision = hand_back(server, *[{"variant": name, "labels": ["arm64"]} for name in "ab"])
    take(server.admin, "worker=arm&labels=arm64")

    assert server.admin.get(f"{revision}?wait=3")["state"] == "running"
    assert [job["progress"] for job in server.admin.get("/jobs?state=queued")["jobs"]] == [None]


def test_reviews_go_ahead_of_history(server, worker):
    server.admin.submit("review=history")
    demote(server)
    server.admin.submit("review=urgent")

    assert [take(worker)[1]["review"] for _ in range(2)] == ["urgent", "history"]


def test_one_history_job_makes_way_for_a_waiting_review(server, worker):
    for name in "ab":
        server.admin.submit(f"review={name}")
    demote(server)
    older, newer = take(worker, "worker=one")[0], take(worker, "worker=two")[0]
    renewal = worker.begin("PUT", f"{newer}/renewal?wait=200")

    server.admin.submit("review=urgent")

    assert "lost" in renewal().problem(409)
    worker.call("PUT", f"{older}/renewal?wait=1").expect(204)
    assert [take(worker)[1]["review"] for _ in range(2)] == ["urgent", "b"]
    assert server.sql("SELECT max(lost_attempts) FROM jobs") == "0"


def test_a_revisions_parts_go_ahead_of_later_revisions(server, worker):
    server.admin.submit()
    lease, _ = take(worker)
    server.admin.submit()
    plan = [{"variant": name, "labels": []} for name in "ab"]
    worker.call("PUT", f"{lease}/outcome", {"plan": plan, "sides": SIDES}).expect(204)

    assert [take(worker)[1]["kind"] for _ in range(3)] == ["part", "part", "revision"]


def test_projects_take_turns(server, worker):
    server.add_project("small", "/srv/small")
    for _ in range(8):
        server.admin.submit()
    for _ in range(2):
        server.admin.submit(project="small")

    order = []
    for _ in range(5):
        lease, job = take(worker)
        order.append(job["project"])
        worker.call("PUT", f"{lease}/outcome", report(row("a"))).expect(204)
    assert order == ["demo", "small", "demo", "small", "demo"]


def test_a_free_worker_goes_to_the_project_that_has_fewest(server, worker):
    server.add_project("quick", "/srv/quick")
    for _ in range(5):
        server.admin.submit()
        server.admin.submit(project="quick")
    assert take(worker)[1]["project"] == "demo"

    for _ in range(5):
        lease, job = take(worker)
        assert job["project"] == "quick"
        worker.call("PUT", f"{lease}/outcome", report(row("a"))).expect(204)


def test_workers_and_jobs_are_listed_to_those_who_may_see_them(server, worker):
    server.add_project("open", "/srv/open", public=True)
    server.add_project("other", "/srv/other")
    for project in ["demo", "open", "other"]:
        server.admin.submit(f"review={project}", project=project)
    lease, job = take(worker, "worker=shared&labels=B,a")
    take(server.client("worker", "open"), "worker=own")
    take(server.client("worker", "demo"), "worker=spare")

    def workers(client):
        return {one["name"]: (one["state"], one["project"], one["job"] is not None)
                for one in client.get("/workers")["workers"]}

    def jobs(client, query=""):
        return {one["review"]: (one["state"], one["worker"])
                for one in client.get(f"/jobs?{query}")["jobs"]}

    assert workers(server.admin) == {
        "shared": ("busy", None, True), "own": ("busy", "open", True),
        "spare": ("idle", "demo", False)}
    assert jobs(server.admin) == {
        "demo": ("running", "shared"), "open": ("running", "own"), "other": ("queued", None)}
    assert list(jobs(server.admin, "project=open")) == ["open"]

    outsider = server.client("reader", "other")
    assert workers(outsider) == {"shared": ("busy", None, False)}
    assert jobs(outsider) == {"open": ("running", None), "other": ("queued", None)}
    assert jobs(server.nobody) == {"open": ("running", None)}
    assert jobs(server.nobody, "project=demo") == {}
    server.nobody.call("GET", "/workers").problem(401)

    worker.call("PUT", f"{lease}/renewal?draining=true").expect(204)
    assert outsider.get("/workers")["workers"][0].items() >= {
        "state": "draining", "labels": ["a", "b"]}.items()
    worker.call("DELETE", "/workers/shared").expect(204)
    assert workers(outsider) == {}


@pytest.mark.parametrize("benchmarks, split, others, shards", [
    (40, 0, 0, 1), (40, 0, 2, 3), (17, 0, 5, 2), (40, 1, 5, 1), (3, 7, 0, 3)])
@pytest.mark.sqlite_only
def test_a_large_suite_is_split_among_idle_workers(server, benchmarks, split, others, shards):
    for number in range(others):
        take(server.admin, f"worker=idle-{number}")
    hand_back(server, {"benchmarks": benchmarks, "split": split})

    assert len(server.admin.get("/jobs")["jobs"]) == shards


@pytest.mark.parametrize("outcome, cause", [
    ({"failure": "the disk is full"}, "the disk is full"),
    ({"refusal": "unknown commit"}, "unknown commit"),
    (report(), "its report is empty"),
    (None, "lost 10 times"),
])
def test_a_part_that_comes_to_nothing_is_never_unchanged(server, worker, outcome, cause):
    revision = hand_back(server, {"benchmarks": 2, "split": 2})
    first, second = take(worker)[0], take(worker)[0]
    worker.call("PUT", f"{first}/outcome", report(row("a"))).expect(204)
    assert server.admin.get(revision)["progress"] == "1 of 2 parts are done"

    if outcome:
        worker.call("PUT", f"{second}/outcome", outcome).expect(204)
    else:
        server.sql("UPDATE jobs SET lost_attempts = 9, expires_at = '2000-01-01T00:00:00.000Z'")

    ended = server.admin.get(f"{revision}/report?wait=60")
    assert ended["verdict"] == "inconclusive"
    assert "part 2 of 2 was not measured" in ended["reason"] and cause in ended["reason"]


def test_parts_that_end_at_once_make_one_report_in_their_order(server, worker):
    revision = hand_back(server, {"benchmarks": 8, "split": 8})
    leases = [take(worker)[0] for _ in range(8)]
    rows = [row(f"b{n}", *(["regressed", 100.0] if n == 5 else [])) for n in range(8)]

    for reply in [worker.begin("PUT", f"{lease}/outcome", report(one))
                  for lease, one in reversed(list(zip(leases, rows)))]:
        reply().expect(204)

    merged = server.admin.get(f"{revision}/report")
    assert (merged["verdict"], merged["rows"]) == ("regressed", rows)
    assert merged["geometric_mean"] == {
        "metric": "instructions", "percent": round(100 * 2 ** (1 / 8) - 100, 4), "rows": 8}


def test_canceling_a_revision_cancels_all_its_parts(server, worker):
    revision = hand_back(server, {"benchmarks": 3, "split": 3})
    done, running = take(worker)[0], take(worker)[0]
    worker.call("PUT", f"{done}/outcome", report(row("a"))).expect(204)

    server.admin.call("POST", f"{revision}/cancel").expect(200)

    worker.call("PUT", f"{running}/outcome", report(row("b"))).problem(409)
    assert server.admin.get("/jobs")["jobs"] == []


def test_groups_are_asked_for_in_the_query_or_the_body(server, worker):
    server.admin.submit("groups=Slow,io")
    server.admin.submit(body={"head": "topic", "groups": ["io"]})

    assert [take(worker)[1]["details"]["groups"] for _ in range(2)] == [["io", "slow"], ["io"]]
    for query, body in [("groups=a/b", PATCH), ("", {"head": "topic", "groups": "io"})]:
        reply = server.admin.call("POST", f"/projects/demo/revisions?{query}", body)
        assert "'groups' must" in reply.problem(422)


def test_a_revision_says_so_while_no_worker_is_connected(server):
    def await_progress(words):
        eventually(lambda: words in server.admin.get(second)["progress"])

    server.admin.submit()
    second = server.admin.submit()
    assert "no worker is connected" in server.admin.get(second)["progress"]

    server.admin.take()
    await_progress("waiting for a worker")
    server.admin.call("DELETE", "/workers/unnamed").expect(204)
    await_progress("no worker is connected")

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(server.tare, "submit", "--project", "demo", "--head", "x", "--wait")
        eventually(lambda: len(server.admin.get("/jobs?state=queued")["jobs"]) == 2)
        third = server.admin.get("/jobs?state=queued")["jobs"][0]["revision"]
        server.admin.call("POST", f"/revisions/{third}/cancel").expect(200)
        assert "no worker is connected" in waiting.result().stderr
