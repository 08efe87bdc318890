"""Counts from inside a program: harnesses, tare.h, `measure:` and the heap."""

import subprocess
import zlib

import pytest

from tests.support import ROOT, TOOLS, Repository
from tests.system.loops import compare, recipe, row

pytestmark = pytest.mark.slow

# Each turn is two instructions.
SPIN = """
static inline __attribute__((always_inline)) void spin(long turns)
{
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns));
}
"""


def weigh(repository, files, old, new, *options):
    """Commits the files, then weighs the replacement in the first of them."""
    repository.commit(files)
    name, text = next(iter(files.items()))
    assert old in text
    repository.write({name: text.replace(old, new)})
    return compare(repository, *options)


def harness(name, run, build=None):
    return recipe(build=build, benchmarks=[{"name": "micro", "run": run, "harness": name}])


def change(report, benchmark, metric="instructions"):
    return row(report, benchmark, metric)["head"] - row(report, benchmark, metric)["base"]


GOOGLE = "#include <benchmark/benchmark.h>" + SPIN + """
static void BM_Lex(benchmark::State &state)
{
    for (auto _ : state)
        spin(100);
}
static void BM_Emit(benchmark::State &state)
{
    for (auto _ : state)
        spin(state.range(0));
}
BENCHMARK(BM_Lex)->MinTime(0.02);
BENCHMARK(BM_Emit)->Arg(300)->MinTime(0.02);
BENCHMARK_MAIN();
"""
GOOGLE_BUILD = "c++ -O2 -g -o main main.cc -lbenchmark"
LEX, EMIT = "micro/BM_Lex/min_time:0.020", "micro/BM_Emit/300/min_time:0.020"


@pytest.mark.parametrize("run", ["./main --benchmark_format=json", "./main"])
def test_google_benchmark(repository, run):
    files = {"main.cc": GOOGLE, **harness("google-benchmark", run, GOOGLE_BUILD)}
    report = weigh(repository, files, "spin(100)", "spin(105)")

    assert report["verdict"] == "regressed"
    assert row(report, LEX)["base"] == pytest.approx(203, abs=2)
    assert change(report, LEX) == pytest.approx(10, abs=0.05)
    assert row(report, EMIT)["status"] == "unchanged"
    assert row(report, "micro", "max_rss")["head"] > 1_000_000

    first = report["blame"][0]
    assert (first["benchmark"], first["function"], first["text"]) == (LEX, "BM_Lex", "spin(105);")
    assert first["delta"] == pytest.approx(10, abs=0.5)


def test_a_case_that_is_taken_out_is_inconclusive(repository):
    files = {"main.cc": GOOGLE, **harness("google-benchmark", "./main", GOOGLE_BUILD)}
    report = weigh(repository, files, "BM_Lex", "BM_Scan")

    assert (report["verdict"], row(report, LEX)["status"]) == ("inconclusive", "removed")
    assert row(report, LEX.replace("Lex", "Scan"))["status"] == "added"


PRINTS_ITS_TIME = "#include <stdio.h>\n#include <time.h>\n" + SPIN + """
int main(void)
{
    clock_t start = clock();
    spin(1000000);
    int is_hurried = clock() - start > 4000;
    printf("BenchmarkA 1 %s ns/op\\n", is_hurried ? "4000" : "1.0e3");
}
"""


def test_a_base_that_is_printed_roughly_shows_no_false_gain(repository):
    repository.commit({"main.c": PRINTS_ITS_TIME, **harness("go", "./main", "cc -o main main.c")})
    for time in ("970", "960"):  # The second time, the base's result is a stored one.
        repository.write({"main.c": PRINTS_ITS_TIME.replace("1.0e3", time)})
        assert row(compare(repository), "micro/BenchmarkA")["status"] == "unchanged"


