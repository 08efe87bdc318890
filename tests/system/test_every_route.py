"""Walks the route table with each kind of caller, so that no new route is left unguarded."""

import collections
import re

import pytest

from tests.description import routes
from tests.service import SIDES, Client, new_lease

NAME = "hush"

# What is not said here is for administrators.
MAY_CHANGE = {
    "nobody": "/session",
    "reader": "/session",
    "submitter": r"/session|/revisions/{revision}/cancel"
                 r"|/projects/{project}/(revisions|results|fetch)",
    "worker": r"/session|/leases/.*|/workers/{worker}",
}
NOT_FOR_READERS = r"/tokens|/leases/.*|/projects/{project}/(hooks|review-system)"


def guarded_routes():
    return [route for route in routes() if not route["is_open"] and not route["checks_sender"]]


def is_of_a_project(route):
    return re.search("{project}|{revision}", route["path"])


def call(client, route, **names):
    values = {"project": NAME, "revision": 1, "review": NAME, "lease": new_lease().split("/")[2]}
    path = route["path"].format_map(collections.defaultdict(lambda: 999, values | names))
    return client.call(route["method"], path, {} if route["takes_body"] else None)


@pytest.fixture
def lease(server):
    """That of a private project's running revision. Another is queued."""
    server.add_project(NAME, f"/srv/{NAME}")
    server.admin.submit(f"review={NAME}", project=NAME)
    lease = server.admin.take()
    server.admin.call("PUT", f"{lease}/sides", SIDES).expect(204)
    server.admin.submit(f"review={NAME}-too", project=NAME)
    return lease.split("/")[2]


def outsiders(server):
    return [server.nobody] + [server.client(role, "demo") for role in ("admin", "worker", "reader")]


def test_the_table_gives_no_role_more_than_is_its_due():
    for route in guarded_routes():
        for role in set(route["roles"]) - {"admin"}:
            if route["method"] != "GET":
                assert re.fullmatch(MAY_CHANGE[role], route["path"]), (role, route)
            elif re.fullmatch(NOT_FOR_READERS, route["path"]):
                assert role == "worker" and route["path"].startswith("/leases/"), (role, route)


def test_each_role_gets_what_the_table_says(server, lease):
    server.admin.call("PATCH", f"/projects/{NAME}", {"public": True}).expect(200)

    for role in ("nobody", "reader", "submitter", "worker", "admin"):
        client = server.nobody if role == "nobody" else server.client(role)
        for route in guarded_routes():
            reply = call(client, route)
            if role not in route["roles"]:
                assert reply.status == (401 if role == "nobody" else 403), (role, route)
            elif (route["method"], route["path"]) != ("POST", "/session"):
                assert reply.status not in (401, 403) and reply.status < 500, (role, route)
                assert not re.search(b"unknown (project|revision)", reply.body), (role, route)


def test_a_token_that_has_ended_is_good_nowhere(server, lease):
    made = server.admin.call("POST", "/tokens", {"role": "admin"}).expect(201)
    server.admin.call("DELETE", f"/tokens/{made['id']}").expect(204)

    for route in guarded_routes():
        assert call(Client(server.port, made["token"]), route).status == 401, route


def test_outsiders_cannot_tell_a_private_project_from_none(server, lease):
    for client in outsiders(server):
        for route in filter(is_of_a_project, routes()):
            hidden, absent = call(client, route), call(client, route, project="none", revision=7)

            assert hidden.status in (401, 403, 404), route
            assert hidden.body.replace(b"'1'", b"'7'").replace(NAME.encode(), b"none") == \
                absent.body, route


def test_outsiders_learn_nothing_of_it_elsewhere(server, lease):
    before = server.admin.get(f"/projects/{NAME}/revisions")

    for client in outsiders(server):
        for route in guarded_routes():
            if not is_of_a_project(route):
                reply = call(client, route, lease=lease, chunk=lease)
                assert reply.status < 500 and NAME.encode() not in reply.body, route
    assert server.admin.get(f"/projects/{NAME}/revisions") == before


def test_another_projects_administrator_only_reads_a_public_one(server, lease):
    server.admin.call("PATCH", f"/projects/{NAME}", {"public": True}).expect(200)
    other = server.client("admin", "demo")

    for route in filter(is_of_a_project, guarded_routes()):
        due = call(server.nobody, route).status if "nobody" in route["roles"] else 403
        assert call(other, route).status == due, route
