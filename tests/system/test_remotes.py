"""A worker fetches a private project over HTTP, from git's own server."""

import pytest

from tests.service import Server
from tests.system.hosts import hosting


@pytest.fixture
def url(repository):
    with hosting(repository.path.parent, is_private=True) as host:
        yield f"{host.url}/{repository.path.name}"


def test_refs_and_commits_of_a_private_repository(repository, url, tmp_path):
    base = repository.commit({"a": "1\n"})
    repository.git("checkout", "-q", "--detach")
    first = repository.commit({"a": "2\n"})
    repository.git("update-ref", "refs/pull/7/head", repository.commit({"a": "3\n"}))
    repository.git("checkout", "-q", "main")

    with Server(tmp_path) as server:
        server.add_project("demo", url, credentials={"username": "bot", "password": "secret"})
        for head in first[:8], "refs/pull/7/head":
            revision = server.admin.get(server.admin.submit(body={"head": head}) + "?wait=60")
            assert (revision["base"], revision["tree"]) == (base, repository.id_of(f"{head}:"))
