"""The whole story on a real Gitea."""

import signal

import pytest

from tests.forges.gitea import GITEA, Gitea
from tests.forges.project import UNCHANGED, Project, regression
from tests.service import eventually
from tests.system import loops

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("gitea"),
              pytest.mark.skipif(not GITEA.exists(), reason="no Gitea")]

SLOWER = loops.MAIN.replace("    return 0;", "    spin(200000);\n    return 0;")
PATIENCE = 200


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    with Gitea(tmp_path_factory.mktemp("gitea")) as server:
        server.add_users("alice", "bob", "perfbot")
        yield server


class Forge:
    """A private repository, which bob may only read."""

    def __init__(self, gitea, repository, name, bot_permission):
        self.gitea, self.repository, self.name = gitea, repository, name
        self.token = gitea.token("perfbot", name.replace("/", "-"))
        owner, short = name.split("/")
        home = "/user/repos" if owner == "alice" else f"/orgs/{owner}/repos"
        gitea.call("alice", "POST", home, {"name": short, "private": True})
        self.call("PUT", "/collaborators/perfbot", {"permission": bot_permission})
        repository.git("push", "-q", gitea.remote("alice", name), "main")
        eventually(lambda: not self.call("GET", "")["empty"], pause=0.2)

    def call(self, method, path, body=None, user="alice"):
        return self.gitea.call(user, method, f"/repos/{self.name}{path}", body)

    def push(self, branch, files, user="alice", to=None):
        self.repository.git("checkout", "-q", "-B", branch, "main")
        head = self.repository.commit(files, f"Work on {branch}")
        self.repository.git("push", "-qf", self.gitea.remote(user, to or self.name), branch)
        return head

    def open(self, branch, user="alice"):
        request = {"head": branch, "base": "main", "title": "Go on, @alice"}
        return self.call("POST", "/pulls", request, user)["number"]

    def say(self, number, user, text):
        self.call("POST", f"/issues/{number}/comments", {"body": text}, user)

    def await_status(self, head, state, words=""):
        def find():
            statuses = self.call("GET", f"/commits/{head}/status")["statuses"] or []
            return [s for s in statuses if s["status"] == state and words in s["description"]]

        return eventually(find, PATIENCE, pause=0.2)[0]

    def await_comment(self, number, words):
        def find():
            comments = self.call("GET", f"/issues/{number}/comments")
            own = [comment for comment in comments if comment["user"]["login"] == "perfbot"]
            assert len(own) <= 1
            return own and words in own[0]["body"] and own[0]

        return eventually(find, PATIENCE, pause=0.2)

    def is_mergeable(self, number, head):
        pull = self.call("GET", f"/pulls/{number}")
        return pull["head"]["sha"] == head and pull["mergeable"]

    def has_noted_push(self, number, head):
        events = self.call("GET", f"/issues/{number}/timeline")
        return any(event["type"] == "pull_push" and head in event["body"] for event in events)

    def notes(self, number):
        return [note for review in self.call("GET", f"/pulls/{number}/reviews")
                for note in self.call("GET", f"/pulls/{number}/reviews/{review['id']}/comments")]

    def connect(self, server, *options):
        server.add_project("demo", f"{self.gitea.url}/{self.name}.git")
        done = server.tare("project", "connect", "demo", "--kind", "gitea", "--token-file", "-",
                           *options, stdin=f"\ufeff{self.token}\r\n")
        assert done.returncode == 0, done.stderr
        return done


