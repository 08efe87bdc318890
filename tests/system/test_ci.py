"""`tare submit` in CI jobs, and the recipes of docs/guides/ci.md."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
import yaml

from tests.service import SIDES, eventually, new_lease
from tests.support import ROOT, TARE, tare
from tests.system.loops import turns
from tests.system.reports import REGRESSED, UNCHANGED

pytestmark = pytest.mark.sqlite_only

HEAD, MERGE, BEFORE = "1" * 40, "2" * 40, "3" * 40
SITE = "https://git.example"

ACTIONS = {"GITHUB_ACTIONS": "true", "GITHUB_SERVER_URL": SITE, "GITHUB_REPOSITORY": "Team/App",
           "GITHUB_BASE_REF": ""}
PULL = {**ACTIONS, "GITHUB_EVENT_NAME": "pull_request", "GITHUB_REF": "refs/pull/12/merge",
        "GITHUB_SHA": MERGE, "GITHUB_BASE_REF": "stable",
        "event": {"number": 12, "pull_request": {
            "number": 12, "base": {"ref": "stable", "sha": BEFORE},
            "head": {"ref": "main", "sha": HEAD, "repo": {"full_name": "fork/app"}}}}}
GITEA = {**PULL, "GITEA_ACTIONS": "true", "GITHUB_REF": "refs/pull/12/head", "GITHUB_SHA": HEAD}
PUSH = {**ACTIONS, "GITHUB_EVENT_NAME": "push", "GITHUB_REF": "refs/heads/main", "GITHUB_SHA": HEAD,
        "event": {"before": BEFORE, "repository": {"default_branch": "main"}}}

GITLAB = {"GITLAB_CI": "true", "CI_PROJECT_URL": f"{SITE}/team/app", "CI_COMMIT_SHA": HEAD,
          "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": "0" * 40}
MERGE_REQUEST = {**GITLAB, "CI_PROJECT_URL": f"{SITE}/fork/app", "CI_MERGE_REQUEST_IID": "12",
                 "CI_MERGE_REQUEST_PROJECT_URL": f"{SITE}/team/app",
                 "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "stable",
                 "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": ""}

JENKINS = {"JENKINS_URL": "https://ci.example/", "GIT_COMMIT": HEAD,
           "GIT_URL": "ssh://git@git.example:2222/team/app.git/"}
CHANGE = {**JENKINS, "BRANCH_NAME": "PR-12", "CHANGE_ID": "12", "CHANGE_TARGET": "stable"}
TRIGGERED = {**JENKINS, "GIT_BRANCH": "origin/fix", "GIT_COMMIT": MERGE}

OF_THE_REVIEW = ("12", "stable", HEAD)
JOBS = [
    (PULL, OF_THE_REVIEW),
    ({**PULL, "GITHUB_EVENT_NAME": "pull_request_target", "GITHUB_REF": "refs/heads/main"},
     OF_THE_REVIEW),
    ({**PULL, "event": None}, ("12", "stable", "refs/pull/12/head")),
    (GITEA, OF_THE_REVIEW),
    ({**PUSH, "GITHUB_REF": "refs/heads/in-Å"}, ("branch/in-Å", None, HEAD)),
    ({**ACTIONS, "event": {"merge_group": {"head_ref": "q", "base_sha": BEFORE, "head_sha": HEAD}}},
     ("q", BEFORE, HEAD)),
    (PUSH, (f"push/{HEAD[:12]}", BEFORE, HEAD)),
    ({**PUSH, "GITHUB_REF": "refs/heads/fix/12"}, ("branch/fix/12", None, HEAD)),
    (MERGE_REQUEST, OF_THE_REVIEW),
    ({**MERGE_REQUEST, "CI_COMMIT_SHA": MERGE, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": HEAD},
     OF_THE_REVIEW),
    ({**GITLAB, "CI_COMMIT_BRANCH": "main"}, (f"push/{HEAD[:12]}", f"{HEAD}~1", HEAD)),
    (CHANGE, OF_THE_REVIEW),
    ({**CHANGE, "GIT_URL": f"{SITE}/fork/app",
      "CHANGE_URL": f"{SITE}/team/app/-/merge_requests/12"}, OF_THE_REVIEW),
    ({**TRIGGERED, "ghprbPullId": "12", "ghprbTargetBranch": "stable", "ghprbActualCommit": HEAD},
     OF_THE_REVIEW),
    ({**TRIGGERED, "gitlabMergeRequestIid": "12", "gitlabTargetBranch": "stable",
      "gitlabMergeRequestLastCommit": HEAD}, OF_THE_REVIEW),
    ({**TRIGGERED, "GERRIT_CHANGE_NUMBER": "12", "GERRIT_PATCHSET_REVISION": HEAD},
     ("12", f"{HEAD}~1", HEAD)),
    ({**JENKINS, "GIT_BRANCH": "origin/fix"}, ("branch/fix", None, HEAD)),
    ({**JENKINS, "GIT_BRANCH": "refs/remotes/origin/master", "GIT_PREVIOUS_COMMIT": BEFORE},
     (f"push/{HEAD[:12]}", BEFORE, HEAD)),
    ({**JENKINS, "BRANCH_NAME": "main", "BRANCH_IS_PRIMARY": "true", "GIT_PREVIOUS_COMMIT": HEAD},
     (f"push/{HEAD[:12]}", f"{HEAD}~1", HEAD)),
]


@pytest.fixture
def variables_of(server, tmp_path):
    """What a job has. Its `event` goes in the file that Actions would write."""
    server.add_project("app", "git@git.example:team/app.git")
    server.add_project("apple", f"{SITE}/team/apple")
    common = server.variables(server.client("submitter"))
    common["GITHUB_EVENT_PATH"] = tmp_path / "event"

    def variables(job):
        (tmp_path / "event").write_text(json.dumps(job.get("event")))
        return {name: str(value) for name, value in {**common, **job}.items() if name != "event"}

    return variables


def submit(variables, cwd, *options):
    done = tare("submit", "--format", "json", *options, env=variables, cwd=cwd)
    assert done.returncode == 0, done.stderr
    revision = json.loads(done.stdout)
    assert revision["project"] == "app"
    return revision["review"], revision["requested_base"], revision["requested_head"]


def test_each_kind_of_job_is_understood(variables_of, tmp_path):
    for job, expected in JOBS:
        assert submit(variables_of(job), tmp_path) == expected, job


def test_an_address_full_of_slashes_is_just_no_projects(variables_of, tmp_path):
    name = f"team{'/' * 4000}app"
    done = tare("submit", env=variables_of({**PULL, "GITHUB_REPOSITORY": name}), cwd=tmp_path)
    assert done.returncode == 2 and f"is of git.example/{name[:100]}" in done.stderr


def test_options_win(variables_of, tmp_path):
    assert submit(variables_of(PULL), tmp_path, "--review", "a", "--base", "b") == ("a", "b", HEAD)
    assert submit(variables_of(PULL), tmp_path, "--head", "c") == ("12", "stable", "c")
    assert submit(variables_of(PUSH), tmp_path, "--head", "c")[1:] == (None, "c")


@pytest.mark.parametrize("job, again, pushed_back", [
    (PULL, {"GITHUB_RUN_ATTEMPT": "2"}, {"GITHUB_RUN_ATTEMPT": "1"}),
    (MERGE_REQUEST, {"CI_PIPELINE_CREATED_AT": "2020-01-01T01:00:00+01:00"},
     {"CI_PIPELINE_CREATED_AT": "2200-01-01T00:00:00Z"}),
    (CHANGE, {}, None),
])
def test_an_old_job_that_is_run_again_cancels_nothing(server, variables_of, tmp_path, job, again,
                                                      pushed_back):
    for _ in range(2):
        assert submit(variables_of(job | again), tmp_path) == OF_THE_REVIEW
    newer = server.admin.submit(f"review=12&head={MERGE}", None, "app")

    assert submit(variables_of(job | again), tmp_path) == (f"12@{HEAD[:12]}", "stable", HEAD)
    assert server.admin.get(newer)["state"] == "queued"
    if pushed_back:
        assert submit(variables_of(job | pushed_back), tmp_path) == OF_THE_REVIEW


def test_jobs_count_in_the_order_of_their_pushes(variables_of, tmp_path):
    def review_of(day):
        pull = {"number": 12, "head": {"sha": str(day) * 40},
                "updated_at": f"2020-01-0{day}T00:00:00Z"}
        return submit(variables_of({**PULL, "event": {"pull_request": pull}}), tmp_path)[0]

    assert [review_of(day) for day in (2, 1, 3, 3)] == ["12", "12@" + "1" * 12, "12", "12"]


def test_a_push_at_a_time_that_no_calendar_has_counts_as_the_nearest(variables_of, tmp_path):
    def review_of(digit, time):
        event = {"repository": {"default_branch": "main", "pushed_at": time}}
        job = {**PUSH, "GITHUB_REF": "refs/heads/topic", "GITHUB_SHA": digit * 40, "event": event}
        return submit(variables_of(job), tmp_path)[0]

    assert review_of("1", 1700000000) == review_of("2", 2**63 - 1) == "branch/topic"
    assert review_of("3", -2**63) == "branch/topic@" + "3" * 12


def test_jenkins_jobs_count_in_the_order_of_their_commits(variables_of, repository):
    commits = []
    for year in 2020, 2021:
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit",
                        "-q", "--allow-empty", "-m", "Work"], cwd=repository.path, check=True,
                       env={**os.environ, "GIT_COMMITTER_DATE": f"{year}-01-01T00:00:00Z"})
        commits.append(repository.id_of("HEAD"))

    assert [submit(variables_of({**CHANGE, "GIT_COMMIT": commit}), repository.path)[0]
            for commit in reversed(commits)] == ["12", f"12@{commits[0][:12]}"]


def test_the_server_names_the_default_branch_for_jenkins(server, variables_of, tmp_path):
    server.admin.call("PATCH", "/projects/app", {"followed_branches": None}).expect(200)
    listed = [{"commit": BEFORE, "tree": MERGE}]
    outcome = {"default_branch": "develop", "branches": [{"name": "develop", "commits": listed}]}
    server.admin.call("PUT", f"{server.admin.take()}/outcome", outcome).expect(204)

    assert [submit(variables_of({**JENKINS, "GIT_BRANCH": f"origin/{name}"}), tmp_path)[0]
            for name in ("develop", "main")] == [f"push/{HEAD[:12]}", "branch/main"]


def test_a_job_says_where_its_target_was(server, variables_of, tmp_path):
    submit(variables_of({**MERGE_REQUEST, "CI_MERGE_REQUEST_DIFF_BASE_SHA": BEFORE}), tmp_path)
    assert server.admin.call("PUT", new_lease()).json["details"]["target_tip"] == BEFORE


def test_no_format_gives_the_ci_system_a_command(server):
    name = "###[error]x ##vso[task.complete]"
    log = "a\n::stop-commands::b\n \u00a0::error::c"
    report = {"verdict": "inconclusive", "reason": name,
              "rows": [{**REGRESSED["rows"][0], "benchmark": name}],
              "failures": [{"side": "head", "benchmark": None, "reason": name, "log": log}]}
    revision = server.admin.submit(f"review={quote(name)}")
    server.admin.finish(report)

    formats = ["text", "markdown", "csv", "junit", "json"]
    printed = {form: server.tare("report", "1", "--format", form).stdout for form in formats}
    others = [server.tare("list", "--project", "demo", "--format", "json").stdout,
              server.tare("export", "--project", "demo").stdout,
              server.admin.call("GET", f"{revision}/report?format=text").body.decode()]
    for text in [*printed.values(), *others]:
        assert "task.complete" in text and not re.search(r"(?m)##\w*\[|^\s*::", text), text

    assert json.loads(printed["json"]) == report
    suite = ElementTree.fromstring(printed["junit"])
    assert suite.find(".//testcase").get("classname") == name


def test_what_is_unclear_is_refused(server, variables_of, tmp_path):
    def refusal(job):
        done = tare("submit", env=variables_of(job), cwd=tmp_path)
        assert done.returncode == 2
        return done.stderr

    for job in [{**PUSH, "GITHUB_EVENT_NAME": "issue_comment"}, GITLAB,
                {**PUSH, "GITHUB_REF": "refs/tags/v1"}, {**TRIGGERED, "ghprbPullId": "12"}]:
        assert "give --head" in refusal(job)

    unknown = refusal({**CHANGE, "GIT_URL": "https://bot:hunter2@git.example/team/other.git"})
    assert "git.example/team/other;" in unknown and "hunter2" not in unknown

    server.add_project("twin", f"{SITE}/team/app")
    assert "both 'twin' and 'app'" in refusal(PULL)
    assert submit(variables_of({**PULL, "TARE_TOKEN": server.client("submitter", "app").token}),
                  tmp_path) == OF_THE_REVIEW


def test_the_merge_in_a_jenkins_workspace_is_not_the_head(variables_of, repository):
    repository.commit({"a": "1"})
    repository.git("checkout", "-q", "--detach")
    head = repository.commit({"b": "2"})
    repository.git("checkout", "-q", "main")
    repository.commit({"c": "3"})
    repository.git("checkout", "-q", "--detach", head)
    subprocess.run(["git", "-c", "user.name=Jenkins", "-c", "user.email=nobody@nowhere", "merge",
                    "-q", "--no-edit", "main"], cwd=repository.path, check=True)
    repository.git("remote", "add", "origin", f"{SITE}/team/app")

    declarative = {**CHANGE, "GIT_COMMIT": repository.id_of("HEAD")}
    scripted = {**CHANGE, "GIT_COMMIT": "", "GIT_URL": ""}
    for job in (declarative, scripted):
        assert submit(variables_of(job), repository.path)[2] == head

    # Somebody has pushed again since.
    repository.git("update-ref", "refs/remotes/origin/PR-12", "main~1")
    assert submit(variables_of(declarative), repository.path)[2] == head

    # This time the author made the merge.
    repository.git("update-ref", "refs/remotes/origin/PR-12", "HEAD")
    assert submit(variables_of(declarative), repository.path)[2] == repository.id_of("HEAD")


def recipe(title):
    page = (ROOT / "docs" / "guides" / "ci.md").read_text()
    return re.search(rf"## {title}\n.*?```\w+\n(.*?)```", page, re.DOTALL)[1]


def run_job(server, script, variables, cwd, report):
    """Runs the script while a stand-in for a worker answers with the report."""
    with ThreadPoolExecutor() as pool:
        worker = pool.submit(server.admin.finish, report)
        done = subprocess.run(
            ["sh", "-c", script], cwd=cwd, capture_output=True, text=True, timeout=100,
            env={**os.environ, **variables, "PATH": f"{TARE.parent}:{os.environ['PATH']}"})
        assert re.match("Regressed|Unchanged", done.stdout), done.stderr
        worker.result()
    return done.returncode


@pytest.mark.parametrize("job", [PULL, GITEA])
def test_the_recipe_for_actions(server, variables_of, tmp_path, job):
    [step] = yaml.safe_load(recipe("GitHub and Gitea Actions"))["jobs"]["tare"]["steps"]
    assert set(step["env"]) == set(server.variables())

    summary = tmp_path / "summary"
    summary.write_text("Before\n")
    variables = variables_of({**job, "GITHUB_STEP_SUMMARY": summary})

    assert run_job(server, step["run"], variables, tmp_path, REGRESSED) == 1
    assert summary.read_text().startswith("Before\n") and "| `parse`" in summary.read_text()
    assert f"{server.url}/revisions/1" in summary.read_text()


def test_the_recipes_for_gitlab_and_jenkins(server, variables_of, tmp_path):
    gitlab, jenkins = yaml.safe_load(recipe("GitLab CI"))["tare"], recipe("Jenkins")

    for job, script, file in [
        (MERGE_REQUEST, gitlab["script"], gitlab["artifacts"]["reports"]["junit"]),
        (CHANGE, re.search("sh '(.*)'", jenkins)[1], re.search("junit '(.*)'", jenkins)[1]),
    ]:
        assert run_job(server, script, variables_of(job), tmp_path, REGRESSED) == 1
        assert ElementTree.parse(tmp_path / file).getroot().get("failures") == "1"
        (tmp_path / file).unlink()


def test_a_job_that_gets_no_report_replaces_the_last_ones_junit(variables_of, tmp_path):
    file = tmp_path / "tare.xml"
    file.write_text('<testsuites errors="0"/>')

    done = tare("submit", "--wait", "--junit", file, env=variables_of({**PULL, "TARE_TOKEN": "x"}))
    assert done.returncode == 2
    assert "does not know the token" in ElementTree.parse(file).find(".//error").get("message")


def test_the_recipe_for_curl(server, tmp_path):
    variables = {**server.variables(), "PROJECT": "demo", "REVIEW": "12", "BASE": "a", "HEAD": HEAD}

    assert run_job(server, recipe("curl alone"), variables, tmp_path, REGRESSED) == 1
    assert run_job(server, recipe("curl alone"), variables, tmp_path, UNCHANGED) == 0
    assert server.admin.get("/revisions/2")["requested_head"] == HEAD


@pytest.mark.parametrize("options, newer, status", [
    ([], f"base=stable&head={HEAD}", 1), (["--group", "slow"], f"base=stable&head={HEAD}", 3),
    ([], f"base=main&head={HEAD}", 3), ([], f"base=stable&head={MERGE}", 3),
])
def test_only_a_job_that_is_run_twice_shares_a_report(server, variables_of, options, newer, status):
    with ThreadPoolExecutor() as pool:
        first = pool.submit(tare, "submit", "--wait", *options, env=variables_of(MERGE_REQUEST))
        eventually(lambda: server.admin.get("/projects/app/revisions")["revisions"])
        server.admin.submit(f"review=12&{newer}", None, "app")

        lease = server.admin.take()
        server.admin.call("PUT", f"{lease}/sides", SIDES).expect(204)
        server.admin.call("PUT", f"{lease}/outcome", {"report": REGRESSED}).expect(204)
        assert first.result().returncode == status


@pytest.mark.slow
def test_a_forks_commit_is_weighed_against_its_own_base(serve, project, tmp_path):
    base = project.id_of("main")
    project.git("checkout", "-q", "--detach")
    head = project.commit(turns(2_000_000))
    project.git("update-ref", "refs/merge-requests/12/head", head)
    project.git("checkout", "-q", "main")
    project.commit({"README": "The target has moved on.\n"})

    server = serve()
    server.add_project("app", project.path)
    job = {**MERGE_REQUEST, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "CI_COMMIT_SHA": MERGE,
           "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": head}
    done = tare("submit", "--wait", "--format", "json",
                env=job | server.variables(server.client("submitter", "app")))

    assert done.returncode == 1, done.stderr
    assert [json.loads(done.stdout)[side]["commit"] for side in ("base", "head")] == [base, head]
