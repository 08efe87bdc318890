"""Each target's first inputs.

In a file of seeds/, a line "%%%%" ends one; ␀, ␍ and ␛ stand for those bytes. The last line break
of each is left out.
"""

import re
import struct
import tempfile
from pathlib import Path
from typing import Iterator

from tests.support import EXAMPLE, ROOT
from tests.translator.runs import BARE, FIXED, TRANSLATOR, build, directly

HERE = Path(__file__).parent
TARGETS: list[str] = re.findall(r'\{ "([\w-]+)", try_', (HERE / "targets.c").read_text())
LINKAGES = [[*FIXED, "-gdwarf-4"], ["-pie", "-Wl,--no-as-needed", "-lc"]]


def entry(offset: int, executions: int, instructions: int) -> bytes:
    return struct.pack("<QQII", offset, executions, instructions, 1)


def profile() -> bytes:
    name = entry(24, 0, 0) + b"/tare/src/words".ljust(24, b"\0")
    calls = [entry(64, 9, 2**32 - 1) + entry(32, back, 2**32 - 1) for back in (0, 1)]
    return name + entry(64, 1000, 5) + b"".join(calls)


def cells() -> bytes:
    packed = struct.pack("<BBd BBdIffI", 0, 0, 1.5, 5, 7, 2.0, 3, 0.5, 0.1, 77)
    return packed + struct.pack("<3d", 1, 2, 3).ljust(len(packed), b"\0")


def message(text: bytes, more: bytes) -> bytes:
    return struct.pack("<QQ", len(text), len(more)) + text + more


def renamed(recorded: bytes) -> bytes:
    """A profile's entries for its program, under a name that is the same every time."""
    entries = struct.iter_unpack("<QQII", recorded)
    kept = entry(24, 0, 0) + b"/tare/src/program".ljust(24, b"\0")

    for offset, executions, instructions, _ in entries:
        if instructions:
            kept += entry(offset, executions, instructions)
        else:
            for _ in range(offset // 24):
                next(entries)
    return kept


def build_program(folder: Path, *flags: str) -> Path:
    return build(HERE / "seeds" / "program.c", folder, *BARE, *flags, "-O2",
                 f"-fdebug-prefix-map={Path.cwd()}=/tare/src",
                 f"-fdebug-prefix-map={HERE / 'seeds'}=/tare/src",
                 "-Wl,-z,noseparate-code,-z,norelro")


def plain_program(folder: Path, flags: list[str]) -> bytes:
    return build_program(folder, *flags).read_bytes()


def profiled_program(folder: Path, flags: list[str]) -> bytes:
    """With no dynamic linker, whose profile would be many times the size."""
    program = build_program(folder, *flags, "-Wl,--no-dynamic-linker")
    directly(folder, "--calls", "--", program)
    return renamed((folder / "profile").read_bytes()) + program.read_bytes()


def built_seeds(target: str) -> Iterator[bytes]:
    """The program is for x86-64, as the translator is."""
    make = {"elf": plain_program, "binary": profiled_program}.get(target)
    if not make:
        return

    for flags in LINKAGES:
        with tempfile.TemporaryDirectory() as folder:
            yield make(Path(folder), flags) if TRANSLATOR.exists() else b""


MADE = {
    "wire": [message(b'{"call": "paper"}', b"") + message(b'{"answer": []}', b"more")],
    "profile": [profile()],
    "cells": [cells()],
    "patch": [file.read_bytes() for file in sorted(EXAMPLE.glob("patches/*"))],
    "recipe": [(folder / "tare.yml").read_bytes() for folder in (ROOT, EXAMPLE / "project")],
}


def write_seeds(target: str, folder: Path) -> list[Path]:
    seeds = [*MADE.get(target, []), *built_seeds(target)]
    written = HERE / "seeds" / f"{target}.txt"
    if written.exists():
        text = written.read_text().translate(str.maketrans("␀␍␛", "\0\r\033"))
        seeds += [seed.removesuffix("\n").encode() for seed in text.split("%%%%\n")]

    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"seed-{number}" for number in range(len(seeds))]
    for file, seed in zip(files, seeds):
        file.write_bytes(seed)
    return files