def test_a_harness_without_cases_is_inconclusive(repository):
    files = {"README": "a", **harness("google-benchmark", "echo nothing to run")}
    report = weigh(repository, files, "a", "b")
    assert report["verdict"] == "inconclusive" and "no cases" in report["reason"]


WORKER = """#include <poll.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>
_Atomic int has_begun, is_over, total;
void *work(void *nothing)
{
    for (has_begun = 1; !is_over;)
        for (int i = 0; i < 10; i++) total++;
    return nothing;
}
pthread_t thread;
void start(void) { for (pthread_create(&thread, 0, work, 0); !has_begun;) usleep(1000); }
void stop(void) { is_over = 1, pthread_join(thread, 0); }
"""


def test_a_plain_command_that_fills_a_time_budget_is_incomparable(repository):
    source = "#include <time.h>" + SPIN + "int main(void) { while (clock() < 30000) spin(1000); }"
    files = {"main.c": source, **recipe(build="cc -O2 -o main main.c")}
    report = weigh(repository, files, "spin(1000)", "spin(2000)")

    assert (report["verdict"], row(report)["status"]) == ("inconclusive", "incomparable")
    assert "name its harness" in row(report)["reason"]


@pytest.mark.without_llvm
@pytest.mark.parametrize("wait", ["usleep(60000)", "poll(0, 0, 60)"])
def test_so_is_one_that_works_while_another_thread_waits(repository, wait):
    source = WORKER + f"int main(void) {{ start(), {wait}, stop(); }}"
    files = {"main.c": source, **recipe(build="cc -O2 -pthread -o main main.c")}
    report = weigh(repository, files, "i < 10", "i < 20")

    assert (report["verdict"], row(report)["status"]) == ("inconclusive", "incomparable")


@pytest.mark.without_llvm
def test_one_that_shows_its_progress_by_the_clock_is_compared(repository):
    source = "#include <time.h>" + SPIN + """int main(void)
{
    for (long i = 0, shown = 0; i < 1000; i++, spin(10000))
        if (clock() > shown + 5000) spin(100000), shown = clock();
}"""
    files = {"main.c": source, **recipe(build="cc -O2 -o main main.c")}
    assert weigh(repository, files, "i < 1000", "i < 1200")["verdict"] == "regressed"


@pytest.mark.without_llvm
def test_threads_that_wait_for_openmp_add_nothing_to_a_count(repository):
    source = SPIN + """int main(void)
{
    for (int round = 0; round < 10; round++, spin(1000000)) {
#pragma omp parallel num_threads(2)
        spin(500000);
    }
}"""
    files = {"main.c": source, **recipe(build="cc -O2 -fopenmp -o main main.c")}
    report = weigh(repository, files, "500000", "505000")

    assert report["verdict"] == "regressed"
    assert change(report, "spin") == pytest.approx(200_000, abs=10_000)


def test_go(repository):
    source = """package sums

import "testing"

var total int

func BenchmarkSum(b *testing.B) {
    for n := 0; n < b.N; n++ {
        for i := 0; i < 1000; i++ {
            total += i
        }
    }
}
"""
    files = {"sums_test.go": source, "go.mod": "module example.org/sums\n",
             **harness("go", "./sums.test -test.bench=. -test.benchtime=50ms", "go test -c")}
    report = weigh(repository, files, "i < 1000", "i < 1100")

    count = row(report, "micro/example.org/sums.BenchmarkSum")
    assert (count["status"], count["percent"]) == ("regressed", pytest.approx(10, abs=0.5))
    assert (report["blame"][0]["file"], report["blame"][0]["line"]) == ("sums_test.go", 9)


def test_pytest_benchmark(repository):
    source = "def test_sum(benchmark):\n    benchmark(lambda: sum(range(20000)))\n"
    run = "/usr/bin/python3 -m pytest -p pytest_benchmark.plugin --benchmark-max-time=0.02"
    run = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 " + run
    report = weigh(repository, {"test_sum.py": source, **harness("pytest-benchmark", run)},
                   "20000", "22000")

    [count] = [each for each in report["rows"] if each["metric"] == "instructions"]
    assert (count["status"], count["percent"]) == ("regressed", pytest.approx(10, abs=0.7))
    assert (report["blame"][0]["file"], report["blame"][0]["line"]) == ("test_sum.py", 2)


