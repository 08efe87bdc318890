"""tare backup, and a restore by the steps that the manual gives."""

import os
import re
import shutil
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.forges.project import UNCHANGED
from tests.postgres import PASSWORD
from tests.service import PATCH, Client, Server, eventually, new_lease, psql
from tests.support import ROOT, TARE, tare
from tests.system.disks import small_disk

CREDENTIALS = {"username": "bot", "password": "pässword"}


def run_documented(words, **variables):
    blocks = [block for page in (ROOT / "docs").glob("*.md")
              for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S) if words in block]
    variables["PATH"] = f"{TARE.parent}:{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", blocks[0]], check=True,
                   env=os.environ | {name: str(value) for name, value in variables.items()})


def new_database(postgres):
    name = f"tare_{uuid.uuid4().hex}"
    psql(postgres.url, f"CREATE DATABASE {name}")
    return postgres.url.removesuffix("postgres") + name


def restore(backup, folder, request):
    """Returns the variables of a server in that folder."""
    folder.mkdir()
    if (backup / "tare.db").exists():
        run_documented('"$BACKUP/tare.db"', BACKUP=backup, DATA=folder / "server")
        return {}

    url = new_database(request.getfixturevalue("postgres"))
    run_documented("pg_restore", BACKUP=backup, DATA=folder / "server", URL=url)
    return {"TARE_DATABASE": url + "".join(os.environ.get("TARE_DATABASE", "").partition("?")[1:])}


def back_up(server, folder, **variables):
    return tare("backup", "--data", server.data, folder, env=variables)


def test_a_busy_server_is_restored_with_its_secrets(server, tmp_path, request):
    server.admin.call("PATCH", "/projects/demo", {"credentials": CREDENTIALS}).expect(200)
    ended = server.admin.submit()
    server.admin.finish(UNCHANGED)
    accepted, is_done, backup = [], threading.Event(), tmp_path / "a backup"

    def keep_submitting():
        while not is_done.wait(0.02):
            accepted.append(server.admin.submit())

    with ThreadPoolExecutor() as pool:
        busy = pool.submit(keep_submitting)
        try:
            before = eventually(lambda: accepted[:])
            run_documented("tare backup", DATA=server.data, BACKUP=backup)
        finally:
            is_done.set()
        busy.result()
    assert [path.stat().st_mode & 0o777 for path in [backup, *backup.iterdir()]] == [
        0o700, 0o600, 0o600]

    variables = restore(backup, tmp_path / "new", request)
    with Server(tmp_path / "new", "--workers", 0, env=variables) as restored:
        admin = Client(restored.port, server.admin.token)
        assert admin.get(f"{ended}/report") == server.admin.get(f"{ended}/report")
        assert all(admin.call("GET", f"{revision}/patch").body == PATCH for revision in before)
        assert admin.call("PUT", new_lease()).expect(200)["credentials"] == CREDENTIALS
        assert admin.submit() not in before

        counts = [restored.sql(f"SELECT count(*) FROM {table}")
                  for table in ["revisions", "patches", "jobs WHERE kind = 'revision'"]]
        assert len(set(counts)) == 1


@pytest.mark.slow
def test_pg_dump_gets_the_password_but_not_as_an_argument(postgres, tmp_path, request):
    """This one is in the public schema, and has its key from a variable."""
    spy = tmp_path / "bin" / "pg_dump"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$@" >{tmp_path}/arguments\n'
                   f'exec {shutil.which("pg_dump")} "$@"\n')
    spy.chmod(0o755)
    variables = {"TARE_DATABASE": new_database(postgres), "TARE_SECRET_KEY": "sixteen letters, or"}

    with Server(tmp_path, "--workers", 0, env=variables) as server:
        server.add_project("demo", "/srv/demo.git", credentials=CREDENTIALS)
        server.admin.submit()
    done = back_up(server, tmp_path / "none", PATH=spy.parent / "nothing", **variables)
    assert done.returncode == 3 and "needs pg_dump" in done.stderr

    done = back_up(server, tmp_path / "backup", PATH=f"{spy.parent}:/usr/bin:/bin", **variables)
    assert done.returncode == 0, done.stderr
    assert PASSWORD not in (tmp_path / "arguments").read_text()

    variables = restore(tmp_path / "backup", tmp_path / "new", request)
    with Server(tmp_path / "new", "--workers", 0, env=variables) as restored:
        assert restored.admin.call("PUT", new_lease()).expect(200)["credentials"] == CREDENTIALS


def test_a_backup_that_would_be_useless_or_harmful_is_refused(server, tmp_path):
    def refusal(folder, **variables):
        done = back_up(server, folder, **variables)
        assert done.returncode == 2, done.stderr
        return done.stderr

    assert "exists" in refusal(server.data) and "exists" in refusal(server.log_file)
    assert "not this database's" in refusal(tmp_path / "backup", TARE_SECRET_KEY="x" * 20)
    assert "--data" in refusal(tmp_path / "backup", TARE_DATABASE=tmp_path / "backup.db")
    (server.data / "secret.key").unlink()
    assert "key is missing" in refusal(tmp_path / "backup")
    assert list(tmp_path.glob("backup*")) == []


def test_a_backup_that_does_not_fit_leaves_nothing(server):
    server.admin.submit(body=PATCH + b"-- \n" + os.urandom(1 << 20).hex().encode())

    with small_disk(1) as disk:
        done = back_up(server, disk.path / "backup")
        assert done.returncode == 3 and re.search("disk is full|No space left", done.stderr)
        assert list(disk.path.iterdir()) == []
