"""The routes of tournaments."""

import datetime as dt
from collections.abc import AsyncIterator, Sequence

from wordrace_shared.wire.tournaments import (
    Emoji,
    NewRound,
    NewTournament,
    Reaction,
    Repeat,
    RoundNumber,
    RoundReport,
    Tournament,
    TournamentList,
    TournamentRecord,
)

from .clubs import club_path
from .errors import Refused
from .live_tournament import LiveTournament, is_over
from .session import Session, checked_id, decoded

# A full tournament's record is made from 2,400 matches.
RECORD_S = 300


class TournamentRoutes(Session):
    async def create_tournament(
        self,
        club_id: str,
        rounds: Sequence[NewRound],
        *,
        starts_at: dt.datetime | None = None,
        break_s: int | None = None,
        repeat: Repeat | None = None,
        time_zone: str | None = None,
    ) -> Tournament:
        """The caller isn't in it until they join."""
        path = f"{club_path(club_id)}/tournaments"
        body = NewTournament(tuple(rounds), starts_at, break_s, repeat, time_zone)
        return await self._ask("POST", path, Tournament, body, once=True)

    async def public_tournaments(self, *, limit: int | None = None) -> TournamentList:
        return await self.get("/tournaments", TournamentList, limit=limit)

    async def past_tournaments(
        self, club_id: str, *, limit: int | None = None, cursor: str | None = None
    ) -> TournamentList:
        path = f"{club_path(club_id)}/tournaments"
        return await self.get(path, TournamentList, limit=limit, cursor=cursor)

    async def tournament(self, tournament_id: str) -> Tournament:
        return await self.get(_path(tournament_id), Tournament)

    async def join_tournament(self, tournament_id: str) -> Tournament:
        return await self._ask("POST", f"{_path(tournament_id)}/join", Tournament)

    async def leave_tournament(self, tournament_id: str) -> Tournament:
        """Sit out the later rounds, and keep the points."""
        return await self._ask("POST", f"{_path(tournament_id)}/leave", Tournament)

    async def start_round(self, tournament_id: str, number: int) -> Tournament:
        path = f"{_path(tournament_id)}/start"
        return await self._ask("POST", path, Tournament, RoundNumber(number))

    async def cut_round(self, tournament_id: str, number: int) -> Tournament:
        path = f"{_path(tournament_id)}/cut"
        return await self._ask("POST", path, Tournament, RoundNumber(number))

    async def end_tournament(self, tournament_id: str) -> Tournament:
        """Cancel one that waits, or finish one between rounds."""
        return await self._ask("POST", f"{_path(tournament_id)}/end", Tournament)

    async def stop_repeat(self, tournament_id: str) -> Tournament:
        return await self._ask("POST", f"{_path(tournament_id)}/stop-repeat", Tournament)

    async def run_again(self, tournament_id: str) -> Tournament:
        """Open a lobby with the same rounds, break and players."""
        return await self._ask("POST", f"{_path(tournament_id)}/again", Tournament, once=True)

    async def react(self, tournament_id: str, emoji: Emoji) -> None:
        await self._send("POST", f"{_path(tournament_id)}/reactions", Reaction(emoji), once=True)

    async def round_report(self, tournament_id: str, number: int) -> RoundReport:
        return await self.get(f"{_path(tournament_id)}/rounds/{number:d}", RoundReport)

    async def tournament_record(self, tournament_id: str) -> TournamentRecord:
        body = await self._send("GET", f"{_path(tournament_id)}/record", timeout_s=RECORD_S)
        return decoded(body, TournamentRecord)

    async def tournament_csv(self, tournament_id: str) -> bytes:
        return await self._send("GET", f"{_path(tournament_id)}/table.csv")

    async def tournament_calendar(self, tournament_id: str) -> bytes:
        return await self._send("GET", f"{_path(tournament_id)}/calendar.ics")

    def follow(self, tournament_id: str, *, spectator: bool = False) -> LiveTournament:
        """Keep up with a tournament: `async with client.follow(id) as live`."""
        url = self._socket_url(_path(tournament_id), spectator=1 if spectator else None)
        return LiveTournament(url, self._credentials(), self._patience_s)

    async def rounds(self, tournament_id: str) -> AsyncIterator[str]:
        """Join, and give the id of the caller's match as each round starts, until the end.

        It begins with the round that is running, so a program that is restarted carries on. If an
        outage has had the player left out as absent, it joins again.
        """
        given, joined_in = None, 0
        async with self.follow(tournament_id) as live:
            async for tournament in live:
                if tournament.version >= joined_in and _needs_joining(tournament):
                    joined_in = await self._join_in_time(tournament)
                match_id = tournament.match_id if tournament.status == "playing" else None
                if match_id and match_id != given:
                    given = match_id
                    yield match_id

    async def _join_in_time(self, tournament: Tournament) -> int:
        """Returns a version by which the answer shows on the socket."""
        try:
            return (await self.join_tournament(tournament.id)).version
        except Refused as refusal:
            if refusal.code not in ("too_late", "tournament_over"):
                raise
            return tournament.version + 1


def _needs_joining(tournament: Tournament) -> bool:
    if is_over(tournament) or tournament.round == len(tournament.rounds):
        return False
    return all(each.away for each in tournament.standings if each.entrant == tournament.you)


def _path(tournament_id: str) -> str:
    return f"/tournaments/{checked_id(tournament_id, 'tournament')}"
