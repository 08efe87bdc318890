"""Walks the route table with each kind of caller, so that no new route is left unguarded."""

import collections
import itertools
import re

import pytest

from tests.description import load, routes
from tests.service import SIDES, Client, new_lease
from tests.system.reports import UNCHANGED

NAME = "hush"
ROLES = ("reader", "submitter", "worker", "admin")

# What is not said here is for administrators.
MAY_CHANGE = {
    "nobody": "/session",
    "reader": "/session",
    "submitter": r"/session|/revisions/{revision}/cancel"
                 r"|/projects/{project}/(revisions|results|fetch)",
    "worker": r"/session|/leases/.*|/workers/{worker}",
}
NOT_FOR_READERS = r"/tokens|/leases/.*|/projects/{project}/(hooks|review-system)"
NOT_FOR_ONE_PROJECT = {("POST", "/projects"), ("POST", "/projects/{project}/hooks")}


def guarded_routes():
    return [route for route in routes() if not route["is_open"] and not route["checks_sender"]]


def is_of_a_project(route):
    return re.search("{project}|{revision}", route["path"])


def call(client, route, headers=None, **names):
    values = {"project": NAME, "revision": 1, "review": NAME, "lease": new_lease().split("/")[2]}
    path = route["path"].format_map(collections.defaultdict(lambda: 999, values | names))
    return client.call(route["method"], path, {} if route["takes_body"] else None, headers)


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
    return [server.nobody] + [server.client(role, "demo") for role in ROLES]


def test_the_table_gives_no_role_more_than_is_its_due():
    for route in guarded_routes():
        for role in set(route["roles"]) - {"admin"}:
            if route["method"] != "GET":
                assert re.fullmatch(MAY_CHANGE[role], route["path"]), (role, route)
            elif re.fullmatch(NOT_FOR_READERS, route["path"]):
                assert role == "worker" and route["path"].startswith("/leases/"), (role, route)


def test_only_pages_and_the_webhook_go_without_a_token_check():
    unguarded = [route for route in load()["routes"] if route["is_open"] or route["checks_sender"]]
    assert [route["path"] for route in unguarded if route["pattern"].startswith("/api/")] == \
        ["/openapi.json", "/projects/{project}/webhook"]
    assert all(route["method"] == "GET" for route in unguarded if route["is_open"])


def check_as_in_the_table(client, role, scope=None, is_public=True):
    for route in guarded_routes():
        reply, which = call(client, route), (route["method"], route["path"])
        if role not in route["roles"] or (scope and which in NOT_FOR_ONE_PROJECT):
            assert reply.status == (401 if role == "nobody" else 403), (role, route)
        elif role in ("nobody", "worker") and not is_public and is_of_a_project(route):
            assert reply.status == 404, (role, route)
        elif which != ("POST", "/session"):
            assert reply.status not in (401, 403) and reply.status < 500, (role, route)
            assert not re.search(b"unknown (project|revision)", reply.body), (role, route)


def test_each_role_gets_what_the_table_says(server, lease):
    check_as_in_the_table(server.nobody, "nobody", is_public=False)
    for role, scope in itertools.product(ROLES, (None, NAME)):
        check_as_in_the_table(server.client(role, scope), role, scope, is_public=False)

    server.admin.call("PATCH", f"/projects/{NAME}", {"public": True}).expect(200)
    check_as_in_the_table(server.nobody, "nobody")
    check_as_in_the_table(server.client("worker"), "worker")


def test_no_token_stands_in_for_a_webhooks_signature(server, lease):
    for client in [server.admin, server.client("admin", NAME), *outsiders(server)]:
        client.call("POST", f"/projects/{NAME}/webhook", b"{}").problem(401)


@pytest.mark.sqlite_only
def test_a_cookie_alone_changes_nothing(server, lease):
    signed_in = server.nobody.call("POST", "/session", {"token": server.admin.token},
                                   {"X-Tare-Page": "1"})
    cookie = {"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]}

    for route in guarded_routes():
        status = call(server.nobody, route, cookie).status
        assert status != 401 and (status == 403) == (route["method"] != "GET"), route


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


def test_another_projects_token_only_reads_a_public_one(server, lease):
    server.admin.call("PATCH", f"/projects/{NAME}", {"public": True}).expect(200)
    others = outsiders(server)[1:]

    for route in filter(is_of_a_project, guarded_routes()):
        due = call(server.nobody, route).status if "nobody" in route["roles"] else 403
        assert [call(other, route).status for other in others] == [due] * len(ROLES), route


def test_its_things_cannot_be_named_by_way_of_another_project(server, lease):
    server.admin.call("PUT", f"/leases/{lease}/outcome", {"report": UNCHANGED}).expect(204)
    hook = server.admin.call("POST", f"/projects/{NAME}/hooks", {"url": server.url}).expect(201)
    token = server.admin.call("POST", "/tokens", {"role": "reader", "project": NAME}).expect(201)
    other = server.client("admin", "demo")

    for method, path in [
        ("DELETE", f"/projects/demo/hooks/{hook['id']}"),
        ("DELETE", f"/tokens/{token['id']}"),
        ("GET", f"/projects/demo/reviews/{NAME}"),
        ("GET", f"/projects/demo/commits/{SIDES['base_commit']}"),
        ("GET", "/projects/demo/compare?base_revision=1&head_revision=1"),
        ("GET", f"/tokens?project={NAME}"),
    ]:
        assert other.call(method, path).status in (403, 404), path
    assert other.get(f"/jobs?project={NAME}")["jobs"] == []
