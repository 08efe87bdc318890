"""A host on loopback that serves a folder: its git repositories by git's server, the rest as is."""

import base64
import contextlib
import os
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support import GIT_VARIABLES

CREDENTIALS = {"username": "bot", "password": "secret"}
LOGIN = "Basic " + base64.b64encode(b"bot:secret").decode()


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, client, host):
        super().__init__(request, client, host, directory=host.root)

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers["Authorization"]))

        if self.server.status:
            self.send_error(self.server.status)
        elif self.server.is_private and self.headers["Authorization"] != LOGIN:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.send_header("Content-Length", "0")
            self.end_headers()
        elif self.path.endswith("git-upload-pack"):
            self.serve_git(body)
        else:
            super().do_GET()

    do_POST = do_GET

    def serve_git(self, body):
        path, _, query = self.path.partition("?")
        variables = {
            **os.environ, **GIT_VARIABLES, "GIT_PROJECT_ROOT": self.server.root,
            "GIT_HTTP_EXPORT_ALL": "1", "REQUEST_METHOD": self.command, "PATH_INFO": path,
            "QUERY_STRING": query, "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        reply = subprocess.check_output(["git", "http-backend"], input=body, env=variables)
        if self.command == "POST":
            reply = reply[:len(reply) - self.server.missing_bytes]
        self.wfile.write(b"HTTP/1.0 200 OK\r\nConnection: close\r\n" + reply)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def hosting(folder, is_private=False, port=0):
    """The host has its `url`, and `requests`: the path and the login of each. Given a `status`, it
    answers only with that; given `missing_bytes`, it cuts each pack short."""
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as host:
        host.status, host.missing_bytes = None, 0
        host.root, host.is_private, host.requests = str(folder), is_private, []
        host.url = f"http://127.0.0.1:{host.server_port}"
        threading.Thread(target=host.serve_forever, args=[0.05]).start()
        try:
            yield host
        finally:
            host.shutdown()
