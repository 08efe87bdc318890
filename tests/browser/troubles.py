"""A server without workers, in the states that the example project never reaches."""

import contextlib

from tests.forges.fixtures import connect
from tests.forges.github import GitHub
from tests.forges.project import regression
from tests.forges.stand_in import require
from tests.service import Server, eventually
from tests.uploads import Project


def expire_a_report(server):
    revision = server.admin.submit("review=old")
    report = {**regression(), "base": {"commit": "a" * 40}, "head": {"tree": "c" * 40}}
    server.admin.finish(LISTS | report)
    server.sql("UPDATE revisions SET ended_at = '2020-01-01T00:00:00.000Z'")
    return revision


def refuse_comments(request):
    require(not (request.method == "POST" and request.path.endswith("/comments")), 422,
            "Validation <b>Failed</b>")


LISTS = {name: [] for name in ["failures", "functions", "loops", "cpus", "calls", "unexecuted",
                               "inputs", "notes", "manifests", "variants", "skipped_groups"]}


@contextlib.contextmanager
def set_troubles(folder):
    folder.mkdir()
    with Server(folder, "--workers", 0) as first:
        first.add_project("demo", "/srv/demo.git")
        expired = expire_a_report(first)
        first.admin.call("DELETE", "/workers/unnamed").expect(204)

    with Server(folder, "--workers", 0) as server, GitHub() as forge:
        server.add_project("fresh", "/srv/fresh.git")
        Project(server.admin).upload_series([1000 + 8 * n + n * 7 % 5 for n in range(60)])
        eventually(lambda: server.admin.get(f"{expired}/report").get("expired_at"))

        demo = connect(server, forge)
        forge.before = refuse_comments
        forge.push("theirs", author="bob")
        eventually(lambda: demo.deliveries("failed"))
        yield {"url": server.url, "token": server.admin.token, "expired": expired,
               "held": f"/revisions/{demo.latest('1')['id']}", "forge": forge.settings}
