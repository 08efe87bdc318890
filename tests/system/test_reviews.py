"""Statuses, comments and commands, against a stand-in for each review system."""

import time

import pytest

from tests import uploads
from tests.forges.fixtures import connect, on
from tests.forges.gerrit import Gerrit
from tests.forges.github import GitHub
from tests.forges.gitlab import GitLab
from tests.forges.phorge import Phorge
from tests.forges.project import UNCHANGED, regression
from tests.forges.stand_in import BOT, commit
from tests.service import eventually

pytestmark = pytest.mark.sqlite_only


@on()
@pytest.mark.both_databases
@pytest.mark.case("many comments")
def test_a_regression_is_told_mended_and_merged(forge, demo):
    forge.push("slow")
    demo.settle()
    assert (forge.status("slow"), forge.summaries()) == ("pending", [])

    assert demo.weigh(regression())["approved"]
    [summary] = forge.summaries()
    assert summary.startswith("**Regressed:** `parse` executes 4.00% more instructions.\n\n"
                              "**Cause:** `sum.c:10` in `sum`, +39,000 instructions.")
    assert f"{demo.server.url}/revisions/{demo.latest(demo.key)['id']}" in summary
    assert "1 row did not move" in summary
    assert (forge.status("slow"), forge.noted()) == ("failed", [("sum.c", 10)])
    assert "adds 39,000 instructions to `parse`" in forge.reviews[1].notes[0].text

    forge.push("fixed")
    demo.weigh(UNCHANGED)
    assert len(forge.summaries()) == (1 if forge.can_edit else 2)
    assert forge.summaries()[-1].startswith("**Unchanged:**")
    assert "Since revision 1, which was regressed" in forge.summaries()[-1]
    assert "| `parse` | instructions | +4.00% | 0% |" in forge.summaries()[-1]
    assert (forge.status("slow"), forge.status("fixed")) == ("failed", "passed")

    forge.set_state("merged")
    demo.settle()
    [review] = demo.admin.get("/projects/demo/reviews?state=merged")["reviews"]
    landed = {Gerrit: commit("fixed"), Phorge: None}.get(type(forge), commit("merge"))
    assert (review["landed_commit"], review["landed_with"]) == (landed, None)
    assert (review["title"], review["author"]) == ("Sum faster", "alice")
    assert review["url"].startswith(forge.url)
    assert demo.admin.get("/projects/demo/reviews?state=open")["reviews"] == []


@on(GitHub, GitLab)
def test_imported_results_get_a_status_and_a_comment(forge, demo):
    forge.push("slow")
    demo.settle()

    results = uploads.Project(demo.admin)
    results.upload("base", {"parse": 100})
    results.call("POST", "results", uploads.run_of({"parse": 150}), commit=commit("slow"),
                 review=demo.key, base=uploads.sha("base"), **{"from": "tare"}).expect(201)
    demo.settle()

    assert forge.summaries()[-1].startswith("**Regressed:** `parse` is 1.50× slower.")
    assert forge.status("slow") == "failed"


def upload_unchanged(demo):
    results = uploads.Project(demo.admin)
    results.upload("base", {"other": 100})
    reply = results.call("POST", "results", uploads.run_of({"other": 100}), review=demo.key,
                         commit=commit("slow"), base=uploads.sha("base"), **{"from": "tare"})
    demo.settle()
    return reply


@on(GitHub)
def test_an_upload_cannot_hide_a_measured_regression(forge, demo):
    forge.push("slow")
    demo.weigh(regression())

    assert "would hide" in upload_unchanged(demo).problem(409)
    assert forge.status("slow") == "failed"

    forge.say("alice", "/tare accept it is meant")
    demo.settle()
    assert upload_unchanged(demo).expect(201)["verdict"] == "unchanged"


@on(GitHub)
def test_an_upload_cannot_overtake_the_projects_own_benchmarks(forge, demo):
    recipe = "benchmarks: [{name: parse, run: ./parse}]"
    demo.admin.call("PATCH", "/projects/demo", {"recipe": recipe}).expect(200)
    forge.push("slow")
    demo.settle()
    assert "would hide" in upload_unchanged(demo).problem(409)

    demo.weigh({"verdict": "inconclusive", "rows": []})
    assert "would hide" in upload_unchanged(demo).problem(409)

    forge.say("alice", "/tare run")
    demo.weigh(UNCHANGED)
    for _ in range(2):
        assert upload_unchanged(demo).expect(201)["verdict"] == "unchanged"


