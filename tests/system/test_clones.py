"""The clones that CI makes: `tare compare` works in each, or names the command that mends it."""

import json
import re
import subprocess

import pytest

from tests.support import Repository
from tests.system import sides


@pytest.fixture
def origin(repository):
    """`topic` is two commits ahead, and main has moved on. A pull request merges them."""
    repository.git("config", "uploadpack.allowFilter", "true")
    repository.commit({"folder/go.mod": "require a.test/b v1.0.0\n"})
    repository.git("checkout", "-qb", "topic")
    repository.commit({"folder/go.mod": "require a.test/b v1.1.0\n"})
    repository.commit({"b": "1\n"})
    repository.git("checkout", "-q", "main")
    repository.commit({"c": "1\n"})

    repository.git("checkout", "-q", "--detach")
    repository.git("merge", "-q", "--no-edit", "topic")
    repository.git("update-ref", "refs/pull/1/merge", "HEAD")
    repository.git("checkout", "-q", "main")
    return repository


def base_after_advice(clone, *options):
    done = sides.compare(clone, *options)
    if not done.stdout:
        [command] = re.findall(r"`(git fetch [^`]*)`", done.stderr)
        subprocess.run(command, shell=True, cwd=clone.path, check=True, capture_output=True)
        done = sides.compare(clone, *options)

    report = json.loads(done.stdout)
    assert [entry["from"] for entry in report["manifests"]] == ["v1.0.0"]
    return report["base"]["commit"]


@pytest.mark.parametrize("options", [(), ("--base", "origin/main")])
@pytest.mark.parametrize("kind", [
    "--depth=1", "--depth=1 --no-single-branch", "--single-branch", "--filter=blob:none",
    "--filter=tree:0", "--filter=blob:none --sparse",
])
def test_a_clone_of_the_changes_branch(origin, tmp_path, kind, options):
    url = f"file://{origin.path}"
    origin.git("clone", "-q", *kind.split(), "-b", "topic", url, tmp_path / "ci")
    assert base_after_advice(Repository(tmp_path / "ci"), *options) == origin.id_of("main~")


def test_one_commit_of_a_pull_request(origin, tmp_path):
    clone = Repository(tmp_path / "ci")
    clone.git("remote", "add", "origin", f"file://{origin.path}")
    clone.git("fetch", "-q", "--depth=1", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge")
    clone.git("checkout", "-q", "--detach", "pull/1/merge")
    assert base_after_advice(clone) == origin.id_of("main")
