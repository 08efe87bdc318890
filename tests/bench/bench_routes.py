"""Each route of the API, how soon work starts, and the server's memory."""

import re
import resource
import statistics
import subprocess
import time
from pathlib import Path
from typing import Callable

from tests.bench.figures import show
from tests.service import SIDES, Client, Server, new_lease
from tests.support import EXAMPLE, example_repository

ROUNDS = 200
WAITERS = 2000
KEY = "1" * 64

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


def rate(server: Server, path: str) -> float:
    """Requests a second under wrk, on 32 connections."""
    output = subprocess.check_output(
        ["wrk", "-t1", "-c32", "-d1s", "-H", f"Authorization: Bearer {server.admin.token}",
         server.url + ("" if path == "/healthz" else "/api/v1") + path], text=True)
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0])


def weigh_example(server: Server, folder: Path) -> object:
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
    show_median("PUT /leases/L", lambda i: leases.append(worker.take()))
    show_median("PUT /leases/L/renewal", put("renewal", None))
    show_median("GET /leases/L/patch", lambda i: worker.call("GET", f"{leases[i]}/patch"))
    show_median("PUT /leases/L/sides", put("sides", SIDES))
    show_median("PUT /leases/L/progress", put("progress", {"progress": "building the head"}))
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
    ]:
        show(f"GET {path}", rate(server, path), "a second")


def measure_waiting(server: Server) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    revision = server.admin.submit()
    waiters = [server.admin.begin("GET", f"{revision}?wait=600") for _ in range(WAITERS)]
    time.sleep(0.5)

    show(f"GET /revisions/1, while {WAITERS} wait", rate(server, "/revisions/1"), "a second")
    show(f"memory, while {WAITERS} wait", server.resident_megabytes(), "MB", at_most=60)

    start = time.perf_counter()
    server.admin.call("POST", f"{revision}/cancel").expect(200)
    assert all(waiter().json["state"] == "canceled" for waiter in waiters)
    show(f"answering {WAITERS} who wait", (time.perf_counter() - start) * 1000, "ms")

    time.sleep(3)
    show("memory, idle after they have left", server.resident_megabytes(), "MB", at_most=20)


def run(folder: Path) -> None:
    with Server(folder) as server:
        time.sleep(0.5)
        show("memory, idle after the start", server.resident_megabytes(), "MB", at_most=20)
        report = weigh_example(server, folder)
        time.sleep(3)
        show("memory, idle after a job", server.resident_megabytes(), "MB", at_most=20)

    (folder / "routes").mkdir()
    with Server(folder / "routes", "--workers", 0, "--lease", 3600) as server:
        server.add_project("demo", "/srv/demo")
        time_writes(server, report)
        time_handover(server.admin)
        rate_reads(server)
        measure_waiting(server)
