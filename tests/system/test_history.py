"""The history of uploaded results: its order, its changes, the feed and the badge."""

import json
import random
from xml.etree import ElementTree

import pytest

from tests.uploads import Project, run_of, sha

ATOM = "{http://www.w3.org/2005/Atom}"
HISTORY = ["history", "--project", "demo"]


@pytest.fixture
def demo(server):
    return Project(server.admin)


def noisy(*levels, seed=1):
    """Twelve values at each level."""
    noise = random.Random(seed)
    return [noise.gauss(level, level / 100) for level in levels for _ in range(12)]


@pytest.mark.parametrize("facts", [
    lambda n: {"parent": sha(n - 1)}, lambda n: {"time": 1000 + n}, lambda n: {"depth": n + 1},
], ids=["parent", "time", "depth"])
def test_uploads_find_their_place(demo, facts):
    for n in [2, 3, 1, 6, 4, 0, 5]:
        demo.upload(n, {"parse": n}, **facts(n))

    assert demo.values() == list(range(7))
    assert demo.values(limit=2) == [5, 6]

    page = demo.get("commits", limit=4)
    listed = page["commits"] + demo.get("commits", cursor=page["next"])["commits"]
    assert [commit["commit"] for commit in listed] == [sha(n) for n in reversed(range(7))]


def test_a_history_is_of_one_branch_and_the_environment_last_used(demo):
    demo.upload_series([1, 2], environment="old")
    demo.upload_series([30, 40], start=1, environment="new", branch="main")
    demo.upload(9, {"parse": 9}, branch="stable")
    demo.upload(3, {"lex": 5}, environment="other")

    assert demo.values() == [30, 40]
    assert demo.values(environment="old") == [1, 2]
    assert demo.values(environment="*") == [1, 2, 30, 40]
    assert demo.values(branch="stable") == [9]
    assert [branch["name"] for branch in demo.get("branches")["branches"]] == ["main", "stable"]

    for query, cause in [({"benchmark": "emit"}, "unknown benchmark"),
                         ({"benchmark": "parse", "metric": "size"}, "wall_time"),
                         ({"benchmark": "parse", "branch": "next"}, "no history")]:
        assert cause in demo.call("GET", "history", **query).problem(404)


def test_series_are_searched_and_paged(demo):
    names = [f"{group}/Case {n:03}" for group in ["Lex", "Größe", "100%"] for n in range(100)]
    demo.upload(1, dict.fromkeys(reversed(names), 1))
    demo.upload(2, {"Lex/Case 042": 7})

    found, page = [], {"next": None}
    while not found or page["next"]:
        page = demo.get("series", limit=70, **({"cursor": page["next"]} if found else {}))
        found += [series["benchmark"] for series in page["series"]]
    assert found == sorted(names)

    [series] = demo.get("series", q="042 lex")["series"]
    assert (series["latest"], series["recent"], series["unit"]) == (7, [1, 7], "ns")
    assert [demo.get("series", q=q)["total"] for q in ["GRÖ", "%", "_"]] == [100, 100, 0]


def test_steps_are_found_at_their_commits_and_move_with_them(server, demo):
    demo.upload_series(noisy(100, 110, 90))
    improved, regressed = demo.changes()

    assert (regressed["commit"]["commit"], regressed["since"]) == (sha(12), sha(11))
    assert regressed["rows"][0]["percent"] == pytest.approx(10, abs=2)
    assert (improved["status"], improved["commit"]["commit"]) == ("improved", sha(24))
    cursor = demo.get("changes", limit=1)["next"]
    assert demo.get("changes", cursor=cursor)["changes"] == [regressed]

    demo.upload("late", {"parse": 110}, after=sha(11))
    assert [change["commit"]["commit"] for change in demo.changes()] == [sha(24), sha("late")]
    assert [change["commit"] for change in demo.get("history", benchmark="parse")["changes"]] == [
        sha("late"), sha(24)]

    assert sha("late")[:12] in server.tare(*HISTORY).stdout
    assert "regressed" in server.tare(*HISTORY, "--benchmark", "parse").stdout
    assert "wall_time" in server.tare(*HISTORY, "--search", "PAR").stdout
    printed = server.tare(*HISTORY, "--benchmark", "parse", "--format", "json", "--limit", 0)
    assert len(json.loads(printed.stdout)["points"]) == 37


