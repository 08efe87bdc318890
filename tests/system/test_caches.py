"""What is reused between reports, and that reuse never changes one."""

import shutil
import subprocess

import pytest

from tests.service import Daemon
from tests.system.loops import BUILD, MAIN, compare, recipe, row, turns

pytestmark = pytest.mark.without_llvm


def size_of(folder):
    """An ordinary user's du complains of the overlays' closed, empty work folders."""
    return int(subprocess.run(["du", "-sB1", folder], capture_output=True).stdout.split()[0])


def test_the_base_is_built_and_counted_once(project):
    project.write(turns(1_100_000))
    first = compare(project)
    project.write(turns(1_200_000))
    second = compare(project)
    fresh = compare(project, "--fresh")

    assert [row(each)["base_reused"] for each in (first, second, fresh)] == [False, True, False]
    assert "building the base" not in second["progress"]
    assert "building the base" in fresh["progress"]
    assert (row(second)["base"], row(second)["head"]) == (row(fresh)["base"], row(fresh)["head"])


def test_a_merged_tree_is_a_known_base(project):
    project.write(turns(1_100_000))
    compare(project)
    project.commit({})
    project.write(turns(1_200_000))
    assert row(compare(project))["base_reused"]


def test_a_result_from_a_layer_that_another_tree_wrote_is_measured_again(project):
    for count in (1_100_000, 1_200_000):
        project.write(turns(count))
        compare(project)

    project.commit({})
    project.write(turns(1_300_000))
    assert not row(compare(project))["base_reused"]


def test_a_result_taken_over_from_an_untrusted_base_is_measured_again(project):
    project.git("checkout", "-q", "-b", "stranger")
    project.commit({"new": ""})
    project.write({"new": None})
    assert row(compare(project, "--base", "stranger"))["reused"]

    project.git("checkout", "-qf", "main")
    project.write({"README": "Other.\n"})
    assert not row(compare(project))["base_reused"]


@pytest.mark.case("another libc")
def test_another_toolchain_is_another_environment(project, tmp_path):
    library = tmp_path / "toolchain" / "lib" / "libc.so.6"
    library.parent.mkdir(parents=True)
    project.write({"README": "Other.\n"})

    reports = []
    for content in ("one build", "another build"):
        library.write_text(content)
        reports.append(compare(project, "--mount", tmp_path / "toolchain"))

    assert reports[0]["environment"] != reports[1]["environment"]
    assert not row(reports[1])["base_reused"]


def test_the_head_reuses_the_bases_objects_and_cannot_write_them(project):
    stored = "find /run/tare/ccache/shared -type f ! -name CACHEDIR.TAG | grep -q ."
    hit = f"CCACHE_LOGFILE=log cc -O1 -g -c main.c && grep -q remote_storage_hit log && {stored}"
    project.write(recipe(build=f"{hit} && ! touch /run/tare/ccache/shared/mine && {BUILD}"))

    report = compare(project)
    assert (report["verdict"], report["failures"]) == ("unchanged", [])


def test_an_untrusted_base_cannot_write_the_shared_cache(project):
    project.git("checkout", "-q", "-b", "stranger")
    project.commit(recipe(build=f"! touch /run/tare/ccache/shared/mine && {BUILD}"))
    project.write({"README": "Other.\n"})
    assert compare(project, "--base", "stranger")["verdict"] == "unchanged"


@pytest.mark.parametrize("name, before, after", [
    ("new/turns.h", "", ""),
    ("asked", "", ""),
    ("template", "cp template new/turns.h;", ""),
    ("template", "cp template new/turns.h;", "; rm -f new/turns.h"),
    ("template", "test -e template && ln -s ../template new/turns.h;", ""),
    ("template", "rm -r new; ln -s /dev/shm new; cp template new/turns.h;", ""),
    ("template", "test -e template && mkdir /tmp/new && cp template /tmp/new/turns.h;", ""),
], ids=["added", "asked for", "generated", "passing", "linked", "in memory", "in a new folder"])
def test_a_new_header_that_hides_an_old_one_is_compiled(project, name, before, after):
    old = ('#if __has_include("../asked")\n#define TURNS 2000000\n'
           '#else\n#define TURNS 1000000\n#endif\n')
    build = BUILD.replace("-c", "-I/tmp/new -Inew -Iold -c")
    project.commit({"turns.h": None, "old/turns.h": old, "new/.keep": "",
                    **recipe(build=f"({before} {build} {after})")})
    project.write({name: turns(2_000_000)["turns.h"]})
    assert compare(project)["verdict"] == "regressed"


@pytest.mark.parametrize("cc", ["cc", "ccache /usr/lib/ccache/cc"])
def test_only_files_that_can_see_the_patch_are_preprocessed(project, cc):
    log = "/dev/shm/tare-caches/log"
    build = (f"(for c in main.c other.c; do {cc} -time={log} -c $c; done; "
             f"grep cc1 {log} | grep -oE ' [a-z]+[.]c ' | uniq >ran)")
    project.commit({"other.c": '#warning old\n#include "other.h"\n', "other.h": "int other;\n",
                    **recipe('grep -q 1000000 turns.h || { cat ran; false; }', build)})
    project.write(turns(2_000_000))

    [failure] = compare(project)["failures"]
    assert failure["log"].split() == ["main.c"]


def test_a_builds_own_settings_for_ccache_hide_nothing(project):
    settings = "CCACHE_DIRECT=1 CCACHE_NOCPP2=1 CCACHE_SLOPPINESS=file_stat_matches"
    project.commit(recipe(build=f"{settings} {BUILD}"))
    project.write(turns(2_000_000))
    assert compare(project)["verdict"] == "regressed"


