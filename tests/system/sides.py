"""The sides that `tare compare` finds. With no tare.yml it builds nothing, and so is quick."""

import json

from tests.support import tare


def compare(repository, *options, patch=None, cwd=None, env=None):
    if patch is not None:
        file = repository.path.parent / "saved.patch"
        file.write_bytes(patch.encode() if isinstance(patch, str) else patch)
        options = (*options, "--patch", file)
    return tare("compare", "--format", "json", *options, cwd=cwd or repository.path, env=env)


def sides(repository, *options, **keywords):
    """The base's commit and the head's tree."""
    done = compare(repository, *options, **keywords)
    assert done.returncode == 3 and done.stdout, done.stderr
    report = json.loads(done.stdout)
    return report["base"]["commit"], report["head"]["tree"]


def refusal(repository, *options, **keywords):
    done = compare(repository, *options, **keywords)
    assert done.returncode == 2, done.stdout + done.stderr
    return done.stderr
