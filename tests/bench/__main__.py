"""Runs each bench_NAME.py here, or those named. A missed target makes the exit status 1."""

import importlib
import sys
import tempfile
from pathlib import Path

from tests.bench import figures

known = sorted(file.stem[len("bench_"):] for file in Path(__file__).parent.glob("bench_*.py"))

for name in sys.argv[1:] or known:
    if name not in known:
        sys.exit(f"no benchmark '{name}'; there are: {', '.join(known)}")

    print(f"\n# {name}", flush=True)
    with tempfile.TemporaryDirectory(prefix="tare-bench-") as folder:
        importlib.import_module(f"tests.bench.bench_{name}").run(Path(folder))

print(f"\n{len(figures.missed)} targets missed", *figures.missed, sep="\n  ")
sys.exit(1 if figures.missed else 0)
