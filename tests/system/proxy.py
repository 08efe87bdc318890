"""nginx on loopback, set up as docs/operating.md says, with a certificate from a CA of its own."""

import contextlib
import re
import socket
import subprocess

from tests.service import eventually, reserve_port
from tests.support import ROOT, TOOLS

NGINX = TOOLS / "nginx" / "sbin" / "nginx"

FRAME = """\
daemon off;
user nobody nogroup;
master_process off;
pid nginx.pid;
events {{}}
http {{
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    access_log off;
{site}
}}
"""


def certify(folder):
    """Makes ca.pem, and fullchain.pem with key.pem for localhost."""
    def make(name, *more):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}", *more],
                       cwd=folder, check=True, capture_output=True)

    make("A test's CA", "-keyout", "ca-key.pem", "-out", "ca.pem")
    make("localhost", "-keyout", "key.pem", "-out", "fullchain.pem", "-CA", "ca.pem",
         "-CAkey", "ca-key.pem", "-addext", "subjectAltName=DNS:localhost",
         "-addext", "basicConstraints=CA:FALSE")
    return folder / "ca.pem"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def proxying(folder, target_port):
    """Gives the https address. `folder` has what `certify` made."""
    reservation, port = reserve_port()

    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "operating.md").read_text(), re.S)[1]
    for documented, own in [("listen 443", f"listen 127.0.0.1:{port}"), ("/etc/tare", folder),
                            (":8273", f":{target_port}"), ("tare.example.com", "localhost")]:
        assert documented in site
        site = site.replace(documented, str(own))
    (settings := folder / f"nginx-{port}.conf").write_text(FRAME.format(site=site))

    command = [NGINX, "-p", folder, "-c", settings, "-e", "stderr"]
    with reservation, subprocess.Popen(command) as nginx:
        try:
            eventually(lambda: nginx.poll() is not None or is_listening(port))
            assert nginx.poll() is None
            yield f"https://localhost:{port}"
        finally:
            nginx.terminate()
