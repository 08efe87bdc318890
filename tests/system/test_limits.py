"""The limits of docs/reference/limits.md on size, nesting and count: at one all is well, and past
it the refusal names it. test_rates.py has those on rates."""

import base64
import contextlib
import json
import re
import socket
import subprocess
import uuid
import zlib

import pytest

from tests.bench.growth_shapes import create, go, hunks, lines, nested, series
from tests.description import routes
from tests.service import eventually, whole_path
from tests.support import TARE, Repository
from tests.system import loops, sides
from tests.system.test_submodules import link

pytestmark = pytest.mark.sqlite_only

KIB, MIB = 1 << 10, 1 << 20

# Any other route that takes a body takes 64 KiB.
BODIES = {
    "/tokens": 4 * KIB, "/session": 4 * KIB, "/projects/{project}/hooks": 16 * KIB,
    "/projects/{project}/review-system": MIB, "/projects": 2 * MIB, "/projects/{project}": 2 * MIB,
    "/projects/{project}/revisions": 16 * MIB, "/projects/{project}/webhook": 25 * MIB,
    "/projects/{project}/results": 32 * MIB, "/leases/{lease}/log/{chunk}": 8 * MIB,
    "/leases/{lease}/results/{key}": 16 * MIB, "/leases/{lease}/outcome": 32 * MIB,
}


def first_status(server, head):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(f"{head}\r\nHost: tare\r\n\r\n".encode())
        with connection.makefile("rb") as reply:
            return int(reply.readline().split()[1])


def test_each_route_refuses_a_large_body_before_it_is_sent(server):
    server.admin.submit()
    for route in filter(lambda route: not route["is_open"], routes()):
        limit = BODIES.get(route["path"], 64 * KIB) if route["takes_body"] else KIB
        path = route["path"].format(project="demo", revision=1, **dict.fromkeys(
            ["token", "review", "hook", "commit", "worker", "lease", "chunk", "key"], 1))

        for size, status in [(limit, 100), (limit + 1, 413)]:
            assert first_status(server, (
                f"{route['method']} {whole_path(path)} HTTP/1.1\r\nExpect: 100-continue\r\n"
                f"Authorization: Bearer {server.admin.token}\r\nContent-Length: {size}"
            )) == status, route


def test_requests(server):
    assert first_status(server, f"GET /healthz HTTP/1.1\r\nCookie: a={'b' * 14 * KIB}") == 200
    assert first_status(server, f"GET /healthz HTTP/1.1\r\nX: {'a' * 32 * KIB}") == 431
    assert first_status(server, f"GET /{'a' * 32 * KIB} HTTP/1.1") == 414

    def submit(body):
        return server.admin.call("POST", "/projects/demo/revisions", body,
                                 {"Content-Type": "application/json"})

    assert "JSON object" in submit(nested(2048)).problem(422)
    assert "depth" in submit(nested(2049)).problem(400)
    assert "64" in submit('{"head": "main"}' + " " * 64 * KIB).problem(413)

    for field in ("review", "base", "head"):
        submit({"head": "main", field: "a" * 255}).expect(202)
        assert "255" in submit({"head": "main", field: "a" * 256}).problem(422)


@pytest.fixture
def cramped(serve, tmp_path, monkeypatch):
    """With 256 open files there are 128 connections, of which 96 may wait."""
    script = tmp_path / "cramped"
    script.write_text(f'#!/bin/sh\nulimit -n 256 && exec "{TARE}" "$@"\n')
    script.chmod(0o755)
    monkeypatch.setattr("tests.service.TARE", script)
    return serve("--workers", 0)


def test_a_connection_past_the_limit_waits_its_turn(cramped):
    with contextlib.ExitStack() as idle:
        for _ in range(128):
            connection = idle.enter_context(socket.create_connection(("127.0.0.1", cramped.port)))
            connection.sendall(b"GET /healthz HTTP/1.1\r\n")
        late = [cramped.admin.begin("GET", "/session") for _ in range(200)]

    assert {read().expect(200)["role"] for read in late} == {"admin"}


def test_strangers_leave_room_for_others_to_wait(cramped):
    server = cramped
    server.add_project("demo", "/srv/demo.git", public=True)
    revision = server.admin.submit()

    waiting = []
    for client, room in [(server.nobody, 48), (server.admin, 96)]:
        waiting += [client.begin("GET", f"{revision}?wait=300") for _ in range(48)]
        eventually(lambda: re.search(rb"\n\w*waiting\w* %d\n" % room,
                                     server.admin.call("GET", "/metrics").body), pause=0.1)
        assert f"{room} clients" in eventually(
            lambda: (reply := client.call("GET", f"{revision}?wait=1")).status == 503 and reply
        ).problem(503)

    server.admin.call("POST", f"{revision}/cancel").expect(200)
    assert {read().expect(200)["state"] for read in waiting} == {"canceled"}


