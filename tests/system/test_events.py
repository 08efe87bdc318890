"""Validation events, on programs whose misses follow from the shapes of the simulated caches."""

import json
import os
import subprocess

import pytest

from tests.support import TARE, tare
from tests.system import loops

PROGRAM = """\
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile char memory[1024 * 4096];

/* 100,000 accesses, to more lines than the cache holds. */
static void *walk(long stride, int stores)
{
    for (int round = 0; round < 100; round++)
        for (long i = 0; i < 1000; i++)
            if (stores)
                memory[i * stride] = 1;
            else
                (void)memory[i * stride];
    return NULL;
}

static void *walk_lines(void *unused) { return walk(64, 0); }

static void guess(unsigned mask)
{
    for (unsigned i = 0, x = 1; i < 100000; i++)
        if ((x = x * 1664525 + 1013904223) & mask)
            memory[0] = 1;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    switch (argv[1][0]) {
    case 'l': walk(atol(argv[2]), 0); break;
    case 's': walk(atol(argv[2]), 1); break;
    case 'g': guess(atoi(argv[2]) ? 1u << 31 : 0); break;
    case 'i': while (getchar() == 'w') walk(64, 0); puts("out"); fputs("err\\n", stderr); return 7;
    case 'n': for (int i = 0; i < 200; i++) usleep(100); break;
    case 'x': if (getenv("LD_PRELOAD") && strstr(getenv("LD_PRELOAD"), "vgpreload"))
                  __asm__("vpxord %zmm0, %zmm0, %zmm0");
              break;
    case 't':
        walk(64, 0);
        if (fork() == 0)
            return walk(64, 0) != NULL;
        wait(NULL);
        pthread_create(&thread, NULL, walk_lines, NULL);
        pthread_join(thread, NULL);
        execl(argv[0], argv[0], "load", "64", NULL);
    }
    return 0;
}
"""

BUILD = "cc -O1 -gdwarf-4 -pthread -o main main.c"
MISSES = [
    "l1d-cache-load-misses", "l1d-cache-store-misses", "l1i-cache-load-misses",
    "data-tlb-load-misses", "data-tlb-store-misses", "instruction-tlb-load-misses",
    "branch-prediction-misses",
]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    (folder / "main.c").write_text(PROGRAM)
    subprocess.run(BUILD, shell=True, cwd=folder, check=True)
    return folder / "main"


@pytest.fixture
def count(tmp_path):
    def run(events, *command, engine="valgrind", **keywords):
        file = tmp_path / "count.json"
        done = tare("count", "--engine", engine, "--events", events, "--json", file, "--", *command,
                    **keywords)
        assert file.exists(), done.stderr
        return {**json.loads(file.read_text()), "done": done}
    return run


@pytest.fixture
def no_counters():
    if tare("count", "--engine", "perf", "--", "true").returncode == 0:
        pytest.skip("this machine has hardware counters")


@pytest.fixture
def kernel_counters(count):
    if count("page-faults", "true", engine="perf")["events"]["page-faults"] is None:
        pytest.skip("the kernel's counters are locked")


@pytest.mark.parametrize("arguments, many", [
    ("load 64", {"l1d-cache-load-misses": 100_000}),
    ("store 4096", {"l1d-cache-store-misses": 100_000, "data-tlb-store-misses": 100_000}),
    ("load 4096", {"l1d-cache-load-misses": 100_000, "data-tlb-load-misses": 100_000}),
    ("guess 1", {"branch-prediction-misses": 50_000}),
    ("tree", {"l1d-cache-load-misses": 400_000}),
])
def test_misses_are_those_that_the_program_causes(count, program, arguments, many):
    result = count(",".join(MISSES), program, *arguments.split())

    assert result["simulated"] == MISSES and not result["notes"]
    for name in MISSES:
        slack = 20_000 if arguments == "tree" else 8_000
        assert result["events"][name] == pytest.approx(many.get(name, 0), abs=slack), name
        assert result["events"][name] > 0
        assert f"{name} (simulated)" in result["done"].stderr


def test_the_mix_comes_from_the_profile_of_the_one_run(count, program, tmp_path):
    def mix(kind):
        line = f"echo >> {tmp_path}/runs; exec {program} {kind} 1"
        result = count("Loads, stores,branches,instructions-retired", "sh", "-c", line)
        assert result["simulated"] == []
        assert result["events"]["instructions-retired"] == result["instructions"]
        return result["events"]

    loading, storing = mix("load"), mix("store")
    assert loading["loads"] - storing["loads"] == pytest.approx(100_000, abs=500)
    assert storing["stores"] - loading["stores"] == pytest.approx(100_000, abs=500)
    assert loading["branches"] > 100_000
    assert (tmp_path / "runs").read_text() == "\n\n"


