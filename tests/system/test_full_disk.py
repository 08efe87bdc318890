"""A full disk: under the database, under the cache, and in the middle of a build."""

import contextlib
import json
import random

import pytest

from tests.forges.project import UNCHANGED
from tests.postgres import Postgres
from tests.service import PATCH, Server, eventually
from tests.support import tare
from tests.system.disks import small_disk
from tests.system.loops import BUILD, compare, recipe, row, turns

pytestmark = pytest.mark.without_llvm

pytestmark = pytest.mark.without_llvm

MEGABYTE = 1 << 20
SLOWER = turns(2_000_000)


@pytest.fixture
def disk():
    with small_disk(32) as disk:
        yield disk


@pytest.fixture(params=["sqlite", "postgres"])
def cramped(request, tmp_path):
    """A server whose database is on a small disk, and that disk."""
    with small_disk(96) as disk, contextlib.ExitStack() as stack:
        url = str(disk.path / "tare.db")
        if request.param == "postgres":
            url = stack.enter_context(Postgres(under=disk.path)).new_database()
        server = stack.enter_context(Server(tmp_path, "--workers", 0, "--database", url,
                                            env={"TARE_DATABASE": url}))
        server.add_project("demo", "/srv/demo.git")
        yield server, disk


@pytest.mark.slow
def test_a_full_database_refuses_writes_for_now_and_loses_nothing(cramped):
    (server, disk), chance = cramped, random.Random(1)
    running, lease = server.admin.submit(), server.admin.take()
    disk.fill(but=chance.randrange(MEGABYTE))

    accepted = {}
    while len(accepted) < 100:
        patch = PATCH + b"-- \n" + chance.randbytes(chance.randrange(100_000)).hex().encode()
        reply = server.admin.call("POST", "/projects/demo/revisions", patch)
        if reply.status != 202:
            break
        accepted[reply.json["id"]] = patch
    assert "disk is full" in reply.problem(503)

    outcome = {"report": UNCHANGED | {"notes": [chance.randbytes(MEGABYTE).hex()]}}
    assert "disk is full" in server.admin.call("PUT", f"{lease}/outcome", outcome).problem(503)
    assert server.admin.get(running)["state"] == "running"

    disk.free()
    server.admin.call("PUT", f"{lease}/outcome", outcome).expect(204)
    assert server.admin.get(running)["verdict"] == "unchanged"
    assert len(server.admin.get("/projects/demo/revisions")["revisions"]) == len(accepted) + 1
    for number, sent in accepted.items():
        assert server.admin.call("GET", f"/revisions/{number}/patch").body == sent
    server.admin.submit(body=patch)


@pytest.mark.slow
@pytest.mark.both_databases
def test_a_worker_with_a_full_disk_leaves_its_job_until_there_is_room(disk, serve, project):
    server = serve("--cache", disk.path / "cache")
    server.add_project("demo", project.path)
    eventually(lambda: server.admin.get("/workers")["workers"])
    disk.fill(but=random.Random(server.database == "").randrange(MEGABYTE))

    revision = server.admin.submit(body=project.patch(SLOWER).encode())
    server.await_line("is full; taking no job until there is room")
    assert server.admin.get(revision)["verdict"] is None

    disk.free()
    assert server.admin.get(f"{revision}?wait=200")["verdict"] == "regressed"
    assert server.sql("SELECT sum(lost_attempts) FROM jobs") == "0"


@pytest.mark.slow
@pytest.mark.parametrize("manner", ["", "2>/dev/null || sleep 60"], ids=["hasty", "silent"])
def test_a_build_that_ignores_a_failed_write_is_not_believed_or_kept(disk, project, manner):
    """With too little room both sides would spin for as long, whatever the patch says."""
    measure = 'echo "#define TURNS $(wc -c <table)" >turns.h && rm table'
    build = f"head -c $(cat size) /dev/zero >table {manner}; {measure}; {BUILD}"
    project.commit({"size": "14000000", **recipe("./main 1000 && ./main", build)})
    project.write({"size": "15000000"})
    options = ["--cache", disk.path / "cache"]

    disk.fill(but=12 * MEGABYTE)
    done = tare("compare", "--repo", project.path, *options)
    assert done.returncode == 3 and "disk of tare's cache is full" in done.stderr, done

    disk.free()
    report = compare(project, *options)
    assert row(report)["percent"] == pytest.approx(100 / 14, rel=0.02)


@pytest.mark.slow
def test_a_job_that_is_too_large_for_the_disk_ends_with_the_cause(disk, serve, project):
    server = serve("--cache", disk.path / "cache")
    server.add_project("demo", project.path)

    greedy = project.patch(recipe(build=f"cat /dev/zero >big; {BUILD}; true"))
    report = server.admin.get(f"{server.admin.submit(body=greedy.encode())}/report?wait=200")
    assert report["verdict"] == "inconclusive" and "is full" in json.dumps(report)

    revision = server.admin.submit(body=project.patch(SLOWER).encode())
    assert server.admin.get(f"{revision}?wait=200")["verdict"] == "regressed"


@pytest.mark.slow
def test_the_cache_gives_way_when_its_disk_fills(disk, project):
    options = ["--cache", disk.path / "cache"]
    for size in range(3):
        project.commit(recipe(build=f"head -c {11_000_000 + size} /dev/zero >big && {BUILD}"))
        project.write({"README": f"Spins {size}.\n"})
        assert compare(project, *options)["verdict"] == "unchanged"


def test_compare_names_a_disk_that_is_full_from_the_start(disk, project):
    disk.fill()
    done = tare("compare", "--repo", project.path, "--cache", disk.path / "cache")
    assert done.returncode == 3 and f"{disk.path}/cache: the disk" in done.stderr
