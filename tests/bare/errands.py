"""What ada does with a tare, however it was installed."""

import json
import re

from tests.service import eventually

SERVER = "http://127.0.0.1:8273"
PATCH = "~/example/patches/3-regressed.patch"


def make_repository(machine, folder):
    """The example project, in a folder that she owns."""
    machine.run(f"""
        git config --global user.name ada && git config --global user.email ada@example.invalid
        cp -rT ~/example/project {folder} && cd {folder}
        git init -q -b main && git add . && git commit -q -m 'Count words'""")


def assert_blames_the_patch(printed):
    report = json.loads(printed)
    assert report["verdict"] == "regressed"
    assert (report["blame"][0]["file"], report["blame"][0]["line"]) == ("words.c", 12)
    return report


def assert_has_throughput(report):
    assert any(row["metric"] == "estimated_cycles" and row["head"] for row in report["rows"])


def compare(machine, repository="~/words"):
    return assert_blames_the_patch(
        machine.run(f"cd {repository} && tare compare --patch {PATCH} --format json", status=1))


def await_server(machine):
    eventually(lambda: machine.run(f"curl -so /dev/null -w '%{{http_code}}' {SERVER}/healthz; true")
               == "200", pause=0.5)


def as_client(token):
    return f"export TARE_SERVER={SERVER} TARE_TOKEN={token.strip()};"


def submit(machine, client, project, repository):
    machine.run(f"{client} tare project add {project} --repository {repository} --no-follow")
    return assert_blames_the_patch(machine.run(
        f"{client} tare submit --project {project} --patch {PATCH} --wait --format json", status=1))


def serve_and_submit(machine):
    """With every default, and then the dashboard's page with the script that it names."""
    server = machine.run("tare serve >~/serve.log 2>&1 & echo $!").strip()
    await_server(machine)
    assert_has_throughput(
        submit(machine, as_client(machine.run("tare token create --role admin")), "w", "~/words"))

    page = machine.run(f"curl -fsS {SERVER}/revisions/1")
    [script] = re.findall(r'<script[^>]* src="/?([^"]+)"', page)
    assert len(machine.run(f"curl -fsS {SERVER}/{script}")) > 50_000
    machine.run(f"kill {server}; tail --pid {server} -f /dev/null")
