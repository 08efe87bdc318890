"""What `tare compare` concludes, by the rules of docs/verdicts.md."""

import os
import pty
import subprocess

import pytest

from tests.support import TARE, tare
from tests.system.loops import BUILD, FILES, compare, recipe, row, turns

pytestmark = pytest.mark.without_llvm

SPIN = {"name": "spin", "run": "./main"}


def test_more_work_regresses(project):
    project.write(turns(1_010_000))
    report = compare(project)

    assert report["verdict"] == "regressed"
    assert report["base"]["commit"] == project.id_of("main")
    count = row(report)
    change = count["head"] - count["base"]
    assert change in range(40_000, 90_000, 10_000)
    assert (count["status"], count["decides"], count["threshold"]) == ("regressed", True, 0.2)
    assert (report["functions"][0]["function"], report["functions"][0]["delta"]) == ("spin", change)

    for metric, unit in [("wall_time", "ns"), ("cpu_time", "ns"), ("max_rss", "bytes")]:
        assert row(report, metric=metric)["unit"] == unit
        assert row(report, metric=metric)["head"] > 0


def test_less_work_improves(project):
    project.write(turns(900_000))
    assert compare(project)["verdict"] == "improved"


def test_a_change_below_the_floor_is_unchanged(project):
    project.write(turns(1_001_000))
    report = compare(project)
    assert report["verdict"] == "unchanged"
    assert 0.08 < row(report)["percent"] < 0.1


def test_documentation_changes_nothing(project):
    project.write({"README": "Spins and spins.\n"})
    report = compare(project)
    assert (report["verdict"], row(report)["percent"], report["inputs"]) == ("unchanged", 0, [])


@pytest.mark.case("true base")
def test_the_base_is_the_merge_base_not_the_tip(project):
    fork = project.id_of("main")
    project.git("checkout", "-q", "-b", "topic")
    project.commit({"README": "More words.\n"})
    project.git("checkout", "-q", "main")
    project.commit(turns(500_000))

    report = compare(project, "--head", "topic")
    assert (report["verdict"], report["base"]["commit"]) == ("unchanged", fork)


def test_a_patch_cannot_loosen_its_own_threshold(project):
    project.write({**turns(1_050_000), **recipe(benchmarks=[{**SPIN, "threshold": "50%"}])})
    report = compare(project)
    assert (report["verdict"], row(report)["threshold"]) == ("regressed", 0.2)


def test_an_untrusted_base_cannot_loosen_it_either(project):
    project.git("checkout", "-q", "-b", "lenient")
    project.commit(recipe(thresholds={"instructions": "50%"}))
    project.write(turns(1_050_000))

    report = compare(project, "--base", "lenient")
    assert (report["base"]["trusted"], report["verdict"]) == (False, "regressed")


def test_a_trusted_threshold_holds(project):
    project.commit(recipe(benchmarks=[{**SPIN, "threshold": "8%"}]))
    project.write(turns(1_050_000))
    count = row(compare(project))
    assert (count["status"], count["threshold"]) == ("unchanged", 8)


@pytest.mark.parametrize("decide, verdict", [([], "unchanged"), (["max_rss"], "regressed")])
def test_memory_decides_only_when_told_to(project, decide, verdict):
    fill = "#include <sys/mman.h>\n#include \"turns.h\"\nint main(void) { return mmap(0, TURNS, 3, "
    fill += "MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED; }\n"
    project.commit({"main.c": fill, **recipe(decide=decide)})
    project.write(turns(20_000_000))

    report = compare(project)
    memory = row(report, metric="max_rss")
    assert (report["verdict"], memory["status"]) == (verdict, "regressed")
    assert memory["head"] - memory["base"] == pytest.approx(19_000_000, rel=0.05)


@pytest.mark.parametrize("benchmarks, status, verdict", [
    ([{"name": "spin", "run": "./main 10"}], "incomparable", "inconclusive"),
    ([{**SPIN, "setup": "true"}], "incomparable", "inconclusive"),
    ([{**SPIN, "name": "turn"}], "removed", "inconclusive"),
    ([SPIN, {"name": "more", "run": "./main 10"}], "unchanged", "unchanged"),
])
@pytest.mark.case("edited benchmark", "no match")
def test_a_patch_to_the_benchmarks_is_named(project, benchmarks, status, verdict):
    project.write(recipe(benchmarks=benchmarks))
    report = compare(project)

    assert (report["verdict"], row(report)["status"]) == (verdict, status)
    assert status != "incomparable" or "changes its definition" in report["reason"]
    for added in [each["name"] for each in benchmarks if each["name"] != "spin"]:
        assert (row(report, added)["status"], row(report, added)["base"]) == ("added", None)


