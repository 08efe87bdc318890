"""What holds for every route: ETags and gzip."""

import gzip


def test_a_reply_that_the_client_has_is_not_sent_again(server):
    revision = server.admin.submit()
    tag = server.admin.call("GET", revision).headers["ETag"]

    for known in (tag, f'"other", {tag}', tag.removeprefix("W/")):
        same = server.admin.call("GET", revision, headers={"If-None-Match": known})
        assert (same.status, same.body, same.headers["ETag"]) == (304, b"", tag)
    server.nobody.call("GET", revision, headers={"If-None-Match": tag}).problem(404)

    server.admin.call("POST", f"{revision}/cancel").expect(200)
    changed = server.admin.call("GET", revision, headers={"If-None-Match": tag})
    assert changed.expect(200)["state"] == "canceled"
    assert changed.headers["ETag"] != tag


def test_gzip_goes_to_those_who_ask_for_it(server):
    for _ in range(10):
        server.admin.submit()
    path = "/projects/demo/revisions"
    plain = server.admin.call("GET", path)

    for codings in ("gzip", "br, GZIP;q=0.5", "deflate, gzip, zstd"):
        packed = server.admin.call("GET", path, headers={"Accept-Encoding": codings})
        assert packed.headers["Content-Encoding"] == "gzip"
        assert gzip.decompress(packed.body) == plain.body
        assert len(packed.body) < len(plain.body) / 4

    for codings in ("br", "gzip;q=0", "gzip ; q=0.0, br"):
        reply = server.admin.call("GET", path, headers={"Accept-Encoding": codings})
        assert reply.body == plain.body
