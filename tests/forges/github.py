"""A stand-in for GitHub Enterprise, which holds each request against GitHub's own description."""

import base64
import functools
import json
import re
import subprocess
import time

import jsonschema

from tests.forges.stand_in import (
    ADDED_LINES, BOT, SECRET, TOKEN, StandIn, commit, iso, require, route, sign,
)
from tests.support import TOOLS

DESCRIPTIONS = TOOLS / "openapi" / "generated"
NAME = "Codertocat/Hello-World"
HOME = f"/api/v3/repos/{NAME}"


@functools.cache
def description(name):
    return json.loads((DESCRIPTIONS / f"{name}.json").read_text())


@functools.cache
def find_operation(name, method, path):
    templates = [template for template, item in description(name)["paths"].items()
                 if method in item and template.count("/") == path.count("/")
                 and all(a == b or a.startswith("{")
                         for a, b in zip(template.split("/"), path.split("/")))]
    return description(name)["paths"][min(templates, key=lambda t: t.count("{"))][method]


def check_against(name, request):
    document = description(name)
    resolver = jsonschema.RefResolver("", document)
    operation = find_operation(name, request.method.lower(), request.path.removeprefix("/api/v3"))
    parameters = [resolver.resolve(p["$ref"])[1] if "$ref" in p else p
                  for p in operation.get("parameters", [])]
    schemas = {p["name"]: p["schema"] for p in parameters if p["in"] == "query"}

    for key, value in request.query.items():
        jsonschema.validate(int(value) if value.isdigit() else value, schemas[key])
    if request.body:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        strict = {**schema, "additionalProperties": False}
        jsonschema.Draft4Validator(strict, resolver).validate(json.loads(request.body))


def decode(part):
    return base64.urlsafe_b64decode(part + "==")


