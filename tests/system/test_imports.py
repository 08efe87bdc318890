"""Uploads of other tools' results, and reports from them."""

import csv
import json
import random

import pytest

from tests.service import SIDES
from tests.support import tare
from tests.system.loops import row
from tests.uploads import Project, run_of, sha


@pytest.fixture
def demo(server):
    return Project(server.admin)


def time_row(report, benchmark="parse"):
    return row(report, benchmark, "wall_time")


def go(*lines):
    return ("\n".join(lines) + "\nPASS\nok  \tx\t1.0s\n").encode()


@pytest.mark.sqlite_only
def test_every_expected_row_of_the_samples_holds_through_the_command(server, demo, samples):
    with open(samples / "imports" / "expected.tsv", encoding="utf-8") as table:
        expected = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

    for file, format in sorted({(want["file"], want["format"]) for want in expected}):
        done = server.tare("import", "--project", "demo", "--commit", sha(file), "--from", format,
                           samples / "imports" / file)
        reply = demo.call("GET", "results", commit=sha(file))

        for want in (want for want in expected if want["file"] == file):
            if want["value"] == "refuse":
                assert (done.returncode, reply.status) == (2, 404)
                assert want["note"].split()[0].rstrip(":") in done.stderr
            else:
                found = row(reply.expect(200), want["benchmark"], want["metric"])
                assert found["value"] == pytest.approx(float(want["value"]), rel=1e-9)


def test_bad_uploads_are_refused_whole(demo):
    good = run_of({"parse": 1})
    for body, query, status, cause in [
        (b"", {}, 422, "empty"),
        (good[:-3], {}, 422, "truncated"),
        (good + good, {}, 422, "one run"),
        (good, {"format": "junit"}, 422, "the formats are"),
        (good, {"review": "7"}, 400, "go together"),
        (good, {"review": "7", "base": sha(1)[:8]}, 422, "its own base"),
        (good, {"environment": "*"}, 422, "another name"),
        (good, {"time": "yesterday"}, 400, "'time' must be"),
        (good, {"parent": "main"}, 400, "'parent' must be"),
    ]:
        assert cause in demo.send(1, body, **query).problem(status)
    assert demo.get("commits", branch="*")["commits"] == []


def test_uploads_for_one_commit_add_up_unless_they_replace(demo):
    def samples():
        rows = demo.get("results", commit=sha(1), samples="true")["rows"]
        return {found["benchmark"]: found["samples"] for found in rows}

    for values in [{"parse": [1, 2]}, {"lex": 7}, {"parse": [1, 2]}, {"parse": 9}]:
        demo.upload(1, values)
    assert samples() == {"lex": [7], "parse": [1, 2, 9]}
    assert demo.values() == [2]

    demo.upload(1, {"parse": 5}, replace="true")
    assert samples() == {"lex": [7], "parse": [5]}


def test_a_short_hash_and_the_whole_one_are_the_same_commit(demo):
    for commit, value in [(sha(1)[:8], 1), (sha(1), 2), (sha(1)[:10].upper(), 3)]:
        demo.call("POST", "results", run_of({"parse": value}), commit=commit,
                  **{"from": "tare"}).expect(201)
    assert [(point["commit"], point["value"])
            for point in demo.get("history", benchmark="parse")["points"]] == [(sha(1), 2)]


@pytest.mark.case("mixed units")
def test_units_are_normalised_and_never_mixed(demo):
    def timed(time, unit):
        case = {"name": "parse", "run_name": "parse", "iterations": 9, "real_time": time,
                "cpu_time": time, "time_unit": unit}
        return json.dumps({"context": {}, "benchmarks": [case]}).encode()

    demo.send(1, timed(2, "ms"), "google-benchmark").expect(201)
    demo.send(2, timed(2001, "us"), "google-benchmark").expect(201)
    found = time_row(demo.compare(1, 2))
    assert (found["base"], found["head"], found["status"]) == (2e6, 2.001e6, "unchanged")

    demo.send(3, run_of({"lex": 5}, "throughput", unit="bytes/s")).expect(201)
    demo.send(4, run_of({"lex": 5}, "throughput", unit="1/s")).expect(201)
    assert {(found["metric"], found["status"]) for found in demo.compare(3, 4)["rows"]} == {
        ("throughput", "removed"), ("throughput (1/s)", "added")}


