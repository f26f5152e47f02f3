"""A tournament as its viewers see it. They all see the same, but for `match_id` and `you`."""

from collections.abc import Mapping
from itertools import zip_longest

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.tournament_commands import Live
from wordrace_shared.contracts.tournament_events import RoundPlan, RoundScore
from wordrace_shared.tournaments import points
from wordrace_shared.tournaments.state import Round, Tournament

from ..match.state import commitment_to
from ..match.views import moment
from ..rules.game import Fields
from . import schedule


def snapshot(
    state: Tournament, live: Live | None, player_id: str | None, match_ids: Mapping[str, str]
) -> Fields:
    """A `wire.tournaments.Tournament`, with the names left for the gateway to fill."""
    created, series = state.created, state.series
    entrant = state.entrants.get(player_id or "")
    you = entrant.number if entrant and entrant.listed else None
    return {
        "id": state.id,
        "club_id": created.club_id,
        "public": created.public,
        "version": state.version,
        "status": state.status,
        "round": len(state.rounds),
        "match_id": None if you is None else match_ids.get(player_id or ""),
        "you": you,
        "rounds": [_round(*pair) for pair in zip_longest(created.rounds, state.rounds)],
        "standings": [_standing(state, row, live) for row in points.standings(state)],
        "stage": live.stage if live else None,
        "created_at": to_datetime(state.created_at_ms),
        "starts_at": moment(created.starts_at_ms),
        "break_s": created.break_s,
        "repeat": series.every if series else None,
        "time_zone": created.time_zone,
        "next_round_at": moment(schedule.next_round_ms(state)),
        "expires_at": moment(schedule.expires_ms(state)),
        "ended_at": moment(state.since_ms if state.over else None),
        "end_reason": state.end_reason,
        "next_tournament_id": state.next_id,
    }


def _round(plan: RoundPlan, played: Round | None) -> Fields:
    draw = played.draw if played else None
    return {
        "game": plan.game,
        "level": plan.level,
        "clock_s": plan.clock_s,
        "commitment": commitment_to(draw.seed) if draw else None,
        "seed": played.draw.seed if played and played.scores is not None else None,
        "starts_at": moment(draw.starts_at_ms if draw else None),
        "deadline": moment(played.deadline_ms if played else None),
        "first_move_by": moment(draw.first_move_by_ms if draw else None),
    }


def _standing(state: Tournament, row: points.Row, live: Live | None) -> Fields:
    entrant = state.entrants[row.player_id]
    playing = live.standings.get(entrant.number or 0) if live else None
    return {
        **who(state, row.player_id),
        "rank": row.rank,
        "points": row.points,
        "rounds_won": row.rounds_won,
        "rounds": [{"score": part.score, "points": part.points} for part in row.rounds],
        "live_score": None,
        "in_round": playing is not None,
        "away": entrant.away,
        "name_hidden": False,
        **(playing or {}),
    }


def who(state: Tournament, player_id: str) -> Fields:
    entrant = state.entrants[player_id]
    return {"entrant": entrant.number, "player": {"id": player_id, "name": "", "bot": entrant.bot}}


def ended_round(state: Tournament, number: int) -> Round:
    if not 1 <= number <= len(state.created.rounds):
        raise Refusal(400, "bad_round", "This tournament has no such round.")
    if number > len(state.rounds) or state.rounds[number - 1].scores is None:
        raise Refusal(409, "seed_secret", f"Round {number} has not been played to its end.")
    return state.rounds[number - 1]


def results(state: Tournament, played: Round, match_ids: Mapping[str, str]) -> list[Fields]:
    """Each a `RoundResult`, best first."""
    earned = points.earnings(points.counted_scores(state, played))
    rows = [
        {**who(state, each), "match_id": match_id, **earned.get(each, points.Earned())._asdict()}
        for each, match_id in match_ids.items()
        if points.counts(state, played, each)
    ]
    return sorted(rows, key=lambda row: -row["points"])


def best_of(state: Tournament, played: Round) -> RoundScore | None:
    """Whose move was the round's best, if any move scored."""
    scores = (each for each in played.scores or () if points.counts(state, played, each.player_id))
    best = max(scores, key=lambda each: (each.best_points, each.score), default=None)
    return best if best and best.best_points > 0 else None
