"""A real Gitea on loopback."""

import base64
import json
import os
import subprocess
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

from tests.service import eventually, reserve_port
from tests.support import TOOLS

GITEA = TOOLS / "gitea" / "bin" / "gitea"
PASSWORD = "example-pass-1"

SETTINGS = """\
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT={port}
ROOT_URL=http://127.0.0.1:{port}/
OFFLINE_MODE=true
DISABLE_SSH=true
[database]
DB_TYPE=sqlite3
SQLITE_JOURNAL_MODE=WAL
[security]
INSTALL_LOCK=true
PASSWORD_HASH_ALGO=pbkdf2$1000$50
[webhook]
ALLOWED_HOST_LIST=loopback
[indexer]
ISSUE_INDEXER_TYPE=db
[actions]
ENABLED=false
[mailer]
ENABLED=false
[cron.update_checker]
ENABLED=false
"""


class Gitea:
    """Its administrator is root."""

    def __init__(self, folder: Path) -> None:
        self.reservation, port = reserve_port()
        self.url = f"http://127.0.0.1:{port}"
        folder.mkdir(exist_ok=True)
        (folder / "app.ini").write_text(SETTINGS.format(port=port))

        # It refuses to run as root.
        disguise = ["unshare", "--map-user=65534", "--map-group=65534"] if os.getuid() == 0 else []
        command = [*disguise, str(GITEA), "-w", str(folder), "-c", str(folder / "app.ini")]
        env = {"HOME": str(folder), "PATH": os.environ["PATH"], "USER": "git"}
        account = ["--username", "root", "--password", PASSWORD, "--email", "root@example.invalid"]

        with (folder / "output").open("w") as log:
            for step in [["migrate"], ["admin", "user", "create", "--admin", *account]]:
                subprocess.run([*command, *step], env=env, stdout=log, stderr=log, check=True)
            self.process = subprocess.Popen([*command, "web"], env=env, stdout=log, stderr=log)
        eventually(self.is_up, 120)

    def is_up(self) -> bool:
        assert self.process.poll() is None
        try:
            return bool(self.call("root", "GET", "/version"))
        except OSError:
            return False

    def __enter__(self) -> "Gitea":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.wait()
        self.reservation.close()

    def call(self, user: str, method: str, path: str, body: Any = None) -> Any:
        login = base64.b64encode(f"{user}:{PASSWORD}".encode()).decode()
        request = urllib.request.Request(
            f"{self.url}/api/v1{path}", json.dumps(body).encode() if body is not None else None,
            {"Authorization": f"Basic {login}", "Content-Type": "application/json"}, method=method,
        )
        try:
            with urllib.request.urlopen(request, timeout=120) as reply:
                return json.loads(reply.read() or "null")
        except urllib.error.HTTPError as error:
            raise AssertionError(error.code, error.read()) from None

    def add_users(self, *names: str) -> None:
        for name in names:
            self.call("root", "POST", "/admin/users", {
                "username": name, "password": PASSWORD, "email": f"{name}@example.invalid",
                "must_change_password": False,
            })

    def token(self, user: str, name: str) -> str:
        scopes = ["write:repository", "write:issue", "read:user"]
        made = self.call(user, "POST", f"/users/{user}/tokens", {"name": name, "scopes": scopes})
        return str(made["sha1"])

    def remote(self, user: str, repository: str) -> str:
        return f"{self.url.replace('//', f'//{user}:{PASSWORD}@')}/{repository}.git"