@pytest.mark.case("base of zero", "higher is better", "namesakes")
def test_rates_zero_bases_and_packages(demo):
    demo.send(1, go("pkg: a", "BenchmarkX 9 1000 ns/op 100.00 MB/s 0 allocs/op", "pkg: b",
                    "BenchmarkX 9 5000 ns/op"), "go").expect(201)
    demo.send(2, go("pkg: a", "BenchmarkX 9 1000 ns/op 200.00 MB/s 0 allocs/op", "pkg: b",
                    "BenchmarkX 9 5000 ns/op"), "go").expect(201)
    demo.send(3, go("pkg: a", "BenchmarkX 9 1000 ns/op 100.00 MB/s 1 allocs/op", "pkg: b",
                    "BenchmarkX 9 5000 ns/op"), "go").expect(201)

    faster = demo.compare(1, 2)
    rate = row(faster, "a.BenchmarkX", "MB/s")
    assert (faster["verdict"], rate["better"], rate["percent"]) == ("improved", "higher", 100)
    assert time_row(faster, "b.BenchmarkX")["head"] == 5000
    assert demo.compare(2, 1)["verdict"] == "regressed"

    allocations = row(demo.compare(1, 3), "a.BenchmarkX", "allocs/op")
    assert (allocations["status"], allocations["percent"]) == ("regressed", None)
    text = demo.call("GET", "compare", base=sha(1), head=sha(3), format="text").body.decode()
    assert "moves by +1 in allocs/op" in text and "nan" not in text.lower()


def test_a_last_digit_is_rounding_in_a_time_but_not_in_a_count(demo):
    demo.send(1, go("BenchmarkX 9 1 ns/op 1 allocs/op"), "go").expect(201)
    demo.send(2, go("BenchmarkX 9 2 ns/op 2 allocs/op"), "go").expect(201)
    assert [found["status"] for found in demo.compare(1, 2)["rows"]] == ["noisy", "regressed"]


@pytest.mark.case("no match", "two CPUs")
def test_not_knowing_is_inconclusive(demo):
    demo.upload(1, {"parse": 100, "lex": 100})
    demo.upload("other names", {"emit": 100})
    demo.upload("fewer", {"parse": 100})
    demo.upload("elsewhere", {"parse": 100, "lex": 100}, environment="laptop")
    demo.send("failed", json.dumps({**json.loads(run_of({"parse": 100})), "failed": ["lex"]})
              .encode()).expect(201)
    demo.upload("wild", {"parse": [20, 100, 400], "lex": 100})

    for head, reason in [("other names", "no benchmark has a result on both sides"),
                         ("fewer", "'lex' is removed"), ("elsewhere", "only within one"),
                         ("failed", "'lex' is failed"), ("wild", "'parse' is noisy")]:
        report = demo.compare(1, head)
        assert report["verdict"] == "inconclusive" and reason in report["reason"]

    demo.call("GET", "compare", base=sha(1), head=sha("unknown")).problem(404)


def test_noise_comes_from_samples(demo):
    demo.upload(1, {"steady": [99, 100, 101, 100], "shaky": [85, 100, 115, 100]})
    demo.upload(2, {"steady": [114, 115, 116, 115], "shaky": [100, 115, 130, 115]})

    report = demo.compare(1, 2)
    assert (time_row(report, "steady")["status"], time_row(report, "steady")["threshold"]) == (
        "regressed", 10)
    assert time_row(report, "shaky")["status"] == "unchanged"
    assert time_row(report, "shaky")["threshold"] > 15


def test_noise_comes_from_recent_history_but_not_from_its_steps(demo):
    noise = random.Random(1)
    for commit in range(20):
        level = 100 if commit >= 10 else 300
        demo.upload(commit, {"steady": noise.gauss(level, 0.3), "shaky": noise.gauss(100, 5)})
    demo.upload(20, {"steady": 100, "shaky": 100})
    demo.upload(21, {"steady": 115, "shaky": 115})

    report = demo.compare(20, 21)
    assert [(found["status"], found["threshold"] > 15) for found in report["rows"]] == [
        ("regressed", False), ("unchanged", True)]


