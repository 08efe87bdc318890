"""Where users of other benchmark services got hurt. `make test TESTS='-m case'` tries them all.

A test names its cases with the mark `case`. Those that have no home elsewhere are here.
"""

import json
import random
import re

import pytest

from tests.service import eventually
from tests.support import ROOT, SAMPLES, tare
from tests.system.loops import MAIN, compare, recipe, row, turns
from tests.translator.runs import needs_translator
from tests.uploads import Project

# Each case, with the first public report of it.
CASES = {
    "true base": "asciidoc-rs/asciidoc-parser#1295",
    "canceled base": "tox-dev/turbohtml#683",
    "two CPUs": "web-infra-dev/rspack#14704",
    "another libc": "ermakov-oleg/serpyco-rs#283",
    "variables and paths": "tttmmmyyyy/fixlang#135",
    "luck": "folo-rs/folo#412",
    "native build": "bheisler/iai#40",
    "threads and children": "gungraun/gungraun#255",
    "count of zero": "rustledger/rustledger#1585",
    "slow counting": "langchain-ai/langchain#36049",
    "only words": "pleaseai/shunt#629",
    "edited benchmark": "-",
    "wrong estimate": "llvm/llvm-project#152008",
    "many comments": "bencherdev/bencher#160",
    "long comment": "bencherdev/bencher#644",
    "fork": "netlify/delta-action#332",
    "new name": "bencherdev/bencher#674",
    "base of zero": "benchmark-action/github-action-benchmark#204",
    "mixed units": "benchmark-action/github-action-benchmark#239",
    "higher is better": "benchmark-action/github-action-benchmark#365",
    "namesakes": "benchmark-action/github-action-benchmark#264",
    "no match": "benchmark-action/github-action-benchmark#231",
    "slow comparison": "conbench/conbench#1475",
    "growing database": "coiled/benchmarks#1523",
}

pytestmark = pytest.mark.without_llvm


def test_each_case_has_a_test():
    sources = "".join(file.read_text() for file in ROOT.glob("tests/system/test_*.py"))
    marks = re.findall(r"^@pytest\.mark\.case\((.*)\)$", sources, re.MULTILINE)
    assert {case for mark in marks for case in json.loads(f"[{mark}]")} == set(CASES)


def test_no_report_is_left_out():
    table = SAMPLES.parent / "user-cases.md"
    if not table.exists():
        pytest.skip("the reports are not beside the checkout")

    sources = re.findall(r"\| ([^ ,|]+)[^|]*\|$", table.read_text(), re.MULTILINE)
    assert sorted(sources[1:]) == sorted(CASES.values())


@pytest.mark.slow
@pytest.mark.case("canceled base")
def test_a_push_in_mid_count_leaves_no_half_of_a_base(serve, project):
    benchmarks = [{"name": "spin", "run": "./main"},
                  {"name": "late", "setup": "sleep 1", "run": "./main 500000"}]
    project.commit(recipe(benchmarks=benchmarks))
    server = serve()
    server.add_project("demo", project.path)

    def is_under_way():
        revision = server.admin.get(older)
        return revision["state"] == "done" or "counting" in (revision["progress"] or "")

    older = server.admin.submit("review=a", project.patch(turns(3_000_000)).encode())
    eventually(is_under_way)
    done = server.tare("submit", "--project", "demo", "--review", "a", "--wait", "--format=json",
                       "--patch", "-", stdin=project.patch(turns(2_000_000)))

    report = json.loads(done.stdout)
    spin, late = row(report), row(report, "late")
    assert (spin["status"], late["status"], report["failures"]) == ("regressed", "unchanged", [])
    assert min(spin["repeats"], late["repeats"]) >= 3
    assert spin["head"] - spin["base"] == pytest.approx(2 * (spin["base"] - late["base"]), rel=0.01)


# As a hash table that is seeded from an address and from the system's random bytes.
LUCKY = MAIN.replace("TURNS)", "200000 + luck() % 20000)").replace("int main", """\
#include <sys/random.h>

static unsigned long luck(void)
{
    unsigned long seed = 0;
    getrandom(&seed, sizeof seed, 0);
    return (seed ^ (unsigned long)luck ^ TURNS) * 0x9E3779B97F4A7C15 >> 32;
}

int main""")


@pytest.mark.slow
@needs_translator
@pytest.mark.case("luck")
def test_luck_that_a_patch_draws_anew_widens_the_threshold(project):
    project.commit({"main.c": LUCKY, **recipe()})
    project.write(turns(1_000_001))

    count = row(compare(project))
    assert count["status"] in ("unchanged", "noisy") and count["repeats"] >= 12
    assert count["threshold"] > 0.5 and count["spread"] > 5


@pytest.mark.slow
@needs_translator
def test_a_noisy_runtime_gets_advice(project):
    build = "cc -O1 -g -o node main.c"
    project.commit({"main.c": LUCKY, **recipe("./node | cat", build=build)})
    project.write(turns(1_000_001))
    assert "try node --single-threaded" in compare(project)["reason"]


VECTORS = """\
#include "turns.h"

float values[1024];

int main(void)
{
    for (int turn = 0; turn < TURNS / 1000; turn++) {
        for (int i = 0; i < 1024; i++)
            values[i] = values[i] * 0.5f + 1;
        __asm__ volatile("" ::: "memory");
    }
}
"""


@pytest.mark.slow
@needs_translator
@pytest.mark.case("native build", "two CPUs")
def test_a_build_for_this_very_cpu_is_counted(project):
    build = "cc -O3 -g -march=native -mprefer-vector-width=512 -o main main.c"
    reports = []
    for cpu in ("x86-64-v3", "native"):
        project.commit({"main.c": VECTORS, **turns(1_000_000),
                        **recipe(build=build, cpu=cpu)})
        project.write(turns(2_000_000))
        reports.append(compare(project))

    assert [row(report)["status"] for report in reports] == ["regressed"] * 2
    assert reports[0]["environment"] != reports[1]["environment"]


@pytest.mark.slow
@needs_translator
@pytest.mark.case("slow counting")
def test_a_billion_instructions_are_counted_without_a_simulator(tmp_path):
    """bench_count.py holds the time against a native run's."""
    loop = "i = 0 while i < 3e7 do i = i + 1 end"
    tare("count", "--json", tmp_path / "count", "--", "lua5.4", "-e", loop)

    count = json.loads((tmp_path / "count").read_text())
    assert count["engine"] == "translator" and count["instructions"] > 1e9


@pytest.mark.case("wrong estimate")
def test_no_recipe_lets_an_estimate_decide(project):
    project.write(recipe(decide=["estimated_cycles"]))
    done = tare("compare", "--repo", project.path)
    assert done.returncode == 2 and "estimate" in done.stderr


@pytest.mark.slow
@pytest.mark.case("slow comparison")
def test_thousands_of_results_are_compared_with_a_long_history(server):
    """bench_results.py holds the time, for more of them."""
    demo, noise = Project(server.admin), random.Random(1)
    for commit in range(101):
        values = {f"case{n}": 1000 + noise.randrange(20) for n in range(3500)}
        demo.upload(commit, values | ({"case77": 2000} if commit == 100 else {}))

    rows = demo.compare(99, 100)["rows"]
    assert len(rows) == 3500
    assert [found["benchmark"] for found in rows if found["status"] != "unchanged"] == ["case77"]
