"""The stored databases. Each format has a folder here, named like its migration in sql/."""

import contextlib
import hashlib
import re
import sqlite3
import subprocess

from tests.support import ROOT

STORED = ROOT / "tests" / "stored"
FORMATS = sorted(folder.name for folder in (ROOT / "sql").iterdir() if folder.is_dir())

KEY = "the key of the stored databases"
CREDENTIALS = {"username": "bot", "password": "example-password"}
FORGE = "http://forge.example.invalid"
OPTIONS = ["--workers", 0, "--keep-days", 0, "--url", "https://tare.example.invalid"]


def fingerprint(name):
    """Of a migration's statements, without their comments and layout."""
    script = "".join(file.read_text() for file in sorted((ROOT / "sql" / name).glob("*.sql")))
    return hashlib.sha256(" ".join(re.sub("--.*", "", script).split()).encode()).hexdigest()


def load_sqlite(script, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.executescript(script)


def load_postgres(script, url):
    subprocess.run(["psql", "-Xq1", "-v", "ON_ERROR_STOP=1", "-f", "-", url], input=script.encode(),
                   stdout=subprocess.DEVNULL, check=True)


def ask(admin, path):
    reply = admin.call("GET", path)
    assert reply.status == 200, (path, reply.body)
    return reply.json if "json" in reply.headers["Content-Type"] else reply.body.decode()
