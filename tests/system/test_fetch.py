"""The fetch step: who may run it, when it runs again, and what four real tools make of it."""

import base64
import hashlib
import io
import json
import os
import subprocess
import tarfile
import zipfile

import pytest

from tests.service import Server
from tests.support import Repository, tare
from tests.system import loops
from tests.system.hosts import hosting

pytestmark = [pytest.mark.slow, pytest.mark.without_llvm]

SYSTEM = {"PATH": "/usr/bin:/bin"}
SPIN = "i=0; while [ $i -lt {} ]; do i=$((i + 1)); done\n"


@pytest.fixture
def host(tmp_path):
    """Serves v1 and v2, two scripts of which the second does more."""
    (tmp_path / "host").mkdir()
    for name, turns in ("v1", 300), ("v2", 600):
        (tmp_path / "host" / name).write_text(SPIN.format(turns))
    with hosting(tmp_path / "host") as serving:
        yield serving


def recipe(fetch, inputs=(), build="cp ~/dep dep", run="sh dep"):
    return loops.recipe(run=run, build=build, fetch={"run": fetch, "inputs": list(inputs)})


def download(host, name="$(cat lock)"):
    return f"curl -fsS {host.url}/{name} -o ~/dep"


def fetches(host):
    return [path for path, _ in host.requests]


def weigh(server, revision):
    assert server.admin.get(revision + "?wait=300")["state"] == "done"
    return server.admin.get(revision + "/report")


def test_it_runs_once_for_each_state_of_its_inputs(repository, host):
    repository.commit({"lock": "v1", "a": "1", **recipe(download(host), ["./lock"])})

    repository.write({"a": "2", "new/file": ""})
    assert loops.compare(repository)["verdict"] == "unchanged"
    repository.write({"lock": "v2"})
    for _ in range(2):
        assert loops.compare(repository)["verdict"] == "regressed"
    assert fetches(host) == ["/v1", "/v2"]


def test_an_input_that_it_never_reads_runs_it_again(repository, host):
    repository.commit({"pins/a.lock": "1", **recipe(download(host, "v1"), ["**/*.lock"])})
    repository.write({"pins/a.lock": "2"})

    loops.compare(repository)
    assert fetches(host) == ["/v1", "/v1"]


@pytest.mark.parametrize("name, before, after", [
    ("$(cat lock)", {"lock": "v1"}, {"lock": "v2"}),
    ("$(cat override 2>/dev/null || echo v1)", {}, {"override": "v2"}),
    ("$(test -s flag && echo v2 || echo v1)", {"flag": ""}, {"flag": "1"}),
    ("v$(stat -c %s count)", {"count": "x"}, {"count": "xx"}),
    ("v$(stat -c %s count.c)", {"count.c": "x"}, {"count.c": "xx"}),
    ("v$(cmake -P size.cmake 2>&1)",
     {"size.cmake": "FILE( SIZE ${CMAKE_SOURCE_DIR}/README size)\nmessage(${size})", "README": "x"},
     {"README": "xx"}),
    ("v$(cp /usr/bin/stat cargo; ./cargo -c %s count.c)", {"count.c": "x"}, {"count.c": "xx"}),
    ("$(ls pins | tail -1)", {"pins/v1": ""}, {"pins/v2": ""}),
    ("$(cd a && cat ../b/lock)", {"a/x": "", "b/lock": "v1"}, {"b/lock": "v2"}),
])
def test_a_file_that_inputs_omits_cannot_hide_a_change(repository, host, name, before, after):
    repository.commit({**before, **recipe(download(host, name), ["other"])})
    repository.write(after)
    assert loops.compare(repository)["verdict"] == "regressed"


def test_what_was_fetched_is_part_of_a_results_key(repository, host, tmp_path):
    repository.commit(recipe(download(host, "v1")))
    first = loops.row(loops.compare(repository))

    (tmp_path / "host" / "v1").write_text(SPIN.format(900))
    assert loops.row(loops.compare(repository))["base"] == first["base"]
    again = loops.row(loops.compare(repository, "--fetch-env", "MIRROR=new"))
    assert again["base"] > 2 * first["base"] and not again["base_reused"]


def test_what_moved_since_the_base_fetched_is_not_the_patchs_doing(repository, host, tmp_path):
    repository.commit({"lock": "1", **recipe(download(host, "v1"), ["lock"])})
    loops.compare(repository)
    [digest] = (tmp_path / "cache").glob("tare/entries/*/content/digest")
    os.utime(digest, (0, 0))

    (tmp_path / "host" / "v1").write_text(SPIN.format(900))
    repository.write({"lock": "2"})
    for _ in range(2):
        assert loops.compare(repository)["verdict"] == "unchanged"
    assert fetches(host) == ["/v1"] * 3


