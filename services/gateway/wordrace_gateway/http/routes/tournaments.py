"""Making, joining, running and reading tournaments.

These routes check who may ask. The game service checks whether the tournament allows it.
"""

from collections.abc import Callable
from typing import Annotated, Any

from litestar import Response, get, post
from litestar.params import Parameter

from wordrace_shared.contracts import queries
from wordrace_shared.contracts import tournament_commands as commands
from wordrace_shared.contracts.errors import Refusal, unknown_tournament
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.requests import Request
from wordrace_shared.wire.tournaments import (
    MAX_ROUNDS,
    NewRound,
    NewTournament,
    Reaction,
    RoundNumber,
    RoundReport,
    Tournament,
    TournamentList,
)

from ... import limits
from ...clubs import outbox, rows
from ...clubs.refusals import not_member
from ...storage import PUBLIC_REPEAT_ENTRY_KB, REPEAT_KB, SEAT_KB
from .common import ANYONE, SIGNED_IN, Call, Limit, as_json, gateway_of, stored
from .readers import Key, spender, tournament_for

Number = Annotated[int, Parameter(ge=1, le=MAX_ROUNDS)]


async def _relay(request: Call, club_id: str, to_send: Request[Any]) -> Response[Any]:
    return as_json(await gateway_of(request).club_names.ask(club_id, to_send))


async def _order(
    request: Call, tournament_id: str, command: Callable[..., Request[Tournament]], *details: int
) -> Response[Tournament]:
    host = await spender(request, limits.HOST_CHANGES)
    club = await gateway_of(request).access.in_tournament(tournament_id, host.id, "host")
    return await _relay(request, club.id, command(tournament_id, host.id, *details))


@post("/clubs/{club_id:str}/tournaments", security=SIGNED_IN)
async def create_tournament(
    request: Call, club_id: str, data: NewTournament
) -> Response[Tournament]:
    """A host opens a lobby, or schedules a tournament. The host is not entered in it."""
    host = await spender(request, limits.NEW_TOURNAMENTS)
    club = await gateway_of(request).access.in_club(club_id, host.id, "host")
    create = commands.CreateTournament(new_id(), club.id, club.public, data)
    made = await _relay(request, club.id, create)
    stored(request, SEAT_KB * len(data.rounds) + (REPEAT_KB if data.repeat else 0))
    return made


@get("/tournaments")
async def get_public_tournaments(request: Call, limit: Limit = 50) -> Response[TournamentList]:
    """The tournaments of public clubs that are on or coming."""
    gateway = gateway_of(request)
    listed = (await gateway.ask(queries.GetPublicTournaments(limit))).tournaments
    async with gateway.database.connection() as db:
        names = await rows.names_of(db, [summary.club_id for summary in listed])
    for summary in listed:
        summary.club_name = names.get(summary.club_id, "")
    return as_json(TournamentList([each for each in listed if each.club_name], None))


@get("/tournaments/{tournament_id:str}", security=ANYONE)
async def get_tournament(
    request: Call, tournament_id: str, key: Key = None
) -> Response[Tournament]:
    """The tournament as this caller may see it."""
    grant = await tournament_for(request, tournament_id, key)
    look = commands.LookAtTournament(tournament_id, grant.player_id)
    return await _relay(request, grant.club_id, look)


@get("/tournaments/{tournament_id:str}/rounds/{number:int}", security=ANYONE)
async def get_round(
    request: Call, tournament_id: str, number: Number, key: Key = None
) -> Response[RoundReport]:
    """A round that has ended: its results, best first, and its best move."""
    grant = await tournament_for(request, tournament_id, key)
    return await _relay(request, grant.club_id, commands.GetRoundReport(tournament_id, number))


@post("/tournaments/{tournament_id:str}/join", status_code=200, security=SIGNED_IN)
async def join_tournament(request: Call, tournament_id: str) -> Response[Tournament]:
    """A member enters, and plays from the next round. Joining again changes nothing."""
    gateway, caller = gateway_of(request), await spender(request, limits.JOINS)
    scope = await gateway.access.scope(tournament_id)
    async with gateway.database.transaction() as db:
        entered = await outbox.enter(db, scope.club_id, tournament_id, [caller.id], gateway.clock())
    if not entered:
        raise not_member() if scope.public else unknown_tournament()
    enter = commands.Enter(tournament_id, *entered.popitem())
    tournament = await gateway.club_names.ask(scope.club_id, enter)
    prolongs = scope.public and tournament["repeat"] is not None
    stored(request, SEAT_KB * len(tournament["rounds"]) + prolongs * PUBLIC_REPEAT_ENTRY_KB)
    return as_json(tournament)


