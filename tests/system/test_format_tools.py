"""What the real tools print, with cases that talk, fail and share names."""

import os
import subprocess
import sys

import pytest

from tests.system.results import Refused, read


def run(folder, *command, **variables):
    done = subprocess.run(command, cwd=folder, capture_output=True, env={**os.environ, **variables})
    return done.stdout, done.stderr


GOOGLE = """
#include <benchmark/benchmark.h>
#include <cstdio>

template <int nanoseconds, int unused> void Takes(benchmark::State &state)
{
    for (auto _ : state)
        state.SetIterationTime(nanoseconds * 1e-9);
    state.counters["threads"] = 7;
    std::printf("line {\\"a\\": [1]}, \\nno line break");
}

void Fails(benchmark::State &state) { state.SkipWithError("no input"); }

BENCHMARK_TEMPLATE(Takes, 1250, 0)->UseManualTime()->Iterations(4)->Unit(benchmark::kMicrosecond);
BENCHMARK(Fails);
BENCHMARK_TEMPLATE(Takes, 57, 0)->UseManualTime()->Iterations(4);
BENCHMARK_MAIN();
"""


def test_google_benchmark(tmp_path):
    (tmp_path / "main.cc").write_text(GOOGLE)
    subprocess.run(["g++", "main.cc", "-lbenchmark", "-pthread"], cwd=tmp_path, check=True)
    slow, fast = (f"Takes<{time}, 0>/iterations:4/manual_time" for time in (1250, 57))

    for options in (
        [], ["color=true"], ["counters_tabular=true"], ["repetitions=3"],
        ["repetitions=3", "report_aggregates_only=true"],
    ):
        for layout in "console", "json":
            flags = [f"--benchmark_{option}" for option in [*options, f"format={layout}"]]
            results = read("google-benchmark", *run(tmp_path, "./a.out", *flags))

            assert results.medians() == pytest.approx({slow: 1250, fast: 57}), flags
            assert results.failed == ["Fails"] or "report_aggregates_only=true" in options
            reading = results[slow, "wall_time"]
            assert reading["resolution"] == pytest.approx(10 if layout == "console" else 0)
            if options == ["repetitions=3"]:
                assert (len(reading["samples"]), reading["iterations"]) == (3, 12)


GO = """
package shop

import ("fmt"; "testing")

func BenchmarkQuiet(b *testing.B) { b.ReportMetric(12.5, "ns/op"); b.Log("7 8 ns/op") }
func BenchmarkLines(b *testing.B) { fmt.Println("warmed 42 entries"); b.ReportMetric(300, "ns/op") }
func BenchmarkWords(b *testing.B) { fmt.Print("dot"); b.ReportMetric(4000, "ns/op") }
func BenchmarkSkips(b *testing.B) { if b.N > 1 { b.Skip("no disk") } }
func BenchmarkFails(b *testing.B) { b.Fatal("bad checksum") }
func BenchmarkCrash(b *testing.B) { if b.N > 1 { panic("late") } }
"""


def test_go(tmp_path):
    (tmp_path / "go.mod").write_text("module shop\n")
    (tmp_path / "shop_test.go").write_text(GO)

    for options in [], ["-v"], ["-cpu=4", "-benchmem"]:
        command = ["go", "test", "-vet=off", "-bench=.", "-benchtime=5x", *options]
        results = read("go", *run(tmp_path, *command, GOCACHE=str(tmp_path / "go")))

        assert results.medians() == {
            "shop.BenchmarkQuiet": 12.5, "shop.BenchmarkLines": 300, "shop.BenchmarkWords": 4000,
        }
        assert results.failed[0] == "shop.BenchmarkFails"
        assert "-v" in options or results.failed[1:] == ["shop.BenchmarkCrash"]
        assert results["shop.BenchmarkQuiet", "wall_time"]["iterations"] == 5
        assert results["shop.BenchmarkQuiet", "wall_time"]["resolution"] == pytest.approx(0.01)


PYTEST = """
import pytest

now = [0]

def clock():
    now[0] += 1e-9
    return now[0]

def wait(seconds):
    now[0] += seconds

@pytest.mark.benchmark(timer=clock)
@pytest.mark.parametrize("seconds", [2e-6, 3e-3], ids=["a (b) c", "long"])
def test_wait(benchmark, seconds):
    print("{talk")
    benchmark.pedantic(wait, (seconds,), rounds=3, iterations=2)

def test_wrong(benchmark):
    assert benchmark.pedantic(int)
"""


@pytest.mark.parametrize("option, prefix", [
    ("--color=yes", ""),
    ("--benchmark-columns=rounds,ops,mean,iterations", ""),
    ("--benchmark-json=/dev/stdout", "test_it.py::"),
])
def test_pytest_benchmark(tmp_path, option, prefix):
    (tmp_path / "test_it.py").write_text(PYTEST)
    output = run(tmp_path, sys.executable, "-m", "pytest", "-s", option, PYTEST_XDIST_WORKER="")
    results = read("pytest-benchmark", *output)

    assert results.medians() == pytest.approx(
        {f"{prefix}test_wait[a (b) c]": 2000.5, f"{prefix}test_wait[long]": 3000000.5}, abs=0.1
    )
    assert results[f"{prefix}test_wait[long]", "wall_time"]["iterations"] == 6
    assert results.failed == [f"{prefix}test_wrong"]


def test_llvm_tables(tmp_path):
    (tmp_path / "a.ll").write_text("define i32 @f(i32 %a) {\n  ret i32 %a\n}\n")
    out, err = run(tmp_path, "llc-19", "-time-passes", "-track-memory", "a.ll", "-o", "-")
    results = read("llvm", out, err)

    total = err.split(b"Pass execution timing report")[1].split(b" wall clock")[0].split(b"(")[-1]
    times = results.medians()
    assert times["Pass execution timing report.Total"] == pytest.approx(float(total) * 1e9)
    assert "Pass execution timing report.X86 Assembly Printer" in times
    assert not [name for name in times if "#" in name]
    assert results["Pass execution timing report.Total", "wall_time"]["resolution"] == 1e5

    with pytest.raises(Refused, match="truncated"):
        read("llvm", out, err[:err.rindex(b"Total")])
