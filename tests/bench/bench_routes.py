"""Each route of the API on both databases, how soon work starts, and the server's memory."""

import re
import resource
import statistics
import subprocess
import time
import uuid
from pathlib import Path
from typing import Any, Callable, Mapping

from tests.bench.figures import show
from tests.postgres import Postgres
from tests.service import SIDES, Client, Server, eventually, new_lease, whole_path
from tests.support import EXAMPLE, example_repository

ROUNDS = 100
WAITERS = 2000
CPU_TIME = "process_cpu_seconds_total"
KEY = "1" * 64

LOG_CHUNK = {"step": "building the head", "text": "cc -O2 -g -c -o words.o words.c\n" * 256}

RESULT = {
    "key": KEY, "tree": SIDES["base_tree"], "environment": "bench", "benchmark": "parse",
    "reusable": True, "samples": {"instructions": [1204311] * 5, "wall_time": [310_000] * 5},
}


def show_median(name: str, act: Callable[[int], object]) -> None:
    """One request at a time, each on a new connection, as a script would send them."""
    times = []
    for index in range(ROUNDS):
        start = time.perf_counter()
        act(index)
        times.append(time.perf_counter() - start)
    show(name, statistics.median(times) * 1000, "ms")


def rate(server: Server, path: str, *headers: str, seconds: int = 1) -> float:
    """Requests a second under wrk, on 32 connections."""
    output = subprocess.check_output(
        ["wrk", "-t1", "-c32", f"-d{seconds}s", "-H", f"Authorization: Bearer {server.admin.token}",
         *(f"-H{header}" for header in headers), server.url + whole_path(path)], text=True)
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0])


def weigh_example(server: Server, folder: Path) -> Any:
    server.add_project("example", example_repository(folder / "example").path)
    patch = min((EXAMPLE / "patches").iterdir()).read_bytes()
    revision = server.admin.submit(body=patch, project="example")

    assert server.admin.get(f"{revision}?wait=600")["state"] == "done"
    return server.admin.get(f"{revision}/report")


def time_writes(server: Server, report: object) -> None:
    admin, worker = server.admin, server.client("worker")
    leases: list[str] = []

    def put(part: str, body: object) -> Callable[[int], object]:
        return lambda i: worker.call("PUT", f"{leases[i]}/{part}", body).expect(204)

    show_median("POST /projects", lambda i: server.add_project(f"p{i}", "/srv/p"))
    show_median("PATCH /projects/P", lambda i: admin.call(
        "PATCH", f"/projects/p{i}", {"public": True}).expect(200))
    show_median("POST /projects/P/revisions, a patch", lambda i: admin.submit(f"review={i}"))
    show_median("POST /tokens", lambda i: admin.call("POST", "/tokens", {"role": "reader"}))
    show_median("PUT /leases/L", lambda i: leases.append(worker.take()))
    show_median("PUT /leases/L/renewal", put("renewal", None))
    show_median("GET /leases/L/patch", lambda i: worker.call("GET", f"{leases[i]}/patch"))
    show_median("PUT /leases/L/sides", put("sides", SIDES))
    show_median("PUT /leases/L/progress", put("progress", {"progress": "building the head"}))
    show_median("PUT /leases/L/log/CHUNK, 8 KB", put(f"log/{uuid.uuid4()}", LOG_CHUNK))
    show_median("PUT /leases/L/results/KEY", put(f"results/{KEY}", RESULT))
    show_median("GET /leases/L/results/KEY", lambda i: worker.get(f"{leases[i]}/results/{KEY}"))
    show_median("PUT /leases/L/outcome", put("outcome", {"report": report}))

    revisions: list[str] = []
    show_median("POST /projects/P/revisions, refs",
                lambda i: revisions.append(admin.submit(body={"head": "topic"})))
    leases[:] = [worker.take() for _ in revisions]
    show_median("DELETE /leases/L", lambda i: worker.call("DELETE", leases[i]).expect(204))
    show_median("POST /revisions/ID/cancel",
                lambda i: admin.call("POST", f"{revisions[i]}/cancel").expect(200))


def time_handover(admin: Client) -> None:
    times = []
    for _ in range(50):
        polled = admin.begin("PUT", f"{new_lease()}?wait=60")
        time.sleep(0.01)
        start = time.perf_counter()
        admin.submit()
        polled().expect(200)
        times.append(time.perf_counter() - start)
    show("from submitting to a waiting worker's lease", statistics.median(times) * 1000, "ms",
         at_most=20)


def rate_reads(server: Server) -> None:
    for path in [
        "/healthz", "/projects?limit=20", "/projects/demo", "/projects/demo/reviews?limit=20",
        "/projects/demo/reviews/1", "/projects/demo/revisions?limit=20",
        "/projects/demo/results?commit=aaaaaaa", "/revisions/1", "/revisions/1/patch",
        "/revisions/1/report", "/revisions/1/report?format=markdown",
        "/revisions/1/report?format=junit", "/revisions/1/report?format=csv", "/revisions/1/log",
        "/metrics",
    ]:
        show(f"GET {path}", rate(server, path), "a second")

    report = "/revisions/1/report"
    show(f"GET {report}, gzip", rate(server, report, "Accept-Encoding: gzip"), "a second")


def read_metric(server: Server, name: str) -> float:
    text = server.admin.call("GET", "/metrics").body.decode()
    return float(re.findall(rf"(?m)^{name} (\S+)", text)[0])


def measure_waiting(server: Server, report: Mapping[str, Any]) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    revision, lease = server.admin.submit(), server.admin.take()
    waiters = [server.admin.begin("GET", f"{revision}/report?wait=600") for _ in range(WAITERS)]
    eventually(lambda: read_metric(server, "tare_http_waiting_requests") == WAITERS)

    before = read_metric(server, CPU_TIME)
    reads = rate(server, "/revisions/1", seconds=3)
    show(f"GET /revisions/1, while {WAITERS} wait", reads, "a second",
         at_least=None if server.database else 20_000)
    spent = read_metric(server, CPU_TIME) - before
    show("the server's CPU time for each", spent / (3 * reads) * 1e6, "µs")
    show(f"memory, while {WAITERS} wait", server.resident_megabytes(), "MB", at_most=60)

    start = time.perf_counter()
    server.admin.call("PUT", f"{lease}/outcome", {"report": report}).expect(204)
    assert all(waiter().status == 200 for waiter in waiters)
    show(f"giving {WAITERS} who wait their report", (time.perf_counter() - start) * 1000, "ms")

    time.sleep(3)
    show("memory, idle after they have left", server.resident_megabytes(), "MB", at_most=20)


def measure_routes(folder: Path, report: Mapping[str, Any], variables: Mapping[str, str]) -> None:
    print(f"On {folder.name}")
    folder.mkdir()

    with Server(folder, "--workers", 0, "--lease", 3600, env=variables) as server:
        server.add_project("demo", "/srv/demo")
        time_writes(server, report)
        time_handover(server.admin)
        rate_reads(server)
        measure_waiting(server, report)


def run(folder: Path) -> None:
    with Server(folder) as server:
        time.sleep(0.5)
        show("memory, idle after the start", server.resident_megabytes(), "MB", at_most=20)
        report = weigh_example(server, folder)
        time.sleep(3)
        show("memory, idle after a job", server.resident_megabytes(), "MB", at_most=20)

    measure_routes(folder / "SQLite", report, {})
    with Postgres(synced=True) as postgres:
        measure_routes(folder / "PostgreSQL", report, {"TARE_DATABASE": postgres.new_database()})
