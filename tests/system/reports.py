"""Reports as a worker would send them, for tests of what becomes of one."""

from typing import Any

from tests.service import Server


def row(benchmark: str, status: str, **more: Any) -> dict[str, Any]:
    percent = {"regressed": 50.0, "improved": -50.0, "unchanged": 0.0}.get(status)
    return {"benchmark": benchmark, "metric": "instructions", "unit": "count", "better": "lower",
            "decides": True, "base": 1000, "head": 1000 + int(10 * (percent or 0)),
            "percent": percent, "threshold": 0.2, "status": status, "reason": None, **more}


def report(verdict: str, *rows: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"verdict": verdict, "reason": None, "rows": list(rows), **more}


REGRESSED = report("regressed", row("parse", "regressed"), row("print", "unchanged"))
UNCHANGED = report("unchanged", row("parse", "unchanged"))


def add_report(server: Server, content: dict[str, Any], query: str = "") -> str:
    """Returns the path of a revision that ended with it."""
    revision = server.admin.submit(query)
    server.admin.finish(content)
    return revision
