"""What is particular to each review system, with its makers' examples and captured traffic."""

import base64
import hmac
import json
import re
import subprocess
from urllib.parse import urlencode

import pytest

from tests.forges.fixtures import connect, on
from tests.forges.gerrit import Gerrit
from tests.forges.github import DESCRIPTIONS, NAME, GitHub
from tests.forges.gitlab import GitLab, user
from tests.forges.phorge import Phorge
from tests.forges.project import UNCHANGED, Project, regression
from tests.forges.stand_in import SECRET, commit, require
from tests.service import eventually
from tests.support import TOOLS, Repository
from tests.system.loops import turns

pytestmark = pytest.mark.sqlite_only

EXAMPLES = TOOLS / "examples" / "api.github.com" / "index.json"
needs_octokit = pytest.mark.skipif(not (EXAMPLES.exists() and DESCRIPTIONS.exists()),
                                   reason="GitHub's descriptions are not installed")


@pytest.fixture
def app(forge, tmp_path):
    forge.app_key = tmp_path / "app.pem"
    subprocess.run(["openssl", "genrsa", "-traditional", "-out", forge.app_key, "2048"], check=True)
    return {"token": None, "app_id": "42", "private_key": forge.app_key.read_text()}


@needs_octokit
@pytest.mark.parametrize("is_app", [False, True])
def test_github_requests_are_as_described(forge, server, request, is_app):
    forge.descriptions = ["api.github.com", "ghes-3.17"]
    login = request.getfixturevalue("app") if is_app else {}
    for _ in range(2):
        demo = connect(server, forge, create_webhook=True, **login)
    for name in ["one", "two"]:
        forge.push(name)
        demo.weigh(regression())

    assert (demo.system["webhook"], len(forge.summaries()), len(forge.noted())) == ("created", 1, 1)
    assert {r.method for r in forge.requests} == {"GET", "POST", "PATCH", "DELETE"}


@needs_octokit
def test_githubs_example_events(forge, demo):
    events = [(kind["name"], example) for kind in json.loads(EXAMPLES.read_text())
              for example in kind["examples"]]
    pull = next(e["pull_request"] for name, e in events
                if name == "pull_request" and e["action"] == "opened")
    forge.push("unused", pull["number"], is_lost=True)
    forge.pull = lambda review: pull

    noted = {(name, event.get("action", event.get("ref"))) for name, event in events
             if forge.send(name, event).expect(200)["noted"]}
    assert noted == {("push", "refs/heads/master")} | {
        ("pull_request", action)
        for action in ["opened", "synchronize", "reopened", "closed", "ready_for_review"]}

    job = demo.weigh(UNCHANGED)
    assert (job["head"], job["base"]) == (pull["head"]["sha"], "refs/heads/master")
    review = demo.review(pull["number"])
    assert (review["revisions"], review["url"]) == (1, pull["html_url"])


def test_github_events_as_a_form_or_for_another_repository(forge, demo):
    forge.push("one", is_lost=True)
    event = {"action": "opened", "pull_request": {"number": 1}, "title": "a+b & c"}

    for name, is_noted in [("other/repository", False), (NAME.upper(), True)]:
        form = urlencode({"payload": json.dumps(event | {"repository": {"full_name": name}})})
        assert forge.send("pull_request", form.encode()).expect(200)["noted"] == is_noted
    for junk in [b"", b"[1]", b"{", b"payload=%", b"payload=&x"]:
        assert not forge.send("pull_request", junk).expect(200)["noted"]


def test_github_trusts_branches_that_only_writers_can_push_to(forge, demo):
    forks = {1: ("bob", {"id": 1}), 2: ("alice", {"id": 2, "owner": {"login": "bob"}}),
             3: ("bob", None)}
    for number, (author, fork) in forks.items():
        forge.push(f"head {number}", number, author, is_lost=True)
        forge.reviews[number].fork = fork
        forge.tell(forge.reviews[number]).expect(200)
    demo.settle()

    assert [demo.review(number)["awaits_approval"] for number in forks] == [False, True, True]


def test_a_github_app_gives_workers_a_token_that_only_reads(forge, server, app):
    forge.permissions["statuses"] = "read"
    assert "commit statuses" in connect(server, forge, **app).system["problem"]

    forge.permissions["statuses"] = "write"
    demo = connect(server, forge, **app)
    assert demo.system["account"] == "tare[bot]"
    server.admin.call("PATCH", "/projects/demo", {"repository": f"{forge.url}/{NAME}"}).expect(200)
    forge.push("one")
    lease, job = demo.start()
    assert forge.tokens[job["credentials"]["password"]] == {"contents": "read"}

    demo.settle()
    forge.tokens = dict.fromkeys(range(9))  # An hour has passed.
    demo.end(lease, UNCHANGED)
    demo.settle()
    assert (forge.status("one"), len(forge.summaries())) == ("passed", 1)