@post("/tournaments/{tournament_id:str}/leave", status_code=200, security=SIGNED_IN)
async def leave_tournament(request: Call, tournament_id: str) -> Response[Tournament]:
    """A player sits out the later rounds, and keeps their points."""
    caller = await spender(request, limits.JOINS)
    scope = await gateway_of(request).access.as_member(tournament_id, caller.id)
    return await _relay(request, scope.club_id, commands.Leave(tournament_id, caller.id))


@post("/tournaments/{tournament_id:str}/start", status_code=200, security=SIGNED_IN)
async def start_round(request: Call, tournament_id: str, data: RoundNumber) -> Response[Tournament]:
    """A host starts a round. Starting it again changes nothing."""
    return await _order(request, tournament_id, commands.StartRound, data.round)


@post("/tournaments/{tournament_id:str}/cut", status_code=200, security=SIGNED_IN)
async def cut_round(request: Call, tournament_id: str, data: RoundNumber) -> Response[Tournament]:
    """A host leaves the running round 15 more seconds at most."""
    return await _order(request, tournament_id, commands.CutRound, data.round)


@post("/tournaments/{tournament_id:str}/end", status_code=200, security=SIGNED_IN)
async def end_tournament(request: Call, tournament_id: str) -> Response[Tournament]:
    """A host cancels a tournament that waits, or finishes one between rounds."""
    return await _order(request, tournament_id, commands.EndTournament)


@post("/tournaments/{tournament_id:str}/stop-repeat", status_code=200, security=SIGNED_IN)
async def stop_repeat(request: Call, tournament_id: str) -> Response[Tournament]:
    """A host keeps this tournament, and calls off all that would follow it."""
    return await _order(request, tournament_id, commands.StopRepeat)


@post("/tournaments/{tournament_id:str}/again", security=SIGNED_IN)
async def play_again(request: Call, tournament_id: str) -> Response[Tournament]:
    """A host opens a lobby with the rounds, the break and the players of one that is over."""
    gateway, host = gateway_of(request), await spender(request, limits.NEW_TOURNAMENTS)
    club = await gateway.access.in_tournament(tournament_id, host.id, "host")
    earlier = await gateway.ask(commands.LookAtTournament(tournament_id, None))
    if earlier.ended_at is None:
        raise Refusal(409, "tournament_not_over", "This tournament is not over yet. End it first.")
    rounds = tuple(NewRound(each.game, each.level, each.clock_s) for each in earlier.rounds)
    # A second tap, or a second host, must not split the room between two lobbies.
    for other in (await gateway.ask(commands.GetAgenda(club.id))).tournaments:
        is_lobby = other.status == "waiting" and other.starts_at is None
        if is_lobby and other.created_at >= earlier.ended_at and tuple(other.rounds) == rounds:
            return await _relay(request, club.id, commands.LookAtTournament(other.id, host.id))
    wanted = NewTournament(rounds, break_s=earlier.break_s, time_zone=earlier.time_zone)
    standings = sorted(earlier.standings, key=lambda standing: standing.entrant)
    player_ids = [standing.player.id for standing in standings if not standing.away]
    next_id, now_ms = new_id(), gateway.clock()
    async with gateway.database.transaction() as db:
        entrants = tuple(await outbox.enter(db, club.id, next_id, player_ids, now_ms))
    create = commands.CreateTournament(next_id, club.id, club.public, wanted, entrants, now_ms)
    try:
        made = await gateway.club_names.ask(club.id, create)
    except Refusal as refusal:
        if refusal.status < 500:
            async with gateway.database.connection() as db:
                await outbox.forget(db, next_id, player_ids)
        raise
    stored(request, SEAT_KB * len(rounds) * (1 + len(entrants)))
    made["you"] = next(
        (each["entrant"] for each in made["standings"] if each["player"]["id"] == host.id), None
    )
    return as_json(made)


@post(
    "/tournaments/{tournament_id:str}/reactions", status_code=204, security=SIGNED_IN, stores_kb=0
)
async def react(request: Call, tournament_id: str, data: Reaction) -> None:
    """A member sends an emoji to the screen."""
    gateway, caller = gateway_of(request), await spender(request, limits.REACTIONS)
    scope = await gateway.access.as_member(tournament_id, caller.id)
    if not await gateway.club_cache.takes_reactions(scope.club_id):
        raise Refusal(403, "reactions_off", "A host has turned reactions off in this club.")
    gateway.react(tournament_id, data.emoji)


HANDLERS = [
    create_tournament,
    get_public_tournaments,
    get_tournament,
    get_round,
    join_tournament,
    leave_tournament,
    start_round,
    cut_round,
    end_tournament,
    stop_repeat,
    play_again,
    react,
]
