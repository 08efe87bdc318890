"""What comes out of a sandbox is read by a process that can do no harm, and may fail."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.service import eventually
from tests.support import BUILD
from tests.system.loops import BUILD as COMPILE
from tests.system.loops import compare, recipe, row, turns

pytestmark = pytest.mark.without_llvm

WAYWARD = BUILD / "tests" / "programs" / "wayward_reader"

unsanitized = pytest.mark.skipif(BUILD.name == "sanitize", reason="a sanitizer gets in the way")


@pytest.fixture
def ask(tmp_path):
    """Asks a reader of the test's own, for whom `tmp_path`/layer is one side's files."""
    (tmp_path / "layer" / "tare" / "src").mkdir(parents=True)

    def ask(question, *arguments, **variables):
        with open(__file__) as inherited:
            return subprocess.run(
                [WAYWARD, question, tmp_path / "layer", *arguments], env=os.environ | variables,
                pass_fds=[inherited.fileno()], stdout=subprocess.PIPE, text=True, check=True,
            ).stdout.strip()

    return ask


def test_a_reader_holds_nothing_and_reaches_nothing(ask, open_folder):
    (open_folder / "file").write_text("secret")
    found = json.loads(ask("reach-out", open_folder / "file", TARE_TOKEN="a-secret"))

    assert len(found["worked"]) == 9 and not any(found["worked"].values()), found
    assert (found["descriptors"], found["variables"]) == (3, int("LD_LIBRARY_PATH" in os.environ))
    assert ask("ask-to-run") == "[false]"


def test_a_library_can_set_itself_up_in_a_reader(ask):
    assert ask("start-library") == "[0]"


def test_a_reader_starts_after_an_upgrade_has_replaced_the_program(tmp_path):
    program = Path(shutil.copy(WAYWARD, tmp_path))
    with program.open() as running:
        program.unlink()
        program.write_text("another version")
        command = [f"/proc/self/fd/{running.fileno()}", "ask-to-run", tmp_path]
        answer = subprocess.check_output(command, pass_fds=[running.fileno()], text=True)
    assert answer.strip() == "[false]"


def test_a_reader_is_given_only_regular_files_that_the_sandbox_showed(ask, tmp_path):
    layer, secret = tmp_path / "layer", tmp_path / "secret"
    source, mount = layer / "tare" / "src", layer / "mount"
    (mount / "locked").mkdir(parents=True)
    for file in [secret, layer / "note", source / "own", mount / "tool", mount / "private",
                 mount / "locked" / "file"]:
        file.write_text("shared")
        file.chmod(0o644)
    for path, mode in [(mount, 0o755), (mount / "private", 0o600), (mount / "locked", 0o700)]:
        path.chmod(mode)

    for link, target in [("near", "own"), ("out", secret), ("up", "../../../secret"),
                         ("beside", "/note"), ("loop", "loop")]:
        (source / link).symlink_to(target)
    (mount / "out").symlink_to(secret)
    os.mkfifo(source / "pipe")

    shown = ["/tare/src/own", "/tare/src/near", mount / "tool"]
    hidden = [secret, "/note", mount / "out", mount / ".." / "note", "/proc/self/environ", "",
              *[f"/tare/src/{name}" for name in ["out", "up", "beside", "loop", "pipe", "."]]]
    (hidden if os.geteuid() == 0 else shown).extend([mount / "private", mount / "locked" / "file"])

    assert [path for path in shown + hidden if ask("ask-for-file", path) != "[null]"] == shown


@pytest.mark.parametrize("question, error", [
    pytest.param("crash", "the reader was killed by SIGSEGV", marks=unsanitized),
    ("spin", "the reader timed out after 1 s"),
    ("pester", "the reader timed out after 1 s"),
    pytest.param("hoard", "the reader was stopped at the memory limit of 150 MiB",
                 marks=unsanitized),
    ("ramble", "the reader sent more than the limit of 32 MiB"),
    ("babble", "the reader sent something that is no JSON"),
])
def test_a_reader_that_fails_is_an_error(ask, question, error):
    assert ask(question, **({"PATIENCE": "1"} if "timed out" in error else {})).startswith(error)


def test_a_reader_ends_with_its_worker(tmp_path):
    with subprocess.Popen([WAYWARD, "spin", tmp_path]) as worker:
        children = Path(f"/proc/{worker.pid}/task/{worker.pid}/children")
        status = Path("/proc", eventually(children.read_text).strip(), "status")
        eventually(lambda: "Name:\ttare-reader" in status.read_text())
        assert "Uid:\t0\t" not in status.read_text()
        worker.kill()

    def has_ended():
        try:
            return "State:\tZ" in status.read_text()
        except OSError:
            return True

    eventually(has_ended)


ESTIMATE = {"benchmark": "b", "metric": "estimated_cycles", "unit": "count", "better": "lower",
            "status": "unchanged", "decides": False}


@pytest.mark.parametrize("name, item", [
    ("rows", ESTIMATE | {"decides": True}),
    ("rows", ESTIMATE | {"metric": "instructions"}),
    ("notes", 7),
    ("blame", {"metric": "instructions"}),
    ("calls", {"benchmark": "b", "nodes": json.loads("[" * 50 + "]" * 50)}),
])
def test_malformed_findings_are_refused(ask, name, item):
    assert ask("claim", json.dumps({name: [item]})) == f"the reader gave malformed {name}"


def test_findings_cannot_touch_the_verdict(ask):
    claims = {"verdict": "unchanged", "failures": [{}], "rows": [ESTIMATE], "notes": ["a", "a"]}
    report = json.loads(ask("claim", json.dumps(claims)))
    assert [report[key] for key in claims] == ["inconclusive", [], [ESTIMATE], ["a"]]


@pytest.mark.slow
@unsanitized
def test_a_reader_that_runs_out_of_memory_costs_only_the_explanation(project):
    project.commit(recipe(build=f"{COMPILE} && yes '' | head -c 15M >>turns.h"))
    project.write(turns(1_100_000))
    report = compare(project, "--limit", "memory=300M")

    assert (report["verdict"], report["blame"], report["unexecuted"]) == ("regressed", [], [])
    note = "'spin' has no blame: the reader was stopped at the memory limit of 300 MiB"
    assert note in report["notes"]
    assert row(report, "main", "code_size")["status"] == "unchanged"


# The translator appends to the profile as each process ends, so a later one can spoil its start.
SPOIL = "test ! -s $p || printf '%032d' 0 | tr 0 '\\377' | dd of=$p conv=notrunc status=none"


@pytest.mark.slow
@pytest.mark.parametrize("more, reason", [
    ({"decide": ["code_size"]}, "'spin' is failed: a profile is damaged"),
    ({"build": f"{COMPILE} && cp turns.h libturns.so"},
     "which libraries it runs is not known: a profile is damaged"),
])
def test_what_a_reader_could_not_tell_is_never_unchanged(project, more, reason):
    project.commit(recipe(f"./main; p=/run/tare/out/profile; {SPOIL}", **more))
    project.write(turns(1_000_001))
    report = compare(project)
    assert (report["verdict"], reason in report["reason"]) == ("inconclusive", True), report


@pytest.mark.slow
@unsanitized
def test_harness_output_that_kills_its_reader_is_inconclusive(project):
    flood = "printf '{\"benchmarks\": ['; yes '[],' | head -c 6M; echo '[]]}'"
    benchmark = {"name": "spin", "run": "sh script", "harness": "google-benchmark"}
    project.commit(recipe(build="true", benchmarks=[benchmark]) | {"script": flood})
    report = compare(project, "--limit", "memory=100M")

    assert report["verdict"] == "inconclusive"
    assert "has output that could not be read: the reader was stopped at" in report["reason"]