@pytest.mark.parametrize("base_time", [None, 10_000], ids=["new", "old too"])
def test_nor_is_what_moved_since_the_head_fetched(repository, host, tmp_path, base_time):
    def digests():
        return set((tmp_path / "cache").glob("tare/entries/*/content/digest"))

    repository.commit({"lock": "1", **recipe(download(host, "v1"), ["lock"])})
    repository.write({"lock": "2"})
    loops.compare(repository)
    old = digests()
    for digest in old:
        os.utime(digest, (0, 0))

    (tmp_path / "host" / "v1").write_text(SPIN.format(900))
    repository.commit({"lock": "3"})
    loops.compare(repository)
    [digest] = digests() - old
    if base_time:
        os.utime(digest, (base_time, base_time))
        (tmp_path / "host" / "v1").write_text(SPIN.format(1200))

    repository.write({"lock": "2"})
    for _ in range(2):
        assert loops.compare(repository)["verdict"] == "unchanged"
    assert len(fetches(host)) == (5 if base_time else 4)


def test_the_build_has_no_network_and_cannot_alter_what_was_fetched(repository, host):
    build = f"! curl -sS {host.url}/v2 && cp ~/dep dep && cat dep >> ~/dep && cat a && env > seen"
    run = "! grep TOKEN seen && sh dep"
    repository.commit({"a": "1", **recipe(download(host, "$TOKEN"), build=build, run=run)})
    repository.write({"a": "2"})

    assert loops.compare(repository, "--fetch-env", "TOKEN=v1")["verdict"] == "unchanged"
    assert fetches(host) == ["/v1"]


def test_each_variant_fetches_with_its_own_variables(repository):
    """As CMake does, this one keeps the compiler that it was first configured with."""
    fetch = "echo $CC > chosen"
    run = f"if grep -q new chosen && test -e slow; then {SPIN.format(600)} fi"
    repository.commit(loops.recipe(run, None, fetch=fetch, variants={"CC": ["old", "new"]}))
    repository.write({"slow": ""})

    variants = loops.compare(repository)["variants"]
    assert [each["verdict"] for each in variants] == ["unchanged", "regressed"]


def test_it_gets_the_machines_own_certificates(repository, tmp_path):
    (tmp_path / "own.pem").write_text("Our proxy")
    repository.commit(recipe('cat "$NODE_EXTRA_CA_CERTS"; exit 1'))

    report = loops.compare(repository, env={"NODE_EXTRA_CA_CERTS": tmp_path / "own.pem"})
    assert report["failures"][0]["log"] == "Our proxy\n"


def test_its_edits_to_the_checkout_hold(repository, host):
    fetch = f"curl -fsS {host.url}/v1 -o dep && rm gone && rm -r again && mkdir again"
    build = "test ! -e gone && test -d again && test ! -e again/old && test -e kept"
    repository.commit({"dep": "exit 1", "gone": "", "again/old": "", "kept": "",
                       **recipe(fetch, build=build)})
    assert loops.compare(repository)["verdict"] == "unchanged"


def test_a_failure_is_inconclusive_and_never_kept(repository, host, tmp_path):
    repository.commit({"lock": "v1", **recipe(download(host))})
    repository.write({"lock": "v3"})

    [failure] = loops.compare(repository)["failures"]
    assert failure["reason"] == "the head's fetch exited with status 22" and "404" in failure["log"]
    (tmp_path / "host" / "v3").write_text(SPIN.format(900))
    assert loops.compare(repository)["verdict"] == "regressed"


def test_a_patch_needs_approval_to_change_it_and_writes_no_shared_cache(repository, host, tmp_path):
    files = {"lock": "v1", "get": download(host), "a": "1", **recipe("sh get", ["lock"])}
    repository.commit(files)

    with Server(tmp_path) as server:
        server.add_project("demo", repository.path)
        submitter = server.client("submitter")

        def submit(review, edits):
            return submitter.submit(f"review={review}", repository.patch(edits).encode())

        assert weigh(server, submit(1, {"a": "2"}))["verdict"] == "unchanged"
        for edits, cause in [({"get": download(host, "v2")}, "the patch changes get"),
                             (recipe(download(host, "v2")), "the head's fetch step is another"),
                             ({"lock": "v2"}, "the patch changes lock")]:
            revision = submit(2, edits)
            reason = weigh(server, revision)["reason"]
            assert cause in reason and "/rerun" in reason
        assert fetches(host) == ["/v1"]

        submitter.call("POST", revision + "/rerun").problem(403)
        approved = server.admin.call("POST", revision + "/rerun").expect(202)
        assert weigh(server, f"/revisions/{approved['id']}")["verdict"] == "regressed"

        assert weigh(server, submit(2, {"lock": "v2", "a": "3"}))["verdict"] == "regressed"
        assert "approve" in weigh(server, submit(3, {"lock": "v2"}))["reason"]
        assert fetches(host) == ["/v1", "/v2"]


