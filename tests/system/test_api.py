"""Projects, intake, lists and errors, as an HTTP client sees them."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.service import PATCH

REVISIONS = "/projects/demo/revisions"
LIMIT = 16 << 20


def mail(subject, trailer=""):
    return f"From: A <a@example.invalid>\nSubject: [PATCH] {subject}\n\n{trailer}\n---\n".encode() \
        + PATCH


def test_a_project_is_added_shown_and_changed(server):
    added = server.admin.call("POST", "/projects", {"name": "lua", "repository": "/srv/lua"})
    project = added.expect(201)

    assert added.headers["Location"] == "/api/v1/projects/lua"
    assert project == server.admin.get("/projects/lua")
    assert project["public"] is False and project["has_credentials"] is False
    assert (project["trusted_branches"], project["recipe"]) == ([], None)

    changes = {"public": True, "trusted_branches": ["release/5.4"],
               "recipe": "benchmarks:\n  - {name: a, run: ./a}\n"}
    assert server.admin.call("PATCH", "/projects/lua", changes).expect(200) == project | changes

    cleared = server.admin.call("PATCH", "/projects/lua", {"recipe": None}).expect(200)
    assert cleared == project | changes | {"recipe": None}


def test_bad_settings_are_refused_with_the_cause(server):
    for settings, status, cause in [
        ({"name": "demo"}, 409, "already"),
        ({"name": "../up"}, 422, "'name' must be"),
        ({"name": "new\n"}, 422, "'name' must be"),
        ({"name": 7}, 422, "'name' must be"),
        ({"public": "yes"}, 422, "'public' must be true or false"),
        ({"pubic": True}, 422, "unknown field 'pubic'"),
        ({"repository": None}, 422, "'repository' must be"),
        ({"trusted_branches": "main"}, 422, "list"),
        ({"trusted_branches": ["--all"]}, 422, "list"),
        ({"recipe": "build: make\nbenchmark: []\n"}, 422, "benchmark"),
        ({"credentials": {"password": "x"}}, 422, "'username'"),
    ]:
        project = {"name": "new", "repository": "/srv/new"} | settings
        assert cause in server.admin.call("POST", "/projects", project).problem(status), settings

    assert "'repository' is missing" in server.admin.call(
        "POST", "/projects", {"name": "new"}).problem(422)
    assert "cannot change" in server.admin.call(
        "PATCH", "/projects/demo", {"name": "new"}).problem(422)
    assert [project["name"] for project in server.admin.get("/projects")["projects"]] == ["demo"]


def test_a_repository_is_a_plain_url_or_path(server):
    def change(url):
        return server.admin.call("PATCH", "/projects/demo", {"repository": url})

    for url in ["https://example.invalid/a/b.git", "http://127.0.0.1:3000/a@b", "git://host/a",
                "ssh://git@host:2222/a.git", "git@host:a/b.git", "host:/srv/a", "file:///srv/a",
                "/srv/with space/a:b@c", "http://[::1]:3000/a"]:
        assert change(url).expect(200)["repository"] == url

    for url in ["https://me:hunter2@host/a", "https://hunter2@host/a", "HTTPS://hunter2@host/a",
                "ssh://me:hunter2@host/a", "me:hunter2@host:a", "https://host/a?token=hunter2"]:
        detail = change(url).problem(422)
        assert "credentials" in detail and "hunter2" not in detail, url

    for url in ["--upload-pack=x", "ssh://-oOption=x/a", "host:-a", "ext::command", "relative/path",
                "", "ftp://host/a", "https://", "/srv/a\nb"]:
        assert "'repository'" in change(url).problem(422), url


def test_a_patch_is_kept_byte_for_byte_whatever_its_content_type(server):
    patch = PATCH.replace(b"new", b"a+b%20&c=\xe9")

    for kind in ["application/x-www-form-urlencoded", "text/plain", "application/jsonl", None]:
        accepted = server.admin.call("POST", REVISIONS, patch, kind and {"Content-Type": kind})
        revision = accepted.expect(202)

        assert accepted.headers["Location"] == f"/api/v1/revisions/{revision['id']}"
        assert (revision["state"], revision["tree"], revision["verdict"]) == ("queued", None, None)
        assert server.admin.call("GET", f"/revisions/{revision['id']}/patch").body == patch

    chunked = server.admin.submit(body=iter([patch[:10], patch[10:]]))
    assert server.admin.call("GET", f"{chunked}/patch").body == patch


def test_refs_come_as_json_or_in_the_query(server):
    body = json.dumps({"review": "7", "base": "main", "head": "refs/pull/7/head"})
    by_json = server.admin.call(
        "POST", REVISIONS, body, {"Content-Type": "Application/JSON; charset=utf-8"}).expect(202)
    by_query = server.admin.get(server.admin.submit("review=7&base=main&head=v1%2Bfix", None))

    assert (by_json["requested_base"], by_json["requested_head"]) == ("main", "refs/pull/7/head")
    assert (by_query["requested_head"], by_query["number"]) == ("v1+fix", 2)
    assert "from a ref" in server.admin.call(
        "GET", f"/revisions/{by_json['id']}/patch").problem(404)


def test_a_review_is_named_by_the_query_else_the_trailer_else_anew(server):
    def submit(query, body):
        revision = server.admin.get(server.admin.submit(query, body))
        return revision["review"], revision["number"], revision["title"]

    trailer = "Differential Revision: https://reviews.example.invalid/D123"
    assert submit("", mail("First", trailer)) == ("D123", 1, "First")
    assert submit("", mail("Second", trailer)) == ("D123", 2, "Second")
    assert submit("review=mine", mail("Third", trailer)) == ("mine", 1, "Third")
    assert submit("review=D123", PATCH) == ("D123", 3, None)
    assert submit("", PATCH)[0] != submit("", PATCH)[0]

    review = server.admin.get("/projects/demo/reviews/D123")
    assert (review["title"], review["revisions"]) == ("Second", 3)
    assert (review["state"], review["latest_state"]) == ("open", "queued")


def test_a_reviews_key_stays_text(server):
    key = "fix/c++ 100% '; DROP TABLE reviews; -- $1 é?&#"
    server.admin.submit(f"review={quote(key, safe='')}")

    assert server.admin.get(f"/projects/demo/reviews/{quote(key, safe='')}")["key"] == key


def test_bad_revisions_are_refused_with_the_cause(server):
    as_json = {"Content-Type": "application/json"}

    for query, body, headers, status, cause in [
        ("", b"", None, 422, "no patch"),
        ("", b"Dear all,\n", None, 422, "patch"),
        ("", PATCH.replace(b"--- ", b"diff --git a/file b/file --- ").replace(b"\n", b" "), None,
         422, "line breaks"),
        ("", b'{"head": "main"}', None, 422, "Content-Type: application/json"),
        ("", b'{"head": ', as_json, 400, "malformed JSON at line 1"),
        ("", b'{"head": "a", "head": "b"}', as_json, 400, "duplicate"),
        ("", b'{"head": "\xff"}', as_json, 400, "malformed JSON"),
        ("", b"[" * 30_000, as_json, 400, "malformed JSON"),
        ("", b"[]", as_json, 422, "JSON object"),
        ("", {}, None, 422, "'head' is missing"),
        ("", {"head": "x", "bsae": "y"}, None, 422, "unknown field 'bsae'"),
        ("", {"head": "--output=x"}, None, 422, "cannot start with '-'"),
        ("", {"head": ["x"]}, None, 422, "'head' must be"),
        ("base=a", {"head": "x", "base": "b"}, None, 422, "differ on 'base'"),
        ("head=main", PATCH, None, 422, "not both"),
        ("bsae=main", PATCH, None, 400, "unknown parameter 'bsae'"),
        ("base=a&base=b", PATCH, None, 400, "twice"),
        ("base=", PATCH, None, 422, "'base' must be"),
        ("review=a%0Ab", PATCH, None, 422, "one line"),
        ("review=" + "x" * 256, PATCH, None, 422, "255"),
        ("review=a%00b", PATCH, None, 400, "percent-encoded"),
        ("review=%ff", PATCH, None, 400, "UTF-8"),
    ]:
        reply = server.admin.call("POST", f"{REVISIONS}?{query}", body, headers)
        assert cause in reply.problem(status), (query, body[:80] if body else body)

    assert server.admin.get(REVISIONS)["revisions"] == []


def test_a_body_past_the_limit_is_refused_however_it_is_sent(server, tmp_path):
    at_limit = b"x" * (LIMIT - len(PATCH) - 1) + b"\n" + PATCH
    server.admin.submit(body=at_limit)

    for body in [at_limit + b"\n", iter([at_limit, b"\n"])]:
        assert "limit of 16" in server.admin.call("POST", REVISIONS, body).problem(413)

    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(
            f"POST /api/v1{REVISIONS} HTTP/1.1\r\nHost: x\r\nContent-Length: {1 << 40}\r\n"
            f"Authorization: Bearer {server.admin.token}\r\n\r\n".encode())
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")

    (tmp_path / "big").write_bytes(at_limit + b"\n")
    curl = subprocess.check_output([
        "curl", "-s", "--noproxy", "*", "--oauth2-bearer", server.admin.token,
        "--data-binary", f"@{tmp_path / 'big'}", f"{server.url}/api/v1{REVISIONS}"])
    assert json.loads(curl)["status"] == 413
    assert len(server.admin.get(REVISIONS)["revisions"]) == 1


def test_an_idempotency_key_makes_one_revision(server):
    def send(client, query="review=a", body=PATCH):
        return client.call("POST", f"{REVISIONS}?{query}", body, {"Idempotency-Key": "k"})

    send(server.admin, body=b"no patch").problem(422)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(send, [server.admin] * 8))

    assert {(reply.status, reply.headers["Location"], reply.body) for reply in replies} == {
        (202, "/api/v1/revisions/1", replies[0].body)}
    assert len(server.admin.get(REVISIONS)["revisions"]) == 1
    assert "different request" in send(server.admin, "review=b").problem(422)
    assert "different request" in send(server.admin, body=PATCH + b"\n").problem(422)
    assert send(server.client("submitter")).expect(202)["id"] == 2


def test_revisions_sent_at_once_get_numbers_of_their_own(server):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(server.admin.submit, ["review=a"] * 24))

    revisions = server.admin.get(f"{REVISIONS}?review=a")["revisions"]
    assert [revision["number"] for revision in revisions] == list(range(24, 0, -1))
    assert [revision["state"] for revision in revisions] == ["queued"] + ["canceled"] * 23


@pytest.mark.parametrize("path, name, count", [
    ("/projects?", "projects", 7), ("/projects/demo/reviews?", "reviews", 2),
    (f"{REVISIONS}?", "revisions", 6), (f"{REVISIONS}?review=1&", "revisions", 3),
])
def test_pages_give_each_row_once_newest_first(server, path, name, count):
    for i in range(6):
        server.add_project(f"other{i}", "/srv/other")
        server.admin.submit(f"review={i % 2}")
        server.admin.submit(f"review={i % 2}", project=f"other{i}")

    pages = [server.admin.get(f"{path}limit=2")]
    while pages[-1]["next"]:
        pages.append(server.admin.get(f"{path}limit=2&cursor={pages[-1]['next']}"))

    ids = [row["id"] for page in pages for row in page[name]]
    assert ids == sorted(set(ids), reverse=True) and len(ids) == count
    assert len(pages) == (count + 1) // 2


def test_wrong_addresses_and_methods(server):
    revision = server.admin.submit()

    for path, status, cause in [
        ("/nothing", 404, "nothing at"),
        ("/projects/lua", 404, "unknown project 'lua'"),
        ("/projects/demo%2Freviews", 404, "unknown project"),
        ("/projects/demo%00", 400, "percent-encoded"),
        ("/projects/demo/reviews/D1", 404, "unknown review 'D1'"),
        ("/revisions/99", 404, "unknown revision '99'"),
        ("/revisions/1x", 404, "unknown revision"),
        ("/revisions/" + "9" * 30, 404, "unknown revision"),
        (f"{revision}?wait=soon", 400, "'wait' must be"),
        (f"{revision}?wait=-1", 400, "'wait' must be"),
        (f"{revision}/report", 409, "queued"),
        (f"{revision}/report?format=pdf", 400, "markdown, junit or csv"),
        ("/projects?limit=0", 400, "'limit' must be"),
        ("/projects/demo/results", 400, "'commit' must be"),
        ("/projects/demo/results?commit=" + "0" * 40, 404, "no results"),
    ]:
        assert cause in server.admin.call("GET", path).problem(status), path

    wrong = server.admin.call("DELETE", "/projects/demo")
    assert "DELETE" in wrong.problem(405) and wrong.headers["Allow"] == "GET, PATCH"
    assert server.nobody.call("HEAD", "/healthz").expect(200) is None
    assert server.nobody.get("/healthz") == {"status": "ready"}
