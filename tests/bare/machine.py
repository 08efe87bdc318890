"""A bare Debian 12 under its own systemd, with its own users and loopback.

Its root is an ordinary id of the host, so nothing that it does can change the host.
"""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from tests.service import eventually

FIRST_ID = 1_000_000
MIRROR = "http://deb.debian.org/debian"
SOURCES = f"deb {MIRROR} bookworm main\ndeb {MIRROR}-security bookworm-security main\n"


def bootstrap(root):
    subprocess.run(["debootstrap", "--variant=minbase", "--include=systemd-sysv,sudo", "bookworm",
                    root, MIRROR], check=True, stdout=subprocess.DEVNULL)
    (root / "etc/apt/sources.list").write_text(SOURCES)
    (root / "etc/hostname").write_text("localhost\n")
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    (root / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
    (root / "etc/sudoers.d/ada").write_text("ada ALL=(ALL) NOPASSWD: ALL\n")
    shutil.copytree("/usr/local/share/ca-certificates", root / "usr/local/share/ca-certificates")


def shift_owners(root):
    for path in [root, *root.rglob("*")]:
        status = path.lstat()
        # A file with hard links comes up more than once.
        os.lchown(path, *(FIRST_ID + owner % FIRST_ID for owner in (status.st_uid, status.st_gid)))
        if not path.is_symlink():
            path.chmod(status.st_mode)


def new_cgroup(name):
    mount = re.findall(r"^\S+ (\S+) cgroup2 ", Path("/proc/mounts").read_text(), re.M)[0]
    ours = re.findall(r"^0::(.*)", Path("/proc/self/cgroup").read_text(), re.M)[0]
    cgroup = Path(mount + ours, name)
    cgroup.mkdir()
    for file in ".", "cgroup.procs", "cgroup.subtree_control", "cgroup.threads":
        os.chown(cgroup / file, FIRST_ID, FIRST_ID)
    return cgroup


class Machine:
    """Its ordinary user is ada, who may use sudo."""

    def __init__(self, base, root):
        subprocess.run(["cp", "-a", base, root], check=True)
        shift_owners(root)
        self.root = root
        self.cgroup = new_cgroup(f"tare-{root.name}-{os.getpid()}")
        self.process, self.init = self.boot()

        eventually(lambda: Path(f"/proc/{self.init}/root/run/systemd/private").exists()
                   and Path(f"/proc/{self.init}/comm").read_text() == "systemd\n")
        self.run("systemctl is-system-running --wait; useradd -m -s /bin/bash ada", user="root")
        self.run("sudo apt-get -qq update", online=True)

    def boot(self):
        with subprocess.Popen(["unshare", "--user", "sh", "-c", "echo; read -r end"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            holder.stdout.readline()
            for name in "uid_map", "gid_map":
                Path(f"/proc/{holder.pid}/{name}").write_text(f"0 {FIRST_ID} 65536\n")

            process = subprocess.Popen(
                ["nsenter", "--target", str(holder.pid), "--user", "unshare", "--mount", "--pid",
                 "--net", "--uts", "--ipc", "--cgroup", "--kill-child",
                 "sh", "-c", Path(__file__).with_name("boot").read_text(), "boot", self.root],
                preexec_fn=lambda: (self.cgroup / "cgroup.procs").write_text("0"),
                cwd="/", stdin=subprocess.DEVNULL)
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            return process, int(eventually(children.read_text))

    def run(self, script, user="ada", online=False, status=0):
        """What a login shell prints on stdout. Only `online` has the host's network."""
        spaces = ["--user", "--mount", "--pid", "--uts", "--ipc"] + ([] if online else ["--net"])
        done = subprocess.run(
            [shutil.which("nsenter"), "--target", str(self.init), *spaces,
             "/sbin/runuser", "--login", user, "--command", f"umask 022; {script}"],
            env={}, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=3600)
        self.errors = done.stderr
        assert done.returncode == status, f"{script}\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
        return done.stdout

    def install(self, packages):
        return self.run(f"sudo DEBIAN_FRONTEND=noninteractive apt-get -qq install {packages}",
                        online=True)

    def receive(self, source, target):
        """Copies a file or a folder of the host's into ada's home."""
        subprocess.run(["cp", "-r", source, self.root / "home/ada" / target], check=True)
        subprocess.run(["chown", "-hR", "--reference", self.root / "home/ada",
                        self.root / "home/ada" / target], check=True)

    def close(self):
        os.kill(self.init, signal.SIGKILL)
        self.process.wait()
        for folder, _, _ in os.walk(self.cgroup, topdown=False):
            os.rmdir(folder)
