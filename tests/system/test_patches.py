"""Patches as people save them give the tree that was meant, or a refusal that says why."""

import csv
import random
import shutil
import subprocess
from email.message import EmailMessage

import pytest

from tests.support import Repository
from tests.system.sides import refusal, sides

CAUSES = {
    16: "UTF-16 text; save it as UTF-8",
    17: "terminal colour codes",
    18: "line breaks were lost, as when a diff is copied from a web page; send the raw patch",
    19: "src/sum.c: hunk 2 (@@ -29,7 +29,7 @@) is shorter than its header says",
    20: "src/sum.c: hunk 1 (@@ -6,7 +6,7 @@) does not apply: its context differs in whitespace",
    21: "already applied, or the patch is reversed",
    22: "no patch in the input",
    23: "no patch in the input",
    26: "context format; send a unified diff",
    27: "src/sum.c: hunk 1 (@@ -29,7 +29,7 @@) does not apply: its context does not match",
    28: "src/gone.c is not in the base",
    68: "data/table.bin: the patch has no binary data; use git diff --binary",
    69: "docs/old.txt: hunk 1 (@@ -1,2 +0,0 @@) does not apply: the deleted text differs",
    70: "README already exists",
    71: "path leaves the tree",
    72: "path is inside .git",
    73: "path is inside .git",
    74: "path leaves the tree",
    75: "path passes through a symlink",
    76: "README is a file, not a directory",
}


def lines(*numbers):
    return "".join(f"line {number}\n" for number in numbers)


TEN = lines(*range(1, 11))
EDITED = TEN.replace("line 5", "five = 5")


@pytest.fixture
def project(repository):
    repository.commit({"src/a.c": TEN, "b.c": TEN, "dos.bat": "one\r\ntwo\r\n"})
    return repository


def tree_of(project, patch, *options, **keywords):
    return sides(project, *options, patch=patch, **keywords)[1]


def on_topic(project, *changes):
    """Commits each change on the branch topic, and gives its tree."""
    project.git("checkout", "-q", "-B", "topic")
    for number, change in enumerate(changes, 1):
        project.commit(change, f"Step {number}")
    return project.id_of("topic^{tree}")


def saved(project, *command):
    """A git command's output, with its carriage returns."""
    file = project.path.parent / "output"
    project.git(command[0], f"--output={file}", *command[1:])
    return file.read_bytes()


def test_the_samples(samples, tmp_path):
    folder = samples / "patches"
    shutil.copytree(folder / "base", tmp_path / "base", copy_function=shutil.copyfile)
    subprocess.run(["chmod", "-R", "u+w", tmp_path / "base"], check=True)
    base = Repository(tmp_path / "base")
    base.commit({})

    with open(folder / "expected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) >= 83
    for row in rows:
        patch = (folder / row["file"]).read_bytes()
        if row["expected"] == "refuse":
            assert CAUSES[int(row["file"][:2])] in refusal(base, patch=patch), row["file"]
        else:
            assert tree_of(base, patch) == row["expected"], row["file"]


@pytest.mark.parametrize("seed", [1, 14, 30])
def test_random_history_in_every_form_that_git_prints(project, seed):
    chance = random.Random(seed)
    names = ["b.c", "src/a.c", "a/a", "b/größe x.c", 'src/q"\t.h']
    words = ["-- \n", "--- a/b.c\n", "+++ b/b.c\n", "@@ -1 +1 @@\n", "\n", "From x\n", "x\r\n", "z"]

    project.git("checkout", "-q", "-b", "topic")
    for step in range(5):
        for name in chance.sample(names, 2):
            project.write({name: "".join(chance.choices(words + [TEN], k=chance.randrange(9)))})
            (project.path / name).chmod(chance.choice([0o644, 0o755]))
        (project.path / name).rename(project.path / f"moved {step}")
        project.commit({"data": f"\0{step}" * 99}, "Quote a diff\n\n--- a/b.c\n+++ b/b.c\n"
                       "@@ -1 +1 @@\n-x\n+y\nOnly in a: b")

    for command in [
        ["diff"], ["diff", "-U0"], ["diff", "--no-prefix", "-C"], ["format-patch"],
        ["diff", "--src-prefix=old/", "--dst-prefix=new/"], ["format-patch", "--attach"],
        ["log", "--stat", "-p"], ["log", "-p", "--reverse"],
    ]:
        patch = saved(project, *command, "--binary", "main..topic")
        assert tree_of(project, patch) == project.id_of("topic^{tree}"), command


def test_crlf_is_taken_from_the_base(project):
    tree = on_topic(project, {"b.c": EDITED, "dos.bat": "one\r\n2\r\n"})
    patch = saved(project, "format-patch", "main")

    assert tree_of(project, patch.replace(b"\n", b"\r\n")) == tree
    windows = patch.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    assert tree_of(project, b"Notes above\n\n" + windows + b"\n") == tree


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable"])
def test_a_patch_attached_to_a_mail(project, encoding):
    tree = on_topic(project, {"b.c": EDITED})
    mail = EmailMessage()
    mail["Subject"] = "Try this"
    mail.set_content("It is attached.")
    mail.add_alternative("<p>It is attached.</p>", subtype="html")
    mail.add_attachment(saved(project, "format-patch", "main").decode(), cte=encoding)
    assert tree_of(project, mail.as_bytes()) == tree


def test_a_mailbox_is_sorted_and_its_cover_letter_skipped(project, tmp_path):
    project.git("branch", "earlier", project.commit({"b.c": "earlier\n"}))
    project.git("reset", "-q", "--hard", "HEAD~")
    tree = on_topic(project, {"new": "1\n"}, {"new": "2\n"}, {"new": "3\n"})
    project.git("format-patch", "-o", tmp_path / "out", "--cover-letter", "--interdiff=earlier",
                "main")

    mails = [file.read_bytes() for file in sorted((tmp_path / "out").iterdir())]
    assert tree_of(project, b"".join(mails[index] for index in [2, 0, 3, 1])) == tree


def test_joined_diffs_apply_in_turn(project):
    project.git("checkout", "-q", "-b", "topic")
    (project.path / "b.c").chmod(0o755)
    tree = on_topic(project, {"b.c": EDITED}, {"b.c": None, "c.c": EDITED}, {"c.c": TEN})
    assert tree_of(project, saved(project, "log", "-p", "--reverse", "--format=", "main..")) == tree


@pytest.mark.parametrize("command", [
    "diff -ruN old new", "git diff --no-index old new", "git diff --no-index --no-prefix old new",
    "cd new; diff -ruN ../old .",
])
def test_two_folders_compared(project, tmp_path, command):
    without_git = shutil.ignore_patterns(".git")
    shutil.copytree(project.path, tmp_path / "old", ignore=without_git)
    tree = on_topic(project, {"src/a.c": EDITED, "b.c": None, "lib/c d.c": "new\n"})
    shutil.copytree(project.path, tmp_path / "new", ignore=without_git)

    patch = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).stdout
    assert tree_of(project, patch) == tree


