"""A report shows the same digits in a comment as on its page."""

import json
import random
import subprocess

import pytest

from tests.forges.project import row
from tests.support import ROOT

pytestmark = pytest.mark.sqlite_only

SCRIPT = """
import { formatPercent, formatThreshold, formatValue } from "./web/src/ui/format";
for (const row of ROWS)
  console.log(formatValue(row.base, row.unit), formatValue(row.head, row.unit),
              formatPercent(row.percent), formatThreshold(row.threshold));
"""


def on_the_page(rows):
    script = subprocess.check_output([ROOT / "web/node_modules/.bin/esbuild", "--bundle"], cwd=ROOT,
                                     input=SCRIPT.replace("ROWS", json.dumps(rows)), text=True)
    shown = subprocess.check_output(["node"], input=script, encoding="utf-8")
    return shown.replace("−", "-").replace("±", "").splitlines()


def test_the_dashboard_writes_numbers_as_the_reports_do(server):
    luck = random.Random(1)
    values = [0.004, 0.03125, 1.125, 9.996, 12, 99.96, 999.6, 1125, 1152, 1234.5, 12e6, 5e12,
              *(round(10 ** luck.uniform(-3, 13), 4) for _ in range(8))]
    rows = [row(f"b{unit}{index}", value, unit=unit, base=value, head=-value, threshold=value)
            for unit in ("count", "ns", "bytes") for index, value in enumerate(values)]
    expected = on_the_page(rows)

    for start in range(0, len(rows), 10):
        revision = server.admin.submit()
        server.admin.finish({"verdict": "regressed", "rows": rows[start:start + 10]})
        text = server.admin.call("GET", f"{revision}/report?format=text").body.decode()
        for line in expected[start:start + 10]:
            assert f" {line} " in " ".join(text.split())
