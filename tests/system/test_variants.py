"""Variants, groups, limits and split suites, really built and counted."""

import json
import signal

import pytest

from tests.service import eventually
from tests.support import tare
from tests.system.loops import MAIN, compare, recipe, row, turns

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

SPIN = {"name": "spin", "run": "./main"}
LONG = {"name": "long", "run": "./main 300000", "group": "Slow"}
BUILD = 'cc -O1 -g -DSCALE="$SCALE" -o main main.c'
SCALES = {"SCALE": ["1", "2"]}


@pytest.fixture
def project(repository):
    repository.commit({"main.c": MAIN, **turns(100_000), **recipe()})
    return repository


def counts(report):
    return {one["benchmark"]: one["status"] for one in report["rows"]
            if one["metric"] == "instructions"}


def verdicts(report):
    return {one["name"]: one["verdict"] for one in report["variants"]}


def weigh(server, patch, *options):
    done = server.tare("submit", "--project", "demo", "--wait", "--format", "json", "--patch", "-",
                       *options, stdin=patch)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_a_group_that_failed_shows_in_stored_comparisons_and_exports(serve, project):
    base = project.commit(recipe(benchmarks=[SPIN, {**LONG, "run": "test ! -e broken"}]))
    server = serve()
    server.add_project("demo", project.path)

    def stored(patch, *options):
        weigh(server, patch, *options)
        [revision] = server.admin.get("/projects/demo/revisions?limit=1")["revisions"]
        return server.admin.get(
            f"/projects/demo/compare?base={base}&head_revision={revision['id']}")

    failed = stored(project.patch({"broken": "1\n"}), "--group", "slow")
    assert (failed["verdict"], counts(failed)["long"]) == ("inconclusive", "failed")
    assert stored(project.patch({"other": "1\n"}))["verdict"] == "unchanged"

    exported = server.tare("export", "--project", "demo").stdout
    first, second = [line for line in map(json.loads, exported.splitlines()) if "report" in line]
    assert first["report"] == server.admin.get("/revisions/1/report")
    assert first["results"][0]["failed"] == ["long"]
    assert row(second["results"][0])["value"] == pytest.approx(row(second["report"])["head"], 0.01)

    server.add_project("copy", project.path)
    restored = server.tare("import", "--project", "copy", "--from", "tare", "-", stdin=exported)
    assert restored.stdout == "Imported 1 run.\n", restored.stderr


def test_variants_that_build_the_same_are_named(project):
    makefile = "CFLAGS = -O1 -g\nmain: main.c turns.h\n\t$(CC) $(CFLAGS) -o $@ $<\n"
    variants = [{"name": "own"}, {"name": "ignored", "env": {"CFLAGS": "-O0"}},
                {"name": "heeded", "build": "make CFLAGS=-O0"}]
    project.commit({"Makefile": makefile, **recipe(build="make", variants=variants)})
    project.write(turns(200_000))

    [note] = [note for note in compare(project)["notes"] if "identical" in note]
    assert note.startswith("the variants 'own' and 'ignored' built identical programs")


def test_one_variant_that_regresses_decides_the_whole(project):
    project.commit(recipe(build=BUILD, variants=SCALES))
    project.write(turns("(100000 * SCALE)"))

    report = compare(project)
    assert report["verdict"] == "regressed"
    assert verdicts(report) == {"1": "unchanged", "2": "regressed"}
    assert counts(report) == {"spin [1]": "unchanged", "spin [2]": "regressed"}
    assert row(report, "main [2]", "code_size")["variant"] == "2"
    assert report["blame"][0]["benchmark"] == "spin [2]"

    ratio = 1 + row(report, "spin [2]")["percent"] / 100
    assert report["geometric_mean"]["percent"] == pytest.approx(100 * ratio ** 0.5 - 100, abs=0.01)

    text = tare("compare", "--repo", project.path, "--variant", "1").stdout
    assert text.startswith("Unchanged") and "only the variants that --variant" in text
    assert "there are '1', '2'" in tare("compare", "--repo", project.path, "--variant", "3").stderr


