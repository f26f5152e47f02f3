"""What connecting and migrating say of each mistake, against real servers."""

import asyncio
import socket
import subprocess
import sys
import time

import pytest

from tests.postgres.servers import (
    changed,
    make_certificate,
    new_database,
    new_user,
    running_pgbouncer,
)
from tests.support.programs import find_tool
from wordrace.local.ports import LOOPBACK
from wordrace_shared.postgres.connecting import connect
from wordrace_shared.postgres.failures import Mistake, Outage
from wordrace_shared.postgres.migrations import is_current, migrate

PATIENT = "connect_timeout=60"


@pytest.fixture(autouse=True)
def no_certificates_at_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "0001_notes.sql").write_text("CREATE TABLE notes (text text)")
    return tmp_path


@pytest.fixture
def existing(shared_postgres):
    return shared_postgres.url("postgres")


async def ask(url, query="SELECT 1", timeout_s=60):
    db = await connect(url, {"jit": "off"}, timeout_s=timeout_s)
    try:
        return await db.fetchval(query)
    finally:
        db.terminate()


async def assert_refused(url, cause):
    with pytest.raises(Mistake, match=cause) as raised:
        await ask(url)
    assert url.split(":")[2].partition("@")[0] not in str(raised.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("sslmode=require", "asks for TLS, and the server .* doesn't offer it"),
        ("sslmode=verify-full", "needs a root certificate"),
        ("sslmode=verify-ca&sslrootcert=~/gone.crt", "gone.crt, is missing"),
        (f"sslmode=verify-ca&sslrootcert={__file__}", "TLS can't be set up"),
        ("sslmode=yes", "must be one of: disable"),
        ("channel_binding=require", "channel_binding"),
        ("ssl-mode=require", 'unrecognized configuration parameter "ssl.mode"'),
        ("work_mem=lots", 'invalid value for parameter "work_mem"'),
        ("target_session_attrs=best", "target_session_attrs is unknown"),
    ],
)
async def test_a_wrong_option_is_named(existing, options, cause):
    await assert_refused(f"{existing}?{options}", cause)


@pytest.mark.parametrize("pooled", [False, True])
async def test_a_wrong_login_or_database_is_named(existing, pgbouncer, pooled):
    url = changed(existing, port=pgbouncer.port) if pooled else existing
    await assert_refused(changed(url, password="hunter2"), "authentication failed")
    await assert_refused(changed(url, user="nobody"), "authentication failed")
    await assert_refused(changed(url, database="gone"), '"gone" does not exist. Create it')
    await assert_refused(f"{url}?colour=red", "colour.*take it out")


async def test_statement_pooling_is_named(existing):
    with running_pgbouncer(existing, "statement") as pooler:
        await assert_refused(changed(existing, port=pooler.port), "pool_mode to transaction")


async def test_tls_is_used_and_verified_as_the_url_asks(tls_postgres, tmp_path):
    server, certificate = tls_postgres
    url = changed(server.url("postgres"), host="localhost")
    encrypted = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    verified = f"sslmode=verify-full&sslrootcert={certificate}"
    assert await ask(f"{url}?sslmode=require", encrypted)
    assert await ask(f"{url}?{verified}", encrypted)
    assert not await ask(f"{url}?sslmode=disable", encrypted)

    await assert_refused(f"{url}?sslmode=verify-full", "needs a root certificate")
    await assert_refused(f"{changed(url, host=LOOPBACK)}?{verified}", "not valid for '127.0.0.1'")
    another = make_certificate(tmp_path, "another")
    await assert_refused(f"{url}?sslmode=verify-full&sslrootcert={another}", "doesn't verify")


async def test_the_systems_roots_can_be_asked_for(tls_postgres, monkeypatch):
    server, certificate = tls_postgres
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    url = server.url("postgres")
    assert await ask(f"{changed(url, host='localhost')}?sslrootcert=system") == 1
    await assert_refused(f"{url}?sslrootcert=system", "doesn't verify")


async def test_another_program_on_the_port_is_a_mistake(existing):
    def greet(_, writer):
        writer.write(b'INFO {"server_id": "another"}\r\n')
        writer.close()

    async with await asyncio.start_server(greet, LOOPBACK, 0) as server:
        port = server.sockets[0].getsockname()[1]
        await assert_refused(changed(existing, port=port), "isn't PostgreSQL")


async def test_a_closed_or_silent_port_is_an_outage_and_connect_timeout_bounds_the_wait(existing):
    with socket.socket() as port:
        port.bind((LOOPBACK, 0))
        url = changed(existing, port=port.getsockname()[1])
        with pytest.raises(Outage, match="nothing is listening"):
            await ask(f"{url}?sslmode=require")
        port.listen()
        began = time.monotonic()
        with pytest.raises(Outage, match="didn't answer in time"):
            await ask(f"{url}?connect_timeout=1", timeout_s=0.01)
        assert 0.9 < time.monotonic() - began < 30


async def test_a_server_with_no_connection_to_spare_is_an_outage(shared_postgres, existing):
    url = new_user(shared_postgres, existing)
    shared_postgres.run(f"ALTER ROLE {await ask(url, 'SELECT current_user')} CONNECTION LIMIT 0")
    with pytest.raises(Outage, match="too many connections"):
        await ask(url)


async def test_each_missing_right_is_named(shared_postgres, url, folder):
    guest = f"{new_user(shared_postgres, url)}?{PATIENT}"
    name = await ask(guest, "SELECT current_user")
    with pytest.raises(Mistake, match=r"permission denied for database.*GRANT CREATE"):
        await migrate(guest, folder, "ours")
    await migrate(url, folder, "ours")
    with pytest.raises(Mistake, match="permission denied for schema ours"):
        await migrate(guest, folder, "ours")
    await ask(url, f"GRANT USAGE ON SCHEMA ours TO {name}")
    await ask(url, f"GRANT SELECT ON ALL TABLES IN SCHEMA ours TO {name}")
    with pytest.raises(Mistake, match=r"no right to DELETE on the table ours\.notes"):
        await migrate(guest, folder, "ours")
    await ask(url, f"GRANT ALL ON ours.notes TO {name}")
    await migrate(guest, folder, "ours")


async def test_migrating_needs_no_folder_that_can_be_written(shared_postgres, folder):
    url = f"{new_database(shared_postgres)}?{PATIENT}"
    script = f"""
import asyncio, pathlib, sys, tempfile
from wordrace_shared.postgres.migrations import migrate
asyncio.run(migrate(sys.argv[1], pathlib.Path({str(folder)!r}), "ours"))
tempfile.gettempdir()
"""
    command = [find_tool("bwrap"), "--ro-bind", "/", "/", sys.executable, "-c", script, url]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "No usable temporary directory" in done.stderr
    assert await is_current(url, folder, "ours")
