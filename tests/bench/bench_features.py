"""The commands, routes and pages that no other part times, on small and large inputs.

A figure is a median in ms, or the slowest of several. crowd.py says what the servers hold.
"""

import json
import subprocess
from functools import partial
from pathlib import Path
from typing import Mapping, Optional

from tests.bench import crowd, figures
from tests.bench.bench_results import median_time
from tests.bench.bench_web import TIMER
from tests.postgres import Postgres
from tests.service import Server
from tests.support import EXAMPLE, Argument, Repository, tare
from tests.uploads import sha

# From a feature to its time, and its targets for small and for large input.
Column = dict[str, tuple[float, float, float]]

FOLLOWED, CHARTED = "/projects/followed", "/projects/charted"
PATCH = EXAMPLE / "patches" / "1-unchanged.patch"
FORMATS = ["text", "json", "markdown", "junit", "csv"]

ROUTES = {
    "GET projects, tokens, jobs, workers, metrics": (20, [
        "/projects", "/projects?q=none", "/tokens", "/jobs", "/jobs?state=held", "/workers",
        "/metrics"]),
    "GET reviews, revisions, deliveries, filtered": (10, [f"{FOLLOWED}/{rest}" for rest in [
        "reviews?state=open", "revisions?state=queued", "revisions?verdict=improved",
        "revisions?commit=abcdef0", "deliveries?state=troubled"]]),
    "GET branches, commits": (25, [f"{FOLLOWED}/branches", f"{FOLLOWED}/commits"]),
    "GET changes, feed, badge": (25, [
        f"{CHARTED}/{rest}" for rest in ["changes", "changes.atom", "badge.svg"]]),
    "GET a report as CSV, its history": (200, [
        "/revisions/1/report?format=csv", "/revisions/1/history"]),
}

PAGES = {
    "/": "main td", "/queue": "main td", FOLLOWED: "main td", f"{FOLLOWED}/commits": "main td",
    f"{FOLLOWED}/reviews/r1": "main td",
    f"{CHARTED}/compare?base={sha(8)}&head={sha(9)}": "#results td",
}


def time_command(*arguments: Argument, rounds: int = 3,
                 env: Optional[Mapping[str, Argument]] = None) -> float:
    def run_once(_: int) -> None:
        done = tare(*arguments, env=env)
        assert done.returncode == 0, done.stderr

    return median_time(run_once, rounds)


def time_route(server: Server, path: str) -> float:
    def read(_: int) -> None:
        assert server.admin.call("GET", path).status == 200

    return median_time(read, 5)


def time_pages(server: Server) -> float:
    asked = {path: (server.url + path, sign) for path, sign in PAGES.items()}
    return float(max(json.loads(subprocess.check_output(["node", TIMER, json.dumps(asked)]))
                     .values()))


def time_clients(server: Server) -> Column:
    client = partial(time_command, env=server.variables())
    export = server.folder / "export"
    export.write_text(server.tare("export", "--project", "charted").stdout)

    return {
        "list, token list, history": (max(
            client("list", "--project", "followed"), client("token", "list"),
            client("history", "--project", "charted")), 30, 50),
        "project add, submit, backfill": (max(
            client("project", "add", "copy", "--repository", "/srv/copy", "--no-follow", rounds=1),
            client("submit", "--project", "followed", "--patch", PATCH),
            client("backfill", "--project", "followed")), 30, 100),
        "report, and its log": (max(client("report", 1), client("report", 2, "--log")), 30, 250),
        "export": (client("export", "--project", "charted", rounds=1), 60, 1000),
        "import of that": (
            client("import", "--project", "copy", "--from", "tare", export, rounds=1), 100, 2000),
    }


def time_server(folder: Path, size: crowd.Size, repository: Repository,
                database: Mapping[str, str]) -> Column:
    folder.mkdir()
    with Server(folder, "--workers", 0, env=database) as server:
        crowd.fill(server, size, repository)
        column = time_clients(server)
        backup = time_command("backup", "--data", server.data, folder / "backup", rounds=1,
                              env=database)
        column["backup"] = (backup, 50, 2000)

        for name, (target, paths) in ROUTES.items():
            column[name] = (max(time_route(server, path) for path in paths), 10, target)
        if size is crowd.LARGE and not database:
            column["pages: home, queue, project, commits, review, compare"] = (
                time_pages(server), 500, 500)
    return column


def write_assembly(path: Path, functions: int, step: int) -> Path:
    source = "".join(f"int f{n}(int *a, int n) {{ int s = {n}; while (n--) s += a[n] * {step};"
                     " return s; }\n" for n in range(functions))
    subprocess.run(["cc", "-O1", "-S", "-xc", "-o", path, "-"], input=source, text=True, check=True)
    return path


def time_alone(folder: Path, size: crowd.Size, repository: Repository) -> Column:
    """The large cache has 20,000 entries, and the large assembly 1,000 functions."""
    cache, is_large = folder / f"cache-{size.name}", size is crowd.LARGE
    for entry in range(20_000 * is_large):
        (cache / "entries" / sha(entry)).mkdir(parents=True)

    here: list[Argument] = ["--repo", repository.path, "--cache", cache]
    compare = partial(time_command, "compare", *here, "--patch", PATCH)
    compare(rounds=1)
    sides = [write_assembly(folder / f"{step}.s", 1000 if is_large else 1, step) for step in (3, 7)]

    return {
        "--help, schema": (max(time_command("compare", "--help"), time_command("schema")), 15, 15),
        "doctor": (time_command("doctor", *here, rounds=1), 600, 600),
        "init": (time_command("init", "--print", *here, rounds=1), 600, 600),
        "compare, all reused, in each format": (max(
            compare("--html", folder / "page.html"),
            *(compare("--format", name) for name in FORMATS)), 70, 120),
        "mca": (time_command("mca", *sides, rounds=1), 150, 2000),
    }


def show_table(small: Column, large: Column, postgres: Column) -> None:
    print("| ms | Small | Large | Large, PostgreSQL | Targets |\n|---|--:|--:|--:|--:|")
    for name, (_, *targets) in large.items():
        cells = [f"{column[name][0]:,.0f}" if name in column else ""
                 for column in (small, large, postgres)]
        for index, column in enumerate((small, large)):
            if name in column and column[name][0] > targets[index]:
                cells[index] += ", MISSED"
                figures.missed.append(f"{name}, {'large' if index else 'small'}")
        print(f"| {name} | {' | '.join(cells)} | {targets[0]:,}; {targets[1]:,} |")


def run(folder: Path) -> None:
    columns = []
    for size in (crowd.SMALL, crowd.LARGE):
        repository = crowd.long_repository(folder / f"repository-{size.name}", size.commits)
        columns.append(time_alone(folder, size, repository)
                       | time_server(folder / size.name, size, repository, {}))

    with Postgres(synced=True) as postgres:
        database = {"TARE_DATABASE": postgres.new_database()}
        columns.append(time_server(folder / "postgres", crowd.LARGE, repository, database))
    show_table(*columns)
