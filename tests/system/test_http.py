"""ETags, gzip, filters, and the room for bodies."""

import contextlib
import gzip
import socket
from pathlib import Path

import pytest

from tests.service import PATCH, SIDES, eventually
from tests.system.reports import REGRESSED, UNCHANGED, add_report


def test_a_reply_that_the_client_has_is_not_sent_again(server):
    revision = server.admin.submit()
    tag = server.admin.call("GET", revision).headers["ETag"]

    for known in (tag, f'"other", {tag}', tag.removeprefix("W/")):
        same = server.admin.call("GET", revision, headers={"If-None-Match": known})
        assert (same.status, same.body, same.headers["ETag"]) == (304, b"", tag)
    server.nobody.call("GET", revision, headers={"If-None-Match": tag}).problem(404)

    server.admin.call("POST", f"{revision}/cancel").expect(200)
    changed = server.admin.call("GET", revision, headers={"If-None-Match": tag})
    assert changed.expect(200)["state"] == "canceled"
    assert changed.headers["ETag"] != tag


def test_gzip_goes_to_those_who_ask_for_it(server):
    for _ in range(10):
        server.admin.submit()
    path = "/projects/demo/revisions"
    plain = server.admin.call("GET", path)

    for codings in ("gzip", "br, GZIP;q=0.5", "deflate, gzip, zstd"):
        packed = server.admin.call("GET", path, headers={"Accept-Encoding": codings})
        assert packed.headers["Content-Encoding"] == "gzip"
        assert gzip.decompress(packed.body) == plain.body
        assert len(packed.body) < len(plain.body) / 4

    for codings in ("br", "gzip;q=0", "gzip ; q=0.0, br"):
        reply = server.admin.call("GET", path, headers={"Accept-Encoding": codings})
        assert reply.body == plain.body


def test_a_compressed_body_is_refused_as_such(server):
    reply = server.admin.call("POST", "/projects/demo/revisions", gzip.compress(PATCH),
                              {"Content-Encoding": "gzip"})
    assert "Content-Encoding" in reply.problem(415)


def has_read_all(server):
    """Whether nothing waits at either end of the server's connections."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return all(queues == "00000000:00000000" for _, local, remote, _, queues, *_ in rows
               if f":{server.port:04X}" in local + remote)


@pytest.mark.sqlite_only
def test_bodies_that_come_without_a_token_share_a_limited_room(server):
    path, body = "/projects/demo/webhook", bytes(24 << 20)
    head = f"POST /api/v1{path} HTTP/1.1\r\nHost: tare\r\nContent-Length: {len(body) + 1}\r\n\r\n"

    with contextlib.ExitStack() as stack:
        for _ in range(4):
            sender = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            sender.sendall(head.encode() + body)

        # Or the next body could take the room first, and one of these be refused instead.
        eventually(lambda: has_read_all(server))
        server.nobody.call("POST", path, body).problem(503)
        server.nobody.call("POST", path, b"{}").problem(401)
        server.admin.call("POST", "/projects/demo/revisions", bytes(8 << 20)).problem(422)

    eventually(lambda: server.nobody.call("POST", path, body).status == 401, pause=0.5)


def test_revisions_are_filtered_across_pages(server):
    for number in range(5):
        add_report(server, REGRESSED if number % 2 == 0 else UNCHANGED, f"review=r{number % 2}")
    server.admin.submit(body={"head": "ABCDEF0123" * 4})

    def ids(query):
        found, cursor = [], ""
        while cursor is not None:
            page = server.admin.get(f"/projects/demo/revisions?limit=2&{query}{cursor}")
            found += [revision["id"] for revision in page["revisions"]]
            cursor = page["next"] and f"&cursor={page['next']}"
        return found

    assert ids("verdict=regressed") == [5, 3, 1]
    assert ids("review=r1&state=done&since=2001-01-01") == [4, 2]
    assert ids("review=r1&verdict=regressed") == ids("since=2100-01-01T00:00:00Z") == []
    assert ids("state=queued") == ids("commit=abcdef0") == ids("commit=ABCDEF0") == [6]
    for bad in ("state=lost", "verdict=", "commit=%25", "since=yesterday"):
        server.admin.call("GET", f"/projects/demo/revisions?{bad}").problem(400)


def test_a_late_head_cancels_no_newer_one_whatever_its_name(server):
    newer = server.admin.submit(body={"review": "r", "head": "a" * 40})
    late = server.admin.submit(body={"review": "r", "head": "a" + "é" * 20,
                                     "pushed_at": "2020-01-01"})

    assert server.admin.get(late)["review"] == "r@a" + "é" * 11
    assert server.admin.get(newer)["state"] == "queued"


def test_a_commit_finds_only_the_projects_own_revisions(server):
    server.add_project("other", "/srv/other.git")
    for project in ("demo", "other"):
        server.admin.submit(body={"head": "topic"}, project=project)
        sides = {**SIDES, "head_commit": "f" * 40}
        server.admin.call("PUT", f"{server.admin.take()}/sides", sides).expect(204)
    for project in ("demo", "other"):
        server.admin.submit(body={"head": "F" * 40}, project=project)

    found = server.admin.get("/projects/demo/revisions?commit=fffffff")["revisions"]
    assert [revision["id"] for revision in found] == [3, 1]


def test_projects_are_found_by_a_part_of_their_name(server):
    server.add_project("My_Lua", "/srv/lua")

    for part, names in [("lua", ["My_Lua"]), ("_", ["My_Lua"]), ("", ["My_Lua", "demo"])]:
        found = server.admin.get(f"/projects?q={part}")["projects"]
        assert [project["name"] for project in found] == names
