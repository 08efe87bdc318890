"""Tokens, the sign-in link and browsers' sessions."""

import json
import re
from datetime import datetime, timedelta

from tests.service import Client, eventually
from tests.support import tare

PAGE = {"X-Tare-Page": "1"}


def issue(client, **order):
    made = client.call("POST", "/tokens", {"role": "reader", **order}).expect(201)
    return made, Client(client.port, made["token"])


def sign_in(server, **proof):
    """Returns the header that a browser would send from then on."""
    reply = server.nobody.call("POST", "/session", proof, PAGE)
    reply.expect(200)
    return {"Cookie": "theme=dark; " + reply.headers["Set-Cookie"].split(";")[0]}


def role_of(server, cookie):
    return server.nobody.call("GET", "/session", None, cookie).expect(200)["role"]


def code_of(server):
    return server.await_line(re.escape(server.url) + r"/sign-in#(\w+)\n")[1]


def test_a_token_is_made_listed_and_revoked(server):
    made, bot = issue(server.admin, role="submitter", project="demo", name="nightly")
    bot.submit()

    listed = server.admin.get("/tokens?project=demo")["tokens"]
    assert listed == [{name: made[name] for name in made if name != "token"}]
    assert (made["name"], made["project"], made["expires_at"]) == ("nightly", "demo", None)
    assert [token["role"] for token in server.admin.get("/tokens")["tokens"]] == \
        ["submitter", "admin"]

    for _ in range(2):
        server.admin.call("DELETE", f"/tokens/{made['id']}").expect(204)
    assert "revoked" in bot.call("GET", "/projects").problem(401)
    assert server.admin.get("/tokens?project=demo")["tokens"] == []


def test_the_built_in_workers_token_cannot_be_revoked(server):
    server.admin.call("DELETE", "/tokens/1").problem(404)


def test_a_token_expires_and_its_sessions_with_it(server):
    dated, _ = issue(server.admin, expires_at="2100-01-02T03:04:05+01:00")
    assert dated["expires_at"] == "2100-01-02T02:04:05.000Z"

    made, brief = issue(server.admin, expires_in_days=0.5)
    start, end = (datetime.fromisoformat(made[name][:-1]) for name in ("created_at", "expires_at"))
    assert round((end - start) / timedelta(hours=1)) == 12

    cookie = sign_in(server, token=made["token"])
    assert role_of(server, cookie) == "reader"
    server.sql(f"UPDATE tokens SET expires_at = created_at WHERE id = {made['id']}")
    eventually(lambda: brief.call("GET", "/projects/demo").status == 401)

    assert f"expired at {made['created_at']}" in brief.call("GET", "/projects").problem(401)
    assert role_of(server, cookie) is None


def test_a_bad_order_is_refused(server):
    for order, cause in [
        ({"role": "root"}, "role must be"), ({"expires_at": "2001-01-01"}, "to come"),
        ({"expires_at": "soon"}, "to come"), ({"expires_in_days": 0}, "above 0"),
        ({"expires_in_days": "9"}, "above 0"), ({"name": "a\nb"}, "one line"),
        ({"expires_in_days": 1, "expires_at": "2100-01-01"}, "either"), ({"ttl": 1}, "unknown"),
    ]:
        reply = server.admin.call("POST", "/tokens", {"role": "reader", **order})
        assert cause in reply.problem(422)


def test_one_projects_administrator_cannot_reach_past_it(server):
    server.add_project("other", "/srv/other")
    own = server.client("admin", "demo")
    wide, _ = issue(server.admin)

    assert issue(own, role="admin")[0]["project"] == "demo"
    own.call("POST", "/tokens", {"role": "reader", "project": "other"}).problem(404)
    own.call("GET", "/tokens?project=other").problem(404)
    own.call("DELETE", f"/tokens/{wide['id']}").problem(404)
    assert {token["project"] for token in own.get("/tokens")["tokens"]} == {"demo"}


def test_a_repeated_order_gives_the_same_token_and_stores_no_secret(server):
    first, again = (server.admin.call("POST", "/tokens", {"role": "reader"},
                                      {"Idempotency-Key": "k"}) for _ in range(2))

    assert first.expect(201) == again.expect(201)
    assert again.headers["Idempotent-Replayed"] == "true"
    stored = b"".join(file.read_bytes() for file in server.data.iterdir() if file.is_file())
    assert first.json["token"].encode() not in stored


