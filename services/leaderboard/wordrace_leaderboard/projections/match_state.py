"""A match as the projections need it: the fold of its entries, with no moves and no rules."""

import copy
import datetime as dt

from msgspec import Struct
from msgspec.structs import replace

from wordrace_shared.contracts import events
from wordrace_shared.contracts.events import DamagedEntry, Entry, Ranked, Scored, SeatResult, Skill
from wordrace_shared.contracts.games import GAMES, HOUSE_BOTS
from wordrace_shared.contracts.ids import is_id, is_round_id
from wordrace_shared.contracts.lobby_events import Arranged, Departed, HostSet, SeatsSet
from wordrace_shared.contracts.review_events import Review, Reviewed
from wordrace_shared.contracts.tournament_events import RoundClosed, RoundEntered
from wordrace_shared.wire.matches import Mode, Pace, Status

from .limits import require, require_amounts, require_time

MAX_TAG_CHARS = 100


class Seat(Struct, omit_defaults=True):
    player_id: str
    bot: bool = False
    skill: Skill | None = None
    scored: Scored | None = None
    ranked: Ranked | None = None
    result: SeatResult | None = None
    review: Review | None = None


class Lobby(Struct, frozen=True, omit_defaults=True):
    """What the inboxes need of a challenge. `answerer` is the last guest to have sat down."""

    host: str
    kept: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()
    manual: bool = False
    rematch: bool = False
    best_of: int | None = None
    answerer: str = ""
    answered_ms: int = 0
    cancel_reason: str | None = None


class Match(Struct, kw_only=True, omit_defaults=True):
    id: str
    game: str
    mode: Mode
    level: str
    pace: Pace
    capacity: int
    created_ms: int
    status: Status
    seats: dict[int, Seat]
    # Of the last entry that was folded in.
    number: int = 0
    date: dt.date | None = None
    rated: bool = False
    listed: bool = False
    ended_ms: int | None = None
    winners: tuple[int, ...] = ()
    # Set if this is one player's round of a tournament.
    round: RoundEntered | None = None
    round_closed: bool = False
    lobby: Lobby | None = None
    # One of its entries is damaged, so it stays as it was before that one.
    stopped: bool = False

    @property
    def open(self) -> bool:
        return self.status not in ("finished", "cancelled")


def evolve(before: Match | None, match_id: str, entry: Entry) -> Match:
    """Leaves `before` as it was, so an entry that raises `DamagedEntry` counts for nothing."""
    require_time(entry.at_ms)
    rest = entry.events
    if before is None:
        if not isinstance(rest[0], events.Created):
            raise DamagedEntry("the match was never created")
        match, rest = _created(match_id, rest[0], entry.at_ms), rest[1:]
    else:
        require(entry.number > before.number, "it repeats an earlier entry's number")
        match = copy.copy(before)
        match.seats = {number: copy.copy(seat) for number, seat in before.seats.items()}
    match.number = entry.number
    for event in rest:
        _apply(match, event, entry.at_ms)
        if match.lobby:
            match.lobby = _lobby_after(match.lobby, event, entry.at_ms)
    # A round that didn't say whose it is would pass for a public challenge.
    require(bool(match.round) or not is_round_id(match_id), "a round names no tournament")
    return match


def _created(match_id: str, event: events.Created, at_ms: int) -> Match:
    info = GAMES.get(event.game)
    known = info is not None and event.mode in info.modes and event.level in info.levels
    require(known and is_id(match_id), "its game, mode, level or id is unknown")
    require(event.mode != "daily" or event.date is not None, "a Daily has no date")
    return Match(
        id=match_id,
        game=event.game,
        mode=event.mode,
        level=event.level,
        pace=event.pace,
        capacity=event.capacity,
        created_ms=at_ms,
        status="waiting" if (event.mode, event.pace) == ("challenge", "live") else "playing",
        seats={},
        date=event.date,
        rated=event.rated,
        listed=event.listed,
    )


