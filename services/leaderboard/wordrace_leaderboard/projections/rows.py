"""All that one match adds to the tables. Projecting an entry writes the difference it makes."""

import datetime as dt
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wordrace_shared.contracts.events import Skill
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.ratings import NEW_SKILL, add
from wordrace_shared.contracts.review_events import is_withheld

from . import boards
from .limits import MAX_AMOUNT
from .match_state import Match, Seat
from .notices import NoticeRow, notices_of

TAG = "tag:"
# The tally `wins` counts every first place, and this one counts those that were shared.
SHARED_WINS = "shared_wins"


class SeatRow(NamedTuple):
    player_id: str
    created_ms: int
    match_id: str
    open: bool
    public: bool
    limited: bool


class DailyRow(NamedTuple):
    player_id: str
    series: str
    day: dt.date
    match_id: str
    score: int | None
    finished: bool
    on_day: bool


class ScoreRow(NamedTuple):
    player_id: str
    board: str
    key: bytes
    match_id: str
    score: int


class UnrankedRow(NamedTuple):
    player_id: str
    topic: str
    match_id: str
    score: int


class HeldRow(NamedTuple):
    at_ms: int
    match_id: str
    player_id: str


class ResultRow(NamedTuple):
    club_id: str
    finished_ms: int
    tournament_id: str
    player_id: str
    points: int
    won: bool
    played: bool


@dataclass
class Rows:
    seats: set[SeatRow] = field(default_factory=set)
    dailies: set[DailyRow] = field(default_factory=set)
    scores: set[ScoreRow] = field(default_factory=set)
    unranked: set[UnrankedRow] = field(default_factory=set)
    held: set[HeldRow] = field(default_factory=set)
    results: set[ResultRow] = field(default_factory=set)
    notices: set[NoticeRow] = field(default_factory=set)
    # By player, topic and name.
    tallies: Counter[tuple[str, str, str]] = field(default_factory=Counter)


def rows_of(matches: Iterable[Match]) -> Rows:
    rows = Rows()
    for match in matches:
        if match.round:
            _add_round(rows, match, match.round.public)
            continue
        for number, seat in match.seats.items():
            _add_seat(rows, match, number, seat)
        rows.tallies.update(_rivalries(match))
        rows.notices.update(notices_of(match))
    return rows


def _add_round(rows: Rows, match: Match, public: bool) -> None:
    """A score can be secret until the whole round has ended, so nothing shows before that."""
    if match.open or not match.round_closed:
        return
    topic = statistics_topic(boards.series(match.game, match.mode, match.level), public)
    finished = match.status == "finished"
    for number, seat in match.seats.items():
        where = (seat.player_id, match.created_ms, match.id)
        rows.seats.add(SeatRow(*where, open=False, public=public and finished, limited=False))
        if finished:
            _add_statistics(rows, topic, match, number, seat)


def _add_seat(rows: Rows, match: Match, number: int, seat: Seat) -> None:
    player_id, series = seat.player_id, boards.series(match.game, match.mode, match.level)
    public = match.listed or match.status == "finished"
    limited = match.open and number == 0 and match.mode != "daily" and not match.stopped
    rows.seats.add(SeatRow(player_id, match.created_ms, match.id, match.open, public, limited))
    if match.mode == "daily" and match.date:
        on_day = bool(seat.scored and seat.scored.on_day)
        score = shown_score(match, seat)
        row = DailyRow(player_id, series, match.date, match.id, score, not match.open, on_day)
        rows.dailies.add(row)
    if seat.ranked and seat.review == "held":
        rows.held.add(HeldRow(seat.ranked.reached_ms, match.id, player_id))
    if seat.ranked and not (seat.bot or is_withheld(seat.review)):
        key = boards.key(seat.ranked.score, seat.ranked.reached_ms, player_id)
        for window in boards.WINDOWS:
            board = boards.board(series, window, seat.ranked.day)
            rows.scores.add(ScoreRow(player_id, board, key, match.id, seat.ranked.score))
    _add_statistics(rows, series, match, number, seat)
    if (change := skill_change(match, seat)) and player_id not in HOUSE_BOTS:
        board = boards.rating_board(match.game, match.level)
        rows.tallies[player_id, board, "mu_milli"] += change.mu_milli
        rows.tallies[player_id, board, "sigma_milli"] += change.sigma_milli
        rows.tallies[player_id, board, "games"] += change.games
        rows.tallies[player_id, board, "repeats"] += change.repeats
        rows.tallies[player_id, board, "games_as_bot"] += seat.bot


def skill_change(match: Match, seat: Seat) -> Skill | None:
    """A score that is withheld must not cost its rival either."""
    withheld = any(is_withheld(each.review) for each in match.seats.values())
    return seat.result.skill_change if seat.result and not withheld else None


def _add_statistics(rows: Rows, topic: str, match: Match, number: int, seat: Seat) -> None:
    scored, racing = seat.scored, match.mode == "challenge"
    # Until the end, a total would give away a score that the match keeps from its viewers.
    if (racing and match.open) or not (scored or (racing and seat.result)):
        return
    amounts = [("played", 1)]
    if number in match.winners:
        amounts += [("wins", 1), (SHARED_WINS, len(match.winners) > 1)]
    if scored:
        amounts += [("total_score", scored.score), *((TAG + tag, 1) for tag in scored.tags)]
        off_the_boards = not seat.ranked or seat.ranked.score != scored.score
        if off_the_boards and not is_withheld(seat.review):
            rows.unranked.add(UnrankedRow(seat.player_id, topic, match.id, scored.score))
    for name, amount in amounts:
        rows.tallies[seat.player_id, topic, name] += amount


def _rivalries(match: Match) -> Iterator[tuple[str, str, str]]:
    """Each pair is kept once, from the side of the lower id."""
    places = sorted((s.player_id, s.result.place) for s in match.seats.values() if s.result)
    for (player_id, own), (rival_id, other) in itertools.combinations(places, 2):
        outcome = "wins" if own < other else "losses" if own > other else "draws"
        yield player_id, versus(rival_id), outcome


def statistics_topic(series: str, public: bool) -> str:
    """Rounds in private clubs are summed apart, since only their own player may count them."""
    return series if public else f"private:{series}"


def versus(rival_id: str) -> str:
    return f"versus:{rival_id}"


def skill_from(tallies: Counter[str]) -> Skill:
    return add(NEW_SKILL, Skill(*(tallies[name] for name in Skill.__struct_fields__)))


def taken_ms(match: Match, player_id: str) -> int | None:
    """How long the player took to reach their ranked score."""
    ranked = next(seat.ranked for seat in match.seats.values() if seat.player_id == player_id)
    if ranked is None:
        return None
    return ranked.taken_ms if match.mode == "challenge" else ranked.reached_ms - match.created_ms


def shown_score(match: Match, seat: Seat) -> int | None:
    if seat.result:
        return seat.result.score
    return seat.scored.score if seat.scored and match.mode != "challenge" else None


def live_priority(match: Match) -> int | None:
    """Higher comes first among live races: people alone, people with bots, bots; then rating."""
    live = (match.mode, match.pace) == ("challenge", "live") and match.listed and not match.round
    if match.stopped or not (live and match.seats and match.status in ("countdown", "playing")):
        return None
    seats = match.seats.values()
    tier = any(not seat.bot for seat in seats) + all(not seat.bot for seat in seats)
    mean_mu_milli = sum((seat.skill or NEW_SKILL).mu_milli for seat in seats) // len(seats)
    return tier * 2 * MAX_AMOUNT + mean_mu_milli
