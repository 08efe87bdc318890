"""Uploads of made-up numbers, for tests and benchmarks."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Mapping, Sequence
from urllib.parse import urlencode

from tests.service import Client, Reply


def sha(name: object) -> str:
    return hashlib.sha1(str(name).encode()).hexdigest()


def run_of(values: Mapping[str, Any], metric: str = "wall_time", **more: Any) -> bytes:
    """A file in tare's own format. A benchmark has one number, or a list of samples."""
    rows = [{"benchmark": name, "metric": metric,
             "samples": value if isinstance(value, list) else [value], **more}
            for name, value in values.items()]
    return json.dumps({"rows": rows}).encode()


@dataclass
class Project:
    """A project's results and history. A commit goes by any name, whose hash stands for it."""

    client: Client
    name: str = "demo"

    def call(self, method: str, route: str, body: Any = None, **query: Any) -> Reply:
        return self.client.call(method, f"/projects/{self.name}/{route}?{urlencode(query)}", body)

    def get(self, route: str, **query: Any) -> Any:
        return self.call("GET", route, **query).expect(200)

    def send(self, commit: object, body: bytes, format: str = "tare", **query: Any) -> Reply:
        return self.call("POST", "results", body, commit=sha(commit), **{"from": format}, **query)

    def upload(self, commit: object, values: Mapping[str, Any], **query: Any) -> Any:
        return self.send(commit, run_of(values), **query).expect(201)

    def upload_series(self, values: Sequence[float], start: int = 0, **query: Any) -> None:
        for commit, value in enumerate(values, start):
            self.upload(commit, {"parse": value}, **query)

    def compare(self, base: object, head: object, **query: Any) -> Any:
        return self.get("compare", base=sha(base), head=sha(head), **query)

    def values(self, benchmark: str = "parse", **query: Any) -> list[float]:
        points = self.get("history", benchmark=benchmark, **query)["points"]
        return [point["value"] for point in points]

    def changes(self, **query: Any) -> Any:
        """Once all results have been looked at."""
        listed = self.get("changes", wait=300, **query)
        assert not listed["pending"]
        return listed["changes"]
