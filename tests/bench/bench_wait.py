"""The wait for a report whose base is known, against measuring the patch by hand."""

import json
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import yaml  # type: ignore[import]

from tests import known
from tests.bench.figures import show
from tests.service import Server
from tests.support import SAMPLES, Repository, sample_repository, tare

FILES = 100_000
STEPS_OF_THE_PROJECT = ["build", "count", "time"]


def by_hand(repository: Path, patch: Path, folder: Path) -> list[float]:
    """The seconds of a clean build, then of one Callgrind run of each benchmark."""
    shutil.copytree(repository, folder, symlinks=True)
    Repository(folder).git("apply", patch)
    recipe = yaml.safe_load((folder / "tare.yml").read_text())
    commands = [recipe["build"], *(f"valgrind --tool=callgrind {benchmark['run']}"
                                   for benchmark in recipe["benchmarks"])]

    times = []
    for command in commands:
        start = time.perf_counter()
        subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True,
                       env={"PATH": "/usr/bin:/bin"})
        times.append(time.perf_counter() - start)
    return times


def wait_for(server: Server, project: str, patch: Path) -> tuple[float, known.Report]:
    start = time.perf_counter()
    report = known.submit(server, project, patch)
    return time.perf_counter() - start, report


def is_one_file_change(patch: Path, answers: list[known.Answer]) -> bool:
    return (patch.read_text().count("\n+++ ") == 1
            and not any("failed" in answer["outcome"] for answer in answers))


def weigh_sample(server: Server, name: str, folder: Path) -> None:
    repository = sample_repository(name, folder / name).path
    server.add_project(name, repository)
    (words, _), *others = known.patches(name)
    patches = [patch for patch, answers in others if is_one_file_change(patch, answers)]

    # The patches cost the same by hand, and the first report makes the base known.
    build, *runs = by_hand(repository, patches[0], folder / f"{name}-by-hand")
    manual = build + sum(runs)
    show(f"{name}: by hand", manual, "s")
    wait, first = wait_for(server, name, words)
    show(f"{name}: the first report, with an empty cache", wait, "s")
    show("    its build, watched and filling the compiler cache",
         first["steps"]["build"] / 1e9 / build, "× plain")

    waits, reports = zip(*(wait_for(server, name, patch) for patch in patches))
    typical = statistics.median(waits)
    show(f"{name}: a one-file change, median of {len(waits)}", typical, "s")
    for step in reports[0]["steps"]:
        show(f"    {step}, mean", statistics.mean(r["steps"][step] for r in reports) / 1e9, "s")
    show("    sooner than by hand", manual / typical, "×", at_least=2)
    show("    the slowest, sooner than by hand", manual / max(waits), "×")

    wait = wait_for(server, name, words)[0]
    show(f"{name}: a documentation change", wait, "s")
    show("    sooner than by hand", manual / wait, "×", at_least=15)


def large_repository(path: Path) -> Repository:
    files = {f"part{number // 5000}/unit{number // 100}/file{number}.c": f"int v{number};\n" * 20
             for number in range(FILES)}
    files["main.c"] = "int main(void) { for (volatile int i = 0; i < 1000000; i++); }\n"
    files["tare.yml"] = "build: cc -g -o main main.c\nbenchmarks: [{name: spin, run: ./main}]\n"

    stream = "commit refs/heads/main\ncommitter t <t@example.invalid> 0 +0000\ndata 0\n"
    stream += "".join(f"M 644 inline {name}\ndata {len(text)}\n{text}\n"
                      for name, text in files.items())
    repository = Repository(path)
    subprocess.run(["git", "-C", path, "fast-import", "--quiet"], input=stream.encode(), check=True)
    repository.git("reset", "-q", "--hard")
    return repository


def show_own_share(name: str, wait: float, report: known.Report, is_target: bool = True) -> None:
    assert report["verdict"] == "regressed"
    others = sum(report["steps"].get(step, 0) for step in STEPS_OF_THE_PROJECT) / 1e9
    show(f"    {name}", wait - others, "s", at_most=3 if is_target else None)


def weigh_large(server: Server, folder: Path) -> None:
    repository = large_repository(folder / "large")
    server.add_project("large", repository.path)
    main = (repository.path / "main.c").read_text()
    print(f"tare's own share of a one-line patch in {FILES:,} files", flush=True)

    def submit(turns: int) -> tuple[float, known.Report]:
        patch = folder / "large.patch"
        patch.write_text(repository.patch({"main.c": main.replace("1000000", str(turns))}))
        return wait_for(server, "large", patch)

    def compare(turns: int) -> tuple[float, known.Report]:
        repository.write({"main.c": main.replace("1000000", str(turns))})
        start = time.perf_counter()
        done = tare("compare", "--repo", repository.path, "--cache", folder / "local",
                    "--format=json")
        return time.perf_counter() - start, json.loads(done.stdout)

    show_own_share("submit, with an empty cache and no mirror", *submit(2000000), is_target=False)
    show_own_share("submit, with the base known", *submit(3000000))
    repository.commit({"part0/unit0/file0.c": "int moved;\n"})
    show_own_share("submit, on a new base", *submit(4000000))
    show_own_share("compare, with an empty cache", *compare(2000000), is_target=False)
    show_own_share("compare, with the base known", *compare(3000000))


def time_to_start(server: Server, folder: Path) -> None:
    repository = Repository(folder / "small")
    repository.commit({"tare.yml": "benchmarks: [{name: idle, run: 'true'}]\n"})
    server.add_project("small", repository.path)
    patch = repository.patch({"README": "Words.\n"}).encode()

    started, applied = [], []
    for _ in range(11):
        start = time.perf_counter()
        revision = server.admin.submit(body=patch, project="small")
        while server.admin.get(revision)["state"] == "queued":
            time.sleep(0.001)
        started.append(time.perf_counter() - start)

        while not server.admin.get(revision)["tree"]:
            time.sleep(0.001)
        applied.append(time.perf_counter() - start)
        server.admin.get(f"{revision}?wait=60")

    show("from a submission until a worker has it, median", 1000 * statistics.median(started), "ms",
         at_most=50)
    show("    until the mirror is fetched and the patch applied",
         1000 * statistics.median(applied), "ms")


def run(folder: Path) -> None:
    with Server(folder, "--workers", 1) as server:
        time_to_start(server, folder)
        for name in known.PROJECTS if SAMPLES.is_dir() else []:
            weigh_sample(server, name, folder)
        weigh_large(server, folder)
