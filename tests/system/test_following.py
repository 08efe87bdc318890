"""Followed branches: their order, measuring them, backfill, bisection and drift."""

import pytest

from tests.service import eventually, new_lease
from tests.system.loops import recipe, row, turns
from tests.uploads import Project, run_of, sha

pytestmark = pytest.mark.without_llvm

BACKFILL = ["backfill", "--project", "demo"]


def follow(server, repository, **settings):
    server.add_project("demo", repository.path, **{"followed_branches": None, **settings})
    return Project(server.admin)


def settle(server, demo, work=lambda: None):
    """Waits until the history has nothing left to do."""
    def is_idle():
        work()
        return not demo.get("changes")["pending"] and server.sql(
            "SELECT (SELECT count(*) FROM jobs WHERE state IN ('queued', 'running'))"
            " + (SELECT count(*) FROM histories WHERE is_pushed)"
            " + (SELECT count(*) FROM tracks WHERE stale_from IS NOT NULL)") == "0"

    eventually(is_idle, 600, pause=0.1)


def push(server, demo):
    demo.call("POST", "fetch").expect(204)
    settle(server, demo)


def order(demo, **query):
    return [commit["commit"] for commit in reversed(demo.get("commits", **query)["commits"])]


def points(demo, benchmark="spin", **query):
    history = demo.get("history", benchmark=benchmark, **query)
    return [point["commit"] for point in history["points"]]


def jobs(server, kind):
    return int(server.sql(f"SELECT count(*) FROM jobs WHERE kind = '{kind}'"))


def test_first_parents_set_the_order_and_survive_a_force_push(serve, repository):
    commits = [repository.commit({"n": str(n)}) for n in range(9)]
    repository.git("switch", "-qc", "topic", commits[2])
    inside = repository.commit({"topic": "1"})
    repository.git("switch", "-q", "main")
    repository.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
    commits.append(repository.id_of("HEAD"))
    repository.git("switch", "-q", "topic")
    stray = repository.commit({"topic": "2"})
    repository.git("switch", "-q", "main")

    server = serve()
    demo = follow(server, repository, followed_branches=[], trusted_branches=["topic", "absent"])
    for commit in [commits[9], stray, commits[1], commits[6]]:
        demo.call("POST", "results", run_of({"spin": 1}), commit=commit,
                  **{"from": "tare"}).expect(201)

    server.admin.call("PATCH", "/projects/demo", {"followed_branches": None}).expect(200)
    settle(server, demo)
    assert order(demo) == commits
    assert order(demo, branch="topic") == [*commits[:3], inside, stray]
    assert points(demo) == [commits[1], commits[6], commits[9]]

    repository.git("reset", "-q", "--hard", commits[4])
    rewritten = repository.commit({"n": "again"})
    push(server, demo)
    assert (order(demo), points(demo)) == ([*commits[:5], rewritten], [commits[1]])

    repository.git("reset", "-q", "--hard", commits[7])
    push(server, demo)
    assert (order(demo), points(demo)) == (commits[:8], [commits[1], commits[6]])
    assert jobs(server, "commit") == 0


@pytest.mark.sqlite_only
def test_a_new_project_follows_its_trusted_branches_unless_told_otherwise(server):
    for name, options, followed in [("a", [], None), ("b", ["--no-follow"], []),
                                    ("c", ["--followed-branch", "next"], ["next"])]:
        server.tare("project", "add", name, "--repository", "/srv/demo", *options)
        assert server.admin.get(f"/projects/{name}")["followed_branches"] == followed

    eventually(lambda: jobs(server, "follow") == 2)
    assert {job["project"] for job in server.admin.get("/jobs")["jobs"]} == {"a", "c"}


def test_a_repository_out_of_reach_is_reported_and_uploads_go_on(serve, tmp_path):
    server = serve()
    server.add_project("demo", tmp_path / "absent", followed_branches=None)
    demo = Project(server.admin)

    eventually(lambda: demo.get("branches")["error"])
    demo.upload_series([1, 2])
    assert demo.values() == [1, 2] and jobs(server, "follow") == 1
    assert "could not be fetched" in server.tare(*BACKFILL).stderr


