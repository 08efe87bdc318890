"""A worker fetches a private project over HTTP, from git's own server."""

import base64
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.service import Server
from tests.support import GIT_VARIABLES

LOGIN = "Basic " + base64.b64encode(b"bot:secret").decode()


class GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.read_body()
        if self.headers["Authorization"] != LOGIN:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.send_header("Content-Length", "0")
            self.end_headers()
            return

        path, _, query = self.path.partition("?")
        variables = {
            **os.environ, **GIT_VARIABLES, "GIT_PROJECT_ROOT": self.server.root,
            "GIT_HTTP_EXPORT_ALL": "1", "REQUEST_METHOD": self.command, "PATH_INFO": path,
            "QUERY_STRING": query, "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        reply = subprocess.check_output(["git", "http-backend"], input=body, env=variables)
        self.wfile.write(b"HTTP/1.0 200 OK\r\nConnection: close\r\n" + reply)

    do_POST = do_GET

    def read_body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))


@pytest.fixture
def url(repository):
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHandler) as host:
        host.root = str(repository.path.parent)
        threading.Thread(target=host.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{host.server_port}/{repository.path.name}"
        host.shutdown()


def test_refs_and_commits_of_a_private_repository(repository, url, tmp_path):
    base = repository.commit({"a": "1\n"})
    repository.git("checkout", "-q", "--detach")
    first = repository.commit({"a": "2\n"})
    repository.git("update-ref", "refs/pull/7/head", repository.commit({"a": "3\n"}))
    repository.git("checkout", "-q", "main")

    with Server(tmp_path) as server:
        server.add_project("demo", url, credentials={"username": "bot", "password": "secret"})
        for head in first[:8], "refs/pull/7/head":
            revision = server.admin.get(server.admin.submit(body={"head": head}) + "?wait=60")
            assert (revision["base"], revision["tree"]) == (base, repository.id_of(f"{head}:"))
