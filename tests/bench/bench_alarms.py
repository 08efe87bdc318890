"""False alarms: reports on seeded patches that change the binary but not its work."""

import contextlib
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

from tests import known
from tests.bench.figures import show
from tests.support import SAMPLES, Repository, example_repository, sample_repository, tare

REPORTS = 200

# Of every ten reports, and the files whose code those projects' benchmarks run.
TURNS = ["example"] * 6 + ["zlib"] * 3 + ["lua"]
SOURCES = {
    "example": ["words.c", "table.c"],
    "zlib": ["deflate.c", "inflate.c", "inffast.c", "adler32.c", "trees.c"],
    "lua": ["src/lvm.c", "src/lstring.c", "src/ltable.c", "src/lgc.c", "src/lapi.c"],
}

# Keeps a core busy, and the caches that the cores share.
LOAD = "data = bytearray(64 << 20)\nwhile True: bytes(data); sum(range(300000))"


def dead_weight(chance: random.Random) -> str:
    """Code and data that nothing uses, of a size that shifts all that follows it."""
    name = f"spare_{chance.randrange(10**9)}"
    stores = "".join(f"cells[{i}] = {i * i}; " for i in range(chance.randint(1, 90)))
    return chance.choice([
        "", f'const char {name}_text[] = "{"x" * chance.randint(1, 900)}";\n',
        f"long {name}_table[{chance.randint(1, 3000)}] = {{ 1 }};\n",
    ]) + f"void {name}(volatile int *cells) {{ {stores}}}\n"


def add_dead_weight(repository: Repository, name: str, chance: random.Random) -> None:
    """After the includes at the file's top, so that it comes before the code that runs."""
    repository.git("checkout", "-q", ".")
    text = (repository.path / name).read_text()
    include = re.search(r"^#include .*\n", text, re.MULTILINE)
    assert include
    repository.write({name: text[:include.end()] + dead_weight(chance) + text[include.end():]})


@contextlib.contextmanager
def load(is_wanted: bool) -> Iterator[None]:
    process = subprocess.Popen([sys.executable, "-c", LOAD]) if is_wanted else None
    try:
        yield
    finally:
        if process:
            process.kill()
            process.wait()


def weigh_half(repositories: dict[str, Repository], cache: Path, seed: int) -> list[known.Report]:
    chance = random.Random(seed)
    turns = [name for name in TURNS if name in repositories]
    reports = []

    for index in range(REPORTS // 2):
        name = turns[index % len(turns)]
        add_dead_weight(repositories[name], chance.choice(SOURCES[name]), chance)
        done = tare("compare", "--format", "json", "--cache", cache, cwd=repositories[name].path)
        reports.append(json.loads(done.stdout))
        if reports[-1]["verdict"] != "unchanged":
            print(name, [row for row in reports[-1]["rows"] if row["status"] != "unchanged"])
    return reports


def count_with(reports: list[known.Report], metric: str, statuses: list[str]) -> int:
    return sum(any(row["metric"] == metric and row["status"] in statuses for row in report["rows"])
               for report in reports)


def run(folder: Path) -> None:
    repositories = {"example": example_repository(folder / "example")}
    for name in known.PROJECTS if SAMPLES.is_dir() else []:
        repositories[name] = sample_repository(name, folder / name)

    reports = []
    for is_loaded in (False, True):
        with load(is_loaded):
            reports += weigh_half(repositories, folder / "cache", seed=is_loaded)

    show(f"of {REPORTS} reports, not unchanged",
         sum(report["verdict"] != "unchanged" for report in reports), "", at_most=2)
    show("    through instructions",
         count_with(reports, "instructions", ["regressed", "improved", "noisy"]), "", at_most=0)
    show("with a time that moved by layout alone, and did not decide",
         count_with([report for report in reports if report["verdict"] == "unchanged"],
                    "wall_time", ["regressed", "improved"]), "")
