"""Writes a batch of entries to the tables, in a few statements however many there are."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import msgspec

from wordrace_shared.contracts import events
from wordrace_shared.contracts.events import DamagedEntry, Entry
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.lobby_events import LobbyEvent
from wordrace_shared.contracts.review_events import PlayerMarked, Reviewed
from wordrace_shared.contracts.tournament_events import RoundClosed, RoundEntered, TournamentEvent
from wordrace_shared.tournaments.state import Tournament

from ..database import Connection, columns, take_turn
from . import boards, inboxes, match_state, places, rows, tallies, tournament_rows, tournament_state
from .match_state import Match
from .notices import NoticeRow

MAX_REASON_CHARS = 300

_MATCH_EVENTS = frozenset(
    {
        events.Created,
        events.Joined,
        events.Scheduled,
        events.Started,
        events.Scored,
        events.Ranked,
        events.Finished,
        events.Cancelled,
        Reviewed,
        RoundEntered,
        RoundClosed,
        *get_args(LobbyEvent),
    }
)
_PROJECTED_EVENTS = _MATCH_EVENTS | {events.PlayerHidden, PlayerMarked, *get_args(TournamentEvent)}

decode_match = msgspec.json.Decoder(Match).decode
decode_tournament = msgspec.json.Decoder(Tournament).decode


class Item(NamedTuple):
    """An entry that bears on the projections. `key` is the last token of its subject."""

    sequence: int
    key: str
    entry: Entry | DamagedEntry


class Damage(NamedTuple):
    key: str
    sequence: int
    reason: str


class Outcome(NamedTuple):
    changed_boards: set[str]
    damage: list[Damage]
    changed_inboxes: inboxes.Changed


@dataclass
class States:
    """The matches and tournaments that a batch touches, by their keys in the log."""

    matches: dict[str, Match]
    tournaments: dict[str, Tournament]

    def fold(self, key: str, entry: Entry) -> None:
        if (tournament_id := tournament_state.id_in(key)) is not None:
            before = self.tournaments.get(key)
            self.tournaments[key] = tournament_state.evolve(before, tournament_id, entry)
        elif any(type(event) in _MATCH_EVENTS for event in entry.events):
            self.matches[key] = match_state.evolve(self.matches.get(key), key, entry)

    def as_rows(self) -> rows.Rows:
        made = rows.rows_of(self.matches.values())
        tournament_rows.add_standings(made, self.tournaments.values())
        return made


class _Table(NamedTuple):
    """A table of `rows.Rows`: its primary key's columns, and the types of all, in order."""

    name: str
    key: tuple[str, ...]
    types: tuple[str, ...]
    on_conflict: str = ""


_SEATS = _Table("seats", rows.SeatRow._fields[:3], ("text", "int8", "text", "bool", "bool", "bool"))
_DAILIES = _Table(
    "dailies", rows.DailyRow._fields[:4], ("text", "text", "date", "text", "int8", "bool", "bool")
)
_SCORES = _Table("scores", rows.ScoreRow._fields[:4], ("text", "text", "bytea", "text", "int8"))
# During an upgrade, a process that doesn't know this table can leave a row in it that should go.
_UNRANKED = _Table(
    "unranked",
    rows.UnrankedRow._fields[:3],
    ("text", "text", "text", "int8"),
    on_conflict="ON CONFLICT (player_id, topic, match_id) DO UPDATE SET score = excluded.score",
)
_RESULTS = _Table(
    "results", rows.ResultRow._fields[:4], ("text", "int8", "text", "text", "int4", "bool", "bool")
)
_HELD = _Table("held", rows.HeldRow._fields, ("int8", "text", "text"))
_NOTICES = _Table("notices", NoticeRow._fields[:4], ("text", "text", "int8", "text", "text"))


def decode(data: bytes) -> Entry | DamagedEntry:
    try:
        return events.decode_entry(data)
    except DamagedEntry as error:
        return DamagedEntry(str(error))


def matters(entry: Entry | DamagedEntry) -> bool:
    """Nearly all entries hold a move and nothing more, and change no table."""
    return isinstance(entry, DamagedEntry) or not _PROJECTED_EVENTS.isdisjoint(
        map(type, entry.events)
    )


async def project(db: Connection, items: Sequence[Item]) -> Outcome:
    """The caller has locked their cursors. Items of one key are in the log's order."""
    if not items:
        return Outcome(set(), [], inboxes.Changed())
    keys = list({item.key for item in items})
    before = await _load(db, keys)
    stopped = {
        key for (key,) in await db.fetch("SELECT key FROM damaged WHERE key = ANY($1)", keys)
    }
    after, standings, damage = _fold(items, before, stopped)

    await _write_matches(db, after.matches.values())
    await _write_tournaments(db, after.tournaments, stopped)
    old, new = before.as_rows(), after.as_rows()
    await _write_rows(db, old, new)
    if damage:
        await db.executemany("INSERT INTO damaged VALUES ($1, $2, $3)", damage)
    told = inboxes.changed(old.notices | new.notices, before.tournaments, after.tournaments)
    return Outcome(await _write_shared(db, old, new, standings), damage, told)


