"""Lua and zlib, whose patches have known answers."""

import csv
import json

import pytest

from tests.support import SAMPLES, sample_repository, tare

pytestmark = pytest.mark.slow


def expected_rows(name):
    with open(SAMPLES / "projects" / name / "expected.tsv") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def check_row(report, expected):
    rows = {r["metric"]: r for r in report["rows"] if r["benchmark"] == expected["benchmark"]}
    count, outcome = rows["instructions"], expected["outcome"]

    if outcome in ("build-failed", "run-failed"):
        assert count["status"] == "failed"
        assert ("build" if outcome == "build-failed" else "SIGSEGV") in count["reason"]
    elif outcome == "slower":
        assert count["status"] in ("unchanged", "improved")
    elif outcome != "either":
        assert count["status"] == outcome


@pytest.mark.parametrize("name", ["lua", "zlib"])
def test_each_patch_has_its_known_outcome(samples, tmp_path, name):
    repository = sample_repository(name, tmp_path / name)
    expected = expected_rows(name)

    for patch in sorted({row["patch"] for row in expected}):
        file = samples / "projects" / name / "patches" / patch
        done = tare("compare", "--repo", repository.path, "--patch", file, "--format", "json")
        report = json.loads(done.stdout)

        for row in expected:
            if row["patch"] == patch:
                check_row(report, row)
