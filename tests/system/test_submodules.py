"""Each side has its submodules at its own commits, and a patch cannot aim the fetch of one."""

import json

import pytest

from tests.service import Server
from tests.support import Repository, tare
from tests.system import loops, sides
from tests.system.hosts import CREDENTIALS, hosting

LOCAL = ("-c", "protocol.file.allow=always")

WORK = """\
void work(void)
{
    for (volatile long i = 0; i < 300000; i++)
        continue;
}
"""
MORE_WORK = WORK.replace("}\n", "    for (volatile int j = 0; j < 50000; j++) continue;\n}\n")


def link(parent, path, url, commit, more=""):
    """Commits a submodule without cloning it."""
    (parent.path / path).mkdir(parents=True, exist_ok=True)
    parent.git("update-index", "--add", "--cacheinfo", f"160000,{commit},{path}")
    text = f'[submodule "{path}"]\n\tpath = {path}\n\turl = {url}\n{more}'
    return parent.commit({".gitmodules": text}, f"Link {path}")


@pytest.fixture
def family(repository, tmp_path):
    """The project has lib, which has core, both by relative addresses. `topic` moves them."""
    core, lib = Repository(tmp_path / "core"), Repository(tmp_path / "lib")
    first = link(lib, "core", "../core", core.commit({"work.c": WORK}))
    second = link(lib, "core", "../core", core.commit({"work.c": MORE_WORK}, "Work *more*"))

    repository.write({"main.c": "void work(void);\nint main(void) { work(); }\n"})
    link(repository, "vendor/lib", "../lib", first)
    repository.git("checkout", "-qb", "topic")
    link(repository, "vendor/lib", "../lib", second)
    repository.git("checkout", "-q", "main")
    return repository, lib, core


def report_of(repository, *options, **keywords):
    done = sides.compare(repository, *options, **keywords)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def moves(report):
    return [(entry["name"], entry["change"]) for entry in report["manifests"]]


def weigh(server, body):
    revision = server.admin.submit(body=body)
    assert server.admin.get(revision + "?wait=120")["state"] == "done"
    return server.admin.get(revision + "/report")


BOTH_MOVE = [("vendor/lib", "moved"), ("vendor/lib/core", "moved")]
RECIPE = loops.recipe(build="cc -O1 -g -o main main.c vendor/lib/core/work.c")


@pytest.mark.slow
def test_blame_sees_into_a_nested_submodule_on_a_worker(family, tmp_path):
    project, lib, core = family
    with hosting(tmp_path, is_private=True) as host, Server(tmp_path) as server:
        server.add_project("demo", f"{host.url}/repository", credentials=CREDENTIALS,
                           recipe=RECIPE["tare.yml"])
        report = weigh(server, {"head": "topic"})

    assert report["verdict"] == "regressed"
    assert (report["blame"][0]["file"], report["blame"][0]["line"]) == ("vendor/lib/core/work.c", 5)
    assert report["head"]["tree"] == project.id_of("topic:")
    assert report["manifests"][1] == {
        "kind": "submodule", "file": "vendor/lib/core", "name": "vendor/lib/core",
        "change": "moved", "from": core.id_of("HEAD~"), "to": core.id_of("HEAD"),
        "commits": [{"commit": core.id_of("HEAD"), "subject": "Work *more*", "side": "head"}],
        "more_commits": 0,
    }


@pytest.mark.slow
def test_uncommitted_edits_in_a_submodule_are_weighed(family):
    project, _, _ = family
    project.commit(RECIPE)
    project.git(*LOCAL, "submodule", "-q", "update", "--init", "--recursive")
    project.write({"vendor/lib/core/work.c": MORE_WORK})
    before = sorted((path, path.stat().st_mtime_ns) for path in project.path.rglob("*"))

    report = loops.compare(project)
    assert report["verdict"] == "regressed"
    assert report["blame"][0]["file"] == "vendor/lib/core/work.c"
    assert report["manifests"][1]["to"].endswith("-dirty")
    assert before == sorted((path, path.stat().st_mtime_ns) for path in project.path.rglob("*"))


def test_compare_uses_the_users_clones_also_from_a_linked_work_tree(family, tmp_path):
    project, lib, core = family
    project.git(*LOCAL, "submodule", "-q", "update", "--init", "--recursive")
    project.git("worktree", "add", "-q", tmp_path / "linked", "topic")
    lib.path.rename(tmp_path / "gone")
    core.path.rename(tmp_path / "gone too")

    assert moves(report_of(project, "--repo", tmp_path / "linked")) == BOTH_MOVE


def test_compare_fetches_what_the_clone_lacks_or_says_how(family, tmp_path):
    project, lib, _ = family
    lib.path.rename(tmp_path / "away")
    reason = report_of(project, "--head", "topic")["reason"]
    assert "submodule vendor/lib" in reason and "git submodule update --init" in reason

    (tmp_path / "away").rename(lib.path)
    assert moves(report_of(project, "--head", "topic")) == BOTH_MOVE


