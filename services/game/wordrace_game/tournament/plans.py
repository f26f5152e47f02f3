"""Checks what a host asks for, and turns it into a tournament's first event."""

import datetime as dt
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from wordrace_shared.contracts.dates import to_datetime, to_ms
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import check_game
from wordrace_shared.contracts.tournament_commands import CreateTournament
from wordrace_shared.contracts.tournament_events import RoundPlan, Series, TournamentCreated
from wordrace_shared.wire.tournaments import NewRound, NewTournament

from ..match.due_times import STANDARD_CLOCK_S

MAX_DAYS_AHEAD = 366


def planned(command: CreateTournament, now_ms: int) -> TournamentCreated:
    request = command.request
    rounds = tuple(_round(number, each) for number, each in enumerate(request.rounds, 1))
    time_zone = _time_zone(request.time_zone)
    starts_at_ms = _start_ms(request, time_zone, now_ms)
    series = None
    if request.repeat:
        if starts_at_ms is None:
            raise Refusal(400, "bad_start", "To repeat, give the first start as `starts_at`.")
        series = Series(command.tournament_id, request.repeat, starts_at_ms)
    return TournamentCreated(
        tournament_id=command.tournament_id,
        club_id=command.club_id,
        public=command.public,
        rounds=rounds,
        starts_at_ms=starts_at_ms,
        break_s=request.break_s,
        time_zone=time_zone,
        series=series,
    )


def _round(number: int, request: NewRound) -> RoundPlan:
    try:
        level = check_game(request.game, "challenge", request.level)
    except Refusal as refusal:
        detail = f"Round {number} can't be played. {refusal}"
        raise Refusal(refusal.status, refusal.code, detail) from None
    return RoundPlan(request.game, level, request.clock_s or STANDARD_CLOCK_S)


@cache
def _time_zones() -> dict[str, str]:
    # `localtime` is this machine's own zone, which another worker may not share.
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def _time_zone(text: str | None) -> str:
    name = "UTC" if text is None else _time_zones().get("_".join(text.lower().split()))
    if name is None:
        detail = "That time zone is unknown. Give a name such as Europe/London or UTC."
        raise Refusal(400, "bad_time_zone", detail)
    return name


def _start_ms(request: NewTournament, time_zone: str, now_ms: int) -> int | None:
    moment = request.starts_at
    if moment is None:
        return None
    if moment.tzinfo is None:
        if request.time_zone is None:
            detail = "Give `starts_at` an offset, such as Z or +01:00, or give a `time_zone`."
            raise Refusal(400, "bad_start", detail)
        moment = moment.replace(tzinfo=ZoneInfo(time_zone))
    if to_ms(moment) <= now_ms:
        detail = f"That start has passed. It is now {to_datetime(now_ms):%Y-%m-%d %H:%M:%S} UTC."
        raise Refusal(400, "start_in_past", detail)
    if moment - to_datetime(now_ms) > dt.timedelta(days=MAX_DAYS_AHEAD):
        raise Refusal(400, "bad_start", "Choose a start within a year.")
    return to_ms(moment)
