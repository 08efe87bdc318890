"""Uploads, comparisons and histories, on small and large stores and on both databases."""

import contextlib
import json
import random
import sqlite3
import statistics
import time
from pathlib import Path
from typing import Callable, Mapping

from tests.bench.figures import show
from tests.postgres import Postgres
from tests.service import Server
from tests.uploads import Project, sha

VALUES = 1000
RUNS = 200
ROUNDS = 40

noise = random.Random(1)


def lnt_report(count: int) -> bytes:
    tests = [{"name": f"suite/group{n // 50}/case{n}",
              "execution_time": round(noise.gauss(1 + n % 97, (1 + n % 97) / 100), 6)}
             for n in range(count)]
    return json.dumps({"format_version": "2", "tests": tests}).encode()


def fill_history(server: Server, project: str, commits: int) -> None:
    """Lengthens a history of uploads to that many commits, by repeating its runs in the store."""
    track, branch, environment, runs, first = server.sql(
        "SELECT tracks.id, branch_id, environment_id, count(*), min(position) FROM points"
        " JOIN tracks ON tracks.id = track_id JOIN branches ON branches.id = branch_id"
        f" JOIN projects ON projects.id = project_id WHERE projects.name = '{project}'"
        " GROUP BY tracks.id").split("|")
    copies = (f"FROM commits CROSS JOIN points WHERE author = 'copy of {project}'"
              f" AND track_id = {track} AND position = {first} + depth % {runs}")

    def insert(statement: str) -> None:
        server.sql(statement)
        if server.database:  # Or the next one is planned for tables that are nearly empty.
            server.sql("ANALYZE")

    insert(
        "INSERT INTO commits (project_id, hash, author, depth, seen_at)"
        f" WITH RECURSIVE copies (n) AS (SELECT {runs} UNION ALL SELECT n + 1 FROM copies"
        f"  WHERE n + 1 < {commits})"
        f" SELECT id, CAST(1000000 + n AS TEXT) || '{'a' * 33}', 'copy of {project}', n,"
        f"  1700000000 + 600 * n FROM copies, projects WHERE name = '{project}' ORDER BY n")
    insert(
        "INSERT INTO snapshots (environment_id, commit_id, blocks, cases, updated_at)"
        " SELECT environment_id, copies.id, blocks, cases, updated_at"
        f" FROM (SELECT id, snapshot_id {copies}) AS copies CROSS JOIN snapshots"
        " WHERE snapshots.id = snapshot_id ORDER BY copies.id")

    made = (f"FROM (SELECT id, depth, snapshot_id {copies}) AS copies CROSS JOIN snapshots"
            " WHERE snapshots.commit_id = copies.id")
    insert(
        f"INSERT INTO blocks SELECT {environment}, number, made.id, cells"
        f" FROM (SELECT snapshots.id, snapshot_id {made}) AS made CROSS JOIN"
        f" (SELECT DISTINCT number AS wanted FROM blocks WHERE environment_id = {environment})"
        f" AS numbers CROSS JOIN blocks WHERE environment_id = {environment} AND number = wanted"
        " AND blocks.snapshot_id = made.snapshot_id")
    insert(f"INSERT INTO places SELECT {branch}, {first} + depth, copies.id, FALSE {made}")
    insert(
        f"INSERT INTO points SELECT {track}, {first} + depth, copies.id, snapshots.id {made}")
    if not server.database:
        server.sql("PRAGMA wal_checkpoint(TRUNCATE)")


def median_time(act: Callable[[int], object], rounds: int = ROUNDS) -> float:
    """In ms, with each request on a new connection."""
    times = []
    for index in range(rounds):
        start = time.perf_counter()
        act(index)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def time_read(project: Project, route: str, rounds: int = ROUNDS, **query: object) -> float:
    def read(_: int) -> None:
        assert project.call("GET", route, **query).status == 200

    return median_time(read, rounds)


def time_uploads(project: Project, names: range, values: int = VALUES) -> float:
    files = [lnt_report(values) for _ in names]
    took = median_time(lambda i: project.send(names[i], files[i], "lnt").expect(201), len(names))
    project.changes()
    return took


def time_bare_insert(folder: Path) -> float:
    """The same values as plain rows, keyed by commit first, in a synced transaction."""
    with contextlib.closing(sqlite3.connect(folder / "bare.db")) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE bare"
            " (run INTEGER, series INTEGER, value REAL, PRIMARY KEY (run, series)) WITHOUT ROWID")
        runs = [[(run, n, noise.random()) for n in range(VALUES)] for run in range(RUNS)]

        def insert(run: int) -> None:
            with database:
                database.executemany("INSERT INTO bare VALUES (?, ?, ?)", runs[run])

        return median_time(insert, RUNS)


def stored_bytes(server: Server) -> int:
    return int(server.sql(
        "SELECT pg_database_size(current_database())" if server.database
        else "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))


def measure(folder: Path, variables: Mapping[str, str]) -> None:
    def figure(name: str, value: float, unit: str, target: float) -> None:
        """The targets are SQLite's."""
        show(f"{folder.name}: {name}", value, unit, at_most=None if variables else target)

    folder.mkdir()
    with Server(folder, "--workers", 0, env=variables) as server:
        main, wide, long = (Project(server.admin, name) for name in ["main", "wide", "long"])
        for project in [main, wide, long]:
            server.add_project(project.name, "/srv/demo")

        empty = stored_bytes(server)
        upload = time_uploads(main, range(RUNS))
        figure("an upload of 1,000 values", upload, "ms", 10)
        if not variables:
            figure("that, to a bare insert", upload / time_bare_insert(folder), "times", 6)
        figure("their comparison",
               time_read(main, "compare", base=sha(RUNS - 2), head=sha(RUNS - 1)), "ms", 6)
        figure("stored for each value", (stored_bytes(server) - empty) / RUNS / VALUES, "bytes", 24)

        fill_history(server, "main", 10_000)
        last = RUNS + ROUNDS - 1
        figure("with 10 million, an upload", time_uploads(main, range(RUNS, last + 1)), "ms", 20)
        figure("with 10 million, a comparison",
               time_read(main, "compare", base=sha(last - 1), head=sha(last)), "ms", 12)
        figure("with 10 million, 1,000 points",
               time_read(main, "history", benchmark="suite/group7/case377", limit=1000), "ms", 5)

        time_uploads(wide, range(5), 10_000)
        fill_history(server, "wide", 100)
        time_uploads(wide, range(5, 7), 10_000)
        figure("10,000 results with 100 commits, compared",
               time_read(wide, "compare", 5, base=sha(5), head=sha(6)), "ms", 1000)
        figure("a search among 10,000", time_read(wide, "series", 10, q="case 77"), "ms", 50)

        time_uploads(long, range(50), 32)
        fill_history(server, "long", 100_000)
        figure("the points of 100,000 commits",
               time_read(long, "history", 3, benchmark="suite/group0/case7"), "ms", 500)


def run(folder: Path) -> None:
    measure(folder / "SQLite", {})
    with Postgres(synced=True) as postgres:
        measure(folder / "PostgreSQL", {"TARE_DATABASE": postgres.new_database()})
