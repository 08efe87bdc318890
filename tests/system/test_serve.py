"""Starting and stopping the server, its data folder, and tokens."""

import signal
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service import PATCH, Client, new_lease
from tests.support import tare


def refused_start(folder, *options, **variables):
    done = tare("serve", "--data", folder / "server", "--workers", 0, "--listen", "127.0.0.1:0",
                *options, env=variables, timeout=60)
    assert done.returncode in (2, 3) and not done.stdout
    return done.stderr


@pytest.mark.sqlite_only
def test_a_new_server_keeps_its_data_private_and_says_how_to_get_a_token(serve):
    server = serve("--workers", 0, port=0)

    assert f"tare token create --role admin --data '{server.data}'" in server.log
    assert stat.S_IMODE(server.data.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in server.data.iterdir()} == {0o600}

    server.stop()
    assert "token create" not in serve("--workers", 0).log


def test_tokens_can_be_made_before_the_first_start_even_at_once(serve, tmp_path):
    def create(_):
        return tare("token", "create", "--role", "reader", "--data", tmp_path / "server")

    with ThreadPoolExecutor(6) as pool:
        made = list(pool.map(create, range(6)))
    server = serve("--workers", 0)

    for done in made:
        assert done.returncode == 0 and len(done.stdout.split()) == 1, done.stderr
        assert Client(server.port, done.stdout.strip()).get("/projects")["projects"] == []


def test_the_database_is_under_xdg_data_home_unless_it_is_named(tmp_path):
    for options, file in [
        ([], "data/tare/tare.db"), (["--database", "a.db"], "a.db"),
        (["--database", "sqlite:b.db"], "b.db"),
        (["--database", f"sqlite://{tmp_path}/c.db"], "c.db"),
    ]:
        assert tare("token", "create", "--role", "admin", *options, cwd=tmp_path).returncode == 0
        assert (tmp_path / file).read_bytes().startswith(b"SQLite format 3")


def test_a_token_needs_a_role_and_a_known_project():
    for options, cause in [([], "--role must be"), (["--role", "root"], "--role must be"),
                           (["--role", "reader", "--project", "lua"], "unknown project 'lua'")]:
        done = tare("token", "create", *options)
        assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_bad_options_are_refused(tmp_path):
    for options, cause in [
        (["--listen", "8273"], "HOST:PORT"),
        (["--listen", "127.0.0.1:65536"], "HOST:PORT"),
        (["--workers", "-1"], "--workers"),
        (["--lease", "0"], "--lease"),
        (["--database", "postgresql://me:hunter2@[::1/x"], "URL is malformed"),
        (["--database", "mysql://me:hunter2@localhost/x"], "sqlite:PATH"),
        (["--database", tmp_path / "absent" / "x.db"], "cannot open"),
    ]:
        message = refused_start(tmp_path, *options)
        assert cause in message and "hunter2" not in message


@pytest.mark.sqlite_only
def test_a_taken_port_or_folder_is_refused(server, tmp_path):
    assert "in use" in refused_start(tmp_path / "second", "--listen", f"127.0.0.1:{server.port}")
    assert "another tare serve" in refused_start(tmp_path)
    server.nobody.get("/healthz")


@pytest.mark.parametrize("script, cause", [
    ("PRAGMA user_version = 999", "a newer tare"),
    ("CREATE TABLE recipes (name)", "another program's"),
    (None, "not a database"),
])
def test_a_database_that_is_not_ours_is_left_untouched(tmp_path, script, cause):
    file = tmp_path / "other.db"
    if script:
        sqlite3.connect(file).executescript(script).connection.close()
    else:
        file.write_text("Some notes.\n" * 100)
    before = file.read_bytes()

    assert cause in refused_start(tmp_path, "--database", file)
    assert file.read_bytes() == before and not list(tmp_path.glob("other.db-*"))


def test_the_server_starts_only_with_its_own_key(serve, server, tmp_path):
    credentials = {"username": "bot", "password": "secret"}
    server.admin.call("PATCH", "/projects/demo", {"credentials": credentials}).expect(200)
    server.stop()
    key_file = server.data / "secret.key"
    key = key_file.read_text()
    key_file.unlink()

    assert "key is missing" in refused_start(tmp_path) and not key_file.exists()
    assert "not this database's" in refused_start(tmp_path, TARE_SECRET_KEY="x" * 64)
    assert "shorter than" in refused_start(tmp_path, TARE_SECRET_KEY="")

    server = serve("--workers", 0, env={"TARE_SECRET_KEY": key})
    server.admin.submit()
    assert server.admin.call("PUT", new_lease()).expect(200)["credentials"] == credentials


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_stopping_answers_those_who_wait(server, how):
    revision = server.admin.submit()
    waiters = [server.admin.begin("GET", f"{revision}?wait=200") for _ in range(30)]
    server.await_waiters(30)

    server.stop(how)
    assert {waiter().expect(200)["state"] for waiter in waiters} == {"queued"}


def test_what_was_accepted_survives_a_kill(serve, server):
    revisions = [server.admin.submit() for _ in range(10)]
    server.stop(signal.SIGKILL)

    server = serve("--workers", 0)
    for revision in revisions:
        assert server.admin.call("GET", f"{revision}/patch").body == PATCH
        assert server.admin.call("PUT", new_lease()).status == 200


def test_a_write_that_fails_half_way_changes_nothing(server, database):
    older = server.admin.submit("review=a")
    server.sql('ALTER TABLE jobs ADD CONSTRAINT "no room" CHECK (id < 2)' if database else
               "CREATE TRIGGER t BEFORE INSERT ON jobs BEGIN SELECT raise(ABORT, 'no room'); END")

    assert "no room" in server.admin.call(
        "POST", "/projects/demo/revisions?review=a", PATCH).problem(500)
    assert "no room" in server.log
    assert server.admin.get(older)["state"] == "queued"

    server.sql('ALTER TABLE jobs DROP CONSTRAINT "no room"' if database else "DROP TRIGGER t")
    assert server.admin.get(server.admin.submit("review=a"))["number"] == 2
