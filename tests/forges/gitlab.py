"""A stand-in for GitLab."""

import re

from tests.forges.stand_in import (
    ADDED_LINES, BOT, SECRET, TOKEN, USERS, StandIn, commit, iso, require, route,
)

NAME = "group/team/demo"
HOME = "/api/v4/projects/group%2Fteam%2Fdemo"
REQUEST = rf"{HOME}/merge_requests/(\d+)"


def user(name):
    return {"id": USERS[name], "username": name}


class GitLab(StandIn):
    STATES = {"pending": "pending", "running": "pending", "success": "passed", "failed": "failed",
              "canceled": "failed"}
    MAX_COMMENT = 1_000_000

    def __init__(self):
        super().__init__()
        self.settings = {"kind": "gitlab", "url": self.url, "repository": NAME, "token": TOKEN}
        self.has_diff, self.pipeline, self.forks = True, 1, {}
        self.squashed = commit("merge")

    def admit(self, request):
        token = request.headers["PRIVATE-TOKEN"]
        require(token == TOKEN, 401, f"401 Unauthorized {token}")

    def event(self, review, comment=None):
        event = {"object_kind": "merge_request",
                 "object_attributes": {"id": 9000, "iid": review.number, "action": "update"}}
        if comment:
            event = {"object_kind": "note", "object_attributes": {"note": comment.text},
                     "merge_request": {"iid": review.number}}
        return event | {"project": {"path_with_namespace": NAME}}

    def tell(self, review, comment=None, secret=SECRET):
        return self.deliver(self.event(review, comment), lambda data: {"X-Gitlab-Token": secret})

    def page(self, request, items):
        page = super().page(request, items)
        has_next = request.reply_headers.pop("Link", None)
        request.reply_headers["x-next-page"] = int(request.query["page"]) + 1 if has_next else ""
        return page

    def diff_refs(self, review):
        return {"base_sha": commit("base"), "start_sha": commit("tip"),
                "head_sha": review.heads[-1]}

    def note(self, comment):
        return {"id": comment.id, "author": user(comment.user), "body": comment.text,
                "system": False, "created_at": iso(comment.created),
                "updated_at": iso(comment.updated)}

    def check_body(self, request):
        body = request.json["body"]
        require(len(body) <= self.MAX_COMMENT, 400)
        assert not re.search("^/", body, re.MULTILINE), "a quick action"
        return body

    @route("GET", "/api/v4/user")
    def get_user(self, request):
        return user(BOT)

    @route("GET", "/api/v4/personal_access_tokens/self")
    def get_token(self, request):
        return {"scopes": ["api"]}

    @route("GET", HOME)
    def get_project(self, request):
        return {"id": 3}

    @route("GET", r"/api/v4/projects/(\d+)")
    def get_fork(self, request, number):
        require(int(number) in self.forks, 404)
        return self.forks[int(number)]

    @route("GET", rf"{HOME}/members/all/(\d+)")
    def get_member(self, request, number):
        return {"access_level": 20 if int(number) == USERS["bob"] else 30}

    @route("GET", f"{HOME}/hooks")
    def list_hooks(self, request):
        return self.page(request, self.hooks)

    @route("POST", f"{HOME}/hooks")
    def add_hook(self, request):
        self.hooks.append(request.json | {"id": 5})

    @route("DELETE", f"{HOME}/hooks/5")
    def delete_hook(self, request):
        self.hooks.clear()

    @route("GET", f"{HOME}/repository/branches/[^/]+")
    def get_branch(self, request):
        return {"commit": {"id": self.tip}}

    @route("GET", f"{HOME}/merge_requests")
    def list_requests(self, request):
        return self.page(request, [{"iid": review.number} for review in self.reviews.values()
                                   if iso(review.updated) >= request.query["updated_after"]])

    @route("GET", REQUEST)
    def get_request(self, request, number):
        review = self.find(number)
        return {
            "id": 9000, "iid": review.number, "title": "Sum faster", "author": user(review.author),
            "web_url": f"{self.url}/{NAME}/-/merge_requests/{number}", "sha": review.heads[-1],
            "state": "opened" if review.state == "open" else review.state,
            "target_branch": review.target, "merge_commit_sha": None,
            "squash_commit_sha": self.squashed if review.state == "merged" else None,
            "source_project_id": getattr(review, "source", 3), "target_project_id": 3,
            "diff_refs": self.diff_refs(review) if self.has_diff else None,
        }

    @route("GET", f"{REQUEST}/notes")
    def list_notes(self, request, number):
        review = self.find(number)
        return self.page(request, [self.note(note) for note in review.comments + review.notes])

    @route("POST", f"{REQUEST}/notes")
    def post_note(self, request, number):
        return self.note(self.add_comment(self.find(number), BOT, self.check_body(request)))

    @route("PUT", rf"{REQUEST}/notes/(\d+)")
    def put_note(self, request, number, note):
        return self.note(self.edit_comment(note, self.check_body(request)))

    @route("POST", f"{REQUEST}/discussions")
    def post_discussion(self, request, number):
        review, position = self.find(number), request.json["position"]
        require(self.diff_refs(review).items() <= position.items() and position["old_path"]
                and position["position_type"] == "text" and position["new_line"] in ADDED_LINES,
                400, "line_code must be a valid line code")
        self.add_comment(review, BOT, self.check_body(request), review.notes,
                         path=position["new_path"], line=position["new_line"])

    def states(self, sha):
        """By pipeline."""
        return {status["pipeline_id"]: status["state"] for status in self.statuses.get(sha, [])}

    @route("GET", rf"{HOME}/repository/commits/(\w+)/statuses")
    def list_statuses(self, request, sha):
        return self.page(request, [{"pipeline_id": pipeline, "status": state, "ref": "topic"}
                                   for pipeline, state in self.states(sha).items()])

    @route("POST", f"{HOME}/statuses/([0-9a-f]{{40}})")
    def post_status(self, request, sha):
        status, earlier = request.json, self.statuses.setdefault(sha, [])
        is_forks = any(sha in r.heads and r.author == "bob" for r in self.reviews.values())
        require(not is_forks or "ref" in status, 404, "References for commit Not Found")
        require(status["state"] in self.STATES and len(status["target_url"]) <= 255, 400)

        pipeline = status.setdefault("pipeline_id", self.pipeline)
        step = self.states(sha).get(pipeline), status["state"]
        barred = [("pending", "pending"), ("running", "running"), ("running", "pending")]
        require(step not in barred, 400, "Cannot transition status via :enqueue from :pending")
        earlier.append(status)
