"""Reads WORDRACE_DATABASE_URL as providers hand it out and people paste it.

asyncpg knows only some of libpq's options, and sends the others to the server as settings. So each
of those is honoured here, dropped because it changes nothing that matters, or refused. No error
from here quotes the text, since any part of a malformed one may be the password.
"""

import os
import re
import ssl
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlencode

from .failures import bad_url

DEFAULT_PORT = 5432
MAX_PORT = 65535

_WRAPPING = re.compile(r"""(?:psql\s+|(?:export\s+)?[A-Z_]+_UR[LI]=)?(["']?)(.*)\1""", re.DOTALL)
_SCHEME = re.compile(r"(jdbc:)?postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_HOST = r"(?:\[[\w:.%]+\]|[\w.%-]*)(?::[0-9]{0,5})?"
_HOSTS = rf"(?P<hosts>{_HOST}(?:,{_HOST})*)"
_QUERY = r"(?:\?(?P<query>(?:[\w.-]+=[^&]*(?:&+|\Z))*))?"
# The second reading is for a password that was pasted with a bare "/" or "?" in it.
_READINGS = (
    re.compile(rf"(?:(?P<login>[^/?]*)@)?{_HOSTS}/(?P<name>(?(login)[^/?]|[^/?@])*){_QUERY}"),
    re.compile(rf"(?:(?P<login>.*)@)?{_HOSTS}(?:/(?P<name>[^?]*))?{_QUERY}"),
)
_KEYWORD = re.compile(r"([a-z_]+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|[^\s'\\])+))(?:\s+|\Z)")

# Wordrace has its own time-outs, pools, schemas and encoding.
_WITHOUT_EFFECT = re.compile(
    "keepalives(_idle|_interval|_count)?|tcp_user_timeout|fallback_application_name"
    "|client_encoding|load_balance_hosts|sslcompression"
    "|pgbouncer|connection_limit|pool_timeout|schema|supa"  # Prisma's and Supabase's.
    "|currentSchema|ApplicationName|prepareThreshold|tcpKeepAlive"  # JDBC's.
)
# What asyncpg can't do, each with the values that ask nothing of it.
_UNSUPPORTED = {
    "channel_binding": ("prefer", "disable"),
    "channelBinding": ("prefer", "disable"),
    "gssencmode": ("prefer", "disable"),
    "gssdelegation": ("0",),
    "sslcertmode": ("allow",),
    "sslsni": ("1",),
    "require_auth": (),
    "requirepeer": (),
    "sslcrldir": (),
    "sslfactory": (),
    "hostaddr": (),
    "replication": ("0", "false", "off", "no"),
}
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")

ROOT_ADVICE = (
    "Add sslrootcert=FILE with the certificate of the authority that signed the server's, or "
    "sslrootcert=system if that is a public authority."
)


@dataclass(frozen=True)
class DatabaseUrl:
    for_asyncpg: str = field(repr=False)
    # With commas between, and any ports. It is empty if the URL leaves the host to a default.
    hosts: str
    connect_timeout_s: int | None
    # The certificates and keys that it names, by option.
    files: dict[str, str]
    direct_tls: bool

    @property
    def last_address(self) -> tuple[str, int] | None:
        """The last host that is tried, unless it is a socket's folder or a default."""
        found = re.fullmatch(r"\[?([^/]+?)\]?(?::(\d*))?", self.hosts.rpartition(",")[2])
        return (found[1], int(found[2] or DEFAULT_PORT)) if found else None


def read_url(text: str) -> DatabaseUrl:
    """Raises `Mistake` unless every option can be honoured or safely left out."""
    wrapped = _WRAPPING.fullmatch(text.strip())
    text = wrapped[2].strip() if wrapped else text
    scheme = _SCHEME.match(text)
    place, hosts, options = _url(text[scheme.end() :]) if scheme else ("", "", _keywords(text))
    options = {key: value for key, value in options.items() if not _WITHOUT_EFFECT.fullmatch(key)}
    _refuse_unsupported(options)
    _settle_tls(options, jdbc=bool(scheme and scheme[1]))
    timeout_s = _connect_timeout_s(options.pop("connect_timeout", "0"))
    hosts = hosts or _hosts_in(options)
    if any(int(port) > MAX_PORT for port in re.findall(r":(\d+)(?:,|\Z)", hosts)):
        raise bad_url(f"its port is above {MAX_PORT}.")
    files = {key: options[key] for key in _FILES if key in options}
    for_asyncpg = f"postgresql://{place}?{urlencode(options)}"
    direct_tls = options.get("sslnegotiation") == "direct"
    return DatabaseUrl(for_asyncpg, hosts, timeout_s, files, direct_tls)


def _url(text: str) -> tuple[str, str, dict[str, str]]:
    """All that comes before the options, properly escaped; the hosts; and the options."""
    found = next(filter(None, (reading.fullmatch(text) for reading in _READINGS)), None)
    if not found:
        raise bad_url("it isn't of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE?A=B&C=D.")
    user, _, password = (found["login"] or "").partition(":")
    place = f"{_escaped(user)}:{_escaped(password)}@{found['hosts']}"
    if found["name"]:
        place += f"/{_escaped(found['name'])}"
    return place, unquote(found["hosts"]), dict(parse_qsl(found["query"] or ""))


def _escaped(part: str) -> str:
    return quote(unquote(part), safe="", errors="replace")


def _keywords(text: str) -> dict[str, str]:
    """libpq's other form: host=db user=ann password='two words'."""
    if not text or _KEYWORD.sub("", text):
        raise bad_url("it is no PostgreSQL URL. Write postgresql://USER:PASSWORD@HOST/DATABASE.")
    options = {
        key: re.sub(r"\\(.)", r"\1", quoted or bare)
        for key, quoted, bare in _KEYWORD.findall(text)
        if quoted or bare
    }
    if "host" in options:
        hosts = options["host"].split(",")
        options["host"] = ",".join(
            f"[{h}]" if h.count(":") > 1 and h[0] != "/" else h for h in hosts
        )
    return options


def _hosts_in(options: dict[str, str]) -> str:
    hosts, ports = options.get("host", ""), options.get("port", "")
    if not re.fullmatch(r"([0-9]{1,5}(,[0-9]{1,5})*)?", ports):
        raise bad_url("its port isn't a number.")
    if not (hosts and ports):
        return hosts
    each_host = hosts.split(",")
    each_port = ports.split(",") * len(each_host)
    return ",".join(f"{host}:{port}" for host, port in zip(each_host, each_port, strict=False))


def _refuse_unsupported(options: dict[str, str]) -> None:
    for key, harmless in _UNSUPPORTED.items():
        if key in options and options.pop(key) not in harmless:
            # Leaving it out in silence could weaken what the host asked for.
            cause = f"Wordrace's PostgreSQL driver can't do what {key} asks. Take {key} out."
            if key.startswith("channel"):
                cause += " To be as sure of reaching the right server, set sslmode=verify-full."
                cause += f" {ROOT_ADVICE}"
            raise bad_url(cause)


def _settle_tls(options: dict[str, str], *, jdbc: bool) -> None:
    if options.pop("requiressl", "0") != "0":
        options.setdefault("sslmode", "require")
    if asked := options.pop("ssl", "").lower():
        # JDBC verifies the server when it is told ssl=true, and libpq doesn't.
        on = "verify-full" if jdbc else "require"
        modes = {"true": on, "1": on, "false": "disable", "0": "disable"}
        options.setdefault("sslmode", modes.get(asked, asked))
    if options.get("sslrootcert") == "system":
        # Anybody can get a public authority's certificate for some name, so the name must count.
        if options.setdefault("sslmode", "verify-full") != "verify-full":
            raise bad_url("sslrootcert=system needs sslmode=verify-full.")
        options["sslrootcert"] = _system_roots()
    options |= {key: os.path.expanduser(options[key]) for key in _FILES if key in options}


def _system_roots() -> str:
    if path := ssl.get_default_verify_paths().cafile:
        return path
    raise bad_url(
        "sslrootcert=system needs this machine's root certificates, and it has none. Install the "
        "package ca-certificates, or name a file instead."
    )


def _connect_timeout_s(text: str) -> int | None:
    """libpq waits for ever at 0 or less. Wordrace never does, and keeps its own limit."""
    if not re.fullmatch(r"-?[0-9]{1,6}", text):
        raise bad_url("connect_timeout isn't a whole number of seconds.")
    return max(int(text), 0) or None