def test_the_noise_of_a_higher_level_does_not_hide_a_step(demo):
    noise = random.Random(1)
    demo.upload_series([noise.gauss(400, 6) for _ in range(12)] + [100, 120])
    assert demo.compare(12, 13)["verdict"] == "regressed"


def test_a_second_sample_does_not_make_a_regression_unchanged(demo):
    demo.upload(1, {"parse": 100})
    demo.upload(2, {"parse": 130})
    assert demo.compare(1, 2)["verdict"] == "regressed"

    demo.upload(2, {"parse": 130.5})
    assert time_row(demo.compare(1, 2))["status"] == "noisy"


@pytest.mark.case("count of zero")
def test_a_count_of_zero_instructions_is_inconclusive(demo):
    for commit, count in enumerate([5000, 0, 0]):
        demo.send(commit, f"{count},,instructions:u,1000,100.00,,\n".encode(),
                  "perf-stat").expect(201)
    for sides in [(0, 1), (1, 2), (1, 0)]:
        report = demo.compare(*sides)
        assert report["verdict"] == "inconclusive" and "zero" in report["reason"]


def test_rows_that_only_inform_give_no_verdict(demo):
    for commit in [1, 2]:
        demo.send(commit, b"50,,context-switches,1000,100.00,,\n", "perf-stat").expect(201)
    report = demo.compare(1, 2)
    assert report["verdict"] == "inconclusive"
    assert report["reason"].startswith("no row that decides")


def test_a_time_that_falls_to_zero_is_no_gain(demo):
    for commit, time in enumerate([5000, 0, -3]):
        demo.upload(commit, {"parse": time})
    for head in [1, 2]:
        report = demo.compare(0, head)
        assert report["verdict"] == "inconclusive" and "no time" in report["reason"]


def test_sizes_become_bytes(demo):
    demo.send(1, run_of({"parse": 1024}, "max_rss", unit="KiB")).expect(201)
    demo.send(2, run_of({"parse": 2}, "max_rss", unit="MiB")).expect(201)
    [found] = demo.compare(1, 2)["rows"]
    assert (found["unit"], found["head"], found["percent"]) == ("bytes", 2 << 20, 100)


def test_a_new_name_is_judged_as_the_former_was(demo):
    demo.send(1, run_of({"read": 100}, "hits")).expect(201)
    demo.call("PATCH", "series", {"better": "higher", "threshold": 2}, benchmark="read").expect(200)
    demo.call("POST", "renames", {"name": "parse", "former": "read"}).expect(200)
    demo.send(2, run_of({"parse": 97}, "hits")).expect(201)
    assert demo.compare(1, 2)["verdict"] == "regressed"


def test_an_administrator_sets_how_a_series_is_judged(demo):
    demo.upload(1, {"parse": 100, "lex": 100})
    demo.upload(2, {"parse": 103, "lex": 100})

    for setting, verdict in [({}, "unchanged"), ({"threshold": 2}, "regressed"),
                             ({"better": "higher"}, "improved"), ({"decides": False}, "unchanged")]:
        demo.call("PATCH", "series", setting, benchmark="parse").expect(200)
        assert demo.compare(1, 2)["verdict"] == verdict


