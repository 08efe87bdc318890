"""From `tare init` to a report, for each kind of project; and `tare doctor`."""

import shutil

import pytest
import yaml

from tests.support import tare
from tests.system import loops

SYSTEM = {"PATH": "/usr/bin:/bin"}

WORK = """\
#include "turns.h"

long work(void)
{
    volatile long sum = 0;
    for (long i = 0; i < TURNS; i++)
        sum += i;
    return sum;
}
"""
MORE_WORK = WORK.replace("    return", "    for (int j = 0; j < 30000; j++) sum ^= j;\n    return")
C_FILES = {
    "work.c": WORK, "include/turns.h": "#define TURNS 100000\n",
    "main.c": "long work(void);\nint main(void) { return !work(); }\n",
}


def init(repository, files, *options, status=0):
    repository.commit(files)
    done = tare("init", *options, cwd=repository.path, env=SYSTEM)
    assert done.returncode == status, done.stdout + done.stderr
    assert repository.git("status", "--porcelain", "--ignored") == "?? tare.yml\n"
    return yaml.safe_load((repository.path / "tare.yml").read_text())


def names(recipe):
    return [benchmark["name"] for benchmark in recipe["benchmarks"]]


def blamed(repository, edits):
    repository.commit({})
    repository.write(edits)
    report = loops.compare(repository, env=SYSTEM)
    assert report["verdict"] == "regressed", report["failures"]
    return report["blame"][0]["file"], report["blame"][0]["line"]


@pytest.mark.slow
def test_make_with_a_program_as_its_target(repository):
    makefile = ("CFLAGS = -O0 -s -Iinclude\nall: tool\ntool speed_bench: main.c work.c\n"
                "\t$(CC) $(CFLAGS) -o $@ $^\nbench-clean:\n\trm speed_bench\n")
    assert names(init(repository, {**C_FILES, "Makefile": makefile})) == ["speed_bench"]
    assert blamed(repository, {"work.c": MORE_WORK}) == ("work.c", 8)


def test_make_with_a_target_that_runs_programs(repository):
    makefile = ("tool: main.c work.c\n\t$(CC) -Iinclude -o $@ $^\n"
                "bench: tool input\n\t@echo Running\n\t./tool 'a: b' < input\n\tN=1 ./tool\n")
    recipe = init(repository, {**C_FILES, "Makefile": makefile, "input": ""})

    assert recipe["build"].endswith(" tool\n")
    assert recipe["benchmarks"] == [{"name": "bench", "run": "./tool 'a: b' < input"},
                                    {"name": "bench-2", "run": "N=1 ./tool"}]


CMAKE = ("cmake_minimum_required(VERSION 3.16)\nproject(w C)\ninclude_directories(include)\n"
         "add_executable(bench main.c work.c)\n")
RULE = "bench: main.c work.c\n\t$(CC) $(CFLAGS) -Iinclude -o $@ $^\n"


@pytest.mark.parametrize("name, text, before, after", [
    ("Makefile", "CFLAGS = -O2\n" + RULE, "-O2", ""),
    ("Makefile", "CFLAGS = -s -O2 -s\n" + RULE, "-O2", "-O0"),
    ("Makefile", "CC = cc -O2\n" + RULE, "-O2", "-O0"),
    ("Makefile", "#C = cc -O0\n" + RULE, "#C", "CC"),
    ("Makefile", "CC = cc -O2\nCOPY := $(CC)\n" + RULE.replace("CC", "COPY"), "-O2", "-O0"),
    ("CMakeLists.txt", CMAKE + 'set(CMAKE_C_FLAGS_RELEASE "-O2")\n', "-O2", "-O0"),
    pytest.param("meson.build", "project('w', 'c', default_options: ['optimization=2'])\n"
                 "executable('bench', 'main.c', 'work.c', include_directories: 'include')\n",
                 "=2", "=0", marks=pytest.mark.slow),
], ids=["dropped", "beside -s", "in CC", "a first CC", "a copied CC", "cmake", "meson"])
@pytest.mark.without_llvm
def test_a_draft_does_not_hide_a_patch_to_the_projects_flags(repository, name, text, before, after):
    init(repository, {**C_FILES, name: text})
    assert blamed(repository, {name: text.replace(before, after)})[0] == name


