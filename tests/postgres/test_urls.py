"""Reading WORDRACE_DATABASE_URL, with no server."""

from urllib.parse import parse_qsl, quote, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordrace_shared.postgres.failures import Mistake
from wordrace_shared.postgres.url import read_url

PLAIN = "postgresql://ann:hunter2@db.example:6432/race"


def as_read(text):
    parts = urlsplit(read_url(text).for_asyncpg)
    login = {"user": parts.username, "password": parts.password, "dbname": parts.path[1:]}
    found = {key: unquote(value) for key, value in login.items() if value}
    return found | dict(parse_qsl(parts.query))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("postgresql", "postgres"),
        PLAIN.replace("postgresql", "postgresql+asyncpg"),
        f"psql '{PLAIN}'",
        f'export DATABASE_URL="{PLAIN}"',
        f" {PLAIN}\r\n",
        f"{PLAIN}?pgbouncer=true&keepalives=1&channel_binding=prefer&connect_timeout=10&",
        "jdbc:postgresql://db.example:6432/race?user=ann&password=hunter2",
        "host=db.example port=6432 dbname=race user=ann password='hunter2'",
    ],
)
def test_a_url_is_read_as_providers_hand_it_out(text):
    found = {key: value for key, value in as_read(text).items() if key not in ("host", "port")}
    assert found == {"user": "ann", "password": "hunter2", "dbname": "race"}
    assert read_url(text).last_address == ("db.example", 6432)


@pytest.mark.parametrize("password", ["a@b", "12/34", "a?b=c", "a#b", "a:b", "[é] &", "p@s/s"])
def test_a_password_may_be_pasted_with_no_escapes(password):
    text = PLAIN.replace("hunter2", password)
    assert (as_read(text)["password"], read_url(text).hosts) == (password, "db.example:6432")


@given(st.text(min_size=1))
def test_any_escaped_password_arrives_whole(password):
    assert as_read(PLAIN.replace("hunter2", quote(password, safe="")))["password"] == password


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN.replace("postgresql", "mysql"), "no PostgreSQL URL"),
        ("hunter2", "no PostgreSQL URL"),
        ("postgresql://ann:hunter2/race", "isn't of the form"),
        (PLAIN.replace("6432", "port"), "isn't of the form"),
        (PLAIN.replace("6432", "99999"), "port is above"),
        (f"{PLAIN}?connect_timeout=soon", "connect_timeout"),
        (f"{PLAIN}?channel_binding=require", "Take channel_binding out"),
        (f"{PLAIN}?gssencmode=require", "Take gssencmode out"),
        (f"{PLAIN}?sslrootcert=system&sslmode=require", "needs sslmode=verify-full"),
    ],
)
def test_a_url_that_cannot_be_honoured_is_refused_without_being_quoted(text, cause):
    with pytest.raises(Mistake, match=cause) as raised:
        read_url(text)
    assert "hunter2" not in str(raised.value)


def test_other_ways_to_ask_for_tls_are_never_weakened():
    assert as_read(f"{PLAIN}?ssl=true")["sslmode"] == "require"
    assert as_read(f"{PLAIN}?requiressl=1")["sslmode"] == "require"
    assert as_read(f"jdbc:{PLAIN}?ssl=true")["sslmode"] == "verify-full"
