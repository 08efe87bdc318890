"""make install and make deb, on the objects that are already built. tests/bare does it all anew."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support import BUILD, ROOT, TARE, Repository, tare
from tests.system import loops, ordinary
from tests.system.test_usage import commands

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("install"),
    pytest.mark.skipif(BUILD.name == "sanitize", reason="the sanitized build is not shipped"),
]


def output(*command, **more):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(checkout, *arguments, **variables):
    """A clone has a binary and no objects."""
    shortcut = [] if checkout == ROOT else ["--assume-old=build/tare"]
    return output("make", "-C", checkout, *shortcut, *arguments, env={**os.environ, **variables})


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def place():
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def package(place):
    make(ROOT, "deb", f"DEB_FOLDER={place}", DEBFULLNAME="tare tests",
         DEBEMAIL="tests@example.invalid")
    [file] = place.glob("*.deb")
    return file


@pytest.fixture(scope="module")
def unpacked(package, place):
    output("dpkg-deb", "--extract", package, place / "unpacked")
    return place / "unpacked"


@pytest.fixture(scope="module")
def clone(place):
    """Of this checkout as it stands, with the binary in place of a build of its own."""
    shutil.copytree(ROOT, place / "origin", symlinks=True,
                    ignore=lambda folder, _: {"node_modules", ".git"} | (
                        {"build"} if Path(folder) == ROOT else set()))
    Repository(place / "origin").commit({})
    output("git", "clone", "-q", (place / "origin").as_uri(), place / "clone")

    (place / "clone/build").mkdir()
    for file in TARE, BUILD / "libraries.mk":
        shutil.copy(file, place / "clone/build")
    return place / "clone"


def assert_it_weighs_a_patch(program, home, hidden):
    project = Repository(home / "project")
    project.commit({**loops.FILES, **loops.turns(50_000)})
    (home / "slower.patch").write_text(
        project.patch({"main.c": loops.MAIN.replace("i < turns", "i < 2 * turns")}))

    assert not any(os.fsencode(folder) + b"/" in program.read_bytes() for folder in hidden)
    done = ordinary.run(program, home, "compare", "--repo", "project", "--patch", "slower.patch",
                        "--format", "json", hidden=hidden)

    assert done.returncode == 1, done.stdout + done.stderr
    culprit = json.loads(done.stdout)["blame"][0]
    assert (culprit["file"], culprit["line"]) == ("main.c", 6)


def test_the_package_weighs_a_patch_with_the_checkout_gone(unpacked, open_folder):
    assert_it_weighs_a_patch(unpacked / "usr/bin/tare", open_folder, [ROOT])


def test_so_does_an_installation_from_a_clone(clone, open_folder):
    make(clone, "install", "PREFIX=~/.local", HOME=str(open_folder))
    assert output("git", "-C", clone, "status", "--porcelain") == ""
    assert_it_weighs_a_patch(open_folder / ".local/bin/tare", open_folder, [ROOT, clone])


def test_uninstall_removes_what_install_wrote_and_no_data(clone, tmp_path):
    prefix, data = tmp_path / "a stage/my apps", "share/tare/tare.db"
    (prefix / data).parent.mkdir(parents=True)
    (prefix / data).write_text("reports")
    where = f"DESTDIR={prefix.parent}", "PREFIX=/my apps"

    make(clone, "install", *where)
    assert {"bin/tare", "include/tare.h", "share/man/man1/tare.1"} < files_under(prefix)
    unit = (prefix / "lib/systemd/system/tare-worker.service").read_text()
    assert 'ExecStart="/my apps/bin/tare" worker' in unit

    make(clone, "uninstall", *where)
    assert files_under(prefix) == {data}


def test_the_package_the_program_and_the_changelog_name_one_version(package):
    version = tare("--version").stdout.split()[1]
    assert package.name == f"tare_{version}_{output('dpkg', '--print-architecture').strip()}.deb"
    assert output("dpkg-deb", "--field", package, "Version").strip() == version
    assert re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)[0] == version


def test_the_package_depends_on_each_library_that_the_program_names(package, unpacked):
    named = set(re.findall(rb"lib[\w.+-]+\.so\.[0-9.]+", (unpacked / "usr/bin/tare").read_bytes()))
    assert any(b"libgit2" in name for name in named) and any(b"Zydis" in name for name in named)

    folder = "*/lib/" + output("gcc", "-print-multiarch").strip()
    found = output("dpkg-query", "--search", *(f"{folder}/{name.decode()}" for name in named))
    depends = output("dpkg-deb", "--field", package, "Depends")
    listed = {relation.split()[0] for relation in depends.split(",")}
    assert set(re.findall(r"^[^:]+", found, re.M)) | {"git", "bubblewrap"} <= listed
    assert "bubblewrap (>= 0.11)" in depends


def test_the_package_has_the_header_the_schema_and_the_manual(unpacked):
    assert (unpacked / "usr/include/tare.h").read_text() == (ROOT / "include/tare.h").read_text()
    assert (unpacked / "usr/lib/tare/tare.schema.json").read_text() == tare("schema").stdout
    assert files_under(unpacked / "usr/share/doc/tare/docs") == files_under(ROOT / "docs")


def options_of(command):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", tare("help", *command.split()).stdout, re.M))


def test_the_man_page_has_each_command_and_option(unpacked):
    done = subprocess.run(["man", "--warnings", "-l", unpacked / "usr/share/man/man1/tare.1.gz"],
                          env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")

    sections = dict(re.findall(r"^   tare ([a-z ]+)\n(.*?)(?=^ {0,3}\S)", done.stdout, re.M | re.S))
    assert list(sections) == commands()
    for command, section in sections.items():
        assert options_of(command) - {"--help"} <= set(re.findall(r"--[\w-]+", section))


def complete(unpacked, lines, cwd):
    """What bash offers at the end of each line."""
    script = (". /usr/share/bash-completion/bash_completion; compopt() { :; }; "
              f". {unpacked}/usr/share/bash-completion/completions/tare\n")
    for line in lines:
        words = re.split(r" |(=)", "tare " + line)
        quoted = " ".join(shlex.quote(word) for word in words if word is not None)
        script += (f"COMP_LINE={shlex.quote('tare ' + line)}; COMP_POINT=${{#COMP_LINE}}; "
                   f"COMP_WORDS=({quoted}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); "
                   'COMPREPLY=(); _tare; echo "${COMPREPLY[*]}"\n')
    offers = output("bash", input=script, cwd=cwd).splitlines()
    return {line: set(offer.split()) for line, offer in zip(lines, offers)}


def test_bash_completes_commands_options_and_values(unpacked, repository):
    repository.commit({"fix.patch": "", "fixtures/a": ""})
    repository.git("branch", "$(touch${IFS}ran)")
    expected = {
        "": {command.split()[0] for command in commands()},
        "token ": {"create", "list", "revoke"},
        "help comp": {"compare"},
        "compare --format j": {"json", "junit"},
        "compare --format=m": {"markdown"},
        "compare --patch fi": {"fix.patch", "fixtures"},
        "compare --repo fi": {"fixtures"},
        "compare --base ": {"HEAD", "main"},
        "token create --role ": {"admin", "submitter", "worker", "reader"},
        "token create --name ": set(),
        "list re": {"reviews", "revisions"},
        "mca fix.": {"fix.patch"},
        "backup fi": {"fixtures"},
        "weigh ": set(),
        **{f"{command} --": options_of(command) for command in commands()},
    }
    assert complete(unpacked, list(expected), repository.path) == expected
    assert not (repository.path / "ran").exists()


@pytest.mark.parametrize("role", ["server", "worker"])
def test_systemd_accepts_the_unit_and_tare_its_command_line(role, unpacked, tmp_path):
    text = (unpacked / f"lib/systemd/system/tare-{role}.service").read_text()
    unit = tmp_path / f"tare-{role}.service"
    unit.write_text(text.replace("/usr/bin/", f"{unpacked}/usr/bin/"))
    done = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True,
                          text=True)
    assert done.returncode == 0 and unit.name not in done.stderr, done.stderr

    settings = (unpacked / f"usr/lib/tare/{role}.env").read_text()
    line = re.findall(r"^ExecStart=(.*)", text, re.M)[0]
    examples = re.findall(r"TARE_OPTIONS=(.*)", settings)[0]
    assert set(re.findall(r"--[\w-]+", line + examples)) < options_of(line.split()[1])
