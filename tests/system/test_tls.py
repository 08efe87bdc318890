"""tare behind the documented proxy, and no secret over plain HTTP to another machine."""

import json
import ssl
import urllib.error
import urllib.request

import pytest

from tests.forges.fixtures import connect
from tests.service import PATCH, Daemon, eventually
from tests.support import tare
from tests.system import loops
from tests.system.hosts import CREDENTIALS, hosting
from tests.system.proxy import NGINX, certify, proxying

pytestmark = pytest.mark.sqlite_only
needs_nginx = pytest.mark.skipif(not NGINX.exists(), reason="nginx is not installed")

ALLOWED = {"TARE_ALLOW_HTTP": "1"}


@pytest.fixture
def ca(tmp_path):
    return certify(tmp_path)


def browse(ca, url, body=None, **headers):
    """The status, headers and body."""
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=ca)))
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    try:
        reply = opener.open(urllib.request.Request(url, body, named))
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.headers, reply.read()


def as_if_afar(url):
    """The same listener, by a spelling that tare does not take for loopback."""
    return url.replace("127.0.0.1", "127.1")


@needs_nginx
@pytest.mark.slow
def test_a_revision_is_weighed_and_followed_through_the_proxy(server, project, ca, tmp_path):
    project.commit(loops.recipe(build="echo compiling && cc -O1 -g -o main main.c"))
    (tmp_path / "patch").write_text(project.patch(loops.turns(2_000_000)))

    with (hosting(tmp_path, is_private=True) as host, proxying(tmp_path, server.port) as url,
          proxying(tmp_path, host.server_port) as git_url):
        server.add_project("tls", f"{git_url}/repository", credentials=CREDENTIALS)
        variables = {"TARE_SERVER": url, "TARE_CA_FILE": ca, "TARE_TOKEN": server.admin.token}
        login = {"Authorization": f"Bearer {server.admin.token}"}

        with Daemon(tmp_path / "submit.log", "submit", "--project", "tls", "--review", "a/b",
                    "--patch", tmp_path / "patch", "--wait", env=variables) as submit:
            eventually(lambda: browse(ca, f"{url}/api/v1/projects/tls/reviews/a%2Fb",
                                      **login)[0] == 200, pause=0.1)

            with Daemon(tmp_path / "worker.log", "worker", "--cache", tmp_path / "worker",
                        env=variables | {"TARE_TOKEN": server.client("worker").token}):
                log, text = {"after": 0, "ended": False}, ""
                while not log["ended"]:
                    query = f"after={log['after']}&wait=300"
                    log = json.loads(browse(ca, f"{url}/api/v1/revisions/1/log?{query}",
                                            **login)[2])
                    text += "".join(chunk["text"] for chunk in log["chunks"])

            assert submit.process.wait(300) == 1, submit.log
            assert "compiling" in text and "regress" in submit.log.lower()


@needs_nginx
def test_sign_in_sizes_and_rates_through_the_proxy(serve, ca, tmp_path):
    server = serve("--workers", 0, "--rate", 1)
    server.add_project("demo", "/srv/demo.git")

    with proxying(tmp_path, server.port) as url:
        _, headers, _ = browse(ca, f"{url}/api/v1/session",
                               json.dumps({"token": server.admin.token}).encode(),
                               Origin=url, X_Tare_Page="1")
        cookie, *attributes = headers["Set-Cookie"].split("; ")
        assert {"Secure", "HttpOnly", "SameSite=Strict"} <= set(attributes)

        revisions, session = f"{url}/api/v1/projects/demo/revisions", {"Cookie": cookie}
        assert browse(ca, revisions, PATCH, X_Tare_Page="1", **session)[0] == 202
        status, _, problem = browse(ca, revisions, bytes(17 << 20), X_Tare_Page="1", **session)
        assert status == 413 and b"16.0" in problem

        assert any(browse(ca, f"{url}/api/v1/projects", X_Forwarded_For=f"192.0.2.{number}")[0]
                   == 429 for number in range(250))
        assert browse(ca, revisions, **session)[0] == 200


@needs_nginx
def test_a_client_trusts_only_the_ca_that_it_is_given(server, ca, tmp_path):
    def list_tokens(url, **more):
        return tare("token", "list", env=server.variables() | {"TARE_SERVER": url, **more})

    with proxying(tmp_path, server.port) as url:
        assert list_tokens(url, TARE_CA_FILE=ca).returncode == 0
        for done in (list_tokens(url), list_tokens(url, TARE_CA_FILE=tmp_path / "absent"),
                     list_tokens(url.replace("localhost", "127.0.0.1"), TARE_CA_FILE=ca)):
            assert done.returncode != 0 and "TARE_CA_FILE" in done.stderr


@needs_nginx
def test_the_server_trusts_a_private_ca_for_a_review_system(serve, forge, ca, tmp_path):
    server = serve("--workers", 0, env={"TARE_CA_FILE": ca})
    server.add_project("demo", "/srv/demo.git")
    with proxying(tmp_path, forge.http.server_port) as url:
        assert connect(server, forge, url=url).system["state"] == "connected"


def test_a_review_systems_token_crosses_no_network_in_the_clear(serve, server, forge):
    path, settings = "/projects/demo/review-system", forge.settings | {"url": as_if_afar(forge.url)}
    assert "TARE_ALLOW_HTTP" in server.admin.call("PUT", path, settings).problem(422)
    assert not forge.requests
    server.stop()

    with serve("--workers", 0, env=ALLOWED) as allowed:
        assert connect(allowed, forge, **settings).system["state"] == "connected"

    forge.requests.clear()
    server = serve("--workers", 0)
    forge.tare = server.nobody
    forge.push("one")
    eventually(lambda: "TARE_ALLOW_HTTP" in str(server.admin.get("/projects/demo/deliveries")))
    assert not forge.requests


def test_secrets_for_this_machine_pass_no_proxy(serve, forge, repository, tmp_path):
    repository.commit({"a": "1\n"})
    with hosting(tmp_path, is_private=True) as host, hosting(tmp_path) as proxy:
        server = serve(env={"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""})
        server.add_project("demo", f"{host.url}/repository", credentials=CREDENTIALS)

        assert connect(server, forge).system["state"] == "connected"
        assert server.admin.get(server.admin.submit(body={"base": "main~0", "head": "main"})
                                + "?wait=120")["base"]
        assert not proxy.requests


def test_a_repositorys_password_crosses_no_network_in_the_clear(serve, repository, tmp_path):
    repository.commit({"a": "1\n"})
    itself = {"base": "main~0", "head": "main"}

    with hosting(tmp_path, is_private=True) as host:
        with serve() as server:
            server.add_project("demo", f"{as_if_afar(host.url)}/repository",
                               credentials=CREDENTIALS)
            revision = server.admin.get(server.admin.submit(body=itself) + "?wait=120")
            assert "TARE_ALLOW_HTTP" in revision["error"] and not host.requests

        server = serve(env=ALLOWED)
        assert server.admin.get(server.admin.submit(body=itself) + "?wait=120")["base"]
