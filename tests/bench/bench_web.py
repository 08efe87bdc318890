"""The dashboard's size, and how soon Chromium has painted a page that it has never seen."""

import json
import random
import subprocess
from pathlib import Path
from urllib.request import Request, urlopen

from tests.bench.bench_results import fill_history
from tests.bench.figures import show
from tests.service import Server
from tests.support import EXAMPLE, ROOT, Repository, example_repository

TIMER = ROOT / "tests" / "browser" / "time_pages.js"


def compressed_kilobytes(server: Server, name: str) -> float:
    asked = Request(f"{server.url}/assets/{name}", headers={"Accept-Encoding": "gzip"})
    with urlopen(asked) as reply:
        return len(reply.read()) / 1000


def weigh(server: Server, patch: str) -> str:
    revision = server.admin.submit(body=patch.encode(), project="words")
    assert server.admin.get(f"{revision}?wait=600")["verdict"] == "regressed"
    return revision


def long_diff(server: Server, repository: Repository, patch: str) -> str:
    """The regression, with 20,000 more lines of C in 50 files."""
    source = (repository.path / "words.c").read_text().splitlines(keepends=True) * 10
    files = {f"more/{index}.c": "".join(source[:400]) for index in range(50)}
    revision = weigh(server, patch + repository.patch(files).partition("\n---\n")[2])

    diff = server.admin.get(f"{revision}/report")["diff"]
    assert sum(len(hunk) for file in diff for hunk in file["hunks"]) > 20_000
    return revision


def upload(server: Server, project: str, commit: int, values: list[float], more: str = "") -> int:
    lines = (f"BenchmarkCase{case}-2 100 {value:.1f} ns/op\n" for case, value in enumerate(values))
    path = f"/projects/{project}/results?from=go&commit={commit:040x}{more}"
    reply = server.admin.call("POST", path, "".join(lines).encode()).expect(201)
    return int(reply["revision"] or 0)


def many_rows(server: Server) -> str:
    server.add_project("wide", "/srv/wide.git", public=True)
    draw = random.Random(1)
    upload(server, "wide", 1, [1000] * 10_000)
    values = [draw.gauss(1000, 80) for _ in range(10_000)]
    revision = f"/revisions/{upload(server, 'wide', 2, values, f'&review=1&base={1:040x}')}"

    assert len(server.admin.get(f"{revision}/report")["rows"]) == 10_000
    return revision


def long_history(server: Server) -> str:
    server.add_project("long", "/srv/long.git", public=True)
    draw = random.Random(2)
    for commit in range(1, 101):
        upload(server, "long", commit, [draw.gauss(1000, 10)])
    fill_history(server, "long", 100_000)

    page = "/projects/long/history?metric=wall_time&benchmark="
    page += server.admin.get("/projects/long/series")["series"][0]["benchmark"]
    assert len(server.admin.get(page)["points"]) == 100_000
    return page


def run(folder: Path) -> None:
    repository = example_repository(folder / "words")
    patch = (EXAMPLE / "patches" / "3-regressed.patch").read_text()

    with Server(folder) as server:
        size = sum(compressed_kilobytes(server, name) for name in ["app.js", "app.css"])
        show("script and style, compressed", size, "KB", at_most=150)

        server.add_project("words", repository.path, public=True)
        pages = {
            "a report": (weigh(server, patch), ".frame"),
            "a report with a diff of 20,000 lines": (long_diff(server, repository, patch), ".line"),
            "a report with 10,000 rows": (many_rows(server), "#results td"),
            "a project with 10,000 benchmarks": ("/projects/wide", "canvas"),
            "a plot of 100,000 commits": (long_history(server), "canvas"),
        }
        asked = {name: (server.url + path, sign) for name, (path, sign) in pages.items()}
        times = subprocess.check_output(["node", TIMER, json.dumps(asked)])

    for name, time in json.loads(times).items():
        show(f"drawn: {name}", time, "ms", at_most=300 if name == "a report" else 1000)
