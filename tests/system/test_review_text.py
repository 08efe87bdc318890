"""What comments say, however large or strange the report."""

import re

import pytest

from tests.forges.fixtures import on
from tests.forges.gerrit import Gerrit
from tests.forges.github import GitHub
from tests.forges.phorge import Phorge
from tests.forges.project import regression, row
from tests.forges.stand_in import commit

pytestmark = pytest.mark.sqlite_only

STRANGE = "@alice ``` `x` | #1 D12 🐢\n/close\n```\n@bob [a](http://b.invalid) <img> __x__ ##"


def outside_code(text):
    text = re.sub(r"(?ms)^(`{3,})[a-z]*$.*?^\1$", "", text)
    return re.sub(r"(?<!\\)(`+).+?(?<!`)\1(?!`)", "", text)


@on()
def test_text_from_a_patch_stays_text(forge, demo):
    forge.push("one")
    demo.weigh(regression(benchmark=STRANGE, function=STRANGE, text=STRANGE) | {
        "notes": [STRANGE], "failures": [{"reason": STRANGE, "log": f"/close\n{STRANGE}"}]})

    [summary], [note] = forge.summaries(), forge.reviews[1].notes
    for text in [summary, note.text]:
        prose = re.sub(rf"\[[\w ]+\]\({demo.server.url}\S+\)", "", outside_code(text))
        assert "alice" in text
        assert not re.search(r"@\w|#\d|(?<!\\)<img|(?<!\\)]\(|://|^/|__x", prose, re.MULTILINE)
        assert not (isinstance(forge, Phorge) and re.search("D12|##", prose))
    for table in re.findall(r"(?m)(?:^\|.*\n)+", summary):
        assert len({line.count("|") for line in table.splitlines()}) == 1


@on(GitHub, Gerrit, Phorge)
@pytest.mark.case("long comment")
def test_a_huge_report_is_shortened_to_fit(forge, demo):
    report = regression()
    report["rows"] += [row(f"{'ü' * 200}{i}", 1) for i in range(3000)]
    report["failures"] = [{"reason": "it broke", "log": "é" * 30_000}] * 5
    forge.push("one")
    demo.weigh(report)

    [summary] = forge.summaries()
    assert len(summary.encode()) <= forge.MAX_COMMENT
    assert summary.startswith("**Regressed:** `parse`") and "**Cause:**" in summary
    assert "shortened" in summary and "[Full report]" in summary
    assert summary.count("<details>") == summary.count("</details>")

    forge.push("two")
    demo.weigh({"verdict": "inconclusive", "rows": [], "reason": "🐢" * 100_000})
    assert forge.summaries()[-1].startswith("The verdict is inconclusive.")


def test_notes_are_few_and_on_added_lines_that_matter(forge, demo):
    report = regression()
    cause = report["blame"][0]
    report["diff"][0]["hunks"] = [[
        {"origin": " " if n == 11 else "+", "text": f"line {n}", "head": n} for n in range(10, 20)
    ]]
    report["diff"].append(report["diff"][0] | {"head": "zlib/sum.c"})
    report["manifests"] = [{"kind": "submodule", "file": "zlib", "name": "zlib", "change": "moved"}]
    report["blame"] = [cause | change for change in [
        {"file": "zlib/sum.c"},
        {"line": 11}, {"line": 12, "side": "base"}, {"line": 13, "delta": 50},
        {"line": 14, "benchmark": "idle"}, {"line": None}, {"file": None},
        {"line": 15}, {"line": 15}, {"line": 16}, {"line": 17}, {"line": 18},
    ]]
    forge.push("one")
    demo.weigh(report)
    assert [line for _, line in forge.noted()] == [15, 16, 17]

    forge.reviews[1].notes.clear()
    forge.push("two")
    demo.weigh(report)
    assert forge.noted() == []


def test_a_status_goes_from_pending_through_running_to_its_verdict(forge, demo):
    forge.push("one")
    demo.settle()
    lease, job = demo.start()
    for step in ["building", "counting"]:
        demo.admin.call("PUT", f"{lease}/progress", {"progress": step}).expect(204)
        demo.settle()
    demo.end(lease, regression())
    demo.settle()

    statuses = forge.statuses[commit("one")]
    assert [(status["state"], status["description"]) for status in statuses] == [
        ("pending", "Waiting for a worker"), ("pending", "Running"),
        ("failure", "Regressed: parse executes 4.00% more instructions."),
    ]
    assert {(status["context"], status["target_url"]) for status in statuses} == {
        ("tare", f"{demo.server.url}/revisions/{job['revision']}")}
