"""PgBouncer, a PostgreSQL with TLS, and URLs that lead to them."""

import os
import secrets
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from tests.postgres.programs import pgbouncer
from tests.support.environment import scratch_folder
from tests.support.programs import find_tool
from tests.support.stack import running_postgres
from wordrace.local import folders
from wordrace.local.child import Child
from wordrace.local.ports import LOOPBACK, reserve_port


def new_database(server):
    return server.create_database(f"test_{secrets.token_hex(6)}")


def changed(url, **parts):
    """The URL with another user, password, host, port or database."""
    old = urlsplit(url)
    new = {"user": old.username, "password": old.password, "host": old.hostname, "port": old.port}
    new |= {"database": old.path[1:]} | parts
    return "postgresql://{user}:{password}@{host}:{port}/{database}".format(**new)


def new_user(server, url):
    """The URL for a new user, who may connect and do nothing else."""
    name = f"user_{secrets.token_hex(6)}"
    server.run(f"CREATE ROLE {name} LOGIN PASSWORD '{server.password}'")
    return changed(url, user=name)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def running_pgbouncer(url, pool_mode, **options):
    """A PgBouncer for every database of the server at `url`. What isn't named is its default."""
    server, (program, env) = urlsplit(url), pgbouncer()
    with ExitStack() as held:
        folder, port = held.enter_context(scratch_folder(in_memory=True)), reserve_port(held)
        (folder / "users").write_text(f'"{server.username}" "{server.password}"\n')
        options |= {"listen_addr": LOOPBACK, "listen_port": port, "unix_socket_dir": ""}
        options |= {"auth_type": "scram-sha-256", "auth_file": folder / "users"}
        # A client then meets another server process at nearly every transaction.
        options |= {"pool_mode": pool_mode, "server_round_robin": 1}
        command = [str(program), str(folder / "pgbouncer.ini")]
        if os.geteuid() == 0:
            options["user"] = folders.postgres_user(folder / "none").pw_name
        lines = ["[databases]", f"* = host={server.hostname} port={server.port}", "[pgbouncer]"]
        lines += [f"{key} = {value}" for key, value in options.items()]
        (folder / "pgbouncer.ini").write_text("\n".join([*lines, ""]))
        for name in ("users", "pgbouncer.ini"):
            (folder / name).chmod(0o644)
        child = Child(
            "pgbouncer", command, env, folder / "pid", lambda: _listens(port), port, folder / "log"
        )
        held.callback(child.kill)
        child.start()
        child.wait_ready()
        yield child


def make_certificate(folder, name):
    """A certificate for localhost that is its own authority, with its key beside it."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    names = f"-addext subjectAltName=DNS:localhost -out {name}.crt -keyout {name}.key"
    command = [find_tool("nginx").with_name("openssl"), *request.split(), *names.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.crt"


@contextmanager
def running_tls_postgres():
    """Yields the server and its certificate."""
    with running_postgres(in_memory=True) as server:
        data = server.child.pid_path.parents[1] / "postgres"
        certificate = make_certificate(data, "server")
        shutil.chown(data / "server.key", data.stat().st_uid)
        shutil.chown(certificate, data.stat().st_uid)
        server.run("ALTER SYSTEM SET ssl = on")
        server.child.stop()
        server.child.start()
        server.child.wait_ready()
        yield server, certificate
