"""The manual's links lead somewhere, its commands exist, and its first steps work."""

import os
import re
import subprocess

import pytest

from tests.service import Server
from tests.support import ROOT, TARE, tare

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)
SOURCES = ["Makefile", "cli", "core", "include", "packaging", "scripts", "server", "sql", "web/src",
           "worker"]


def prose(page):
    return FENCED.sub("", page.read_text())


def scripts(text):
    return [block for language, block in FENCED.findall(text) if language == "sh"]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))


def target(page, link):
    path = link.partition("#")[0]
    return (page.parent / path).resolve() if path else page


def leads_somewhere(page, link):
    anchor, file = link.partition("#")[2], target(page, link)
    return file.exists() and (not anchor or anchors(file).count(anchor) == 1)


def test_each_link_leads_somewhere():
    assert [(page.name, link) for page in PAGES for link in links(page)
            if not leads_somewhere(page, link)] == []


def test_the_readme_lists_the_chapters_and_they_lead_to_all_other_pages():
    readme, chapters = PAGES[0], set(DOCS.glob("*.md"))
    assert chapters <= {target(readme, link) for link in links(readme)}

    linked = {target(chapter, link) for chapter in chapters for link in links(chapter)}
    assert set(DOCS.glob("*/*.md")) <= linked


def test_each_page_that_the_source_names_exists():
    found = subprocess.run(["grep", "-rIhoE", r"\bdocs/[a-z./#-]*[a-z]", *SOURCES], cwd=ROOT,
                           capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in found if not leads_somewhere(PAGES[0], name)] == []


def test_each_option_that_a_command_is_shown_with_exists():
    call = re.compile(r"\btare ((?:token |project )?[a-z]+)((?: [^\n|&;)#]*)?)")
    shown = {}
    for page in PAGES:
        for script in scripts(page.read_text()):
            for command, rest in call.findall(re.sub(r"-u tare|--owner tare|\\\n", "", script)):
                own = re.sub(r'"\$\(.*| -- .*', "", rest)
                shown.setdefault(command, set()).update(re.findall(r" (--[\w-]+)", own))

    assert "--token-file" in shown["project connect"]
    for command, options in shown.items():
        answer = tare("help", *command.split())
        assert answer.returncode == 0, command
        assert options <= set(re.findall(r"--[\w-]+", answer.stdout)), command


@pytest.mark.slow
@pytest.mark.without_llvm
def test_getting_started_gives_the_report_that_it_shows(tmp_path):
    page = (DOCS / "getting-started.md").read_text()
    steps = re.search("## A first report.*## A first review", page, re.S)[0]
    compare, serve, submit = scripts(steps)
    cause = re.search(r"Cause: \S+ in \w+", page)[0]
    assert serve == "tare serve\n"

    def run(script, **variables):
        done = subprocess.run(
            ["sh", "-ec", script], cwd=ROOT, capture_output=True, text=True,
            env={**os.environ, "HOME": str(tmp_path), "PATH": f"{TARE.parent}:{os.environ['PATH']}",
                 **variables})
        assert done.returncode == 1 and cause in done.stdout, done.stderr

    run(compare)
    with Server(tmp_path) as server:
        (tmp_path / "tare").symlink_to(server.data)
        run(submit.replace("http://127.0.0.1:8273", server.url), XDG_DATA_HOME=str(tmp_path))
