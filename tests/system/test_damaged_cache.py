"""Files of a cache are cut short, zeroed or lost, and the next report is right all the same."""

import json
import random
import re
import shutil
import subprocess
import uuid

import pytest

from tests.support import TARE, Repository
from tests.system.loops import compare, recipe, row, turns

pytestmark = pytest.mark.slow

SLOWER = turns(2_000_000)


def cut_short(file, chance):
    with file.open("r+b") as content:
        content.truncate(chance.randrange(file.stat().st_size // 2 + 1))


def zero(file, chance):
    size = file.stat().st_size
    with file.open("r+b") as content:
        start = content.seek(chance.randrange(size // 2 + 1))
        content.write(bytes(size - start))


def lose(file, chance):
    file.unlink()


def spoil(cache, pattern, damage, chance):
    files = sorted(file for file in cache.rglob("*")
                   if file.is_file() and re.search(pattern, str(file.relative_to(cache))))
    assert files, pattern
    for file in files:
        file.chmod(0o644 | file.stat().st_mode)
        damage(file, chance)


def assert_same(report, right):
    assert (report["verdict"], report["failures"]) == ("regressed", [])
    for side in ["base", "head"]:
        assert row(report)[side] == pytest.approx(row(right)[side], rel=0.001)
    assert report["blame"][0]["function"] == right["blame"][0]["function"]


# What lies beside a kept build is tried apart from it, since a new build would hide it.
BESIDE_BUILDS = r"^entries/\w+/content/(?!seal)[^/]+$|/result.json$"
BUILDS_AND_OBJECTS = r"/content/(tare|ccache)/"
NOTES = r"^entries/\w+/([^/]+|content/seal)$"


@pytest.mark.parametrize("damage", [cut_short, zero, lose])
def test_compare_mends_each_part_of_its_cache(project, tmp_path, damage):
    chance = random.Random(damage.__name__)
    project.write(SLOWER)
    right = compare(project)

    for pattern in [BESIDE_BUILDS, f"{BUILDS_AND_OBJECTS}|{NOTES}" if damage is lose
                    else BUILDS_AND_OBJECTS]:
        spoil(tmp_path / "cache" / "tare", pattern, damage, chance)
        assert_same(compare(project), right)

    assert "building the base" not in compare(project)["progress"]


@pytest.mark.without_llvm
def test_a_lost_input_of_a_large_checkout_does_not_pass_for_less_work(project, tmp_path):
    project.commit({**{f"inputs/{number}": "x\n" for number in range(3100)},
                    **recipe("./main $(ls inputs | wc -l)000")})
    project.write({"main.c": "\n" + (project.path / "main.c").read_text()})
    right = compare(project)

    spoil(tmp_path / "cache" / "tare", r"/inputs/1\d+$", lose, None)
    report = compare(project)
    assert report["verdict"] == "unchanged"
    assert row(report)["head"] == pytest.approx(row(right)["head"], rel=0.001)


@pytest.mark.without_llvm
def test_lost_folders_and_fetched_files_come_back(project, tmp_path):
    cache = tmp_path / "cache" / "tare"
    project.commit(recipe(build="cc -O1 -g -c -include extra.h main.c && cc -o main main.o",
                          fetch="echo '#define EXTRA' >extra.h"))
    project.write(SLOWER)
    right = compare(project)

    spoil(cache, r"/extra\.h$", zero, random.Random(1))
    for name in ["ccache", "tools", "tmp"]:
        for folder in cache.glob(f"entries/*/content/{name}"):
            shutil.rmtree(folder)
    assert_same(compare(project), right)

    spoil(cache, "/digest$", cut_short, random.Random(1))
    assert_same(compare(project), right)


@pytest.mark.without_llvm
def test_a_cache_of_another_tool_is_dropped_if_it_was_touched(project, tmp_path):
    """The build stands for Go or rustc, which believe what they find in their caches."""
    keep = "c=$TARE_RUST_CACHE; mkdir -p $c; test -e $c/n || echo 7000000 >$c/n; cp $c/n ."
    project.commit(recipe("./main $(cat n)", f"{keep} && cc -O1 -g -o main main.c"))
    right = compare(project)

    spoil(tmp_path / "cache" / "tare", "/tools/.*/n$", cut_short, random.Random(1))
    project.commit({"README": "Spins anew.\n"})
    assert row(compare(project))["base"] == pytest.approx(row(right)["base"], rel=0.001)


@pytest.mark.without_llvm
def test_after_a_reboot_nothing_that_was_not_synced_is_believed(project, tmp_path):
    project.write(SLOWER)
    right = compare(project)

    (tmp_path / "boot_id").write_text(f"{uuid.uuid4()}\n")
    reboot = ["unshare", "--mount", "sh", "-c",
              'mount --bind "$0" /proc/sys/kernel/random/boot_id && exec "$@"',
              tmp_path / "boot_id"]
    if subprocess.run([*reboot, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user cannot mount")

    # The kernel lets no sandbox mount /proc while a part of it is covered, but for a whole copy.
    (tmp_path / "proc").mkdir()
    done = subprocess.run(
        [*reboot, "sh", "-c", 'mount -t proc proc "$0" && exec "$@"', tmp_path / "proc", TARE,
         "compare", "--repo", project.path, "--format", "json"], capture_output=True, text=True)
    assert "building the base" in done.stderr
    assert_same(json.loads(done.stdout), right)


@pytest.mark.both_databases
def test_a_worker_mends_its_mirrors(serve, repository, tmp_path):
    """The patch's base is an old commit, which a damaged mirror would say that it never had."""
    library = Repository(tmp_path / "library")
    library.commit({"count": "2000000\n"})
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib")
    base = repository.commit({"README": "Old.\n", **recipe("cat lib/count", "test -s lib/count")})
    patch = repository.patch({"README": "New.\n"}).encode()
    server, chance = serve(), random.Random(1)
    server.add_project("demo", repository.path)

    def weigh():
        revision = server.admin.submit(f"base={base}", patch)
        assert server.admin.get(f"{revision}?wait=200")["verdict"] == "unchanged", server.log

    weigh()
    for pattern in [r"\.pack$", r"\.idx$", "/refs/", "/(HEAD|config|seal)$"]:
        for damage in [cut_short, zero, lose]:
            repository.commit({"news": f"{pattern} {damage.__name__}"})
            spoil(server.data / "cache" / "mirrors", pattern, damage, chance)
            for kept in (server.data / "cache" / "entries").glob("*/content/seal"):
                kept.unlink()
            weigh()


@pytest.mark.both_databases
def test_a_repository_that_was_out_of_reach_is_weighed_when_it_is_back(serve, repository):
    repository.commit({"README": "Old.\n", **recipe("cat README", "true")})
    patch = repository.patch({"other": "New.\n"}).encode()
    server = serve()
    server.add_project("demo", repository.path)
    assert server.admin.get(f"{server.admin.submit(body=patch)}?wait=200")["verdict"] == "unchanged"
    packs = list(server.data.rglob("*.pack"))

    away = repository.path.rename(repository.path.with_name("away"))
    revision = server.admin.submit(body=patch)
    report = server.admin.get(f"{revision}/report?wait=200")
    assert report["verdict"] == "inconclusive" and "cannot fetch the repository" in report["reason"]
    assert server.admin.call("GET", f"{revision}/patch").body == patch
    assert packs and all(pack.exists() for pack in packs)

    away.rename(repository.path)
    again = server.admin.call("POST", f"{revision}/rerun").json
    assert server.admin.get(f"/revisions/{again['id']}?wait=200")["verdict"] == "unchanged"
