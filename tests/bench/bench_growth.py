"""How CPU time and peak memory grow with each input: at its usual size, ten times that, and near
its limit. A figure is the cost's growth over the input's, so 1 is in proportion, and a fixed cost
makes it less. GROWTH=WORD picks the inputs whose name holds that word.
"""

import hmac
import json
import os
import re
import subprocess
import sys
import tempfile
import uuid
from functools import partial
from pathlib import Path
from typing import Any, Callable, NamedTuple

from tests.bench import growth_shapes as shapes
from tests.bench.figures import show
from tests.service import Server
from tests.support import TARE, Repository

TARGET = 2.5

# Less than these is noise.
LEAST_SECONDS, LEAST_MEGABYTES = 0.005, 4

# A child's peak memory starts at its parent's, so the parent must be small.
LAUNCHER = """\
import os, sys
_, _, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


Action = Callable[[], object]
Preparation = Callable[[Server, int], Action]


def cpu_seconds(process: Path) -> float:
    return sum(int(file.read_text().split()[0]) for file in process.glob("task/*/schedstat")) / 1e9


def peak_megabytes(process: Path) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())[0]) / 1e3


def on_server(prepare: Preparation, folder: Path, size: int) -> Cost:
    with Server(folder, "--workers", 0, "--lease", 3600) as server:
        server.add_project("demo", "/srv/demo.git")
        act = prepare(server, size)

        process = Path(f"/proc/{server.process.pid}")
        (process / "clear_refs").write_text("5")
        seconds, megabytes = cpu_seconds(process), peak_megabytes(process)
        act()
        return Cost(cpu_seconds(process) - seconds, peak_megabytes(process) - megabytes)


def compare(folder: Path, files: shapes.Files, patch: str) -> tuple[Cost, Any]:
    """With the report. The share of git and of sandboxes counts."""
    (repository := Repository(folder / "repository")).commit({"README": "", **files})
    (folder / "patch").write_text(patch)

    done = subprocess.run(
        [sys.executable, "-SIc", LAUNCHER, TARE, "compare", "--repo", repository.path, "--patch",
         folder / "patch", "--format", "json"], env={**os.environ, "XDG_CACHE_HOME": str(folder)},
        capture_output=True, text=True)
    *report, seconds, kilobytes = done.stdout.rsplit(maxsplit=2)
    assert report, done.stderr[-1000:]
    return Cost(float(seconds), int(kilobytes) / 1e3), json.loads(report[0])


def apply_patch(shape: Callable[[int], tuple[shapes.Files, str]], folder: Path, size: int) -> Cost:
    """With no tare.yml, `tare compare` ends once it has both trees."""
    cost, report = compare(folder, *shape(size))
    assert report["head"]["tree"] != report["base"]["tree"]
    return cost


def weigh_benchmarks(folder: Path, count: int) -> Cost:
    recipe = shapes.BENCHMARKS + shapes.lines("- {{name: b{0}, run: 'true {0}'}}\n", count)
    cost, report = compare(folder, {"tare.yml": recipe}, shapes.create("f"))
    assert len({row["benchmark"] for row in report["rows"]}) >= count
    return cost


def weigh_cases(folder: Path, count: int) -> Cost:
    files = {"tare.yml": "benchmarks: [{name: a, run: cat cases, harness: go}]",
             "cases": shapes.go(shapes.lines("BenchmarkA{0} 10 1{0}000 ns/op\n", count))}
    cost, report = compare(folder, files, shapes.create("f"))
    assert len(report["rows"]) >= count
    return cost


def submit_patch(shape: Callable[[int], Any], server: Server, size: int) -> Action:
    return partial(server.admin.submit, body=shape(size)[1].encode())


def set_recipe(shape: Callable[[int], str], server: Server, size: int) -> Action:
    return lambda: server.admin.call("PATCH", "/projects/demo", {"recipe": shape(size)}).expect(200)


def import_and_compare(kind: str, shape: Callable[[int], str], server: Server, size: int) -> Action:
    base, head, content = "a" * 40, "b" * 40, shape(size).encode()

    def act() -> None:
        for commit in (base, head):
            path = f"/projects/demo/results?from={kind}&commit={commit}"
            server.admin.call("POST", path, content).expect(201)
        assert server.admin.call(
            "GET", f"/projects/demo/compare?base={base}&head={head}").status == 200

    return act


def store_and_render(shape: Callable[[int], Any], server: Server, size: int) -> Action:
    revision, report = server.admin.submit(), shape(size)

    def act() -> None:
        server.admin.finish(report)
        for name in ("json", "text", "markdown", "junit", "csv"):
            assert server.admin.call("GET", f"{revision}/report?format={name}").status == 200

    return act


def write_and_read_log(chunks: int, text: str, server: Server) -> Action:
    revision, lease = server.admin.submit(), server.admin.take()

    def act() -> None:
        for _ in range(chunks):
            chunk = {"step": "building", "text": text}
            server.admin.call("PUT", f"{lease}/log/{uuid.uuid4()}", chunk).expect(204)
        assert len(server.admin.call("GET", f"{revision}/log?format=text").body) > chunks

    return act


def send_event(server: Server, commits: int) -> Action:
    """The review system is tare itself, which knows nothing of that."""
    system = {"kind": "github", "url": server.url, "repository": "a/b", "token": "t",
              "secret": "s"}
    server.admin.call("PUT", "/projects/demo/review-system", system).expect(200)
    server.admin.get("/projects/demo/review-system?wait=60")

    event = json.dumps({"ref": "refs/heads/main", "repository": {"full_name": "a/b"}, "commits": [
        {"id": f"{n:040}", "added": [f"f{n}"]} for n in range(commits)]}).encode()
    signature = hmac.new(b"s", event, "sha256").hexdigest()
    headers = {"X-GitHub-Event": "push", "X-Hub-Signature-256": f"sha256={signature}"}
    return lambda: server.nobody.call("POST", "/projects/demo/webhook", event, headers).expect(200)


def send_headers(server: Server, size: int) -> Action:
    headers = {"Accept-Encoding": ", " * (size // 2)}

    def act() -> None:
        for _ in range(50):
            assert server.nobody.call("GET", "/openapi.json", None, headers).status == 200

    return act


def fill_queue(server: Server, size: int) -> Action:
    return lambda: [server.admin.submit() for _ in range(size)]


def revise(server: Server, size: int) -> Action:
    return lambda: [server.admin.submit("review=one") for _ in range(size)]


def change_lock_file(folder: Path, packages: int) -> Cost:
    def lock(version: int) -> str:
        return shapes.lines(f'[[package]]\nname = "p{{}}"\nversion = "{version}.0.0"\n\n', packages)

    old, new = lock(1).splitlines(), lock(2).splitlines()
    patch = (f"--- a/Cargo.lock\n+++ b/Cargo.lock\n@@ -1,{len(old)} +1,{len(new)} @@\n"
             + "".join(f"-{line}\n" for line in old) + "".join(f"+{line}\n" for line in new))
    return apply_patch(lambda _: ({"Cargo.lock": lock(1)}, patch), folder, packages)


def show_growth(name: str, measure: Callable[[Path, int], Cost], usual: int, limit: int) -> None:
    if os.environ.get("GROWTH", "") not in name:
        return

    sizes, costs = [usual, 10 * usual, limit], []
    for size in sizes:
        with tempfile.TemporaryDirectory(prefix="tare-growth-") as folder:
            seconds, megabytes = measure(Path(folder), size)
        costs.append(Cost(max(seconds, LEAST_SECONDS), max(megabytes, LEAST_MEGABYTES)))

    print(f"{name}: " + "; ".join(f"{size:,}: {cost.seconds * 1e3:,.0f} ms, {cost.megabytes:.0f} MB"
                                  for size, cost in zip(sizes, costs)))
    for part, what in enumerate(("time", "memory")):
        steps = [costs[i + 1][part] / costs[i][part] * sizes[i] / sizes[i + 1] for i in (0, 1)]
        show(f"    {what}, the steeper step ({name})", max(steps), "×", at_most=TARGET)


def run(folder: Path) -> None:
    def served(name: str, prepare: Preparation, usual: int, limit: int) -> None:
        show_growth(name, partial(on_server, prepare), usual, limit)

    for name, (patch, *sizes) in shapes.PATCHES.items():
        served(f"submit, {name}", partial(submit_patch, patch), *sizes)
        show_growth(f"apply, {name}", partial(apply_patch, patch), *sizes)
    for name, (recipe, *sizes) in shapes.RECIPES.items():
        served(f"tare.yml, {name}", partial(set_recipe, recipe), *sizes)
    for name, (kind, results, *sizes) in shapes.RESULTS.items():
        served(f"import, {name}", partial(import_and_compare, kind, results), *sizes)
    for name, (report, *sizes) in shapes.REPORTS.items():
        served(f"report, {name}", partial(store_and_render, report), *sizes)

    served("log, chunks", lambda server, n: write_and_read_log(n, "line\n", server), 100, 10_000)
    served("log, escape sequences", lambda server, n: write_and_read_log(
        1, "\x1b[1;\x1b]" * n + "end\n", server), 4000, 400_000)
    served("webhook, commits", send_event, 1000, 300_000)
    served("request, bytes of headers", send_headers, 300, 30_000)
    served("queue, revisions", fill_queue, 100, 9900)
    served("queue, revisions of one review", revise, 100, 9900)
    show_growth("manifest, packages", change_lock_file, 1000, 140_000)
    show_growth("weigh, benchmarks", weigh_benchmarks, 10, 1000)
    show_growth("weigh, cases of a harness", weigh_cases, 100, 20_000)
