"""How many jobs the queue hands out and takes back, and what waiting workers cost.

The workers are simulated: each takes a job and reports at once. One whose server dies sends the
same request to the next, as a real one does through a load balancer.
"""

import asyncio
import contextlib
import json
import os
import resource
import signal
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any, Optional

from tests.bench.figures import show
from tests.postgres import Postgres
from tests.service import Server, new_lease

JOBS, WORKERS, IDLE_WORKERS, PROJECTS = 20_000, 200, 1_000, 10
KEY = {"TARE_SECRET_KEY": "a key that the servers share"}


class Caller:
    """One connection at a time, to the first server that answers."""

    def __init__(self, servers: list[Server], first: int) -> None:
        self.servers, self.index = servers, first
        self.streams: Optional[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = None

    async def exchange(self, request: bytes) -> tuple[int, bytes]:
        port = self.servers[self.index % len(self.servers)].port
        reader, writer = self.streams = self.streams or await asyncio.open_connection(
            "127.0.0.1", port)

        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        size = head.partition(b"Content-Length: ")[2].partition(b"\r")[0]
        return int(head[9:12]), await reader.readexactly(int(size or 0))

    async def call(self, method: str, path: str, body: Any = None) -> Any:
        content = json.dumps(body) if body else ""
        request = (f"{method} /api/v1{path} HTTP/1.1\r\nHost: tare\r\n"
                   f"Authorization: Bearer {self.servers[0].admin.token}\r\n"
                   f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
                   f"{content}").encode()
        while True:
            try:
                status, reply = await self.exchange(request)
            except (OSError, asyncio.IncompleteReadError):
                self.close()
                self.index += 1
                continue

            assert status < 300, reply
            return json.loads(reply) if reply else None

    async def submit(self, number: int) -> None:
        await self.call("POST", f"/projects/p{number % PROJECTS}/revisions", {"head": "topic"})

    async def work(self, name: str, wait: int = 0) -> Optional[int]:
        """Does one job, and returns its revision."""
        lease = new_lease()
        job = await self.call("PUT", f"{lease}?worker={name}&wait={wait}")
        if not job:
            return None

        self.started = time.monotonic()
        await self.call("PUT", f"{lease}/outcome", {"report": {"verdict": "unchanged", "rows": []}})
        return int(job["revision"])

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None


async def fill(servers: list[Server], jobs: int) -> None:
    async def submit(first: int) -> None:
        with contextlib.closing(Caller(servers, first)) as caller:
            for number in range(first, jobs, 4):
                await caller.submit(number)

    await asyncio.gather(*map(submit, range(4)))


async def drain(servers: list[Server], jobs: int) -> Counter[int]:
    """How often each revision was done. The second server is killed half way."""
    done: Counter[int] = Counter()

    async def work(number: int) -> None:
        with contextlib.closing(Caller(servers, number)) as caller:
            while revision := await caller.work(f"worker-{number}"):
                done[revision] += 1
                if len(done) == jobs // 2 and len(servers) > 1:
                    servers[1].stop(signal.SIGKILL)

    await asyncio.gather(*map(work, range(WORKERS)))
    return done


async def time_starts(servers: list[Server]) -> list[float]:
    """The seconds from a submission to its start, while a crowd of workers waits."""
    starts: asyncio.Queue[float] = asyncio.Queue()

    async def work(number: int) -> None:
        with contextlib.closing(Caller(servers, number)) as caller:
            while await caller.work(f"idle-{number}", wait=600):
                starts.put_nowait(caller.started)

    crowd = [asyncio.create_task(work(number)) for number in range(IDLE_WORKERS)]
    waits = []
    with contextlib.closing(Caller(servers, 0)) as caller:
        while not (await caller.call("GET", f"/workers?limit={IDLE_WORKERS - 1}"))["next"]:
            await asyncio.sleep(0.1)

        for number in range(100):
            before = time.monotonic()
            await caller.submit(number)
            waits.append(await starts.get() - before)

    for task in crowd:
        task.cancel()
    return waits


def busy_seconds() -> float:
    """Of the whole machine: servers, database and simulated workers."""
    ticks = [int(word) for word in Path("/proc/stat").read_text().split()[1:8]]
    return (sum(ticks) - ticks[3] - ticks[4]) / os.sysconf("SC_CLK_TCK")


def measure_jobs(name: str, servers: list[Server], jobs: int, target: Optional[int]) -> None:
    start = time.monotonic()
    asyncio.run(fill(servers, jobs))
    show(f"{name}: submissions", jobs / (time.monotonic() - start), "/s")

    start, busy = time.monotonic(), busy_seconds()
    done = asyncio.run(drain(servers, jobs))
    show(f"{name}: {jobs:,} jobs by {WORKERS} workers", jobs / (time.monotonic() - start), "/s",
         at_least=target)
    show(f"{name}: CPU time for a job, in all", (busy_seconds() - busy) / jobs * 1e3, "ms")

    stray = servers[0].sql("SELECT count(*) FROM jobs WHERE state <> 'ended' OR lost_attempts > 0"
                           " OR NOT EXISTS (SELECT 1 FROM reports"
                           "                WHERE reports.revision_id = jobs.revision_id)")
    show(f"{name}: jobs not done exactly once",
         int(stray) + jobs - list(done.values()).count(1), "", at_most=0)


def measure(name: str, folder: Path, count: int, jobs: int, variables: dict[str, str]) -> None:
    with contextlib.ExitStack() as stack:
        servers = []
        for number in range(count):
            (own := folder / f"{name}-{number}").mkdir()
            servers.append(stack.enter_context(Server(own, "--workers", 0, env=variables)))
        for number in range(PROJECTS):
            servers[0].add_project(f"p{number}", "/srv/absent")

        waits = asyncio.run(time_starts(servers))
        show(f"{name}: submission to start, {IDLE_WORKERS:,} workers waiting",
             statistics.median(waits) * 1e3, "ms", at_most=50)
        show(f"{name}: a server's memory then", servers[0].resident_megabytes(), "MB")

        measure_jobs(name, servers, jobs, 300 if count > 1 else None)


def run(folder: Path) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    measure("SQLite", folder, 1, JOBS // 4, {})
    with Postgres(synced=True) as postgres:
        measure("PostgreSQL", folder, 2, JOBS, KEY | {"TARE_DATABASE": postgres.url})
        show("PostgreSQL: transactions begun again, for each job",
             postgres.log.count("could not serialize") / JOBS, "")