def _apply(match: Match, event: events.Event, at_ms: int) -> None:
    match event:
        case events.Created():
            raise DamagedEntry("the match is created twice")
        case RoundEntered():
            require(not match.round and not match.seats, "it enters a round too late")
            match.round = event
        case RoundClosed():
            match.round_closed = True
        case events.Joined(number, player_id, bot, skill):
            require(is_id(player_id), "a player's id is malformed")
            taken = any(seat.player_id == player_id for seat in match.seats.values())
            require(not taken and number not in match.seats, "a seat is taken twice")
            _require_skill(skill)
            match.seats[number] = Seat(player_id, bot or player_id in HOUSE_BOTS, skill)
        case Arranged():
            named = all(map(is_id, (event.host, *event.invited)))
            require(named and not match.seats, "its lobby is malformed")
            match.lobby = Lobby(
                event.host,
                tuple(dict.fromkeys(event.invited)),
                manual=event.manual,
                rematch=event.rematch,
                best_of=event.series.best_of if event.series else None,
            )
        case Departed(player_id):
            seats = (match.seats[number] for number in sorted(match.seats))
            match.seats = dict(enumerate(seat for seat in seats if seat.player_id != player_id))
        case SeatsSet(capacity):
            match.capacity = capacity
            if match.lobby and capacity <= len(match.seats):
                match.lobby = replace(match.lobby, kept=())
        case events.Scheduled():
            match.status = "countdown"
        case events.Started():
            match.status = "playing"
        case Scored():
            require_amounts(event.score)
            sound = all(tag.isprintable() and len(tag) <= MAX_TAG_CHARS for tag in event.tags)
            require(sound, "a tag is malformed")
            _seat(match, event.seat).scored = event
        case Ranked():
            require_amounts(event.score)
            require_time(event.reached_ms)
            _seat(match, event.seat).ranked = event
        case Reviewed(number, review):
            _seat(match, number).review = review
        case events.Finished(winners, results):
            require(match.open, "the match ends twice")
            match.status, match.ended_ms, match.winners = "finished", at_ms, winners
            for result in results:
                require_amounts(result.score or 0)
                _require_skill(result.skill_change)
                _seat(match, result.seat).result = result
        case events.Cancelled(reason):
            match.status, match.ended_ms = "cancelled", match.ended_ms or at_ms
            if reason == "voided":
                match.winners = ()
                for seat in match.seats.values():
                    seat.scored = seat.ranked = seat.result = None


def _lobby_after(lobby: Lobby, event: events.Event, at_ms: int) -> Lobby:
    def without(player_ids: tuple[str, ...], player_id: str) -> tuple[str, ...]:
        return tuple(each for each in player_ids if each != player_id)

    match event:
        case events.Joined(player_id=player_id):
            kept, declined = without(lobby.kept, player_id), without(lobby.declined, player_id)
            if player_id != lobby.host and player_id not in HOUSE_BOTS:
                lobby = replace(lobby, answerer=player_id, answered_ms=at_ms)
            return replace(lobby, kept=kept, declined=declined)
        case Departed(player_id, how):
            require(is_id(player_id), "a player's id is malformed")
            declined = (*lobby.declined, player_id) if how == "declined" else lobby.declined
            return replace(lobby, kept=without(lobby.kept, player_id), declined=declined)
        case HostSet(player_id):
            return replace(lobby, host=player_id)
        case events.Scheduled() | events.Finished():
            return replace(lobby, kept=())
        case events.Cancelled(reason):
            return replace(lobby, kept=(), cancel_reason=reason)
    return lobby


def _seat(match: Match, number: int) -> Seat:
    require(number in match.seats, "it names a seat that nobody took")
    return match.seats[number]


def _require_skill(skill: Skill | None) -> None:
    if skill is not None:
        require_amounts(skill.mu_milli, skill.sigma_milli, skill.games, skill.repeats)
