"""Each target's first inputs.

In a file of seeds/, a line "%%%%" ends one; ␀, ␍ and ␛ stand for those bytes. The last line break
of each is left out.
"""

import re
import struct
from pathlib import Path

from tests.support import EXAMPLE, ROOT

HERE = Path(__file__).parent
TARGETS: list[str] = re.findall(r'\{ "([\w-]+)", try_', (HERE / "targets.c").read_text())


def profile() -> bytes:
    def entry(offset: int, executions: int, instructions: int) -> bytes:
        return struct.pack("<QQII", offset, executions, instructions, 1)

    name = entry(24, 0, 0) + b"/tare/src/words".ljust(24, b"\0")
    calls = [entry(64, 9, 2**32 - 1) + entry(32, back, 2**32 - 1) for back in (0, 1)]
    return name + entry(64, 1000, 5) + b"".join(calls)


def cells() -> bytes:
    packed = struct.pack("<BBd BBdIffI", 0, 0, 1.5, 5, 7, 2.0, 3, 0.5, 0.1, 77)
    return packed + struct.pack("<3d", 1, 2, 3).ljust(len(packed), b"\0")


MADE = {
    "profile": [profile()],
    "cells": [cells()],
    "patch": [file.read_bytes() for file in sorted(EXAMPLE.glob("patches/*"))],
    "recipe": [(folder / "tare.yml").read_bytes() for folder in (ROOT, EXAMPLE / "project")],
}


def write_seeds(target: str, folder: Path) -> list[Path]:
    seeds, written = list(MADE.get(target, [])), HERE / "seeds" / f"{target}.txt"
    if written.exists():
        text = written.read_text().translate(str.maketrans("␀␍␛", "\0\r\033"))
        seeds += [seed.removesuffix("\n").encode() for seed in text.split("%%%%\n")]

    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"seed-{number}" for number in range(len(seeds))]
    for file, seed in zip(files, seeds):
        file.write_bytes(seed)
    return files
