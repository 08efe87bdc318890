"""Cargo's and Go's caches. Every file has one time, and each edit here keeps its file's size."""

import json

import pytest

from tests.system.loops import compare, recipe, row

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

CARGO = {
    "Cargo.toml": "[package]\nname = 'app'\nversion = '0.1.0'\n[dependencies]\nkit = '1'\n",
    ".cargo/config.toml": "[source.crates-io]\nreplace-with = 'here'\n"
                          "[source.here]\ndirectory = 'vendor'\n",
    "src/main.rs": "extern crate kit;\nfn main() { kit::spin(100000) }\n",
    "vendor/kit/Cargo.toml": "[package]\nname = 'kit'\nversion = '1.0.0'\n",
    "vendor/kit/.cargo-checksum.json": json.dumps({"files": {}}),
    "vendor/kit/factor": "1",
    "vendor/kit/src/lib.rs": 'pub fn spin(n: u64) { for _ in 0..n * include!("../factor") {} }\n',
}

ENTRIES = "tare/entries/*/content/tools/rust-*/*"


def cargo_recipe():
    build = "RUSTC=/usr/bin/rustc /usr/bin/cargo build --offline"
    return recipe("target/debug/app", build)


def test_a_dependency_compiles_once_until_it_changes(repository, tmp_path):
    repository.commit({**CARGO, **cargo_recipe()})
    repository.write({"src/main.rs": CARGO["src/main.rs"].replace("100000", "200000")})
    assert compare(repository)["verdict"] == "regressed"
    [shared] = (tmp_path / "cache").glob(ENTRIES)

    repository.write({"src/main.rs": CARGO["src/main.rs"], "vendor/kit/factor": "3"})
    assert row(compare(repository))["percent"] > 100
    assert len({entry.parent for entry in (tmp_path / "cache").glob(ENTRIES)}) == 2
    assert list(shared.parent.iterdir()) == [shared]


def test_a_dependency_that_reads_outside_itself_is_not_kept(repository):
    source = CARGO["vendor/kit/src/lib.rs"].replace("../factor", "../../../factor")
    repository.commit({**CARGO, "vendor/kit/src/lib.rs": source, "factor": "1", **cargo_recipe()})
    repository.write({"factor": "3"})
    assert compare(repository)["verdict"] == "regressed"


GO = {
    "go.mod": "module app\n\ngo 1.19\n",
    "main.go": 'package main\n\nimport "app/kit"\n\nfunc main() { println(kit.Spin(Turns)) }\n',
    "few.go": "//go:build linux\n\npackage main\n\nconst Turns = 10000000\n",
    "many.go": "//go:build plan9\n\npackage main\n\nconst Turns = 90000000\n",
    "kit/kit.go": "package kit\n\nfunc Spin(turns int) (sum int) {\n"
                  "\tfor i := 0; i < turns; i++ {\n\t\tsum ^= i\n\t}\n\treturn\n}\n",
}


def test_go_compiles_only_what_changed(repository, tmp_path):
    once = "test -e again && grep -q app/kit log && exit 1; true"
    build = f"go build -v -o app . 2>log && {{ {once}; }}"
    repository.commit({**GO, **recipe("./app", build, thresholds={"instructions": "20%"})})
    repository.write({"again": "", "few.go": GO["few.go"].replace("linux", "plan9"),
                      "many.go": GO["many.go"].replace("plan9", "linux")})
    report = compare(repository)
    assert (report["verdict"], report["failures"]) == ("regressed", [])
    assert len({path.parents[1] for path in
                (tmp_path / "cache").glob("tare/entries/*/content/tools/go-*/*/*-a")}) == 2


@pytest.mark.parametrize("name, path", [("../size.h", "size.h"), ("parts/size", "kit/parts/size")])
def test_go_is_not_cached_with_a_header_that_it_would_not_watch(repository, name, path):
    kit = "package kit\n\nfunc Spin(turns int) int\n"
    code = (f'#include "{name}"\nTEXT ·Spin(SB), 4, $0-16\n\tMOVQ $SIZE, AX\n'
            "again:\n\tDECQ AX\n\tJNZ again\n\tMOVQ AX, ret+8(FP)\n\tRET\n")
    repository.commit({**GO, "kit/kit.go": kit, "kit/kit.s": code,
                       path: "#define SIZE 10000000\n",
                       **recipe("./app", "go build -o app .",
                                thresholds={"instructions": "20%"})})
    repository.write({path: "#define SIZE 90000000\n"})
    assert compare(repository)["verdict"] == "regressed"


@pytest.mark.parametrize("tidying", ["true", "rm kit/kit.go"])
def test_go_is_not_cached_with_cgo_that_the_build_generates(repository, tidying):
    kit = ('package kit\n\n// #include "../size"\nimport ("C")\n\n'
           "func Spin(int) int { return C.SIZE }\n")
    build = "cp template kit/kit.go && go build -o app . && ./app 2> said && grep -qf said size"
    build += f" && {tidying}"
    repository.commit({**GO, "template": kit, "size": "#define SIZE 111\n",
                       **recipe("true", build)})
    repository.write({"size": "#define SIZE 222\n"})
    assert compare(repository)["failures"] == []
