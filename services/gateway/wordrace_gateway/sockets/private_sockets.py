"""The sockets that follow something of a private club, which close when their reader may not."""

import asyncio
import contextlib
from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal

from ..clubs.access import Access, Grant
from .transport import DirectSocket
from .viewer import dismiss


class Permit(NamedTuple):
    """`refusal` is what the socket's reader would be told if they came without the grant."""

    grant: Grant
    refusal: Refusal


class PrivateSockets:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._by_club: dict[str, dict[DirectSocket, Permit]] = {}
        # Clubs whose change was announced go before those that are only due their routine check.
        self._changed: set[str] = set()
        self._routine: set[str] = set()
        self._due = asyncio.Event()

    def add(self, socket: DirectSocket, permit: Permit) -> None:
        self._by_club.setdefault(permit.grant.club_id, {})[socket] = permit

    def remove(self, socket: DirectSocket, permit: Permit) -> None:
        sockets = self._by_club[permit.grant.club_id]
        del sockets[socket]
        if not sockets:
            del self._by_club[permit.grant.club_id]

    def recheck(self, club_id: str) -> None:
        if club_id in self._by_club:
            self._changed.add(club_id)
            self._due.set()

    def recheck_all(self) -> None:
        self._routine = set(self._by_club)
        self._due.set()

    async def keep_rechecking(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            while clubs := self._changed or self._routine:
                # Without PostgreSQL nobody is put out, and all are checked when it returns.
                with contextlib.suppress(Refusal):
                    await self._recheck(clubs.pop())

    async def _recheck(self, club_id: str) -> None:
        permits = dict(self._by_club.get(club_id, {}))
        lapsed = await self._access.lapsed(club_id, {each.grant for each in permits.values()})
        for socket, permit in permits.items():
            if permit.grant in lapsed:
                dismiss(socket, permit.refusal)
