"""Runs each test of the *.test.js files here, in one browser and on one set of real reports."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.browser.stage import set_stage

HERE = Path(__file__).parent
TESTS = [
    pytest.param(name, id=f"{file.name.split('.')[0]}: {name}")
    for file in sorted(HERE.glob("*.test.js"))
    for name in re.findall(r'^test\(\s*"(.*?)"', file.read_text(), re.MULTILINE)
]

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    with set_stage(tmp_path_factory.mktemp("browser")) as stage, subprocess.Popen(
        ["node", HERE / "driver.js", json.dumps(stage)],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", bufsize=1,
    ) as process:
        assert json.loads(process.stdout.readline()) == len(TESTS), "a test was not collected"
        yield process


@pytest.mark.parametrize("name", TESTS)
def test(driver, name):
    print(name, file=driver.stdin)
    if failure := json.loads(driver.stdout.readline()):
        pytest.fail(failure, pytrace=False)
