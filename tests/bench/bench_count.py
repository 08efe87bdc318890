"""`tare count` beside a native run, Cachegrind and Callgrind; and how well counts repeat."""

import json
import os
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from tests.bench.figures import show
from tests.support import SAMPLES, TARE

WORKLOADS = SAMPLES / "workloads"
PROGRAMS = Path(__file__).parent / "programs"
ROUNDS = 5
COUNT = [str(TARE), "count", "--engine", "translator"]

VALGRIND = {
    "Cachegrind": ["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"],
    "Callgrind": ["--tool=callgrind", "--callgrind-out-file=/dev/null"],
}

OWN_SETUP = f"""
    cat /usr/include/*.h /usr/include/linux/*.h | head -c 3000000 >headers.txt
    GOCACHE=$PWD/cache go build -o words-go {PROGRAMS}/words.go
    rustc -O -o words-rust {PROGRAMS}/words.rs
"""

OWN = {
    "perl": f"perl {PROGRAMS}/words.pl",
    "xz": "xz -6 -T1 -c headers.txt",
    "rust": "./words-rust",
    "go": "./words-go",
    "node": f"node {PROGRAMS}/words.js",
}

# Callgrind aborts on the signals by which Go takes a thread from a goroutine.
ENVIRONMENT = {**os.environ, "GODEBUG": "asyncpreemptoff=1"}

THREADED = ["go", "node"]
COMPILER = "cc1plus"


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float  # Never less than this script's own, which a child starts with.


def cost_of(command: Sequence[str], folder: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)

    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def best_in_turns(commands: Sequence[Sequence[str]], folder: Path, rounds: int) -> list[Cost]:
    turns = [[cost_of(command, folder) for command in commands] for _ in range(rounds)]
    return [min(costs) for costs in zip(*turns)]


def show_speed(title: str, programs: dict[str, str], folder: Path) -> None:
    slowdowns: list[float] = []
    quiet_slowdowns: list[float] = []
    gains: dict[str, list[float]] = {tool: [] for tool in VALGRIND}

    for name, line in programs.items():
        command = shlex.split(line)
        native, counted, quiet = best_in_turns(
            [command, [*COUNT, "--", *command], [*COUNT, "--quiet", "--", *command]],
            folder, ROUNDS)

        slowdowns.append(counted.seconds / native.seconds)
        quiet_slowdowns.append(quiet.seconds / native.seconds)
        limit: Optional[float] = None if name == COMPILER else 64
        show(f"{name}: against native ({native.seconds:.2f} s)", slowdowns[-1], "×", at_most=2.5)
        show(f"{name}: more memory", counted.megabytes - native.megabytes, "MB", at_most=limit)

        for tool, options in VALGRIND.items():
            try:
                slow = cost_of(["valgrind", *options, *command], folder)
            except subprocess.CalledProcessError:
                print(f"{name}: {tool} cannot run it, so it is left out of that mean", flush=True)
                continue

            gains[tool].append(slow.seconds / counted.seconds)
            show(f"{name}: faster than {tool}", gains[tool][-1], "×")

    mean = statistics.geometric_mean
    show(f"{title}: against native", mean(slowdowns), "×", at_most=1.5)
    show(f"{title}: against native, without the summary", mean(quiet_slowdowns), "×")
    show(f"{title}: faster than Cachegrind", mean(gains["Cachegrind"]), "×", at_least=9)
    show(f"{title}: faster than Callgrind", mean(gains["Callgrind"]), "×", at_least=30)


def spread_of(line: str, folder: Path) -> float:
    """From the least count to the greatest, in percent."""
    counts = []
    for _ in range(ROUNDS):
        cost_of([*COUNT, "--quiet", "--json", "count.json", "--", *shlex.split(line)], folder)
        counts.append(int(json.loads((folder / "count.json").read_text())["instructions"]))
    return 100 * (max(counts) - min(counts)) / min(counts)


def run(folder: Path) -> None:
    start, = best_in_turns([[*COUNT, "--", "/bin/true"]], folder, 50)
    show("tare count -- /bin/true", start.seconds * 1000, "ms", at_most=10)

    workloads: dict[str, str] = {}
    if WORKLOADS.is_dir():
        subprocess.run([WORKLOADS / "prepare", folder], check=True)
        rows = (WORKLOADS / "workloads.tsv").read_text().splitlines()
        workloads = dict(row.split("\t") for row in rows)
        show_speed("the workloads", workloads, folder)

    subprocess.run(["sh", "-ec", OWN_SETUP], cwd=folder, check=True)
    show_speed("other programs", OWN, folder)

    spreads = {name: spread_of(line, folder) for name, line in {**workloads, **OWN}.items()}
    for name in THREADED:
        show(f"{name}: spread of {ROUNDS} counts, with threads", spreads.pop(name), "%")
    show("single-threaded programs whose count varied", sum(map(bool, spreads.values())), "",
         at_most=0)
