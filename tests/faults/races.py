"""Two players and a spectator, who race again and again through `wordrace.client`."""

import asyncio
import contextlib
import itertools
import time
from functools import cache

from tests.rules.newest import LISTS
from wordrace.client import Done, Drop, Hold, Play, Refused, Resign, Unavailable
from wordrace_game.words import load_word_lists

LEVELS = ("easy", "hard", "impossible")
SEEK_S = 40
# Short clocks run out during faults, which sets time-outs against moves.
RACES = (
    *[{"game": "unsaid", "pace": "live"}] * 4,
    *[{"game": "unsaid", "pace": "anytime"}] * 3,
    {"game": "unsaid", "pace": "live", "clock_s": 5},
    {"game": "suit_spell", "pace": "live"},
)


@cache
def _words():
    """Those that count under every version of the rules."""
    return load_word_lists("v1").valid & LISTS.valid


def choose_move(match, seat, dice, resigning=0.001):
    if match.game == "suit_spell":
        played = {play.cards for play in seat.plays}
        for cards in itertools.permutations(dice.sample(range(7), 7), 4):
            if cards not in played and "".join(match.deal[i].letter for i in cards) in _words():
                return Play(seat.moves, cards)
        return Done(seat.moves)
    luck = dice.random()
    if luck < resigning:
        return Resign(seat.moves)
    if luck < 0.05 and seat.holds and seat.current and not seat.held:
        return Hold(seat.moves)
    column = dice.choice([index for index, tiles in enumerate(seat.columns) if len(tiles) < 7])
    return Drop(seat.moves, column, held=bool(seat.held) and (luck > 0.8 or not seat.current))


async def _follow(live, client, history):
    version = -1
    async for match in live:
        if match.version < version:
            history.violations.append(f"{match.id} fell from version {version} to {match.version}")
        version = match.version
        history.see_seed(match.seed)
    if match.tournament_id:
        # A round's match changes once more, when the last of its round is over.
        match = await live.until(lambda match: match.seed)
        history.see_seed(match.seed)
    history.endings[match.id].append((client, match))


async def play_on(live, history, dice):
    """One move that is no resignation, in a race that must still be on."""
    assert await live.can_move()
    chosen = choose_move(live.match, live.seat, dice, resigning=0)
    await live.send(chosen)
    history.acknowledged[live.match.id, live.match.you, chosen.n] = chosen


async def _move_until_finished(live, history, dice):
    while await live.can_move():
        match, move = live.match, choose_move(live.match, live.seat, dice)
        if match.clock_s == 5:
            await asyncio.sleep(dice.uniform(0, 0.2))
        sent_at_s = time.monotonic()
        try:
            seat = await live.send(move)
        except Refused:
            # Only a deadline may refuse a legal move.
            refused_at_s = history.clock()
            if match.tournament_id:
                match = await live.result()  # Word of a cut may come after the refusal.
            if refused_at_s < (live.seat.deadline or match.deadline).timestamp():
                raise
            return
        history.longest_wait_s = max(history.longest_wait_s, time.monotonic() - sent_at_s)
        history.acknowledged[match.id, seat.seat, move.n] = move
        if seat.moves != move.n + 1:
            history.violations.append(
                f"{match.id}: seat {seat.seat} showed {seat.moves} moves at the ack of {move}"
            )
            return


async def play(client, match_id, history, dice):
    async with client.connect(match_id) as live, asyncio.TaskGroup() as tasks:
        tasks.create_task(_follow(live, client, history))
        await _move_until_finished(live, history, dice)


async def watch(client, match_id, history):
    async with client.connect(match_id) as live:
        await _follow(live, client, history)


async def challenge(host, guest, spectator, history, dice):
    race = dice.choice(RACES)
    level = dice.choice(LEVELS) if race["game"] == "unsaid" else None
    try:
        match = await host.create_match(**race, level=level)
    except Unavailable:
        return  # It may have been made all the same. Then it must end by itself.
    await guest.join(match.id)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(watch(spectator, match.id, history))
        for client in (host, guest):
            tasks.create_task(play(client, match.id, history, dice))


async def quick_match(host, guest, spectator, history, dice, level):
    """Nobody else seeks on this level, so the two can only meet each other."""

    async def seek_and_play(client, tasks):
        match = None
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SEEK_S):
                match = await client.quick_match("unsaid", level)
        if match:
            if match.you == 0:
                tasks.create_task(watch(spectator, match.id, history))
            await play(client, match.id, history, dice)

    async with asyncio.TaskGroup() as tasks:
        for client in (host, guest):
            tasks.create_task(seek_and_play(client, tasks))
