"""One tournament from its lobby to its last table, with everyone who takes part in it."""

import asyncio
import contextlib
from dataclasses import dataclass

from tests.faults import races
from tests.gateway.host import run_admin
from wordrace.client import Client, Club, Done, Refused, Resign, Unavailable
from wordrace.client.live_tournament import is_over
from wordrace_shared.contracts.errors import Refusal

GLANCE_S = 0.2
LIFTED_SHARE = 0.7


@dataclass
class Members:
    club: Club
    host: Client
    # It has the screen key, and no token.
    screen: Client
    regulars: list[Client]
    latecomer: Client
    idler: Client


async def insist(call):
    """For a call that the client won't repeat by itself, and that does no harm if done twice."""
    while True:
        try:
            return await call()
        except (Unavailable, Refusal) as error:
            if error.code != "unavailable":
                raise
        await asyncio.sleep(GLANCE_S)


@contextlib.contextmanager
def _allowing(*codes):
    """A fault can hold any request up until the tournament has moved on."""
    try:
        yield
    except Refused as refusal:
        if refusal.code not in codes:
            raise


async def watch(live, history):
    version = -1
    async for seen in live:
        if seen.version < version:
            history.violations.append(f"{seen.id} fell from version {version} to {seen.version}")
        if seen.version != version:
            history.see_tournament(seen)
        version = seen.version


async def take_part(client, tournament_id, history, dice):
    async with asyncio.TaskGroup() as tasks:
        async for match_id in client.rounds(tournament_id):
            tasks.create_task(races.play(client, match_id, history, dice))


async def start(host, tournament_id, number, history):
    """Asks twice at once, as a host does who doubts the first tap."""

    async def once():
        seen = history.see_tournament(await host.start_round(tournament_id, number))
        history.starts.add((tournament_id, number, seen.rounds[number - 1].commitment))

    for outcome in await asyncio.gather(once(), once(), return_exceptions=True):
        if outcome:
            raise outcome


class Evening:
    """`rowdy` and `cheat` are each a client and its player's id. One is removed, and one banned."""

    def __init__(self, night, members, tournament, rowdy, cheat):
        self._night, self._history, self._members = night, night.history, members
        self._made, self._id = tournament, tournament.id
        self._rowdy, self._cheat = rowdy, cheat

    async def fill(self):
        async def join(client):
            with _allowing("too_late", "tournament_over"):
                self._history.see_tournament(await client.join_tournament(self._id))

        early = (*self._members.regulars, self._members.idler, self._rowdy[0], self._cheat[0])
        await asyncio.gather(*map(join, early))

    async def run(self, cut):
        members, history, dice = self._members, self._history, self._night.dice
        async with (
            members.screen.follow(self._id) as screen,
            members.regulars[0].follow(self._id) as phone,
        ):
            async with asyncio.TaskGroup() as tasks:
                for live in (screen, phone):
                    tasks.create_task(watch(live, history))
                for client in members.regulars:
                    tasks.create_task(take_part(client, self._id, history, dice))
                for part in (self._conduct, self._come_late, self._idle, self._remove, self._ban):
                    tasks.create_task(part(screen))
                if cut:
                    tasks.create_task(self._cut(screen))
            if self._made.repeat:
                history.see_tournament(await members.host.stop_repeat(self._id))
            version = history.see_tournament(await members.host.tournament(self._id)).version
            for live in (screen, phone):
                last = await live.until(lambda seen: seen.version >= version)
                history.last_frames[self._id].append(history.see_tournament(last))

    async def _conduct(self, screen):
        """The host goes by the screen, so a screen that is behind makes them repeat an order."""
        host, giving_up = self._members.host, False
        while not is_over(seen := screen.tournament):
            with _allowing("round_running", "too_few_players", "tournament_over"):
                if seen.status == "playing":
                    pass
                elif giving_up or (seen.round and self._night.enough.is_set()):
                    self._history.see_tournament(await host.end_tournament(self._id))
                elif not seen.starts_at:
                    giving_up = not await self._start(seen.round + 1)
            await asyncio.sleep(GLANCE_S)

    async def _start(self, number):
        """False if the club's other tournament got there first."""
        with _allowing("tournament_under_way"):
            await start(self._members.host, self._id, number, self._history)
            return True
        return False

    async def _cut(self, screen):
        if await _has_begun(screen):
            self._history.see_tournament(await self._members.host.cut_round(self._id, 1))

    async def _come_late(self, screen):
        if await _has_begun(screen):
            await take_part(self._members.latecomer, self._id, self._history, self._night.dice)

    async def _idle(self, screen):
        """Has no socket and makes no move, but won't keep the run waiting once it is done."""
        await _has_begun(screen)
        while screen.tournament.status == "playing" and screen.tournament.round == 1:
            if self._night.enough.is_set():
                await self._dabble(self._members.idler, leaving=True)
                return
            await asyncio.sleep(GLANCE_S)

    async def _remove(self, screen):
        (client, player_id), members = self._rowdy, self._members
        if await _has_begun(screen):
            await self._dabble(client)
            await insist(lambda: members.host.remove_member(members.club.id, player_id))
            self._history.removed.add(player_id)

    async def _ban(self, screen):
        """The ban is lifted after the round or after the end, if at all."""
        (client, player_id), stack, dice = self._cheat, self._night.stack, self._night.dice
        if not await _has_begun(screen):
            return
        await self._dabble(client)
        await insist(lambda: run_admin(stack, "ban", player_id))
        if dice.random() < LIFTED_SHARE:
            await screen.until(dice.choice((is_over, lambda seen: seen.rounds[0].seed)))
            await insist(lambda: run_admin(stack, "unban", player_id))

    async def _dabble(self, client, *, leaving=False):
        """One move in the latest round, which leaves the match open unless they are `leaving`."""
        match_id = self._history.see_tournament(await client.tournament(self._id)).match_id
        if match_id is None:
            return
        async with client.connect(match_id) as live:
            if not await live.can_move():
                return
            move = races.choose_move(live.match, live.seat, self._night.dice, resigning=0)
            if leaving:
                move = Resign(0) if live.match.game == "unsaid" else Done(0)
            with _allowing("match_over"):
                await live.send(move)
                self._history.acknowledged[match_id, 0, move.n] = move


async def _has_begun(screen):
    """Waits for the first round. False if the tournament is cancelled instead."""
    return (await screen.until(lambda seen: seen.round or is_over(seen))).round > 0