def test_an_upload_for_a_review_is_a_finished_revision_outside_the_history(server, demo):
    demo.upload_series([100, 101])
    waiting = server.admin.submit("review=7")
    made = demo.upload("topic", {"parse": 150}, review="7", base=sha(1))

    path = f"/revisions/{made['revision']}"
    revision = server.admin.get(path)
    assert (revision["state"], revision["verdict"], revision["number"]) == ("done", "regressed", 2)
    assert (revision["base"], revision["head"]) == (sha(1), sha("topic"))
    assert server.admin.get(waiting)["state"] == "canceled"
    assert time_row(server.admin.get(f"{path}/report"))["base"] == 101
    assert server.admin.get(f"{path}/history")["series"][0]["values"] == [100, 101]
    assert "imported" in server.admin.call("POST", f"{path}/rerun").problem(409)
    assert demo.values() == [100, 101]

    mended = demo.upload("mended", {"parse": 100}, review="7", base=sha(1))
    between = demo.get("compare", base_revision=made["revision"], head_revision=mended["revision"])
    assert (mended["verdict"], between["verdict"]) == ("unchanged", "improved")
    assert demo.upload("x", {"parse": 1}, review="8", base=sha("new"))["verdict"] == "inconclusive"

    server.add_project("other", "/srv/other")
    Project(server.admin, "other").call("GET", "compare", base_revision=made["revision"],
                                        head_revision=mended["revision"]).problem(404)


def test_uploads_for_a_review_stand_apart_by_their_base(demo):
    demo.upload_series([800, 100, 100])
    old = demo.upload(2, {"parse": 800}, review="7", base=sha(0))
    new = demo.upload(2, {"parse": 900}, review="7", base=sha(1))
    demo.upload(2, {"parse": 700}, history="false")

    assert (old["verdict"], new["verdict"]) == ("unchanged", "regressed")
    assert (demo.values(), demo.compare(1, 2)["verdict"]) == ([800, 100, 100], "unchanged")
    between = time_row(demo.get("compare", base_revision=old["revision"],
                                head_revision=new["revision"]))
    assert (between["base"], between["head"]) == (800, 900)

    demo.upload("lower", {"parse": 200}, review="8", base=sha(2))
    assert demo.upload("upper", {"parse": 300}, review="9", base=sha("lower"))["verdict"] == (
        "regressed")
    demo.upload("lower", {"parse": 101})
    assert demo.values() == [800, 100, 100, 101]


@pytest.mark.parametrize("order", [["x86", "arm"], ["arm", "x86"]], ids=" then ".join)
@pytest.mark.parametrize("slow, name", [("x86", "parse"), ("arm", "parse [arm]")])
def test_one_machine_does_not_hide_anothers_regression(demo, order, slow, name):
    for machine in ["x86", "arm", "nightly"]:
        demo.upload(1, {"parse": 100}, environment=machine)
    for machine in order:
        made = demo.upload(2, {"parse": 200 if machine == slow else 100}, environment=machine,
                           review="7", base=sha(1))

    assert made["verdict"] == "regressed"
    for report in [demo.client.get(f"/revisions/{made['revision']}/report"), demo.compare(1, 2)]:
        assert {found["benchmark"]: found["status"] for found in report["rows"]} == {
            "parse": "unchanged", "parse [arm]": "unchanged", name: "regressed"}
    assert len(demo.compare(1, 2, environment="arm")["rows"]) == 1


def test_a_review_answers_for_every_machine_of_its_own_base(demo):
    def verdict(value, machine, base):
        return demo.upload("topic", {"parse": value}, environment=machine, review="7",
                           base=sha(base))["verdict"]

    for commit in [1, 2]:
        demo.upload(commit, {"parse": 100}, environment="x86")
    assert verdict(100, "arm", 1) == verdict(100, "x86", 1) == "inconclusive"
    assert verdict(100, "x86", 2) == "unchanged"

    demo.upload(3, {"parse": 100}, environment="x86")
    assert verdict(100, "arm", 3) == "inconclusive"


def test_a_late_base_decides_the_reviews_that_stand_on_it(server, demo):
    def latest(key):
        review = demo.get(f"reviews/{key}")
        revision = server.admin.get(f"/revisions/{review['latest_revision']}")
        return review["verdict"], revision["number"]

    for key, base in [("7", sha(1)[:8]), ("8", sha(1)), ("9", sha(2))]:
        demo.upload(f"topic {key}", {"parse": 200, "lex": 100}, review=key, base=base)
    server.admin.submit("review=8")

    demo.upload(1, {"lex": 100})
    assert latest("7") == ("unchanged", 2)
    demo.upload(1, {"parse": 100})
    assert latest("7") == ("regressed", 3)
    demo.upload(1, {"parse": 101}, replace="true")
    assert [latest(key) for key in "789"] == [("regressed", 3), (None, 2), ("inconclusive", 1)]

    demo.upload(2, {"parse": 200, "lex": 100}, review="6", base=sha(1))
    assert latest("9") == ("unchanged", 2)


