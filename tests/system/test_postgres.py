"""Several servers on one PostgreSQL, its outages, and moving to it."""

import contextlib
import json
import random
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.postgres import PASSWORD
from tests.service import PATCH, SIDES, Client, Server, eventually, new_lease, psql
from tests.support import tare
from tests.uploads import Project, run_of

pytestmark = pytest.mark.postgres_only

KEY = {"TARE_SECRET_KEY": "a key that all the servers share"}
REPORT = {"verdict": "unchanged", "rows": []}


@pytest.fixture
def pair(tmp_path, database):
    """Two servers that were started at once on an empty database."""
    def start(name):
        (tmp_path / name).mkdir()
        return Server(tmp_path / name, "--workers", 0, env=KEY)

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(2) as pool:
        servers = [stack.enter_context(server) for server in pool.map(start, "ab")]
        servers[0].add_project("demo", "/srv/demo", credentials={"username": "u", "password": "p"})
        yield servers


def refused_start(folder, url, **variables):
    done = tare("serve", "--data", folder / "refused", "--workers", 0, "--listen", "127.0.0.1:0",
                "--database", url, env=variables, timeout=60)
    assert done.returncode in (2, 3) and not done.stdout
    return done.stderr


def test_a_job_and_its_news_pass_between_servers(pair):
    one, other = pair
    lease = new_lease()
    polled = other.admin.begin("PUT", f"{lease}?wait=200")
    eventually(lambda: one.admin.get("/workers")["workers"])

    revision = one.admin.submit()
    assert polled().expect(200)["credentials"] == {"username": "u", "password": "p"}

    waiting = one.admin.begin("GET", f"{revision}?wait=200")
    one.await_waiters(1)
    other.admin.call("PUT", f"{lease}/outcome", {"report": REPORT}).expect(204)
    assert waiting().expect(200)["state"] == "done"


def test_news_that_died_with_a_server_is_found(pair):
    one, other = pair
    revision = one.admin.submit()
    waiting = one.admin.begin("GET", f"{revision}?wait=200")
    one.admin.get(f"{revision}?wait=2")

    one.sql("UPDATE revisions SET state = 'canceled'")
    other.stop(signal.SIGKILL)
    assert waiting().expect(200)["state"] == "canceled"


def test_servers_with_one_host_name_and_path_keep_their_own_workers(serve):
    first = serve("--workers", 0, env=KEY)
    first.data.rename(first.folder / "as in another container")
    serve("--workers", 0, env=KEY).stop()
    serve("--workers", 0, env=KEY)
    assert first.sql("SELECT count(*) FROM tokens WHERE server IS NOT NULL") == "2"


def test_writers_that_collide_all_succeed_as_if_in_turn(pair):
    once = {"Idempotency-Key": "once"}
    clients = [Client(server.port, pair[0].admin.token) for server in pair] * 15
    path = "/projects/demo/revisions?review="
    revised = [client.begin("POST", path + "same", PATCH) for client in clients]
    repeated = [client.begin("POST", path + "repeated", PATCH, once) for client in clients]

    assert sorted(reply().expect(202)["number"] for reply in revised) == list(range(1, 31))
    assert len({reply().expect(202)["id"] for reply in repeated}) == 1
    assert sorted(job["review"] for job in clients[0].get("/jobs")["jobs"]) == ["repeated", "same"]

    lease = new_lease()
    taken = [client.begin("PUT", lease) for client in clients]
    assert len({reply().expect(200)["job"] for reply in taken}) == 1


def test_each_job_is_taken_once_through_two_servers(pair):
    polls = [server.admin.begin("PUT", f"{new_lease()}?wait=200") for server in pair * 20]
    submitted = [server.admin.begin("POST", "/projects/demo/revisions", PATCH)
                 for server in pair * 20]

    assert sorted(poll().expect(200)["revision"] for poll in polls) == sorted(
        reply().expect(202)["id"] for reply in submitted)


