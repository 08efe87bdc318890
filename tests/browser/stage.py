"""What the browser's tests look at: a server with history and reviews, and an empty one."""

import contextlib
import subprocess
import time

from tests.browser.troubles import set_troubles
from tests.service import Server, eventually
from tests.support import EXAMPLE, Repository, example_repository, tare

MARKUP = "</script><img src=x onerror=alert(1)><!--"
PATCHES = EXAMPLE / "patches"

# Rare, so that it is never executed; and not to be dropped by the compiler.
UNREACHED = f'''    if (total == 7)
        puts("{MARKUP}");

    printf("%zu words'''

VARIANTS = """
variants: {OPT: [-O1, -O2]}
build: make CFLAGS="$OPT -g"
benchmarks: [{name: prose, setup: ./make-text 20000 2000 > text, run: ./words < text}]
"""


def add_events(repository):
    recipe = (repository.path / "tare.yml").read_text()
    repository.commit({"tare.yml": f"events: [loads, branches]\n{recipe}"}, "Count some events")


def make_patches(repository):
    words = (repository.path / "words.c").read_text()
    recipe = (repository.path / "tare.yml").read_text()
    return {
        "markup": repository.patch({
            "words.c": words.replace('    printf("%zu words', UNREACHED),
            "Cargo.lock": '[[package]]\nname = "letters"\nversion = "1.2.3"\n',
            "<b>bold.txt": f"{MARKUP}\n",
        }, MARKUP),
        "broken": repository.patch({"words.c": words + "no such thing;\n"}, "Break the build"),
        "endless": repository.patch({
            "tare.yml": recipe.replace("build: ", "build: echo still at it; sleep 600; "),
        }, "Build for ever"),
    }


def submit(server, review, patch):
    revision = server.admin.submit(f"review={review}", patch.encode(), project="words")
    assert server.admin.get(f"{revision}?wait=600")["ended_at"]
    return revision


def measure_history(server):
    eventually(lambda: server.admin.get("/projects/words/commits")["commits"], 600)
    server.admin.call("POST", "/projects/words/backfill", {"count": 20}).expect(202)

    def is_settled():
        time.sleep(0.2)
        changes = server.admin.get("/projects/words/changes")["changes"]
        blamed = [change for change in changes if change["revision"]]
        return len(blamed) == 3 and not server.admin.get("/jobs")["jobs"]

    eventually(is_settled, 600)


def import_history(server):
    """Times from two machines, with a step on the first, and enough benchmarks for two pages."""
    server.add_project("imports", "/srv/imports.git")
    for index in range(40):
        value = 1000 + 300 * (index >= 15) + index * 7 % 5
        lines = "".join(f"BenchmarkCase{case:02}-2 100 {value} ns/op\n" for case in range(14))
        machine = "old-machine" if index < 30 else "new-machine"
        query = f"commit={index:02}{'e' * 38}&from=go&environment={machine}"
        server.admin.call("POST", f"/projects/imports/results?{query}", lines.encode()).expect(201)


def write_page(folder, patch):
    repository = example_repository(folder / "variants")
    repository.commit({"tare.yml": VARIANTS})
    repository.ignore_time()

    page = folder / "report.html"
    done = tare("compare", "--repo", repository.path, "--patch", "-", "--html", page,
                stdin=patch, env={"XDG_CACHE_HOME": folder / "cache"})
    assert done.returncode == 1 and done.stdout.startswith("Regressed"), done.stderr
    return page.as_uri()


@contextlib.contextmanager
def set_stage(folder):
    subprocess.run([EXAMPLE / "make-history", folder / "words"], check=True)
    repository = Repository(folder / "words")
    add_events(repository)
    repository.ignore_time()
    patches = make_patches(repository)
    patches |= {file.stem[2:]: file.read_text() for file in PATCHES.iterdir()}

    (folder / "empty").mkdir()
    with Server(folder) as server, Server(folder / "empty", "--workers", 0) as empty, \
            set_troubles(folder / "troubles") as troubles:
        server.add_project("words", repository.path, public=True, followed_branches=None)
        import_history(server)
        measure_history(server)

        reviews = {"regressed": 1, "improved": 1, "unchanged": 2, "markup": "a/b", "broken": 3}
        revisions = {name: submit(server, key, patches[name]) for name, key in reviews.items()}
        marked = patches["regressed"].replace("List the", MARKUP)
        link = empty.await_line(r"http\S+/sign-in#\w+")[0]
        yield {
            "url": server.url,
            "tokens": {"admin": server.admin.token, "submitter": server.client("submitter").token},
            "revisions": revisions,
            "patches": patches,
            "markup": MARKUP,
            "file": write_page(folder, marked),
            "troubles": troubles,
            "empty": {"url": empty.url, "token": empty.admin.token, "link": link},
        }