def plain_diff(old, new, hunk="@@ -1,2 +1,2 @@\n-line 1\n+one\n line 2\n"):
    return f"--- {old}\n+++ {new}\n{hunk}"


@pytest.mark.parametrize("patch, cause", [
    (plain_diff("src/b.c", "src/b.c"), "src/b.c is not in the base"),
    (plain_diff("src/a.c", "dos.bat"), "compared with another file"),
    (plain_diff("src.orig/a.c", "src/a.c"), "one file with its first folder and another without"),
    (plain_diff("p.orig/b.c", "p/b.c", "@@ -0,0 +1 @@\n+new\n"), "already exists"),
    (plain_diff("/dev/null", "b/src", "@@ -0,0 +1 @@\n+new\n"), "already exists as a directory"),
    (plain_diff("b.c", "b.c", "@@ -20,0 +21 @@\n+new\n"), "another version of the file"),
    (plain_diff("b.c", "b.c", "@@ -1,2 +1,2 @@\n-line\u00a01 \n+one\n line 2\n"), "whitespace"),
    (plain_diff("b.c", "b.c", "@@ -4,2 +4,3 @@\n line 4\n line 5\n+end\n"), "start or the end"),
])
def test_a_doubtful_diff_is_refused(project, patch, cause):
    project.commit({"a.c": TEN})
    assert cause in refusal(project, patch=patch)


def test_a_series_for_an_old_base_names_patch_file_and_hunk(project):
    long = lines(*range(1, 41))
    base = project.commit({"b.c": long})
    tree = on_topic(project, {"new": "x\n"}, {"b.c": long.replace("5\n", "5!\n", 1) + "end\n"})
    series = saved(project, "format-patch", "main")
    based = saved(project, "format-patch", "--base=main", "main")
    last = saved(project, "format-patch", "--base=main", "-1")
    project.git("checkout", "-q", "main")
    project.commit({"b.c": long.replace("line 39", "moved on")})

    assert "patch 2 of 2 (Step 2): b.c: hunk 2 (@@ -38,3 +38,4" in refusal(project, patch=series)
    assert sides(project, "--base", "main~", patch=series) == (base, tree)
    assert sides(project, patch=based) == (base, tree)
    assert "hunk 2" in refusal(project, "--base", "main", patch=based)
    assert "prerequisite" in refusal(project, patch=last)
    assert "base-commit" in refusal(project, patch=based.replace(base.encode(), b"1" * 40))


def test_an_applied_patch_does_not_land_on_similar_lines(project):
    project.commit({"b.c": TEN + TEN})
    project.commit({"b.c": EDITED + TEN})
    assert "already applied" in refusal(project, patch=saved(project, "show"))


def test_lines_without_context_need_their_own_base(project):
    on_topic(project, {"b.c": TEN.replace("line 5", "new\nline 5")})
    patch = saved(project, "diff", "-U0", "main")
    project.git("checkout", "-q", "main")
    project.commit({"b.c": "top\n" + TEN})
    assert "another version of the file" in refusal(project, patch=patch)


def test_the_users_settings_do_not_change_the_tree(project, tmp_path):
    tree = on_topic(project, {"b.c": TEN + "spaces   \n"})
    (tmp_path / ".gitconfig").write_text("[apply]\nwhitespace = fix\nignoreWhitespace = change\n")
    env = {"HOME": tmp_path, "GIT_DIR": "/nowhere", "GIT_INDEX_FILE": "/nowhere/index"}
    patch = saved(project, "show")

    assert tree_of(project, patch, env=env) == tree
    assert "whitespace" in refusal(project, patch=patch.replace(b"line 9", b"line  9"), env=env)