@pytest.mark.case("edited benchmark")
def test_smaller_input_is_named(project):
    project.commit({"size": "1000000", "unread": "1", **recipe("./main $(cat size)")})
    project.write({"size": "500000", "unread": "2"})
    assert compare(project)["inputs"] == [{"benchmark": "spin", "files": ["size"]}]


@pytest.mark.without_llvm
def test_the_systems_copy_of_a_changed_program_is_noticed(project):
    runs = {"system": "seq 5", "built": "./seq | seq 5", "other": "cat README"}
    benchmarks = [{"name": name, "run": run} for name, run in runs.items()]
    project.commit(recipe(build="cc -O1 -o seq main.c", benchmarks=benchmarks))
    project.write(turns(1_100_000))
    report = compare(project)

    assert [row(report, name)["status"] for name in runs] == ["incomparable", "regressed",
                                                              "unchanged"]
    assert "bin/seq, not the one" in row(report, "system")["reason"]


@pytest.mark.parametrize("module, work, run, variable", [
    # pytest needs a package of that name.
    ("src/iniconfig/__init__.py", "sum(range(100000))", "/usr/bin/python3 -c 'import iniconfig'",
     "PYTHONPATH"),
    ("src/Text/Tabs.pm", "$sum += $_ for 1..9999; 1", "perl -MText::Tabs -e 1", "PERL5LIB"),
], ids=["python", "perl"])
@pytest.mark.without_llvm
def test_the_systems_copy_of_a_changed_package_is_noticed(repository, module, work, run, variable):
    runs = {"system": run, "own": f"{variable}=src " + run.replace(" -c ", " -Sc ")}
    benchmarks = [{"name": name, "run": line} for name, line in runs.items()]
    repository.commit({module: "1", **recipe(build="true", benchmarks=benchmarks)})
    repository.write({module: work})
    report = compare(repository)

    assert [row(report, name)["status"] for name in runs] == ["incomparable", "regressed"]
    assert f"set {variable} " in row(report, "system")["reason"]


@pytest.mark.parametrize("run, status", [
    ("./main", "incomparable"), ("LD_LIBRARY_PATH=. ./main", "regressed"),
])
def test_the_systems_copy_of_a_changed_library_is_noticed(project, run, status):
    build = "cc -O1 -shared -fPIC -Dmain=zlibVersion -Wl,-soname,libz.so.1 -o libz.so.1 main.c"
    caller = "int zlibVersion(int, char **);\nint main(void) { zlibVersion(1, 0); }\n"
    project.commit({"caller.c": caller, **recipe(run, f"{build} && cc -o main caller.c libz.so.1")})
    project.write(turns(2_000_000))
    assert row(compare(project))["status"] == status


@pytest.mark.without_llvm
def test_the_systems_copy_of_a_changed_extension_is_noticed(project):
    build = "cc -O1 -shared -fPIC -o Fcntl.so main.c"
    project.commit(recipe("perl -MFcntl -e 1", build))
    project.write(turns(2_000_000))
    assert "Fcntl/Fcntl.so, not the one" in row(compare(project))["reason"]


def test_setup_is_not_counted_and_each_run_starts_afresh(project):
    once = "test -e made -a -e /tmp/made -a ! -e ran -a ! -e /tmp/ran && : >ran >/tmp/ran"
    setup = "./main && touch made /tmp/made"
    project.commit(recipe(benchmarks=[{"name": "spin", "setup": setup, "run": once}]))
    project.write(turns(9_000_000))

    report = compare(project)
    assert report["verdict"] == "unchanged"
    assert row(report)["head"] < 1_000_000


def test_a_setup_draws_the_same_random_input_on_both_sides(project):
    setup = "shuf -i 1-1000000 -n 1 > size"
    project.commit(recipe(benchmarks=[{**SPIN, "setup": setup, "run": "./main $(cat size)"}]))
    project.write({"README": "Other.\n"})
    assert row(compare(project))["percent"] == 0


def test_input_that_the_builds_make_differently_is_named(project):
    project.commit(recipe("./main $(cat size)", BUILD + " && cut -d' ' -f3 turns.h > size"))
    project.write(turns(500_000))
    assert any("reads size, which each side's build" in note for note in compare(project)["notes"])


@pytest.mark.parametrize("run, fault, reason", [
    ("./main | cksum", "*(volatile long *)0", "crashes on the head"),
    ("./main\necho done", "(exit(1), 0)", "status other than 0"),
])
def test_a_failure_that_the_shell_hides_is_no_gain(project, run, fault, reason):
    project.commit(recipe(run))
    project.write(turns(fault))
    report = compare(project)
    assert report["verdict"] == "inconclusive" and reason in report["reason"]


def test_a_failure_that_is_part_of_the_work_is_harmless(project):
    project.commit(recipe("grep -q absent README; ./main"))
    project.write(turns(500_000))
    assert compare(project)["verdict"] == "improved"


