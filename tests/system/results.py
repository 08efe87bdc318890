"""Reads other tools' results through core/formats."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from tests.support import BUILD


class Refused(Exception):
    pass


class Results(dict):
    """Measurements by (benchmark, metric)."""

    def __init__(self, parsed):
        super().__init__({(r["benchmark"], r["metric"]): r for r in parsed["measurements"]})
        self.failed = parsed["failed"]

    def medians(self, metric="wall_time"):
        return {b: statistics.median(r["samples"]) for (b, m), r in self.items() if m == metric}


def read(format, *contents):
    """One content is a file; two are a harness's stdout and stderr."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, str(i)) for i in range(len(contents))]
        for file, content in zip(files, contents):
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        done = subprocess.run(
            [BUILD / "tests" / "programs" / "read_results", format, *files],
            capture_output=True, errors="replace",
        )
    if done.returncode == 2:
        raise Refused(done.stderr)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return Results(json.loads(done.stdout))