@pytest.mark.parametrize("crash", [False, True])
def test_servers_and_leases_outlast_a_restart_of_the_database(pair, postgres, crash):
    one, other = pair
    revision, lease = one.admin.submit(), one.admin.take()
    waiting = other.admin.begin("GET", f"{revision}?wait=200")
    other.await_waiters(1)

    postgres.stop(crash)
    try:
        one.await_line("cannot tend the queue")
        detail = one.nobody.call("GET", "/healthz").problem(503)
        assert "PostgreSQL" in detail and "127.0.0.1" not in detail
        one.await_line('"status":503.*127.0.0.1')
    finally:
        postgres.start()

    one.admin.call("PUT", f"{lease}/outcome", {"report": REPORT}).expect(204)
    assert waiting().expect(200)["state"] == "done"
    one.await_line("answers again")
    assert PASSWORD not in one.log + other.log


@contextlib.contextmanager
def taking_no_connections(postgres):
    other = postgres.url.rsplit("/", 1)[0] + "/template1"
    psql(other, "ALTER DATABASE postgres ALLOW_CONNECTIONS false")
    try:
        yield
    finally:
        psql(other, "ALTER DATABASE postgres ALLOW_CONNECTIONS true")


def test_one_who_waits_sits_out_a_database_that_takes_no_connections(server, database, postgres):
    revision, lease = server.admin.submit(), server.admin.take()
    waiting = server.admin.begin("GET", f"{revision}?wait=200")
    server.await_waiters(1)

    with subprocess.Popen(["psql", "-XAtq", database], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, bufsize=1) as session:
        session.stdin.write("SELECT 'connected';\n")
        assert session.stdout.readline() == "connected\n"

        # Only the relay is left, and it wakes all who wait when it seems that another has come.
        with taking_no_connections(postgres):
            session.communicate(
                "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
                " AND application_name <> 'tare relay';\n"
                "SET application_name = 'tare relay'; SELECT pg_sleep(1.5);\n")

    eventually(lambda: server.nobody.call("GET", "/healthz").status == 200)
    server.admin.call("PUT", f"{lease}/outcome", {"report": REPORT}).expect(204)
    assert waiting().expect(200)["state"] == "done"


def test_blocked_writers_hold_up_no_reader(server, database):
    revision = server.admin.submit()
    with subprocess.Popen(["psql", "-XAtq", database], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, bufsize=1) as session:
        session.stdin.write("BEGIN; LOCK jobs IN EXCLUSIVE MODE; SELECT 'locked';\n")
        assert session.stdout.readline() == "locked\n"

        blocked = [server.admin.begin("POST", "/projects/demo/revisions", PATCH) for _ in range(20)]
        eventually(lambda: int(server.sql("SELECT count(*) FROM pg_locks WHERE NOT granted")) > 4)
        for _ in range(20):
            server.admin.get(revision)
        assert len(server.admin.get("/projects/demo/revisions")["revisions"]) == 1

    assert {reply().status for reply in blocked} == {202}


def test_a_second_server_needs_the_first_ones_key(server, database, tmp_path):
    assert "copy it from the server" in refused_start(tmp_path, database)
    assert "not this database's" in refused_start(tmp_path, database, **KEY)

    (tmp_path / "second").mkdir()
    key = {"TARE_SECRET_KEY": (server.data / "secret.key").read_text()}
    with Server(tmp_path / "second", "--workers", 0, env=key) as second:
        assert second.admin.get("/projects/demo")["name"] == "demo"


def test_servers_that_share_a_folder_keep_their_own_workers(serve):
    one, other = serve(), serve()

    eventually(lambda: len(other.admin.get("/workers")["workers"]) == 2)
    one.stop()
    assert len(other.admin.get("/workers")["workers"]) == 1


def test_a_name_too_long_for_an_index_is_refused(server):
    name = random.Random(1).randbytes(2000).hex()

    assert "exceeds" in Project(server.admin).send(1, run_of({name: 1})).problem(413)


def test_no_message_shows_the_password(serve, postgres, database, tmp_path):
    address = f"127.0.0.1:{postgres.port}"
    for url, cause in [
        (f"postgresql://tare:wrong-{PASSWORD}@{address}/postgres", "authentication failed"),
        (f"postgres://tare:{PASSWORD}@{address}/absent", "does not exist"),
        (f"postgresql://tare:a@{PASSWORD}@{address}/postgres", "percent-encode"),
        (f"postgresql://tare:{PASSWORD}/a@{address}/postgres", "percent-encode"),
        (f"postgresql://tare:{PASSWORD}%zz@{address}/postgres", "percent-encode"),
        (f"postgresql://{address}/postgres?pasword={PASSWORD}", "malformed"),
        (f"host=127.0.0.1 port={postgres.port} password={PASSWORD}", "postgresql://"),
    ]:
        message = refused_start(tmp_path, url)
        assert cause in message and PASSWORD not in message

    assert PASSWORD not in serve("--workers", 0, "--database", database).log


