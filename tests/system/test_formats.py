"""Small inputs for what each format is easily misread on."""

import json

import pytest

from tests.system.results import Refused, read

GO_HEAD = "goos: linux\ngoarch: amd64\npkg: a\n"
GOOGLE_HEAD = "Benchmark            Time             CPU   Iterations\n"
PYTEST_HEAD = "Name (time in ms)   Min   Median\n---\n"
CALLGRIND = "cmd: ./a\nevents: Ir Dr\nsummary: 999\nfn=f\n3 100 7\ncalls=1 4\n3 5000\n4 20\n"
PERF_TEXT = """ Performance counter stats for 'a':

          1.204,31 msec task-clock:u     #    0,998 CPUs utilized
     4.611.873.904      instructions:u   #    3,08  insn per cycle   (83,33%)
   <not supported>      cycles

       1,250000000 seconds time elapsed
"""


def perf_text(count, command="a", seconds="1.0"):
    return (f" Performance counter stats for '{command}':\n\n  {count}  # 1.0 CPUs utilized\n\n"
            f"  {seconds} seconds time elapsed\n")


def go_events(*outputs):
    events = [{"Action": "start"}, *({"Action": "output", "Output": text} for text in outputs)]
    return "".join(json.dumps(event) + "\n" for event in events)


def lit(code, **metrics):
    return json.dumps({"tests": [{"name": "a", "code": code, "elapsed": 9, "metrics": metrics}]})


def google(*rows):
    return json.dumps({"benchmarks": [{"time_unit": "ns", **row} for row in rows]})


def google_rows(*rows):
    return GOOGLE_HEAD + "".join(f"{n:11} {t:>10} ns {t:>12} ns {i:>12}\n" for n, t, i in rows)


def laid_out(name):
    return json.dumps({"context": {}, "benchmarks": [{"name": name, "real_time": 1}]}, indent=2)


@pytest.mark.parametrize("format, content, times", [
    ("google-benchmark", google_rows(("BM_mean", 5, 900), ("BM_median", 7, 800)),
     {"BM_mean": 5, "BM_median": 7}),
    ("google-benchmark", google_rows(("BM_mean", 5, 3), ("BM_median", 7, 3), ("BM_stddev", 1, 3)),
     {"BM": 7}),
    ("google-benchmark", google_rows(("BM", "1.2346e+10", 1)), {"BM": 1.2346e10}),
    ("google-benchmark",
     google({"name": "A", "family_index": 0, "real_time": 1},
            {"name": "A", "family_index": 1, "real_time": 9},
            {"name": "B", "skipped": True, "real_time": 0}),
     {"A": 1, "A #2": 9}),
    ("hyperfine",
     '{"results": [{"command": "a", "times": [1], "exit_codes": [null]},'
     ' {"command": "b", "times": [2]}, {"command": "b", "mean": 3}]}',
     {"b": 2e9, "b #2": 3e9}),
    ("bencher", '{"a": {"Latency": {"value": 18446744073709551616}}}', {"a": 2.0 ** 64}),
    ("go", "BenchmarkA-4 \t 9\t 0.0000120 ns/op\nBenchmarking 3 4 s\n", {"BenchmarkA": 1.2e-5}),
    ("go", "BenchmarkA\u00a09\u00a05\u00a0ns/op", {"BenchmarkA": 5}),
    ("lnt", '{"tests": [{"name": "a", "execution_time": 1, "wall_time": [2, "4"]}]}', {"a": 3e9}),
    ("pytest-benchmark", PYTEST_HEAD + "test_a  1.0 (1.0)  1,200.5 (>1000.0)\n---\n",
     {"test_a": 1.2005e9}),
    ("Criterion",
     "Running b.rs (deps/x-1)\nf time: [1 us 2 us 3 us]\nchange:\n time: [-1% +0% +1%]\n"
     "Running c.rs (deps/y-2)\nf\n   time: [1 ms 2 ms 3 ms]\n",
     {"f": 2e3, "f #2": 2e6}),
    ("llvm", '{"time.a.b.c.wall": 1e-6, "time.a.b.c.wall": 2e-6}\n{"time.a.b.c.wall": 4e-6}',
     {"a.b.c": 7000}),
    ("perf-stat", PERF_TEXT, {"perf-stat": 1.25e9}),
    ("perf-stat", perf_text("1 x") + perf_text("1 x", "b", "8.0") + perf_text("1 x", "a", "2.0"),
     {"perf-stat": 1.5e9, "perf-stat #2": 8e9}),
    ("go", go_events(GO_HEAD, "BenchmarkA\n", "BenchmarkA-2 \t", " 9\t 5 ns/op\n", "PASS\n"),
     {"a.BenchmarkA": 5}),
    ("lnt", lit("PASS", exec_time=1.5, hash="12"), {"a": 1.5e9}),
])
def test_times(format, content, times):
    assert read(format, content).medians() == pytest.approx(times, rel=1e-12)