def test_a_stated_direction_overrules_a_guess_but_not_an_administrator(demo):
    def verdict(commit, query=None, **said):
        demo.send(commit, run_of({"parse": 50}, "hits", **said), **(query or {})).expect(201)
        return demo.compare(0, commit)["verdict"]

    demo.send(0, run_of({"parse": 100}, "hits")).expect(201)
    review = {"review": "7", "base": sha(0)}
    assert verdict(1, review, better="higher") == verdict(2) == "regressed"
    assert verdict(3, better="higher") == verdict(4, review, better="lower") == "regressed"
    assert verdict(5, better="lower") == "improved"

    demo.call("PATCH", "series", {"better": "higher"}, benchmark="parse").expect(200)
    assert verdict(6, better="lower") == "regressed"


def test_a_failure_goes_with_the_upload_that_reported_it(demo):
    def failed(body, format="tare", **query):
        demo.send(1, body, format, **query).expect(201)
        return sorted(demo.get("results", commit=sha(1))["failed"])

    good = ["pkg: a", "BenchmarkX 9 1000 ns/op"]
    assert failed(go("FAIL\tb [build failed]", "FAIL\tc [build failed]", *good), "go") == ["b", "c"]
    assert failed(run_of({"parse": 1}), replace="true") == ["b", "c"]
    assert failed(go("pkg: b", "BenchmarkY 9 1000 ns/op"), "go") == ["c"]
    assert failed(go(*good), "go") == ["c"]
    assert failed(go(*good), "go", replace="true") == []
    assert "nothing succeeded" in demo.send(2, b'{"rows": [], "failed": ["lex"]}').problem(422)


def test_the_geometric_mean_is_of_the_worst_rows_metric(demo):
    for commit, times, counts in [(1, [100, 100], [10, 10, 10]), (2, [150, 100], [10, 80, 10])]:
        demo.upload(commit, dict(zip("ab", times)))
        demo.send(commit, run_of(dict(zip("abc", counts)), "hits")).expect(201)
    assert demo.compare(1, 2)["geometric_mean"] == {"metric": "hits", "percent": 100, "rows": 3}


def test_imported_results_never_stand_in_for_measured_ones(server, demo):
    server.admin.submit()
    lease = server.admin.take()
    sides = {**SIDES, "base_commit": sha(1), "head_commit": sha(2)}
    server.admin.call("PUT", f"{lease}/sides", sides).expect(204)

    def keep(side, benchmark, count, **more):
        result = {"key": side + benchmark, "tree": SIDES[f"{side}_tree"], "environment": "here",
                  "benchmark": benchmark, "reusable": True, "siblings": ["parse", "lex"],
                  "samples": {"instructions": [count] * 3}, **more}
        server.admin.call("PUT", f"{lease}/results/{result['key']}", result).expect(204)
        return demo.compare(1, 2)

    demo.send(1, run_of({"parse": 1000, "lex": 50}, "instructions")).expect(201)
    assert "only within one" in keep("head", "parse", 1000)["reason"]
    assert "another name" in demo.send(1, run_of({"parse": 1}), environment="here").problem(422)

    keep("head", "lex", 50)
    assert "the base has no stored result" in keep("base", "parse", 1000)["reason"]
    assert "another revision's cache" in keep("base", "lex", 50, reusable=False)["reason"]
    assert "definition" in keep("base", "lex", 50, definition="other")["reason"]
    assert keep("base", "lex", 50)["verdict"] == "unchanged"

    report = keep("base", "lex", 49)
    assert (report["verdict"], report["geometric_mean"]["rows"]) == ("regressed", 2)
    assert not row(keep("head", "lex", 49, resolutions={"lex": 10}), "lex")["decides"]


