"""The OpenAPI document against the route table. Every test's replies are held against it too."""

import pytest

from tests import description
from tests.description import document, resolve, routes


def name_of(route):
    return f"{route['method']} {route['path']}"


def walk(node):
    yield node
    if isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from walk(child)


def test_the_server_gives_the_document_to_anybody(server):
    assert server.nobody.get("/openapi.json") == document()
    assert document()["openapi"] == "3.1.0"


def test_no_route_stands_twice():
    names = [(route["method"], route["pattern"]) for route in description.load()["routes"]]
    assert len(set(names)) == len(names)


def test_every_operation_is_a_route():
    described = {f"{method.upper()} {path}" for path, item in document()["paths"].items()
                 for method in item if method != "servers"}
    assert described <= set(map(name_of, routes()))


def test_every_reference_leads_somewhere():
    assert all(resolve(node) for node in walk(document()) if isinstance(node, dict) and node)


def test_a_reply_that_differs_is_noticed(server):
    revision = server.admin.submit()
    reply = server.admin.call("GET", revision)

    reply.body = reply.body.replace(b'"queued"', b'"resting"')
    with pytest.raises(AssertionError, match="resting"):
        description.check_reply("GET", revision, reply)
