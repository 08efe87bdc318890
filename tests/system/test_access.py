"""Who may see and do what."""

from tests.service import PATCH, Client, new_lease

READS = ["/projects/demo", "/projects/demo/reviews", "/projects/demo/reviews/a",
         "/projects/demo/revisions", "/revisions/1", "/revisions/1/patch"]


def everyone(server):
    server.add_project("other", "/srv/other")
    return {
        "nobody": server.nobody,
        "unknown": Client(server.port, "tare_unknown"),
        **{role: server.client(role) for role in ["reader", "submitter", "worker", "admin"]},
        "own": server.client("admin", "demo"),
        "other": server.client("admin", "other"),
    }


def statuses(clients, method, path, body=None):
    return " ".join(str(client.call(method, path, body).status) for client in clients.values())


def test_a_private_project_is_hidden_from_outsiders(server):
    server.admin.submit("review=a")
    clients = everyone(server)

    # nobody, unknown, reader, submitter, worker, admin, own, other
    for path in READS:
        assert statuses(clients, "GET", path) == "404 401 200 200 404 200 200 404", path
    assert statuses(clients, "GET", "/revisions/1/report") == "404 401 409 409 404 409 409 404"
    assert statuses(clients, "POST", "/revisions/1/cancel") == "401 401 403 200 403 200 200 404"
    assert statuses(clients, "POST", "/projects/demo/revisions", PATCH) == \
        "401 401 403 202 403 202 202 404"
    assert statuses(clients, "PATCH", "/projects/demo", {}) == "401 401 403 403 403 200 200 404"
    assert statuses(clients, "DELETE", new_lease()) == "401 401 403 403 204 204 204 204"

    hidden, absent = (clients["other"].call("GET", f"/projects/{name}") for name in ["demo", "dem"])
    assert hidden.problem(404) == absent.problem(404).replace("dem", "demo")


def test_a_public_project_can_be_read_by_all_but_not_written(server):
    server.admin.submit("review=a")
    server.admin.call("PATCH", "/projects/demo", {"public": True}).expect(200)
    clients = everyone(server)

    for path in READS:
        assert statuses(clients, "GET", path) == "200 401 200 200 200 200 200 200", path
    assert statuses(clients, "POST", "/projects/demo/revisions", PATCH) == \
        "401 401 403 202 403 202 202 403"
    assert statuses(clients, "PATCH", "/projects/demo", {}) == "401 401 403 403 403 200 200 403"


def test_a_list_shows_what_the_token_may_see(server):
    server.add_project("open", "/srv/open", public=True)
    clients = everyone(server)

    def names(who):
        return [project["name"] for project in clients[who].get("/projects")["projects"]]

    assert names("nobody") == names("worker") == ["open"]
    assert names("own") == ["open", "demo"]
    assert names("reader") == ["other", "open", "demo"]


def test_only_an_admin_of_all_projects_names_a_repository(server):
    clients = everyone(server)

    assert statuses(clients, "POST", "/projects", {"name": "new", "repository": "/srv/new"}) == \
        "401 401 403 403 403 201 403 403"
    moved = clients["own"].call("PATCH", "/projects/demo", {"repository": "/srv/other"})
    assert "not scoped" in moved.problem(403)


def test_a_refusal_says_what_is_needed(server):
    anonymous = server.nobody.call("POST", "/projects/demo/revisions", PATCH)
    assert "Bearer" in anonymous.problem(401) and anonymous.headers["WWW-Authenticate"] == "Bearer"

    basic = server.nobody.call("GET", "/projects", None, {"Authorization": "Basic eDp5"})
    assert "Bearer" in basic.problem(401)

    reader = server.client("reader").call("POST", "/projects/demo/revisions", PATCH)
    assert "submitter role" in reader.problem(403)


def test_a_scoped_worker_gets_only_its_projects_jobs(server):
    server.add_project("other", "/srv/other")
    worker = server.client("worker", "other")
    server.admin.submit()

    worker.call("PUT", new_lease()).expect(204)
    server.admin.submit(project="other")
    assert worker.call("PUT", new_lease()).expect(200)["project"] == "other"


def test_secrets_reach_the_worker_and_nothing_else(server):
    credentials = {"username": "bot", "password": "hunter2-hunter2"}
    project = {"name": "closed", "repository": "/srv/closed", "credentials": credentials}
    added = server.admin.call("POST", "/projects", project, {"Idempotency-Key": "k"})
    changed = server.admin.call("PATCH", "/projects/closed", {"public": True})
    server.admin.submit(project="closed")

    assert added.expect(201)["has_credentials"] and changed.expect(200)["has_credentials"]
    assert server.client("worker").call("PUT", new_lease()).json["credentials"] == credentials

    kept = added.body + changed.body + server.admin.call("GET", "/projects").body
    kept += server.log.encode() + b"".join(file.read_bytes() for file in server.data.iterdir())
    assert b"hunter2" not in kept and server.admin.token.encode() not in kept

    cleared = server.admin.call("PATCH", "/projects/closed", {"credentials": None})
    assert cleared.expect(200)["has_credentials"] is False


def test_credentials_do_not_follow_a_repository_to_another_server(server):
    def has_credentials(repository, **more):
        changed = server.admin.call("PATCH", "/projects/demo", {"repository": repository, **more})
        return changed.expect(200)["has_credentials"]

    assert has_credentials("https://a.invalid/one", credentials={"username": "u", "password": "p"})
    assert has_credentials("https://A.invalid/two")
    assert not has_credentials("https://b.invalid/two")
