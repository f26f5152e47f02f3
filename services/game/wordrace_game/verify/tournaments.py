"""Checks a tournament's record: each round's matches, and then the table that their scores make."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from wordrace_shared.contracts.games import GAMES
from wordrace_shared.tournaments.points import Row, table
from wordrace_shared.wire.players import Player
from wordrace_shared.wire.records import Record
from wordrace_shared.wire.tournaments import (
    MAX_ROUNDS,
    RecordedRound,
    Standing,
    TournamentRecord,
)

from . import matches
from .complaints import Disproved, expect, quoted, quoted_name

_MAX_WINNERS_NAMED = 5
_TERMS_OF_A_ROUND = ("game", "level", "clock_s", "seed", "commitment")


def check(record: TournamentRecord) -> None:
    if not 1 <= len(record.rounds) <= MAX_ROUNDS:
        raise Disproved(f"A tournament has 1 to {MAX_ROUNDS} rounds, not {len(record.rounds)}.")
    standings: dict[str, Standing] = {}
    for standing in record.standings:
        if standings.setdefault(standing.player.id, standing) is not standing:
            raise Disproved(f"The standings have {_named(standing.player)} twice.")

    scores = []
    for number, played in enumerate(record.rounds, 1):
        with _at(f"Round {number}"):
            matches.check_offered(played.game, "challenge", played.level)
            matches.check_seed(played.seed, played.commitment)
            if any(earlier.seed == played.seed for earlier in record.rounds[: number - 1]):
                raise Disproved("Its seed is that of an earlier round.")
        scores.append(_scores(record.id, number, played, standings))

    rows = table(standings, scores)
    for row in rows:
        _check_standing(standings[row.player_id], row)
    if [row.player_id for row in rows] != list(standings):
        raise Disproved("The standings are not in the order of their ranks.")


def summary(record: TournamentRecord) -> str:
    played = [match for each in record.rounds for match in each.matches]
    moves = sum(len(match.seats[0].moves) for match in played)
    lines = [
        f"The record holds: a tournament. Rounds: {len(record.rounds)}. "
        f"Players: {len(record.standings)}. Moves: {moves}."
    ]
    if winners := [each for each in record.standings if each.rank == 1 and each.points]:
        names = ", ".join(quoted_name(each.player.name) for each in winners[:_MAX_WINNERS_NAMED])
        others = len(winners) - _MAX_WINNERS_NAMED
        names += f" and {others} more" if others > 0 else ""
        lines.append(f"Won by {names}, with {winners[0].points} points.")
    lines += [
        f"Round {number}: {GAMES[each.game].title}, {each.level}. Commitment: {each.commitment}"
        for number, each in enumerate(record.rounds, 1)
    ]
    return "\n".join(lines)


def _scores(
    tournament_id: str, number: int, played: RecordedRound, standings: Mapping[str, Standing]
) -> dict[str, int]:
    """Checks each match of the round, and gives the score of each player who has one."""
    scores, seen = {}, set()
    for index, match in enumerate(played.matches, 1):
        if len(match.seats) != 1:
            raise Disproved(f"Round {number}, match {index}: It must have exactly one seat.")
        (seat,) = match.seats
        with _at(f"Round {number}, {_named(seat.player)}"):
            if seat.player.id not in standings:
                raise Disproved("They have a match, but are not in the standings.")
            if seat.player.id in seen:
                raise Disproved("They have more than one match.")
            seen.add(seat.player.id)
            _check_belongs(match, tournament_id, played)
            matches.check(match)
        if seat.moves and seat.score is not None:
            scores[seat.player.id] = seat.score
    return scores


def _check_belongs(match: Record, tournament_id: str, played: RecordedRound) -> None:
    if match.tournament_id != tournament_id:
        raise Disproved("Their match is not of this tournament.")
    for name in _TERMS_OF_A_ROUND:
        if (given := getattr(match, name)) != getattr(played, name):
            raise Disproved(f"Their match's {name} is {quoted(given)}, which is not the round's.")
    if match.rules != played.matches[0].rules:
        raise Disproved("Their match has another rules version than the round's first.")
    if match.cancel_reason == "voided":
        raise Disproved("Their match is void, so it has no place in the record.")


def _check_standing(standing: Standing, row: Row) -> None:
    who = _named(standing.player)
    with _at(f"The standing of {who}"):
        expect("number of rounds", len(standing.rounds), len(row.rounds))
    for number, (given, earned) in enumerate(zip(standing.rounds, row.rounds, strict=True), 1):
        with _at(f"Round {number}, the standing of {who}"):
            expect("score", given.score, earned.score)
            expect("number of points", given.points, earned.points)
    with _at(f"The standing of {who}"):
        expect("total of points", standing.points, row.points)
        expect("number of rounds won", standing.rounds_won, row.rounds_won)
        expect("rank", standing.rank, row.rank)


def _named(player: Player) -> str:
    """Names can repeat, as "Former player" does, so the id goes with it."""
    return f"player {quoted_name(player.name)} (id {quoted(player.id)})"


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except Disproved as error:
        raise Disproved(f"{where}: {error}") from None