def test_a_projects_settings(server):
    for limit, settings in [
        (64, lambda n: {"name": "a" * n}),
        (2048, lambda n: {"repository": "/" * n}),
        (100, lambda n: {"trusted_branches": ["a"] * n}),
        (100, lambda n: {"followed_branches": ["a"] * n}),
    ]:
        def add(size):
            usual = {"name": uuid.uuid4().hex, "repository": "/srv/a"}
            return server.admin.call("POST", "/projects", usual | settings(size))

        add(limit).expect(201)
        assert str(limit) in add(limit + 1).problem(422)

    hooks = [server.admin.call("POST", "/projects/demo/hooks", {"url": server.url}).status
             for _ in range(21)]
    assert hooks == [201] * 20 + [409]


def test_counts_in_a_patch(server):
    for limit, patch in [
        (1000, lambda n: series(n)[1]),
        (20_000, lambda n: lines(create("f{}"), n)),
        (10_000, lambda n: hunks(n)[1]),
    ]:
        server.admin.submit(body=patch(limit).encode())
        refusal = server.admin.call("POST", "/projects/demo/revisions", patch(limit + 1).encode())
        assert f"more than {limit} " in refusal.problem(413)

    binary = f"diff --git a/f b/f\nindex 1..2 100644\nGIT binary patch\nliteral {256 * MIB + 1}\n"
    refusal = server.admin.call("POST", "/projects/demo/revisions", binary.encode())
    assert "256 MiB" in refusal.problem(413)


def test_a_paths_depth_and_hunks_in_a_long_file(repository):
    files, patch = hunks(1000)
    repository.commit({"f": files["f"] + "\n" * 1_000_000})

    sides.sides(repository, patch=create("d/" * 200 + "f"))
    assert "200 folders" in sides.refusal(repository, patch=create("d/" * 201 + "f"))
    assert "hunks times" in sides.refusal(repository, patch=patch)


@pytest.mark.slow
def test_a_short_patch_cannot_stand_for_gigabytes(repository):
    repository.commit({"f": "a" * 8 * MIB})
    copies = lines("diff --git a/f b/f{0}\nsimilarity index 100%\ncopy from f\ncopy to f{0}\n", 200)
    assert "more than 1 GiB" in sides.refusal(repository, patch=copies)

    # From 8 MiB to 3 GiB, by copying all of it 384 times.
    delta = b"\x80\x80\x80\x04" + b"\x80\x80\x80\x80\x0c" + b"\xc0\x80" * 384
    packed = zlib.compress(delta)
    patch = (f"diff --git a/f b/f\nindex {repository.id_of('HEAD:f')}..{'1' * 40} 100644\n"
             f"GIT binary patch\ndelta {len(delta)}\n{chr(ord('A') + len(packed) - 1)}"
             f"{base64.b85encode(packed, pad=True).decode()}\n\n")
    assert len(packed) <= 26 and "memory" in sides.refusal(repository, patch=patch)


def test_submodules(repository, tmp_path):
    def reason():
        return json.loads(sides.compare(repository, patch=create("f")).stdout)["reason"]

    lib = Repository(tmp_path / "lib")
    chain = [lib.commit({"a": "1\n"})]
    for _ in range(10):
        chain.append(link(lib, "lib", "../lib", chain[-1]))

    link(repository, "lib", "../lib", chain[-2])
    assert "submodule" not in reason()
    link(repository, "lib", "../lib", chain[-1])
    assert "10 levels deep" in reason()
    link(repository, "lib", "../lib", chain[0], "#" * MIB)
    assert ".gitmodules" in reason()


@pytest.mark.slow
def test_a_thousand_submodules(repository, tmp_path):
    commit = Repository(tmp_path / "lib").commit({"a": "1\n"})

    def reason(count):
        subprocess.run(["git", "-C", repository.path, "update-index", "--index-info"], text=True,
                       input=lines(f"160000 {commit}\tm{{}}\n", count), check=True)
        listed = lines('[submodule "{0}"]\npath = m{0}\nurl = ../lib\n', count)
        repository.write({".gitmodules": listed})
        repository.git("add", ".gitmodules")
        repository.git("commit", "-m", "Link")
        return json.loads(sides.compare(repository, patch=create("f")).stdout)["reason"]

    assert "submodule" not in reason(1000)
    assert "1000 submodules" in reason(1001)