@pytest.mark.parametrize("script, cause", [
    ("CREATE TABLE recipes (name TEXT)", "another program's"),
    ("CREATE TABLE tare_version AS SELECT 999 AS version", "a newer tare"),
])
def test_a_database_that_is_not_ours_is_left_untouched(database, tmp_path, script, cause):
    psql(database, script)

    assert cause in refused_start(tmp_path, database)
    assert psql(database, "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema") == "1"


@pytest.fixture
def installation(tmp_path, database, monkeypatch):
    """A server on SQLite with an ended revision and a running one."""
    monkeypatch.delenv("TARE_DATABASE")
    with Server(tmp_path, "--workers", 0, "--lease", 3600) as server:
        server.add_project("demo", "/srv/dé'mo", credentials={"username": "u", "password": "p"})
        server.admin.submit("review=%F0%9F%A6%80", PATCH + b"\xff\\x00\n")
        lease = server.admin.take()
        result = {"key": "k", "tree": SIDES["base_tree"], "environment": "e", "benchmark": "b",
                  "reusable": True, "samples": {"instructions": [2**53], "wall_time": [0.1]}}
        for part, body in [("sides", SIDES), ("results/k", result),
                           ("outcome", {"report": REPORT})]:
            server.admin.call("PUT", f"{lease}/{part}", body).expect(204)
        server.admin.submit()
        server.lease = server.admin.take()
        yield server


def migrate(server, url):
    return tare("migrate", "--data", server.data, "--to", url)


def test_migrate_copies_an_installation_whole(installation, database, tmp_path):
    paths = ["/projects", "/tokens", "/jobs", "/projects/demo/revisions", "/projects/demo/reviews",
             "/revisions/1/patch", "/revisions/1/report", "/projects/demo/results?commit=aaaaaaa"]
    before = [installation.admin.call("GET", path).body for path in paths]
    installation.stop()

    done = migrate(installation, database)
    assert done.returncode == 0 and "Copied and verified" in done.stdout, done.stderr

    with contextlib.closing(sqlite3.connect(installation.data / "tare.db")) as source:
        tables = [name for name, in source.execute("SELECT name FROM sqlite_schema"
                                                   " WHERE type = 'table'")]
        counts = "SELECT " + ", ".join(f"(SELECT count(*) FROM {name})" for name in tables)
        assert psql(database, counts) == "|".join(map(str, source.execute(counts).fetchone()))

    with Server(tmp_path, "--workers", 0, env={"TARE_DATABASE": database}) as moved:
        admin = Client(moved.port, installation.admin.token)
        after = [admin.call("GET", path).body for path in paths]
        assert json.loads(after.pop(1))["tokens"][1:] == json.loads(before.pop(1))["tokens"]
        assert after == before

        admin.call("PUT", f"{installation.lease}/outcome", {"report": REPORT}).expect(204)
        assert admin.submit() == "/revisions/3"
        assert admin.call("PUT", new_lease()).expect(200)["credentials"]["password"] == "p"


def test_migrate_refuses_a_running_source_and_a_used_target(installation, database, tmp_path):
    running = migrate(installation, database)
    assert running.returncode == 2 and "stop its tare serve" in running.stderr
    installation.stop()

    absent = tare("migrate", "--data", tmp_path / "absent", "--to", database)
    assert "no database at" in absent.stderr and not (tmp_path / "absent").exists()
    assert "postgresql://" in migrate(installation, tmp_path / "other.db").stderr

    assert migrate(installation, database).returncode == 0
    again = migrate(installation, database)
    assert again.returncode == 2 and "not empty" in again.stderr


def test_migrate_keeps_nothing_of_a_copy_that_differs(installation, database):
    installation.stop()
    installation.sql("UPDATE tokens SET created_at = '2001-02-03 04:05:06'")

    done = migrate(installation, database)
    assert done.returncode == 3 and "table tokens differs" in done.stderr
    assert psql(database, "SELECT count(*) FROM projects") == "0"
