"""Each club's list of open tournaments, and which one of them may play.

A tournament is listed before it is made. It takes the club's turn once its first round is drawn and
before that round starts, and keeps it until it is over or that draw is dropped. So no two are ever
under way at once.
"""

from msgspec.structs import replace

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Event
from wordrace_shared.contracts.tournament_commands import Agenda
from wordrace_shared.contracts.tournament_events import AgendaSet
from wordrace_shared.log.interface import Log
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.tournaments.state import Tournament
from wordrace_shared.tournaments.summaries import summary

from ..aggregate import Draft, LastValue
from ..store.keys import log_key
from ..store.repository import Repository
from .tournament_store import TournamentStore, tournament_key

MAX_OPEN = 10
# No request takes this long, so a tournament that still doesn't exist by then never will.
IN_FLIGHT_MS = 60_000


def _value(stored: Event | None) -> AgendaSet:
    return stored if isinstance(stored, AgendaSet) else AgendaSet()


def _prominence(state: Tournament) -> tuple[int, int]:
    """The one under way comes first, then the newest lobby, then the soonest to start."""
    if state.rounds:
        return 0, 0
    starts_at_ms = state.created.starts_at_ms
    return (1, -state.created_at_ms) if starts_at_ms is None else (2, starts_at_ms)


class Agendas:
    def __init__(self, log: Log[Event], clock: Clock, tournaments: TournamentStore) -> None:
        """`tournaments` must be a store that nothing else uses.

        A decision holds its tournament's lock while it asks the agenda, and the agenda holds its
        own while it reads tournaments. If those were the same locks, two could wait for ever.
        """
        self._stored = Repository(LastValue[Event](), log, clock)
        self._tournaments = tournaments

    async def add(self, club_id: str, tournament_id: str, *, bounded: bool) -> None:
        """The next of a repeat isn't `bounded`, since it takes the place of the one before."""

        async def decision(draft: Draft[Event, Event]) -> None:
            agenda = _value(draft.before)
            found = await self._load(agenda)
            # One that is listed again gets a new time, or it could be dropped just as it is made.
            others = [pair for pair in agenda.listed if pair[0] != tournament_id]
            listed = [
                (each, at_ms)
                for each, at_ms in others
                if (not found[each].over if each in found else draft.now_ms - at_ms < IN_FLIGHT_MS)
            ]
            if bounded and len(listed) >= MAX_OPEN:
                detail = f"The club has {MAX_OPEN} tournaments open. Cancel one first."
                raise Refusal(409, "too_many_tournaments", detail)
            listed.append((tournament_id, draft.now_ms))
            holder = agenda.holder if agenda.holder in dict(listed) else None
            draft.add(AgendaSet(tuple(listed), holder, _last(agenda, found)))

        await self._stored.run(log_key("club", club_id), decision)

    async def take_turn(self, state: Tournament) -> bool:
        async def decision(draft: Draft[Event, Event]) -> None:
            agenda = _value(draft.before)
            # The holder writes too. That shuts out a rival who looked at it before it was drawn.
            if agenda.holder == state.id or not await self._uses_turn(agenda.holder):
                draft.add(replace(agenda, holder=state.id))

        stored = await self._stored.run(log_key("club", state.created.club_id), decision)
        return _value(stored).holder == state.id

    async def is_busy(self, club_id: str, *, besides: str) -> bool:
        holder = (await self._find(club_id)).holder
        return holder != besides and await self._uses_turn(holder)

    async def open_tournaments(self, club_id: str) -> list[Tournament]:
        return _open(await self._load(await self._find(club_id)))

    async def describe(self, club_id: str) -> Agenda:
        agenda = await self._find(club_id)
        found = await self._load(agenda)
        return Agenda([summary(state) for state in _open(found)], _last(agenda, found))

    async def _find(self, club_id: str) -> AgendaSet:
        return _value(await self._stored.find(log_key("club", club_id)))

    async def _uses_turn(self, tournament_id: str | None) -> bool:
        state = await self._tournament(tournament_id) if tournament_id else None
        return state is not None and not state.over and bool(state.rounds or state.draw)

    async def _load(self, agenda: AgendaSet) -> dict[str, Tournament]:
        found = {each: await self._tournament(each) for each, _ in agenda.listed}
        return {each: state for each, state in found.items() if state}

    async def _tournament(self, tournament_id: str) -> Tournament | None:
        """One that is damaged counts as none, so that its club can play on."""
        key = tournament_key(tournament_id)
        if (cached := self._tournaments.cached(key)) and cached.over:
            return cached
        try:
            return await self._tournaments.find(key)
        except Refusal as refusal:
            if refusal.code != "match_damaged":
                raise
            return None


def _open(found: dict[str, Tournament]) -> list[Tournament]:
    return sorted((state for state in found.values() if not state.over), key=_prominence)


def _last(agenda: AgendaSet, found: dict[str, Tournament]) -> str | None:
    finished = [state for state in found.values() if state.status == "finished"]
    return max(finished, key=lambda state: state.since_ms).id if finished else agenda.last
