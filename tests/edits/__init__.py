"""Seeded random projects and edits, on which a report that reuses must equal a fresh one."""

import json
import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from tests.support import UNTIMED, Repository, tare

NAMES = "abcd"
WAYS = ["read", "read", "stat", "lstat", "access", "list", "readlink", "cd", "at",
        "append", "remove", "move", "symlink"]

# More than tare checks out whole for each side.
FILLER = {f"filler/{number // 100}/{number}": "" for number in range(3100)}


def build_probe(folder: Path) -> Path:
    source = Path(__file__).parent / "probe.c"
    subprocess.run(["cc", "-O1", "-D_GNU_SOURCE", "-o", folder / "probe", source], check=True)
    return folder / "probe"


class Project:
    """Its random files lie under t/t/t, far enough from the others for paths with dots."""

    def __init__(self, path: Path, probe: Path, seed: int, is_large: bool) -> None:
        self.luck = random.Random(seed)
        self.repository = Repository(path / "repository")
        self.cache = path / "cache"
        self.root = self.repository.path / "t/t/t"
        self.root.mkdir(parents=True)

        for _ in range(14):
            self.add()
        shutil.copy(probe, self.repository.path)
        self.repository.commit({**(FILLER if is_large else {}), "t/t/t/.keep": "",
                                "value.c": self.source(), "Makefile": self.makefile(),
                                "tare.yml": self.recipe()})

    def path(self, dots: bool = True) -> str:
        parts = [self.luck.choice(NAMES) for _ in range(self.luck.choice([1, 1, 2, 2, 3]))]
        if dots and self.luck.random() < 0.25:
            parts.insert(self.luck.randint(1, len(parts)), self.luck.choice(["..", "."]))
        return "/".join(parts)

    def probe(self, looks: int) -> str:
        words = [f"{self.luck.choice(WAYS)} {self.path()}" for _ in range(looks)]
        return f"./probe cd t/t/t {' '.join(words)}"

    def makefile(self) -> str:
        wildcard = f"$(sort $(wildcard t/t/t/{self.luck.choice(NAMES)}/*))"
        return ("all:\n\tcc $(FOLDERS) -c value.c || : >value.o\n"
                f"\t(cat first value.o; echo {wildcard}; {self.probe(3)}) | cksum >built\n")

    def source(self) -> str:
        """C whose value follows from which files are found, and where."""
        words = "".join(f"#define {'x' * size} +{size}\n#define {'X' * size} +{size}0\n"
                        for size in range(1, 12))
        includes = "".join(f"#if __has_include(<{name}>)\n*3\n#include <{name}>\n#endif\n"
                           for name in [self.path(dots=False) for _ in range(3)])
        return f"{words}int value = 1\n{includes};\n"

    def build(self) -> str:
        """In two stages."""
        folders = " ".join(f"-It/t/t/{name}" for name in [*self.luck.sample(NAMES, 2), "."])
        return f"{self.probe(1)} >first && make FOLDERS='{folders}'"

    def recipe(self) -> str:
        benchmarks = [
            {"name": "built", "run": "./probe read built"},
            {"name": "set up", "setup": f"{self.probe(3)} >made", "run": "./probe read made"},
            {"name": "few", "run": self.probe(3)},
            {"name": "many", "run": self.probe(9)},
        ]
        return json.dumps({"build": self.build(), "benchmarks": benchmarks, "thresholds": UNTIMED})

    def clear(self, path: str) -> Path:
        """Removes all that is in the way of a new entry."""
        place = self.root
        for name in path.split("/"):
            if place.is_symlink() or place.is_file():
                place.unlink()
            place.mkdir(exist_ok=True)
            place /= name
        remove(place)
        return place

    def add(self) -> None:
        place = self.clear(self.path(dots=False))
        if self.luck.random() < 0.3:
            place.symlink_to(self.luck.choice(["", "", "../", "/tare/src/t/t/t/"]) + self.path())
        else:
            place.write_text("x" * self.luck.randint(1, 3))

    def edit(self) -> None:
        entries = sorted(Path(folder, name) for folder, folders, files in os.walk(self.root)
                         for name in folders + files if name != ".keep")
        kind = self.luck.choice(["content", "size", "mode", "add", "delete", "rename"])
        if kind in ("content", "size", "mode"):
            entries = [entry for entry in entries if not entry.is_symlink() and entry.is_file()]
        if kind == "add" or not entries:
            return self.add()

        entry = self.luck.choice(entries)
        if kind == "content":
            entry.write_text(entry.read_text().swapcase())
        elif kind == "size":
            entry.write_text(entry.read_text() + "x")
        elif kind == "mode":
            entry.chmod(entry.stat().st_mode ^ 0o111)
        elif kind == "delete":
            remove(entry)
        else:
            entry.rename(self.root / "moving")
            (self.root / "moving").rename(self.clear(self.path(dots=False)))

    def compare(self, *options: str) -> dict[str, Any]:
        done = tare("compare", "--repo", self.repository.path, "--cache", self.cache,
                    "--format", "json", *options)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return dict(json.loads(done.stdout))

    def try_an_edit(self) -> Counter[str]:
        """Tallies the rows and builds that were reused, and the rows that went wrong."""
        for _ in range(self.luck.choice([1, 1, 2, 3])):
            self.edit()
        quick, fresh = self.compare(), self.compare("--fresh")

        tally = Counter(edits=1, reused_builds=int(quick["head"]["build_reused"]))
        for ours, right in zip(counts(quick), counts(fresh), strict=True):
            tally.update(rows=1, reused_rows=int(ours["reused"]),
                         changed_rows=int(right["base"] != right["head"]),
                         wrong_rows=int(any(ours[key] != right[key] for key in ("base", "head"))))

        if self.luck.random() < 0.3:
            self.repository.commit({})
        self.repository.git("reset", "-q", "--hard")
        self.repository.git("clean", "-qfd")
        return tally


def counts(report: dict[str, Any]) -> list[dict[str, Any]]:
    return [row for row in report["rows"] if row["metric"] == "instructions"]


def remove(place: Path) -> None:
    if place.is_symlink() or place.is_file():
        place.unlink()
    elif place.exists():
        shutil.rmtree(place)
