"""Ids of matches and players. They go into NATS subjects, so their alphabet is narrow."""

import base64
import re
import secrets

_ID = re.compile(r"[a-z0-9]{8,32}")
# Base 32 has no 1, so no other id begins with it.
_ROUND_PREFIX = "1"
# Of the ids that are made here: any other, and a round's.
ID_LENGTHS = (16, 17)


def id_from(digest: bytes) -> str:
    return base64.b32encode(digest[:10]).decode().lower()


def new_id() -> str:
    return id_from(secrets.token_bytes(10))


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def round_id(base: str) -> str:
    return _ROUND_PREFIX + base


def is_round_id(match_id: str) -> bool:
    """A round may be private, and its id says so, which spares every other match that question."""
    return match_id.startswith(_ROUND_PREFIX)
