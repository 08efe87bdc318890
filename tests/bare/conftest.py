import os
import tempfile
from pathlib import Path

import pytest

from tests.bare.machine import Machine, bootstrap
from tests.support import EXAMPLE


@pytest.fixture(scope="session")
def place():
    assert os.geteuid() == 0, "making a bare system needs root"
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as folder:
        Path(folder).chmod(0o755)
        bootstrap(Path(folder, "base"))
        yield Path(folder)


@pytest.fixture(scope="module")
def machine(place, request):
    """One for each file, whose tests are steps that follow each other."""
    machine = Machine(place / "base", place / request.path.stem)
    try:
        machine.receive(EXAMPLE, "example")
        yield machine
    finally:
        machine.close()