KIT = {
    ".cargo/config.toml": "[source.crates-io]\nreplace-with = 'debian'\n"
                          "[source.debian]\ndirectory = '/usr/share/cargo/registry'\n",
    "Cargo.toml": "[package]\nname = 'kit'\nversion = '0.1.0'\nedition = '2018'\n"
                  "[dependencies]\ncriterion = '*'\n[profile.dev]\ndebug = false\n",
    "src/lib.rs": """pub use criterion::black_box;
pub fn bench(name: &str, work: fn() -> u64) {
    let brief = std::time::Duration::from_millis(100);
    criterion::Criterion::default().warm_up_time(brief).measurement_time(brief).nresamples(100)
        .configure_from_args().bench_function(name, |bencher| bencher.iter(work)).final_summary();
}
""",
}


def build_criterion():
    """From Debian's sources, and kept. Its generic code takes long, so that is in the kit too."""
    kit = Repository(TOOLS / f"criterion-{zlib.crc32(str(KIT).encode()):x}")
    kit.write({name: text for name, text in KIT.items() if not (kit.path / name).exists()})
    (kit.path / "Cargo.lock").unlink(missing_ok=True)  # Debian may have moved on.

    subprocess.run(["/usr/bin/cargo", "build", "--offline"], cwd=kit.path, check=True,
                   env={"PATH": "/usr/bin", "HOME": str(kit.path)})
    return kit.path / "target" / "debug"


def test_criterion(repository):
    source = """use kit::*;
fn main() {
    bench("sum", || (0..black_box(5000u64)).map(black_box).sum::<u64>());
}
"""
    kit = build_criterion()
    build = f"/usr/bin/rustc --edition 2018 -O -g -L {kit}/deps --extern kit={kit}/libkit.rlib *.rs"
    files = {"main.rs": source, **harness("criterion", "./main --bench --noplot", build)}
    report = weigh(repository, files, "5000u64", "5500u64", "--mount", kit)

    count = row(report, "micro/sum")
    assert (count["status"], count["percent"]) == ("regressed", pytest.approx(10, abs=0.5))
    assert (report["blame"][0]["file"], report["blame"][0]["line"]) == ("main.rs", 3)


def test_llvm_timers(repository):
    function = "define i32 @f{0}(i32 %x) {{\n  %a = add i32 %x, 0\n  ret i32 %a\n}}\n"
    module = "".join(function.format(number) for number in range(3000))
    run = "opt-19 -passes=instcombine -time-passes -disable-output module.ll"
    more = "".join(function.format(f"_{number}") for number in range(600)) + "define i32 @f0("
    files = {"module.ll": module, **harness("llvm", run)}
    report = weigh(repository, files, "define i32 @f0(", more)

    [count] = [each for each in report["rows"]
               if "InstCombinePass" in each["benchmark"] and each["metric"] == "instructions"]
    assert (count["status"], count["percent"]) == ("regressed", pytest.approx(20, abs=3))


@pytest.mark.without_llvm
def test_a_harness_that_prints_too_few_digits_says_why_it_is_inconclusive(repository):
    run = "opt-19 -passes=instcombine -time-passes -disable-output module.ll"
    repository.commit({"module.ll": "define void @f() {\n  ret void\n}\n", **harness("llvm", run)})

    report = compare(repository)
    assert report["verdict"] == "inconclusive"
    assert "'micro/" in report["reason"] and "printed too roughly" in report["reason"]


