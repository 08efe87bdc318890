"""A revision's log, while it runs and afterwards."""

import uuid

import pytest

from tests.service import eventually


def add(client, lease, text, step="building the head", name=None):
    return client.call("PUT", f"{lease}/log/{name or uuid.uuid4()}", {"step": step, "text": text})


def test_a_reader_is_woken_by_each_chunk_and_by_the_end(server):
    revision, lease = server.admin.submit(), server.admin.take()
    assert server.admin.get(f"{revision}/log") == \
        {"chunks": [], "after": 0, "ended": False, "expired": False}

    first = server.admin.begin("GET", f"{revision}/log?wait=200")
    name = uuid.uuid4()
    for _ in range(2):
        add(server.admin, lease, "cc \033[1mmain.c\n", name=name).expect(204)
    assert first().json["chunks"] == \
        [{"number": 1, "step": "building the head", "text": "cc main.c\n"}]

    add(server.admin, lease, "ld\n").expect(204)
    add(server.admin, lease, "42\n", "running a").expect(204)
    assert server.admin.get(f"{revision}/log?after=1&wait=200")["after"] == 3

    last = server.admin.begin("GET", f"{revision}/log?after=3&wait=200")
    whole = server.admin.begin("GET", f"{revision}/log?format=text&wait=200")
    server.admin.call("POST", f"{revision}/cancel").expect(200)

    assert last().json == {"chunks": [], "after": 3, "ended": True, "expired": False}
    assert whole().body == b"==> building the head\ncc main.c\nld\n\n==> running a\n42\n"
    add(server.admin, lease, "late\n").problem(409)


def test_a_log_has_a_limit(server):
    revision, lease = server.admin.submit(), server.admin.take()

    statuses = [add(server.admin, lease, "x" * (6 << 20)).status for _ in range(4)]
    assert statuses == [204, 204, 204, 413]
    assert "limit of 16 MiB" in server.admin.get(f"{revision}/log?after=2")["chunks"][0]["text"]


def steps_of(client, revision):
    steps = {}
    for chunk in client.get(f"{revision}/log")["chunks"]:
        steps[chunk["step"]] = steps.get(chunk["step"], "") + chunk["text"]
    return steps


RECIPE = """
build: sh build.sh
benchmarks:
  - {name: talk, setup: echo ready, run: 'echo said; echo complained >&2; printf unfinished'}
"""


@pytest.mark.slow
def test_a_worker_sends_each_steps_output_bounded_and_without_secrets(serve, repository):
    repository.commit({"tare.yml": RECIPE, "build.sh": "seq 1000000\n"})
    server = serve()
    server.add_project("demo", repository.path,
                       credentials={"username": "bot", "password": "open-sesame"})

    build = r"""printf 'open-'; sleep 0.3; printf 'sesame https://me:à@a.example\r\n\377\0!\n'"""
    revision = server.admin.submit(body=repository.patch({"build.sh": build + "\n"}).encode())
    assert server.admin.get(f"{revision}?wait=280")["state"] == "done"
    steps = steps_of(server.admin, revision)

    assert steps["building the head"] == "*** https://***@a.example\n\ufffd!\n"
    assert steps["setting up talk on the base"] == "ready\n"
    assert steps["running talk on the base"] == "said\ncomplained\nunfinished\n"

    lines = steps["building the base"].splitlines()
    gap = next(i for i, line in enumerate(lines) if "left out" in line)
    left_out = range(int(lines[gap - 1]) + 1, int(lines[gap + 1]))
    assert lines[:gap] == [str(n + 1) for n in range(gap)] and lines[-1] == "1000000"
    assert lines[gap] == f"[{sum(len(str(n)) + 1 for n in left_out)} bytes left out]"
    assert 1 << 20 < len(steps["building the base"]) < 5.1 * (1 << 18)


def test_a_build_is_seen_while_it_runs(serve, repository):
    repository.commit({"tare.yml": RECIPE, "build.sh": "echo begun; sleep 600\n"})
    server = serve()
    server.add_project("demo", repository.path)
    revision = server.admin.submit(body=repository.patch({"README": "Words\n"}).encode())

    eventually(lambda: server.admin.get(f"{revision}/log?wait=100")["chunks"])
    assert steps_of(server.admin, revision)["building the base"] == "begun\n"
    assert server.admin.get(revision)["state"] == "running"
