"""Says whose turn it is in a player's open matches. Only the game service knows of moves."""

import asyncio
import contextlib

import msgspec

from wordrace_shared.contracts.commands import Look
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.standings import Turn

from ..backend.services import Services
from ..players.mentions import Document

_AT_ONCE = 8
# The list is still worth having without them.
_PATIENCE_S = 2.0


async def note_turns(services: Services, player_id: str, rows: list[Document]) -> None:
    """Fills in `turn` and the scores so far, from each match as this player sees it."""
    places = asyncio.Semaphore(_AT_ONCE)

    async def note(row: Document) -> None:
        if row["mode"] != "challenge":
            row["turn"] = "yours"
            return
        with contextlib.suppress(Refusal):
            async with places:
                match = msgspec.json.decode(await services.ask_json(Look(row["id"], player_id)))
            row["turn"] = _turn(match, player_id)
            seats = {seat["player"]["id"]: seat for seat in match["seats"]}
            for listed in row["seats"]:
                if seat := seats.get(listed["player"]["id"]):
                    listed["finished"] = seat["finished"]
                    listed["score_so_far"] = _score(match, seat)

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_S):
            await asyncio.gather(*(note(row) for row in rows if row["ended_at"] is None))


def _turn(match: Document, player_id: str) -> Turn | None:
    if match["you"] is None or match["status"] in ("finished", "cancelled"):
        return None
    if match["status"] != "waiting":
        return "theirs" if match["seats"][match["you"]]["finished"] else "yours"
    mine = match.get("start") == "manual" and match["host"]["id"] == player_id
    return "start" if mine and len(match["seats"]) > 1 else "lobby"


def _score(match: Document, seat: Document) -> int | None:
    """A ghost that is still playing shows a score from partway, which would mislead in a list."""
    if seat.get("live_score") is not None:
        score: int | None = seat["live_score"] if match["status"] != "waiting" else None
    else:
        score = seat["score"] if seat["finished"] or seat["seat"] == match["you"] else None
    return score
