"""Explaining a benchmark in a large program: the compiler, on a file that the patch grows."""

import json
import os
import subprocess
from pathlib import Path

from tests.bench.figures import show
from tests.support import TARE, Repository

SOURCE = """\
#include <map>
#include <sstream>
#include <string>
#include <vector>

std::string join(const std::vector<std::string> &words)
{
    std::map<std::string, int> seen;
    std::ostringstream text;
    for (const auto &word : words)
        text << word << ++seen[word];
    return text.str();
}
"""

MORE = "int first(std::map<long, std::vector<int>> &rows) { return rows[1].at(0); }\n"

RECIPE = """\
benchmarks:
  - name: cc1plus
    run: g++ -O2 -S unit.cc -o /dev/null
"""


def run(folder: Path) -> None:
    repository = Repository(folder / "compiler")
    repository.commit({"unit.cc": SOURCE, "tare.yml": RECIPE})
    repository.write({"unit.cc": SOURCE + MORE})

    command = [str(TARE), "compare", "--format", "json", "--cache", str(folder / "cache")]
    process = subprocess.Popen(command, cwd=repository.path, stdout=subprocess.PIPE,
                               stderr=subprocess.DEVNULL)
    assert process.stdout
    report = json.load(process.stdout)
    usage = os.wait4(process.pid, 0)[2]
    assert report["verdict"] == "regressed" and report["calls"], report["reason"]

    show("instructions", report["rows"][0]["head"] / 1e6, "million")
    for step, spent in report["steps"].items():
        show(step, spent / 1e9, "s", at_most=10 if step == "explain" else None)
    show("peak memory of tare or any of its processes", usage.ru_maxrss / 1024, "MB", at_most=1000)
