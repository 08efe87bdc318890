"""Reports as JUnit XML and CSV."""

import csv
import io
from xml.etree import ElementTree

import pytest

from tests.support import tare
from tests.system.reports import REGRESSED, add_report, report, row

pytestmark = pytest.mark.sqlite_only


def render(server, content, name):
    reply = server.admin.call("GET", f"{add_report(server, content)}/report?format={name}")
    assert reply.status == 200
    return reply.body.decode()


def cases_of(xml):
    suite = ElementTree.fromstring(xml).find("testsuite")
    cases = {case.get("classname"): case[0] for case in suite}

    kinds = [outcome.tag for outcome in cases.values()]
    assert [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")] == \
        [len(kinds), kinds.count("failure"), kinds.count("error"), kinds.count("skipped")]
    return cases


def test_junit_fails_only_what_decides(server):
    strange = "a<b>&\"c\" ]]> \uffff\x07"
    cases = cases_of(render(server, report(
        "regressed", row("slow", "regressed"), row("fast", "improved"), row(strange, "unchanged"),
        row("advice", "regressed", decides=False), row("gone", "removed", head=None),
        row("shaky", "noisy", decides=False),
        blame=[{"benchmark": "slow", "file": "a.c", "line": 7, "delta": 500}],
    ), "junit"))

    assert {name: outcome.tag for name, outcome in cases.items()} == {
        "slow": "failure", "fast": "system-out", "a<b>&\"c\" ]]> \ufffd": "system-out",
        "advice": "system-out", "gone": "error", "shaky": "skipped",
    }
    assert cases["slow"].get("message") == "regressed: 1,000 → 1,500, +50.00%, threshold 0.2%"
    assert cases["slow"].text.endswith("\na.c:7: +500 instructions")


def test_a_report_without_rows_never_looks_like_a_pass(server):
    reason = "the head's build exited with status 2"
    broken = report("inconclusive", reason=reason,
                    failures=[{"side": "head", "reason": reason, "log": "a.c:1: error: <oops>"}])

    error = cases_of(render(server, broken, "junit"))["tare"]
    assert (error.tag, error.get("message")) == ("error", reason) and "<oops>" in error.text

    [line] = csv.DictReader(io.StringIO(render(server, broken, "csv")))
    assert (line["verdict"], line["reason"]) == ("inconclusive", reason)


def test_csv_keeps_numbers_numbers_and_text_text(server):
    plain = ['a,"b"', "größe", "2x faster", "e", "dec", "decode/10", "a;b"]
    risky = ["=1+1", "+a", "-a", "@SUM(A1)", " =1", "＝1", "007", "1/2", "1e5", "dec/10", "3-Mar",
             "TRUE", "$5", "(5)", "1:30 pm"]
    rows = [row(name, "improved") for name in plain + risky + ["\t=1"]]
    lines = list(csv.DictReader(io.StringIO(render(server, report("improved", *rows), "csv"))))

    assert [line["benchmark"] for line in lines] == plain + [f"'{n}" for n in risky] + ["' =1"]
    assert lines[1] == {
        "benchmark": "größe", "metric": "instructions", "unit": "count", "better": "lower",
        "decides": "true", "base": "1000", "head": "500", "percent": "-50.0", "threshold": "0.2",
        "status": "improved", "reason": "", "verdict": "improved",
    }


def test_csv_has_no_formula_where_semicolons_part_the_cells(server):
    text = render(server, report("inconclusive", row("a", "failed", reason='b;=1; @c;"=2')), "csv")
    assert "b;'=1;' @c;'\"\"=2" in text


def test_a_report_can_be_waited_for(server):
    revision = server.admin.submit()
    assert "no report yet" in server.admin.call("GET", f"{revision}/report").problem(409)

    waiting = server.admin.begin("GET", f"{revision}/report?wait=200")
    server.admin.finish(REGRESSED)
    assert waiting().expect(200)["verdict"] == "regressed"


@pytest.mark.slow
def test_compare_prints_both(repository):
    repository.commit({"tare.yml": "build: 'false'\nbenchmarks: [{name: a, run: 'true'}]\n"})
    repository.write({"README": "Words\n"})

    def compare(name):
        done = tare("compare", "--repo", repository.path, "--format", name)
        assert done.returncode == 3
        return done.stdout

    assert cases_of(compare("junit"))["tare"].tag == "error"
    assert {line["verdict"] for line in csv.DictReader(io.StringIO(compare("csv")))} == \
        {"inconclusive"}
