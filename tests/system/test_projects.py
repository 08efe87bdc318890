"""Lua's and zlib's patches through a real server, against their known answers."""

import pytest

from tests import known
from tests.support import sample_repository

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", known.PROJECTS)
def test_each_patch_has_its_known_outcome_and_line(samples, serve, tmp_path, name):
    server = serve("--workers", 1)
    repository = sample_repository(name, tmp_path / name)
    repository.ignore_time()
    server.add_project(name, repository.path)

    for patch, answers in known.patches(name):
        report = known.submit(server, name, patch)

        for answer in answers:
            assert known.has_right_count(report, answer), (answer, report["rows"])
            if answer["outcome"] in ("regressed", "improved"):
                assert known.has_right_line(report, answer), (answer, report["blame"])