def test_the_command_line_works_through_the_api_and_on_the_database(server):
    for run in (server.tare, lambda *words: tare(*words, "--data", server.data)):
        made = run("token", "create", "--role", "reader", "--name", "a bot", "--expires", "12h")
        bot = Client(server.port, made.stdout.strip())
        assert bot.get("/session") == {"role": "reader", "project": None, "name": "a bot"}

        newest = json.loads(run("token", "list", "--format", "json").stdout)[0]
        assert newest["expires_at"] > newest["created_at"]
        assert re.search(rf"{newest['id']} +reader +- .* a bot\n", run("token", "list").stdout)

        mistaken = run("token", "revoke", bot.token)
        assert mistaken.returncode == 2 and bot.token not in mistaken.stderr
        assert run("token", "revoke", 999).returncode == 2
        assert run("token", "revoke", newest["id"]).returncode == 0
        bot.call("GET", "/projects").problem(401)

    for life in ("30", "d", "-18446744073709551615d"):
        unclear = server.tare("token", "create", "--role", "reader", f"--expires={life}")
        assert unclear.returncode == 2 and "90d" in unclear.stderr


def test_the_link_signs_one_browser_in(server):
    code = code_of(server)
    cookie = sign_in(server, code=code)

    assert role_of(server, cookie) == "admin"
    again = server.nobody.call("POST", "/session", {"code": code}, PAGE)
    assert "used already" in again.problem(401)
    Client(server.port, code).call("GET", "/projects").problem(401)

    token = server.admin.get("/tokens")["tokens"][0]
    assert token["name"] == "sign-in link"
    server.admin.call("DELETE", f"/tokens/{token['id']}").expect(204)
    assert role_of(server, cookie) is None


def test_an_old_link_does_not_work(server):
    code = code_of(server)
    server.sql("UPDATE sign_in_links SET expires_at = '2001-01-01T00:00:00.000Z'")
    server.nobody.call("POST", "/session", {"code": code}, PAGE).problem(401)


def test_a_shared_server_prints_a_link_only_until_there_is_a_token(serve):
    options = ["--workers", 0, "--url", "https://tare.example"]
    first = serve(*options)
    first.stop()
    second = serve(*options)
    second.stop()

    assert "https://tare.example/sign-in#" in first.log
    assert "sign-in" not in second.log


def test_a_session_has_its_tokens_rights_until_it_is_ended(server):
    cookie = sign_in(server, token=server.client("reader", "demo").token + "\n")

    server.nobody.call("GET", "/projects/demo", None, cookie).expect(200)
    server.nobody.call("PATCH", "/projects/demo", {}, {**cookie, **PAGE}).problem(403)

    ended = server.nobody.call("DELETE", "/session", None, {**cookie, **PAGE})
    assert "Max-Age=0" in ended.headers["Set-Cookie"]
    server.nobody.call("GET", "/projects/demo", None, cookie).problem(404)


def test_a_neighbours_malformed_cookie_hides_no_session(server):
    ours = sign_in(server, token=server.admin.token)["Cookie"].split("; ")[-1]
    for theirs in ['a="open', 'a={"b":1,"c', "nameless", "a=1,tare_session=x", "=", "a=\xe9 b"]:
        assert role_of(server, {"Cookie": f"{theirs}; {ours}; {theirs}"}) == "admin", theirs


def test_the_cookie_is_kept_from_scripts_and_other_sites(server):
    proof = {"token": server.admin.token}
    plain = server.nobody.call("POST", "/session", proof, PAGE).headers["Set-Cookie"]
    secure = server.nobody.call("POST", "/session", proof, {**PAGE, "Origin": "https://t.example"})

    assert "; HttpOnly; SameSite=Strict" in plain and "Secure" not in plain
    assert server.admin.token not in plain and "Path" not in plain
    assert secure.headers["Set-Cookie"].endswith("; Secure")

    cookie = sign_in(server, **proof)
    for foreign in ({}, {**PAGE, "Sec-Fetch-Site": "same-site"}):
        server.nobody.call("POST", "/session", proof, foreign).problem(403)
        server.nobody.call("PATCH", "/projects/demo", {}, {**cookie, **foreign}).problem(403)
    server.nobody.call("PATCH", "/projects/demo", {}, {**cookie, **PAGE}).expect(200)
