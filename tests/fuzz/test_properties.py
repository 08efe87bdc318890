"""What `make fuzz` checks, on the same few changes to each target's seeds every time."""

import subprocess

import pytest

from tests.fuzz.seeds import TARGETS, write_seeds
from tests.support import BUILD

TRIES = 300
FEWER_TRIES = {"api": 60, "apply": 30}


@pytest.mark.parametrize("target", TARGETS)
def test_properties_hold(target, tmp_path):
    last, tries = tmp_path / "last", FEWER_TRIES.get(target, TRIES)
    done = subprocess.run(
        [BUILD / "tests" / "fuzz" / "seeded", target, str(tries), last,
         *write_seeds(target, tmp_path)],
        capture_output=True, errors="replace",
    )
    assert done.returncode == 0, f"{done.stderr}\nThe input was {last.read_bytes()!r}"
