"""The report lists the locked dependencies that a patch adds, removes or moves."""

import json

import pytest

from tests.support import tare
from tests.system import sides

CRATES_IO = "registry+https://github.com/rust-lang/crates.io-index"


def cargo_lock(*crates):
    return "version = 3\n" + "".join(
        f'\n[[package]]\nname = "{name}"\nversion = "{version}"\nsource = "{source}"\n'
        'dependencies = [\n "name",\n]\n'
        for name, version, source in [(*crate, CRATES_IO)[:3] for crate in crates]
    )


def changes(repository, file, before, after):
    repository.commit({file: before} if before else {"a": ""})
    repository.write({file: after})
    report = json.loads(sides.compare(repository).stdout)

    assert all(entry["file"] == file for entry in report["manifests"])
    return [(e["name"], e["change"], e["from"], e["to"]) for e in report["manifests"]]


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"),
                                  lambda text: text.replace("\n", "\r")])
def test_cargo(repository, save):
    before = cargo_lock(("log", "0.4.9"), ("old", "1.0.0"), ("syn", "1.0.1"), ("syn", "2.0.9"),
                        ("tip", "0.1.0", "git+https://example.invalid/tip#aa"))
    after = cargo_lock(("log", "0.4.9"), ("new", "3.0.0"), ("syn", "1.0.1"), ("syn", "2.0.10"),
                       ("tip", "0.1.0", "git+https://example.invalid/tip#bb"))

    assert changes(repository, "tools/Cargo.lock", before, save(after)) == [
        ("new", "added", None, "3.0.0"),
        ("old", "removed", "1.0.0", None),
        ("syn", "moved", "2.0.9", "2.0.10"),
        ("tip", "moved", "0.1.0 (git+https://example.invalid/tip#aa)",
         "0.1.0 (git+https://example.invalid/tip#bb)"),
    ]


def test_go(repository):
    before = "module m\n\ngo 1.19\n\nrequire a.test/one v1.0.0\nrequire a.test/two v2.0.0\n"
    after = (
        "module m\r\n\r\ngo 1.21\r\n\r\nrequire(\r\n\ta.test/one v1.1.0 // indirect\r\n"
        '\t"a.test/two" v2.0.0\r\n\t// a.test/three v1.0.0\r\n)\r\n'
        "exclude (\r\n\ta.test/one v1.0.5\r\n)\r\nreplace a.test/two => ../two\r\n"
    )
    assert changes(repository, "go.mod", before, after) == [
        ("a.test/one", "moved", "v1.0.0", "v1.1.0"),
        ("a.test/two", "moved", "v2.0.0", "v2.0.0 => ../two"),
        ("go", "moved", "1.19", "1.21"),
    ]


def test_npm_across_versions_of_its_file(repository):
    before = {"lockfileVersion": 1, "dependencies": {
        "@s/a": {"version": "1.0.0", "dependencies": {"b": {"version": "1.0.0"}}},
        "b": {"version": "2.0.0"},
    }}
    after = {"lockfileVersion": 3, "packages": {
        "": {"version": "9.0.0"},
        "node_modules/@s/a": {"version": "1.2.0", "resolved": "https://r.invalid/@s/a/-/a.tgz"},
        "node_modules/@s/a/node_modules/b": {"version": "2.0.0"},
    }}
    assert changes(repository, "package-lock.json", json.dumps(before), json.dumps(after)) == [
        ("@s/a", "moved", "1.0.0", "1.2.0"), ("b", "removed", "1.0.0", None),
    ]


def test_a_new_file_adds_all_and_a_long_list_is_cut(repository):
    crates = [(f"c{number}<b>", "1.0.0") for number in range(40)]
    assert len(changes(repository, "Cargo.lock", None, cargo_lock(*crates))) == 40

    markdown = tare("compare", "--repo", repository.path, "--format", "markdown").stdout
    assert "`c29<b>`" in markdown and "c30" not in markdown and "the other 10" in markdown


def test_a_file_that_cannot_be_read_gets_a_note(repository):
    assert changes(repository, "package-lock.json", "{}", "<<<<<<< ours") == []
    assert "changes to package-lock.json are not listed" in sides.compare(repository).stdout