def test_changes_in_manifests(repository):
    repository.commit({"a": "1\n"})
    for count in (5000, 5001):
        repository.write({"go.mod": lines("require a.test/m{} v1.0.0\n", count)})
        report = json.loads(sides.compare(repository).stdout)
        assert len(report["manifests"]) == 5000
        assert ("5000" in str(report["notes"])) == (count > 5000)


@pytest.mark.slow
def test_the_cases_of_a_harness(repository):
    repository.commit({"tare.yml": "benchmarks: [{name: a, run: cat cases, harness: go}]",
                       "cases": go(lines("BenchmarkA{} 1 1 ns/op\n", 20_001))})
    assert "more than 20000 cases" in str(loops.compare(repository))


def test_a_few_objects_cannot_stand_for_a_vast_tree(repository):
    repository.commit({"a": "1\n"})

    def multiply(levels, times, name=""):
        """A commit in which each level holds the one below that many times."""
        tree = repository.id_of("HEAD:")
        for _ in range(levels):
            entries = lines(f"040000 tree {tree}\t{name}{{}}\n", times)
            tree = subprocess.check_output(["git", "-C", repository.path, "mktree"], text=True,
                                           input=entries).strip()
        return repository.git("commit-tree", "-p", "HEAD", "-m", "Multiply", tree).strip()

    vast = multiply(12, 10)
    assert "2000000 files" in sides.refusal(repository, "--head", vast)
    assert "2000000 files" in sides.refusal(repository, "--base", vast, patch=create("f"))
    assert "512 MiB" in sides.refusal(repository, "--head", multiply(18, 2, "a" * 250))


def test_a_recipe(server):
    def benchmarks(pattern, count):
        return "benchmarks:\n" + lines(pattern, count)

    def set_recipe(text):
        return server.admin.call("PATCH", "/projects/demo", {"recipe": text})

    for limit, cause, recipe in [
        (1000, "1000 items", lambda n: benchmarks("- {{name: b{}, run: a}}\n", n)),
        (200, "200 bytes", lambda n: f"benchmarks: [{{name: {'a' * n}, run: a}}]"),
        (64 * KIB, "65536 bytes", lambda n: f"build: {'a' * n}"),
        (32, "32 items", lambda n: f"variants: {{A: [{lines('a{}, ', n)}]}}"),
        (32, "32 axes", lambda n: f"variants: {{{lines('A{}: a, ', n)}}}"),
        (15, "16 KiB", lambda n: f"variants: [{{name: a, env: {{A: {'a' * n * KIB}}}}}]"),
        (500, "1000 anchors", lambda n: benchmarks("- {{name: &a{0} b{0}, run: &b{0} a}}\n", n)),
        (62, "written out", lambda n: f"build: &a {'a' * 64 * KIB}\n"
         + benchmarks("- {{name: b{}, run: *a}}\n", n)),
        (100, "directives", lambda n: lines("%TAG !a{}! a\n", n) + "---\nbuild: make"),
    ]:
        set_recipe(recipe(limit)).expect(200)
        assert cause in set_recipe(recipe(limit + 1)).problem(422)

    doubling = "a0: &a0 a\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(99))
    for cause, text in [("deeper than 32", nested(33)), ("written out", doubling),
                        ("written out", "benchmarks: &a [*a]"),
                        ("10000 aliases", f"[&a a, {'*a, ' * 10_001}]")]:
        assert cause in set_recipe(text).problem(422)
    assert "1 MiB" in set_recipe("#" * (MIB + 1)).problem(413)


@pytest.mark.slow
def test_a_result_file(server):
    def upload(kind, text):
        path = f"/projects/demo/results?from={kind}&commit={'a' * 40}"
        return server.admin.call("POST", path, text.encode())

    long = "A" * 4000
    for kind, status, cause, text in [
        ("go", 413, "500000 values", go(f"BenchmarkA 1 {lines('1 m{} ', 500_001)}\n")),
        ("go", 413, "64 MiB", go(f"Benchmark{long} 1 {lines('1 m{} ', 17_000)}\n")),
        ("go", 413, "64 MiB", f"pkg: {long}\n" + "BenchmarkA 1 1 ns/op\n" * 17_000),
        ("bencher", 422, "4096 bytes", json.dumps({"a" * 4097: {"latency": {"value": 1}}})),
        ("bencher", 422, "", '{"a": {"latency": {"value": 1, "more": %s}}}' % nested(2048)),
    ]:
        assert cause in upload(kind, text).problem(status)
    upload("bencher", json.dumps({"a" * 4096: {"latency": {"value": 1}}})).expect(201)