def test_the_whole_story(gitea, project, serve):
    server = serve()
    forge, demo = Forge(gitea, project, "alice/spin", "admin"), Project(server)
    forge.call("PUT", "/collaborators/bob", {"permission": "read"})
    assert "Created the webhook" in forge.connect(server, "--poll", 900).stdout

    head = forge.push("slow", {"main.c": SLOWER})
    number = forge.open("slow")
    status = forge.await_status(head, "failure", "spin executes")
    assert status["target_url"] == f"{server.url}/revisions/{demo.latest('1')['id']}"
    comment = forge.await_comment(number, "**Regressed:** `spin` executes")
    assert "`main.c:13`" in comment["body"]
    [note] = eventually(lambda: forge.notes(number), pause=0.2)
    assert (note["path"], note["position"], note["commit_id"]) == ("main.c", 13, head)

    fixed = forge.push("slow", {"README": "Spins as fast as ever.\n"})
    forge.await_status(fixed, "success")
    green = forge.await_comment(number, "**Unchanged:**")
    assert green["id"] == comment["id"] and "Since revision 1" in green["body"]

    forge.call("POST", "/forks", {}, "bob")
    head = forge.push("fork", {"main.c": SLOWER}, "bob", "bob/spin")
    number = forge.open("bob:fork", "bob")
    forge.await_status(head, "pending", "Waiting for approval")
    forge.say(number, "bob", "/tare run")
    forge.await_comment(number, "Waiting for approval")
    demo.settle()
    assert demo.latest("2")["awaits_approval"]

    forge.say(number, "alice", "Looks safe.\r\n\r\n/tare run\r\n")
    forge.await_status(head, "failure")
    forge.say(number, "alice", "/tare accept the check is worth it")
    forge.await_status(head, "success", "Accepted by alice")
    forge.await_comment(number, "**Accepted** by `alice`: the check is worth it")

    server.admin.call("PATCH", "/projects/demo", {"followed_branches": None}).expect(200)
    eventually(lambda: server.admin.get("/projects/demo/commits")["commits"], PATIENCE, pause=0.2)
    forge.call("POST", f"/pulls/{number}/merge", {"Do": "squash"})
    landed = eventually(lambda: demo.review("2")["landed_commit"], pause=0.2)
    assert landed == forge.call("GET", "/branches/main")["commit"]["id"]
    assert (demo.review("2")["state"], demo.review("2")["landed_with"]) == ("merged", None)

    def is_measured():
        newest = server.admin.get("/projects/demo/commits")["commits"][0]
        return (newest["commit"], newest["state"], newest["review"]) == (landed, "measured", "2")

    eventually(is_measured, PATIENCE, pause=0.2)
    demo.settle()
    log = server.admin.call("GET", f"/revisions/{demo.latest('2')['id']}/log?format=text")
    assert forge.token not in server.log + log.body.decode()


def test_polling_serves_a_bot_that_cannot_add_hooks(gitea, project, serve):
    server = serve("--workers", 0)
    forge, demo = Forge(gitea, project, "alice/polled", "write"), Project(server)
    done = forge.connect(server, "--poll", 1)
    assert "cannot create the webhook" in done.stderr and "by hand" in done.stdout

    head = forge.push("slow", {"main.c": SLOWER})
    number = forge.open("slow")
    assert demo.weigh(regression(13, "main.c"))["approved"]
    forge.await_status(head, "failure")
    first = forge.await_comment(number, "Regressed")

    forge.call("DELETE", f"/issues/comments/{first['id']}")
    head = forge.push("slow", {"main.c": "\n" + SLOWER})
    assert demo.weigh(regression(14, "main.c"))["head"] == head
    assert forge.await_comment(number, "Revision 2")["id"] != first["id"]
    assert len(forge.notes(number)) == 1

    forge.push("release", {})
    forge.call("PATCH", f"/pulls/{number}", {"base": "release"})
    forge.await_status(head, "pending")
    assert demo.weigh(UNCHANGED)["base"] == "refs/heads/release"


def test_an_organisations_readers_are_not_writers(gitea, project, serve):
    gitea.call("alice", "POST", "/orgs", {"username": "firm"})
    team = gitea.call("alice", "POST", "/orgs/firm/teams", {
        "name": "readers", "permission": "read", "includes_all_repositories": True,
        "units": ["repo.code", "repo.pulls", "repo.issues"],
    })
    gitea.call("alice", "PUT", f"/teams/{team['id']}/members/bob")
    server = serve("--workers", 0)
    forge = Forge(gitea, project, "firm/spin", "write")
    assert "list the writers" in forge.connect(server, "--poll", 1).stderr
    assert "bob" in [user["login"] for user in forge.call("GET", "/assignees")]

    head = project.commit({"main.c": SLOWER})
    project.git("push", "-q", gitea.remote("bob", forge.name), "HEAD:refs/for/main/topic")
    forge.await_status(head, "pending", "Waiting for approval")


def test_a_push_that_is_fast_forwarded_before_tare_sees_it_is_weighed(gitea, project, serve):
    server = serve()
    forge, demo = Forge(gitea, project, "alice/quick", "write"), Project(server)
    forge.connect(server, "--poll", 1)
    forge.call("PATCH", "", {"has_pull_requests": True, "allow_fast_forward_only_merge": True})
    base, first = project.id_of("main"), forge.push("slow", {"main.c": SLOWER})
    number = forge.open("slow")
    forge.await_status(first, "failure")

    server.process.send_signal(signal.SIGSTOP)
    try:
        head = project.commit({"README": "More.\n"})
        project.git("push", "-q", gitea.remote("alice", forge.name), "slow")

        # If Gitea checks the push only after the merge, it takes the head for the merge base.
        eventually(lambda: forge.has_noted_push(number, head), PATIENCE, pause=0.2)
        eventually(lambda: forge.is_mergeable(number, head), PATIENCE, pause=0.2)
        forge.call("POST", f"/pulls/{number}/merge", {"Do": "fast-forward-only"})
    finally:
        server.process.send_signal(signal.SIGCONT)

    forge.await_status(head, "failure")
    assert demo.latest("1")["base"] == base
