"""A tournament as a row in a list."""

from ..contracts.dates import to_datetime
from ..wire.players import Player
from ..wire.tournaments import NewRound, TournamentSummary
from .points import standings
from .state import Tournament


def summary(state: Tournament) -> TournamentSummary:
    created, series = state.created, state.series
    winners = [row.player_id for row in standings(state) if row.won] if state.over else []
    return TournamentSummary(
        id=state.id,
        club_id=created.club_id,
        status=state.status,
        round=len(state.rounds),
        rounds=[NewRound(plan.game, plan.level, plan.clock_s) for plan in created.rounds],
        players=sum(entrant.listed for entrant in state.entrants.values()),
        created_at=to_datetime(state.created_at_ms),
        starts_at=None if created.starts_at_ms is None else to_datetime(created.starts_at_ms),
        repeat=series.every if series else None,
        ended_at=to_datetime(state.since_ms) if state.over else None,
        end_reason=state.end_reason,
        winners=[Player(each, "", state.entrants[each].bot) for each in winners],
    )
