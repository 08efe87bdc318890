"""How the dashboard's files are served. tests/browser looks at what they draw."""

import gzip
import http.client
import re
from urllib.parse import urljoin

import pytest

from tests.support import BUILD, tare

pytestmark = pytest.mark.sqlite_only


def fetch(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    reply = connection.getresponse()
    return reply, reply.read()


def test_every_page_is_one_file_under_a_strict_policy(server):
    for path in ["/", "/projects/demo/reviews/a%2Fb?x=1", "/revisions/7", "/queue", "/sign-in"]:
        reply, body = fetch(server, path)
        policy = reply.headers["Content-Security-Policy"]

        assert reply.status == 200
        assets = re.findall(r'(?:src|href)="(.*?)"', body.decode())
        assert [urljoin(f"/tare{path}", asset) for asset in assets] == [
            f"/tare/assets/{name}" for name in ["icon.svg", "app.css", "app.js"]]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert set(re.findall(r" ('.*?'|\S*[:*]\S*)", policy)) == {"'none'", "'self'", "'script'"}


def test_assets_are_compressed_and_revalidated(server):
    for name in ["app.js", "app.css"]:
        reply, body = fetch(server, f"/assets/{name}", **{"Accept-Encoding": "gzip"})
        assert gzip.decompress(body) == (BUILD / "web" / name).read_bytes()

        again, _ = fetch(server, f"/assets/{name}",
                         **{"Accept-Encoding": "gzip", "If-None-Match": reply.headers["ETag"]})
        assert again.status == 304

    assert fetch(server, "/assets/other.js")[0].status == 404


@pytest.mark.parametrize("name, cause", [("missing/report.html", "No such file"), ("", "folder")])
def test_a_page_that_cannot_be_written_is_refused_before_the_work(tmp_path, name, cause):
    done = tare("compare", "--html", tmp_path / name, cwd=tmp_path)
    assert done.returncode == 2 and "cannot write" in done.stderr and cause in done.stderr
