"""`tare count` with each engine that this machine has."""

import json
import shutil
import subprocess

import pytest

from tests.support import tare

WORK = 6_000_000

PROGRAM = """
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void *work(void *unused)
{
    long turns = 1000000, cell = 0;
    __asm__ volatile("1: mov %1, %%rax; add %1, %%rax; mov %%rax, %1; nop; dec %0; jnz 1b"
                     : "+r"(turns), "+m"(cell) : : "rax");
    return unused;
}

int main(int argc, char **argv)
{
    char *again[] = { argv[0], NULL };
    pthread_t thread;
    pid_t child;

    work(NULL);
    if (argc < 2)
        return 0;
    if (strcmp(argv[1], "thread") == 0 && pthread_create(&thread, NULL, work, NULL) == 0)
        pthread_join(thread, NULL);
    if (strcmp(argv[1], "fork") == 0 && fork() == 0)
        work(NULL);
    if (strcmp(argv[1], "vfork") == 0 && vfork() == 0)
        execv(argv[0], again);
    if (strcmp(argv[1], "spawn") == 0)
        posix_spawn(&child, argv[0], NULL, NULL, again, NULL);
    if (strcmp(argv[1], "exec") == 0)
        execv(argv[0], (char *[]){ argv[0], argv[2], NULL });
    return 0;
}
"""


@pytest.fixture(params=["auto", "valgrind"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("count")
    (folder / "work.c").write_text(PROGRAM)
    subprocess.run("gcc -O1 -g -pthread -o work work.c", shell=True, cwd=folder, check=True)
    return folder / "work"


def count(engine, tmp_path, *command):
    done = tare("count", "--engine", engine, "--json", tmp_path / "count.json", "--", *command)
    assert done.returncode == 0, done.stderr
    return json.loads((tmp_path / "count.json").read_text())


@pytest.mark.parametrize("how, times", [
    ("", 1), ("thread", 2), ("fork", 2), ("vfork", 2), ("spawn", 2), ("exec", 2), ("exec fork", 3),
])
@pytest.mark.case("threads and children")
def test_all_work_counts_once(engine, program, tmp_path, how, times):
    result = count(engine, tmp_path, program, *how.split())

    assert times * WORK < result["instructions"] < times * WORK + 1_000_000
    if result["engine"] != "perf":
        assert result["functions"][0]["function"] == "work"
        assert result["functions"][0]["instructions"] == pytest.approx(times * WORK, abs=30)


def test_streams_and_status_are_passed_on(engine):
    script = "cat; echo oh >&2; exit 5"
    done = tare("count", "--engine", engine, "--", "sh", "-c", script, stdin="in")
    assert (done.returncode, done.stdout) == (5, "in")
    assert done.stderr.startswith("oh\n") and " instructions (" in done.stderr


def test_a_death_by_signal_is_passed_on(engine):
    assert tare("count", "--engine", engine, "--", "sh", "-c", "kill -TERM $$").returncode == 143


def test_a_missing_command_is_named():
    done = tare("count", "--", "no-such-program")
    assert (done.returncode, done.stderr) == (127, "tare: no-such-program: command not found\n")
    assert tare("count").returncode == 2


def test_valgrind_refuses_a_count_with_a_process_missing(tmp_path):
    script = "mkfifo up never; (echo >up; read x <never) & read x <up; kill -KILL $!; wait"
    done = tare("count", "--engine", "valgrind", "--", "sh", "-c", script, cwd=tmp_path)
    assert done.returncode == 3 and "was killed before" in done.stderr


def test_perf_counts_or_says_why_not(program):
    done = tare("count", "--engine", "perf", "--", program)
    assert (done.returncode, "counter" in done.stderr) in [(0, False), (3, True)]


@pytest.mark.skipif(not shutil.which("callgrind_annotate"), reason="needs callgrind_annotate")
def test_callgrind_annotate_opens_the_profile(engine, program, tmp_path):
    profile = tmp_path / "profile"
    assert tare("count", "--engine", engine, "--profile", profile, "--", program).returncode == 0

    text = subprocess.check_output(["callgrind_annotate", profile], text=True)
    [line] = [line for line in text.splitlines() if "work.c:work" in line]
    costs = [int(word.replace(",", "")) for word in line.split() if word.replace(",", "").isdigit()]
    assert costs == pytest.approx([WORK, 2_000_000, 1_000_000, 1_000_000], abs=10)