def test_a_github_token_needs_its_scope(forge, server):
    forge.scopes = "repo:status, read:org"
    assert "scope 'repo'" in connect(server, forge).system["problem"]


@on(GitLab)
def test_gitlab_signs_events_and_is_late_with_its_diff(forge, server):
    key = b"0123456789abcdef"
    demo = connect(server, forge, secret=f"whsec_{base64.b64encode(key).decode()}")
    forge.push("one", is_lost=True)
    forge.has_diff = False

    def signed(time):
        return lambda data: {
            "webhook-id": "7", "webhook-timestamp": time, "webhook-signature":
            "v1,old v1," + base64.b64encode(hmac.digest(key, b"7.1." + data, "sha256")).decode()}

    assert forge.deliver(forge.event(forge.reviews[1]), signed("2")).status == 401
    forge.deliver(forge.event(forge.reviews[1]), signed("1")).expect(200)
    demo.end(demo.start()[0], regression())
    eventually(lambda: demo.deliveries("troubled"))
    forge.has_diff = True
    demo.settle()
    assert forge.noted() == [("sum.c", 10)]


@on(GitLab)
def test_an_older_gitlab_pipeline_gets_the_verdict_too(forge, demo):
    forge.push("one")
    demo.settle()
    forge.pipeline = 2
    demo.weigh(UNCHANGED)
    assert forge.states(commit("one")) == {1: "success", 2: "success"}


@on(GitHub, GitLab, Gerrit)
def test_an_event_needs_only_the_reviews_number(forge, demo):
    forge.push("one", is_lost=True)
    headers = {"X-Gitlab-Event": "Merge Request Hook", "X-Gitlab-Token": SECRET}
    if isinstance(forge, GitHub):
        forge.send("pull_request", {"action": "opened", "pull_request": {"number": 1}})
    else:
        event = {"object_attributes": {"iid": 1}, "change": {"number": 1}}
        forge.deliver(event, lambda data: headers, f"?secret={SECRET}")
    demo.settle()
    assert forge.status("one") == "pending"


@on(GitLab)
@pytest.mark.slow
def test_a_fast_forward_to_an_unfollowed_branch_is_weighed_and_measured(forge, server, project):
    project.git("checkout", "-q", "-b", "release")
    forge.tip = project.commit({"README": "Released.\n"})
    project.commit(turns(2_000_000))
    head = project.commit({"README": "Slower.\n"})
    settings = {"repository": str(project.path), "followed_branches": ["main"]}
    server.admin.call("PATCH", "/projects/demo", settings).expect(200)
    demo = connect(server, forge)

    forge.push("unused", target="release", is_lost=True)
    forge.reviews[1].heads.append(head)
    forge.tell(forge.reviews[1]).expect(200)
    demo.settle()
    forge.squashed = landed = project.commit({"README": "Landed.\n"})
    forge.set_state("merged")
    demo.settle()

    def measured():
        found = server.admin.get(f"/projects/demo/commits/{landed}")
        return found["state"] != "queued" and found

    with server.start_worker():
        found = eventually(measured, 150, pause=0.2)
        eventually(lambda: demo.latest("1")["ended_at"], 150, pause=0.2)
    assert (demo.latest("1")["base"], demo.latest("1")["verdict"]) == (forge.tip, "regressed")
    assert (found["state"], found["review"], len(found["environments"])) == ("measured", "1", 1)


@on(Gerrit)
def test_gerrit_accounts_that_are_hidden_or_only_rebased(forge, demo):
    forge.push("rebased", is_lost=True)
    forge.reviews[1].rebaser = "bob"
    forge.tell(forge.reviews[1]).expect(200)
    demo.settle()

    def refuse(request):
        require(not request.path.endswith("check.access"), 422, "Account not found")
        require(not request.path.endswith("/comments"), 404)

    forge.before = refuse
    forge.push("hidden", number=2)
    demo.settle()
    assert [demo.review(key)["awaits_approval"] for key in "12"] == [True, True]


@on(Gerrit)
def test_a_gerrit_stack_is_weighed_change_by_change(forge, demo):
    forge.parents[commit("upper")] = commit("lower")
    forge.push("lower")
    forge.push("upper", number=2)
    demo.settle()
    jobs = [demo.weigh(UNCHANGED) for _ in range(2)]
    assert [(job["base"], job["head"], job["ref"]) for job in jobs] == [
        (commit("base"), commit("lower"), "refs/changes/01/1/1"),
        (commit("lower"), commit("upper"), "refs/changes/02/2/1"),
    ]
    assert sum("are pending" in comment.text for comment in forge.reviews[1].comments) == 1

    forge.push("cherry-picked", is_lost=True)
    forge.reviews[1].kind = "TRIVIAL_REBASE"
    forge.set_state("merged")
    demo.settle()
    review = demo.review("1")
    assert (review["landed_commit"], review["landed_with"]) == (commit("cherry-picked"), None)