@pytest.mark.parametrize("format, content, key, value, unit, better, resolution", [
    ("cargo", "test a ... bench: 2,835 cycles/iter (+/- 14)\n",
     ("a", "cycles/iter"), 2835, "count", "lower", 1),
    ("cargo", "a time: [1 s 1 s 1 s]\n thrpt: [1.0 KiB/s 1.5 KiB/s 2.0 KiB/s]\n",
     ("a", "throughput"), 1536, "bytes/s", "higher", 102.4),
    ("cargo", "a time: [1.0001 ms 1.2345 ms 2.0001 ms]\n",
     ("a", "wall_time"), 1234500, "ns", "lower", 100),
    ("go", "BenchmarkA 1 5 ns/op 48 B/op\n", ("BenchmarkA", "B/op"), 48, "bytes", "lower", 1),
    ("perf-stat", PERF_TEXT, ("perf-stat", "instructions"), 4611873904, "count", "lower", 1),
    ("perf-stat", "5,26,msec,task-clock,5263731,100,00,0,CPUs utilized\n",
     ("perf-stat", "cpu_time"), 5.26e6, "ns", "lower", 1e4),
    ("perf-stat", "7,,cpu/event=0x3c,umask=0/,52,100.00,,\n",
     ("perf-stat", "cpu/event=0x3c,umask=0/"), 7, "count", "lower", 1),
    ("perf-stat", perf_text("1,250.50 task-clock:u (msec)"),
     ("perf-stat", "cpu_time"), 1.2505e9, "ns", "lower", 1e4),
    ("perf-stat", "2.5,,cpu-clock,25,100.00\n",
     ("perf-stat", "cpu-clock"), 2.5e6, "ns", "lower", 1e5),
    ("perf-stat", perf_text("1,250 task-clock"), ("perf-stat", "cpu_time"), 1250, "ns", "lower", 1),
    ("perf-stat", '{"counter-value": "1250.00", "unit": "", "event": "task-clock"}',
     ("perf-stat", "cpu_time"), 1250, "ns", "lower", 0.01),
    ("cargo", "a time: [1 cycles 2 cycles 3 cycles]\n", ("a", "cycles"), 2, "count", "lower", 1),
    ("cargo", "a time: [1 cycles 2 cycles 3 cycles]\n thrpt: [4 cpb 5 cpb 6 cpb]\n",
     ("a", "cpb"), 5, "count", "lower", 1),
    ("go", "BenchmarkA 1 7 hits\nUnit hits assume=exact better=higher\n",
     ("BenchmarkA", "hits"), 7, "count", "higher", 1),
    ("lnt", lit("PASS", **{"size..text": 42}), ("a", "size..text"), 42, "bytes", "lower", 0),
    ("callgrind", CALLGRIND + "totals: 120 7", ("./a", "instructions"), 120, "count", "lower", 0),
    ("tare", '{"rows": [{"benchmark": "a", "metric": "x", "value": "1.5", "better": "Higher"}]}',
     ("a", "x"), 1.5, "count", "higher", 0),
    ("bencher", '{"a": {"x": {"value": 0.12345678901234568}}}',
     ("a", "x"), 0.12345678901234568, "count", "lower", 0),
])
def test_a_measurement_in_full(format, content, key, value, unit, better, resolution):
    found = read(format, content)[key]
    assert found["samples"] == [pytest.approx(value, rel=2e-16)]
    assert (found["unit"], found["better"]) == (unit, better)
    assert found["resolution"] == pytest.approx(resolution)


