"""What cannot see the patch is skipped, and nothing else is."""

import os
from collections import Counter

import pytest

from tests import edits
from tests.system.loops import MAIN, compare, recipe, row, turns

pytestmark = pytest.mark.without_llvm

FILES = {
    "edited": "one", "grown": "one", "mode": "one", "gone": "one", "same": "one",
    "box/edited": "one", "box/same": "one", "list/old": "one", "emptied/last": "one",
    "shell": "#!/bin/sh\n: one\n", "script": "#!./shell\n",
}
LINKS = {"to-edited": "edited", "to-same": "same", "moved": "same", "to-box": "/tare/src/box"}


def commit_files(repository, more):
    repository.write(FILES)
    for name, target in LINKS.items():
        os.symlink(target, repository.path / name)
    for name in ["shell", "script"]:
        (repository.path / name).chmod(0o755)
    repository.commit(more)


def edit_files(repository):
    repository.write({
        "edited": "two", "grown": "three", "gone": None, "box/edited": "two", "list/new": "",
        "emptied/last": None, "added": "", "shell": FILES["shell"].replace("one", "two"),
    })
    (repository.path / "mode").chmod(0o755)
    (repository.path / "moved").unlink()
    os.symlink("box/same", repository.path / "moved")


SEEING = [
    "read x <edited", "read x <to-edited", "read x <box/../edited", "read x <to-box/../edited",
    "cd box; read x <edited", "read x </proc/self/cwd/edited",
    "exec 3<box; read x </dev/fd/3/edited",
    "test -s grown", "test -x mode", "test -e gone", "test -e added", "test -d emptied",
    "read x <emptied/../same", "echo list/*", "readlink moved", "read x <moved", "./script",
    "echo more >>edited", "ln -s /tare/src/box /tmp/l; read x </tmp/l/edited", "rmdir list",
    "ln edited /tmp/hard", "mv to-edited other; read x <other", "find . -name grown -size +0",
]
BLIND = [
    "read x <same", "read x <to-same", "read x <to-box/../same", "test -s edited", "echo box/*",
    "cd list; read x <old", "test -e absent", "find box -size +0",
    "echo new >box/new; read x <box/new",
]


@pytest.mark.slow
def test_a_benchmark_is_reused_only_if_it_cannot_see_the_patch(repository):
    commands = SEEING + BLIND
    benchmarks = [{"name": f"run{index}", "run": f"{command}; true"}
                  for index, command in enumerate(commands)]
    benchmarks += [{"name": "setup", "setup": "cp edited made", "run": "true"},
                   {"name": "blind setup", "setup": "cp same made", "run": "read x <made; true"}]
    commit_files(repository, recipe(build=None, benchmarks=benchmarks))
    edit_files(repository)
    report = compare(repository)

    assert [command for index, command in enumerate(commands)
            if row(report, f"run{index}")["reused"]] == BLIND
    assert not row(report, "setup")["reused"] and row(report, "blind setup")["reused"]


@pytest.mark.slow
@pytest.mark.parametrize("build", [
    *SEEING, "stat -c %s grown", "make -f /dev/null --eval 'all: ; : $(wildcard list/*)'",
    "mv box crate; cat crate/edited", "echo two >edited", "rm gone", "chmod -R a-w box",
    "/usr/bin/python3 -ISc 'import ctypes; ctypes.CDLL(None).syscall(426, -1)'",
])
def test_a_build_that_can_see_the_patch_runs(repository, build):
    commit_files(repository, recipe("true", build=f"{build}; true"))
    edit_files(repository)
    report = compare(repository)
    assert not report["head"]["build_reused"] and "building the head" in report["progress"]


def test_a_build_that_cannot_see_it_is_skipped_and_the_patch_lies_on_top(repository):
    build = "; ".join(f"({command})" for command in BLIND) + "; true"
    check = ("test -x mode -a -e added -a ! -e gone -a ! -e emptied -a -e box/new && "
             "grep -q two to-edited && test $(readlink moved) = box/same")
    commit_files(repository, recipe(f"test -e gone || {{ {check}; }}", build=build))
    edit_files(repository)
    report = compare(repository)

    assert report["head"]["build_reused"] and "building the head" not in report["progress"]
    assert report["failures"] == [] and not row(report)["reused"]


@pytest.mark.case("only words")
def test_a_known_base_runs_nothing_for_a_change_of_words(project):
    project.write(turns(1_100_000))
    first = compare(project)
    project.write({**turns(1_000_000), "README": "Other words.\n", "docs/new.md": "New.\n"})
    report = compare(project)

    assert (report["verdict"], row(report)["reused"]) == ("unchanged", True)
    assert row(report)["head"] == pytest.approx(row(first)["base"], rel=1e-4)
    assert not any(step in report["progress"] for step in ["building", "counting", "timing"])

    project.commit({})
    project.write(turns(1_100_000))
    assert row(compare(project))["base_reused"]


def test_the_bases_kept_profiles_explain_as_new_ones_do(project, monkeypatch):
    monkeypatch.delenv("TARE_LLVM_MCA")
    project.write(turns(1_100_000))
    first, second = compare(project), compare(project)
    for member in ["blame", "functions", "calls", "loops"]:
        assert first[member] == second[member] != []