@on()
@pytest.mark.both_databases
@pytest.mark.case("fork")
def test_an_outsider_waits_for_a_writers_commands(forge, demo):
    forge.push("theirs", author="bob")
    demo.settle()
    for text in ["/tare run", "/tare accept trust me"]:
        forge.say("bob", text)
    demo.settle()
    assert (forge.status("theirs"), demo.has_job()) == ("pending", False)
    assert forge.summaries()[-1].startswith("**Waiting for approval:**")

    forge.say("alice", "It looks safe.\r\n\r\n /TARE Run \r\n")
    assert demo.weigh(regression())["approved"]
    forge.say("alice", "/tare accept worth it, @bob")
    demo.settle()
    assert forge.status("theirs") == "passed"
    assert forge.summaries()[-1].startswith("**Accepted** by `alice`: worth it, @\u2060bob")
    accepted = demo.latest(demo.key)["accepted"]
    assert (accepted["by"], accepted["reason"]) == ("alice", "worth it, @bob")

    forge.push("theirs again")
    demo.settle()
    latest = demo.latest(demo.key)
    assert (latest["number"], latest["accepted"], latest["awaits_approval"]) == (2, None, True)
    assert forge.status("theirs again") == "pending"


@on()
def test_a_command_never_covers_code_that_was_pushed_after_it(forge, demo):
    forge.push("harmless", author="bob")
    demo.settle()
    forge.say("alice", "/tare run", is_lost=True)
    forge.push("harmful")
    demo.settle()

    assert not demo.has_job()
    assert "give it again" in forge.summaries()[-1]
    forge.say("alice", "/tare run")
    assert demo.weigh(UNCHANGED)["revision"] == demo.latest(demo.key)["id"]


@on()
def test_cancel_and_run_again(forge, demo):
    forge.push("one")
    lease, _ = demo.start()
    forge.say("alice", "/tare cancel")
    demo.settle()
    assert "alice" in demo.latest(demo.key)["error"]
    assert forge.status("one") == ("pending" if isinstance(forge, Gerrit) else "failed")
    assert demo.admin.call("PUT", f"{lease}/renewal").status == 409

    forge.say("alice", "/tare run")
    demo.settle()
    assert forge.status("one") == "pending"
    demo.weigh(UNCHANGED)
    assert (forge.status("one"), demo.review(demo.key)["revisions"]) == ("passed", 2)


def test_what_is_no_command(forge, demo):
    forge.push("one")
    demo.weigh(regression(text="/tare accept from the patch"))
    for text in ["> /tare accept quoted", "```\n/tare accept fenced\n```", "    /tare accept code",
                 "Try /tare accept inline", "/tarexaccept glued", "a\0b",
                 "```text\n~~~~~\n /tare accept from a log\n```",
                 "````\n```\n/tare accept nested\n````", "- ```\n  /tare accept listed\n  ```"]:
        forge.say("alice", text, is_lost=True)
    forge.say("alice", "/tare accept edited in", is_lost=True).updated += 5
    forge.say("bob", "/tare")
    demo.settle()
    assert forge.status("one") == "failed" and "Command not done" not in forge.summaries()[0]

    forge.say("alice", "/tare accept")
    demo.settle()
    assert forge.status("one") == "failed" and "/tare accept REASON" in forge.summaries()[0]

    forge.say(BOT, "```\n~~~\n```\n/tare accept the account is my own too")
    demo.settle()
    assert forge.status("one") == "passed" and "Command not done" not in forge.summaries()[0]


def test_run_names_groups_and_accept_needs_a_report(forge, demo):
    forge.push("one")
    demo.settle()
    forge.say("alice", "/tare accept in advance")
    demo.settle()
    assert "no report to accept" in forge.summaries()[0]

    forge.say("alice", "/tare run nightly, huge")
    demo.settle()
    assert demo.weigh(regression())["details"]["groups"] == ["nightly", "huge"]
    assert forge.status("one") == "failed"

    forge.say("alice", "/tare run")
    lease, job = demo.start()
    assert job["details"]["groups"] == ["nightly", "huge"]

    demo.admin.call("PUT", f"{lease}/outcome", {"refusal": "no such group"}).expect(204)
    forge.say("alice", "/tare run")
    assert not demo.weigh(UNCHANGED)["details"].get("groups")


