"""Inputs that grow in one direction each. A shape takes a count, and gives the input."""

import json
from typing import Any, Callable, Iterable

from tests.system.reports import report, row

Files = dict[str, str]


def lines(pattern: str, count: int) -> str:
    return "".join(pattern.format(number) for number in range(count))


# Patches. Each gives the base's files, and the patch.

def edit(path: str, old: str = "old", new: str = "new") -> str:
    return f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-{old}\n+{new}\n"


def create(path: str, content: Iterable[str] = ("new",)) -> str:
    added = [f"+{line}\n" for line in content]
    return f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(added)} @@\n" + "".join(added)


def edited_files(count: int) -> tuple[Files, str]:
    paths = [f"d{number % 100}/f{number}" for number in range(count)]
    return dict.fromkeys(paths, "old\n"), "".join(edit(p, new=f"new {p}") for p in paths)


def new_files_in_one_folder(count: int) -> tuple[Files, str]:
    return {}, "".join(create(f"d/f{count - number:06}") for number in range(count))


def hunks(count: int, shift: int = 0) -> tuple[Files, str]:
    base = "pad\n" * shift + lines("a{0}\nb{0}\nc{0}\nd{0}\n", count)
    patch = "".join(f"@@ -{4 * n + 2},3 +{5 * n + 2},4 @@\n b{n}\n-c{n}\n+x\n+y\n d{n}\n"
                    for n in range(count))
    return {"f": base}, "--- a/f\n+++ b/f\n" + patch


def series(count: int) -> tuple[Files, str]:
    return {"f": "0\n"}, "".join(
        f"From {'0' * 40} Mon Sep 17 00:00:00 2001\nFrom: A <a@example.invalid>\n"
        f"Subject: [PATCH {n + 1}/{count}] Step\n\n---\n{edit('f', str(n), str(n + 1))}\n"
        for n in range(count))


PATCHES: dict[str, tuple[Callable[[int], tuple[Files, str]], int, int]] = {
    "edited files": (edited_files, 100, 20_000),
    "new files in one folder": (new_files_in_one_folder, 100, 20_000),
    "hunks in one file": (hunks, 100, 10_000),
    "hunks that have all moved": (lambda n: hunks(n, shift=2 * n), 100, 10_000),
    "lines": (lambda n: ({}, create("f", map(str, range(n)))), 10_000, 1_900_000),
    "bytes in one line": (lambda n: ({}, create("f", ["x" * n])), 100_000, 16_000_000),
    "lines of prose": (lambda n: ({}, lines("Word {}.\n", n) + create("f")), 10_000, 1_200_000),
    "bytes in a title": (lambda n: ({}, f"Subject: {'[a] ' * (n // 4)}\n\n" + create("f")),
                         100_000, 16_000_000),
    "folders deep": (lambda n: ({}, "".join(create(f"{i}/{'d/' * n}f") for i in range(100))),
                     5, 190),
    "patches in a series": (series, 10, 1000),
}

# tare.yml

BENCHMARKS = "benchmarks:\n"

RECIPES: dict[str, tuple[Callable[[int], str], int, int]] = {
    "benchmarks": (lambda n: BENCHMARKS + lines("- {{name: b{}, run: ./b}}\n", n), 10, 1000),
    "benchmarks with long, former names": (lambda n: BENCHMARKS + lines(
        f"- {{{{name: {'b' * 190}{{0}}, formerly: {'b' * 190}x{{0}}, run: ./b}}}}\n", n), 10, 1000),
    "anchors and aliases": (lambda n: BENCHMARKS + lines(
        "- {{name: &a{0} b{0}, run: *a{0}, setup: *a{0}}}\n", n), 10, 1000),
    "variables of 32 variants": (lambda n: "variants:\n- {name: a, env: &env {"
                                 + lines("V{}: a, ", n) + "}}\n"
                                 + lines("- {{name: v{}, env: *env}}\n", 31), 8, 800),
    "comments": (lambda n: lines("# Line {}\n", n) + "build: make\n", 500, 70_000),
}


# Result files

def google_benchmark(count: int) -> str:
    return json.dumps({"context": {}, "benchmarks": [
        {"name": f"BM_{n}", "iterations": 10, "real_time": n + 1.5, "cpu_time": n + 1.5,
         "time_unit": "ns"} for n in range(count)]})


def go(text: str) -> str:
    return f"pkg: a\n{text}PASS\nok  \ta\t1.0s\n"


def nested(depth: int) -> Any:
    return "[" * depth + "]" * depth


RESULTS: dict[str, tuple[str, Callable[[int], str], int, int]] = {
    "benchmarks as JSON": ("google-benchmark", google_benchmark, 1000, 240_000),
    "benchmarks as text": ("go", lambda n: go(lines("BenchmarkA{0} 10 {0}.5 ns/op\n", n)),
                           1000, 490_000),
    "metrics of one benchmark": ("go", lambda n: go(f"BenchmarkA 10 {lines('1 m{} ', n)}\n"),
                                 1000, 490_000),
    "samples of one benchmark": ("hyperfine", lambda n: json.dumps({"results": [
        {"command": "a", "times": [1 + i * 7919 % 1009 for i in range(n)]}]}), 10_000, 5_000_000),
    "benchmarks of one name": ("hyperfine", lambda n: json.dumps({"results": [
        {"command": "a", "times": [1]}] * n}), 1000, 240_000),
    "bytes in each of 5,000 names": ("go", lambda n: go(lines(
        f"Benchmark{'A' * n}{{}} 10 1 ns/op\n", 5000)), 40, 4000),
    "lines of other text": ("cargo", lambda n: lines("{{ Compiling {}\n", n) + "running 1 test\n"
                            "test a ... bench: 10 ns/iter (+/- 1)\n\ntest result: ok.\n",
                            10_000, 1_500_000),
    "levels of nesting": ("bencher", lambda n: '{"a": {"latency": {"value": 1, "more": ['
                          + ", ".join([nested(n)] * 500) + "]}}}", 20, 2000),
}

# Reports, as a worker sends them

REPORTS: dict[str, tuple[Callable[[int], Any], int, int]] = {
    "rows that moved": (lambda n: report(
        "regressed", *(row(f"b{i}", "regressed") for i in range(n))), 1000, 150_000),
    "rows that failed": (lambda n: report(
        "inconclusive", *(row(f"b{i}", "failed", reason=f"r{i}") for i in range(n))),
        1000, 150_000),
    "blamed lines": (lambda n: report("regressed", row("b", "regressed"), blame=[
        {"benchmark": "b", "function": f"f{i}", "file": f"f{i}.c", "line": i + 1, "side": "head",
         "delta": n - i} for i in range(n)]), 1000, 250_000),
    "bytes of markup in a name": (lambda n: report(
        "regressed", row("`*<\"&|" * (n // 6), "regressed")), 10_000, 20_000_000),
}
