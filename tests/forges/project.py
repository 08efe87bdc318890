"""A connected project as a test sees it, with the test in the worker's place."""

from typing import Any, Optional

from tests.service import Server, eventually, new_lease

SLOW_LINE = "for (i = 0; i < strlen(text); i++)"


def row(benchmark: str = "parse", percent: float = 0, **changes: Any) -> dict[str, Any]:
    status = "regressed" if percent > 0 else "improved" if percent < 0 else "unchanged"
    return {
        "benchmark": benchmark, "metric": "instructions", "unit": "count", "better": "lower",
        "decides": True, "base": 1_000_000, "head": 1_000_000 + 10_000 * percent,
        "percent": percent, "threshold": 0.2, "status": status, "reason": None, **changes,
    }


def regression(
    line: int = 10, file: str = "sum.c", benchmark: str = "parse", function: str = "sum",
    text: str = SLOW_LINE,
) -> dict[str, Any]:
    """A report that blames one added line."""
    return {
        "verdict": "regressed",
        "rows": [row(benchmark, 4), row("idle")],
        "blame": [{"benchmark": benchmark, "metric": "instructions", "function": function,
                   "file": file, "line": line, "side": "head", "delta": 39_000, "text": text}],
        "diff": [{"base": file, "head": file, "binary": False,
                  "hunks": [[{"origin": "+", "text": text, "head": line}]]}],
    }


UNCHANGED = {"verdict": "unchanged", "rows": [row(), row("idle")]}


class Project:
    """The server's project called demo."""

    def __init__(self, server: Server) -> None:
        self.server, self.admin = server, server.admin

    def connect(self, **settings: Any) -> Any:
        self.admin.call("PUT", "/projects/demo/review-system", settings).expect(200)
        return self.admin.get("/projects/demo/review-system?wait=60")

    def deliveries(self, state: str) -> list[Any]:
        return list(self.admin.get(f"/projects/demo/deliveries?state={state}")["deliveries"])

    def is_settled(self) -> bool:
        listed = self.admin.get("/projects/demo/deliveries?limit=30")["deliveries"]
        return all(one["ended_at"] or one["kind"] == "poll" for one in listed)

    def settle(self) -> None:
        """Waits until all has been delivered."""
        eventually(self.is_settled, pause=0.03)
        assert self.deliveries("failed") == []

    def review(self, key: str) -> Any:
        reply = self.admin.call("GET", f"/projects/demo/reviews/{key}")
        return None if reply.status == 404 else reply.json

    def latest(self, key: str) -> Any:
        return self.admin.get(f"/revisions/{self.review(key)['latest_revision']}")

    def has_job(self) -> bool:
        lease = new_lease()
        status = self.admin.call("PUT", lease).status
        self.admin.call("DELETE", lease).expect(204)
        return status == 200

    def start(self, measured: Optional[str] = None, base: str = "a" * 40) -> tuple[str, Any]:
        """Leases a job and finds its sides. Returns the lease's path and the job."""
        lease = new_lease()
        job = self.admin.call("PUT", f"{lease}?wait=60").expect(200)
        sides = {"base_commit": base, "base_tree": "b" * 40, "head_tree": "c" * 40,
                 "head_commit": measured or job["head"]}
        self.admin.call("PUT", f"{lease}/sides", sides).expect(204)
        return lease, job

    def end(self, lease: str, report: Any) -> None:
        self.admin.call("PUT", f"{lease}/outcome", {"report": report}).expect(204)

    def weigh(self, report: Any) -> Any:
        lease, job = self.start()
        self.end(lease, report)
        self.settle()
        return job
