"""What fetched files, submodules and a lock file add to a report whose base is known."""

import json
import time
from pathlib import Path
from typing import Callable, Mapping

from tests.bench.figures import show
from tests.support import Repository, tare

RECIPE = "build: cat README\nbenchmarks: [{name: list, run: ls /usr/bin}]\n"
FETCH = "fetch: mkdir node_modules && cd node_modules && seq -f %g.js 20000 | xargs touch\n"
SUBMODULES = 20


def wait(repository: Repository, edits: Callable[[int], Mapping[str, str]]) -> float:
    """The shortest of three reports, after the one that fills the cache."""
    waits = []
    for turn in range(4):
        repository.write({"README": str(turn), **edits(turn)})
        start = time.perf_counter()
        done = tare("compare", "--cache", repository.path.parent / "cache", cwd=repository.path)
        waits.append(time.perf_counter() - start)
        assert done.returncode == 0, done.stdout + done.stderr
    return min(waits[1:])


def project(path: Path, files: Mapping[str, str]) -> Repository:
    repository = Repository(path)
    repository.commit({"README": "", "tare.yml": RECIPE, **files})
    return repository


def with_submodules(folder: Path) -> Repository:
    library = Repository(folder / "library")
    library.commit({f"{number}.c": str(number) for number in range(20)})

    repository = project(folder / "submodules", {})
    for number in range(SUBMODULES):
        repository.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", "../library",
                       f"lib{number}")
    repository.commit({})
    return repository


def lock(version: int) -> dict[str, str]:
    packages = {f"node_modules/p{number}": {"version": f"{version}.0.0", "integrity": "x" * 90}
                for number in range(5000)}
    return {"package-lock.json": json.dumps({"packages": packages}, indent=2)}


def run(folder: Path) -> None:
    plain = wait(project(folder / "plain", {}), lambda turn: {})
    show("a report on a project with none of these", plain, "s")

    for name, repository, edits in [
        ("20,000 fetched files", project(folder / "fetch", {"tare.yml": FETCH + RECIPE}), None),
        (f"{SUBMODULES} submodules", with_submodules(folder), None),
        ("5,000 packages that move", project(folder / "lock", lock(9)), lock),
    ]:
        ratio = wait(repository, edits or (lambda turn: {})) / plain
        show(f"with {name}", ratio, "× that", at_most=3)
