"""Variables and root file systems that the operator names, and their part in the environment."""

import re
import shutil
import subprocess

import pytest

from tests.support import tare
from tests.system.loops import compare, recipe
from tests.system.test_sandbox import output_of

LOOP = "i=0; while [ $i -lt {} ]; do i=$((i + 1)); done\n"


@pytest.fixture
def image(tmp_path):
    """A system of a shell, its libraries and a few files of its own."""
    root = tmp_path / "image"
    for file in ["/bin/sh", *re.findall(r"/\S+", subprocess.getoutput("ldd /bin/sh"))]:
        (root / "usr" / file[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, root / "usr" / file[1:])
    for folder in list((root / "usr").iterdir()):
        (root / folder.name).symlink_to(f"usr/{folder.name}")

    for name in "etc/passwd", "etc/release", "opt/kit/setting", "tmp/litter", "var/lib/state":
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("of the image\n")
    return root


def environment(repository, *options):
    return compare(repository, *options)["environment"]


def test_variables_reach_a_command(project):
    options = "--env", "KIT=a b=c", "--env", "LANG=C", "--env", "MINE", "--env", "PATH=/bin"
    said = output_of(project, 'echo "$KIT $LANG $MINE ${PATH##*:} $NOT"', *options,
                     env={"MINE": "passed", "NOT": "passed"})
    assert said.strip() == "a b=c C passed /bin"


def test_an_image_stands_for_the_system(repository, image):
    repository.commit(recipe(build=None))
    script = ("echo /usr/bin/* /tmp/* /opt/*/* /var/*/*\n"
              "for f in /etc/release /etc/passwd; do read line < $f; echo $line; done\n"
              "echo > /etc/release")
    assert output_of(repository, script, "--root", image).splitlines() == [
        "/usr/bin/sh /tmp/* /opt/kit/setting /var/lib/state", "of the image",
        "tare:x:1000:1000::/tare/home:/bin/sh",
        "script: 3: cannot create /etc/release: Read-only file system",
    ]


@pytest.mark.slow
def test_a_benchmark_is_counted_and_explained_in_an_image(repository, image):
    repository.commit({"loop": LOOP.format(300), **recipe(run="sh loop", build=None)})
    repository.write({"loop": LOOP.format(600)})

    report = compare(repository, "--root", image)
    assert report["verdict"] == "regressed", report["reason"]
    assert any("libc.so" in function["object"] for function in report["functions"])


@pytest.mark.case("another libc")
def test_each_is_part_of_the_environment(repository, image, tmp_path):
    repository.commit({"a": ""})
    kit = tmp_path / "kit"
    (kit / "lib").mkdir(parents=True)
    choices = [(), ("--env", "A=1"), ("--env", "A=2"), ("--mount", kit), ("--root", image)]
    names = [environment(repository, *options) for options in choices]

    shutil.copytree(image, tmp_path / "twin", symlinks=True)
    assert environment(repository, "--root", tmp_path / "twin") == names[-1]

    (kit / "lib" / "new.so").write_text("")
    (image / "opt/kit/setting").write_text("OF THE IMAGE\n")
    names += [environment(repository, *options) for options in choices[-2:]]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("option, value, cause", [
    ("--env", "1=secret", "takes NAME=VALUE"), ("--fetch-env", "UNSET_HERE", "is not set"),
    ("--root", "/", "your home"), ("--root", "/usr/share", "has no /bin/sh"),
])
def test_a_bad_option_is_refused(project, option, value, cause):
    done = tare("compare", option, value, cwd=project.path)
    assert done.returncode == 2 and cause in done.stderr and "secret" not in done.stderr
