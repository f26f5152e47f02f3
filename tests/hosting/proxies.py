"""Runs Caddy and nginx on loopback, from the files in deploy/server.

Only names, ports and the paths of certificates and logs are changed. Caddy is also told to manage
no certificates, so that it contacts nobody and leaves the machine's trust alone.
"""

import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.hosting.programs import debians_caddy
from tests.support.environment import CHECKOUT
from tests.support.programs import find_tool
from tests.support.stack import wait_until

SHIPPED = CHECKOUT / "deploy/server"
NAME = "play.example.org"
GATEWAY = "127.0.0.1:8000"
# Stands in for the IPv6 address, which a test machine may not have.
SECOND_LOOPBACK = "127.0.0.254"
CADDY_KEEPS_TO_ITSELF = """
	admin off
	auto_https off
	ocsp_stapling off
	skip_install_trust
"""
# What the distribution's own nginx.conf does.
NGINX_MAIN = """
daemon off;
master_process off;
user root;  # Only root reads this line, and its default group is one that Debian lacks.
pid {folder}/nginx.pid;
error_log {folder}/error.log;
events {{}}
http {{
    access_log {folder}/access.log;
    {temporary}
    include conf.d/*.conf;
    include sites-available/{site};
}}
"""


def shipped_settings():
    lines = (SHIPPED / "wordrace.env").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if line.startswith("WORDRACE_"))


def make_certificate(folder):
    """Makes fullchain.pem and privkey.pem for localhost, with the openssl that nginx came with."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    names = "-addext subjectAltName=DNS:localhost -out fullchain.pem -keyout privkey.pem"
    command = [find_tool("nginx").with_name("openssl"), *request.split(), *names.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _copy(part, folder, changes):
    shutil.copytree(SHIPPED / part, folder, dirs_exist_ok=True)
    files = [path for path in folder.rglob("*") if path.is_file()]
    for old, new in changes.items():
        assert any(old in path.read_text() for path in files), f"{old!r} is no longer shipped"
        for path in files:
            path.write_text(path.read_text().replace(old, new))


def _caddy(program, folder, certificates, ports, under_a_path):
    tls = f"tls {certificates}/fullchain.pem {certificates}/privkey.pem"
    changes = {
        "\n{\n": "\n{" + CADDY_KEEPS_TO_ITSELF,
        f"\n{NAME} {{": f"\nhttps://localhost:{ports['https']} {{\n\tbind 127.0.0.1\n\t{tls}",
        GATEWAY: f"127.0.0.1:{ports['gateway']}",
    }
    _copy("caddy", folder, changes)
    file = folder / ("Caddyfile.under-a-path" if under_a_path else "Caddyfile")
    return [program, "run", "--adapter", "caddyfile", "--config", file]


def _nginx(folder, certificates, ports, under_a_path):
    changes = {
        f"/etc/letsencrypt/live/{NAME}": str(certificates),
        f"https://{NAME}": f"https://localhost:{ports['https']}",
        NAME: "localhost",
        "listen 80": f"listen 127.0.0.1:{ports['http']}",
        "listen 443": f"listen 127.0.0.1:{ports['https']}",
        "[::]:80": f"{SECOND_LOOPBACK}:{ports['http']}",
        "[::]:443": f"{SECOND_LOOPBACK}:{ports['https']}",
        "/var/log/nginx": str(folder),
        GATEWAY: f"127.0.0.1:{ports['gateway']}",
    }
    _copy("nginx", folder, changes)
    kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    main = NGINX_MAIN.format(
        folder=folder,
        temporary=" ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds),
        site="wordrace-under-a-path" if under_a_path else "wordrace",
    )
    (folder / "nginx.conf").write_text(main)
    return [find_tool("nginx"), "-e", folder / "error.log", "-c", folder / "nginx.conf"]


PROXIES = {
    "caddy": lambda *where: _caddy(find_tool("caddy"), *where),
    "debians-caddy": lambda *where: _caddy(debians_caddy(), *where),
    "nginx": _nginx,
}


@contextmanager
def proxying(proxy, folder, certificates, ports, under_a_path):
    """`ports` names http, https and gateway. All that the proxy logs goes to `folder`/*.log."""
    command = PROXIES[proxy](folder, certificates, ports, under_a_path)
    with (
        (folder / "output.log").open("w") as output,
        subprocess.Popen(command, env={"HOME": folder}, stdout=output, stderr=output) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or _listens(ports["https"]))
            assert process.poll() is None, logged(folder)
            yield
        finally:
            process.kill()


def logged(folder):
    return "".join(path.read_text() for path in folder.glob("*.log"))


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