TIMED = '#include "tare.h"\n#include <pthread.h>' + SPIN + """
static void *emit(void *unused)
{
    TARE_SCOPE("emit");
    spin(300000);
    return unused;
}

int main(void)
{
    tare_begin("parse");
    spin(500000);
    for (int i = 0; i < 10; i++) {
        tare_begin("lex");
        spin(20000);
        tare_end();
    }
    tare_end();

    pthread_t thread;
    pthread_create(&thread, NULL, emit, NULL);
    emit(NULL);
    return pthread_join(thread, NULL);
}
"""


def test_timers_of_the_header_are_rows(repository):
    files = {"main.c": TIMED, "tare.h": (ROOT / "include" / "tare.h").read_text(),
             **recipe(build="cc -O2 -g -pthread -o main main.c")}
    report = weigh(repository, files, "spin(20000)", "spin(21000)")

    for timer, base, more in [("parse", 1_400_000, 20_000), ("parse/lex", 400_000, 20_000),
                              ("emit", 1_200_000, 0)]:
        assert row(report, f"spin/{timer}")["base"] == pytest.approx(base, rel=0.005)
        assert change(report, f"spin/{timer}") == pytest.approx(more, abs=10)


def test_a_timer_that_is_open_at_exit_ends_there(repository):
    source = '#include "tare.h"' + SPIN + 'int main(void) { tare_begin("all"); spin(100000); }'
    files = {"main.c": source, "tare.h": (ROOT / "include" / "tare.h").read_text(),
             **recipe(build="cc -O2 -o main main.c")}
    assert change(weigh(repository, files, "100000", "150000"), "spin/all") == 100_000


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "g++ -std=c++11 -xc++", "gcc -DTARE_DISABLE"])
def test_the_header_is_quiet_outside_tare(tmp_path, compiler):
    (tmp_path / "main.c").write_text(TIMED)
    (tmp_path / "other.c").write_text('#include "tare.h"\nextern int unused;\n')
    flags = f"-O2 -Wall -Wextra -Wpedantic -Werror -pthread -I{ROOT / 'include'}"
    done = subprocess.run(f"{compiler} {flags} main.c other.c && ./a.out", shell=True, cwd=tmp_path,
                          capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


MEASURED = "#include <stdlib.h>" + SPIN + """
__attribute__((noipa)) void helper(void) { spin(100000); }
__attribute__((noipa)) void parse(int depth) { helper(); if (depth) parse(depth - 1); spin(50000); }

int main(void)
{
    helper();
    spin(700000);
    parse(1);
    for (int i = 0; i < 100; i++) {
        void *volatile block = malloc(1000);
        free(block);
    }
}
"""


def measuring(function):
    return recipe(build="cc -O2 -g -o main main.c",
                  benchmarks=[{"name": "spin", "run": "./main", "measure": function}])


@pytest.mark.parametrize("engine", ["auto", "valgrind"])
def test_measure_counts_only_within_the_function(repository, engine):
    repository.commit({"main.c": MEASURED, **measuring("parse")})
    repository.write({"main.c": MEASURED.replace("700000", "900000").replace("50000", "51000")})
    report = compare(repository, "--engine", engine)

    assert row(report)["base"] == pytest.approx(600_000, abs=50)
    assert change(report, "spin") == 4000
    assert "51000" in report["blame"][0]["text"]


@pytest.mark.case("count of zero")
def test_a_function_that_never_ran_is_inconclusive(repository):
    report = weigh(repository, {"main.c": MEASURED, **measuring("prase")}, "50000", "90000")
    assert report["verdict"] == "inconclusive" and "never entered prase" in report["reason"]


def test_the_heap_has_rows(repository):
    files = {"main.c": MEASURED, **recipe(build="cc -O2 -g -o main main.c")}
    report = weigh(repository, files, "i < 100;", "i < 150;")

    assert change(report, "spin", "heap_allocations") == 50
    assert change(report, "spin", "heap_bytes") == 50_000
    assert not row(report, metric="heap_bytes")["decides"]