@pytest.mark.without_llvm
def test_a_draft_does_not_hide_a_patch_to_a_folders_compiler(repository):
    rule = "CC = cc -O2\nsums:\n\t$(CC) -I../include -o $@ ../main.c ../work.c\n"
    init(repository, {**C_FILES, "Makefile": "all:\n\t$(MAKE) -C bench\n", "bench/Makefile": rule})
    assert blamed(repository, {"bench/Makefile": rule.replace("-O2", "-O0")})[0] == "bench/Makefile"


@pytest.mark.parametrize("start, more", [
    ("CC = cc -O2\n", "CC += -O0"), ("CFLAGS = -O0\n", "CFLAGS += -fprofile-arcs"),
    ("CFLAGS = -O2 -s\n", "CFLAGS += -O0"),
    ("CC = cc -O2\nCOPY := $(CC)\ntool:\n\t$(COPY) -c main.c\n", "CC += -O0"),
    ("CFLAGS = -O0\nCOPY := $(CFLAGS)\ntool:\n\tcc $(COPY) -c main.c\n",
     "CFLAGS += -fprofile-arcs"),
], ids=["compiler", "flags", "beside -s", "a copied compiler", "copied flags"])
@pytest.mark.without_llvm
def test_a_draft_does_not_hide_a_patch_for_one_target(repository, start, more):
    makefile = start + RULE
    init(repository, {**C_FILES, "Makefile": makefile})
    repository.commit({})
    repository.write({"Makefile": f"{makefile}bench: {more}\n"})
    assert loops.compare(repository, env=SYSTEM)["verdict"] == "regressed"


@pytest.mark.parametrize("makefile", [
    "COMPILE := $(CC) -O2\n" + RULE.replace("CC", "COMPILE"),
    "ifndef DEBUG\n  CFLAGS += -O2 -Wl,-s\nendif\n" + RULE,
], ids=["a copied compiler", "a linker that strips"])
@pytest.mark.without_llvm
def test_a_draft_gives_lines(repository, makefile):
    init(repository, {**C_FILES, "Makefile": makefile})
    assert blamed(repository, {"work.c": MORE_WORK}) == ("work.c", 8)


def test_cmake_keeps_the_debug_information_that_a_release_strips(repository):
    strips = "target_link_options(bench PRIVATE $<$<CONFIG:Release>:-s>)\n"
    recipe = init(repository, {**C_FILES, "CMakeLists.txt": CMAKE + strips})
    assert "RelWithDebInfo" in recipe["build"]


@pytest.mark.parametrize("files", [
    {"Makefile": "CC = cc -Iinclude -DQ='\"q\"'\nCFLAGS = -O0\nbench: main.c work.c\n"
                 "\t$(CC) $(CFLAGS) -o $@ $^\n"},
    {"Makefile": "CFLAGS = -O2 -Iinclude -DQ='\"}\"'\nbench: main.c work.c\n"
                 "\t$(CC) $(CFLAGS) -o $@ $^\n"},
    {"Makefile": "CC = cc -O2 -Iinclude\nbench: main.c work.c\n\t$(CC) $(CFLAGS) -o $@ $^\n"},
    {"Makefile": "CFLAGS = -O2\nALL := $(CFLAGS) -Wall\n" + RULE.replace("CFLAGS", "ALL")},
    {"CMakeLists.txt": CMAKE},
], ids=["make", "make with flags", "make with options in CC", "make with copied flags", "cmake"])
def test_a_draft_heeds_the_variables_of_a_variant(repository, files):
    recipe = init(repository, {**C_FILES, **files})
    recipe["variants"] = [{"name": "own", "env": {"CC": "gcc -DOWN", "CFLAGS": "-Os"}}]
    check = "#if !defined OWN || !defined __OPTIMIZE_SIZE__\n#error overridden\n#endif\n"
    repository.commit({"tare.yml": yaml.safe_dump(recipe), "work.c": check + C_FILES["work.c"]})
    assert loops.compare(repository)["failures"] == []


def test_make_with_a_folder_of_benchmarks(repository):
    recipe = init(repository, {
        **C_FILES, "Makefile": "work.o: CFLAGS += -Iinclude\nall: work.o\n",
        "tests/bench/Makefile": "sums:\n\t$(CC) -o $@ ../../main.c ../../work.o\n",
    })
    assert recipe["benchmarks"] == [{"name": "sums", "run": "./tests/bench/sums"}]


