"""A real server on a free loopback port, with its clients and workers, for tests and benchmarks."""

import contextlib
import http.client
import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import time
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, ClassVar, Mapping, Optional, TypeVar

from tests.support import TARE, Argument, tare

T = TypeVar("T")
D = TypeVar("D", bound="Daemon")

PATCH = b"--- a/file\n+++ b/file\n@@ -1 +1 @@\n-old\n+new\n"
SIDES = {"base_commit": "a" * 40, "base_tree": "b" * 40, "head_tree": "c" * 40}


def eventually(probe: Callable[[], Optional[T]], seconds: float = 60, pause: float = 0.01) -> T:
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return value


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    def expect(self, status: int) -> Any:
        assert self.status == status, (self.status, self.body)
        return self.json if self.body else None

    def problem(self, status: int) -> str:
        """The detail of an error with that status."""
        assert self.expect(status)["status"] == status
        assert self.headers["Content-Type"] == "application/problem+json"
        return str(self.json["detail"])


@dataclass
class Client:
    port: int
    token: Optional[str]

    # Sees each method, path, body and reply. Tests hold them against the API's description.
    witness: ClassVar[Callable[[str, str, Any, Reply], None]] = lambda *exchange: None

    def begin(
        self, method: str, path: str, body: Any = None, headers: Optional[Mapping[str, str]] = None
    ) -> Callable[[], Reply]:
        """Sends a request, and returns a function that reads its reply. A dict goes as JSON."""
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        content = body
        if isinstance(body, dict):
            content, sent["Content-Type"] = json.dumps(body), "application/json"

        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        connection.request(method, whole_path(path), content, {**sent, **(headers or {})})

        def read() -> Reply:
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
            connection.close()
            Client.witness(method, path, body, reply)
            return reply

        return read

    def call(
        self, method: str, path: str, body: Any = None, headers: Optional[Mapping[str, str]] = None
    ) -> Reply:
        return self.begin(method, path, body, headers)()

    def get(self, path: str) -> Any:
        return self.call("GET", path).expect(200)

    def submit(self, query: str = "", body: Any = PATCH, project: str = "demo") -> str:
        """Returns the revision's path."""
        revision = self.call("POST", f"/projects/{project}/revisions?{query}", body).expect(202)
        return f"/revisions/{revision['id']}"

    def take(self) -> str:
        """Leases a job as a worker would, and returns the lease's path."""
        lease = new_lease()
        self.call("PUT", f"{lease}?wait=60").expect(200)
        return lease

    def finish(self, report: Mapping[str, Any]) -> None:
        """Ends the next job with that report."""
        self.call("PUT", f"{self.take()}/outcome", {"report": report}).expect(204)


def reserve_port() -> tuple[socket.socket, int]:
    """While the socket is open the kernel gives its port only to a server that asks for it."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation, reservation.getsockname()[1]


def postgres_program(name: str) -> Path:
    """Debian keeps these off the path, in a folder for each version."""
    versions = Path("/usr/lib/postgresql").glob("*/bin/postgres")
    return max(versions, key=lambda path: float(path.parts[-3])).with_name(name)


def psql(url: str, statement: str) -> str:
    done = subprocess.run([postgres_program("psql"), "-XAtq", "-c", statement, url],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def whole_path(path: str) -> str:
    return path if path in ("/healthz", "/metrics") else "/api/v1" + path


def new_lease() -> str:
    return f"/leases/{uuid.uuid4()}"


class Daemon:
    """A tare that runs until it is stopped. Leaving its `with` checks that it stops cleanly."""

    def __init__(self, log: Path, *arguments: Argument, env: Mapping[str, Argument]) -> None:
        self.log_file = log
        with log.open("w") as stream:
            self.process = subprocess.Popen(
                [TARE, *map(str, arguments)], stdout=stream, stderr=stream,
                env={**os.environ, **{name: str(value) for name, value in env.items()}},
            )

    @property
    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def await_line(self, pattern: str) -> "re.Match[str]":
        def search() -> "Optional[re.Match[str]]":
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        return eventually(search)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        try:
            status = self.process.wait(60)
        finally:
            self.process.kill()
        assert status == (-how if how == signal.SIGKILL else 0), self.log
        assert not re.search("Sanitizer|runtime error:|CRITICAL", self.log), self.log

    def __enter__(self: D) -> D:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.process.returncode is None:
            self.stop(signal.SIGINT)


class Server(Daemon):
    """`tare serve` with its data in `folder`/server. Another on that folder is a restart.

    Its database is the one that TARE_DATABASE names, if that is set. A port that it was not given
    stays free for a restart until its `with` ends."""

    def __init__(
        self, folder: Path, *options: Argument, port: Optional[int] = None,
        env: Optional[Mapping[str, Argument]] = None,
    ) -> None:
        self.folder, self.data = folder, folder / "server"
        self.database = str((env or {}).get("TARE_DATABASE", os.environ.get("TARE_DATABASE", "")))
        self.reservation, reserved = reserve_port()
        port = reserved if port is None else port
        super().__init__(
            folder / f"serve-{uuid.uuid4()}.log",
            "serve", "--data", self.data, "--listen", f"127.0.0.1:{port}", *options, env=env or {},
        )
        self.port = int(self.await_line(r"listening on http://127.0.0.1:(\d+)\n")[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.admin = self.client("admin")
        self.nobody = Client(self.port, None)

    def __exit__(self, *exception: object) -> None:
        with self.reservation:
            super().__exit__(*exception)

    def await_waiters(self, count: int) -> None:
        """Until that many requests wait for news."""
        line = f"\ntare_http_waiting_requests {count}\n".encode()
        eventually(lambda: line in self.admin.call("GET", "/metrics").body)

    def client(self, role: str, project: Optional[str] = None) -> Client:
        scope = ["--project", project] if project else []
        done = tare("token", "create", "--data", self.data, "--role", role, *scope,
                    env={"TARE_DATABASE": self.database} if self.database else {})
        assert done.returncode == 0, done.stderr
        return Client(self.port, done.stdout.strip())

    def variables(self, client: Optional[Client] = None) -> dict[str, str]:
        return {"TARE_SERVER": self.url, "TARE_TOKEN": (client or self.admin).token or ""}

    def tare(self, *arguments: Argument, **more: Any) -> "subprocess.CompletedProcess[str]":
        """Runs a client command as the administrator."""
        return tare(*arguments, env=self.variables(), **more)

    def add_project(self, name: str, repository: Argument, **settings: Any) -> Any:
        project = {"name": name, "repository": str(repository), "followed_branches": [],
                   **settings}
        return self.admin.call("POST", "/projects", project).expect(201)

    def start_worker(self, *options: Argument) -> Daemon:
        log = self.folder / f"worker-{uuid.uuid4()}.log"
        return Daemon(log, "worker", "--cache", self.folder / "worker", *options,
                      env=self.variables(self.client("worker")))

    def sql(self, statement: str) -> str:
        """Returns any rows on lines, with | between their columns."""
        if self.database:
            return psql(self.database, statement)
        database = sqlite3.connect(self.data / "tare.db", timeout=60)
        with contextlib.closing(database), database:
            return "\n".join("|".join(map(str, row)) for row in database.execute(statement))

    def resident_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6
