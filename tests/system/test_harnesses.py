"""Counts that are exact although a harness's own defaults or figures are not."""

import json

import pytest

from tests.system.loops import compare, recipe, row

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

PYTEST = ("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 /usr/bin/python3 -m pytest -p pytest_benchmark.plugin "
          "--benchmark-max-time=0.005")


def harness(name, run, build=None, **more):
    return recipe(build=build, benchmarks=[{"name": "micro", "run": run, "harness": name}], **more)


def test_a_slow_first_call_does_not_size_pytests_rounds(repository):
    source = """\
import functools

@functools.cache
def work():
    return sum(range(20000))

def test_work(benchmark, pytestconfig):
    benchmark(work)
    assert pytestconfig.option.benchmark_min_rounds == 7
    assert pytestconfig.option.benchmark_warmup_iterations == 3

def test_again(benchmark):
    benchmark(work)
"""
    files = harness("pytest-benchmark", PYTEST + " --benchmark-warmup-iterations=3")
    repository.commit({"test_work.py": source, **files})
    repository.write({"README": "Nothing reads this.\n"})

    report = compare(repository, "--env", "PYTEST_ADDOPTS=--benchmark-min-rounds=7")
    cold, warm = (row(report, f"micro/test_{name}")["head"] for name in ("work", "again"))
    assert cold == pytest.approx(warm, rel=0.02)


GOOGLE = """\
#include <benchmark/benchmark.h>

static void BM_Spin(benchmark::State &state)
{
    for (auto _ : state) {
        long turns = 1000;
        __asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns));
    }
}
BENCHMARK(BM_Spin)->Iterations(1000)->Unit(benchmark::kMillisecond)->Threads(1)->Threads(4);
BENCHMARK_MAIN();
"""


def test_google_benchmark_is_exact_in_a_large_unit_and_with_threads(repository):
    build = "c++ -O1 -g -o main main.cc -lbenchmark"
    repository.commit({"main.cc": GOOGLE, **harness("google-benchmark", "./main", build)})
    repository.write({"main.cc": GOOGLE.replace("turns = 1000", "turns = 1100")})
    report = compare(repository)

    for threads in (1, 4):
        count = row(report, f"micro/BM_Spin/iterations:1000/threads:{threads}")
        assert count["status"] == "regressed"
        assert (count["base"], count["head"]) == pytest.approx((2003, 2203), abs=20)


def test_a_time_that_is_not_the_clocks_is_no_count(repository):
    source = GOOGLE.replace("(turns));", "(turns));\n        state.SetIterationTime(1e-5);")
    source = source.replace("->Threads(1)->Threads(4);",
                            "->UseManualTime();\nBENCHMARK(BM_Spin)->Iterations(1000);")
    build = "c++ -O1 -g -o main main.cc -lbenchmark"
    repository.commit({"main.cc": source, **harness("google-benchmark", "./main", build)})
    repository.write({"main.cc": source.replace("1e-5", "1e-5 / 2")})
    report = compare(repository)

    manual = row(report, "micro/BM_Spin/iterations:1000/manual_time")
    assert manual["status"] == "incomparable" and "manual time" in manual["reason"]
    assert row(report, "micro/BM_Spin/iterations:1000")["status"] == "unchanged"


def test_a_stored_time_is_no_count(repository):
    files = harness("go", "sh work; echo BenchmarkA 1 5000 ns/op")
    repository.commit({"work": "true", **files})
    repository.write({"work": "seq 10000 > /dev/null"})
    report = compare(repository)
    assert (report["verdict"], row(report, "micro/BenchmarkA")["status"]) == ("inconclusive",
                                                                              "incomparable")


def test_hyperfine_counts_by_its_cpu_time(repository):
    def printing(user):
        result = {"command": "tool", "times": [0.016], "user": user, "system": 0}
        return {"out.json": json.dumps({"results": [result]})}

    repository.commit({**printing(0.020), **harness("hyperfine", "cat out.json")})
    repository.write(printing(0.022))
    count = row(compare(repository), "micro/tool")
    assert (count["base"], count["head"]) == pytest.approx((20e6, 22e6))
