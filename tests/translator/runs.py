"""Builds test programs, and runs them natively, under the oracle and under the translator."""

import array
import json
import platform
import struct
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Sequence

import pytest

from tests.support import BUILD, TARE, Argument

HERE = Path(__file__).parent
TRANSLATOR = BUILD / "worker" / "translator" / "translator"

needs_translator = pytest.mark.skipif(platform.machine() != "x86_64", reason="only for x86-64")

BARE = ["-nostdlib", "-ffreestanding", "-fno-stack-protector"]
FIXED = ["-static", "-no-pie", "-fno-pie"]


@dataclass
class Run:
    status: int
    output: bytes
    instructions: int = field(default=0, compare=False)
    errors: str = field(default="", compare=False)


def build(source: Path, folder: Path, *flags: Argument, name: str = "") -> Path:
    program = folder / (name or source.stem)
    compiler = "g++" if source.suffix == ".cc" else "gcc"
    command = [compiler, "-O1", "-g", "-D_GNU_SOURCE", source, "-o", program, *flags]
    subprocess.run(list(map(str, command)), check=True)
    return program


def natively(*command: Argument, **options: Any) -> Run:
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=120, **options)
    status = done.returncode if done.returncode >= 0 else 128 - done.returncode
    return Run(status, done.stdout, errors=done.stderr.decode(errors="replace"))


def stepped(oracle: Path, *command: Argument) -> tuple[Run, Sequence[int]]:
    """Also gives the address of every instruction."""
    with tempfile.NamedTemporaryFile() as file:
        run = natively(oracle, file.name, *command)
        addresses = array.array("Q", file.read())

    run.instructions = len(addresses)
    return run, addresses


def directly(folder: Path, *arguments: Argument, **options: Any) -> tuple[Run, int, int]:
    """Without tare around it. Also gives the allocations and their bytes."""
    run = natively(TRANSLATOR, "--output", folder, *arguments, **options)

    with open(folder / "summary", "rb") as summary:
        run.instructions, allocations, size = struct.unpack("QQQ", summary.read(24))
    return run, allocations, size


def profiled_blocks(folder: Path) -> Iterator[tuple[int, int, int]]:
    """The offset, executions and instructions of each entry that a direct run left."""
    entries = struct.iter_unpack("QQII", (folder / "profile").read_bytes())

    for offset, executions, instructions, _ in entries:
        if instructions:
            yield offset, executions, instructions
        else:
            for _ in range(offset // struct.calcsize("QQII")):
                next(entries)


def translated(*command: Argument, flags: Sequence[Argument] = ("--quiet",), **options: Any) -> Run:
    """The count is 0 if there is none."""
    with tempfile.NamedTemporaryFile() as file:
        run = natively(TARE, "count", "--engine", "translator", "--json", file.name, *flags,
                       "--", *command, **options)
        text = Path(file.name).read_text()

    run.instructions = json.loads(text)["instructions"] if text else 0
    return run
