"""A build's first commands are taken from the base, and splitting it changes nothing."""

import pytest

from tests import edits
from tests.system.loops import compare, recipe

pytestmark = pytest.mark.without_llvm

FILES = {"first": "a", "second": "b", "third": "c", "box/inner": "d"}


def weigh(repository, build, change, run="cat made", *options):
    repository.commit({**FILES, **recipe(run, build)})
    repository.write(change)
    return compare(repository, *options)


def made_by_head(repository, build, change):
    """What the head's build wrote to `made`, and how many stages it took from the base."""
    report = weigh(repository, build, {**change, "head": ""},
                   "test ! -e head || { cat made; false; }")
    [failure] = report["failures"]
    assert failure["benchmark"] == "spin", failure
    return failure["log"].strip(), report["head"]["stages_reused"]


@pytest.mark.parametrize("changed, made, reused", [
    ("first", "Xbc", 0), ("second", "aXc", 1), ("third", "abX", 2), ("box/inner", "abc", 3),
])
def test_a_head_runs_from_the_first_command_that_sees_the_patch(repository, changed, made, reused):
    build = "cat first >made && cat second >>made && cat third >>made"
    assert made_by_head(repository, build, {changed: "X"}) == (made, reused)


def test_later_commands_keep_the_folder_and_the_variables(repository):
    build = 'set -e\nexport A=1\ncd box\nB=2\ncp inner copy\n'
    build += '(cat copy ../third; echo $A$B) >../made'
    assert made_by_head(repository, build, {"third": "X"}) == ("dX12", 1)


def test_what_an_earlier_command_removed_stays_removed(repository):
    build = "rm -r box first && cat third >made && ls -d box first >>made 2>&- || true"
    assert made_by_head(repository, build, {"third": "X"})[0] == "X"


@pytest.mark.parametrize("build", [
    "false; cat third >made",
    "false && cat first >made || cat third >made",
    "cp first /dev/shm/kept && cat /dev/shm/kept >/dev/null && cat third >made; true",
    "sh -c 'sleep 60 & echo $! >job' && (kill $(cat job) && cat third >made; true)",
    "touch one && perl -e 'rename \"box\", \"crate\" or die' && cat third >made",
    "touch one && perl -e 'rename \"box\", \"crate\"' && (test -d crate && cat third; true) >made",
    "cp first one && ln one made && cat third >one",
    "ipcmk -M 1 && (ipcs -m | grep -q tare && cat third >made; true)",
], ids=["fails", "goes on", "shared memory", "process", "rename", "unchecked rename", "hard link",
        "System V"])
def test_a_script_that_cannot_be_split_runs_whole(repository, build):
    assert made_by_head(repository, build, {"third": "X"}) == ("X", 0)


def test_so_does_one_that_only_the_patch_makes_so(repository):
    rename = "perl -e 'rename \"box\", \"crate\" or die'; cat crate/inner >made"
    repository.commit({"more.sh": ""})
    assert made_by_head(repository, "touch made && sh -e more.sh", {"more.sh": rename}) == ("d", 0)


@pytest.mark.parametrize("check", ["", " or die"])
def test_a_large_tree_may_rename_its_folders(repository, check):
    repository.commit(edits.FILLER)
    build = f"perl -e 'rename \"box\", \"crate\"{check}' && cat crate/inner third | cat >made"
    assert made_by_head(repository, build, {"third": "X"}) == ("dX", 0)
    assert "building the base" not in compare(repository)["progress"]


def test_so_may_a_patch_to_one(repository):
    rename = "perl -e 'rename \"box\", \"crate\" or die'; cat crate/inner >made"
    repository.commit({**edits.FILLER, "more.sh": ""})
    assert made_by_head(repository, "sh -e more.sh", {"more.sh": rename}) == ("d", 0)


def test_a_base_stays_kept_when_heads_take_its_stages(repository):
    weigh(repository, "cp first one && cp second two && cp third made", {"third": "X"})
    repository.write({"third": "Y"})
    assert "building the base" not in compare(repository)["progress"]


def test_a_failure_of_the_heads_own_is_reported_once(repository):
    [failure] = weigh(repository, "cp first made && grep c third", {"third": "X"})["failures"]
    assert failure["reason"] == "the head's build exited with status 1"


def test_both_sides_list_a_folder_in_one_order(repository):
    build = "cp first one && touch two three four && touch five six && cat third >made"
    run = "ls -f | cksum; false"
    for changed in ["first", "third"]:
        report = weigh(repository, build, {changed: "X"}, run)
        assert len({failure["log"] for failure in report["failures"]}) == 1
        assert len(report["failures"]) == 2


@pytest.mark.slow
@pytest.mark.parametrize("build, limit, reason", [
    ("sleep 0.7 && sleep 0.7 && sleep 0.7", "build-time=1s", "timed out after 1 s"),
    ("fallocate -l 6M one && fallocate -l 6M two && sleep 30", "disk=10M", "disk limit"),
], ids=["time", "disk"])
def test_a_limit_holds_for_all_stages_together(repository, build, limit, reason):
    [failure] = weigh(repository, build, {"third": "X"}, "true", "--limit", limit)["failures"]
    assert reason in failure["reason"]
