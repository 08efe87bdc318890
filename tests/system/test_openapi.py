"""The OpenAPI document against the route table. Every test's replies are held against it too."""

import re

import pytest

from tests import description
from tests.description import document, operation_of, resolve, routes
from tests.service import Reply

pytestmark = pytest.mark.sqlite_only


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


def test_every_route_is_described_with_its_parameters_and_body():
    assert [name_of(route) for route in routes() if not operation_of(route)] == []

    for route in routes():
        operation, name = operation_of(route), name_of(route)
        parameters = [resolve(parameter) for parameter in operation["parameters"]]

        def names_in(place):
            return sorted(parameter["name"] for parameter in parameters if parameter["in"] == place)

        assert route["checks_sender"] or names_in("query") == sorted(route["parameters"]), name
        assert names_in("path") == sorted(re.findall(r"{(\w+)}", route["path"])), name
        assert all("schema" in parameter for parameter in parameters), name
        assert ("requestBody" in operation) == route["takes_body"], name
        assert operation["summary"] and operation["tags"], name
        assert any(status.startswith("2") for status in operation["responses"]), name

    assert len({operation_of(route)["operationId"] for route in routes()}) == len(routes())


def test_no_text_was_cut_at_a_comma():
    """In YAML's flow style, what follows one becomes a key with no value."""
    objects = [node for node in walk(document()) if isinstance(node, dict)]
    assert [name for node in objects for name in node if node[name] == ""] == []


def test_every_reference_leads_somewhere():
    assert all(resolve(node) for node in walk(document()) if isinstance(node, dict) and node)


def test_a_reply_that_differs_is_noticed(server):
    revision = server.admin.submit()
    reply = server.admin.call("GET", revision)

    for right, wrong in [("queued", "resting"), ("progress", "mood")]:
        body = reply.body.replace(right.encode(), wrong.encode())
        with pytest.raises(AssertionError, match=wrong):
            description.check_exchange("GET", revision, None, Reply(200, reply.headers, body))
