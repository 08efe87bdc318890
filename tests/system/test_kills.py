"""A few of the kills of `make soak`."""

import pytest

from tests.soak.storm import weather


@pytest.mark.slow
@pytest.mark.without_llvm
@pytest.mark.parametrize("has_postgres", [False, True], ids=["sqlite", "postgres"])
def test_each_revision_ends_in_one_report_and_one_comment(has_postgres, tmp_path, request):
    postgres = request.getfixturevalue("postgres") if has_postgres else None
    tally = weather(tmp_path, postgres, seed=1, kills=4)

    assert tally["reports"] == 5
    assert tally["kills of the server"] and tally["kills of the worker"]
    assert bool(tally["kills of the postgres"]) == has_postgres
