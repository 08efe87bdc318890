"""From a webhook to the pending status, and from a report to the comment, on a real Gitea."""

import hmac
import json
import statistics
import time
from pathlib import Path
from typing import Any, Callable

from tests.bench.figures import show
from tests.forges.gitea import GITEA, Gitea
from tests.forges.project import Project, regression, row
from tests.service import Server, eventually
from tests.support import Repository

REVIEWS = 8
SECRET = "a-secret-for-the-bench"
HOME = "/repos/root/demo"


def open_reviews(gitea: Gitea, repository: Repository) -> list[str]:
    """Returns their heads. Gitea has no hook, so that the clock starts when the event is sent."""
    gitea.call("root", "POST", "/user/repos", {"name": "demo"})
    repository.commit({"sum.c": "old\n"})
    heads = []
    for number in range(REVIEWS):
        repository.git("checkout", "-q", "-b", f"branch-{number}", "main")
        heads.append(repository.commit({"sum.c": f"new {number}\n"}))

    repository.git("push", "-q", "--all", gitea.remote("root", "root/demo"))
    eventually(lambda: not gitea.call("root", "GET", HOME)["empty"])
    for number in range(REVIEWS):
        gitea.call("root", "POST", f"{HOME}/pulls",
                   {"head": f"branch-{number}", "base": "main", "title": "A change"})
    return heads


def send_event(server: Server, number: int) -> None:
    body = json.dumps({"action": "opened", "pull_request": {"number": number},
                       "repository": {"full_name": "root/demo"}}).encode()
    signature = hmac.new(SECRET.encode(), body, "sha256").hexdigest()
    headers = {"X-Gitea-Event": "pull_request", "X-Gitea-Signature": signature}
    server.nobody.call("POST", "/projects/demo/webhook", body, headers).expect(200)


def time_until(gitea: Gitea, path: str, act: Callable[[], Any]) -> float:
    start = time.perf_counter()
    act()
    eventually(lambda: len(gitea.call("root", "GET", f"{HOME}{path}")))
    return time.perf_counter() - start


def show_times(name: str, seconds: list[float]) -> None:
    show(f"{name}, median", statistics.median(seconds), "s", at_most=1)
    show(f"{name}, longest", max(seconds), "s", at_most=1)


def run(folder: Path) -> None:
    if not GITEA.exists():
        print("Gitea is not installed")
        return

    small, large = regression(line=1), regression(line=1)
    large["rows"] += [row(f"case {number}", number % 5) for number in range(10_000)]
    statuses, comments = [], []

    with Gitea(folder / "gitea") as gitea, Server(folder, "--workers", 0) as server:
        heads = open_reviews(gitea, Repository(folder / "repository"))
        time.sleep(2)  # Or the first poll would find them.
        server.add_project("demo", f"{gitea.url}/root/demo.git")
        demo = Project(server)
        demo.connect(kind="gitea", url=gitea.url, repository="root/demo", secret=SECRET,
                     token=gitea.token("root", "bench"), poll_seconds=900)

        for number, head in enumerate(heads, 1):
            demo.settle()
            statuses.append(time_until(gitea, f"/statuses/{head}",
                                       lambda: send_event(server, number)))
            lease, _ = demo.start()
            demo.settle()
            comments.append(time_until(gitea, f"/issues/{number}/comments",
                                       lambda: demo.end(lease, small if number % 2 else large)))

    show_times("webhook to pending status", statuses)
    show_times("report to comment", comments[0::2])
    show_times("report of 10,000 rows to comment", comments[1::2])
