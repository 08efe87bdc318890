"""A server with a worker of its own, another worker, and a database, any of which can be killed."""

import contextlib
import signal
import socket

from tests.service import Daemon, Server

LEASE_SECONDS = 3


class Installation(contextlib.ExitStack):
    """Without `postgres` it is on SQLite."""

    def __init__(self, folder, postgres):
        super().__init__()
        self.folder, self.postgres = folder, postgres
        self.variables = {"TARE_DATABASE": postgres.new_database()} if postgres else {}
        self.victims = ["server", "worker", *(["postgres"] if postgres else [])]

    def __enter__(self):
        # A socket that never listens keeps the port from others while the server is down.
        place = self.enter_context(socket.socket())
        place.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        place.bind(("127.0.0.1", 0))
        self.port = place.getsockname()[1]

        self.start_server()
        self.callback(lambda: self.server.__exit__())
        self.worker_variables, self.workers = self.server.variables(self.server.client("worker")), 0
        self.start_worker()
        self.callback(lambda: self.worker.__exit__())
        return self

    def start_server(self):
        self.server = Server(self.folder, "--lease", LEASE_SECONDS, port=self.port,
                             env=self.variables)

    def start_worker(self):
        self.workers += 1
        self.worker = Daemon(self.folder / f"worker-{self.workers}.log", "worker", "--cache",
                             self.folder / "worker", env=self.worker_variables)

    def kill(self, victim):
        """Returns a function that starts it again. One that had ended by itself is a failure."""
        if victim == "postgres":
            self.postgres.kill()
            return self.postgres.start

        getattr(self, victim).stop(signal.SIGKILL)
        return getattr(self, f"start_{victim}")
