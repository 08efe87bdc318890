"""A tiny project for tests: a program that loops as often as a header says."""

import json

from tests.support import UNTIMED, tare

MAIN = """\
#include <stdlib.h>
#include "turns.h"

__attribute__((noinline)) void spin(long turns)
{
    for (volatile long i = 0; i < turns; i++)
        continue;
}

int main(int argc, char **argv)
{
    spin(argc > 1 ? atol(argv[1]) : TURNS);
    return 0;
}
"""

BUILD = "cc -O1 -g -c main.c && cc -o main main.o"


def recipe(run="./main", build=BUILD, timed=False, **more):
    """A tare.yml with one benchmark, 'spin', unless `benchmarks` lists others.

    Time has its usual thresholds only if it is `timed`."""
    content = {"build": build, "benchmarks": [{"name": "spin", "run": run}], **more}
    if not timed:
        content["thresholds"] = {**UNTIMED, **more.get("thresholds", {})}
    return {"tare.yml": json.dumps(content, indent=1)}


def turns(count):
    return {"turns.h": f"#define TURNS {count}\n"}


FILES = {"main.c": MAIN, "README": "Spins.\n", **turns(1_000_000), **recipe()}

STATUS = {"unchanged": 0, "improved": 0, "regressed": 1, "inconclusive": 3}


def compare(repository, *options, **keywords):
    """The report on the work tree, unless the options name another change."""
    done = tare("compare", "--repo", repository.path, "--format", "json", *options, **keywords)
    assert done.stdout, done.stderr

    report = json.loads(done.stdout)
    assert done.returncode == STATUS[report["verdict"]]
    report["progress"] = done.stderr
    return report


def row(report, benchmark="spin", metric="instructions"):
    [found] = [r for r in report["rows"] if (r["benchmark"], r["metric"]) == (benchmark, metric)]
    return found