class GitHub(StandIn):
    STATES = {"pending": "pending", "success": "passed", "failure": "failed", "error": "failed"}
    MAX_COMMENT = 65536
    app_key, descriptions = None, ()  # For a test to set.

    def __init__(self):
        super().__init__()
        self.settings = {"kind": "github", "url": self.url, "repository": NAME, "token": TOKEN}
        self.tokens, self.scopes = {TOKEN: None}, "repo, admin:repo_hook"
        self.permissions = {"statuses": "write", "pull_requests": "write", "contents": "read"}

    def admit(self, request):
        for name in self.descriptions:
            check_against(name, request)
        require(request.headers["User-Agent"], 403)

        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if re.match("/api/v3/app|.*/installation$", request.path):
            return self.check_jwt(token)
        require(token in self.tokens, 401, f"Bad credentials {token}")
        require(self.tokens[token] is None, 403, "Resource not accessible by integration")

    def check_jwt(self, token):
        message, signature = token.rsplit(".", 1)
        header, claims = (json.loads(decode(part)) for part in message.split("."))
        assert (header["alg"], claims["iss"]) == ("RS256", "42")
        assert claims["iat"] < time.time() < claims["exp"] <= time.time() + 600

        command = ["openssl", "dgst", "-sha256", "-sign", self.app_key]
        require(decode(signature) == subprocess.check_output(command, input=message.encode()), 401)

    def tell(self, review, comment=None, secret=SECRET):
        event = {"action": "synchronize", "pull_request": self.pull(review)}
        if comment:
            event = {"action": "created", "comment": self.comment(comment),
                     "issue": {"number": review.number, "pull_request": {}}}
        name = "issue_comment" if comment else "pull_request"
        return self.send(name, event | {"repository": {"full_name": NAME}}, secret)

    def send(self, name, event, secret=SECRET):
        return self.deliver(event, lambda data: {
            "X-GitHub-Event": name, "X-Hub-Signature-256": f"sha256={sign(data, secret)}"})

    def pull(self, review):
        home = {"id": 1, "owner": {"login": "Codertocat"}}
        fork = getattr(review, "fork", {"id": 2, "owner": {"login": review.author}})
        return {
            "number": review.number, "title": "Sum faster", "user": {"login": review.author},
            "html_url": f"{self.url}/{NAME}/pull/{review.number}",
            "state": "open" if review.state == "open" else "closed",
            "merged": review.state == "merged", "merge_commit_sha": commit("merge"),
            "author_association": "MEMBER", "updated_at": iso(review.updated),
            "head": {"sha": review.heads[-1], "repo": fork},
            "base": {"ref": review.target, "sha": commit("tip"), "repo": home},
        }

    def comment(self, comment):
        login = "tare[bot]" if self.app_key and comment.user == BOT else comment.user
        return {"id": comment.id, "user": {"login": login}, "body": comment.text,
                "created_at": iso(comment.created), "updated_at": iso(comment.updated)}

    @route("GET", "/api/v3/user")
    def get_user(self, request):
        require(not self.app_key, 403, "Resource not accessible by integration")
        return {"login": BOT}

    @route("GET", "/api/v3/app")
    def get_app(self, request):
        return {"slug": "tare"}

    @route("GET", f"{HOME}/installation")
    def get_installation(self, request):
        return {"id": 7, "permissions": self.permissions}

    @route("POST", "/api/v3/app/installations/7/access_tokens")
    def make_token(self, request):
        assert request.json["repositories"] == ["Hello-World"]
        token = f"ghs_{len(self.tokens)}"
        self.tokens[token] = request.json.get("permissions")
        return {"token": token}

    @route("GET", HOME)
    def get_repository(self, request):
        request.reply_headers["X-OAuth-Scopes"] = self.scopes
        return {"permissions": {"push": True}}

    @route("GET", f"{HOME}/hooks")
    def list_hooks(self, request):
        return self.page(request, self.hooks)

    @route("POST", f"{HOME}/hooks")
    def add_hook(self, request):
        require(all(h["config"]["url"] != request.json["config"]["url"] for h in self.hooks), 422)
        self.hooks.append(request.json | {"id": 5})

    @route("DELETE", f"{HOME}/hooks/5")
    def delete_hook(self, request):
        self.hooks.clear()

    @route("GET", f"{HOME}/branches/[^/]+")
    def get_branch(self, request):
        return {"commit": {"sha": self.tip}}

    @route("GET", f"{HOME}/pulls")
    def list_pulls(self, request):
        reviews = sorted(self.reviews.values(), key=lambda review: -review.updated)
        return self.page(request, [self.pull(review) for review in reviews])

    @route("GET", rf"{HOME}/pulls/(\d+)")
    def get_pull(self, request, number):
        return self.pull(self.find(number))

    @route("GET", rf"{HOME}/collaborators/(\w+)/permission")
    def get_permission(self, request, user):
        return {"permission": "read" if user == "bob" else "write"}

    @route("GET", rf"{HOME}/(issues|pulls)/(\d+)/comments")
    def list_comments(self, request, kind, number):
        review = self.find(number)
        comments = review.comments if kind == "issues" else review.notes
        return self.page(request, [self.comment(comment) for comment in comments])

    @route("POST", rf"{HOME}/issues/(\d+)/comments")
    def post_comment(self, request, number):
        require(len(request.json["body"]) <= self.MAX_COMMENT, 422, "Body is too long")
        return self.comment(self.add_comment(self.find(number), BOT, request.json["body"]))

    @route("PATCH", rf"{HOME}/issues/comments/(\d+)")
    def patch_comment(self, request, number):
        require(len(request.json["body"]) <= self.MAX_COMMENT, 422, "Body is too long")
        return self.comment(self.edit_comment(number, request.json["body"]))

    @route("POST", f"{HOME}/statuses/([0-9a-f]{{40}})")
    def post_status(self, request, sha):
        words = request.json["description"]
        require(len(words) <= 140 and max(words) <= "\uffff", 422, "Invalid description")
        require(request.json["state"] in self.STATES, 422)
        self.statuses.setdefault(sha, []).append(request.json)

    @route("POST", rf"{HOME}/pulls/(\d+)/reviews")
    def post_review(self, request, number):
        review, notes = self.find(number), request.json["comments"]
        require(request.json["event"] == "COMMENT" and request.json["body"], 422)
        require(request.json["commit_id"] in review.heads, 422)
        require(all(n["side"] == "RIGHT" and n["line"] in ADDED_LINES for n in notes), 422)
        for note in notes:
            self.add_comment(review, BOT, note["body"], review.notes, path=note["path"],
                             line=note["line"])