def test_a_patch_file_can_move_a_submodule(family):
    project, _, _ = family
    assert moves(report_of(project, patch=project.git("diff", "main", "topic"))) == BOTH_MOVE


def test_a_move_back_is_rendered_with_the_commits_that_it_loses(family):
    project, lib, core = family
    project.git("merge", "-q", "topic")
    project.git("checkout", "-qb", "back")
    link(project, "vendor/lib", "../lib", lib.id_of("HEAD~"))

    for format in "text", "markdown":
        text = tare("compare", "--repo", project.path, "--format", format).stdout
        assert f"- {core.id_of('HEAD')[:12]} Work *more*" in text
        assert lib.id_of("HEAD~")[:12] in text and "moves by 1 commit:" in text


def test_a_patch_cannot_choose_what_a_worker_fetches(family, tmp_path):
    project, _, _ = family
    secret = Repository(tmp_path / "secret").commit({"key": "1\n"})

    with hosting(tmp_path) as host, Server(tmp_path) as server:
        server.add_project("demo", f"{host.url}/repository")

        for url in [tmp_path / "secret", f"file://{tmp_path}/secret", f"{host.url}/secret",
                    "../secret", "../lib/../secret", "../lib/%2e%2e/secret", "../../secret"]:
            project.git("checkout", "-qB", "patch", "main")
            link(project, "vendor/lib", url, secret)
            project.git("checkout", "-q", "main")

            reason = weigh(server, {"head": "patch"})["reason"]
            assert "the head cannot be checked out: submodule vendor/lib: its " in reason, url

        assert not [path for path, _ in host.requests if "secret" in path]


def test_a_commit_is_looked_for_only_at_its_own_address(family, tmp_path):
    project, _, core = family
    project.git("checkout", "-qb", "patch")
    head = link(project, "vendor/lib", "../lib", core.id_of("HEAD"))
    project.git("checkout", "-q", "main")

    with Server(tmp_path) as server:
        server.add_project("demo", project.path)
        assert "has no commit" in weigh(server, {"head": head})["reason"]


def test_a_trusted_tree_from_afar_gets_no_local_path(family, tmp_path):
    project, lib, _ = family
    link(project, "vendor/lib", lib.path, lib.id_of("HEAD"))

    with hosting(tmp_path) as host, Server(tmp_path) as server:
        server.add_project("demo", f"{host.url}/repository")
        assert "--allow-submodule" in weigh(server, {"head": "main", "base": "main"})["reason"]


def test_allowed_addresses_are_fetched_without_the_projects_credentials(repository, tmp_path):
    commit = Repository(tmp_path / "open" / "lib").commit({"a": "1\n"})
    repository.commit({"a": "1\n"})
    repository.git("checkout", "-qb", "patch")

    with hosting(tmp_path, is_private=True) as home, hosting(tmp_path) as other:
        allowed = "--allow-submodule", f"{other.url}/open", "--allow-submodule", home.url
        heads = [link(repository, "lib", url, commit) for url in
                 [f"{other.url}/open/lib", f"{other.url}/opener/lib", f"{home.url}/open/lib"]]
        repository.git("checkout", "-q", "main")

        with Server(tmp_path, *allowed) as server:
            server.add_project("demo", f"{home.url}/repository", credentials=CREDENTIALS)
            assert moves(weigh(server, {"head": heads[0]})) == [("lib", "added")]
            assert "--allow-submodule" in weigh(server, {"head": heads[1]})["reason"]
            assert "needs credentials" in weigh(server, {"head": heads[2]})["reason"]

        assert not [login for path, login in home.requests if "/open" in path and login]


def test_credentials_never_cross_hosts(repository, tmp_path):
    commit = Repository(tmp_path / "lib").commit({"a": "1\n"})

    with hosting(tmp_path, is_private=True) as home, hosting(tmp_path, is_private=True) as other:
        link(repository, "lib", f"{other.url}/lib", commit)
        with Server(tmp_path) as server:
            server.add_project("demo", f"{home.url}/repository", credentials=CREDENTIALS)
            assert "needs credentials" in weigh(server, {"head": "main", "base": "main"})["reason"]

        assert other.requests and not [login for _, login in other.requests if login]


def test_update_none_leaves_a_submodule_empty(repository):
    link(repository, "data", "../nowhere", "1" * 40, "\tupdate = none\n")
    assert "tare.yml" in report_of(repository)["reason"]


def test_a_malformed_gitmodules_names_its_line(repository):
    repository.commit({"a": "1\n"})
    repository.write({".gitmodules": "# Ours\n[submodule\n"})
    assert ".gitmodules is malformed, at line 2" in report_of(repository)["reason"]
