"""Outgoing webhooks, to a receiver on loopback."""

import hashlib
import hmac
import http.server
import json
import queue
import threading

import pytest

from tests import description
from tests.service import eventually
from tests.system.reports import REGRESSED, UNCHANGED, add_report


class Receiver(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Content-Length", "0")
        self.end_headers()
        self.server.requests.put(self)

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with http.server.HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        receiver.requests, receiver.statuses = queue.Queue(), []
        receiver.url = f"http://127.0.0.1:{receiver.server_port}/services/s3cr3t-path"
        threading.Thread(target=receiver.serve_forever, args=[0.01]).start()
        yield receiver
        receiver.shutdown()


def add_hook(server, url, project="demo", **more):
    return server.admin.call("POST", f"/projects/{project}/hooks", {"url": url, **more}).expect(201)


def receive(receiver, secret):
    request = receiver.requests.get(timeout=60)
    digest = hmac.new(secret.encode(), request.body, hashlib.sha256).hexdigest()
    assert request.headers["X-Tare-Signature-256"] == f"sha256={digest}"

    event = json.loads(request.body)
    description.check_value({"$ref": "#/components/schemas/ReportReady"}, event, "a webhook")
    return event


def deliveries(server):
    return server.admin.get("/projects/demo/deliveries")["deliveries"]


def test_a_report_is_announced_with_a_signature_until_it_is_received(server, receiver):
    server.add_project("other", "/srv/other")
    add_hook(server, receiver.url, "other")
    hook = add_hook(server, receiver.url)
    receiver.statuses.append(503)

    server.admin.call("POST", f"{server.admin.submit()}/cancel").expect(200)
    revision = add_report(server, REGRESSED)
    refused, taken = receive(receiver, hook["secret"]), receive(receiver, hook["secret"])

    assert refused["id"] == taken["id"] and refused["sent_at"] < taken["sent_at"]
    assert taken["revision"] == server.admin.get(revision)
    assert taken["url"] == server.url + revision
    assert taken["rows"] == REGRESSED["rows"][:1]
    eventually(lambda: [item["state"] for item in deliveries(server)] == ["delivered"])


def test_a_message_outlasts_a_restart(serve, server, receiver):
    add_hook(server, receiver.url, secret="ours")
    receiver.statuses.extend([500] * 100)
    add_report(server, UNCHANGED)
    receive(receiver, "ours")

    server.stop()
    receiver.statuses.clear()
    server = serve("--workers", 0)
    eventually(lambda: deliveries(server)[0]["state"] == "delivered")


def test_outsiders_do_not_learn_what_a_receiver_answered(server, receiver):
    server.admin.call("PATCH", "/projects/demo", {"public": True}).expect(200)
    server.add_project("other", "/srv/other")
    add_hook(server, receiver.url)
    receiver.statuses.append(418)
    add_report(server, UNCHANGED)
    eventually(lambda: deliveries(server)[0]["state"] == "failed")

    for client, learns in [(server.client("reader", "demo"), True), (server.nobody, False),
                           (server.client("admin", "other"), False)]:
        [failed] = client.get("/projects/demo/deliveries")["deliveries"]
        assert ("418" in failed["error"]) == learns


def test_a_removed_hook_hears_no_more_and_its_secrets_are_not_stored(server, receiver):
    hook = add_hook(server, receiver.url, secret="the-signing-key")
    assert server.admin.get("/projects/demo/hooks")["hooks"] == [hook] and "secret" not in hook

    server.add_project("other", "/srv/other")
    server.admin.call("DELETE", f"/projects/other/hooks/{hook['id']}").problem(404)
    server.admin.call("DELETE", f"/projects/demo/hooks/{hook['id']}").expect(204)
    add_report(server, REGRESSED)

    assert deliveries(server) == [] and server.admin.get("/projects/demo/hooks")["hooks"] == []
    stored = b"".join(file.read_bytes() for file in server.data.iterdir() if file.is_file())
    assert b"s3cr3t" not in stored + server.log.encode() and b"signing-key" not in stored


def test_only_an_administrator_of_all_projects_gives_an_address(server, receiver):
    path = "/projects/demo/hooks"
    own = server.client("admin", "demo").call("POST", path, {"url": receiver.url})
    assert "not scoped" in own.problem(403)

    for url in ["file:///srv/x", "http://me:pw@127.0.0.1/", "http://", "http://a b/"]:
        assert "pw" not in server.admin.call("POST", path, {"url": url}).problem(422)


def test_a_rate_limit_that_never_ends_is_given_up_after_a_day(server, receiver):
    add_hook(server, receiver.url)
    receiver.statuses.extend([429] * 100)
    add_report(server, UNCHANGED)
    eventually(lambda: deliveries(server)[0]["error"])
    assert deliveries(server)[0]["state"] == "waiting"

    server.sql("UPDATE outbox SET created_at = '2020-01-01T00:00:00.000Z'")
    server.sql("UPDATE lanes SET free_at = '2020-01-01T00:00:00.000Z'")
    eventually(lambda: deliveries(server)[0]["state"] == "failed")