@pytest.mark.slow
def test_a_time_takes_pairs_only_while_it_could_decide(project):
    def pairs(change, *options):
        project.write(change)
        rows = compare(project, *options)["rows"]
        return sum(row["repeats"] for row in rows if row["metric"] == "wall_time")

    project.commit(recipe(thresholds={"max_rss": "10000%"}))
    comment = {"main.c": "/* Only its lines move. */\n" + MAIN}
    assert (pairs(comment), pairs(comment, "--fresh")) == (0, 1)
    assert (pairs(turns(1_000_001)), pairs(turns(1_100_000))) == (3, 1)


def test_fresh_reuses_nothing(project):
    project.write({"README": "Other words.\n"})
    report = compare(project, "--fresh")
    assert not report["head"]["build_reused"] and not row(report)["reused"]


def test_a_script_that_the_build_ignores_is_run_again(project):
    project.commit({"go.sh": "./main 1000000\n", **recipe("sh go.sh")})
    project.write({"go.sh": "./main 2000000\n"})
    report = compare(project)
    assert (report["verdict"], report["head"]["build_reused"]) == ("regressed", True)


def test_what_only_a_native_run_looks_at_is_seen(repository):
    run = "if [ $$ -lt 5000000 ]; then read x <native; fi; true"
    repository.commit({"native": "one", **recipe(run, build=None)})
    repository.write({"native": "two"})
    assert not row(compare(repository))["reused"]


def test_a_time_that_a_build_sets_is_a_difference(repository):
    run = "if [ stamp -nt old ]; then sh -c true; fi"
    build = "touch -d $(cat date) stamp"
    repository.commit({"date": "2001-01-01", "old": "", **recipe(run, build)})
    repository.write({"date": "2025-01-01"})
    assert compare(repository)["verdict"] == "regressed"


def test_a_build_that_traces_is_not_traced(repository):
    tracer = "import ctypes, sys; sys.exit(ctypes.CDLL(None).ptrace(0, 0, 0, 0))"
    repository.commit(recipe("true", build=f"/usr/bin/python3 -ISc '{tracer}'"))
    repository.write({"README": "Words.\n"})
    report = compare(repository)
    assert (report["verdict"], report["head"]["build_reused"]) == ("unchanged", False)


RINGING = """\
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static void ring(int number) {}

int main(void)
{
    sigaction(SIGALRM, &(struct sigaction){ .sa_handler = ring }, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);

    for (int i = 0; i < 20000; i++)
        if (access("main.c", R_OK) != 0 || close(open("main.c", O_RDONLY)) != 0)
            return 1;
    return mkfifo("pipe", 0600) != 0 || open("pipe", O_RDONLY) >= 0;
}
"""


def test_signals_interrupt_a_watched_build_only_where_they_always_do(repository):
    repository.commit({"main.c": RINGING, **recipe("true", build="cc -o main main.c && ./main")})
    repository.write({"README": "Words.\n"})
    report = compare(repository, "--limit", "build-time=2m")
    assert (report["failures"], report["head"]["build_reused"]) == ([], True)


SLEEPER = """\
#include <sys/stat.h>
#include <unistd.h>

int main(void)
{
    struct stat status;
    return stat("pause", &status) || usleep(status.st_size);
}
"""


@pytest.mark.slow
def test_a_size_that_only_costs_time_decides(repository):
    repository.commit({"main.c": SLEEPER, "pause": "x",
                       **recipe(build="cc -o main main.c", timed=True)})
    repository.write({"pause": "x" * 90000})
    report = compare(repository)

    assert (report["verdict"], row(report)["status"]) == ("regressed", "unchanged")
    assert report["inputs"] == [{"benchmark": "spin", "files": ["pause"]}]


@pytest.mark.slow
def test_a_large_tree_is_checked_out_once(project, tmp_path):
    project.commit(edits.FILLER)
    for count in (2_000_000, 3_000_000):
        project.write({**turns(count), f"filler/0/{count // 1_000_000}": None})
        report = compare(project)
        assert report["verdict"] == "regressed" and report["blame"][0]["file"] == "turns.h"
        project.commit({})

    assert len(list((tmp_path / "cache").glob("tare/entries/*/content/tare/src/filler/30"))) == 1


@pytest.mark.slow
def test_a_large_tree_keeps_apart_what_is_fetched_and_what_is_removed(repository):
    fetch = {"run": "mkdir -p vendor; touch vendor/new; rm -f unwanted"}
    run = "test -e vendor/new -a ! -e unwanted && test -e vendor/old -o ! -e keeps && " \
          "test ! -e vendor/old -o -e keeps"
    repository.commit({**edits.FILLER, "vendor/old": "", "keeps": "", "unwanted": "",
                       **recipe(run, build="true", fetch=fetch)})
    repository.write({"vendor/old": None, "keeps": None})
    assert compare(repository)["failures"] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed, is_large", [(1, False), (2, True)])
def test_random_edits_give_what_fresh_gives(tmp_path, seed, is_large):
    project = edits.Project(tmp_path, edits.build_probe(tmp_path), seed, is_large)
    tally = sum((project.try_an_edit() for _ in range(4)), Counter())

    assert tally["wrong_rows"] == 0
    assert tally["reused_rows"] > 0 and tally["changed_rows"] > 0