def test_a_patch_cannot_drop_or_redefine_a_variant_unnoticed(project):
    project.commit(recipe(build=BUILD, variants=[
        {"name": name, "env": {"SCALE": "2"}} for name in ["dropped", "eased"]]))
    project.write(turns("(50000 * SCALE)") | recipe(build=BUILD, variants=[
        {"name": name, "env": {"SCALE": "1"}} for name in ["eased", "new"]]))

    report = compare(project)
    assert report["verdict"] == "inconclusive"
    assert counts(report) == {
        "spin [eased]": "incomparable", "spin [new]": "added", "spin [dropped]": "removed"}


def test_compare_weighs_a_labelled_variant_only_on_a_machine_that_claims_it(project):
    project.commit(recipe(labels=["farm"], variants=[{"name": "arm", "labels": ["arm64"]}]))
    project.write(recipe(variants=[{"name": "arm"}]))

    refused = compare(project)
    assert refused["verdict"] == "inconclusive" and "labels arm64" in refused["reason"]

    claimed = compare(project, "--label", "ARM64")
    assert verdicts(claimed) == {"arm": "unchanged"}
    assert any("labels come only from" in note for note in claimed["notes"])


def test_a_group_runs_only_on_request(project):
    project.commit(recipe(benchmarks=[SPIN, LONG]))
    project.write({"README": "Spins.\n"})

    plain = compare(project)
    assert (list(counts(plain)), plain["skipped_groups"]) == (["spin"], ["slow"])
    assert list(counts(compare(project, "--group", "SLOW"))) == ["spin", "long"]

    done = tare("compare", "--repo", project.path, "--group", "fast")
    assert done.returncode == 2 and "the groups are slow" in done.stderr


def test_a_patch_cannot_hide_in_a_group(project):
    project.commit(recipe(benchmarks=[SPIN, LONG, LONG | {"name": "gone"}]))
    project.write(turns(200_000) | recipe(
        benchmarks=[SPIN | {"group": "slow"}, LONG | {"run": "./main 1"}]))

    report = compare(project)
    assert counts(report) == {"spin": "regressed", "long": "incomparable", "gone": "removed"}
    assert any("moves 'spin' into the group" in note for note in report["notes"])


def test_a_suite_that_is_all_in_groups_is_inconclusive(project):
    project.commit(recipe(benchmarks=[LONG]))
    project.write(turns(1))

    assert "every benchmark is in a group" in compare(project)["reason"]


@pytest.mark.parametrize("trusted, patched, options", [
    ("1s", "1h", []), ("1h", "1s", []), ("1h", "1h", ["--limit", "build-time=1s"])])
def test_the_tightest_limit_of_a_step_holds(project, trusted, patched, options):
    project.commit(recipe(build="true", run="true", limits={"build": {"time": trusted}}))
    project.write(recipe(build="sleep 600", run="true", limits={"build": {"time": patched}}))

    report = compare(project, *options)
    assert report["verdict"] == "inconclusive" and "timed out after 1 s" in report["reason"]


@pytest.mark.parametrize("step", ["fetch", "build", "setup", "run"])
def test_a_patch_that_only_tightens_a_limit_has_it_tried(project, step):
    loud = "head -c 300000 /dev/zero"
    steps = {"fetch": loud, "build": loud,
             "benchmarks": [{"name": "a", "setup": loud, "run": loud}]}
    project.commit(recipe(**steps))
    assert compare(project)["verdict"] == "unchanged"

    project.write(recipe(**steps, limits={step: {"output": "100K"}}))
    report = compare(project)
    assert report["verdict"] == "inconclusive" and "output" in report["failures"][0]["reason"]


