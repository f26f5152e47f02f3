"""Tells a lasting mistake from an outage when a connection fails, and names the cause.

Whatever isn't known to be a mistake counts as an outage. Waiting out a mistake costs little, since
its reason is logged, but stopping for an outage would end races.
"""

import asyncio
import os
import re
import socket
import ssl
import struct
from contextlib import closing, suppress

import asyncpg

from .failures import SILENT, Mistake, Outage, bad_url, words_of
from .url import ROOT_ADVICE, DatabaseUrl

_GREETING_TIMEOUT_S = 1
_TLS_REQUEST = struct.pack("!ii", 8, 80877103)
# Yes and no. The empty one is a server that hung up or said nothing.
_POSTGRES_GREETINGS = (b"S", b"N", b"")
_LOST_DURING_TLS = (ssl.SSLEOFError, ssl.SSLSyscallError, ssl.SSLZeroReturnError)
# asyncpg puts this before the error that a server sent as it hung up.
_LAST_WORDS = "connection was closed in the middle of operation: "

_REFUSALS = (
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    asyncpg.SyntaxOrAccessError,  # No right to connect, or an unknown option.
    asyncpg.DataError,  # An option's value.
    asyncpg.CantChangeRuntimeParamError,
)
# PgBouncer gives these the same code as its outages, so only their words tell them apart.
_POOLER_REFUSALS = re.compile(
    "authentication failed|no such (database|user)|login rejected|SSL required"
    "|unsupported (options )?startup parameter|statement pooling|wrong password type|^not allowed"
    '|(database|role) ".*" does not exist|permission denied for database|pg_hba.conf'
)
_ADVICE = {
    "authentication failed": "Check the user and the password. In a URL, write a % as %25.",
    "pg_hba.conf": "Allow this machine in the server's pg_hba.conf, or change sslmode to suit it.",
    'database ".*" does not exist': "Create it, or correct its name.",
    "permission denied for database": "Give its user GRANT CONNECT, CREATE ON DATABASE.",
    "no such database": "Correct its name, or add it to PgBouncer's [databases].",
    "unrecognized configuration|startup parameter": "Correct that option, or take it out.",
    "statement pooling": "Set PgBouncer's pool_mode to transaction or session.",
    "SSL required": "Set sslmode=require, or better, sslmode=verify-full.",
}


async def diagnose(error: Exception, url: DatabaseUrl) -> Mistake | Outage:
    if isinstance(error, TimeoutError):
        return Outage(SILENT.detail)
    at = f" at {url.hosts}" if url.hosts else ""
    if cause := _refusal(error, at) or _on_this_machine(error, url) or _tls_failure(error, at):
        return bad_url(cause)
    if await _is_another_program(error, url):
        return bad_url(f"the program{at} isn't PostgreSQL. Check the host and the port.")
    if "rejected SSL upgrade" in str(error):
        return bad_url(
            f"its sslmode asks for TLS, and the server{at} doesn't offer it. Turn on `ssl` in the "
            "server, or on a network that you trust, set sslmode=disable."
        )
    hint = " Only PostgreSQL 17 and later take sslnegotiation=direct." if url.direct_tls else ""
    return Outage(f"Can't reach PostgreSQL{at}: {_why_away(error)}{hint}")


def _refusal(error: Exception, at: str) -> str | None:
    said = words_of(error).removeprefix(_LAST_WORDS)
    from_pooler = isinstance(error, asyncpg.PostgresError) and _POOLER_REFUSALS.search(said)
    if not (from_pooler or isinstance(error, _REFUSALS)):
        return None
    advice = next((text for sign, text in _ADVICE.items() if re.search(sign, said)), "")
    return f"the server{at} says: {said} {advice}".rstrip()


def _on_this_machine(error: Exception, url: DatabaseUrl) -> str | None:
    if isinstance(error, asyncpg.ClientConfigurationError):
        if "root certificate" in str(error):
            return f"its sslmode needs a root certificate, and there is none. {ROOT_ADVICE}"
        if "target_session_attrs" in str(error):
            return "its target_session_attrs is unknown. Write read-write, or take it out."
        return words_of(error)
    if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError):
        for option, path in url.files.items():
            if not (os.path.isfile(path) and os.access(path, os.R_OK)):
                return f"its {option}, {path}, is missing or can't be read."
        if isinstance(error, PermissionError) and _home_is_closed():
            return "the driver can't look for certificates in ~/.postgresql. Set HOME to your own."
        if error.filename:
            return f"{error.filename} can't be read: {error.strerror}."
    # This is how asyncpg fails when it is asked for a password and has none.
    if isinstance(error, AttributeError) and "'NoneType'" in str(error):
        return "the server asks for a password, and it has none."
    if isinstance(error, ValueError | IndexError) and not isinstance(error, OSError):
        return "its host, its port or one of its options is malformed."
    return None


def _home_is_closed() -> bool:
    """As it is after an `su` that kept root's HOME."""
    home = os.path.expanduser("~")
    return os.path.isdir(home) and not os.access(home, os.X_OK)


def _tls_failure(error: Exception, at: str) -> str | None:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"the certificate of the server{at} doesn't verify: "
            f"{error.verify_message.rstrip('.')}. The host must be a name in that certificate, "
            "and sslrootcert must hold its authority's."
        )
    if isinstance(error, ssl.SSLError) and not isinstance(error, _LOST_DURING_TLS):
        return f"TLS can't be set up: {words_of(error)} Check its ssl options and their files."
    return None


async def _is_another_program(error: Exception, url: DatabaseUrl) -> bool:
    """asyncpg doesn't say what it heard, so this asks the first question of the protocol again."""
    if not url.last_address or isinstance(error, ConnectionRefusedError | socket.gaierror):
        return False
    with suppress(OSError):
        async with asyncio.timeout(_GREETING_TIMEOUT_S):
            reader, writer = await asyncio.open_connection(*url.last_address)
            with closing(writer):
                writer.write(_TLS_REQUEST)
                greeting = await reader.read(16)
        # A PostgreSQL that can't start a process answers with an error instead.
        return greeting not in _POSTGRES_GREETINGS and not greeting.startswith(b"E")
    return False


def _why_away(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return "that name isn't found."
    if isinstance(error, ConnectionRefusedError | FileNotFoundError):
        return "nothing is listening there."
    if isinstance(error, asyncpg.TargetServerAttributeNotMatched):
        return "no server there is of the kind that target_session_attrs asks for."
    if str(error).startswith(_LAST_WORDS):
        return words_of(error).removeprefix(_LAST_WORDS)
    hung_up = isinstance(error, asyncpg.ConnectionDoesNotExistError | ConnectionResetError)
    if hung_up or "connection_lost" in str(error):
        return "the other end hung up without an answer. Its own log may say why."
    return words_of(error)
