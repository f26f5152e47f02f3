"""Ids of matches and players. They go into NATS subjects, so their alphabet is narrow."""

import base64
import re
import secrets

_ID = re.compile(r"[a-z0-9]{8,32}")


def id_from(digest: bytes) -> str:
    return base64.b32encode(digest[:10]).decode().lower()


def new_id() -> str:
    return id_from(secrets.token_bytes(10))


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