def test_each_step_has_limits_of_its_own(project):
    loud = "head -c 300000 /dev/zero"
    project.commit(recipe(
        build=loud, limits={"setup": {"output": "100K"}},
        benchmarks=[{"name": "a", "run": loud}, {"name": "b", "setup": loud, "run": "true"}]))
    project.write({"README": "Spins.\n"})

    assert counts(compare(project)) == {"a": "unchanged", "b": "failed"}


@pytest.mark.parametrize("text, cause", [
    ("variants: [gcc, clang]", "say what the variants differ in"),
    ("variants: {CC: [gcc, gcc]}", "two variants are named 'gcc'"),
    ("variants: {C C: [gcc]}", "cannot be the name of a variable"),
    ("variants: {CC: []}", "empty list"),
    ("variants: {CC: ['a]']}", "without [ or ]"),
    ("variants: {A: [a], b: [{name: b, env: {A: c}}]}", "two axes of variants set A"),
    ("variants: {A: &n [1, 2, 3, 4, 5, 6], B: [1, 2, 3, 4, 5, 6]}", "more than 32 variants"),
    ("labels: [big machine]", "labels must hold names"),
    ("split: 0", "split must be"),
    ("limits: {build: {time: soon}}", "such as 90s"),
    ("limits: {test: {time: 1s}}", "test"),
    ("benchmarks: [{name: a, run: b, group: a b}]", "a group's name"),
])
def test_a_mistake_in_these_keys_is_refused_with_its_line(project, text, cause):
    project.write({"tare.yml": f"build: make\n{text}\n"})

    done = tare("compare", "--repo", project.path)
    assert done.returncode == 2 and cause in done.stderr and "line 2" in done.stderr


def steady(report):
    """Without what differs between any two runs."""
    timed = {"wall_time", "cpu_time", "max_rss"}
    rows = [{name: value for name, value in one.items() if name != "base_reused"}
            for one in report["rows"] if one["metric"] not in timed]
    notes = [note for note in report["notes"] if "unsteady" not in note]
    return report | {"rows": rows, "notes": notes, "steps": None, "progress": None}


@pytest.mark.both_databases
def test_a_split_suite_gives_the_report_of_an_unsplit_one(server, project):
    source = MAIN.replace("    return 0;", "    if (argc == 2)\n        spin(7);\n    return 0;")
    project.commit({"main.c": source, **recipe(split=3, benchmarks=[
        SPIN, {"name": "fixed", "run": "./main 50000"}, {"name": "gone", "run": "./main 1"}])})
    server.admin.call("PATCH", "/projects/demo", {"repository": str(project.path)}).expect(200)
    patch = project.patch({
        "main.c": source.replace("spin(7);", "spin(70000);\n    if (argc == 9)\n        abort();"),
        **recipe(split=3, benchmarks=[SPIN, {"name": "fixed", "run": "./main 50000"}])})

    with server.start_worker() as one, server.start_worker() as other:
        split = weigh(server, patch)
    assert (one.log + other.log).count('"kind":"part"') >= 3
    assert counts(split) == {"spin": "unchanged", "fixed": "regressed", "gone": "removed"}
    assert split["unexecuted"]

    if not server.database:
        assert steady(split) == steady(compare(project, "--patch", "-", stdin=patch))


def test_a_part_is_not_weighed_without_the_trusted_rules(server, project):
    """As after a forced push to the default branch, between the plan and the part."""
    server.admin.call("PATCH", "/projects/demo", {"repository": str(project.path)}).expect(200)
    commit, tree = project.id_of("main"), project.id_of("main^{tree}")
    revision = server.admin.submit(body={"base": commit, "head": commit})
    sides = {"base_commit": commit, "head_commit": commit, "base_tree": tree, "head_tree": tree,
             "trusted_tree": "d" * 40}
    server.admin.call("PUT", f"{server.admin.take()}/outcome",
                      {"plan": [{"labels": []}], "sides": sides}).expect(204)

    with server.start_worker():
        report = server.admin.get(f"{revision}/report?wait=200")
    assert report["verdict"] == "inconclusive" and "has no tree ddd" in report["reason"]


