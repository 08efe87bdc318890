"""Fixtures for the tests of review systems."""

import time

import pytest

from tests.forges.gerrit import Gerrit
from tests.forges.github import GitHub
from tests.forges.gitlab import GitLab
from tests.forges.phorge import Phorge
from tests.forges.project import Project
from tests.forges.stand_in import SECRET, iso
from tests.service import eventually


def on(*systems):
    """Runs a test against those stand-ins, or against each."""
    return pytest.mark.parametrize("forge", systems or [GitHub, GitLab, Gerrit, Phorge],
                                   indirect=True)


def connect(server, forge, **settings):
    """Polls only if it is told to, so that a test sees what events do."""
    project = Project(server)
    forge.tare = server.nobody
    usual = {**forge.settings, "secret": SECRET, "poll_seconds": 900}
    project.system = project.connect(**usual | settings)
    if "poll_seconds" not in settings:
        eventually(lambda: any(one["kind"] == "poll" and one["due_at"] > iso(time.time() + 300)
                               for one in project.deliveries("waiting")))
    project.key = f"{forge.prefix}1"
    return project


@pytest.fixture
def forge(request):
    with getattr(request, "param", GitHub)() as stand_in:
        yield stand_in


@pytest.fixture
def demo(forge, server):
    project = connect(server, forge)
    assert project.system["state"] == "connected", project.system
    return project