def test_a_patch_needs_approval_to_renew_an_old_fetch(repository, host, tmp_path):
    repository.commit({"lock": "v1", "a": "1", **recipe(download(host))})

    with Server(tmp_path) as server:
        server.add_project("demo", repository.path)

        def submit(text):
            patch = repository.patch({"lock": "v2", "a": text}).encode()
            return server.client("submitter").submit("review=1", patch)

        revision = submit("2")
        weigh(server, revision)
        bases = set(tmp_path.rglob("content/digest"))
        approved = server.admin.call("POST", revision + "/rerun").expect(202)
        weigh(server, f"/revisions/{approved['id']}")
        [heads] = set(tmp_path.rglob("content/digest")) - bases
        os.utime(heads, (0, 0))

        reason = weigh(server, submit("3"))["reason"]
        assert "different times" in reason and "approve" in reason
        assert fetches(host) == ["/v1", "/v2"]


def test_a_patch_needs_approval_to_give_it_other_variables(repository, host, tmp_path):
    def with_variants(*versions):
        return loops.recipe("true", None, fetch=download(host, "$V"), variants={"V": versions})

    repository.commit(with_variants("v1"))
    with Server(tmp_path) as server:
        server.add_project("demo", repository.path)
        patch = repository.patch(with_variants("v2")).encode()
        report = weigh(server, server.client("submitter").submit("review=1", patch))

    [failure] = report["failures"]
    assert "'v2'" in failure["reason"] and "approve" in failure["reason"]
    assert "/v2" not in fetches(host)


def test_a_base_is_not_trusted_for_being_one(repository, host, tmp_path):
    bare = repository.commit({"lock": "v1", "a": "1"})
    adding = repository.patch(recipe(download(host, "v2"))).encode()
    repository.commit(recipe(download(host)))
    repository.git("checkout", "-qb", "side")
    harmless, other = repository.commit({"a": "2"}), repository.commit({"lock": "v2"})
    repository.git("checkout", "-q", "main")

    with Server(tmp_path) as server:
        server.add_project("demo", repository.path)
        submitter, patch = server.client("submitter"), repository.patch({"b": "1\n"}).encode()

        assert "approve" in weigh(server, submitter.submit(f"base={bare}", adding))["reason"]
        assert "approve" in weigh(server, submitter.submit(f"base={other}", patch))["reason"]
        assert weigh(server, submitter.submit(f"base={harmless}", patch))["verdict"] == "unchanged"
        assert fetches(host) == ["/v1"]


def init_then_move(repository, files, move, **variables):
    """The report on a change of version, after a change that must not fetch again."""
    variables = {**SYSTEM, **variables}
    repository.commit({**files, "README": "1"})
    if "tare.yml" not in files:
        done = tare("init", cwd=repository.path, env=variables)
        assert done.returncode == 0, done.stdout
        repository.commit({})

    move()
    repository.write({"README": "2"})
    report = loops.compare(repository, env=variables)
    assert report["verdict"] == "regressed", report["failures"]

    repository.write({"README": "3"})
    assert "fetching" not in loops.compare(repository, env=variables)["progress"]
    return [(each["name"], each["from"], each["to"]) for each in report["manifests"]]


def run(repository, *command, **variables):
    home = repository.path.parent / "home"
    subprocess.run(command, cwd=repository.path, check=True, capture_output=True,
                   env={**SYSTEM, "HOME": str(home), **variables})


