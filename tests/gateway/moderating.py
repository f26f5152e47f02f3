"""Moderators, scripts and boards, for tests."""

from tests.gateway.clients import WAIT_S, until
from tests.gateway.host import run_admin
from tests.rules.newest import SUIT_SPELL
from wordrace_shared.wire.suit_spell import Card

LIMITS_ON = {"WORDRACE_RATE_LIMITS": "on"}
BOARD = "leaderboards/suit_spell/daily/standard?limit=100"


async def new_moderator(stack, stranger):
    moderator = await stranger.register()
    await run_admin(stack, "moderator", moderator.id, "--by", "host")
    return moderator


async def act(moderator, action, **about):
    return await moderator.post("admin/actions", {"action": action} | about)


async def undo(moderator, action):
    return await moderator.post(f"admin/actions/{action['id']}/undo")


async def play_best(player, match, stack=None):
    """The deal's best play. With `stack`, its clock is set back, so that it takes no time."""
    best = SUIT_SPELL._best_plays(tuple(Card(**card) for card in match["deal"]))[0]
    move = {"n": 0, "type": "play", "cards": best.cards}
    if stack:
        stack.advance(-WAIT_S)
    played = await player.post(f"matches/{match['id']}/moves", move)
    if stack:
        stack.advance(WAIT_S)
    return played


async def daily(player, stack=None):
    match = await player.post("matches", {"game": "suit_spell", "mode": "daily"})
    await play_best(player, match, stack)
    return match["id"]


async def row_on(board, player, *, wanted=True):
    """Waits until the player has a row there, or has none."""

    async def reached():
        entries = (await player.get(board))["entries"]
        rows = [entry for entry in entries if entry["player"]["id"] == player.id]
        return bool(rows) == wanted and (rows or [None])

    return (await until(reached))[0]