class Fleet:
    """Plays the workers of a branch of 16 commits. `count` gives a commit's instructions and
    definition in an environment, and `takers` the environments that a job reaches."""

    def __init__(self, server, count, takers):
        self.server, self.count, self.takers = server, count, takers
        self.commits = [sha(n) for n in range(16)]
        self.demo = Project(server.admin)

        server.admin.call("PATCH", "/projects/demo", {"followed_branches": None}).expect(200)
        listed = [{"commit": sha(n), "tree": sha(("tree", n)), "parent": sha(n - 1)}
                  for n in range(16)]
        outcome = {"default_branch": "main", "branches": [{"name": "main", "commits": listed}]}
        server.admin.call("PUT", f"{server.admin.take()}/outcome", outcome).expect(204)

    def measure(self, lease, details):
        n = self.commits.index(details["commit"])
        fitting = [name for name in self.takers(details)
                   if details.get("environment", name) == name]
        for name in fitting:
            count, definition = self.count(n, name)
            result = {"key": sha((n, name)), "tree": sha(("tree", n)), "environment": name,
                      "benchmark": f"spin [{name}]", "reusable": True, "definition": definition,
                      "samples": {"instructions": [count] * 3}}
            self.server.admin.call("PUT", f"{lease}/results/{result['key']}", result).expect(204)
        return {"measured": bool(fitting)}

    def work(self, query=""):
        lease = new_lease()
        reply = self.server.admin.call("PUT", f"{lease}?{query}")
        if reply.status == 200:
            is_commit = reply.json["kind"] == "commit"
            outcome = self.measure(lease, reply.json["details"]) if is_commit else {"failure": "no"}
            self.server.admin.call("PUT", f"{lease}/outcome", outcome).expect(204)

    def backfill(self, **settings):
        """Returns each change's commit, and its number of suspects."""
        self.demo.call("POST", "backfill", {"count": 2, **settings}).expect(202)
        settle(self.server, self.demo, self.work)
        return [(self.commits.index(change["commit"]["commit"]), change["suspects"])
                for change in self.demo.changes()]


def test_each_environment_is_bisected(server):
    guilty = {"a": 3, "b": 12}
    fleet = Fleet(server, lambda n, name: (2000 if n >= guilty[name] else 1000, "same"),
                  lambda details: ["a", "b"])
    assert fleet.backfill() == [(12, 1), (3, 1)]


def test_the_history_is_judged_again_by_new_thresholds(server):
    def rules(threshold):
        return f"benchmarks: [{{name: spin, run: ./spin, threshold: {threshold}%}}]"

    def set_recipe(threshold):
        server.admin.call("PATCH", "/projects/demo", {"recipe": rules(threshold)}).expect(200)

    def fetch(**outcome):
        server.admin.call("PUT", f"{server.admin.take()}/outcome",
                          {"branches": [], **outcome}).expect(204)
        settle(server, fleet.demo, fleet.work)
        return [change["commit"]["commit"] for change in fleet.demo.changes()]

    fleet = Fleet(server, lambda n, name: (1500 if n >= 5 else 1000, "same"), lambda details: ["a"])
    assert fleet.backfill() == [(5, 1)]

    set_recipe(90)
    assert fetch() == []

    fleet.demo.call("POST", "fetch").expect(204)
    assert fetch(rules=rules(1)) == [sha(5)]


def test_a_commit_that_another_environment_declined_is_sought_again(server):
    fleet = Fleet(server, lambda n, name: (2000 if n >= 5 else 1000, "same"),
                  lambda details: ["other" if "environment" in details else "a"])
    assert fleet.backfill() == [(15, 15)]
    assert jobs(server, "commit") == 2 + 8

    fleet.takers = lambda details: ["a"]
    assert fleet.backfill(count=1) == [(5, 1)]


def test_a_search_waits_for_a_worker_of_its_environment(server):
    fleet = Fleet(server, lambda n, name: (2000 if n >= 5 else 1000, "same"), lambda details: ["a"])
    take = fleet.work

    def work():
        """The stranger always asks first."""
        fleet.takers = lambda details: ["other"] if "environment" in details else ["a"]
        take("worker=stranger&environments=other")
        fleet.takers = lambda details: ["a"]
        take("worker=own&environments=a")

    take("worker=own&environments=a")
    fleet.work = work
    assert fleet.backfill() == [(5, 1)]
    assert jobs(server, "commit") == 2 + 4


@pytest.mark.parametrize("guilty", [3, 13])
def test_a_step_beside_a_redefinition_is_found(server, guilty):
    def count(n, _):
        return (2000 if n >= guilty else 1000) * (7 if n >= 9 else 1), str(n >= 9)

    fleet = Fleet(server, count, lambda details: ["a"])
    assert fleet.backfill() == [(guilty, 1)]
    assert {sha(8), sha(9)} <= set(points(fleet.demo, "spin [a]"))


@pytest.mark.slow
@pytest.mark.both_databases
def test_backfill_bisects_past_a_broken_commit_to_the_guilty_one(serve, project):
    tare_yml = (project.path / "tare.yml").read_text()
    project.git("rm", "-q", "tare.yml")
    project.git("commit", "-q", "--amend", "-m", "Start")

    changes = {3: {"turns.h": "broken"}, 4: turns(1_000_000), 5: turns(1_200_000),
               7: {"tare.yml": tare_yml}}
    commits = [project.id_of("HEAD")]
    commits += [project.commit({"README": str(n), **changes.get(n, {})}, f"Commit {n}")
                for n in range(1, 8)]

    server = serve()
    demo = follow(server, project)
    assert "Queued" in server.tare(*BACKFILL, "--count", 2).stdout
    settle(server, demo)

    [change] = demo.changes()
    assert (change["commit"]["commit"], change["suspects"]) == (commits[5], 1)
    assert change["rows"][0]["percent"] == pytest.approx(20, abs=1.5)

    report = server.admin.get(f"/revisions/{change['revision']}/report")
    assert (report["verdict"], report["base"]["commit"]) == ("regressed", commits[4])
    assert report["blame"] and demo.get("reviews", state="open")["reviews"] == []

    broken = demo.get(f"commits/{commits[3]}")
    assert broken["state"] == "failed" and "broken" in broken["error"]
    assert points(demo) == [commits[n] for n in [0, 4, 5, 7]]

    before = jobs(server, "commit")
    push(server, demo)
    assert jobs(server, "commit") == before == 5


