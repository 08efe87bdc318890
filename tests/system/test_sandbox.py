"""What a build or a benchmark can see and use, tried on files and listeners of the test's own."""

import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from tests.service import eventually
from tests.support import TARE, tare
from tests.system.loops import compare, recipe, row, turns

pytestmark = pytest.mark.without_llvm


def output_of(project, script, *options, **keywords):
    """What a script prints as the head's build."""
    project.write({"script": script + "\n", **recipe(build="sh script; exit 1")})
    return compare(project, *options, **keywords)["failures"][0]["log"]


def processes_named(name):
    found = subprocess.run(["pgrep", "-f", name], capture_output=True, text=True)
    return found.stdout.split()


def test_the_world_is_fixed(project):
    script = "pwd; umask; id -un; hostname; stat -c '%a %Y' main.c; ls -A; env | sort"
    lines = output_of(project, script, env={"TARE_TOKEN": "a-secret", "LANG": "de_DE"}).split("\n")

    assert lines[:5] == ["/tare/src", "0022", "tare", "tare", "644 1704067200"]
    assert ".git" not in lines
    assert {"LANG=C.UTF-8", "SOURCE_DATE_EPOCH=1704067200"} <= set(lines)
    assert not any("a-secret" in line for line in lines)


@pytest.mark.case("variables and paths")
def test_the_callers_variables_and_paths_move_no_count(project, tmp_path):
    project.write(turns(1_100_000))
    plain = compare(project, "--fresh")
    other = compare(project, "--cache", tmp_path / "a much longer name", env={"PAD": "x" * 5000})
    assert (row(plain)["base"], row(plain)["head"]) == (row(other)["base"], row(other)["head"])
    assert plain["functions"] == other["functions"] and plain["blame"] == other["blame"]
    assert (plain["functions"][0]["function"], plain["blame"][0]["file"]) == ("spin", "turns.h")


def test_host_files_are_hidden_and_the_system_is_read_only(project, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    script = f"""
        for path in {secret} {project.path} {tmp_path}/cache /root /home /etc/shadow; do
            test -e $path && echo sees $path
        done
        for path in / /usr /etc /dev /run/tare /proc/sys/kernel/hostname; do
            test -w $path && echo writes $path
        done
        grep CapEff /proc/self/status"""
    assert output_of(project, script).split() == ["CapEff:", "0000000000000000"]


def test_a_mount_is_shown_with_its_programs(project, tmp_path):
    tool = tmp_path / "kit" / "bin" / "greet"
    tool.parent.mkdir(parents=True)
    tool.write_text("#!/bin/sh\necho hello from the kit\n")
    tool.chmod(0o755)
    assert output_of(project, "greet", "--mount", tmp_path / "kit") == "hello from the kit\n"


def test_compare_finds_the_toolchain_behind_a_shim(project, tmp_path):
    kit, shims = tmp_path / "versions" / "1.0", tmp_path / "shims"
    for file, script in [(kit / "bin" / "go", "echo the real one"), (shims / "go", f"echo {kit}")]:
        file.parent.mkdir(parents=True)
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)

    project.write({"go.mod": ""})
    variables = {"PATH": f"{shims}:{os.environ['PATH']}"}
    assert output_of(project, f"go; test -e {shims} && echo", env=variables) == "the real one\n"


def test_the_hosts_loopback_is_out_of_reach(project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert "refused" in output_of(project, f"bash -c ': >/dev/tcp/127.0.0.1/{port}'")


@pytest.mark.parametrize("step", ["build", "run"])
@pytest.mark.parametrize("limit, script, reason", [
    ("memory=100M", "for i in 1 2 3; do dd if=/dev/zero of=/dev/null bs=60M & done; wait",
     "memory limit of 100 MiB"),
    ("processes=20", "for i in $(seq 30); do sleep 60 & done; wait", "limit of 20 processes"),
    ("disk=10M", "for i in 1 2 3; do head -c 6M /dev/zero >/tmp/$i; done; sleep 60",
     "disk limit of 10 MiB"),
    ("output=1M", "yes", "limit on log output"),
    ("{step}-time=1", "sleep 60", "timed out after 1 s"),
])
def test_a_runaway_is_stopped_and_named(project, step, limit, script, reason):
    commands = {"build": "true", "run": "true", step: "sh script"}
    project.commit({"script": "", **recipe(**commands)})
    project.write({"script": script})

    report = compare(project, "--limit", limit.format(step=step))
    assert report["verdict"] == "inconclusive"
    assert reason in report["reason"] and "the head" in report["reason"]
    assert len(report["failures"][0]["log"]) < 10_000


def test_nothing_outlives_a_build(project):
    marker = f"600.{os.getpid()}1"
    assert output_of(project, f"setsid sleep {marker} & echo started") == "started\n"
    assert processes_named(marker) == []


def test_a_folder_that_a_build_locks_is_still_removed(project, tmp_path):
    output_of(project, "mkdir -p a/$(printf 'deeper/%.0s' $(seq 900)); chmod 0 a")
    assert list((tmp_path / "cache").glob("*/entries/scratch-*")) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_ends_the_sandbox(project, number):
    marker = f"600.{os.getpid()}2"
    project.write(recipe(build=f"sleep {marker}"))
    process = subprocess.Popen([TARE, "compare"], cwd=project.path)

    eventually(lambda: processes_named(f"^sleep {marker}"))
    owner = Path("/proc", processes_named(f"^sleep {marker}")[0]).stat().st_uid
    process.send_signal(number)

    assert owner != 0
    assert process.wait(60) == (3 if number == signal.SIGINT else -number)
    eventually(lambda: not processes_named(marker))


@pytest.mark.parametrize("complaint, fix", [
    (None, "apt-get install bubblewrap"),
    ("bwrap: Unknown option --overlay-src", "upgrade bubblewrap"),
    ("bwrap: No permissions to create new namespace", "allow unprivileged user namespaces"),
])
def test_without_a_sandbox_nothing_runs(project, tmp_path, complaint, fix, open_folder):
    for program in ("git", "valgrind"):
        (open_folder / program).symlink_to(shutil.which(program))
    if complaint:
        (open_folder / "bwrap").write_text(f"#!/bin/sh\necho '{complaint}' >&2; exit 1\n")
        (open_folder / "bwrap").chmod(0o755)
    project.write(recipe(build=f": >{tmp_path}/ran"))

    done = tare("compare", cwd=project.path, env={"PATH": open_folder})
    assert done.returncode == 3
    assert "the sandbox cannot start" in done.stderr and fix in done.stderr
    assert not (tmp_path / "ran").exists()