@pytest.mark.parametrize("directive", [".include ", ".incbin\\t", '.inc" "bin '])
def test_a_file_that_the_assembler_reads_is_read_again(project, directive):
    header = f'__asm__(".data; size: {directive}\\"size\\"; .byte 0; .text");\n'
    header += "extern char size[];\n#define TURNS atol(size)\n"
    content = '.ascii "{}"\n' if "include" in directive else "{}"
    project.commit({"turns.h": header, "size": content.format(100000)})
    project.write({"size": content.format(200000)})
    assert compare(project)["verdict"] == "regressed"


@pytest.mark.parametrize("name, text", [
    ("made.c", '__asm__(".data; .globl size; size: .INCLUDE \\"size\\"; .text");'),
    ("made.s", '.data; .globl size; size: .include "size"'),
], ids=["c", "assembly"])
def test_so_is_one_that_a_generated_source_names(project, name, text):
    build = f"cp template {name} && cc -c {name} && {BUILD} made.o"
    project.commit({"turns.h": "extern long size;\n#define TURNS size\n", "template": text + "\n",
                    "size": ".quad 100000\n", **recipe(build=build)})
    project.write({"size": ".quad 200000\n"})
    assert compare(project)["verdict"] == "regressed"


@pytest.mark.parametrize("compiler, options", [
    ("ccache ./wrapper", "-O{}"),
    ("cp wrapper gcc; PATH=$PWD:$PATH ccache /usr/lib/ccache/gcc", "-O{}"),
    ("cc -specs=options", "*cc1_options:\n+ -O{}\n"),
    ("cc -B./", "-O{}"),
    ("echo -B./ > arguments && cc @arguments", "-O{}"),
], ids=["wrapper", "behind ccache", "specs", "pass", "file"])
def test_a_part_of_the_compiler_in_the_tree_is_not_known_by_its_size(project, compiler, options):
    source = "int main(void) { for (int i = 0; i < 1000000; i++) continue; }\n"
    for name, real in [("wrapper", "/usr/bin/cc"),
                       ("cc1", "$(env -i /usr/bin/cc -print-prog-name=cc1)")]:
        project.write({name: f'#!/bin/sh\nexec {real} $(cat options) "$@"\n'})
        (project.path / name).chmod(0o755)
    project.commit({"main.c": source, "options": options.format(2),
                    **recipe(build=f"{compiler} -c main.c && cc -o main main.o")})
    project.write({"options": options.format(0)})
    assert compare(project)["verdict"] == "regressed"


def test_nor_is_an_assembler_in_the_tree(project):
    script = '#!/bin/sh\nexec /usr/bin/as --defsym SIZE={} "$@"\n'
    header = '__asm__(".data; size: .quad SIZE; .text");\nextern long size;\n#define TURNS size\n'
    project.write({"as": script.format(100000)})
    (project.path / "as").chmod(0o755)
    project.commit({"turns.h": header, **recipe(build=f"PATH=$PWD:$PATH; {BUILD}")})
    project.write({"as": script.format(200000)})
    assert compare(project)["verdict"] == "regressed"


def test_a_precompiled_header_is_not_known_by_the_text_that_it_stands_for(project):
    build = f"(cc -O1 -g -x c-header tuned.h -o turns.h.gch; {BUILD})"
    source = '#include "turns.h"\n' + MAIN.replace('#include "turns.h"', "")
    project.commit({"main.c": source, "tuned.h": turns(1_000_000)["turns.h"],
                    **recipe(build=build)})
    project.write({"tuned.h": turns(2_000_000)["turns.h"]})
    assert compare(project)["verdict"] == "regressed"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("clang++-19"), reason="needs clang 19")
def test_a_module_that_is_imported_is_read_again(project):
    module = "export module turns;\nexport constexpr long turns = {};\n"
    source = "import turns;\nint main() { for (long i = 0; i < turns; i++) continue; }\n"
    build = ("C='clang++-19 -std=c++20'; $C --precompile turns.cppm -o turns.pcm && "
             "$C -fprebuilt-module-path=. -c main.cc && "
             "$C -c turns.pcm && cc -o main main.o turns.o")
    project.commit({"turns.cppm": module.format(100000), "main.cc": source, **recipe(build=build)})
    project.write({"turns.cppm": module.format(200000)})
    assert compare(project)["verdict"] == "regressed"


def test_the_cache_keeps_to_its_limit(project, tmp_path):
    for number in range(3):
        project.commit(recipe(build=f"{BUILD} && head -c 3000000 /dev/zero > big{number}"))
        project.write({"README": f"Take {number}.\n"})
        assert compare(project, "--limit", "cache=5M")["verdict"] == "unchanged"

    assert 3_000_000 < size_of(tmp_path / "cache") < 5 * 2**20


def test_a_job_starts_again_if_a_toolchain_changes_under_it(project, tmp_path):
    kit = tmp_path / "kit"
    kit.mkdir()
    project.commit(recipe(build=f"until test -e {kit}/new; do sleep 0.05; done; {BUILD}"))
    project.write({"README": "Spins on.\n"})

    with Daemon(tmp_path / "log", "compare", "--repo", project.path, "--mount", kit, env={}) as job:
        job.await_line("building the base")
        (kit / "new").touch()
        assert job.process.wait(600) == 0

    assert job.log.count("building the base") == 2
    assert "building" not in compare(project, "--mount", kit)["progress"]
