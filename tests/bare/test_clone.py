"""git clone URL && make install, with and without sudo, and then with the clone deleted."""

from tests.bare import errands
from tests.service import eventually
from tests.support import ROOT, Repository


def test_sudo_make_install_leaves_nothing_of_roots(machine, tmp_path):
    machine.install("--no-install-recommends git make curl ca-certificates")
    Repository(ROOT).git("clone", "-q", "--bare", "--no-local", ROOT, tmp_path / "tare.git")
    machine.receive(tmp_path / "tare.git", "tare.git")
    machine.run("git daemon --detach --listen=127.0.0.1 --export-all --base-path=$HOME")
    eventually(lambda: machine.run("git ls-remote git://127.0.0.1/tare.git; true"), pause=0.5)
    machine.run("git clone -q git://127.0.0.1/tare.git ~/tare")

    machine.run("cd tare && sudo make install", online=True)
    assert machine.run("find ~ ! -user ada; git -C tare status --porcelain") == ""
    assert machine.run("stat -c '%U %a' $(command -v tare)") == "root 755\n"


def test_it_weighs_a_patch_with_the_clone_gone(machine):
    machine.run("mv tare elsewhere")
    errands.make_repository(machine, "~/words")
    errands.assert_has_throughput(errands.compare(machine))


def test_its_server_unit_starts(machine):
    machine.run("sudo systemd-sysusers && sudo systemctl daemon-reload")
    machine.run("sudo systemctl start tare-server")
    errands.await_server(machine)
    machine.run("sudo systemctl stop tare-server")


def test_sudo_make_uninstall_takes_it_all(machine):
    machine.run("mv elsewhere tare && cd tare && sudo make uninstall")
    assert machine.run("find /usr/local -name '*tare*'; find ~ ! -user ada") == ""


def test_a_user_without_sudo_installs_at_home(machine):
    machine.run("rm /etc/sudoers.d/ada", user="root")
    machine.run("cd tare && make install PREFIX=~/.local && cd && rm -rf tare .cache/tare")

    assert machine.run("command -v tare") == "/home/ada/.local/bin/tare\n"
    assert "FAIL" not in machine.run("cd words && tare doctor")
    errands.compare(machine)
    errands.serve_and_submit(machine)
