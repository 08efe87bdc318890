"""Which base and head `tare compare` finds in a repository, by docs/reference/patches.md."""

import subprocess

import pytest

from tests.support import Repository
from tests.system.sides import refusal, sides


@pytest.fixture
def project(repository):
    repository.commit({"a": "1\n", "src/b": "1\n", "src/c": "1\n", ".gitignore": "*.o\n"})
    return repository


def clone_of(project, *options):
    path = project.path.parent / "clone"
    project.git("clone", "-q", *options, f"file://{project.path}", path)
    return Repository(path)


def branch_off(project, *names):
    project.git("checkout", "-q", "-b", "topic")
    for name in names:
        project.commit({name: name})


def staged_tree(project):
    project.git("add", "--all")
    return project.git("write-tree").strip()


def base_of(project, *options):
    return sides(project, *options)[0]


def test_the_work_tree_is_what_git_would_stage(project):
    project.commit({"file": "x", "folder/x": "x", "dropped": "x", "moved": "y" * 99})
    project.git("mv", "moved", "src/moved")
    project.git("rm", "-q", "--cached", "dropped")
    project.write({"a": "staged\n", "file": None, "folder/x": None, "src/c": None})
    project.git("add", "a")
    (project.path / "folder").rmdir()
    project.write({"a": "edited\n", "file/x": "", "folder": "", "n e\nw/ö": "x", "a.o": "ignored"})
    (project.path / "src/b").chmod(0o755)
    (project.path / "link").symlink_to("nowhere")

    assert sides(project, cwd=project.path / "src") == (project.id_of("main"), staged_tree(project))


@pytest.mark.parametrize("command", [
    "update-index --split-index", "update-index --index-version 4", "config core.autocrlf input",
    "sparse-checkout set --sparse-index other",
])
def test_every_kind_of_index(project, command):
    project.git(*command.split())
    project.write({"a": "2\r\n", "new": "x"})
    assert sides(project)[1] == staged_tree(project)


@pytest.mark.parametrize("mark", ["assume-unchanged", "skip-worktree"])
def test_an_edit_that_git_overlooks_is_weighed(project, mark):
    project.git("update-index", f"--{mark}", "a")
    project.write({"a": "2\n"})
    tree = sides(project)[1]
    project.git("update-index", f"--no-{mark}", "a")
    assert tree == staged_tree(project)


