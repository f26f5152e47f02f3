"""Reads the JSON that clients send, strictly."""

import functools
import operator
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.wire.common_moves import BaseMove, Resign

from .limits import MAX_NESTING

T = TypeVar("T")

if TYPE_CHECKING:
    AnyMove = BaseMove
else:
    # The moves of every game in the catalog. The game service says whether one suits its match.
    AnyMove = functools.reduce(operator.or_, (m for g in GAMES.values() for m in g.moves)) | Resign

_MAX_QUOTED_CHARS = 200


def decode(decoder: msgspec.json.Decoder[T], data: bytes) -> T:
    try:
        might_be_deep = data.count(b"[") + data.count(b"{") > MAX_NESTING
        if might_be_deep and _is_too_deep(msgspec.json.decode(data)):
            raise RecursionError
        return decoder.decode(data)
    except RecursionError:
        raise Refusal(400, "bad_json", f"Nest JSON at most {MAX_NESTING} deep.") from None
    except msgspec.ValidationError as error:
        detail = f"Mend this and send it again: {str(error)[:_MAX_QUOTED_CHARS]}."
        raise Refusal(400, "bad_request", detail) from None
    except (msgspec.DecodeError, UnicodeError):
        raise Refusal(400, "bad_json", "Send one JSON object, in UTF-8.") from None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
    return any(isinstance(inner, dict | list) for inner in level)
