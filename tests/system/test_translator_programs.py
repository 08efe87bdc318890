"""Whole programs behave under the translator as they do natively, or are refused by name."""

import os
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from tests.support import TARE
from tests.translator.runs import (BARE, FIXED, HERE, build, directly, natively, needs_translator,
                                   translated)

pytestmark = [needs_translator, pytest.mark.xdist_group("translator programs")]

HOSTED = HERE / "hosted"
DATA_SEGMENT, FRAME_INDEX = (1, 6), (0x6474e550, 4)  # Their types and flags.
LINKINGS = {"pie": ["-pie"], "fixed": ["-no-pie"], "static": FIXED, "static-pie": ["-static-pie"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for name in ("behaves", "refused"):
        build(HOSTED / f"{name}.c", folder)
    for factor in (2, 3):
        build(HOSTED / "plugin.c", folder, "-shared", "-fpic", f"-DFACTOR={factor}",
              name=f"plugin{factor}.so")
    return folder


def assert_behaves(*command, **options):
    expected = natively(*command, **options)
    run = translated(*command, flags=[], **options)

    assert expected.output, expected.errors
    assert run == expected and run.instructions > 0, run.errors
    return run


@pytest.mark.parametrize("scene", [
    "long_jumps", "contexts", "libraries", "parallel_threads", "many_threads",
    "leaves_threads_running", "locks_with_owners", "spawns", "kills", "interrupted_calls",
    "memory", "knows_itself",
])
def test_scenes(scene, folder):
    assert assert_behaves("./behaves", scene, cwd=folder).output.endswith(b"done\n")


@pytest.mark.parametrize("linking", LINKINGS)
def test_exceptions_however_linked(linking, tmp_path):
    assert_behaves(build(HOSTED / "exceptions.cc", tmp_path, *LINKINGS[linking]))


def test_every_thread_is_counted(folder):
    less, more = (translated(folder / "behaves", "many_threads", turns) for turns in (10000, 60000))

    assert more.instructions - less.instructions == pytest.approx(1000 * 2 * 50000, rel=0.002)


def test_counts_outlast_clearing_the_code_cache(folder):
    less, more = (translated(folder / "behaves", "endless_rewriting", turns, flags=[])
                  for turns in (10**9, 2 * 10**9))

    assert more.output == b"done\n", more.errors
    assert more.instructions - less.instructions == pytest.approx(2 * 2 * 10**9, abs=2000)


def test_asynchronous_signals_add_only_their_handlers(tmp_path):
    program = build(HERE / "ticking.c", tmp_path, *BARE, *FIXED)
    calm, ticking = translated(program, "calm"), translated(program)
    total, ticks = ticking.output.split()

    assert total == natively(program).output.split()[0] and int(ticks, 16) > 100
    assert ticking.instructions == calm.instructions + 4 * int(ticks, 16)


def test_scripts_and_their_interpreters(tmp_path):
    scripts = {
        "inner": '#!/bin/sh  -e \necho "$0" "$@"\n',
        "outer": f"#!{tmp_path}/inner one two\n",
        "bare": "echo no first line\n",
    }
    for name, text in scripts.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    assert_behaves("./outer", "three", cwd=tmp_path)
    assert_behaves("sh", "-c", "./outer 3; ./bare; ./missing; echo $?", cwd=tmp_path)
    assert translated("./bare", cwd=tmp_path).output == b"no first line\n"


def test_an_interpreter_whose_name_is_cut_short_is_not_run(tmp_path):
    cut = "./" + "a" * 251
    (tmp_path / cut).symlink_to("/bin/echo")
    for name, rest in {"whole": "\n", "spaced": " one\n", "longer": "a\n"}.items():
        (tmp_path / name).write_text(f"#!{cut}{rest}echo by the shell\n")
        (tmp_path / name).chmod(0o755)

    run = assert_behaves("sh", "-c", "./whole; ./spaced; ./longer", cwd=tmp_path)
    assert run.output == b"./whole\n./spaced\nby the shell\n"


@pytest.mark.parametrize("length", [5, 6])
def test_a_chain_of_scripts_is_as_long_as_the_kernel_allows(length, tmp_path):
    (tmp_path / "0").symlink_to("/bin/echo")
    for link in range(1, length + 1):
        (tmp_path / str(link)).write_text(f"#!./{link - 1}\n")
        (tmp_path / str(link)).chmod(0o755)

    run = assert_behaves("sh", "-c", f"./{length} || echo refused", cwd=tmp_path)
    assert run.output == (b"./1 ./2 ./3 ./4 ./5\n" if length == 5 else b"refused\n")


def damage(program, segment, field, added, folder):
    content = bytearray(program.read_bytes())
    place = content.index(struct.pack("<II", *segment), 64) + field
    struct.pack_into("<Q", content, place, struct.unpack_from("<Q", content, place)[0] + added)

    damaged = folder / "damaged"
    damaged.write_bytes(content)
    damaged.chmod(0o755)
    return damaged


def test_an_index_of_functions_past_the_files_end_is_done_without(tmp_path):
    damaged = damage(Path("/bin/echo"), FRAME_INDEX, 8, 1 << 30, tmp_path)
    run, *_ = directly(tmp_path, "--profile", "--calls", "--", damaged, "done")
    assert (run.status, run.output) == (0, b"done\n")


@pytest.mark.parametrize("field, added", [
    pytest.param(8, 1 << 30, id="past the file's end"),
    pytest.param(8, 8, id="askew in its page"),
    pytest.param(32, 1 << 20, id="larger in the file than in memory"),
    pytest.param(40, (1 << 64) - (1 << 20), id="around the end of the addresses"),
])
def test_a_segment_that_the_kernel_would_not_map_is_refused(field, added, folder, tmp_path):
    run = translated(damage(folder / "behaves", DATA_SEGMENT, field, added, tmp_path))
    assert run.instructions == 0 and "could not map the program" in run.errors


def test_a_command_that_cannot_start(tmp_path):
    (tmp_path / "text").touch()

    assert translated("no-such-command").status == 127
    assert translated(tmp_path / "text").status == 126


def test_the_loader_variables_reach_only_the_program(folder):
    variables = {**os.environ, "LD_PRELOAD": str(folder / "plugin2.so"),
                 "ASAN_OPTIONS": "verify_asan_link_order=0"}  # tare may be built with it.

    assert_behaves("sh", "-c", "grep -m1 -o plugin2.so /proc/self/maps", env=variables)


@pytest.mark.parametrize("scene, reason", [
    ("old_system_call", "32-bit system call"),
    ("sets_gs", "GS register"),
    ("traces", "ptrace"),
    ("maps_over_translator", "addresses that the translator needs"),
    ("opens_own_memory", "through /proc"),
    ("steps_itself", "single-steps itself"),
])
def test_refusals(scene, reason, folder):
    run = translated("sh", "-c", f"./refused {scene}; true", cwd=folder)

    assert run.status != 0 and run.instructions == 0 and reason in run.errors


def test_a_sanitizer_is_refused(tmp_path):
    run = translated(build(HOSTED / "exceptions.cc", tmp_path, "-fsanitize=address"))

    assert run.instructions == 0 and "uses a sanitizer" in run.errors


def test_a_process_killed_from_outside_is_not_dropped(folder):
    command = [TARE, "count", "--", "sh", "-c", "./refused awaits_death; true"]
    with subprocess.Popen(command, cwd=folder, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        os.kill(int(process.stdout.readline()), signal.SIGKILL)
        _, errors = process.communicate()

    assert process.returncode != 0 and "killed by SIGKILL" in errors
