"""Use a server in each way that leaves rows in its database."""

import json

from tests.forges.fixtures import connect
from tests.forges.project import regression
from tests.service import PATCH, eventually
from tests.stored.formats import CREDENTIALS
from tests.system import loops

PATIENCE = 120
PAGE = {"X-Tare-Page": "1"}


def make_history(repository):
    repository.commit({**loops.FILES, **loops.turns(100_000)})
    repository.commit(loops.turns(200_000), "Spin twice as long")
    repository.commit({"README": "Spins for a while.\n"}, "Say so")


def bisect_the_slowdown(server):
    eventually(lambda: server.admin.get("/projects/demo/commits")["commits"], PATIENCE, pause=0.2)
    assert server.tare("backfill", "--project", "demo", "--count", 2).returncode == 0

    unended = "SELECT count(*) FROM jobs WHERE state IN ('held', 'queued', 'running')"
    eventually(lambda: server.sql("SELECT count(*) FROM searches") != "0"
               and server.sql("SELECT count(stale_from) FROM tracks") == "0"
               and server.sql(unended) == "0", PATIENCE, pause=0.2)


def import_results(server, repository):
    for name, commit in [("read", "HEAD~"), ("parse", "HEAD")]:
        times = {"results": [{"command": name, "times": [0.1, 0.11, 0.12]}]}
        path = f"/projects/demo/results?commit={repository.id_of(commit)}&from=hyperfine"
        assert server.admin.call("POST", path, json.dumps(times)).status < 300
    rename = {"name": "parse", "former": "read"}
    server.admin.call("POST", "/projects/demo/renames", rename).expect(200)


def fill(server, repository, forge):
    make_history(repository)
    server.add_project("demo", repository.path)

    project = connect(server, forge)
    forge.push("slow")
    project.weigh(regression())
    forge.say("alice", "/tare accept it is worth it")
    project.settle()

    server.admin.call("PATCH", "/projects/demo", {"followed_branches": None}).expect(200)
    with server.start_worker():
        bisect_the_slowdown(server)
        noisy = {"turns.h": "#warning for the log\n#define TURNS 300000\n"}
        patch = repository.patch(noisy, "Spin for l'été 🦀").encode()
        revision = server.admin.submit("review=longer", patch)
        assert server.admin.get(f"{revision}?wait=300")["verdict"] == "regressed"

    server.admin.call("PATCH", "/projects/demo", {"followed_branches": []}).expect(200)
    import_results(server, repository)

    admin = server.admin
    hook = {"url": "https://hooks.example.invalid/", "secret": "example-secret"}
    admin.call("PATCH", "/projects/demo", {"credentials": CREDENTIALS}).expect(200)
    admin.call("POST", "/projects/demo/hooks", hook).expect(201)
    admin.call("POST", "/projects/demo/revisions", PATCH, {"Idempotency-Key": "a"}).expect(202)
    assert server.nobody.call("POST", "/session", {"token": admin.token}, PAGE).status < 300


def list_reads(server, repository):
    """Those whose answers do not change with the date."""
    admin = server.admin
    paths = ["/projects", *(f"/projects/demo/{part}" for part in [
        "reviews", "reviews/1", "revisions", "hooks", "renames", "series", "branches", "commits",
        "changes", "history?benchmark=spin&metric=instructions"])]

    first, last = repository.id_of("HEAD~2"), repository.id_of("HEAD")
    paths.append(f"/projects/demo/compare?base={first}&head={last}")
    paths += [f"/projects/demo/results?commit={last}&samples=true&environment={name}"
              for name in server.sql("SELECT name FROM environments").splitlines()]

    for revision in admin.get("/projects/demo/revisions")["revisions"]:
        path = f"/revisions/{revision['id']}"
        paths += [path + part for part in ["/report", "/log", "/patch"]
                  if admin.call("GET", path + part).status == 200]
    return paths
