"""A PostgreSQL server of our own, on a free loopback port, for tests and benchmarks."""

import itertools
import os
import pwd
import select
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tests.service import eventually, postgres_program, psql, reserve_port
from tests.support import Argument

PASSWORD = "hunter2"


class Postgres:
    """Its locale does not sort by bytes, as a user's would not."""

    def __init__(self, synced: bool = False, under: Path = Path("/var/tmp")) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tare-postgres-", dir=under))
        self.data, self.synced, self.numbers = self.folder / "data", synced, itertools.count()
        self.identity: dict[str, Any] = {"cwd": self.folder}
        if os.getuid() == 0:
            user = pwd.getpwnam("postgres")
            os.chown(self.folder, user.pw_uid, user.pw_gid)
            self.identity |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}

        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        assert self.spawn(
            "initdb", "--username=tare", "--pwfile=password", "--auth=password", "--no-sync",
            "--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en",
            "--no-instructions",
        ).wait() == 0, self.log

        self.reservation, self.port = reserve_port()
        self.url = f"postgresql://tare:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        self.start()

        # Checking the default kind of hash would cost more than most tests do.
        psql(self.url, f"SET password_encryption = md5; ALTER ROLE tare PASSWORD '{PASSWORD}'")

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def spawn(self, name: str, *arguments: Argument) -> "subprocess.Popen[bytes]":
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen([postgres_program(name), "-D", self.data, *map(str, arguments)],
                                    stdout=log, stderr=log, **self.identity)

    def start(self) -> None:
        starts = self.log.count("ready to accept")
        self.process = self.spawn(
            "postgres", "-h", "127.0.0.1", "-p", self.port, "-k", "", f"--fsync={self.synced}")

        def is_ready() -> bool:
            assert self.process.poll() is None, self.log
            return self.log.count("ready to accept") > starts

        eventually(is_ready)

    def stop(self, crash: bool = False) -> None:
        self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self.process.wait(120)

    def kill(self) -> None:
        """SIGKILL to each of its processes. Stopped, it starts no more and reaps none."""
        pid = self.process.pid
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, pid, os.WSTOPPED)

        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            with open(os.pidfd_open(int(child))) as ending:
                os.kill(int(child), signal.SIGKILL)
                select.select([ending], [], [], 120)
        self.process.kill()
        self.process.wait(120)

    def new_database(self) -> str:
        """The URL of an empty schema, which is as good as a database and far cheaper."""
        name = f"tare{next(self.numbers)}"
        psql(self.url, f"CREATE SCHEMA {name}")
        return f"{self.url}?options=-csearch_path%3D{name}"

    def __enter__(self) -> "Postgres":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop(crash=True)
        self.reservation.close()
        shutil.rmtree(self.folder)