@pytest.mark.slow
def test_cmake_with_google_benchmark_behind_an_option(repository):
    recipe = init(repository, {**C_FILES, "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.16)
project(w C CXX)
option(W_BUILD_BENCHMARKS "" OFF)
add_library(work work.c)
target_include_directories(work PRIVATE include)
add_executable(tool main.c)
if(W_BUILD_BENCHMARKS)
  add_executable(micro micro.cc)
  target_link_libraries(micro work benchmark)
endif()
""", "micro.cc": """\
#include <benchmark/benchmark.h>
extern "C" long work();
static void BM_Work(benchmark::State &state) { for (auto _ : state) work(); }
BENCHMARK(BM_Work);
BENCHMARK_MAIN();
"""})
    assert [(each["name"], each["harness"]) for each in recipe["benchmarks"]] == [
        ("micro", "google-benchmark")]
    assert blamed(repository, {"work.c": MORE_WORK}) == ("work.c", 8)


@pytest.mark.slow
def test_meson(repository):
    recipe = init(repository, {**C_FILES, "meson.build": """\
project('w', 'c')
if get_option('x11')
  error('No X11. Do without it by -Dx11=false.')
endif
if get_option('benchmarks').enabled()
  tool = executable('tool', 'main.c', 'work.c', include_directories: 'include')
  benchmark('sum it', tool, args: ['a b'], env: {'N': '1'})
endif
""", "meson_options.txt": """\
option('benchmarks', type: 'feature', value: 'disabled')
option('x11', type: 'boolean')
"""})
    assert names(recipe) == ["sum it"]
    assert "N=1 /tare/src/build/tool 'a b'" in recipe["benchmarks"][0]["run"]
    assert blamed(repository, {"work.c": MORE_WORK}) == ("work.c", 8)


@pytest.mark.slow
def test_a_cargo_workspace(repository):
    library = ("pub fn work(n: u64) -> u64 {\n    let mut sum = 0;\n"
               "    for i in 0..n { sum += unsafe { std::ptr::read_volatile(&i) }; }\n    sum\n}\n")
    recipe = init(repository, {
        "Cargo.toml": "[workspace]\nmembers = ['w']\n",
        "w/Cargo.toml": "[package]\nname = 'w'\nversion = '0.1.0'\nedition = '2018'\n"
                        "[features]\nmore = []\n"
                        "[[bench]]\nname = 'sum'\nharness = false\nrequired-features = ['more']\n",
        "w/src/lib.rs": library,
        "w/benches/sum.rs": 'fn main() { std::fs::read("src/lib.rs").unwrap(); w::work(200000); }',
    })
    assert names(recipe) == ["sum"] and "fetch" not in recipe

    more = "    for j in 0..n { sum ^= unsafe { std::ptr::read_volatile(&j) }; }\n    sum\n"
    assert blamed(repository, {"w/src/lib.rs": library.replace("    sum\n", more)}) == (
        "w/src/lib.rs", 4)


@pytest.mark.slow
def test_a_go_library_without_benchmarks_builds(repository):
    recipe = init(repository, {"go.mod": "module example.org/p\n", "p.go": "package p\n"})
    assert recipe["build"] == "go build ./..."


@pytest.mark.slow
def test_go(repository):
    test = 'package p\nimport "testing"\nfunc BenchmarkNothing(b *testing.B) {}\n'
    recipe = init(repository, {
        "go.mod": "module example.org/p\n", "Makefile": "bench:\n\tgo test -bench .\n",
        "a/p/p_test.go": test, "vendor/v/v_test.go": test, "q/q_test.go": "package q\n",
        "w/p_test.go": test + "var _ = onlyOnWindows\n",
        "n/go.mod": "module n\nrequire example.org/m v1.0.0\nreplace example.org/m => ./missing\n",
        "n/p_test.go": test.replace("\n", '\nimport _ "example.org/m"\n', 1),
    })
    assert "fetch" not in recipe
    assert "could not be fetched" in (repository.path / "tare.yml").read_text()
    assert [(each["name"], each["harness"]) for each in recipe["benchmarks"]] == [("p", "go")]


@pytest.mark.slow
def test_python_with_its_package_under_src(repository):
    recipe = init(repository, {
        "pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--benchmark-skip --cov'\n",
        "src/w.py": "def work(): pass\n",
        "tests/test_other.py": "def test_a(): pass\n",
        "tests/test_w.py": "import w\ndef test_work(\n    benchmark,\n):\n    benchmark(w.work)\n",
    })
    [benchmark] = recipe["benchmarks"]
    assert benchmark["harness"] == "pytest-benchmark" and "test_other" not in benchmark["run"]


def test_a_benchmark_that_fails_is_commented_out_with_the_cause(repository):
    source = '#include <stdio.h>\nint main(void) { puts("usage: bench FILE"); return 2; }\n'
    recipe = init(repository, {"bench.c": source, "Makefile": "bench: bench.c\n"})

    assert recipe["benchmarks"] is None
    assert "status 2: usage: bench FILE" in (repository.path / "tare.yml").read_text()


@pytest.mark.parametrize("name, source", [
    ("bench.c", "int main(void) {}\n"),
    ("bench.cc", '#include <iostream>\nint main() { std::cout << "usage: bench FILE\\n"; }\n'),
], ids=["c", "c++"])
def test_a_benchmark_that_does_nothing_is_commented_out(repository, name, source):
    recipe = init(repository, {name: source, "Makefile": f"bench: {name}\n"})

    assert recipe["benchmarks"] is None
    assert "only starts and ends" in (repository.path / "tare.yml").read_text()


def test_a_benchmark_that_does_not_build_costs_no_other(repository):
    recipe = init(repository, {**C_FILES, "other.c": "#include <no_such_library.h>\n",
                               "CMakeLists.txt": CMAKE + "add_executable(bench_other other.c)\n"})

    assert names(recipe) == ["bench"] and recipe["build"].endswith("--target bench\n")
    assert "does not build" in (repository.path / "tare.yml").read_text()


def test_a_build_that_fails_is_written_and_explained(repository):
    repository.commit({"Makefile": "all:\n\t@echo no such library; false\n"})
    done = tare("init", cwd=repository.path)
    assert done.returncode == 3 and "no such library" in done.stdout
    assert "build: make" in (repository.path / "tare.yml").read_text()


def test_a_later_kind_that_fails_does_not_replace_one_that_builds(repository):
    recipe = init(repository, {**C_FILES, "CMakeLists.txt": CMAKE.replace("bench", "tool"),
                               "Makefile": "all:\n\tno-such-builder\n"})
    assert "cmake --build" in recipe["build"]


def test_a_makefile_that_is_up_to_date_is_not_made_again(repository):
    remade = "Makefile: Makefile.in\n\techo '$$(error made again)' > $@\n"
    recipe = init(repository, {**C_FILES, "Makefile": RULE + remade, "Makefile.in": ""})
    assert names(recipe) == ["bench"]


def test_a_recipe_is_replaced_only_by_force(repository):
    repository.commit({"tare.yml": "# Mine\n", "docs/a": ""})
    below = repository.path / "docs"

    assert "--force" in tare("init", cwd=below).stderr
    assert "benchmarks:" in tare("init", "--print", cwd=below).stdout
    assert "unknown kind" in tare("init", "--force", "--kind", "ant", cwd=below).stderr
    assert repository.git("status", "--porcelain") == ""

    assert tare("init", "--force", cwd=below).returncode == 0
    assert repository.git("status", "--porcelain") == " M tare.yml\n"


def test_doctor_passes_a_sound_project(project):
    done = tare("doctor", cwd=project.path)
    assert done.returncode == 0, done.stdout

    good = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("ok")]
    assert {"sandbox", "translator", "valgrind", "llvm-mca", "tare.yml"} <= set(good)


@pytest.mark.parametrize("recipe, advice", [
    ("\nbiuld: make\n", "line 2"),
    ("build: make\n", "lists no benchmarks"),
    (loops.recipe(build="cd . && A='b c' zig build")["tare.yml"], "has no zig; install it"),
    (loops.recipe(variants=[{"name": "z", "build": "zig build"}])["tare.yml"], "has no zig"),
])
def test_doctor_finds_faults_in_the_recipe(project, recipe, advice):
    project.write({"tare.yml": recipe})
    done = tare("doctor", cwd=project.path)
    assert done.returncode == 3 and advice in done.stdout


def test_doctor_says_how_to_allow_user_namespaces_and_goes_on(project, open_folder):
    stand_in = open_folder / "bwrap"
    stand_in.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\n")
    stand_in.chmod(0o755)
    (open_folder / "git").symlink_to(shutil.which("git"))

    done = tare("doctor", cwd=project.path, env={"PATH": open_folder})
    assert done.returncode == 3 and "apparmor_restrict_unprivileged_userns=0" in done.stdout
    assert "apt-get install valgrind" in done.stdout and "ok    tare.yml" in done.stdout


def test_doctor_does_without_llvm(project):
    done = tare("doctor", cwd=project.path, env={"TARE_LLVM_MCA": "/nowhere"})
    assert done.returncode == 0 and "note  llvm-mca" in done.stdout