def test_variants_go_to_workers_with_their_labels_and_into_the_results(server, project):
    base = project.commit(recipe(build=BUILD, benchmarks=[LONG], variants=[
        {"name": "plain", "env": {"SCALE": "1"}},
        {"name": "big", "env": {"SCALE": "2"}, "labels": ["big"]}]))
    server.admin.call("PATCH", "/projects/demo", {"repository": str(project.path)}).expect(200)
    revision = server.admin.submit("groups=slow", project.patch({"README": "x\n"}).encode())

    with server.start_worker("--name", "small"):
        eventually(lambda: server.admin.get(revision)["progress"] ==
                   "1 of 2 parts are done; no worker has the labels big", 200)
        project.commit(recipe())

        with server.start_worker("--name", "large", "--label", "big"):
            report = server.admin.get(f"{revision}/report?wait=200")
        assert [one["name"] for one in server.admin.get("/workers")["workers"]] == ["small"]

    assert verdicts(report) == {"plain": "unchanged", "big": "unchanged"}
    assert report["base"]["commit"] == base
    stored = server.admin.get(f"/projects/demo/results?commit={base}")["rows"]
    assert {one["benchmark"] for one in stored} == {"long [plain]", "long [big]"}


def test_stored_results_without_a_variant_do_not_compare_as_unchanged(serve, project):
    base = project.commit(recipe(variants=[{"name": "good"}, {"name": "bad", "build": "false"}]))
    head = project.commit({"README": "Spins.\n"})
    server = serve()
    server.add_project("demo", project.path)

    revision = server.admin.submit(body={"base": base, "head": head})
    report = server.admin.get(f"{revision}/report?wait=200")
    assert verdicts(report) == {"good": "unchanged", "bad": "inconclusive"}
    assert report["reason"].startswith("in the variant 'bad', the base's build")

    stored = server.admin.get(f"/projects/demo/compare?base={base}&head={head}")
    assert counts(stored)["spin [good]"] == "unchanged" and stored["verdict"] == "inconclusive"


def test_the_history_has_each_variant_from_a_worker_that_fits(serve, project):
    tip = project.commit(recipe(build=BUILD, benchmarks=[SPIN, LONG], variants=[
        {"name": name, "env": {"SCALE": "1"}, "labels": labels}
        for name, labels in [("plain", []), ("big", ["big"]), ("rare", ["rare"])]]))
    server = serve("--label-wait", 3)

    def commit():
        return server.admin.call("GET", f"/projects/demo/commits/{tip}").json

    with server.start_worker("--label", "big"):
        eventually(lambda: len(server.admin.get("/workers")["workers"]) == 2)
        server.add_project("demo", project.path, followed_branches=None)
        eventually(lambda: commit().get("state") == "measured", 200)

    assert "no worker with the labels rare" in commit()["error"]
    stored = server.admin.get(f"/projects/demo/results?commit={tip}")["rows"]
    assert {one["benchmark"] for one in stored} == {"spin [plain]", "spin [big]"}
    history = server.admin.get("/projects/demo/history?benchmark=spin+[big]&metric=instructions")
    assert [point["commit"] for point in history["points"]] == [tip]


def test_a_worker_drains_at_sigterm(server, project):
    server.admin.call("PATCH", "/projects/demo", {"repository": str(project.path)}).expect(200)
    patch = project.patch(recipe(build="sleep 2 && cc -O1 -g -o main main.c")).encode()
    first = server.admin.submit(body=patch)

    with server.start_worker() as worker:
        worker.await_line("started")
        worker.process.send_signal(signal.SIGTERM)
        second = server.admin.submit(body=patch)
        assert worker.process.wait(200) == 0, worker.log

    assert server.admin.get(first)["verdict"] == "unchanged"
    assert server.admin.get(second)["state"] == "queued"
    assert server.admin.get("/workers")["workers"] == []