@pytest.mark.sqlite_only
def test_a_long_history_keeps_each_step_once(demo):
    noise = random.Random(2)
    for commit in range(750):
        demo.upload(commit, {"parse": noise.gauss(100 + 10 * (commit // 125 % 2), 1)})
        if commit % 100 == 0:
            demo.changes()
    assert [change["commit"]["commit"] for change in demo.changes()] == [
        sha(commit) for commit in range(625, 0, -125)]


def test_a_step_after_commits_without_uploads_is_not_laid_on_one(demo):
    for index, value in enumerate(noisy(100, 150)):
        demo.upload(5 * index, {"parse": value}, parent=sha(5 * index - 1), depth=5 * index + 1)
    [change] = demo.changes()
    assert (change["since"], change["suspects"]) == (sha(55), 5)


def test_no_change_is_claimed_across_environments(demo):
    demo.upload_series(noisy(100), environment="old")
    demo.upload_series(noisy(200), start=12, environment="new")
    assert demo.changes() == []
    assert demo.get("history", benchmark="parse", environment="*")["changes"] == []


@pytest.mark.case("new name")
def test_a_former_name_keeps_its_history(demo):
    for commit, value in enumerate(noisy(100, 120)):
        demo.upload(commit, {"read/big" if commit < 12 else "parse/big": value, "reader": 5})
    assert demo.changes() == [] and demo.compare(11, 12)["verdict"] == "inconclusive"

    demo.call("POST", "renames", {"name": "parse", "former": "read"}).expect(200)
    assert len(demo.values("parse/big")) == 24
    assert [change["commit"]["commit"] for change in demo.changes()] == [sha(12)]
    assert demo.compare(11, 12)["verdict"] == "regressed"
    listed = demo.get("series")["series"]
    assert [(series["benchmark"], series["formerly"]) for series in listed] == [
        ("parse/big", "read/big"), ("reader", None)]

    back = demo.call("POST", "renames", {"name": "read", "former": "parse"}).expect(200)
    assert back["renames"] == [{"name": "read", "former": "parse"}]
    assert len(demo.values("read/big")) == 24

    demo.call("POST", "renames", {"name": "read", "former": None}).expect(200)
    assert len(demo.values("read/big")) == 12


def test_the_feed_and_the_badge_keep_names_as_text_and_private_projects_private(server, demo):
    name = "</title><script>&\"\uffff"
    for commit, value in enumerate(noisy(100, 150)):
        demo.send(commit, run_of({name: value}), title="<b>]]>").expect(201)
    demo.changes()

    stranger = Project(server.nobody)
    for route in ["changes.atom", "badge.svg"]:
        stranger.call("GET", route).problem(404)
    server.admin.call("PATCH", "/projects/demo", {"public": True}).expect(200)

    [entry] = ElementTree.fromstring(stranger.call("GET", "changes.atom").body).iter(f"{ATOM}entry")
    assert entry.findtext(f"{ATOM}title").startswith(f"regressed: {name[:-1]}")
    assert entry.findtext(f"{ATOM}content").startswith("<b>]]>")
    assert entry.find(f"{ATOM}link").get("href") == f"{server.url}/projects/demo/commits/{sha(12)}"

    for query in [{}, {"benchmark": name}]:
        badge = ElementTree.fromstring(stranger.call("GET", "badge.svg", **query).body)
        assert name[:-1] in badge[0].text and "%" in badge[0].text
        assert {part.tag.split("}")[1] for part in badge.iter()} == {"svg", "title", "rect", "text"}