@pytest.mark.parametrize("line", [
    "printf www. | {count}",
    "(printf www; yes) | {count}",
    "printf 'skip\\nwww.' > input; (read -r _; {count}) < input",
])
def test_simulations_get_the_same_input_and_print_nothing(program, tmp_path, line):
    command = (f"{TARE} count -q --engine valgrind --json count.json "
               f"--events l1d-cache-load-misses,data-tlb-load-misses -- {program} input")
    done = subprocess.run(line.format(count=command), shell=True, cwd=tmp_path, text=True,
                          capture_output=True, timeout=120)

    assert (done.returncode, done.stdout, done.stderr) == (7, "out\n", "err\n")
    events = json.loads((tmp_path / "count.json").read_text())["events"]
    assert events["l1d-cache-load-misses"] == pytest.approx(300_000, abs=8_000)


def test_input_that_never_comes_is_not_waited_for():
    silent, kept_open = os.pipe()
    done = subprocess.run([TARE, "count", "--events", "l1i-cache-load-misses", "--", "true"],
                          stdin=silent, capture_output=True, text=True, timeout=120)
    os.close(silent)
    os.close(kept_open)
    assert done.returncode == 0 and "l1i-cache-load-misses" in done.stderr


def test_a_command_that_does_not_repeat_is_pointed_out(count, program, tmp_path):
    result = count(MISSES[0], "mkdir", tmp_path / "once")
    assert result["status"] == 0 and result["events"] == {MISSES[0]: None}
    assert "ended with status 1, not 0" in result["notes"][0]

    line = f"test -e done || {{ : > done; printf wwwwwwwwww | {program} input; }}; exit 0"
    assert "other work" in count(MISSES[0], "sh", "-c", line, cwd=tmp_path)["notes"][0]


def test_the_kernels_events_need_no_hardware(count, program, kernel_counters, no_counters):
    events = "page-faults,context-switches,task-clock"
    touching = count(events, program, "store", "4096", engine="perf")
    napping = count(events, program, "nap", engine="auto")

    assert touching["events"]["page-faults"] - napping["events"]["page-faults"] in range(990, 1011)
    assert napping["events"]["context-switches"] >= 100 and napping["events"]["task-clock"] > 0
    assert touching["instructions"] is None and touching["simulated"] == []
    assert "no hardware instruction counter" in touching["done"].stderr


def test_a_simulation_that_cannot_run_is_a_note(count, program, kernel_counters, no_counters):
    result = count("page-faults,loads", program, "x", engine="perf")
    assert result["done"].returncode == 0 and result["events"]["loads"] is None
    assert "no count of loads" in result["notes"][1] and "AVX-512" in result["notes"][1]


@pytest.mark.parametrize("options, words", [
    (["--events", "loads,misses"], "unknown event 'misses'; the events are instructions-retired, "),
    (["--events", ""], "unknown event ''"),
    (["--events", "page-faults", "--engine", "valgrind"], "use --engine perf"),
])
def test_bad_options_are_refused_before_the_command_runs(options, words):
    done = tare("count", *options, "--", "echo", "ran")
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


def walking(repository, base, head, **more):
    """A project that runs the program with the arguments in a file, which the work tree changes."""
    recipe = loops.recipe('read -r line < arguments; ./main $line', BUILD, **more)
    repository.commit({"main.c": PROGRAM, "arguments": f"{base}\n", **recipe})
    repository.write({"arguments": f"{head}\n"})


def test_a_simulated_event_never_decides(repository, no_counters):
    walking(repository, "load 0001", "load 0064", events=["stores", "instructions-retired"],
            decide=[MISSES[0]], thresholds={"stores": "3%"})
    report = loops.compare(repository)

    misses, stores = loops.row(report, metric=MISSES[0]), loops.row(report, metric="stores")
    assert report["verdict"] == "unchanged"
    assert (misses["status"], misses["simulated"], misses["decides"]) == ("regressed", True, False)
    assert misses["head"] - misses["base"] == pytest.approx(100_000, abs=1_000)
    assert (stores["status"], stores["simulated"], stores["threshold"]) == ("unchanged", False, 3)
    assert loops.row(report, metric="instructions-retired")["head"] == loops.row(report)["head"]


def test_a_counted_event_decides_if_asked_to(repository, kernel_counters):
    walking(repository, "store 0001", "store 4096", decide="page-faults")
    report = loops.compare(repository)

    faults = loops.row(report, metric="page-faults")
    assert report["verdict"] == "regressed" and loops.row(report)["status"] == "unchanged"
    assert faults["decides"] and faults["head"] - faults["base"] == pytest.approx(1000, abs=30)


def test_an_unknown_event_in_the_recipe_names_its_line(project):
    project.write(loops.recipe(events=["loads", "lods"]))
    done = tare("compare", "--repo", project.path)
    assert done.returncode != 0
    assert "line 11: unknown event 'lods'; the events are" in done.stdout + done.stderr
