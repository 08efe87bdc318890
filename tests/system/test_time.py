"""When the time decides. The slowdowns here are many times larger than any machine's noise."""

from pathlib import Path

import pytest

from tests.support import tare
from tests.system.loops import compare, recipe, row

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

BUILD = "cc -O2 -g -o main main.c"
TIMED = recipe(build=BUILD, timed=True)

WAIT = """\
#include <unistd.h>

int pauses[] = { 1000, 1000 };

static __attribute__((noinline)) void rest(int turn)
{
    usleep(pauses[turn] + 100);
}

int main(int argc, char **argv)
{
    rest(argc);
    return argv == 0;
}
"""

# How long it waits follows from where its function lies, and from nothing else.
PLACED = """\
#include <unistd.h>

extern char __executable_start;

__asm__(".text; .skip 16");

int main(void)
{
    return usleep((char *)main - &__executable_start);
}
"""


@pytest.mark.parametrize("old, new", [("+ 100", "+ 90000"), ("1000 }", "90000 }")],
                         ids=["code", "data"])
def test_the_same_instructions_can_be_slower(repository, old, new):
    repository.commit({"main.c": WAIT, **TIMED})
    repository.write({"main.c": WAIT.replace(old, new)})
    report = compare(repository)
    time = row(report, metric="wall_time")

    assert row(report)["status"] == "unchanged"
    assert (report["verdict"], time["status"], time["decides"]) == ("regressed", "regressed", True)
    assert new in report["blame"][0]["text"]


@pytest.mark.parametrize("old, new, verdict, status", [
    ("+ 100", "+ 90000", "inconclusive", "incomparable"),
    ("return argv", "usleep(90000);\n    return argv", "unchanged", "regressed"),
], ids=["within", "outside"])
def test_a_measured_function_cannot_hide_a_slowdown(repository, old, new, verdict, status):
    benchmark = {"name": "spin", "run": "./main", "measure": "rest"}
    source = WAIT.replace("    rest(argc);", "    usleep(1);\n    rest(argc);")
    repository.commit({"main.c": source, **recipe(build=BUILD, timed=True, benchmarks=[benchmark])})
    repository.write({"main.c": source.replace(old, new)})
    report = compare(repository, "--fresh")

    assert (report["verdict"], row(report, metric="wall_time")["status"]) == (verdict, status)


def test_all_variants_share_the_chance_of_a_false_alarm(repository):
    variants = recipe(build=BUILD, timed=True, variants={"N": list("12345678")})
    repository.commit({"main.c": WAIT, **variants})
    repository.write({"main.c": WAIT.replace("+ 100", "+ 50000")})
    time = row(compare(repository, "--variant", "1"), "spin [1]", "wall_time")
    assert time["status"] == "regressed" and time["repeats"] >= 15


def test_the_report_says_so(repository):
    repository.commit({"main.c": WAIT, **TIMED})
    repository.write({"main.c": WAIT.replace("+ 100", "+ 90000")})
    headline = tare("compare", cwd=repository.path).stdout.split("\n")[0]
    assert "spin executes the same instructions, " in headline and "× slower" in headline


@pytest.mark.parametrize("flags", ["", "-no-pie -fno-pie"])
def test_code_that_only_moved_does_not_decide(repository, flags):
    build = f"cc -O2 -g -fno-toplevel-reorder -fno-reorder-functions {flags} -o main main.c"
    repository.commit({"main.c": PLACED, **recipe(build=build, timed=True)})
    repository.write({"main.c": PLACED.replace("skip 16", "skip 90000")})
    report = compare(repository)
    time = row(report, metric="wall_time")

    assert (report["verdict"], time["status"], time["decides"]) == ("unchanged", "regressed", False)
    assert "only in their addresses" in time["reason"]


def test_a_slower_input_decides(repository):
    repository.commit({"pause": "0.001", **recipe("sleep $(cat pause)", build=None, timed=True)})
    repository.write({"pause": "0.090"})
    assert compare(repository)["verdict"] == "regressed"


CHOICE = """\
#include <unistd.h>

__attribute__((noipa)) int brief(void) { return usleep(1000); }
__attribute__((noipa)) int lengthy(void) { return usleep(90000); }
__attribute__((noipa)) int wide(void) { return usleep(1001); }

int (*chosen)(void) = brief;

int main(void)
{
    return brief() + chosen() + (__builtin_cpu_supports("avx512f") ? wide() : 0);
}
"""


@pytest.mark.parametrize("old, new", [
    ("return brief()", "return lengthy()"), ("= brief", "= lengthy"), ("1001", "90001"),
], ids=["call", "pointer", "only on the real CPU"])
def test_running_other_code_decides(repository, old, new):
    if old == "1001" and "avx512f" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this CPU has no AVX-512")
    repository.commit({"main.c": CHOICE, **TIMED})
    repository.write({"main.c": CHOICE.replace(old, new)})

    report = compare(repository)
    assert report["verdict"] == "regressed" and new in report["blame"][0]["text"]