def lease_keeper(server):
    """Sends results as a worker does, for a revision from commit 1 to commit 2."""
    server.admin.submit()
    lease = server.admin.take()
    sides = {**SIDES, "base_commit": sha(1), "head_commit": sha(2)}
    server.admin.call("PUT", f"{lease}/sides", sides).expect(204)

    def keep(side, benchmark, count, environment="here", **more):
        result = {"key": sha((side, benchmark, environment)), "tree": SIDES[f"{side}_tree"],
                  "environment": environment, "benchmark": benchmark, "reusable": True,
                  "samples": {"instructions": [count] * 3}, **more}
        server.admin.call("PUT", f"{lease}/results/{result['key']}", result).expect(204)

    return keep


def test_an_upload_does_not_bring_a_reviews_counts_into_the_history(server, demo):
    keep = lease_keeper(server)
    keep("base", "parse", 1000)
    demo.upload_series([5, 5], start=1)
    keep("head", "parse", 2000)
    assert demo.values(metric="instructions") == []


@pytest.mark.parametrize("said", [{"better": "higher"}, {"unit": "millions"}], ids=str)
def test_an_earlier_upload_does_not_spoil_a_measured_series(server, demo, said):
    demo.send(0, run_of({"parse": 5}, "instructions", **said)).expect(201)
    keep = lease_keeper(server)
    keep("base", "parse", 1000)
    keep("head", "parse", 2000)

    [found] = demo.compare(1, 2)["rows"]
    assert [found[key] for key in ["metric", "unit", "better", "status"]] == [
        "instructions", "count", "lower", "regressed"]


def test_a_group_that_one_side_ran_decides_nothing(server, demo):
    keep = lease_keeper(server)
    for side in ["base", "head"]:
        keep(side, "parse", 1000, siblings=["parse"], definition="parse")

    group = {"siblings": ["parse"], "definition": "long"}
    keep("base", "long", 1000, cases={"long/a": {"instructions": [5] * 3}}, **group)
    for report in [demo.compare(1, 2), demo.compare(2, 1)]:
        assert (report["verdict"], row(report, "long/a")["status"]) == ("unchanged", "incomparable")

    keep("head", "long", 1000, **group)
    assert "'long/a' is removed" in demo.compare(1, 2)["reason"]


def test_a_comparison_has_the_variants_of_other_environments(server, demo):
    keep = lease_keeper(server)
    for side in ["base", "head"]:
        keep(side, "parse [plain]", 1000, "before an upgrade")
    keep("base", "parse [zen]", 1000, "zen")
    for side in ["base", "head"]:
        keep(side, "parse [plain]", 1000)
    assert "'parse [zen]' is incomparable" in demo.compare(1, 2)["reason"]

    keep("head", "parse [zen]", 2000, "zen")
    keep("head", "parse [plain]", 1000)
    report = demo.compare(1, 2)
    assert (report["verdict"], len(report["rows"])) == ("regressed", 2)
    assert demo.compare(1, 2, environment="here")["verdict"] == "unchanged"


