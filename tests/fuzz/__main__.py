"""`make fuzz`: runs libFuzzer on each target in turn, and keeps what it learns in build/fuzz."""

import os
import subprocess
import sys

from tests.fuzz.seeds import TARGETS, write_seeds
from tests.support import BUILD, SAMPLES

FOLDER = BUILD / "fuzz"

# GLib's own allocator would hide its memory from the sanitizer.
VARIABLES = {"G_SLICE": "always-malloc", "UBSAN_OPTIONS": "print_stacktrace=1"}


def fuzz(target: str, seconds: int) -> bool:
    corpus, log = FOLDER / "corpus" / target, FOLDER / f"{target}.log"
    write_seeds(target, corpus)
    samples = SAMPLES / "patches" if target == "patch" else SAMPLES / "imports" / target

    command = ["nice", "-n", "19", str(FOLDER / "guided"), f"-max_total_time={seconds}",
               "-max_len=8192", "-timeout=60", "-print_final_stats=1",
               f"-exact_artifact_path={FOLDER / target}.failed", str(corpus)]
    with log.open("w") as output:
        done = subprocess.run(command + ([str(samples)] if samples.is_dir() else []),
                              env={**os.environ, **VARIABLES, "FUZZ": target},
                              stdout=subprocess.DEVNULL, stderr=output)

    tries = log.read_text(errors="replace").partition("number_of_executed_units:")[2].split()[:1]
    outcome = f"FAILED, see {log}" if done.returncode else "ok"
    print(f"{target:18}{''.join(tries):>10} tries  {outcome}", flush=True)
    return done.returncode == 0


def main(seconds: str, *targets: str) -> int:
    if not set(targets) <= set(TARGETS):
        sys.exit(f"FUZZ takes any of: {' '.join(TARGETS)}")

    passed = [fuzz(target, int(seconds)) for target in targets or TARGETS]
    print(f"{passed.count(True)} passed, {passed.count(False)} failed")
    return 0 if all(passed) else 1


sys.exit(main(*sys.argv[1:]))
