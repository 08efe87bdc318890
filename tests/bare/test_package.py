"""apt install ./tare_*.deb, use it as an ordinary user and through its units, and purge it."""

import json
import subprocess

from tests.bare import errands
from tests.service import eventually
from tests.support import BUILD, tare

UNITS = "tare-server.service tare-worker.service"


def package():
    [file] = BUILD.glob(f"tare_{tare('--version').stdout.split()[1]}_*.deb")
    return file


def test_lintian_is_content():
    subprocess.run(["lintian", "--fail-on", "error,warning", package()], check=True)


def test_what_it_depends_on_is_enough(machine):
    machine.receive(package(), "tare.deb")
    machine.install("--no-install-recommends ./tare.deb")
    assert machine.run("tare --version") == tare("--version").stdout
    assert machine.run(f"sudo systemctl is-active {UNITS}", status=3).split() == ["inactive"] * 2

    assert "note  ccache" in machine.run("tare doctor")
    machine.run("tare count -- true")

    machine.install("--no-install-recommends gcc libc6-dev make curl")
    errands.make_repository(machine, "~/words")
    errands.compare(machine)


def test_what_it_recommends_adds_the_rest(machine):
    recommended = machine.run("dpkg-query -W -f '${Recommends}' tare").replace(",", "")
    machine.install("--no-install-recommends " + recommended)

    findings = machine.run("cd words && tare doctor").splitlines()
    assert all(line.startswith(("ok", "note  perf")) for line in findings), findings
    errands.assert_has_throughput(errands.compare(machine))


def test_an_ordinary_user_serves(machine):
    errands.serve_and_submit(machine)


def test_zsh_and_fish_complete(machine):
    machine.install("--no-install-recommends zsh fish")
    offers = {"doc": "doctor", "token cr": "create", "compare --fre": "--fresh",
              "token create --role wo": "worker", "count -- basenam": "basename"}

    for line, offer in offers.items():
        assert machine.run(f"fish -c 'complete -C \"tare {line}\"'").split()[0] == offer

        typed = f"""zmodload zsh/zpty; zpty shell zsh -fi
            zpty -w shell 'autoload -U compinit; compinit -D'
            zpty -w shell $'tare {line}\\t\\C-aecho line:'
            zpty -r shell seen $'*\\nline:tare*\\n'; print -r -- $seen"""
        assert machine.run(f"zsh <<'END'\n{typed}\nEND").split()[-1] == offer


def admin(machine):
    return errands.as_client(
        machine.run("sudo -u tare tare token create --role admin --data /var/lib/tare"))


def test_the_server_unit_weighs_a_patch(machine):
    machine.run(f"sudo systemd-analyze verify --man=no {UNITS}")
    assert machine.errors == ""

    machine.run("sudo chown ada /srv && git clone -q --bare ~/words /srv/words.git")
    machine.run("sudo systemctl enable --now tare-server")
    errands.await_server(machine)
    errands.assert_has_throughput(errands.submit(machine, admin(machine), "one", "/srv/words.git"))
    assert machine.run("stat -c '%U %a' /var/lib/tare /etc/tare/worker.env") == (
        "tare 700\nroot 600\n")


def test_a_worker_with_no_settings_fails_once(machine):
    machine.run("sudo systemctl start tare-worker")
    eventually(lambda: machine.run("sudo systemctl is-failed tare-worker; true") == "failed\n",
               pause=0.5)
    assert "TARE_SERVER is not set" in machine.run("sudo journalctl -u tare-worker")


def test_the_worker_unit_weighs_a_patch(machine):
    client = admin(machine)
    token = machine.run(f"{client} tare token create --role worker").strip()
    machine.run(f"""
        echo 'TARE_OPTIONS=--workers 0' >>/etc/tare/server.env
        printf 'TARE_SERVER={errands.SERVER}\\nTARE_TOKEN={token}\\n' >>/etc/tare/worker.env
        systemctl restart tare-server && systemctl enable --now tare-worker""", user="root")

    errands.await_server(machine)
    errands.assert_has_throughput(errands.submit(machine, client, "two", "/srv/words.git"))
    assert machine.run("sudo ls /var/cache/tare-worker/mirrors")


def test_the_worker_unit_fetches_dependencies(machine):
    machine.run(f"""
        cd words && git checkout -q -b fetching
        echo 'fetch: curl -fsS {errands.SERVER}/healthz -o ~/fetched' >>tare.yml
        sed -i 's|^build: |&test -s ~/fetched \\&\\& |' tare.yml
        git commit -qam Fetch && git clone -q --bare . /srv/fetching.git && git checkout -q main""")
    errands.submit(machine, admin(machine), "three", "/srv/fetching.git")


def test_an_upgrade_restarts_both_and_keeps_the_data(machine):
    def processes():
        return set(machine.run(f"sudo systemctl show --value -p MainPID {UNITS}").split())

    before = processes()
    machine.install("--reinstall ./tare.deb")
    eventually(lambda: not processes() & (before | {"0"}), pause=0.5)

    errands.await_server(machine)
    projects = json.loads(machine.run(f"{admin(machine)} tare list projects --format json"))
    assert {project["name"] for project in projects} >= {"one", "two"}


def test_a_purge_stops_both_and_says_what_it_leaves(machine):
    printed = machine.run("sudo apt-get -qy purge tare")
    assert "/var/lib/tare holds your data" in printed and "/etc/tare holds" in printed

    assert machine.run(f"sudo systemctl is-active {UNITS}", status=3).split() == ["inactive"] * 2
    machine.run("sudo ls /var/lib/tare/{tare.db,secret.key} /etc/tare/worker.env")
    assert machine.run("sudo find /usr /etc/systemd /var/cache -name 'tare*' -o -name _tare") == ""
