"""Looking a word up."""

import re
import unicodedata
from typing import Annotated

from litestar import Response, get
from litestar.params import Parameter

from wordrace_shared.contracts.commands import LookUpWord
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.service import WordLookUp

from .common import Call, relay

MAX_TYPED_CHARS = 100


def as_spelt_in_play(typed: str) -> str:
    """Without case, accents, invisible characters, or any spaces and punctuation around it."""
    parts = unicodedata.normalize("NFKD", typed.upper())
    bare = "".join(each for each in parts if unicodedata.category(each) not in ("Mn", "Cf"))
    found = len(typed) <= MAX_TYPED_CHARS and re.fullmatch(r"[\W_]*([A-Za-z]+)[\W_]*", bare)
    if not found:
        raise Refusal(400, "bad_word", "Give one word, in the letters A to Z.")
    return found[1].upper()


@get("/words")
async def look_up_word(
    request: Call,
    word: str,
    rules: Annotated[int | None, Parameter(ge=1, le=1000, description="Their version.")] = None,
) -> Response[WordLookUp]:
    """Whether a word counts in each game, by default under the rules that new matches get."""
    return await relay(request, LookUpWord(as_spelt_in_play(word), rules))