def test_a_deciding_metric_that_cannot_be_measured_is_inconclusive(project):
    project.commit({**recipe(decide=["heap_bytes"]), **turns(1)})
    project.write({"README": "Other.\n"})
    assert "heap_bytes is to decide" in compare(project, "--engine", "valgrind")["reason"]


def test_a_moved_submodule_that_stays_empty_is_inconclusive(project):
    project.git("checkout", "-q", "-b", "topic")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    project.git("commit", "-qm", "Add a submodule")
    assert "submodule vendor/lib" in compare(project, "--head", "topic")["reason"]


def test_each_side_builds_by_its_own_recipe(project):
    project.write(recipe(build=BUILD.replace("-O1", "-O1 -DTURNS=2000000 -include /dev/null")))
    project.write({"turns.h": ""})

    report = compare(project)
    assert report["verdict"] == "regressed"
    assert "the patch changes the build command in tare.yml" in report["notes"]


def test_a_side_without_a_recipe_uses_the_others(repository):
    repository.commit({name: text for name, text in FILES.items() if name != "tare.yml"})
    repository.write({**recipe(), **turns(1_100_000)})
    assert compare(repository)["verdict"] == "regressed"


@pytest.mark.parametrize("change, side, reason, log", [
    ({"turns.h": "#error no turns\n"}, "head", "the head's build exited with status 1", "no turns"),
    ({"turns.h": "#define TURNS *(volatile long *)0\n"}, "head", "SIGSEGV", ""),
    ({"turns.h": "#define TURNS (exit(7), 0)\n"}, "head", "'spin' exited with status 7", ""),
    ({"main.c": "int main(void) { for (;;); }\n"}, "head", "'spin' timed out after 1 s", ""),
    (recipe(benchmarks=[{**SPIN, "setup": "echo why; false"}]), "head", "has a setup", "why"),
])
def test_a_failure_is_inconclusive_and_says_why(project, change, side, reason, log):
    project.write(change)
    report = compare(project, *(["--limit", "run-time=1"] if "timed out" in reason else []))

    assert (report["verdict"], row(report)["status"]) == ("inconclusive", "failed")
    assert reason in report["reason"]
    assert report["failures"][0]["side"] == side
    assert log in report["failures"][0]["log"]


def test_a_broken_base_is_named(project):
    project.commit({"turns.h": "#error broken\n"})
    project.write(turns(1))
    assert "the base's build" in compare(project)["reason"]


def test_a_failure_hides_no_regression(project):
    picky = {"name": "picky", "run": "grep -q 1000000 turns.h"}
    project.commit(recipe(benchmarks=[picky, SPIN]))
    project.write(turns(1_100_000))

    report = compare(project)
    assert (report["verdict"], row(report, "picky")["status"]) == ("regressed", "failed")


@pytest.mark.parametrize("files, reason", [
    ({"tare.yml": None}, "neither side has a tare.yml"),
    (recipe(benchmarks=[]), "lists no benchmarks"),
])
def test_nothing_to_measure_is_inconclusive(project, files, reason):
    project.commit(files)
    project.write(turns(2_000_000))
    report = compare(project)
    assert report["verdict"] == "inconclusive" and reason in report["reason"]


def test_a_malformed_recipe_is_refused_with_its_line(project):
    project.write({"tare.yml": "build: make\nbenchmark: []\n"})
    done = tare("compare", cwd=project.path)
    assert done.returncode == 2
    assert "tare.yml, line 2: unknown key 'benchmark'" in done.stderr


def test_a_patch_that_mends_the_recipe_is_not_blamed(project):
    project.commit({"tare.yml": "benchmark: []\n"})
    project.write(recipe())
    assert "the base's tare.yml, line 1" in compare(project)["reason"]


@pytest.mark.parametrize("options, message", [
    (["--format", "xml"], "unknown format 'xml'"),
    (["--head", "main", "--patch", "-"], "not both"),
    (["--patch", "absent.patch"], "cannot read absent.patch"),
    (["--head", "nowhere"], "nowhere"),
    (["--engine", "abacus"], "unknown engine 'abacus'"),
    (["--limit", "memory=lots"], "such as 512M"),
    (["--mount", "/"], "would show"),
    (["stray"], "unexpected argument 'stray'"),
])
def test_bad_usage_is_refused(project, options, message):
    done = tare("compare", *options, cwd=project.path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_text_has_colour_only_on_a_terminal(project):
    project.write(turns(1_100_000))
    piped = tare("compare", cwd=project.path)
    assert piped.stdout.startswith("Regressed: spin ")
    assert "\033" not in piped.stdout + piped.stderr
    assert "building the head" in piped.stderr

    ours, theirs = pty.openpty()
    variables = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([TARE, "compare"], cwd=project.path, stdout=theirs, env=variables)
    assert b"\033[1;31mRegressed:" in os.read(ours, 4096)
