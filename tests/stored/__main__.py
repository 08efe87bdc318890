"""make stored-databases: store the newest format. One that is released is never made again."""

import contextlib
import json
import os
import re
import socket
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from tests.forges.github import GitHub
from tests.postgres import Postgres
from tests.service import Server, psql
from tests.stored import scenario
from tests.stored.formats import FORGE, FORMATS, KEY, OPTIONS, STORED, ask, fingerprint, load_sqlite
from tests.support import Repository, tare


def dump_sqlite(file):
    with contextlib.closing(sqlite3.connect(file)) as database:
        [[version]] = database.execute("PRAGMA user_version")
        return "\n".join([*database.iterdump(), f"PRAGMA user_version = {version};\n"])


def dump_postgres(file):
    """Without the name of its schema, so that it loads into any."""
    with Postgres() as postgres:
        url = postgres.new_database()
        done = tare("migrate", "--from", file, "--to", url)
        assert done.returncode == 0, done.stderr

        prefix = psql(url, "SELECT current_schema()") + "."
        dump = subprocess.check_output(
            ["pg_dump", "--inserts", "--no-owner", f"--table={prefix}*", url], text=True)
    statements = dump[dump.index("CREATE "):dump.index("--\n-- PostgreSQL database dump complete")]
    return re.sub(r"\n+--\n-- .*\n--\n", "", statements).replace(prefix, "").rstrip() + "\n"


def make(folder, forge, target):
    repository = Repository(folder / "demo")
    with Server(folder, *OPTIONS) as server:
        scenario.fill(server, repository, forge)

    script = dump_sqlite(server.data / "tare.db")
    script = script.replace(str(folder), "/srv").replace(f"'{socket.gethostname()}:", "'example:")
    load_sqlite(script, folder / "copy" / "server" / "tare.db")
    with Server(folder / "copy", *OPTIONS) as copy:
        answers = {path: ask(copy.admin, path) for path in scenario.list_reads(copy, repository)}

    script = script.replace(forge.url, FORGE)
    load_sqlite(script, folder / "stored.db")
    facts = {"migration": fingerprint(target.name), "token": server.admin.token, **answers}
    lines = [f"{json.dumps(name)}: {json.dumps(fact)}" for name, fact in facts.items()]

    target.mkdir(exist_ok=True)
    (target / "sqlite.sql").write_text(script)
    (target / "postgres.sql").write_text(dump_postgres(folder / "stored.db"))
    members = ",\n".join(lines).replace(forge.url, FORGE)
    (target / "facts.json").write_text(f"{{\n{members}\n}}\n")


for variable in [name for name in os.environ if name.startswith("TARE_")]:
    del os.environ[variable]
os.environ["TARE_SECRET_KEY"] = KEY

with tempfile.TemporaryDirectory() as scratch, GitHub() as stand_in:
    make(Path(scratch), stand_in, STORED / FORMATS[-1])
print(f"Stored format {FORMATS[-1]} in {STORED}.")
