"""Runs each case of the cmocka programs beside this file as a test of its own."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.support import BUILD

CASES = [
    (source.stem, case)
    for source in sorted(Path(__file__).parent.glob("test_*.c"))
    for case in re.findall(r"cmocka_unit_test\w*\(\s*(\w+)", source.read_text())
]


@pytest.mark.parametrize("program, case", CASES)
def test_unit(program, case, tmp_path):
    done = subprocess.run(
        [BUILD / "tests" / "unit" / program, case],
        cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace",
    )
    if f"[  SKIPPED ] {case}" in done.stdout:
        pytest.skip("this machine cannot run it")
    assert done.returncode == 0 and f"[       OK ] {case}" in done.stdout, done.stdout
