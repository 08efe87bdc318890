"""A database of each format opens, and gives the answers that it gave when it was stored."""

import json
import re
from subprocess import check_output

import pytest

from tests.service import Client, eventually, new_lease, psql
from tests.stored.formats import (
    CREDENTIALS, FORGE, FORMATS, KEY, OPTIONS, STORED, ask, fingerprint, load_postgres, load_sqlite,
)
from tests.support import tare

pytestmark = pytest.mark.parametrize("name", FORMATS)


def as_far_as(stored, answer):
    """The answer without the members that have been added since."""
    if isinstance(stored, dict) and isinstance(answer, dict):
        return {key: as_far_as(stored[key], answer[key]) for key in stored if key in answer}
    if isinstance(stored, list) and isinstance(answer, list) and len(stored) == len(answer):
        return [as_far_as(*pair) for pair in zip(stored, answer)]
    return answer


def without_progress(members):
    """What a queued revision is waiting for changes with time."""
    passing = ["progress", "step"] if "progress" in members else []
    return {key: value for key, value in members.items() if key not in passing}


def test_each_format_is_stored_and_its_migration_has_not_changed_since(name):
    facts = STORED / name / "facts.json"
    assert facts.exists(), "a new format needs `make stored-databases`"
    assert json.loads(facts.read_text())["migration"] == fingerprint(name), (
        "add a folder to sql/ instead; if this format is not released, run `make stored-databases`")

    script = (STORED / name / "sqlite.sql").read_text()
    assert set(re.findall(r"^CREATE TABLE (\w+)", script, re.M)) == set(
        re.findall(r'^INSERT INTO "(\w+)"', script, re.M))


def test_a_stored_database_is_read_whole_and_goes_on(name, database, serve, forge, tmp_path):
    def read(file):
        return (STORED / name / file).read_text().replace(FORGE, forge.url)

    if database:
        load_postgres(read("postgres.sql"), database)
    else:
        load_sqlite(read("sqlite.sql"), tmp_path / "server" / "tare.db")
    facts = json.loads(read("facts.json"), object_hook=without_progress)
    server = serve(*OPTIONS, env={"TARE_SECRET_KEY": KEY})
    admin = Client(server.port, facts["token"])

    version = "SELECT version FROM tare_version" if database else "PRAGMA user_version"
    assert int(server.sql(version)) == len(FORMATS)
    eventually(lambda: not admin.get("/projects/demo/changes")["pending"])
    for path in [path for path in facts if path.startswith("/")]:
        assert as_far_as(facts[path], ask(admin, path)) == facts[path], path
    for path in ["/tokens", "/jobs", "/workers", "/projects/demo/deliveries", "/metrics"]:
        ask(admin, path)

    assert admin.call("PUT", new_lease()).expect(200)["credentials"] == CREDENTIALS
    forge.tare = server.nobody
    forge.push("new", number=2)
    eventually(lambda: forge.status("new") == "pending")
    assert admin.get(admin.submit("review=longer"))["number"] == 2


def test_the_same_from_a_newer_tare_is_refused_untouched(name, database, tmp_path):
    file, newer = tmp_path / "server" / "tare.db", len(FORMATS) + 1
    if database:
        script = (STORED / name / "postgres.sql").read_text()
        load_postgres(f"{script} UPDATE tare_version SET version = {newer}", database)
    else:
        script = (STORED / name / "sqlite.sql").read_text()
        load_sqlite(f"{script} PRAGMA user_version = {newer}; PRAGMA journal_mode = WAL", file)

    def content():
        if not database:
            return file.read_bytes()
        tables = f"--schema={psql(database, 'SELECT current_schema()')}"
        return re.sub(rb"\\\w*restrict .*", b"", check_output(["pg_dump", tables, database]))

    before = content()
    for command in [["serve", "--listen", "127.0.0.1:0", "--workers", 0],
                    ["token", "create", "--role", "admin"], ["backup", tmp_path / "backup"]]:
        done = tare(*command, "--data", file.parent, env={"TARE_SECRET_KEY": KEY}, timeout=120)
        assert done.returncode == 3 and "a newer tare" in done.stderr, done.stderr
    assert content() == before
