"""Lua and zlib from the samples: their patches, and the answers that are known for them."""

import csv
import json
from pathlib import Path
from typing import Any, Iterator

from tests.service import Server
from tests.support import SAMPLES

PROJECTS = ["lua", "zlib"]

Report = dict[str, Any]
Answer = dict[str, str]


def patches(project: str) -> Iterator[tuple[Path, list[Answer]]]:
    """Each patch, with an answer for each benchmark."""
    folder = SAMPLES / "projects" / project
    with open(folder / "expected.tsv") as table:
        answers = list(csv.DictReader(table, delimiter="\t"))

    for patch in sorted((folder / "patches").iterdir()):
        yield patch, [answer for answer in answers if answer["patch"] == patch.name]


def submit(server: Server, project: str, patch: Path) -> Report:
    done = server.tare("submit", "--project", project, "--patch", patch, "--wait", "--format=json")
    assert done.stdout, done.stderr
    return dict(json.loads(done.stdout))


def row_of(report: Report, answer: Answer, metric: str) -> dict[str, Any]:
    wanted = (answer["benchmark"], metric)
    return next(row for row in report["rows"] if (row["benchmark"], row["metric"]) == wanted)


def has_right_count(report: Report, answer: Answer) -> bool:
    count = row_of(report, answer, "instructions")
    allowed = {
        "build-failed": ["failed"],
        "run-failed": ["failed"],
        "slower": ["unchanged", "improved"],
        "either": ["unchanged", "improved", "regressed"],
    }
    cause = {"build-failed": "build", "run-failed": "SIGSEGV"}.get(answer["outcome"], "")
    return (count["status"] in allowed.get(answer["outcome"], [answer["outcome"]])
            and cause in (count["reason"] or ""))


def has_right_line(report: Report, answer: Answer) -> bool:
    """Whether the benchmark's first blamed line is among the expected ones."""
    first, last = map(int, answer["lines"].split("-"))
    blame = [entry for entry in report["blame"] if entry["benchmark"] == answer["benchmark"]]
    return bool(blame) and blame[0]["file"] == answer["file"] and first <= blame[0]["line"] <= last
