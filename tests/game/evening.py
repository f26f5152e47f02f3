"""A tournament on a bare worker, moved on by hand."""

import itertools

from tests.game.offline import plain
from wordrace_game.rules.work import finish
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import tournament_commands as tcmd
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.wire.tournaments import NewRound, NewTournament

_orders = itertools.count(1)


def players(count):
    return [f"player{number:04}" for number in range(count)]


class Evening:
    def __init__(self, rig, worker, tournament):
        self.rig, self.worker = rig, worker
        self.id, self.club_id = tournament["id"], tournament["club_id"]

    @classmethod
    async def make(cls, rig, games=("unsaid",), entrants=(), *, like=None, public=False, **options):
        """`like` is another evening, whose club and worker this one shares."""
        worker = like.worker if like else await rig.worker()
        request = NewTournament(tuple(map(NewRound, games)), **options)
        actors = tuple(map(cmd.Actor, entrants))
        club_id = like.club_id if like else new_id()
        command = tcmd.CreateTournament(new_id(), club_id, public, request, actors)
        return cls(rig, worker, await worker.ask(command))

    def other(self, tournament_id):
        return Evening(self.rig, self.worker, {"id": tournament_id, "club_id": self.club_id})

    async def look(self, player_id=None):
        return await self.worker.ask(tcmd.LookAtTournament(self.id, player_id))

    async def join(self, player_id):
        return await self.worker.ask(tcmd.Enter(self.id, cmd.Actor(player_id), next(_orders)))

    async def bar(self, player_id, *, banned=False, removed=False):
        await self.worker.ask(tcmd.Bar(self.id, player_id, banned, removed, next(_orders)))

    async def order(self, kind, *arguments):
        return await self.worker.ask(kind(self.id, "thehost0", *arguments))

    async def start(self, number):
        """Returns once the countdown is over."""
        started = await self.order(tcmd.StartRound, number)
        self.rig.now_ms += 5000
        return started

    async def advance(self, seconds=0):
        self.rig.now_ms += seconds * 1000
        await self.worker.handlers.tournaments.conductor.advance(self.id)
        return await self.look()

    async def match_ids(self):
        return (await self.worker.ask(tcmd.GetSharedView(self.id)))["match_ids"]

    async def match(self, of, viewer=None):
        return await self.worker.ask(cmd.Look((await self.match_ids())[of], viewer))

    async def play(self, player_id, moves=1, strength="master"):
        """Makes a house bot's moves, until the seat finishes at most."""
        matches, match_id = self.worker.handlers.matches, (await self.match_ids())[player_id]
        match = await matches.get(match_id)
        for _ in range(moves):
            seat = match.seats[0]
            if not seat.finished:
                choice = match.game.house_bot.choose(seat.position, len(seat.moves), strength, 0)
                move = plain(finish(choice)[0])
                match, _ = await self.worker.handlers.moves.make(match_id, player_id, move)
        return match

    async def resign(self, player_id):
        match = await self.match(player_id, player_id)
        move = {"type": "resign", "n": match["seats"][0]["moves"]}
        return await self.worker.ask(cmd.MakeMove(match["id"], player_id, move))

    async def agenda(self):
        return await self.worker.ask(tcmd.GetAgenda(self.club_id))


def rows(tournament, *fields):
    return {row["player"]["id"]: [row[f] for f in fields] for row in tournament["standings"]}
