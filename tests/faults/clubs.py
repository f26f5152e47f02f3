"""Clubs that meet again and again. Each evening, two tournaments race for the club's turn."""

import asyncio
import contextlib
import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from tests.faults.evenings import Evening, Members, insist
from tests.faults.history import History
from tests.faults.races import LEVELS
from tests.support.stack import Stack
from wordrace.client import Client, NewRound, Refused, Unavailable

REGULARS = 3
# Every evening adds members, and may leave two lobbies open that nobody heard of.
EVENINGS_PER_CLUB = 4
LOBBY_S = 3
# Longer than a cut leaves, and too short for anyone to sit the round out.
CUT_CLOCK_S = 25
# Several times what an evening takes with no faults.
LONGEST_EVENING_S = 300


@dataclass
class Night:
    """What a club needs of the run."""

    enough: asyncio.Event
    new_client: Callable[..., Client]
    stack: Stack
    history: History
    dice: Random


async def keep_meeting(night, index, held):
    """Any four clubs in a row are private and public, each with a host and with a timetable."""
    public, scheduled = index % 2 == 1, index % 4 >= 2
    while True:
        members = await _found_club(night, public, held)
        for number in range(EVENINGS_PER_CLUB):
            await _meet(night, members, scheduled, cut=(number + public + scheduled) % 2 == 0)
            if night.enough.is_set():
                return


async def _new_player(night, held):
    client = await held.enter_async_context(night.new_client())
    return client, (await insist(client.register)).id


async def _found_club(night, public, held):
    players = await asyncio.gather(*(_new_player(night, held) for _ in range(REGULARS + 3)))
    host, latecomer, idler, *regulars = (client for client, _ in players)
    club = await insist(lambda: host.create_club("Night Owls", public=public))
    night.history.clubs[club.id] = host
    await asyncio.gather(*(each.join_club(club.code) for each in (latecomer, idler, *regulars)))
    screen = await held.enter_async_context(night.new_client(screen_key=club.screen_key))
    return Members(club, host, screen, regulars, latecomer, idler)


async def _meet(night, members, scheduled, cut):
    async def guest():
        client, player_id = await _new_player(night, held)
        await client.join_club(members.club.code)
        return client, player_id

    async with contextlib.AsyncExitStack() as held, asyncio.timeout(LONGEST_EVENING_S):
        guests = await asyncio.gather(*(guest() for _ in range(4)))
        starts_at = night.stack.now() + dt.timedelta(seconds=LOBBY_S) if scheduled else None
        made = await asyncio.gather(*(_create(night, members, starts_at, cut) for _ in range(2)))
        evenings = [
            Evening(night, members, tournament, *pair)
            for tournament, pair in zip(made, (guests[:2], guests[2:]), strict=True)
            if tournament
        ]
        await asyncio.gather(*(evening.fill() for evening in evenings))
        async with asyncio.TaskGroup() as tasks:
            for evening in evenings:
                tasks.create_task(evening.run(cut))


async def _create(night, members, starts_at, cut):
    """None if the host never heard of it. If it was made all the same, it must end by itself."""
    dice, options = night.dice, {}
    games = dice.sample(("unsaid", "suit_spell"), 2) + ["unsaid"] * dice.randrange(2)
    rounds = [
        NewRound(
            game,
            dice.choice(LEVELS) if game == "unsaid" else None,
            CUT_CLOCK_S if cut and number == 0 else dice.choice((5, 6)),
        )
        for number, game in enumerate(games)
    ]
    if starts_at:
        repeat = dice.choice((None, "daily"))
        options = {"starts_at": starts_at, "break_s": dice.choice((1, 2)), "repeat": repeat}
    try:
        made = await members.host.create_tournament(members.club.id, rounds, **options)
    except Unavailable:
        return None
    except Refused as refusal:
        if refusal.code != "start_in_past":
            raise
        return None
    return night.history.see_tournament(made)
