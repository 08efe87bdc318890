"""A worker whose server falls silent, as when its machine loses power, or keeps failing."""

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


@pytest.mark.slow
def test_a_report_that_can_never_be_stored_does_not_hold_its_job_for_ever(serve, repository):
    commit = repository.commit({"README": "Nothing to build.\n"})
    server = serve("--lease", 2)
    server.add_project("demo", repository.path)
    server.sql("CREATE TRIGGER t BEFORE INSERT ON reports WHEN NEW.document LIKE '%engine%'"
               " BEGIN SELECT raise(ABORT, 'no room'); END")

    revision = server.admin.submit(body={"base": commit, "head": commit})
    report = server.admin.get(f"{revision}/report?wait=100")
    assert report["verdict"] == "inconclusive" and "no room" in report["reason"]
