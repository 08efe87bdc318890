"""Unlike root, an ordinary user's tare can be shut out of the folders that a build leaves."""

import json
import shutil

import pytest

from tests.support import TARE, Repository
from tests.system import loops, ordinary

pytestmark = pytest.mark.slow

SPIN = "i=0; while [ $i -lt {} ]; do i=$((i + 1)); done\n"


def weigh(home, files, change, *options):
    project = Repository(home / "project")
    project.commit(files)
    project.write(change)

    done = ordinary.run(shutil.copy(TARE, home), home, "compare", "--repo", "project",
                        "--format", "json", *options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_closed_folders_hide_no_change_and_leave_the_cache(open_folder):
    recipe = loops.recipe(
        fetch="mkdir -p ~/modules/a && echo : >~/modules/a/start && chmod -R a-w ~/modules",
        build="mkdir -p out locked/in && cat ~/modules/a/start spin >out/spin &&"
              " chmod 111 out && chmod 0 locked",
        run="sh out/spin")
    report = weigh(open_folder, {"spin": SPIN.format(100), **recipe}, {"spin": SPIN.format(200)},
                   "--limit", "cache=1K")

    assert report["verdict"] == "regressed"
    assert not list((open_folder / ".cache").rglob("locked"))


def test_a_closed_folder_counts_towards_the_disk_limit(open_folder):
    build = "mkdir -m 300 out && head -c 20M /dev/zero >out/large && sleep 300"
    report = weigh(open_folder, loops.recipe(build=build, run="true"), {"new": ""},
                   "--limit", "disk=4M")

    assert report["verdict"] == "inconclusive"
    assert "disk" in json.dumps(report["failures"])
