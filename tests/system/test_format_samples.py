"""The sample files of each format: as they are, as people save them, and cut short."""

import csv
import random

import pytest

from tests.system.results import Refused, read

FORMATS = "google-benchmark hyperfine bencher go lnt pytest-benchmark cargo llvm".split()
FORMATS += ["perf-stat", "callgrind"]


@pytest.fixture(params=FORMATS)
def files(request, samples):
    """(format, content, expected rows) for each file of one format."""
    with open(samples / "imports" / "expected.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

    names = sorted({row["file"] for row in rows if row["format"] == request.param})
    assert names
    return [
        (request.param, (samples / "imports" / name).read_bytes(),
         [row for row in rows if row["file"] == name])
        for name in names
    ]


def accepted(files):
    return [(format, content) for format, content, rows in files if rows[0]["value"] != "refuse"]


def test_every_expected_row_holds(files):
    for format, content, rows in files:
        for row in rows:
            if row["value"] == "refuse":
                with pytest.raises(Refused, match=row["note"].split()[0].rstrip(":")):
                    read(format, content)
                continue

            results = read(format, content)
            median = results.medians(row["metric"])[row["benchmark"]]
            assert median == pytest.approx(float(row["value"]), rel=1e-9), row
            better = results[row["benchmark"], row["metric"]]["better"]
            assert (better == "higher") == ("higher is better" in row["note"]), row


def test_the_way_of_saving_changes_nothing(files):
    for format, content in accepted(files):
        clean = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        expected = read(format, clean)

        assert read(format, b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n")) == expected
        assert read(format, b"Results {of today}:\n\n" + clean.rstrip()) == expected
        assert read(format, clean.replace(b"\n", b" \n\n")) == expected
        assert read(format, b"caf\xe9 \x00\n" + clean, b"warning: {\n") == expected


def test_a_cut_file_never_gives_a_wrong_number(files):
    cuts = random.Random(1)
    for format, content in accepted(files):
        whole = read(format, content)
        for _ in range(8):
            try:
                part = read(format, content[:cuts.randrange(len(content) - 2)])
            except Refused:
                continue

            # These have no closing line, so a cut between two results looks like a shorter run.
            assert format in ("go", "cargo", "perf-stat")
            for key, reading in part.items():
                if key in whole:
                    assert reading["samples"] == whole[key]["samples"][:len(reading["samples"])]
