"""A tournament as the projections need it: the game service's own fold, less its secrets."""

from msgspec.structs import replace

from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.events import DamagedEntry, Entry, Event
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.tournaments import state as fold
from wordrace_shared.tournaments.state import Tournament

from .limits import require, require_time

KEY_PREFIX = "0tour"


def id_in(key: str) -> str | None:
    """The id of the tournament whose entries have this key, or None for any other key."""
    return key.removeprefix(KEY_PREFIX) if key.startswith(KEY_PREFIX) else None


def evolve(before: Tournament | None, tournament_id: str, entry: Entry) -> Tournament:
    """Leaves `before` as it was, so an entry that raises `DamagedEntry` counts for nothing."""
    require_time(entry.at_ms)
    require(not before or entry.number > before.version, "it repeats an earlier entry's number")
    state = before
    for event in entry.events:
        state = fold.evolve(state, _storable(event), entry.at_ms)
    if state is None or state.id != tournament_id:
        raise DamagedEntry("it is not this tournament's")
    return replace(state, version=entry.number)


def _storable(event: Event) -> Event:
    match event:
        case ev.TournamentCreated():
            require(is_id(event.tournament_id) and is_id(event.club_id), "an id is malformed")
            require(all(map(_is_known, event.rounds)), "a round's game or level is unknown")
            require_time(event.starts_at_ms or 0)
        case ev.Entered():
            require(is_id(event.player_id), "a player's id is malformed")
        case ev.RoundDrawn():
            # Whoever can read the database must not learn the letters of a round in play.
            return replace(event, seed="", setup={})
    return event


def _is_known(plan: ev.RoundPlan) -> bool:
    return plan.game in GAMES and plan.level in GAMES[plan.game].levels