@pytest.mark.sqlite_only
def test_the_command_takes_order_branch_and_review_from_the_checkout(server, demo, repository):
    commits = [repository.commit({"n": str(n)}, f"Commit {n}") for n in range(5)]
    repository.git("switch", "-qc", "topic")
    topic = repository.commit({"n": "topic"})

    def run(value, *options, **variables):
        return tare("import", "--project", "demo", "--from", "tare", "-", *options,
                    stdin=run_of({"parse": value}).decode(),
                    cwd=repository.path, env={**server.variables(), **variables})

    for n in [4, 0, 2]:
        assert run(100 + n, "--commit", f"main~{4 - n}").returncode == 0
    assert demo.values() == [100, 102, 104]
    assert demo.get(f"commits/{commits[2]}")["title"] == "Commit 2"

    done = run(150, "--commit", "HEAD", "--review", "7", "--base", "main")
    assert done.returncode == 1 and "Regressed: " in done.stdout and topic[:10] in done.stdout

    done = run(150, GITLAB_CI="true", CI_MERGE_REQUEST_IID="8", CI_COMMIT_SHA=topic,
               CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main")
    assert done.returncode == 1 and demo.get("reviews/8")["verdict"] == "regressed"

    assert run(150, "--commit", "HEAD").returncode == 0
    assert (demo.values(), demo.values(branch="topic")) == ([100, 102, 104], [150])

    repository.git("switch", "-q", "--detach")
    pushed = repository.commit({"n": "pushed"})
    assert run(170, GITLAB_CI="true", CI_COMMIT_BRANCH="next", CI_DEFAULT_BRANCH="main",
               CI_COMMIT_SHA=pushed).returncode == 0
    assert (demo.values(), demo.values(branch="next")) == ([100, 102, 104], [170])
    assert "not a commit's hash" in run(1, "--commit", "nowhere").stderr


@pytest.mark.sqlite_only
def test_a_review_is_compared_with_its_merge_base_and_never_the_targets_tip(server, demo,
                                                                            repository):
    def run(value, *options, **variables):
        return tare("import", "--project", "demo", "--from", "tare", "--format", "json", "-",
                    *options, stdin=run_of({"parse": value}).decode(),
                    cwd=repository.path, env={**server.variables(), **variables})

    def weigh(*options, **variables):
        report = json.loads(run(150, *options, **variables).stdout)
        return report["base"]["commit"], report["verdict"]

    fork = repository.commit({"n": "fork"})
    run(100)
    tip = repository.commit({"n": "tip"})
    run(150)
    repository.git("switch", "-qc", "topic", fork)
    topic = repository.commit({"n": "topic"})

    assert weigh("--review", "1", "--base", "main") == (fork, "regressed")
    assert weigh("--review", "2", "--base", tip) == (tip, "unchanged")

    (repository.path / ".git/shallow").write_text(f"{tip}\n{topic}\n")
    job = {"GITLAB_CI": "true", "CI_MERGE_REQUEST_IID": "3", "CI_COMMIT_SHA": topic,
           "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    refused = run(150, **job)
    assert refused.returncode == 2 and "where the review left 'main'" in refused.stderr
    assert weigh(**job, CI_MERGE_REQUEST_DIFF_BASE_SHA=fork) == (fork, "regressed")


def test_an_export_gives_everything_back(server, demo, tmp_path):
    for commit, time in [(0, 50), (1, 10), (2, 30)]:
        demo.upload(commit, {"parse": [commit + 0.25, 7, 1e-9], "a \"b\"\n": 2**53}, time=time)
    demo.send(1, go("BenchmarkX 9 12.5 ns/op 3.00 MB/s", "--- FAIL: BenchmarkY"), "go",
              environment="laptop").expect(201)
    demo.upload(3, {"parse": 4}, branch="stable")
    demo.upload(4, {"parse": 5}, review="7", base=sha(0))
    demo.upload(4, {"parse": 6}, review="7", base=sha(1))
    demo.upload(2, {"parse": 7}, review="8", base=sha(1))
    demo.upload(2, {"parse": 8}, history="false")
    demo.call("PATCH", "series", {"threshold": 3}, benchmark="parse").expect(200)
    demo.call("POST", "renames", {"name": "parse", "former": "read"}).expect(200)

    exported = server.tare("export", "--project", "demo").stdout
    server.add_project("copy", "/srv/copy")

    def restore(text):
        (tmp_path / "export").write_text(text)
        return server.tare("import", "--project", "copy", "--from", "tare", tmp_path / "export")

    assert "truncated" in restore("".join(exported.splitlines(True)[:-1])).stderr
    assert Project(server.admin, "copy").get("commits", branch="*")["commits"] == []

    assert restore("\ufeff" + exported.replace("\n", "\r\n")).stdout == "Imported 9 runs.\n"
    again = server.tare("export", "--project", "copy").stdout
    assert "BenchmarkY" in exported
    results = [line for line in exported.splitlines() if not line.startswith('{"revision":')]
    assert len(results) == len(exported.splitlines()) - 3
    assert sorted(again.splitlines()) == sorted(results)
    assert Project(server.admin, "copy").values(environment="imported") == [1.25, 2.25, 0.25]
