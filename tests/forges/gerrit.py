"""A stand-in for Gerrit."""

import base64
import re
from urllib.parse import quote

from tests.forges.stand_in import (
    BOT, PAGE, SECRET, TOKEN, USERS, StandIn, commit, iso, require, route,
)

NAME = "platform/demo"
HOME = "/a/projects/platform%2Fdemo"
CHANGE = r"/a/changes/platform%2Fdemo~(\d+)"
LOGIN = "Basic " + base64.b64encode(f"{BOT}:{TOKEN}".encode()).decode()


def account(name):
    return {"_account_id": USERS[name], "username": name, "name": "alice"}


class Gerrit(StandIn):
    can_edit = False
    MAX_COMMENT = 16384

    def __init__(self):
        super().__init__()
        self.settings = {"kind": "gerrit", "url": self.url, "repository": NAME, "token": TOKEN,
                         "username": BOT}
        self.votes, self.values, self.parents = {}, [-1, 0, 1], {}

    def admit(self, request):
        require(request.headers["Authorization"] == LOGIN, 401, request.headers["Authorization"])

    def encode(self, value):
        return b")]}'\n" + super().encode(value)

    def tell(self, review, comment=None, secret=SECRET):
        event = {"type": "comment-added" if comment else "patchset-created",
                 "change": {"project": NAME, "number": review.number},
                 "patchSet": {"revision": commit("never to be believed")}}
        return self.deliver(event, lambda data: {}, f"?secret={quote(secret)}")

    def status(self, name, number=1):
        return {0: "pending", 1: "passed", -1: "failed"}.get(self.votes.get((number, commit(name))))

    def message(self, comment):
        """People's words are in a comment on the whole patch set."""
        return {"id": f"m{comment.id}", "author": account(comment.user), "tag": comment.tag,
                "_revision_number": comment.patch_set,
                "message": f"Patch Set {comment.patch_set}:\n\n"
                           + (comment.text if comment.tag else "(1 comment)")}

    @route("GET", "/a/accounts/self")
    def get_self(self, request):
        return account(BOT)

    @route("GET", "/a/accounts/self/capabilities")
    def get_capabilities(self, request):
        return {"viewAccess": True}

    @route("GET", HOME)
    def get_project(self, request):
        return {"name": NAME, "labels": {"Verified": {}}}

    @route("GET", f"{HOME}/HEAD")
    def get_head(self, request):
        return "refs/heads/main"

    @route("GET", f"{HOME}/check.access")
    def check_access(self, request):
        assert (request.query["perm"], request.query["ref"]) == ("submit", "refs/heads/main")
        return {"status": 403 if int(request.query["account"]) == USERS["bob"] else 200}

    @route("PUT", "/a/config/server/webhooks~projects/platform%2Fdemo/remotes/tare-demo")
    def put_hook(self, request):
        assert request.json["sslVerify"]
        self.hooks[:] = [request.json]

    @route("GET", "/a/changes/")
    def list_changes(self, request):
        day, hour = re.fullmatch(rf'project:"{NAME}" after:"(\S+) (\S+) \+0000"',
                                 request.query["q"]).groups()
        changes = [{"_number": review.number} for review in self.reviews.values()
                   if iso(review.updated) >= f"{day}T{hour}Z"][int(request.query["S"]):]
        if len(changes) > PAGE:
            changes[PAGE - 1]["_more_changes"] = True
        return changes[:PAGE]

    @route("GET", CHANGE)
    def get_change(self, request, number):
        review = self.find(number)
        head, count = review.heads[-1], len(review.heads)
        return {
            "subject": "Sum faster", "branch": review.target, "change_id": f"I{commit(number)}",
            "status": {"open": "NEW", "merged": "MERGED", "closed": "ABANDONED"}[review.state],
            "current_revision": head, "messages": [self.message(c) for c in review.comments],
            "revisions": {head: {
                "_number": count, "ref": f"refs/changes/{review.number:02}/{number}/{count}",
                "kind": getattr(review, "kind", "REWORK"), "uploader": account(review.author),
                "real_uploader": account(getattr(review, "rebaser", review.author)),
                "commit": {"parents": [{"commit": self.parents.get(head, commit("base"))}]},
            }},
        }

    @route("GET", rf"{CHANGE}/revisions/(\w+)/related")
    def list_related(self, request, number, revision):
        """The reviews of a test are one stack at most, with the lowest first."""
        stacked = {*self.parents, *self.parents.values()}
        return {"changes": [
            {"_change_number": review.number,
             "commit": {"commit": head,
                        "parents": [{"commit": self.parents.get(head, commit("base"))}]},
             "_revision_number": count, "_current_revision_number": len(review.heads),
             "status": "MERGED" if review.state == "merged" else "NEW"}
            for review in reversed(self.reviews.values())
            for count, head in enumerate(review.heads, 1) if {head, revision} <= stacked
        ]}

    @route("GET", f"{HOME}/commits:in")
    def find_commit(self, request):
        asked = request.query["commit"]
        return {asked: [request.query["ref"]]} if asked == commit("base") else {}

    @route("GET", f"{CHANGE}/comments")
    def list_comments(self, request, number):
        review = self.find(number)
        files = {"/PATCHSET_LEVEL": [c for c in review.comments if not c.tag],
                 "sum.c": review.notes}
        return {path: [{"author": account(c.user), "message": c.text,
                        "change_message_id": f"m{c.id}"} for c in comments]
                for path, comments in files.items() if comments}

    @route("POST", rf"{CHANGE}/revisions/(\w+)/review")
    def post_review(self, request, number, revision):
        review, post = self.find(number), request.json
        require(revision in [*review.heads, "current"], 404)
        require(len(post.get("message", "").encode()) <= self.MAX_COMMENT, 400, "too large")
        require(set(post.get("comments", {})) <= {"sum.c"}, 400, "file not found in revision")
        assert post["tag"].startswith("autogenerated:") and "<details" not in str(post)

        labels = {name: vote for name, vote in post.get("labels", {}).items()
                  if name == "Verified" and vote in self.values}
        if labels:
            is_lower = labels["Verified"] < self.votes.get((review.number, revision), 0)
            require(review.state != "closed" and not (review.state == "merged" and is_lower), 409)
            self.votes[review.number, revision] = labels["Verified"]
        if "message" in post:
            self.add_comment(review, BOT, post["message"], tag=post["tag"])
        for note in post.get("comments", {}).get("sum.c", []):
            self.add_comment(review, BOT, note["message"], review.notes, path="sum.c",
                             line=note["line"])
        return {"labels": labels}
