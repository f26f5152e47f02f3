"""Puts a finished tournament's record together from those of its matches."""

import asyncio

import msgspec
from msgspec import Raw

from wordrace_shared.contracts.commands import GetRecord
from wordrace_shared.contracts.errors import Refusal, busy
from wordrace_shared.contracts.tournament_commands import (
    GetRoundReport,
    GetTournamentVersion,
    LookAtTournament,
)
from wordrace_shared.wire.records import TOURNAMENT_RECORD_FORMAT

from .. import limits
from ..backend.services import Services
from ..players.mentions import Document
from .hidden_names import ClubNames

_MATCHES_AT_ONCE = 4
_ROUND_FIELDS = ("game", "level", "clock_s", "seed", "commitment")


class Recorder:
    def __init__(self, services: Services, names: ClubNames) -> None:
        self._services, self._names = services, names
        self._turns = asyncio.Semaphore(limits.MAX_RECORDS_AT_ONCE)
        self._wanted = 0

    async def record(self, club_id: str, tournament_id: str) -> Document:
        """A `TournamentRecord`. Its matches are already encoded, which takes far less memory."""
        tournament = await self._names.ask(club_id, LookAtTournament(tournament_id, None))
        if tournament["status"] != "finished":
            raise Refusal(409, "seed_secret", "A tournament has a record once it has finished.")
        if self._wanted >= limits.MAX_RECORDS_WAITING:
            raise busy()
        self._wanted += 1
        try:
            async with self._turns:
                rounds = [
                    {field: played[field] for field in _ROUND_FIELDS}
                    | {"matches": await self._matches(club_id, tournament_id, number)}
                    for number, played in enumerate(tournament["rounds"][: tournament["round"]], 1)
                ]
        finally:
            self._wanted -= 1
        # After a ban or a void meanwhile, the standings would not follow from these matches.
        if await self._services.ask(GetTournamentVersion(tournament_id)) != tournament["version"]:
            raise Refusal(503, "unavailable", "The tournament has just changed. Try again.")
        return {
            "format": TOURNAMENT_RECORD_FORMAT,
            "kind": "tournament",
            "id": tournament_id,
            "club_id": club_id,
            "rounds": rounds,
            "standings": tournament["standings"],
        }

    async def _matches(self, club_id: str, tournament_id: str, number: int) -> list[Raw]:
        async def encoded(result: Document) -> Raw:
            record = await self._names.ask(club_id, GetRecord(result["match_id"]))
            return Raw(msgspec.json.encode(record))

        report = await self._services.ask_json(GetRoundReport(tournament_id, number))
        results = msgspec.json.decode(report)["results"]
        matches: list[Raw] = []
        for start in range(0, len(results), _MATCHES_AT_ONCE):
            matches += await asyncio.gather(*map(encoded, results[start:][:_MATCHES_AT_ONCE]))
        return matches
