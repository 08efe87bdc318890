"""The JSON Schema of tare.yml and its parser agree."""

import json
import re

import jsonschema
import pytest
import yaml

from tests.service import Server
from tests.support import EXAMPLE, ROOT, tare

SCHEMA = json.loads((ROOT / "docs" / "tare.schema.json").read_text())
DEFINED = SCHEMA["$defs"]


@pytest.fixture(scope="module")
def complaint(tmp_path_factory):
    """What the parser has against a text, or None."""
    with Server(tmp_path_factory.mktemp("schema"), "--workers", 0) as server:
        server.add_project("demo", "/srv/demo.git")

        def complain(text):
            reply = server.admin.call("PATCH", "/projects/demo", {"recipe": text})
            return None if reply.status == 200 else reply.json["detail"]

        yield complain


def fits(text):
    return jsonschema.Draft202012Validator(SCHEMA).is_valid(yaml.safe_load(text))


def test_the_binary_prints_a_valid_schema():
    assert json.loads(tare("schema").stdout) == SCHEMA
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("text, names", [
    ("odd: 1", SCHEMA["properties"]),
    ("fetch: {odd: 1}", DEFINED["fetch"]["properties"]),
    ("benchmarks: [{odd: 1}]", DEFINED["benchmark"]["properties"]),
    ("variants: [{odd: 1}]", DEFINED["variant"]["properties"]),
    ("limits: {odd: 1}", SCHEMA["properties"]["limits"]["properties"]),
    ("limits: {run: {odd: 1}}", DEFINED["limits"]["properties"]),
    ("throughput: [{odd: 1}]", DEFINED["subject"]["properties"]),
    ("events: [odd]", DEFINED["event"]["enum"]),
    ("decide: [odd]", DEFINED["metric"]["anyOf"][0]["enum"] + DEFINED["event"]["enum"]),
    ("benchmarks: [{harness: odd}]", DEFINED["benchmark"]["properties"]["harness"]["enum"]),
])
def test_both_know_the_same_keys_and_names(complaint, text, names):
    known = complaint(text).rpartition(" are ")[2]
    assert set(re.findall(r"[\w-]+", known)) - {"or"} == set(names)
    assert not fits(text)


def examples():
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    blocks = [block for page in pages
              for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)]
    recipes = [block for block in blocks if set(yaml.safe_load(block)) <= set(SCHEMA["properties"])]
    return recipes + [(folder / "tare.yml").read_text() for folder in (ROOT, EXAMPLE / "project")]


GOOD = """\
fetch: cargo fetch
fetch: {run: a, inputs: Cargo.lock}
fetch: {run: a, inputs: [a/b, '*.wrap', ..c]}
benchmarks:
benchmarks: [{name: 1, run: true, threshold: .5 %, measure: f, group: slow, formerly: two}]
variants: {CC: [gcc, clang], mode: [{name: fast, env: {O: 3}, labels: big}]}
limits: {fetch: {time: 90}, run: {time: 2m, memory: 8G}}
thresholds: {max_rss: 2%, loads: 10.5%}
throughput: [{file: a.o, cpus: znver4, functions: [f]}]
{cpu: native, decide: max_rss, events: loads, split: 32, labels: [arm64, gcc=13]}
""".splitlines()

BAD = """\
fetch: {inputs: [a]}
fetch: {run: a, inputs: [../a]}
fetch: {run: a, inputs: [/a]}
fetch: [a]
build: ' '
build: [a, b]
benchmarks: {name: a, run: b}
benchmarks: [{name: a}]
benchmarks: [{run: a}]
benchmarks: [{name: "a\\tb", run: b}]
benchmarks: [{name: a, run: b, threshold: 5}]
benchmarks: [{name: a, run: b, threshold: 0.0%}]
benchmarks: [{name: a, run: b, measure: f, harness: go}]
benchmarks: [{name: a, run: b, group: a b}]
variants: [gcc]
variants: [{name: a, env: {1x: b}}]
limits: {run: {time: 0}}
limits: {run: {memory: 8 apples}}
thresholds: {speed: 1%}
throughput: [{triple: a}]
throughput: [{file: a, triple: a b}]
cpu: arm
decide: [estimated_cycles]
split: 33
""".splitlines()


def test_both_take_what_is_good(complaint):
    for text in GOOD + examples():
        assert complaint(text) is None and fits(text), text


def test_both_refuse_what_is_bad(complaint):
    for text in BAD:
        assert complaint(text) and not fits(text), text
