"""Seeded random edits: a report that reuses builds and results must equal a fresh one."""

from collections import Counter
from pathlib import Path

from tests import edits
from tests.bench.figures import show

PROJECTS = 12
EDITS = 8


def run(folder: Path) -> None:
    probe = edits.build_probe(folder)
    tally: Counter[str] = Counter()

    for seed in range(100, 100 + PROJECTS):
        project = edits.Project(folder / str(seed), probe, seed, is_large=seed % 4 == 0)
        for number in range(EDITS):
            outcome = project.try_an_edit()
            tally += outcome
            if outcome["wrong_rows"]:
                print(f"seed {seed}, edit {number}: {dict(outcome)}", flush=True)

    show(f"builds reused, of {tally['edits']}", tally["reused_builds"], "")
    show(f"rows reused, of {tally['rows']}", tally["reused_rows"], "")
    show("rows whose fresh count changed", tally["changed_rows"], "")
    show("rows that differ from the fresh report's", tally["wrong_rows"], "", at_most=0)