def test_the_global_ignore_file_counts(project, tmp_path):
    (tmp_path / "config/git").mkdir(parents=True)
    (tmp_path / "config/git/ignore").write_text("*.swp\n")
    project.write({"a": "2\n"})
    tree = staged_tree(project)
    project.write({"a.swp": "x"})
    assert sides(project, env={"HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path / "config"})[1] == tree


def test_nothing_in_the_repository_is_written_or_touched(project):
    def snapshot():
        files = (project.path / ".git").rglob("*")
        return {file: (file.stat().st_mtime_ns, file.is_file() and file.read_bytes())
                for file in files}

    patch = project.patch({"a": "2\n"})
    project.git("repack", "-adq")
    branch_off(project, "x")
    project.write({"a": "1\n", "copy": "1\n", "loose copy": "x", "new": "new\n"})

    before = snapshot()
    sides(project)
    sides(project, "--head", "topic")
    sides(project, patch=patch)
    assert snapshot() == before


def test_the_base_is_the_merge_base(project):
    fork = project.id_of("main")
    branch_off(project, "x")
    project.git("checkout", "-q", "main")
    later = project.commit({"a": "2\n"})
    assert sides(project, "--head", "topic") == (fork, project.id_of("topic^{tree}"))

    project.git("checkout", "-q", "topic")
    project.git("merge", "-q", "--no-commit", "main")
    assert base_of(project) == later
    project.commit({})
    assert base_of(project) == later
    assert base_of(project, "--base", "topic~") == project.id_of("topic~")


def test_a_merged_head_is_weighed_from_where_it_began(project):
    fork = project.id_of("main")
    branch_off(project, "x", "y")
    project.git("checkout", "-q", "main")
    project.commit({"a": "2\n"})
    project.git("merge", "-q", "--no-edit", "topic")
    project.commit({"a": "3\n"})
    assert base_of(project, "--head", "topic") == fork


def test_a_change_that_cannot_be_told_from_the_target_is_refused(project):
    branch_off(project, "x", "y")
    project.git("branch", "-f", "main")
    for options in [["--head", "topic"], ["--head", "topic", "--base", "main"],
                    ["--head", "topic~"]]:
        assert "nothing to weigh" in refusal(project, *options)
    for options in [[], ["--base", "HEAD"]]:
        assert sides(project, *options) == (project.id_of("HEAD"), staged_tree(project))


def test_unrelated_and_unknown_commits_are_refused(project):
    project.git("checkout", "-q", "--orphan", "other")
    project.commit({"a": "2\n"})
    assert "no common ancestor" in refusal(project)
    assert "head 'nope'" in refusal(project, "--head", "nope")
    assert "base '--all'" in refusal(project, "--base=--all")
    assert "not a commit" in refusal(project, "--head", "main:a")


def test_unpushed_commits_on_main_are_part_of_the_change(project):
    clone = clone_of(project)
    unpushed = clone.commit({"a": "2\n"})
    assert base_of(clone) == project.id_of("main")
    clone.write({"a": "3\n"})
    assert base_of(clone) == project.id_of("main")

    branch_off(clone)
    assert base_of(clone) == unpushed
    clone.commit({})
    assert base_of(clone) == unpushed


def test_a_stale_main_is_not_the_target(project):
    clone = clone_of(project)
    newer = project.commit({"a": "2\n"})
    clone.git("pull", "-q")
    branch_off(clone, "x")
    clone.git("branch", "-f", "main", "main~")
    assert base_of(clone) == newer


def test_the_default_branch_may_have_any_name(project):
    project.git("branch", "-m", "stable")
    stable = project.id_of("stable")
    clone = clone_of(project)
    for repository in project, clone:
        branch_off(repository, "x")

    clone.git("branch", "-q", "-D", "stable")
    assert base_of(clone) == base_of(clone, "--base", "stable") == stable
    assert "no default branch" in refusal(project)
    assert base_of(project, "--base", "stable") == stable
    project.git("config", "init.defaultBranch", "stable")
    assert base_of(project) == stable


def test_a_linked_work_tree(project, tmp_path):
    project.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repository(tmp_path / "linked")
    linked.write({"a": "2\n"})
    assert sides(project, "--repo", linked.path) == (project.id_of("main"), staged_tree(linked))


def test_a_shallow_clone_works_or_says_what_to_fetch(project):
    fork = project.commit({"a": "2\n"})
    branch_off(project, "x", "y")
    project.git("checkout", "-q", "main")
    clone = clone_of(project, "--depth=1", "--no-single-branch")

    clone.write({"a": "3\n"})
    assert base_of(clone) == fork
    assert "git fetch --unshallow" in refusal(clone, "--head", "topic")
    clone.git("fetch", "-q", "--depth=3", "origin", "topic")
    assert base_of(clone, "--head", "topic") == fork


def test_a_shallow_clone_does_not_settle_for_an_older_ancestor(project):
    project.git("branch", "side")
    project.commit({"a": "2\n"})
    branch_off(project, "x")
    project.git("checkout", "-q", "side")
    project.commit({"side": "x"})
    project.git("checkout", "-q", "main")
    for number in range(4):
        project.commit({"a": f"main {number}\n"})
    project.git("merge", "-q", "--no-edit", "side")

    clone = clone_of(project, "--depth=3", "--no-single-branch")
    assert clone.git("merge-base", "main", "origin/topic").strip() == project.id_of("side~")
    assert "git fetch --unshallow" in refusal(clone, "--head", "topic")


@pytest.mark.parametrize("command, cause", [
    ("true", "not in a git repository"),
    ("git init -q", "no commit yet"),
    ("git init -q --bare", "no work tree"),
    ("git init -q --object-format=sha256", "SHA-256"),
])
def test_an_unusable_repository_is_named(project, tmp_path, command, cause):
    (tmp_path / "other").mkdir()
    subprocess.run(command, shell=True, cwd=tmp_path / "other", check=True)
    assert cause in refusal(project, "--repo", tmp_path / "other")
