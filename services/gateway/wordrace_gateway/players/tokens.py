"""Tokens and sign-in codes. Each is random enough that a plain hash can stand for it in storage.

A token is `PLAYER_ID.RANDOM.SIGNATURE`. The signature counts only while PostgreSQL is away.
"""

import base64
import hashlib
import hmac
import re
import secrets

from wordrace_shared.contracts.errors import Refusal

from . import pasted

CODE_CHARS = 24

_TOKEN = re.compile(r"[a-z0-9]{8,32}\.[0-9a-f]{32}\.[0-9a-f]{32}")


def new_token(key: bytes, player_id: str) -> str:
    claim = f"{player_id}.{secrets.token_hex(16)}"
    return f"{claim}.{_signature(key, claim)}"


def is_token(text: str) -> bool:
    return _TOKEN.fullmatch(text) is not None


def signed_player(key: bytes, token: str) -> str | None:
    claim, _, signature = token.rpartition(".")
    signed = hmac.compare_digest(signature, _signature(key, claim))
    return claim.partition(".")[0] if signed else None


def token_hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def new_code() -> str:
    """120 bits, in groups that a person can copy from paper."""
    letters = base64.b32encode(secrets.token_bytes(15)).decode()
    return "-".join(letters[at : at + 4] for at in range(0, len(letters), 4))


def code_in(typed: str) -> str:
    """The code in what was typed or pasted, which may have words or a link around it."""
    text = pasted.plain(typed)
    found = pasted.codes_in(text, CODE_CHARS)
    if len(found) == 1:
        return found.pop()
    if found:
        detail = "There is more than one code in that. Enter only the one that you want."
    elif (count := len("".join(pasted.groups(text.rpartition("#")[2])))) < CODE_CHARS:
        detail = f"A code has {CODE_CHARS} letters and digits, and that has {count}. Enter it all."
    else:
        detail = "There is no code in that. A code is six groups of four letters and digits."
    raise Refusal(400, "bad_code", detail)


def code_hash(code: str) -> bytes:
    """Case, spaces and dashes don't count, nor do the usual slips in reading O, I and B."""
    letters = "".join(filter(str.isalnum, code)).upper()
    return token_hash(letters.translate(str.maketrans("018", "OIB")))


def _signature(key: bytes, claim: str) -> str:
    return hmac.digest(key, claim.encode(), "sha256")[:16].hex()