def write_tar(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path.read_bytes()


def test_fetch_content(repository, host, tmp_path):
    dependency = Repository(tmp_path / "host" / "dep")
    first, second = dependency.commit(loops.turns(500_000)), dependency.commit(loops.turns(600_000))
    lists = f"""\
cmake_minimum_required(VERSION 3.16)
project(w C)
include(FetchContent)
FetchContent_Declare(dep GIT_REPOSITORY {host.url}/dep GIT_TAG {first})
FetchContent_MakeAvailable(dep)
add_executable(bench main.c)
target_include_directories(bench PRIVATE ${{dep_SOURCE_DIR}})
"""
    files = {"CMakeLists.txt": lists, "main.c": loops.MAIN}
    move = {"CMakeLists.txt": lists.replace(first, second)}
    assert init_then_move(repository, files, lambda: repository.write(move)) == []


def test_cargo(repository, host, tmp_path):
    entries = ""
    for version, turns in ("1.0.0", 100_000), ("1.1.0", 200_000):
        crate = write_tar(tmp_path / "host" / "crates" / "spin" / version / "download", {
            f"spin-{version}/Cargo.toml": f"[package]\nname = 'spin'\nversion = '{version}'\n",
            f"spin-{version}/src/lib.rs":
                f"pub fn go() {{ for i in 0..{turns} {{ unsafe {{ (&i as *const i32)"
                ".read_volatile(); } } }",
        })
        entries += json.dumps({"name": "spin", "vers": version, "deps": [], "features": {},
                               "cksum": hashlib.sha256(crate).hexdigest()}) + "\n"
    Repository(tmp_path / "host" / "index").commit(
        {"config.json": json.dumps({"dl": f"{host.url}/crates"}), "sp/in/spin": entries})

    files = {
        ".cargo/config.toml": "[source.crates-io]\nreplace-with = 'own'\n"
                              f"[source.own]\nregistry = '{host.url}/index'\n",
        "Cargo.toml": "[package]\nname = 'w'\nversion = '0.1.0'\n[dependencies]\nspin = '1'\n"
                      "[[bench]]\nname = 'spins'\nharness = false\n",
        "src/lib.rs": "", "benches/spins.rs": "extern crate spin;\nfn main() { spin::go() }\n",
    }

    def lock(version):
        run(repository, "cargo", "update", "-p", "spin", "--precise", version)

    repository.write(files)
    run(repository, "cargo", "generate-lockfile")
    lock("1.0.0")
    assert init_then_move(repository, files, lambda: lock("1.1.0")) == [("spin", "1.0.0", "1.1.0")]


def test_go_modules(repository, host, tmp_path):
    folder = tmp_path / "host" / "example.invalid" / "spin" / "@v"
    folder.mkdir(parents=True)
    for version, turns in ("v1.0.0", 3_000_000), ("v1.1.0", 6_000_000):
        (folder / f"{version}.info").write_text(json.dumps({"Version": version}))
        (folder / f"{version}.mod").write_text("module example.invalid/spin\n")
        with zipfile.ZipFile(folder / f"{version}.zip", "w") as archive:
            archive.writestr(f"example.invalid/spin@{version}/spin.go",
                             f"package spin\nfunc Go() {{ for i := 0; i < {turns}; i++ {{}} }}\n")

    proxy = {"GOPROXY": host.url, "GOSUMDB": "off"}
    files = {"main.go": 'package main\nimport "example.invalid/spin"\nfunc main() { spin.Go() }\n',
             **recipe("go mod download", ["go.mod", "go.sum"], "go build -o main", "./main")}

    def lock(version):
        repository.write({"go.mod": f"module w\ngo 1.17\nrequire example.invalid/spin {version}\n"})
        run(repository, "go", "mod", "tidy", GOFLAGS="-modcacherw", **proxy)

    repository.write(files)
    lock("v1.0.0")
    assert init_then_move(repository, files, lambda: lock("v1.1.0"), **proxy) == [
        ("example.invalid/spin", "v1.0.0", "v1.1.0")]


def test_npm(repository, host, tmp_path):
    def locked(version, turns):
        package = write_tar(tmp_path / "host" / "spin" / "-" / f"spin-{version}.tgz", {
            "package/package.json": json.dumps({"name": "spin", "version": version}),
            "package/spin.sh": SPIN.format(turns),
        })
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(package).digest()).decode()
        return {"package-lock.json": json.dumps({"lockfileVersion": 3, "packages": {
            "": {"dependencies": {"spin": "1"}},
            "node_modules/spin": {"version": version, "integrity": integrity,
                                  "resolved": f"{host.url}/spin/-/spin-{version}.tgz"},
        }})}

    files = {"package.json": json.dumps({"dependencies": {"spin": "1"}}), **locked("1.0.0", 300),
             **recipe("npm ci", ["package-lock.json"], ":", "sh node_modules/spin/spin.sh")}
    registry = {"npm_config_registry": host.url, "NPM_CONFIG_REGISTRY": host.url}
    assert init_then_move(repository, files, lambda: repository.write(locked("1.1.0", 600)),
                          **registry) == [("spin", "1.0.0", "1.1.0")]