@on()
def test_repeated_and_late_events_change_nothing(forge, demo):
    forge.push("one", is_lost=True)
    forge.push("two")
    demo.weigh(regression())
    forge.say("alice", "/tare accept fine")
    demo.settle()
    seen = len(forge.reviews[1].comments), forge.summaries()

    for _ in range(3):
        forge.tell(forge.reviews[1]).expect(200)
    demo.settle()
    assert (demo.review(demo.key)["revisions"], forge.status("one")) == (1, None)
    assert (len(forge.reviews[1].comments), forge.summaries()) == seen


@on(GitHub, GitLab)
def test_an_older_head_or_a_new_target_is_weighed_again(forge, demo):
    forge.push("one")
    demo.weigh(regression())
    forge.say("alice", "/tare accept once")
    demo.settle()
    forge.push("two")
    demo.settle()
    assert forge.summaries()[0].startswith("**Weighing:**")

    forge.push("one")
    demo.settle()
    assert (forge.status("one"), forge.status("two")) == ("pending", "failed")
    job = demo.weigh(UNCHANGED)
    assert (job["base"], job["head"]) == ("refs/heads/main", commit("one"))
    assert job["ref"] in ["refs/pull/1/head", "refs/merge-requests/1/head"]

    forge.push("one", target="release")
    demo.settle()
    assert forge.status("one") == "pending"
    assert demo.weigh(regression(line=11))["base"] == "refs/heads/release"
    assert (forge.status("one"), forge.noted()) == ("failed", [("sum.c", 10)])


@pytest.mark.both_databases
def test_one_review_cannot_turn_another_with_its_head_green(forge, demo):
    forge.push("shared")
    demo.weigh(regression())
    forge.push("shared", number=2, target="almost-the-head")
    demo.weigh(UNCHANGED)
    assert "success" not in [status["state"] for status in forge.statuses[commit("shared")]]

    forge.push("mended")
    demo.settle()
    assert forge.status("shared") == "passed"


def test_only_a_measured_commit_turns_green(forge, demo):
    forge.push("announced")
    lease, _ = demo.start(measured=commit("another"))
    demo.end(lease, UNCHANGED)
    demo.settle()
    assert forge.statuses[commit("announced")][-1]["state"] == "error"

    for name, outcome in [("refused", {"refusal": "no such commit"}),
                          ("broken", {"report": {"verdict": "inconclusive", "rows": [],
                                                 "reason": "no such commit"}})]:
        forge.push(name)
        demo.admin.call("PUT", f"{demo.start()[0]}/outcome", outcome).expect(204)
        demo.settle()
        status = forge.statuses[commit(name)][-1]
        assert status["state"] == "error" and "no such commit" in status["description"]


@on()
def test_a_review_that_lands_unweighed_is_marked(forge, demo):
    forge.push("failing", number=2)
    demo.weigh(regression())
    forge.push("running")
    lease, _ = demo.start()
    forge.set_state("merged")
    forge.set_state("merged", number=2)
    demo.settle()

    for number, word in [(1, "ongoing"), (2, "failed")]:
        assert demo.review(f"{forge.prefix}{number}")["landed_with"] == word
        assert f"Landed with {word} benchmarks" in forge.summaries(number)[-1]
    assert sum("Cause" in summary for summary in forge.summaries(2)) == 1

    demo.end(lease, UNCHANGED)
    demo.settle()
    assert forge.status("running") == "passed"


@on(GitHub, Phorge)
def test_no_status_stays_pending(forge, demo):
    forge.push("closed")
    demo.settle()
    forge.set_state("closed")
    demo.settle()
    assert (forge.status("closed"), demo.has_job()) == ("failed", False)

    forge.set_state("open")
    demo.settle()
    assert (forge.status("closed"), demo.has_job()) == ("pending", True)

    demo.server.sql("UPDATE revisions SET pending_since = '2020-01-01T00:00:00.000Z'")
    connect(demo.server, forge)
    eventually(lambda: forge.status("closed") == "failed")
    assert "3 days" in demo.latest(demo.key)["error"]

    forge.push("left behind")
    demo.settle()
    assert demo.server.tare("project", "disconnect", "demo").returncode == 0
    demo.settle()
    assert forge.status("left behind") == "failed"
    assert demo.server.sql("SELECT count(*) FROM review_systems") == "0"


