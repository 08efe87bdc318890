"""No address or name reaches a local file, another server or git's options, unless an
administrator gave it. Every file and listener here is the test's own."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.forges.fixtures import connect
from tests.forges.github import NAME
from tests.forges.stand_in import Refusal, commit
from tests.service import eventually, new_lease
from tests.support import Repository
from tests.system.hosts import CREDENTIALS, hosting
from tests.system.reports import UNCHANGED
from tests.system.test_submodules import link

pytestmark = pytest.mark.sqlite_only

ITSELF = {"base": "main~0", "head": "main"}


@pytest.fixture
def private(tmp_path):
    """A repository that no project names."""
    private = Repository(tmp_path / "elsewhere" / "private")
    private.commit({"key": "1\n"})
    return private


@pytest.fixture
def bystander(private):
    """A host that nobody has reason to call."""
    with hosting(private.path.parent) as host:
        yield host
        assert not host.requests


@contextlib.contextmanager
def redirecting(target, asks_for_login=False):
    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if asks_for_login and not self.headers["Authorization"]:
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="git"')
            else:
                self.send_response(307)
                self.send_header("Location", target + self.path)
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Redirect) as host:
        threading.Thread(target=host.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.shutdown()


def ended(server, body, project="demo"):
    return server.admin.get(server.admin.submit(body=body, project=project) + "?wait=120")


def reason(server, body):
    return server.admin.get(f"/revisions/{ended(server, body)['id']}/report")["reason"]


def test_only_an_administrator_of_all_projects_names_an_address(server, private, bystander):
    system = {"kind": "gitea", "url": bystander.url, "repository": "a/b", "token": "t"}
    for client in (server.client("admin", "demo"), server.client("submitter")):
        for method, path, body in [
            ("POST", "/projects", {"name": "new", "repository": str(private.path)}),
            ("PATCH", "/projects/demo", {"repository": str(private.path)}),
            ("PUT", "/projects/demo/review-system", system),
            ("POST", "/projects/demo/hooks", {"url": bystander.url}),
        ]:
            client.call(method, path, body).problem(403)


def test_even_he_names_no_program_and_the_server_reads_no_file(server, private):
    for address in ["--upload-pack=true", "ext::true", "ssh://-oX=1/a", "-oX=1:a", "host:-a"]:
        server.admin.call("PATCH", "/projects/demo", {"repository": address}).problem(422)

    for url in [f"file://{private.path}/key", str(private.path)]:
        server.admin.call("POST", "/projects/demo/hooks", {"url": url}).problem(422)
        server.admin.call("PUT", "/projects/demo/review-system", {
            "kind": "gitea", "url": url, "repository": "a/b", "token": "t"}).problem(422)


def test_a_submitters_names_are_only_looked_up(serve, repository, private, bystander, tmp_path):
    repository.commit({"a": "1\n"})
    patch, mark, secret = repository.patch({"a": "2\n"}), tmp_path / "mark", private.id_of("HEAD")
    server = serve()
    server.add_project("demo", repository.path)

    for name in [f" --output={mark}", f"main --output={mark}", f"{private.path}/.git/HEAD",
                 "../" * 20 + f"{private.path}/.git/refs/heads/main", "refs/../config", "config",
                 f"{bystander.url}/private", "refs/*", "+refs/heads/main:refs/heads/x", "main:a",
                 ":/Change", "main@{0}", secret]:
        for body in ({"head": name}, {"head": "main", "base": name}):
            revision = ended(server, body)
            assert revision["state"] == "refused" and "no such commit" in revision["error"], name

    for field in ("head", "base"):
        body = {"head": "main", field: f"--output={mark}"}
        server.admin.call("POST", "/projects/demo/revisions", body).problem(422)

    ended(server, f"{patch}\nbase-commit: --output={mark}\n".encode())
    assert not mark.exists()


def test_a_trusted_tree_names_no_path_beyond_its_own_folder(serve, private, tmp_path):
    project, secret = Repository(tmp_path / "ours" / "project"), private.id_of("HEAD")
    (project.path / "door").symlink_to(private.path)
    server = serve()
    server.add_project("demo", project.path)

    for url in [private.path, f"file://{private.path}", "../../elsewhere/private", "./door"]:
        link(project, "lib", url, secret)
        assert "--allow-submodule" in reason(server, ITSELF), url
    server.stop()

    link(project, "lib", private.path, secret)
    assert "submodule" not in reason(serve("--allow-submodule", private.path.parent), ITSELF)


@pytest.mark.both_databases
def test_a_trusted_tree_names_no_other_private_project(serve, private, tmp_path):
    project, secret = Repository(private.path.with_name("project")), private.id_of("HEAD")
    (tmp_path / "door").symlink_to(private.path.parent)
    link(project, "lib", "../private", secret)
    server = serve()
    server.add_project("demo", project.path)
    server.add_project("twin", project.path)
    assert "submodule" not in reason(server, ITSELF)

    server.add_project("other", f"file://{tmp_path}/door/private/.git")
    for url in ["../private", "../private/.git/", f"file://{private.path}"]:
        link(project, "lib", url, secret)
        assert "--allow-submodule" in reason(server, ITSELF), url

    server.admin.call("PATCH", "/projects/other", {"public": True}).expect(200)
    assert "submodule" not in reason(server, ITSELF)


def test_a_projects_own_worker_learns_no_path_of_another(server):
    server.add_project("other", "/srv/other")
    server.admin.submit()
    job = server.client("worker", "demo").call("PUT", new_lease()).expect(200)
    assert "/srv/other" not in str(job)


def test_an_allowed_prefix_admits_no_option_or_command(serve, repository, private, bystander):
    repository.commit({"a": "1\n"})
    ssh = bystander.url.replace("http://", "ssh://git@")
    server = serve("--allow-submodule", ssh, "--allow-submodule", bystander.url)
    server.add_project("demo", repository.path)

    for url in [f"{ssh}/a' 'b", f"{ssh}/a%27b", f"{bystander.url}/a%0d%0aX: 1", "ext::true",
                "--upload-pack=true", f"{bystander.url}/{'a' * 3000}"]:
        repository.git("checkout", "-qB", "patch", "main")
        link(repository, "lib", url, private.id_of("HEAD"))
        repository.git("checkout", "-q", "main")
        assert "submodule lib: its url is" in reason(server, {"head": "patch"}), url


@pytest.mark.slow
def test_a_redirection_leads_a_fetch_to_no_file_nor_a_password_away(serve, private, bystander):
    server = serve("--workers", 2)
    with redirecting(f"file://{private.path.parent}") as to_file, \
            redirecting(bystander.url.replace("127.0.0.1", "localhost")) as to_host:
        server.add_project("file", f"{to_file}/private")
        server.add_project("host", f"{to_host}/private", credentials=CREDENTIALS)

        for path in [server.admin.submit(body=ITSELF, project=name) for name in ("file", "host")]:
            revision = server.admin.get(f"{path}?wait=120")
            assert (revision["verdict"], revision["base"]) == ("inconclusive", None)


@pytest.mark.slow
def test_a_password_follows_no_redirection_to_another_port(serve, private):
    server = serve("--workers", 2)
    with hosting(private.path.parent, is_private=True) as other, \
            redirecting(other.url) as at_once, redirecting(other.url, True) as after_login:
        server.add_project("one", f"{at_once}/private", credentials=CREDENTIALS)
        server.add_project("two", f"{after_login}/private", credentials=CREDENTIALS)

        for path in [server.admin.submit(body=ITSELF, project=name) for name in ("one", "two")]:
            server.admin.get(f"{path}?wait=120")
            assert {login for _, login in other.requests} == {None}
            assert f"port {other.server_port}" in server.admin.get(f"{path}/report")["reason"]


def test_the_server_follows_no_redirection(server, forge, bystander):
    def send_away(request):
        raise Refusal(307, headers={"Location": bystander.url})

    forge.before = send_away
    server.admin.call("PUT", "/projects/demo/review-system", forge.settings).expect(200)
    assert "307" in server.admin.get("/projects/demo/review-system?wait=60")["problem"]

    with redirecting(bystander.url) as url:
        server.add_project("other", "/srv/other")
        server.admin.call("POST", "/projects/other/hooks", {"url": url}).expect(201)
        server.admin.submit(project="other")
        server.admin.finish(UNCHANGED)
        eventually(lambda: "307" in str(server.admin.get("/projects/other/deliveries")))


def test_addresses_in_an_event_are_never_used(server, forge, private, bystander):
    demo = connect(server, forge)
    forge.push("one", is_lost=True)

    places = {"url": bystander.url, "clone_url": str(private.path), "diff_url": bystander.url,
              "statuses_url": bystander.url, "comments_url": bystander.url, "full_name": NAME}
    head = {"ref": "--upload-pack=true", "sha": private.id_of("HEAD"), "repo": places}
    forge.send("pull_request", {"action": "opened", "repository": places,
                                "pull_request": {"number": 1, "head": head, **places}}).expect(200)
    demo.settle()

    job = server.admin.call("PUT", f"{new_lease()}?wait=60").expect(200)
    assert (job["repository"], job["ref"], job["head"]) == \
        ("/srv/demo.git", "refs/pull/1/head", commit("one"))
