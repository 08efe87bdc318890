"""What tests and benchmarks share: the binary, the samples, and git repositories to weigh."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Mapping, Optional, Union

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TARE_BUILD", ROOT / "build"))
TARE = BUILD / "tare"
SAMPLES = ROOT.parent / "shared" / "samples"
EXAMPLE = ROOT / "tests" / "example"

# For what outlasts a run. It is read here, before each test gets a cache of its own.
USERS_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
TOOLS = USERS_CACHE / "tare-tests"

# Thresholds for a test that is not about time. On a busy machine the usual ones take many pairs
# of runs, and may be passed by chance.
UNTIMED = {"wall_time": "1000000%", "cpu_time": "1000000%"}

Argument = Union[str, Path, int]

GIT_VARIABLES = {
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "tare tests",
    "GIT_AUTHOR_EMAIL": "tests@example.invalid",
    "GIT_COMMITTER_NAME": "tare tests",
    "GIT_COMMITTER_EMAIL": "tests@example.invalid",
}


def tare(
    *arguments: Argument,
    env: Optional[Mapping[str, Argument]] = None,
    cwd: Optional[Path] = None,
    stdin: str = "",
    timeout: float = 600,
) -> "subprocess.CompletedProcess[str]":
    """Runs the binary, with `env` added to this process's variables."""
    variables = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    done = subprocess.run(
        [str(TARE), *map(str, arguments)],
        env=variables, cwd=cwd, input=stdin, timeout=timeout,
        capture_output=True, encoding="utf-8", errors="replace",
    )
    assert "Sanitizer" not in done.stderr and "runtime error:" not in done.stderr, done.stderr
    assert "CRITICAL" not in done.stderr, done.stderr
    return done


class Repository:
    """A git repository whose default branch is main."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not (path / ".git").exists():
            path.mkdir(parents=True, exist_ok=True)
            self.git("init", "-q", "-b", "main")

    def git(self, *arguments: Argument) -> str:
        command = ["git", "-C", str(self.path), *map(str, arguments)]
        return subprocess.check_output(command, env={**os.environ, **GIT_VARIABLES}, text=True)

    def id_of(self, name: str) -> str:
        return self.git("rev-parse", name).strip()

    def write(self, files: Mapping[str, Optional[str]]) -> None:
        """Writes the files in the work tree; None deletes one."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode())

    def commit(self, files: Mapping[str, Optional[str]], message: str = "Change") -> str:
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.id_of("HEAD")

    def ignore_time(self) -> None:
        """Commits UNTIMED to a tare.yml that has no thresholds."""
        recipe = (self.path / "tare.yml").read_text()
        self.commit({"tare.yml": f"{recipe}thresholds: {json.dumps(UNTIMED)}\n"}, "Ignore time")

    def patch(self, files: Mapping[str, Optional[str]], message: str = "Change") -> str:
        """The mail that would make this change to HEAD, which stays as it is."""
        self.commit(files, message)
        mail = self.git("format-patch", "-1", "--stdout")
        self.git("reset", "-q", "--hard", "HEAD~")
        return mail


def example_repository(path: Path) -> Repository:
    shutil.copytree(EXAMPLE / "project", path)
    repository = Repository(path)
    repository.commit({}, "Count the words of a text")
    return repository


def sample_repository(name: str, path: Path) -> Repository:
    """Lua or zlib from the samples. The first call for each needs Debian's source packages."""
    projects = SAMPLES / "projects"
    subprocess.run([projects / "make-repo", projects / name, path], check=True,
                   env={**os.environ, "XDG_CACHE_HOME": str(USERS_CACHE)})
    return Repository(path)
