"""The same seed gives the same world and the same count, and another seed another world."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from tests.translator.runs import HERE, TRANSLATOR, build, directly, natively, needs_translator
from tests.translator.runs import translated

pytestmark = needs_translator

LUCKY_SCRIPTS = {
    "python": ["/usr/bin/python3", "-B", "-c",
               "import random, time; print(list({str(random.random()) for _ in range(9999)})[0],"
               "time.time(), id(object()))"],
    "perl": ["perl", "-e", "$h{rand()}++ for 1..9999; print((keys %h)[0], time, $$, \\%h)"],
    "lua": ["lua5.4", "-e", "t = {} for i = 1, 9999 do t['k' .. math.random(1e6)] = i end "
            "print(next(t), os.time(), os.clock(), t)"],
}


@pytest.fixture(scope="module")
def pinned(tmp_path_factory):
    return build(HERE / "hosted" / "pinned.c", tmp_path_factory.mktemp("pinned"), "-Wl,-z,now")


def test_the_seed_decides_all_luck(pinned):
    first, again, other = (
        translated(pinned, "luck", flags=["--seed", seed]).output.splitlines()[:-1]
        for seed in (1, 1, 2)
    )

    assert len(first) == 19 and first == again
    assert not set(first) & set(other)
    assert len({line.split()[1] for line in first}) >= 18


@pytest.mark.parametrize("language", LUCKY_SCRIPTS)
@pytest.mark.case("luck")
def test_counts_repeat_wherever_and_however_busy(language, tmp_path):
    command = LUCKY_SCRIPTS[language]
    first = translated(*command)

    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as load:
        try:
            profiled = translated(*command, flags=[])
            confined = translated(*command, preexec_fn=lambda: os.sched_setaffinity(
                0, [min(os.sched_getaffinity(0))]))
        finally:
            load.kill()

    assert first.status == 0 and first == profiled == confined
    assert first.instructions == profiled.instructions == confined.instructions
    assert translated(*command, flags=["--seed", 9]).output != first.output


def test_the_count_does_not_depend_on_the_translators_own_paths(tmp_path):
    summaries = []

    for folder in (tmp_path / "a", tmp_path / ("long" * 30)):
        folder.mkdir()
        (folder / "translator").write_bytes(TRANSLATOR.read_bytes())
        (folder / "translator").chmod(0o755)
        natively(folder / "translator", "--output", folder, "--", "env", *LUCKY_SCRIPTS["lua"])
        with open(folder / "summary", "rb") as summary:
            summaries.append(summary.read(8))

    assert summaries[0] == summaries[1] != bytes(8)


@pytest.mark.case("two CPUs")
def test_one_model_of_processor(pinned):
    shown = translated(pinned, "machine").output
    real = translated(pinned, "machine", flags=["--cpu", "native"]).output

    assert shown == b"avx2 1 avx512 0 fast_strings 0 cpus 2 2\ndone\n"
    assert real.split()[:6] == natively(pinned, "machine").output.split()[:6]


@pytest.mark.skipif(not Path("/lib64/ld-linux-x86-64.so.2").exists(), reason="asks glibc's loader")
def test_the_model_is_level_3():
    levels = translated("/lib64/ld-linux-x86-64.so.2", "--help").output

    assert b"x86-64-v3 (supported" in levels and b"x86-64-v4 (supported" not in levels


@pytest.mark.parametrize("scene", ["clocks", "clocks_of_others"])
def test_each_instruction_takes_a_nanosecond(scene, pinned):
    for flags in (["--quiet"], []):
        run = translated(pinned, scene, 1, flags=flags)
        assert run.output == b"done\n", run.errors


def test_another_rate_of_the_clock(pinned, tmp_path):
    run, *_ = directly(tmp_path, "--clock-rate", 3, "--", pinned, "clocks", 3)

    assert run.output == b"done\n", run.errors


def test_waits_really_wait_and_advance_the_clock_by_their_time_out(pinned):
    start = time.monotonic()
    run = translated(pinned, "waits")

    assert run.output == b"done\n", run.errors
    assert time.monotonic() - start >= 8 * 0.049


def test_a_sleeping_thread_adds_nothing_to_a_working_ones_time(pinned):
    run = translated(pinned, "sleeper")
    assert run.output == b"done\n", run.errors


def test_a_faster_clock_makes_timers_fire_sooner(tmp_path):
    command = ["perl", "-e", "$SIG{ALRM} = sub { print time - $^T; exit }; alarm 1000; sleep"]
    run, *_ = directly(tmp_path, "--clock-rate", 10000, "--", *command)

    assert 1000 <= int(run.output) < 1010


def test_a_faster_clock_shortens_waits(tmp_path):
    command = ["perl", "-e", "sleep 1000; select undef, undef, undef, 1000; print time - $^T"]
    run, *_ = directly(tmp_path, "--clock-rate", 10000, "--", *command)

    assert 2000 <= int(run.output) < 2010
