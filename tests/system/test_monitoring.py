"""Prometheus metrics and the server's log."""

import json
import re

from tests.service import Client, eventually, new_lease
from tests.system.reports import REGRESSED, add_report

SAMPLE = re.compile(r'([a-z_]+(?:\{[a-z]+="[^"\\]*"(?:,[a-z]+="[^"\\]*")*\})?) ([-+.e\d]+)')


def scrape(client):
    text = client.call("GET", "/metrics").body.decode()
    samples = [SAMPLE.fullmatch(line) for line in text.splitlines() if not line.startswith("#")]

    assert all(samples), text
    assert len({sample[1] for sample in samples}) == len(samples)
    return {sample[1]: float(sample[2]) for sample in samples}


def test_metrics_count_requests_and_work(server):
    add_report(server, REGRESSED)
    revision = server.admin.submit()
    server.admin.call("GET", "/nowhere")
    waiting = server.admin.begin("GET", f"{revision}?wait=200")
    eventually(lambda: scrape(server.admin)["tare_http_waiting_requests"] == 1)

    metrics = scrape(server.admin)
    submit = 'method="POST",route="/api/v1/projects/:project/revisions"'
    assert metrics[f'tare_http_requests_total{{{submit},code="202"}}'] == 2
    assert metrics[f'tare_http_request_duration_seconds_bucket{{{submit},le="+Inf"}}'] == 2
    assert metrics[f"tare_http_request_duration_seconds_sum{{{submit}}}"] > 0
    assert metrics['tare_http_requests_total{method="any",route="none",code="404"}'] == 1
    assert metrics['tare_jobs{project="demo",kind="revision",state="queued"}'] == 1
    assert 0 <= metrics['tare_oldest_queued_job_age_seconds{project="demo",kind="revision"}'] < 200
    assert metrics['tare_recent_revisions{project="demo",outcome="regressed"}'] == 1
    assert metrics["process_resident_memory_bytes"] > 1e6

    server.admin.call("POST", f"{revision}/cancel")
    waiting()
    server.admin.call("PUT", f"{new_lease()}?worker=one").expect(204)
    assert scrape(server.admin)['tare_workers{state="idle"}'] >= 1
    eventually(lambda: scrape(server.admin)["tare_http_waiting_requests"] == 0)


def test_metrics_name_a_private_project_only_to_those_who_see_it(server):
    server.add_project("open", "/srv/open", public=True)
    server.admin.submit()
    server.admin.submit(project="open")

    for client in (server.nobody, server.client("worker"), server.client("admin", "open")):
        names = " ".join(scrape(client))
        assert '"open"' in names and "demo" not in names
    assert "demo" in " ".join(scrape(server.client("reader", "demo")))


def requests_in(server):
    lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    assert all(line["time"].endswith("Z") and line["level"] for line in lines)
    return [line for line in lines if line["message"] == "request"]


def test_the_log_is_json_with_changes_and_refused_tokens(server):
    server.admin.get(server.admin.submit())
    Client(server.port, "tare_mistyped").call("GET", "/projects")
    server.admin.call("DELETE", f"/tokens/{server.admin.token}")

    _, submitted, refused, _ = requests_in(server)
    assert submitted["route"] == "/api/v1/projects/:project/revisions"
    assert (submitted["status"], submitted["project"]) == (202, "demo") and submitted["token_id"]
    assert refused["status"] == 401 and "token_id" not in refused
    assert "tare_" not in server.log


def test_the_log_can_be_text_and_have_every_request(serve):
    server = serve("--workers", 0, "--log-format", "text", "--log-requests")
    server.nobody.get("/healthz")

    assert re.search(r'Z request method="GET" route="/healthz" status=200 ms=[\d.]+\n', server.log)
