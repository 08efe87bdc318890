"""Fills a server as use would: for a day, or for years. What has no limit is copied in by SQL."""

import random
import subprocess
import uuid
from pathlib import Path
from typing import Any, NamedTuple

from tests.service import Server, eventually
from tests.support import EXAMPLE, GIT_VARIABLES, Repository, example_repository
from tests.uploads import Project, run_of, sha

LONG_AGO = "'2020-01-01T00:00:00.000Z'"


class Size(NamedTuple):
    name: str
    revisions: int  # And as many ended jobs and deliveries, in a third as many reviews.
    others: int  # Projects, tokens, workers and queued jobs. A tenth as many reports are exported.
    commits: int  # Of the repository.
    runs: int
    benchmarks: int  # In each run.
    rows: int  # Of the first revision's report.
    log_lines: int


SMALL = Size("small", 6, 2, 3, 30, 5, 5, 50)
LARGE = Size("large", 100_000, 1000, 10_000, 100, 500, 10_000, 100_000)


def long_repository(path: Path, commits: int) -> Repository:
    """The example, and after it commits that change only its notes."""
    repository = example_repository(path)
    script = "".join(
        f"commit refs/heads/main\ncommitter tare tests <tests@example.invalid> {n} +0000\n"
        f"data <<END\nNote {n}\nEND\n" + ("from main^0\n" if n == 0 else "")
        + f"M 644 inline notes/{n % 50}\ndata <<END\n{n}\nEND\n" for n in range(commits))
    subprocess.run(["git", "-C", path, "fast-import", "--quiet"], input=script, text=True,
                   check=True, env=GIT_VARIABLES)
    repository.git("reset", "-q", "--hard")
    return repository


def add_history(project: Project, size: Size) -> None:
    """Every tenth commit moves a tenth of the benchmarks."""
    draw = random.Random(1)
    levels = [1000.0 + n for n in range(size.benchmarks)]
    for commit in range(size.runs):
        for n in draw.sample(range(len(levels)), len(levels) // 10 + 1) * (commit % 10 == 9):
            levels[n] *= draw.choice([0.7, 1.4])
        project.upload(commit, {f"suite/case{n}": [draw.gauss(level, 5) for _ in range(3)]
                                for n, level in enumerate(levels)})
    project.changes()


def add_long_report(server: Server, size: Size) -> None:
    """Revision 1 has the rows, and revision 2 the log."""
    draw, wide = random.Random(2), Project(server.admin, "wide")
    wide.upload("base", {f"case{n}": 1000 for n in range(size.rows)})
    values = {f"case{n}": draw.gauss(1000, 80) for n in range(size.rows)}
    wide.send("head", run_of(values), review=1, base=sha("base")).expect(201)

    revision = server.admin.submit(project="wide")
    lease = server.admin.take()
    for first in range(0, size.log_lines, 100):
        text = "".join(f"cc -O2 -g -c -o part{n}.o part{n}.c\n" for n in range(first, first + 100))
        chunk = {"step": "building the head", "text": text}
        server.admin.call("PUT", f"{lease}/log/{uuid.uuid4()}", chunk).expect(204)
    server.admin.call("POST", f"{revision}/cancel").expect(200)


def insert(server: Server, into: str, count: int, select: str) -> None:
    server.sql(f"INSERT INTO {into} WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL"
               f" SELECT n + 1 FROM numbers WHERE n + 1 < {count}) SELECT {select}")


def add_revisions(server: Server, project: Any, count: int) -> None:
    own = project["id"]
    insert(server, "reviews (project_id, key, title, revisions, review_state, created_at)",
           count // 3 + 1, f"{own}, 'r' || n, 'Change', 3, CASE WHEN n < 2 THEN 'open' ELSE"
           f" 'merged' END, {LONG_AGO} FROM numbers")
    insert(server, "revisions (project_id, review_id, number, title, head, state, verdict,"
           " created_at, ended_at, expired_at)", 3,
           f"{own}, id, n + 1, title, substr(CAST(1000000 + 3 * id + n AS TEXT) || '{'a' * 40}',"
           f" 1, 40), 'done', 'unchanged', created_at, created_at, created_at"
           f" FROM reviews CROSS JOIN numbers WHERE created_at = {LONG_AGO} ORDER BY id, n")

    each = f"FROM revisions WHERE created_at = {LONG_AGO}"
    server.sql("INSERT INTO jobs (project_id, revision_id, kind, details, priority, is_fresh,"
               " labels, label_pattern, state, created_at, started_at) SELECT project_id, id,"
               f" 'revision', '{{}}', 0, TRUE, '[]', '%', 'ended', created_at, created_at {each}")
    server.sql("INSERT INTO outbox (project_id, lane, kind, subject, state, created_at, due_at,"
               " ended_at) SELECT project_id, 'hook', 'hook', head, 'delivered', created_at,"
               f" created_at, '2100-01-01T00:00:00.000Z' {each}")


def add_others(server: Server, count: int) -> None:
    for n in range(count):
        server.add_project(f"other{n}", f"/srv/other{n}.git", public=True)
        server.admin.call("POST", "/tokens", {"role": "reader"}).expect(201)
        server.admin.submit(project=f"other{n % 20}")
    insert(server, "workers (token_id, name, scope, labels, offer, state, seen_at)", count,
           "1, 'worker' || n, 0, '[]', '', 'ready', '2100-01-01T00:00:00.000Z' FROM numbers")


def add_followed(server: Server, repository: Repository) -> Any:
    """A worker lists its commits, and weighs a patch. Returns that report."""
    with server.start_worker():
        server.add_project("followed", repository.path, followed_branches=["main"], public=True)
        patch = (EXAMPLE / "patches" / "3-regressed.patch").read_bytes()
        revision = server.admin.submit(body=patch, project="followed")
        assert server.admin.get(f"{revision}?wait=600")["verdict"] == "regressed"
        eventually(lambda: not server.admin.get("/jobs")["jobs"], 600)
    return server.admin.get(f"{revision}/report")


def fill(server: Server, size: Size, repository: Repository) -> None:
    server.add_project("wide", "/srv/wide.git", public=True)
    add_long_report(server, size)
    report = add_followed(server, repository)

    server.add_project("charted", "/srv/charted.git", public=True)
    add_history(Project(server.admin, "charted"), size)
    for _ in range(size.others // 10 + 1):
        server.admin.submit(project="charted")
        server.admin.finish(report)

    add_revisions(server, server.admin.get("/projects/followed"), size.revisions)
    add_others(server, size.others)
    if server.database:
        server.sql("ANALYZE")
