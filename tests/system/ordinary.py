"""Running a tare as an ordinary user, although the tests may run as root."""

import os
import subprocess

USER = 4321


def run(program, home, *arguments, hidden=()):
    """In `home`, which becomes the user's. The hidden folders look empty."""
    command = ["bwrap", "--dev-bind", "/", "/", "--chdir", home]
    for folder in hidden:
        command += ["--tmpfs", folder]
    if os.geteuid() == 0:
        if home.stat().st_uid != USER:
            subprocess.run(["chown", "-R", f"{USER}:{USER}", home], check=True)
        command += ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]

    return subprocess.run([*command, program, *arguments], capture_output=True, text=True,
                          env={"HOME": str(home), "PATH": "/usr/bin:/bin"}, umask=0o077)
