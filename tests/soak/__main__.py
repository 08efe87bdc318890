"""make soak: half of the kills on each database."""

import argparse
import os
import random
import shutil
import tempfile
from pathlib import Path

from tests.postgres import Postgres
from tests.soak.storm import weather


def show(tally):
    kills = sum(count for name, count in tally.items() if name.startswith("kills of"))
    if kills % 10 == 0:
        print(f"  {kills} kills so far", flush=True)


def soak(name, postgres, seed, kills):
    folder = Path(tempfile.mkdtemp(prefix="tare-soak-"))
    print(f"On {name}, with logs in {folder} until it passes", flush=True)

    for what, count in sorted(weather(folder, postgres, seed, kills, show).items()):
        print(f"  {count:4} {what}", flush=True)
    shutil.rmtree(folder, ignore_errors=True)


parser = argparse.ArgumentParser()
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
parser.add_argument("--kills", type=int, default=200)
options = parser.parse_args()

for variable in [name for name in os.environ if name.startswith("TARE_")]:
    del os.environ[variable]

print(f"make soak SEED={options.seed} KILLS={options.kills}")
soak("SQLite", None, options.seed, options.kills // 2)
with Postgres() as server:
    soak("PostgreSQL", server, options.seed + 1, options.kills - options.kills // 2)
print("Every accepted revision has one report, and every review one comment.")
