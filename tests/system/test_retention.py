"""Logs and profiles expire; numbers and verdicts stay."""

import datetime
import uuid

import pytest

from tests.service import eventually
from tests.system import loops
from tests.system.reports import REGRESSED

BULKY = {
    **REGRESSED,
    "calls": [{"benchmark": "parse", "nodes": [{"function": "main"}]}],
    "failures": [{"side": "head", "benchmark": "print", "reason": "it crashed", "log": "words"}],
}


def age(server, revision, days):
    then = datetime.datetime.utcnow() - datetime.timedelta(days=days)
    server.sql(f"UPDATE revisions SET ended_at = '{then.isoformat(timespec='milliseconds')}Z'"
               f" WHERE id = {revision.rpartition('/')[2]}")


def add_old(server, days, outcome):
    revision, lease = server.admin.submit(), server.admin.take()
    server.admin.call("PUT", f"{lease}/log/{uuid.uuid4()}", {"step": "a", "text": "b"}).expect(204)
    server.admin.call("PUT", f"{lease}/outcome", outcome).expect(204)
    age(server, revision, days)
    return revision


def has_expired(server, revision):
    return server.admin.get(f"{revision}/log")["expired"]


@pytest.mark.case("growing database")
def test_after_ninety_days_only_the_numbers_stay(server):
    recent = add_old(server, 89, {"report": BULKY})
    refused = add_old(server, 91, {"refusal": "no"})
    old = add_old(server, 91, {"report": BULKY})
    eventually(lambda: has_expired(server, old) and has_expired(server, refused))

    report = server.admin.get(f"{old}/report")
    assert (report["verdict"], report["rows"]) == ("regressed", BULKY["rows"])
    assert report["expired_at"] and report["calls"] == []
    assert report["failures"] == [{**BULKY["failures"][0], "log": None}]
    assert server.admin.get(f"{old}/log")["chunks"] == []
    assert b"expired" in server.admin.call("GET", f"{old}/log?format=text").body

    assert server.admin.get(f"{recent}/report") == BULKY
    assert len(server.admin.get(f"{recent}/log")["chunks"]) == 1


def test_zero_days_is_for_ever(serve):
    server = serve("--workers", 0, "--keep-days", 0)
    server.add_project("demo", "/srv/demo")
    revision = add_old(server, 5000, {"report": BULKY})

    server.admin.get(f"{server.admin.submit()}?wait=2")
    assert not has_expired(server, revision)


@pytest.mark.slow
def test_a_real_report_still_renders_and_says_that_it_has_expired(serve, project):
    server = serve("--keep-days", 1)
    server.add_project("demo", project.path)
    revision = server.admin.submit(body=project.patch(loops.turns(2_000_000)).encode())
    before = server.admin.call("GET", f"{revision}/report?wait=280")

    age(server, revision, 2)
    eventually(lambda: has_expired(server, revision))
    after = server.admin.call("GET", f"{revision}/report")

    assert before.expect(200)["calls"] and len(after.body) < len(before.body)
    assert all(after.json[name] == before.json[name] for name in ("verdict", "rows", "blame"))
    for name in ("text", "markdown"):
        text = server.admin.call("GET", f"{revision}/report?format={name}").body.decode()
        assert "Regressed" in text and "logs and profiles expired after 1 day" in text
