"""All that one tournament adds to the tables. Its rounds' matches add the rest, in `rows`."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from wordrace_shared.tournaments.points import standings
from wordrace_shared.tournaments.state import Tournament
from wordrace_shared.tournaments.summaries import summary

from . import boards
from .rows import SHARED_WINS, ResultRow, Rows, statistics_topic

# Any number of players can tie, and a full page of tournaments must fit in one NATS message.
MAX_LISTED_WINNERS = 20

_UNDER_WAY, _LOBBY, _SCHEDULED = range(3)


class TournamentRow(NamedTuple):
    id: str
    club_id: str
    state: str
    summary: str
    finished_ms: int | None
    tier: int | None
    position: int | None


def row_of(state: Tournament, stopped: bool) -> TournamentRow:
    listed = summary(state)
    del listed.winners[MAX_LISTED_WINNERS:]
    shown = state.created.public and not state.over and not stopped
    return TournamentRow(
        state.id,
        state.created.club_id,
        msgspec.json.encode(state).decode(),
        msgspec.json.encode(listed).decode(),
        state.since_ms if state.status == "finished" else None,
        *(_public_order(state, listed.players) if shown else (None, None)),
    )


def _public_order(state: Tournament, players: int) -> tuple[int, int]:
    """The lowest comes first."""
    if state.rounds:
        return _UNDER_WAY, -players
    if state.created.starts_at_ms is None:
        return _LOBBY, -players
    return _SCHEDULED, state.created.starts_at_ms


def add_standings(rows: Rows, tournaments: Iterable[Tournament]) -> None:
    """A round's match doesn't know who topped the round, so the wins are counted from here."""
    for state in tournaments:
        created = state.created
        topics = [
            statistics_topic(boards.series(plan.game, "challenge", plan.level), created.public)
            for plan in created.rounds
        ]
        table = standings(state)
        firsts = Counter(n for row in table for n, own in enumerate(row.rounds) if own.place == 1)
        for row in table:
            for n, earned in enumerate(row.rounds):
                if earned.place == 1:
                    rows.tallies[row.player_id, topics[n], "wins"] += 1
                    rows.tallies[row.player_id, topics[n], SHARED_WINS] += firsts[n] > 1
            if state.status == "finished":
                played = any(earned.score is not None for earned in row.rounds)
                where = (created.club_id, state.since_ms, state.id)
                rows.results.add(ResultRow(*where, row.player_id, row.points, row.won, played))
