import tempfile
from pathlib import Path

import pytest

from tests.forges.fixtures import demo, forge  # noqa: F401
from tests.system import loops


@pytest.fixture
def project(repository):
    """The looping project, committed on main."""
    repository.commit(loops.FILES)
    return repository


@pytest.fixture
def open_folder():
    """A folder that any user can reach, also while /tmp is hidden."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)
