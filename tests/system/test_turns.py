"""Counts share the machine, and times are taken alone."""

import contextlib
import fcntl
import os
import subprocess
import uuid
from pathlib import Path

import pytest

from tests.service import eventually
from tests.support import TARE
from tests.system.loops import recipe

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

WAITING = "waiting for another job"


@contextlib.contextmanager
def comparing(repository, log):
    with open(log, "w") as progress:
        process = subprocess.Popen([TARE, "compare", "--repo", repository.path, "--fresh"],
                                   stdout=subprocess.DEVNULL, stderr=progress)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def counted_runs(mark):
    """The mark is in the arguments of each run's runner, which is its sandbox's first process."""
    found = 0
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            words = file.read_bytes()
            found += words.startswith(b"/run/tare/runner") and b"--seed" in words and mark in words
    return found


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is one processor")
def test_counts_run_side_by_side(repository, tmp_path):
    mark = uuid.uuid4().hex
    run = f": {mark}; if [ $$ -gt 5000000 ]; then exec sleep 600; fi; sleep 0.1"
    repository.commit(recipe(run, build=None))
    repository.write({"README": "Words.\n"})

    with comparing(repository, tmp_path / "log"):
        eventually(lambda: counted_runs(mark.encode()) >= 2 or None)


@pytest.mark.parametrize("lock, how, after", [
    ("door", fcntl.LOCK_EX, "running spin"),
    ("room", fcntl.LOCK_SH, "timing spin"),
], ids=["runs wait for a time", "times wait for a run"])
def test_workers_take_turns(repository, tmp_path, lock, how, after):
    repository.commit(recipe("true", build="true"))
    repository.write({"README": "Words.\n"})
    log = tmp_path / "log"
    (tmp_path / "cache" / "tare").mkdir(parents=True)
    other = open(tmp_path / "cache" / "tare" / lock, "w")
    fcntl.flock(other, how)

    with other, comparing(repository, log) as ours:
        eventually(lambda: WAITING in log.read_text() or None)
        assert after not in log.read_text()

        fcntl.flock(other, fcntl.LOCK_UN)
        assert ours.wait(300) == 0 and after in log.read_text()
