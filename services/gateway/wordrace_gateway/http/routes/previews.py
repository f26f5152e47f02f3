"""Asks what a move would do. Each game that has a preview declares it in the catalog."""

import contextlib
import functools
import operator
from typing import TYPE_CHECKING

from litestar import Response, get
from msgspec import Struct

from wordrace_shared.contracts import commands
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GAMES

from ... import limits
from .common import SIGNED_IN, Call, gateway_of, relay, signed_in
from .readers import check_playable

PREVIEWS = [info.preview for info in GAMES.values() if info.preview]

if TYPE_CHECKING:
    AnyPreview = Struct
else:
    AnyPreview = functools.reduce(operator.or_, (each.reply for each in PREVIEWS))


@get("/matches/{match_id:str}/preview", security=SIGNED_IN)
async def preview(request: Call, match_id: str) -> Response[AnyPreview]:
    """What a move would do, in a game that can tell. It spends nothing."""
    caller = await signed_in(request, racing=True)
    gateway_of(request).limiter.spend(limits.PREVIEWS, caller.id)
    selection = _selection(request)
    await check_playable(request, match_id, caller.id)
    return await relay(request, commands.Preview(match_id, caller.id, selection))


def _selection(request: Call) -> object:
    given = [each for each in PREVIEWS if each.parameter in request.query_params]
    for each in given:
        with contextlib.suppress(ValueError):
            return each.parse(request.query_params[each.parameter])
    wanted = ", or ".join(f"`{each.parameter}` as {each.wanted}" for each in given or PREVIEWS)
    raise Refusal(400, "bad_request", f"Give {wanted}.")


HANDLERS = [preview]
