"""The routes of clubs."""

import datetime as dt
import re
from collections.abc import AsyncIterator

from wordrace_shared.wire.clubs import (
    Club,
    ClubChange,
    ClubDay,
    ClubList,
    ClubPreview,
    JoinClub,
    MemberChange,
    Members,
    NewClub,
    Role,
    Season,
)

from .errors import Refused
from .live_club import ClubChanges
from .session import Session, checked_id


class ClubRoutes(Session):
    async def create_club(self, name: str, *, public: bool = False) -> Club:
        """The caller is its owner."""
        return await self._ask("POST", "/clubs", Club, NewClub(name, public), once=True)

    async def preview_club(self, code: str) -> ClubPreview:
        return await self.get(_code_path(code), ClubPreview)

    async def club_qr(self, code: str) -> bytes:
        """An SVG file."""
        return await self._send("GET", f"{_code_path(code)}/qr.svg")

    async def join_club(self, code: str) -> Club:
        return await self._ask("POST", "/clubs/join", Club, JoinClub(code))

    async def my_clubs(self) -> list[Club]:
        return (await self.get("/me/clubs", ClubList)).clubs

    async def club(self, club_id: str) -> Club:
        return await self.get(club_path(club_id), Club)

    async def follow_club(self, club_id: str) -> AsyncIterator[Club]:
        """The club now, and whenever a tournament comes or goes or a host changes something."""
        url = self._socket_url(club_path(club_id))
        async with ClubChanges(url, self._credentials(), self._patience_s) as changes:
            while True:
                await changes.next()
                yield await self.club(club_id)

    async def change_club(
        self,
        club_id: str,
        *,
        name: str | None = None,
        closed: bool | None = None,
        reactions: bool | None = None,
    ) -> Club:
        body = ClubChange(name, closed, reactions)
        return await self._ask("PATCH", club_path(club_id), Club, body)

    async def replace_code(self, club_id: str) -> Club:
        return await self._ask("POST", f"{club_path(club_id)}/code", Club)

    async def replace_screen_key(self, club_id: str) -> Club:
        return await self._ask("POST", f"{club_path(club_id)}/screen-key", Club)

    async def members(self, club_id: str) -> Members:
        return await self.get(f"{club_path(club_id)}/members", Members)

    async def change_member(
        self,
        club_id: str,
        player_id: str,
        *,
        role: Role | None = None,
        name_hidden: bool | None = None,
    ) -> Members:
        """Giving the role `owner` hands the club on."""
        path, body = _player_path(club_id, "members", player_id), MemberChange(role, name_hidden)
        return await self._ask("PATCH", path, Members, body, once=role == "owner")

    async def remove_member(self, club_id: str, player_id: str) -> None:
        """With the caller's own id, this leaves the club."""
        await self._send("DELETE", _player_path(club_id, "members", player_id), once=True)

    async def allow_back(self, club_id: str, player_id: str) -> None:
        """Let a player who was removed join again."""
        await self._send("DELETE", _player_path(club_id, "removed", player_id))

    async def club_day(
        self, club_id: str, game: str, level: str, date: dt.date | None = None
    ) -> ClubDay:
        return await self.get(_day_path(club_id, game, level), ClubDay, date=date)

    async def club_day_csv(
        self, club_id: str, game: str, level: str, date: dt.date | None = None
    ) -> bytes:
        path = f"{_day_path(club_id, game, level)}/table.csv"
        return await self._send("GET", path, query={"date": date})

    async def season(self, club_id: str, season: int | None = None) -> Season:
        return await self.get(f"{club_path(club_id)}/season", Season, season=season)

    async def season_csv(self, club_id: str, season: int | None = None) -> bytes:
        return await self._send("GET", f"{club_path(club_id)}/season.csv", query={"season": season})

    async def start_season(self, club_id: str) -> Season:
        return await self._ask("POST", f"{club_path(club_id)}/season", Season, once=True)


def club_path(club_id: str) -> str:
    return f"/clubs/{checked_id(club_id, 'club')}"


def _player_path(club_id: str, among: str, player_id: str) -> str:
    return f"{club_path(club_id)}/{among}/{checked_id(player_id, 'member')}"


def _day_path(club_id: str, game: str, level: str) -> str:
    return f"{club_path(club_id)}/daily/{_word(game, 'game')}/{_word(level, 'level')}"


def _code_path(code: str) -> str:
    return "/club-codes/" + _word(re.sub(r"[\s-]", "", code), "club")


def _word(text: str, of: str) -> str:
    if not re.fullmatch(r"\w{1,64}", text):
        raise Refused(f"unknown_{of}", f"There is no such {of}. Check the spelling.")
    return text
