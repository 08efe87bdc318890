"""Fixtures for every test, and the closing line that CI reads."""

import contextlib
import os
import zlib

import pytest

from tests import description
from tests.postgres import Postgres
from tests.service import Client, Server
from tests.support import BUILD, SAMPLES, Repository

Client.witness = description.check_exchange


def pytest_xdist_auto_num_workers():
    """Tests wait for about half their time."""
    return min(2 * len(os.sched_getaffinity(0)), 16)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The quick ones come last, so that all workers end together."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


@pytest.fixture
def samples():
    if not SAMPLES.is_dir():
        pytest.skip("the samples are not beside the checkout")
    return SAMPLES


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "repository")


def databases_for(name):
    """Under the sanitizers the tests take turns, which reaches both drivers in half the time."""
    both = ["sqlite", "postgres"]
    return [both[zlib.crc32(name.encode()) % 2]] if BUILD.name == "sanitize" else both


def pytest_generate_tests(metafunc):
    """A test with a server runs on each database, unless it is slow or a mark says otherwise."""
    if "database" not in metafunc.fixturenames:
        return

    marks = {mark.name for mark in metafunc.definition.iter_markers()}
    if "postgres_only" in marks:
        metafunc.parametrize("database", ["postgres"], indirect=True)
    elif "both_databases" in marks or not marks & {"slow", "sqlite_only"}:
        metafunc.parametrize("database", databases_for(metafunc.definition.name), indirect=True)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def database(request, monkeypatch, private_folders):
    """Points every tare that the test runs at an empty database. None is the default SQLite."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return None

    url = request.getfixturevalue("postgres").new_database()
    monkeypatch.setenv("TARE_DATABASE", url)
    return url


@pytest.fixture
def serve(tmp_path, database):
    """Starts servers on one data folder. Each that still runs at the end must stop cleanly."""
    with contextlib.ExitStack() as stack:
        yield lambda *options, **more: stack.enter_context(Server(tmp_path, *options, **more))


@pytest.fixture
def server(serve):
    """A server with no worker, and a private project called demo."""
    server = serve("--workers", 0)
    server.add_project("demo", "/srv/demo.git")
    return server


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Keeps each test away from the user's own caches, data and server, and from a CI job."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    ours_or_a_cis = ("TARE_", "GITHUB_", "GITEA_", "GITLAB_CI", "JENKINS_")
    for name in [name for name in os.environ if name.startswith(ours_or_a_cis)]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def llvm(request, monkeypatch, private_folders):
    if request.node.get_closest_marker("without_llvm"):
        monkeypatch.setenv("TARE_LLVM_MCA", "/nowhere")


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if not reporter or hasattr(config, "workerinput"):
        return

    def count(*kinds):
        return sum(len(reporter.stats.get(kind, [])) for kind in kinds)

    skipped = f", {count('skipped')} skipped" if count("skipped") else ""
    print(f"{count('passed')} passed, {count('failed', 'error')} failed{skipped}")
