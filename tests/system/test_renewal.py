"""A worker whose server falls silent, as when its machine loses power."""

import http.server
import json
import queue
import threading

import pytest

from tests.service import Daemon


class Frozen(http.server.BaseHTTPRequestHandler):
    """Hands out a job, and answers nothing that belongs to it."""

    def do_PUT(self):
        if "worker=" in self.path:
            job = {"job": 1, "kind": "follow", "project_identity": "a", "lease_seconds": 3,
                   "repository": f"{self.server.url}/repository"}
            self.answer(json.dumps(job).encode())
            return
        if "/renewal" in self.path:
            self.server.renewals.put(self.path)
        self.server.thawed.wait()

    def do_GET(self):
        self.server.thawed.wait()

    def do_DELETE(self):
        self.answer(b"")

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def frozen():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Frozen) as server:
        server.renewals, server.thawed = queue.Queue(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.thawed.set()
        server.shutdown()


def test_an_unanswered_renewal_is_sent_again_as_the_lease_needs(frozen, tmp_path):
    with Daemon(tmp_path / "log", "worker", env={"TARE_SERVER": frozen.url, "TARE_TOKEN": "t"}):
        first = frozen.renewals.get(timeout=60)

        # Any other call would be waited for over 30 seconds.
        assert frozen.renewals.get(timeout=20) == first