async def _load(db: Connection, keys: list[str]) -> States:
    stored = await db.fetch("SELECT id, state FROM matches WHERE id = ANY($1)", keys)
    states = States({match_id: decode_match(state) for match_id, state in stored}, {})
    if wanted := {found: key for key in keys if (found := tournament_state.id_in(key))}:
        stored = await db.fetch("SELECT id, state FROM tournaments WHERE id = ANY($1)", [*wanted])
        states.tournaments = {wanted[found]: decode_tournament(state) for found, state in stored}
    return states


def _fold(
    items: Sequence[Item], before: States, stopped: set[str]
) -> tuple[States, places.Standings, list[Damage]]:
    """Adds the key of each damaged entry to `stopped`."""
    after, damage = States(dict(before.matches), dict(before.tournaments)), []
    standings = places.Standings({}, {})
    for sequence, key, entry in items:
        try:
            if isinstance(entry, DamagedEntry):
                raise entry
            # An erasure holds even if an earlier entry of that player is damaged.
            _note_standings(standings, entry)
            if key not in stopped:
                after.fold(key, entry)
        except DamagedEntry as error:
            if key not in stopped:
                stopped.add(key)
                damage.append(Damage(key, sequence, ascii(str(error))[1:-1][:MAX_REASON_CHARS]))
    for key in stopped & after.matches.keys():
        after.matches[key] = msgspec.structs.replace(after.matches[key], stopped=True)
    return after, standings, damage


def _note_standings(standings: places.Standings, entry: Entry) -> None:
    hidden = {e.player_id: e.hidden for e in entry.events if isinstance(e, events.PlayerHidden)}
    marked = {e.player_id: e.bot for e in entry.events if isinstance(e, PlayerMarked)}
    if not all(map(is_id, hidden | marked)):
        raise DamagedEntry("a player's id is malformed")
    standings.hidden.update(hidden)
    standings.marked.update(marked)


async def _write_matches(db: Connection, matches: Collection[Match]) -> None:
    if not matches:
        return
    # The column `billing` holds the priority. Its name is fixed by a released migration.
    states = [
        (match.id, msgspec.json.encode(match).decode(), rows.live_priority(match), match.created_ms)
        for match in matches
    ]
    await db.execute(
        """INSERT INTO matches (id, state, billing, created_ms)
           SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[])
           ON CONFLICT (id) DO UPDATE SET state = excluded.state, billing = excluded.billing""",
        *columns(states),
    )


async def _write_tournaments(
    db: Connection, tournaments: Mapping[str, Tournament], stopped: Set[str]
) -> None:
    if not tournaments:
        return
    states = [tournament_rows.row_of(state, key in stopped) for key, state in tournaments.items()]
    await db.execute(
        """INSERT INTO tournaments (id, club_id, state, summary, finished_ms, tier, position)
           SELECT * FROM unnest(
               $1::text[], $2::text[], $3::text[], $4::text[], $5::int8[], $6::int4[], $7::int8[])
           ON CONFLICT (id) DO UPDATE SET state = excluded.state, summary = excluded.summary,
               finished_ms = excluded.finished_ms, tier = excluded.tier,
               position = excluded.position""",
        *columns(states),
    )


async def _write_rows(db: Connection, old: rows.Rows, new: rows.Rows) -> None:
    await _replace(db, _SEATS, old.seats, new.seats)
    await _replace(db, _DAILIES, old.dailies, new.dailies)
    await _replace(db, _SCORES, old.scores, new.scores)
    await _replace(db, _UNRANKED, old.unranked, new.unranked)
    await _replace(db, _HELD, old.held, new.held)
    await _replace(db, _RESULTS, old.results, new.results)
    await _replace(db, _NOTICES, old.notices, new.notices)


async def _write_shared(
    db: Connection, old: rows.Rows, new: rows.Rows, standings: places.Standings
) -> set[str]:
    """Sums and places, which other partitions change too. Returns the boards that changed."""
    changes = new.tallies.copy()
    changes.subtract(old.tallies)
    if not (any(changes.values()) or old.scores != new.scores or any(standings)):
        return set()
    await take_turn(db)
    await tallies.add(db, changes)
    spots = {(score.player_id, score.board) for score in old.scores ^ new.scores} | {
        (player_id, topic)
        for (player_id, topic, _), amount in changes.items()
        if amount and topic in boards.RATING_BOARDS
    }
    return await places.refresh(db, spots | await places.set_standings(db, standings))


async def _replace(
    db: Connection, table: _Table, old: Set[Sequence[Any]], new: Set[Sequence[Any]]
) -> None:
    arrays = [f"${number}::{kind}[]" for number, kind in enumerate(table.types, 1)]
    if gone := old - new:
        width = len(table.key)
        await db.execute(
            f"""DELETE FROM {table.name} WHERE ({", ".join(table.key)})
                IN (SELECT * FROM unnest({", ".join(arrays[:width])}))""",
            *columns(gone)[:width],
        )
    if come := new - old:
        insert = f"INSERT INTO {table.name} SELECT * FROM unnest({', '.join(arrays)})"
        await db.execute(f"{insert} {table.on_conflict}", *columns(come))
