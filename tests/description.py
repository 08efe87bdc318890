"""The route table and the OpenAPI document, and a check of real replies against them."""

import functools
import gzip
import json
import re
import subprocess

from tests.support import BUILD

ITEMS_CHECKED = 30
shapes_seen = set()


@functools.cache
def load():
    done = subprocess.run([BUILD / "tests" / "programs" / "describe_api"], capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def document():
    return load()["document"]


@functools.cache
def routes():
    """All but the dashboard's pages."""
    return [route for route in load()["routes"]
            if route["pattern"].startswith("/api/") or not route["is_open"]]


def operation_of(route):
    return document()["paths"].get(route["path"], {}).get(route["method"].lower())


def resolve(node):
    if "$ref" not in node:
        return node
    return functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], document())


def find_route(method, path):
    for route in routes():
        pattern = re.sub(r"\{\w+\}", "[^/]+", route["path"])
        if route["method"] == method and re.fullmatch(pattern, path.partition("?")[0]):
            return route
    return None


def trim(value):
    if isinstance(value, list):
        return [trim(item) for item in value[:ITEMS_CHECKED]]
    if isinstance(value, dict):
        return {name: trim(member) for name, member in value.items()}
    return value


def shape_of(value):
    """Its members and types, and its words, which may be an enumeration's."""
    if isinstance(value, list):
        return frozenset(map(shape_of, value))
    if isinstance(value, dict):
        return tuple((name, shape_of(member)) for name, member in value.items())
    return value if isinstance(value, str) and value.isalpha() else type(value)


def close(node):
    """The document lets objects gain members, but here each one that is sent must be described."""
    if isinstance(node, list):
        return list(map(close, node))
    if not isinstance(node, dict):
        return node

    closed = {name: close(member) for name, member in node.items()}
    return {"additionalProperties": False, **closed} if "properties" in node else closed


@functools.cache
def components():
    return close(document()["components"])


def check_value(schema, value, where):
    import jsonschema  # Slow to load, and most tests need none.

    value = trim(value)
    if (shape := (where, shape_of(value))) in shapes_seen:
        return

    validator = jsonschema.Draft202012Validator({**close(schema), "components": components()})
    faults = [f"{fault.json_path}: {fault.message}" for fault in validator.iter_errors(value)]
    assert not faults, f"{where} differs from server/openapi/: {faults[:5]}"
    shapes_seen.add(shape)


def check_exchange(method, path, body, reply):
    route = find_route(method, path)
    operation = route and operation_of(route)
    if not operation:
        return

    check_reply(operation, reply, f"the {reply.status} of {method} {route['path']}")
    taken = resolve(operation.get("requestBody", {})).get("content", {}).get("application/json")
    if taken and isinstance(body, dict) and reply.status < 300:
        check_value(taken["schema"], body, f"the body of {method} {route['path']}")


def check_reply(operation, reply, where):
    responses = operation["responses"]
    response = responses.get(str(reply.status)) or responses.get(f"{reply.status // 100}XX")
    assert response, f"{where} is not described in server/openapi/"

    content = resolve(response).get("content", {})
    if not content:
        assert not reply.body, f"{where} is described as empty"
        return

    kind = reply.headers.get_content_type()
    assert kind in content, f"{where} is {kind}, which server/openapi/ does not describe"
    if not kind.endswith("json"):
        return

    is_packed = reply.headers["Content-Encoding"] == "gzip"
    value = json.loads(gzip.decompress(reply.body) if is_packed else reply.body)
    check_value(content[kind]["schema"], value, where)
