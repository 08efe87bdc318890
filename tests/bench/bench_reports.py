"""Submit to report on real projects: the wait, each step's share, and whether it is right."""

import statistics
import time
from collections import Counter
from pathlib import Path

from tests import known
from tests.bench.figures import show
from tests.service import Server
from tests.support import EXAMPLE, SAMPLES, example_repository, sample_repository

Outcome = tuple[known.Report, list[known.Answer]]


def weigh_all(server: Server, project: str, patches: list[Path]) -> list[known.Report]:
    reports, waits = [], []
    for patch in patches:
        start = time.perf_counter()
        reports.append(known.submit(server, project, patch))
        waits.append(time.perf_counter() - start)

    show(f"{project}: the first report, with an empty cache", waits[0], "s")
    show(f"{project}: later reports, median", statistics.median(waits[1:]), "s")
    show(f"{project}: later reports, longest", max(waits[1:]), "s")

    steps: Counter[str] = Counter()
    for report in reports[1:]:
        steps.update(report["steps"])
    shares = {step: spent / 1e7 / sum(waits[1:]) for step, spent in steps.items()}
    for step, share in {**shares, "the rest": 100 - sum(shares.values())}.items():
        show(f"    {step}", share, "%")
    return reports


def show_share(name: str, results: list[bool], at_least: float) -> None:
    show(f"{name}, of {len(results)}", 100 * sum(results) / len(results), "%", at_least=at_least)


def judge(outcomes: list[Outcome]) -> None:
    rows = [(report, answer) for report, answers in outcomes for answer in answers]
    worse = [row for row in rows if row[1]["outcome"] in ("regressed", "slower")]
    slower = [known.row_of(*row, "wall_time") for row in rows if row[1]["outcome"] == "slower"]
    harmless = [report for report, answers in outcomes
                if all(answer["outcome"] == "unchanged" for answer in answers)]

    show_share("instruction rows as expected", [known.has_right_count(*row) for row in rows], 100)
    show_share("regressions with the right first line",
               [known.has_right_line(*row) for row in worse], 90)
    show_share("harmless patches unchanged", [r["verdict"] == "unchanged" for r in harmless], 100)
    show_share("slower rows caught",
               [row["status"] == "regressed" and row["decides"] for row in slower], 100)
    for row in slower:
        show(f"    {row['benchmark']}", 1 + row["percent"] / 100, "× slower")


def run(folder: Path) -> None:
    outcomes: list[Outcome] = []

    with Server(folder, "--workers", 1) as server:
        server.add_project("example", example_repository(folder / "example").path)
        weigh_all(server, "example", sorted((EXAMPLE / "patches").iterdir()))

        for name in known.PROJECTS if SAMPLES.is_dir() else []:
            server.add_project(name, sample_repository(name, folder / name).path)
            patches, answers = zip(*known.patches(name))
            outcomes += zip(weigh_all(server, name, list(patches)), answers)

    if outcomes:
        judge(outcomes)