@pytest.mark.slow
@pytest.mark.case("new name")
def test_a_merged_review_joins_at_no_cost_with_its_blame_and_a_new_name(serve, project):
    server = serve()
    demo = follow(server, project)
    settle(server, demo)

    benchmarks = [{"name": "turn", "formerly": "spin", "run": "./main"}]
    change = {**turns(1_100_000), **recipe(benchmarks=benchmarks)}
    revision = server.admin.submit("review=D7", project.patch(change).encode())
    report = server.admin.get(f"{revision}/report?wait=600")
    assert (row(report, "turn")["status"], report["verdict"]) == ("regressed", "regressed")
    settle(server, demo)

    stored = server.sql("SELECT key, document FROM results")
    server.sql("CREATE TRIGGER frozen BEFORE INSERT ON results BEGIN SELECT RAISE(FAIL, 'x'); END")
    commits = [project.id_of("HEAD"), project.commit(change)]
    push(server, demo)

    [found] = demo.changes()
    assert points(demo, "turn") == commits
    assert (found["review"], f"/revisions/{found['revision']}") == ("D7", revision)
    assert demo.get("compare", base=commits[0], head=commits[1])["verdict"] == "regressed"
    assert server.sql("SELECT key, document FROM results") == stored
    assert "cannot store" not in server.log


@pytest.mark.slow
def test_a_base_measured_by_a_reviews_recipe_stays_out_of_the_history(serve, project):
    tare_yml = (project.path / "tare.yml").read_text()
    project.git("rm", "-q", "tare.yml")
    project.git("commit", "-q", "--amend", "-m", "Start")
    base = project.id_of("HEAD")

    server = serve()
    demo = follow(server, project)
    revision = server.admin.submit(body=project.patch({"tare.yml": tare_yml}).encode())
    assert server.admin.get(f"{revision}?wait=600")["verdict"] == "unchanged"
    settle(server, demo)
    assert points(demo) == []

    merged = project.commit({"tare.yml": tare_yml})
    push(server, demo)
    server.tare(*BACKFILL)
    settle(server, demo)
    assert points(demo) == [base, merged]


@pytest.mark.slow
def test_a_review_does_not_wait_for_the_history(serve, project):
    base = project.id_of("HEAD")
    patch = project.patch({"README": "Other words.\n"})
    tip = project.commit(recipe(build="sleep 3000"))
    project.git("branch", "slow", tip)
    project.git("reset", "-q", "--hard", base)

    server = serve("--workers", 1)
    demo = follow(server, project, followed_branches=["slow"])
    eventually(lambda: "building" in str(server.admin.get("/jobs")["jobs"]), 300)

    revision = server.admin.submit(body=patch.encode())
    assert server.admin.get(f"{revision}?wait=300")["verdict"] == "unchanged"
    assert demo.get(f"commits/{tip}")["state"] == "queued"


@pytest.mark.slow
def test_slow_drift_is_flagged_and_a_redefinition_is_no_change(serve, project):
    server = serve()
    demo = follow(server, project)
    settle(server, demo)

    first = project.id_of("HEAD")
    commits = [project.commit(turns(1_000_000 + 1800 * n)) for n in range(1, 5)]
    redefined = project.commit(recipe("./main 5000"))
    push(server, demo)

    [drift] = demo.changes()
    assert (drift["kind"], drift["status"]) == ("drift", "regressed")
    assert (drift["since"], drift["commit"]["commit"]) == (first, commits[-1])
    last = demo.get("history", benchmark="spin")["points"][-1]
    assert (last["commit"], last["redefined"]) == (redefined, True)


@pytest.mark.slow
def test_a_regression_right_after_an_upgrade_of_the_workers_is_found(serve, project, open_folder):
    server = serve()
    demo = follow(server, project)
    settle(server, demo)
    server.stop()

    guilty = project.commit(turns(1_100_000))
    server = serve("--mount", open_folder)
    demo = Project(server.admin)
    push(server, demo)

    [change] = demo.changes()
    history = demo.get("history", benchmark="spin", environment="*")
    assert (change["commit"]["commit"], len(history["points"])) == (guilty, 3)
    assert change["environment"] == history["environments"][0] != history["environments"][1]