@on()
def test_polling_catches_up(forge, server):
    forge.push("ancient", number=9, is_lost=True)
    forge.reviews[9].updated = time.time() - 3600
    demo = connect(server, forge, poll_seconds=1, secret=None)
    for number in range(1, 6):
        forge.push(f"lost {number}", number, "bob", is_lost=True)

    eventually(lambda: all(forge.summaries(number) for number in range(1, 6)))
    forge.say("alice", "/tare run", is_lost=True)
    demo.end(demo.start()[0], UNCHANGED)
    eventually(lambda: "Unchanged" in forge.summaries()[-1])
    assert demo.review(f"{forge.prefix}9") is None
    assert forge.tell(forge.reviews[1]).status == 401


@on(GitHub, Gerrit)
@pytest.mark.case("many comments")
def test_a_quiet_project_hears_only_of_what_moved(forge, server):
    demo = connect(server, forge, quiet=True, run_for="everyone")
    forge.push("harmless", author="bob")
    assert not demo.weigh(UNCHANGED)["approved"]
    assert (forge.status("harmless"), forge.summaries()) == ("passed", [])

    forge.push("slow")
    demo.weigh(regression())
    forge.push("mended")
    demo.weigh(UNCHANGED)
    assert forge.summaries()[-1].startswith("**Unchanged:**")


def test_submitted_revisions_are_posted_too(forge, demo):
    forge.push("head", is_lost=True)
    demo.admin.submit(body={"review": "1", "head": "refs/pull/1/head"})
    lease, _ = demo.start(measured=commit("head"))
    demo.end(lease, regression())
    demo.settle()
    forge.tell(forge.reviews[1]).expect(200)
    demo.settle()
    assert (forge.status("head"), demo.review("1")["revisions"]) == ("failed", 1)

    demo.admin.submit("review=1")
    demo.weigh(UNCHANGED)
    assert forge.summaries()[0].startswith("**Unchanged:**")
    assert forge.status("head") == "failed"

    calls = len(forge.requests)
    for key in ["D1", "my-branch"]:
        demo.admin.submit(body={"review": key, "head": commit("head")})
        demo.weigh(UNCHANGED)
    assert len(forge.requests) == calls


@pytest.mark.both_databases
def test_a_late_job_for_an_older_head_is_refused(forge, demo):
    forge.push("old")
    demo.settle()
    forge.push("new")
    demo.settle()

    late = {"review": "1", "head": commit("old")}
    upload = f"results?from=bencher&review=1&commit={commit('old')}&base={commit('base')}"
    for path, body in [("revisions", late), (upload, {"parse": {"instructions": {"value": 1}}})]:
        assert "moved on" in demo.admin.call("POST", f"/projects/demo/{path}", body).problem(409)
    demo.admin.submit(body=late | {"review": "mine"})
    assert (demo.latest("1")["number"], demo.latest("1")["state"]) == (2, "queued")


def test_imported_results_stand_in_for_a_run(forge, server):
    demo = connect(server, forge, run_for="nobody")
    forge.push("head")
    demo.settle()
    assert (forge.status("head"), forge.summaries()) == ("pending", [])

    for value, query in [(100, f"commit={commit('base')}"),
                         (200, f"commit={commit('head')}&review=1&base={commit('base')}")]:
        server.admin.call("POST", f"/projects/demo/results?from=bencher&{query}",
                          {"parse": {"instructions": {"value": value}}}).expect(201)
    demo.settle()
    assert forge.status("head") == "failed" and forge.summaries()[0].startswith("**Regressed:**")

    forge.say("alice", "/tare run")
    demo.settle()
    assert "imported" in forge.summaries()[0]


@on(Gerrit, Phorge)
def test_a_trailer_lands_a_review_only_where_that_is_all_there_is(forge, demo):
    forge.push("one")
    demo.weigh(regression())
    demo.admin.call("PATCH", "/projects/demo", {"followed_branches": None}).expect(200)

    lease = demo.admin.take()
    landed = {"commit": commit("landed"), "tree": "b" * 40, "parent": None, "review": demo.key}
    outcome = {"default_branch": "main", "branches": [{"name": "main", "commits": [landed]}]}
    demo.admin.call("PUT", f"{lease}/outcome", outcome).expect(204)
    forge.tell(forge.reviews[1]).expect(200)
    demo.settle()

    review = demo.review(demo.key)
    assert (review["state"], review["landed_commit"], review["landed_with"]) == (
        ("merged", commit("landed"), "failed") if isinstance(forge, Phorge)
        else ("open", None, None))