@on(Gerrit)
def test_a_gerrit_change_on_an_outsiders_waits_until_that_is_merged(forge, demo):
    names = ["lowest", "theirs", "upper", "top"]
    forge.parents = {commit(upper): commit(lower) for lower, upper in zip(names, names[1:])}
    for number, name in enumerate(names, 1):
        forge.push(name, number, "bob" if name == "theirs" else "alice", is_lost=True)
    for number in [1, 4]:
        forge.tell(forge.reviews[number]).expect(200)
    demo.settle()

    forge.reviews[2].state = "merged"
    forge.tell(forge.reviews[3]).expect(200)
    demo.settle()
    assert [demo.review(key)["awaits_approval"] for key in "143"] == [False, True, False]


@on(Gerrit)
def test_a_gerrit_change_on_a_private_one_waits(forge, demo):
    names = ["private", "upper", "top"]
    forge.parents = {commit(upper): commit(lower) for lower, upper in zip(names, names[1:])}
    forge.push("upper")
    forge.push("top", number=2)
    demo.settle()
    assert [demo.review(key)["awaits_approval"] for key in "12"] == [True, True]


@on(GitLab)
def test_gitlab_trusts_only_forks_that_a_developer_owns(forge, demo):
    forge.forks = {4: {"owner": user("alice")}, 5: {"owner": user("bob")}, 6: {"id": 6}}
    for number, source in enumerate([4, 5, 6, 7, None], 1):
        forge.push(f"head {number}", number, is_lost=True)
        forge.reviews[number].source = source
        forge.tell(forge.reviews[number]).expect(200)
    demo.settle()
    assert [demo.review(key)["awaits_approval"] for key in "12345"] == [False] + [True] * 4


@on(Gerrit)
def test_a_vote_that_gerrit_drops_is_a_failure(forge, server):
    assert "no label 'Speed'" in connect(server, forge, label="Speed").system["problem"]

    demo = connect(server, forge, username=None, token=f"perfbot:{forge.settings['token']}")
    forge.values = [0, 1]
    forge.push("slow")
    demo.end(demo.start()[0], regression())
    eventually(lambda: any("Verified-1" in d["error"] for d in demo.deliveries("troubled")))


@on(Phorge)
def test_every_harbormaster_build_gets_an_answer(forge, server):
    demo = connect(server, forge, writers=["#guests"])
    forge.push("old", author="bob", is_lost=True)
    forge.push("new")
    forge.start_build(1, 1)
    forge.push("elsewhere", number=2, is_lost=True)
    forge.reviews[2].repository = "PHID-REPO-other"
    forge.start_build(2, 1)

    lease, job = demo.start()
    assert (job["base"], job["head"]) == (commit("base"), None)
    assert commit("new").encode() in demo.admin.call("GET", f"{lease}/patch").body
    demo.end(lease, regression())
    demo.settle()
    assert [target.status for target in forge.targets] == ["failed"] * 3
    assert list(forge.targets[0].artifacts.values()) == [f"{server.url}/revisions/1"]

    forge.start_build(1, 2)
    demo.weigh(UNCHANGED)
    assert (forge.status("new"), demo.review("D2")) == ("passed", None)

    path = f"/projects/demo/webhook?secret={SECRET}&target=PHID-HMBT-9&diff=3&revision="
    assert "buildable.revision" in server.nobody.call("POST", path).problem(422)


def conduit_error(code):
    return {"result": None, "error_code": code, "error_info": "No."}


@on(Phorge)
def test_a_build_whose_diff_cannot_be_read_fails_in_the_end(forge, demo):
    forge.canned["differential.getrawdiff"] = conduit_error("ERR-CONDUIT-CORE")
    forge.push("one")
    eventually(lambda: demo.deliveries("troubled"))
    assert forge.status("one") == "pending"

    demo.server.sql("UPDATE outbox SET attempts = 20 WHERE kind = 'sync'")
    eventually(lambda: forge.status("one") == "failed")


@on(Phorge)
@pytest.mark.parametrize("mode", ["readwrite", "observe"])
def test_all_users_may_push_only_to_what_phorge_hosts(forge, demo, mode):
    forge.push_policy, forge.uri_mode = "users", mode
    forge.push("theirs", author="bob")
    demo.settle()
    forge.say("bob", "/tare run")
    demo.settle()
    assert demo.has_job() == (mode == "readwrite")


