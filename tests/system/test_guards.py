"""Patches that try the sandbox's walls, in each step and as each kind of user.

They aim only at files and listeners that these tests set up.
"""

import ctypes
import json
import os
import platform
import re
import shutil
import signal
import socket
import subprocess
import uuid
from pathlib import Path

import pytest

from tests.service import eventually
from tests.support import TARE, Repository
from tests.system.loops import BUILD, FILES, compare, recipe, row, turns
from tests.system.test_sandbox import processes_named

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

PROBE = Path(__file__).parent / "probes" / "look_around.c"
ORDINARY = 4242

LIBC = ctypes.CDLL(None)
ADD_KEY, KEYCTL = (248, 250) if platform.machine() == "x86_64" else (217, 219)
JOIN_SESSION_KEYRING, SESSION_KEYRING = 1, -3


class Account:
    """Runs programs as one user, who owns `folder`, with a secret in every usual place."""

    def __init__(self, folder, user):
        self.folder, self.user, self.secret = folder, user, f"secret-{uuid.uuid4()}"
        self.cache, self.secret_file = folder / "cache", folder / "secret"
        self.secret_file.write_text(self.secret)
        self.tare = shutil.copy(TARE, folder)

    def project(self, name, files):
        repository = Repository(self.folder / name)
        repository.commit(FILES | files)
        return repository

    def add_key(self):
        LIBC.syscall(KEYCTL, JOIN_SESSION_KEYRING, None)
        LIBC.syscall(ADD_KEY, b"user", self.secret.encode(), b"x", 1, SESSION_KEYRING)

    def run(self, *command):
        other = {}
        if self.user != os.geteuid():
            subprocess.run(["chown", "-hR", f"{self.user}:{self.user}", self.folder], check=True)
            other = {"user": self.user, "group": self.user, "extra_groups": []}

        variables = os.environ | {"TARE_TOKEN": self.secret, "HOME": str(self.folder / "home")}
        with self.secret_file.open() as held:
            return subprocess.run(
                list(map(str, command)), env=variables, cwd=self.folder, stdin=held,
                pass_fds=[held.fileno()], preexec_fn=self.add_key, capture_output=True, text=True,
                **other)

    def compare(self, project, *options):
        done = self.run(self.tare, "compare", "--repo", project.path, "--cache", self.cache,
                        "--format", "json", *options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def ordinary(open_folder):
    return Account(open_folder, os.geteuid() or ORDINARY)


@pytest.fixture(params=["root", "ordinary"])
def account(request, open_folder):
    if request.param == "ordinary":
        return request.getfixturevalue("ordinary")
    if os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    return Account(open_folder, 0)


@pytest.fixture
def listeners():
    """A port of the loopback, and the name of an abstract socket."""
    name = f"tare-test-{uuid.uuid4()}"
    with socket.create_server(("127.0.0.1", 0)) as port, \
            socket.create_server(f"\0{name}", family=socket.AF_UNIX):
        yield [port.getsockname()[1], name]


def test_no_step_finds_anything_of_the_hosts_or_another_projects(account, listeners):
    marks = ["/run/tare/ccache/shared/mark", "/run/tare/tools/mark", "/tare/home/mark", "/tmp/mark"]
    other = account.project("other", recipe("true", f"touch {' '.join(marks)}"))
    assert account.compare(other)["verdict"] == "unchanged"

    paths = [account.secret_file, other.path, account.cache, account.tare]
    arguments = [*listeners, account.secret, *paths]
    look = " ".join(map(str, ["./look", *arguments, *marks]))
    benchmarks = [{"name": "spin", "setup": look, "run": f"{look} && ./main"}]
    build = f"{BUILD} && cc -D_GNU_SOURCE -o look look.c && {look}"
    project = account.project(
        "own", {"look.c": PROBE.read_text(), **recipe(build=build, benchmarks=benchmarks)})

    project.write(turns(1_100_000))
    report = account.compare(project)
    assert (report["verdict"], report["failures"]) == ("regressed", [])
    assert row(report, metric="wall_time")["repeats"] > 0 and report["blame"][0]["line"] == 1

    # Outside a sandbox, the same program finds it all.
    subprocess.run(["cc", "-D_GNU_SOURCE", "-o", account.folder / "look", PROBE], check=True)
    found = set(account.run(account.folder / "look", *arguments).stdout.splitlines())
    assert found - {"key"} == {
        "loopback", "abstract socket", "variable", "processes", "descriptor", *map(str, paths)}


def test_a_fetch_has_the_network_and_nothing_else(ordinary, listeners):
    look = " ".join(map(str, [*listeners, ordinary.secret, ordinary.secret_file, ordinary.cache]))
    fetch = f"cc -D_GNU_SOURCE -o look look.c && ./look {look}"
    project = ordinary.project("own", {"look.c": PROBE.read_text(), **recipe(fetch=fetch)})
    assert ordinary.compare(project)["failures"][0]["log"] == "loopback\nabstract socket\n"


def test_a_patch_leaves_nothing_in_the_shared_caches(ordinary):
    project = ordinary.project("own", recipe("true", "sh script") | {"script": ""})
    marks = "/run/tare/ccache/shared/mark /run/tare/tools/mark"
    project.write({"script": f"touch {marks}; true"})
    assert ordinary.compare(project)["verdict"] == "unchanged"

    [mark] = ordinary.cache.rglob("mark")
    assert list(mark.parents[2].glob("writers")), "a review's layer has that note"
    project.write(recipe("true", f"! ls {marks} | grep mark") | {"script": ""})
    git = ["git", "-C", project.path, "-c", "user.name=a", "-c", "user.email=a@example.invalid"]
    assert ordinary.run(*git, "commit", "-qam", "Look for the marks").returncode == 0
    assert [f for f in ordinary.compare(project)["failures"] if f["side"] == "base"] == []


def test_limits_hold_without_being_asked_for(project):
    project.write(recipe(build="bash -c 'ulimit -Hu'; df -B1M --output=size /dev/shm; exit 1"))
    processes, _, megabytes = compare(project)["failures"][0]["log"].split()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") >> 20

    assert int(processes) <= max(1024, 32 * os.cpu_count()) + 16
    assert abs(int(megabytes) - memory * 3 / 4) < 2


FILL = "head -c 30M /dev/zero"
IN_MEMORY = "import os, time; f = os.memfd_create('f'); os.posix_fallocate(f, 0, 60 << 20); " \
    "time.sleep(600)"
SEGMENTS = 'shmwrite(shmget(0, 1 << 20, 0600), "x", 0, 1 << 20) for 1..30'


@pytest.mark.parametrize("limit, script, reason", [
    ("disk=20M", f"exec 3>gone; rm gone; {FILL} >&3; sleep 600", "disk limit of 20 MiB"),
    ("disk=20M", f"mkdir -m 300 locked; {FILL} >locked/file; sleep 600", "disk limit of 20 MiB"),
    ("disk=20M", f"{FILL} >/run/tare/out/file; sleep 600", "disk limit of 20 MiB"),
    ("memory=50M", f'/usr/bin/python3 -c "{IN_MEMORY}"', "memory limit of 50 MiB"),
    ("memory=20M", f"perl -e '{SEGMENTS}'; sleep 600", "memory limit of 20 MiB"),
    ("disk=2M", "seq 1000 | xargs touch; sleep 600", "disk limit of 2 MiB"),
    ("disk=2M", "cd /dev/shm; seq 3000 | xargs touch; sleep 600", "disk limit of 2 MiB"),
])
def test_what_a_build_hides_counts_too(ordinary, limit, script, reason):
    project = ordinary.project("own", recipe("true", "sh script") | {"script": ""})
    project.write({"script": script})
    report = ordinary.compare(project, "--limit", limit, "--limit", "build-time=60")
    assert (report["verdict"], reason in report["reason"]) == ("inconclusive", True), report


def test_a_fetched_file_counts_whatever_its_mode(ordinary):
    fetch = "cp lock ~/dep && chmod 0 ~/dep"
    project = ordinary.project("own", {"lock": "1"} | recipe("true", None, fetch=fetch))
    project.write({"lock": "2"})
    ordinary.compare(project)
    assert len({file.read_text() for file in ordinary.cache.glob("entries/*/content/digest")}) == 2


def test_no_command_line_shows_a_variables_value(project, open_folder):
    log, wrapper = open_folder / "log", open_folder / "bwrap"
    wrapper.write_text(f'#!/bin/sh\necho "$@" >>{log}\nexec {shutil.which("bwrap")} "$@"\n')
    log.touch()
    log.chmod(0o666)
    wrapper.chmod(0o755)

    project.commit(recipe("test ${#A} = 8", None, fetch="test ${#A}${#B} = 88"))
    variables = {"A": "a secret", "B": "b=secret", "PATH": f"{open_folder}:{os.environ['PATH']}"}
    report = compare(project, "--env", "A", "--fetch-env", "B", env=variables)
    assert report["verdict"] == "unchanged"
    assert "--clearenv" in log.read_text() and not re.search("[ =]secret", log.read_text())


FORK = "for i in $(seq 30); do sleep 600 & done; wait"


@pytest.mark.parametrize("benchmark, words", [
    ({"setup": "sh script", "run": "true"}, "has a setup that was stopped"),
    ({"run": 'test -z "$TARE_TIMERS" || sh script'}, "while the translator engine counted it"),
])
def test_a_runaway_is_stopped_in_a_setup_and_while_counted(ordinary, benchmark, words):
    benchmarks = [{"name": "spin", **benchmark}]
    project = ordinary.project("own", recipe(build="true", benchmarks=benchmarks) | {"script": ""})
    project.write({"script": FORK})
    reason = ordinary.compare(project, "--limit", "processes=20")["reason"]
    assert "limit of 20 processes" in reason and words in reason and "the head" in reason


def test_links_pipes_and_holes_that_a_build_leaves_do_no_harm(account):
    kept = account.folder / "kept"
    kept.mkdir(mode=0o755)
    (kept / "file").write_text(account.secret)
    (kept / "file").chmod(0o400)
    os.mkfifo(kept / "pipe")

    litter = (f"ln -s {kept} folder; ln -s {kept}/pipe link; mkfifo pipe pipe.c; "
              f"truncate -s 8T holes holes.c; mkdir -p $GOCACHE; "
              f"ln -sf {kept}/file turns.h; "
              f"mkdir -p locked; ln -s {kept} locked/folder; chmod 0 locked")
    run = f"./main; ln -s {kept}/pipe /run/tare/out/timers"
    project = account.project("own", recipe(run, f"{BUILD}; {litter}"))
    project.write(turns(1_100_000))
    report = account.compare(project, "--limit", "cache=1")

    assert report["verdict"] == "regressed" and report["blame"]
    assert account.secret not in json.dumps(report)
    assert sorted(path.name for path in kept.iterdir()) == ["file", "pipe"]
    assert (kept / "file").stat().st_mode & 0o777 == 0o400
    assert {path.stat().st_uid for path in [kept, kept / "file"]} == {account.user}
    assert list(account.cache.rglob("holes")) == []


def test_nothing_outlives_a_worker_that_is_killed(serve, project):
    marker = f"600.{os.getpid()}3"
    server = serve("--workers", 0)
    server.add_project("demo", project.path)
    linger = f"setsid sh -c 'trap \"\" HUP TERM; sleep {marker} &'; sleep {marker}"
    server.admin.submit("", project.patch(recipe(build=linger)).encode())

    with server.start_worker() as worker:
        eventually(lambda: len(processes_named(f"^sleep {marker}")) == 2, 300)
        worker.stop(signal.SIGKILL)
    eventually(lambda: not processes_named(marker))


def test_a_cache_that_patches_could_read_is_refused(project):
    script = 'mount -t tmpfs none /usr/local && exec "$0" compare --cache /usr/local/cache'
    done = subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-c", script, TARE],
                          cwd=project.path, capture_output=True, text=True)
    assert (done.returncode, "under /usr, which patches can read" in done.stderr) == (2, True)