def test_the_direction_of_a_metric_is_told_from_its_name():
    higher = ["ops/ms", "rows/\u00b5s", "req/min", "lines_per_s", "RowsPerSecond", "Mbps", "IPC",
              "read_bandwidth", "speedup", "peak_qps"]
    lower = ["ns/op", "ms", "loops", "steps", "p99-ms", "helpers", "allocs/msg", "underscore"]
    results = read("go", "BenchmarkA 1 " + " ".join(f"1 {name}" for name in higher + lower) + "\n")
    assert [metric for (_, metric), row in results.items() if row["better"] == "higher"] == higher


@pytest.mark.parametrize("format, content, cause", [
    ("gobench", "x", "unknown format 'gobench'; the formats are google-benchmark, hyperfine, "),
    ("go", " \r\n", "the file is empty"),
    ("go", "BenchmarkA 1 5 ns/op\n".encode("utf-16"), "save it as UTF-8"),
    ("go", GO_HEAD + "BenchmarkA \t1\t5 ns/op\n", "truncated: the last package"),
    ("go", "BenchmarkA \t1\t5 ns/op\nBenchmarkB \t1\t5 ns/o", "truncated: BenchmarkB"),
    ("go", "Benchmark" + "A" * 5000 + " 1 5 ns/op\n", "longer than 4096 bytes"),
    ("google-benchmark", laid_out("A")[:-8] + "\n" + laid_out("B"), "truncated"),
    ("google-benchmark", google({"name": "A", "time_unit": "min"}), "known time unit"),
    ("google-benchmark", google_rows(("A", 1, 1), ("B", 1, 1))[:-20], "truncated"),
    ("bencher", '{"a": {"x": {"value": 1}}, "a": {"x": {"value": 2}}}', "duplicate object key"),
    ("pytest-benchmark", PYTEST_HEAD + "test_a 1 2\ntest_a 3 4\n---\n", "--benchmark-name=long"),
    ("pytest-benchmark", PYTEST_HEAD + "test_a 1 2\n", "truncated"),
    ("cargo", "running 2 tests\ntest a ... bench: 5 ns/iter (+/- 1)\n", "truncated"),
    ("cargo", "a time: [1 s 2 s 3 s]\nb time: [1 s 2", "line 2 is truncated"),
    ("perf-stat", "1.001,135,,page-faults,44,100.00,,\n", "split by interval"),
    ("perf-stat", "1,,a,4,100.00,,\n1.204.311,,b,4,100.00,,\n", "count of b on line 2"),
    ("perf-stat", PERF_TEXT[:-30], "truncated"),
    ("callgrind", CALLGRIND + "totals: 12", "truncated"),
    ("callgrind", CALLGRIND.partition("fn=")[0], "truncated"),
], ids=lambda value: str(value)[:30])
def test_refusals_name_their_cause(format, content, cause):
    with pytest.raises(Refused, match=cause):
        read(format, content)


def test_criterion_across_its_two_streams():
    def announce(name):
        return (f"Benchmarking {name}\nBenchmarking {name}: Warming up for 3.0000 s\n"
                f"Benchmarking {name}: Collecting 100 samples in estimated 5 s (1.5M iterations)\n")

    err = announce("lex") + announce("parse") + "thread 'main' panicked at 'no', b.rs:8\n"
    results = read("criterion", "talklex      time:   [1.5 ns 2.5 ns 3.5 ns]\n", err)

    assert results.medians() == {"lex": 2.5} and results.failed == ["parse"]
    assert results["lex", "wall_time"]["iterations"] == 1_500_000


@pytest.mark.parametrize("format, out, failed", [
    ("go", "FAIL\ta/b [build failed]\nFAIL\n", "a/b"),
    ("go", GO_HEAD + "BenchmarkA-2 \t1\t5 ns/op\n--- FAIL: BenchmarkA-2\nFAIL\n", "a.BenchmarkA"),
    ("cargo", "running 1 test\ntest a ... FAILED <0.1s>\ntest result: FAILED.\n", "a"),
    ("lnt", lit("FAIL", exec_time=1), "a"),
    ("lnt", '{"tests": [{"name": "a", "execution_time": 1, "execution_status": [0, 1]}]}', "a"),
])
def test_output_with_nothing_but_failures_names_them(format, out, failed):
    results = read(format, out, "")
    assert not results and results.failed == [failed]
