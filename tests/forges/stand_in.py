"""What the stand-ins for review systems share: a model of reviews behind an HTTP server.

A subclass speaks one system's API, and refuses what that system is documented to refuse.
"""

import hashlib
import hmac
import json
import re
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

TOKEN, SECRET, BOT = "api-token-5ecre7", "example-secret", "perfbot"
USERS = {"alice": 11, "bob": 12, BOT: 13}  # bob cannot write.
PAGE = 3  # A server may give smaller pages than were asked for.
ADDED_LINES = range(10, 20)  # Of sum.c, the one file that each review changes.


def commit(name):
    return hashlib.sha1(name.encode()).hexdigest()


def iso(seconds):
    return datetime.fromtimestamp(int(seconds), timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def sign(body, secret=SECRET):
    return hmac.new(secret.encode(), body, "sha256").hexdigest()


class Refusal(Exception):
    def __init__(self, status, message="", headers=None):
        self.status, self.message, self.headers = status, message, headers or {}


def require(condition, status, message=""):
    if not condition:
        raise Refusal(status, message)


@dataclass
class Review:
    number: int
    author: str
    heads: list = field(default_factory=list)
    target: str = "main"
    state: str = "open"
    updated: float = 0
    comments: list = field(default_factory=list)
    notes: list = field(default_factory=list)


def route(method, pattern):
    def mark(function):
        function.route = method, pattern
        return function

    return mark


class StandIn:
    prefix = ""  # Of a review's key.
    can_edit = True

    def __init__(self):
        self.reviews, self.statuses, self.hooks, self.requests = {}, {}, [], []
        self.before = self.after = lambda request: None  # For a test to step in.
        self.tip = commit("tip")  # Of every target.
        self.tare, self.last_id, self.crashes = None, 100, []
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), self.make_handler())
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=[0.05]).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.http.shutdown()
        self.http.server_close()
        assert self.crashes == []

    def make_handler(stand_in):
        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                url = urlsplit(self.path)
                request = SimpleNamespace(
                    method=self.command, path=url.path, query=dict(parse_qsl(url.query)),
                    headers=self.headers, reply_headers={}, time=time.monotonic(),
                    body=self.rfile.read(int(self.headers.get("Content-Length", 0))),
                )
                status, body = stand_in.serve(request)
                try:
                    self.send_response(status)
                    for header in {**request.reply_headers, "Content-Length": len(body)}.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(body)
                except ConnectionError:
                    pass

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

            def log_message(self, *arguments):
                pass

        return Handler

    def serve(self, request):
        self.requests.append(request)
        try:
            self.before(request)
            value = self.dispatch(request)
            self.after(request)
            return 200, self.encode(value)
        except Refusal as refusal:
            request.reply_headers.update(refusal.headers)
            return refusal.status, json.dumps({"message": refusal.message}).encode()
        except Exception as crash:
            self.crashes.append((request.method, request.path, crash))
            return 400, b""

    def dispatch(self, request):
        self.admit(request)
        request.json = json.loads(request.body or "null")
        for name in dir(type(self)):
            method, pattern = getattr(getattr(self, name), "route", (None, None))
            if method == request.method and (match := re.fullmatch(pattern, request.path)):
                return getattr(self, name)(request, *match.groups())
        raise AssertionError("no such route")

    def encode(self, value):
        return json.dumps(value).encode()

    def find(self, number):
        require(int(number) in self.reviews, 404)
        return self.reviews[int(number)]

    def page(self, request, items):
        end = int(request.query.get("page", 1)) * PAGE
        if end < len(items):
            request.reply_headers["Link"] = '<http://next.invalid/>; rel="next"'
        return items[end - PAGE:end]

    def add_comment(self, review, user, text, to=None, **more):
        self.last_id += 1
        now = review.updated = time.time()
        comment = SimpleNamespace(id=self.last_id, user=user, text=text, created=now, updated=now,
                                  patch_set=len(review.heads), **{"tag": None, **more})
        (review.comments if to is None else to).append(comment)
        return comment

    def edit_comment(self, number, text):
        found = [c for r in self.reviews.values() for c in r.comments if c.id == int(number)]
        require(found, 404)
        require(found[0].user == BOT, 403)
        found[0].text, found[0].updated = text, time.time()
        return found[0]

    def deliver(self, body, headers, query=""):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        return self.tare.call("POST", f"/projects/demo/webhook{query}", data, headers(data))

    # What people do. Each sends its event, unless that is to be lost.

    def push(self, name, number=1, author="alice", target="main", is_lost=False):
        review = self.reviews.setdefault(number, Review(number, author))
        review.heads.append(commit(name))
        review.target, review.updated = target, time.time()
        if not is_lost:
            self.tell_of_push(review)

    def say(self, user, text, number=1, is_lost=False):
        comment = self.add_comment(self.reviews[number], user, text)
        if not is_lost:
            self.tell(self.reviews[number], comment).expect(200)
        return comment

    def set_state(self, state, number=1):
        self.reviews[number].state, self.reviews[number].updated = state, time.time()
        self.tell(self.reviews[number]).expect(200)

    def tell_of_push(self, review):
        self.tell(review).expect(200)

    # What people see.

    def status(self, name, number=1):
        """One of pending, passed and failed, as far as they can be told apart; or None."""
        states = self.statuses.get(commit(name))
        return states and self.STATES[states[-1]["state"]]

    def summaries(self, number=1):
        return [comment.text for comment in self.reviews[number].comments
                if comment.user == BOT and re.search(r"Revision \d.*#tare-", comment.text)]

    def noted(self, number=1):
        return [(note.path, note.line) for note in self.reviews[number].notes]
