"""Small disks that a test can fill."""

import contextlib
import errno
import subprocess
import tempfile
from pathlib import Path

import pytest


class Disk:
    def __init__(self, path):
        self.path, self.ballast = path, path / "ballast"

    def fill(self, but=0):
        """Takes all the room, less that many bytes."""
        with self.ballast.open("ab", buffering=0) as file:
            with pytest.raises(OSError) as full:
                while True:
                    file.write(bytes(1 << 20))
            assert full.value.errno == errno.ENOSPC
            file.truncate(max(0, file.tell() - but))

    def free(self):
        self.ballast.unlink()


@contextlib.contextmanager
def small_disk(megabytes):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode != 0:
            pytest.skip("this user cannot mount a tmpfs")
        try:
            yield Disk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
