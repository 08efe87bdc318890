"""Clients that dawdle, or vanish in the middle of a request or a reply."""

import contextlib
import http.client
import os
import random
import socket
import struct

from tests.service import PATCH, eventually

LARGE_PATCH = PATCH + b"-- \n" + b"A long signature.\n" * 400_000


def request(client, method, path, body=b""):
    return (f"{method} /api/v1{path} HTTP/1.1\r\nHost: 127.0.0.1:{client.port}\r\n"
            f"Authorization: Bearer {client.token}\r\nContent-Length: {len(body)}\r\n\r\n"
            ).encode() + body


def begin(server, start):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(120)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(start)
    return connection


def vanish(connection, chance):
    """With a reset or with a goodbye."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER,
                          struct.pack("ii", chance.randrange(2), 0))
    connection.close()


def read_reply(connection):
    with contextlib.closing(http.client.HTTPResponse(connection)) as reply:
        reply.begin()
        return reply.status, reply.read()


def open_files(server):
    return len(os.listdir(f"/proc/{server.process.pid}/fd"))


def test_half_a_request_holds_up_nobody_and_changes_nothing(server):
    chance, before = random.Random(1), open_files(server)
    whole = request(server.admin, "POST", "/projects/demo/revisions", PATCH + b"-- \nA name\n")
    cuts = [len(whole) - 1, *(chance.randrange(1, len(whole)) for _ in range(99))]
    slow = [(begin(server, whole[:cut]), whole[cut:]) for cut in cuts]
    server.admin.submit()

    for connection, _ in slow[:-3]:
        vanish(connection, chance)
    for connection, rest in slow[-3:]:
        with connection:
            for byte in rest:
                connection.sendall(bytes([byte]))
            assert read_reply(connection)[0] == 202

    eventually(lambda: open_files(server) < before + 30)
    assert len(server.admin.get("/projects/demo/revisions")["revisions"]) == 4


def test_a_reply_that_is_not_read_holds_up_nobody(server):
    chance, revision = random.Random(2), server.admin.submit(body=LARGE_PATCH)
    slow = [begin(server, request(server.admin, "GET", f"{revision}/patch")) for _ in range(8)]
    for connection in slow:
        connection.recv(1, socket.MSG_PEEK)
    server.admin.get(server.admin.submit())

    for connection in slow[1:]:
        vanish(connection, chance)
    with slow[0]:
        assert read_reply(slow[0]) == (200, LARGE_PATCH)


def test_those_who_vanish_while_they_wait_are_forgotten(server):
    chance, revision, before = random.Random(3), server.admin.submit(), open_files(server)
    waiters = [begin(server, request(server.admin, "GET", f"{revision}?wait=300"))
               for _ in range(100)]
    eventually(lambda: open_files(server) >= before + 90)

    for connection in waiters:
        vanish(connection, chance)
    eventually(lambda: open_files(server) < before + 30)
    assert server.admin.get(revision)["state"] == "queued"