@on(Phorge)
def test_phorge_with_differential_and_little_else(forge, server):
    for method in ["diffusion.repository.search", "harbormaster.target.search", "edge.search",
                   "harbormaster.createartifact"]:
        forge.canned[method] = conduit_error("ERR-CONDUIT-CALL")
    demo = connect(server, forge, writers=["alice"])
    assert "no repository" in demo.system["warnings"][0]

    forge.push("theirs", author="bob", is_lost=True)
    forge.reviews[1].repository = None
    forge.start_build(1, 1)
    demo.settle()
    forge.say("alice", "/tare run")
    demo.weigh(regression())
    assert forge.status("theirs") == "failed" and "Regressed" in forge.summaries()[-1]


@on(Phorge)
@pytest.mark.slow
def test_a_phorge_stack_is_weighed_diff_by_diff(forge, serve, project):
    server = serve()
    server.add_project("demo", project.path)
    demo = connect(server, forge, run_for="nobody")

    forge.parents = {2: 1, 3: 2}
    forge.bases = {1: project.id_of("HEAD"), 2: commit("unpushed"), 3: commit("unpushed too")}
    project.git("clone", "-q", ".", project.path.parent / "own")
    own = Repository(project.path.parent / "own")
    for number, files in enumerate([{"README": "More.\n"}, turns(3_000_000), turns(1_500_000)], 1):
        forge.patches[number] = own.patch(files)
        own.commit(files)
        forge.push(f"diff {number}", number)

    demo.settle()
    forge.say("alice", "/tare run", number=3)
    eventually(lambda: forge.status("diff 3", 3) != "pending", 150, pause=0.2)
    [summary] = eventually(lambda: forge.summaries(3))
    assert re.search(r"`spin` executes (49|50)\.\d+% fewer", summary)


@on(Phorge)
@pytest.mark.both_databases
def test_phorge_diffs_that_are_not_all_a_writers_or_not_whole(forge, demo):
    forge.parents = {2: 1}
    forge.push("theirs", author="bob")
    forge.push("on top", number=2)
    forge.patches[3] = (f"diff --git a/x b/x\nindex {'0' * 40}..{'0' * 40}\nGIT binary patch\n"
                        "literal 0\nHc$@<O00001\n\nliteral 0\nHc$@<O00001\n\n")
    forge.push("pasted", number=3)
    demo.settle()

    assert demo.review("D2")["awaits_approval"] and not demo.has_job()
    assert forge.status("pasted", 3) == "failed" and "binary file" in forge.summaries(3)[0]

    forge.say("alice", "/tare run", number=2)
    stack = demo.weigh(UNCHANGED)["stack"]
    forge.say("alice", "/tare run", number=2)
    assert demo.weigh(UNCHANGED)["stack"] == stack and commit("theirs") in stack["patches"][0]


def replay(server, samples, name):
    folder = samples / "review-systems"
    headers = json.loads((folder / f"{name}.headers.json").read_text())["headers"]
    body = (folder / f"{name}.json").read_bytes()
    return server.nobody.call("POST", "/projects/demo/webhook", body, headers).expect(200)["noted"]


@on(Phorge)
def test_phorges_captured_traffic(forge, server, samples):
    def read(name):
        return json.loads((samples / "review-systems" / "phorge" / f"{name}.json").read_text())

    for name in ["diff.search", "revision.search", "getrawdiff", "transaction.search",
                 "user.whoami", "revision.edit-comment", "error-artifact-twice", "sendmessage-fail",
                 "target.search"]:
        capture = read(f"conduit-{name}")
        forge.canned[capture["request"]["method"]] = capture["body"]
    demo = connect(server, forge, run_for="everyone")

    assert replay(server, samples, "phorge/herald-update")
    demo.settle()
    assert demo.review("D1") is None

    asked = read("harbormaster-request.headers")["path"].split("?")[1]
    server.nobody.call("POST", f"/projects/demo/webhook?{asked}&secret={SECRET}").expect(200)
    assert replay(server, samples, "phorge/herald-comment")
    assert demo.weigh(regression())["base"] == "411097a43f1f7dae8acaa6f76812cc6170d4baf2"
    assert demo.review("D1")["title"] == "Change the sum loop"


def test_giteas_captured_events(forge, server, samples):
    forge.dispatch = lambda request: {}
    Project(server).connect(kind="gitea", url=forge.url, repository="alice/demo", token="token",
                            secret=SECRET)

    for name in ["opened", "synchronized", "retargeted", "closed", "merged"]:
        assert replay(server, samples, f"gitea/webhook-{name}")
    for name in ["comment-created", "comment-edited-by-bot"]:
        assert not replay(server, samples, f"gitea/webhook-{name}")
