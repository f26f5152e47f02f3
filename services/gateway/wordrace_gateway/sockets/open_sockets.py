"""Every open socket, by address and by player."""

from collections import Counter

from wordrace_shared.contracts.errors import Refusal

from .. import limits
from ..players.credentials import Caller, Credentials, banned, unauthorized
from .transport import DirectSocket
from .viewer import dismiss

_CHECK_BATCH = 500


class OpenSockets:
    def __init__(self, limiter: limits.Limiter) -> None:
        self._limiter = limiter
        self._by_address = Counter[str]()
        self._by_player: dict[str, dict[DirectSocket, bytes]] = {}
        self.total = 0

    def check_space(self, address: str, caller: Caller | None) -> None:
        if self.total >= limits.MAX_SOCKETS:
            raise Refusal(503, "unavailable", "This server is full. Try again in a moment.")
        self._check(limits.SOCKETS_PER_ADDRESS, address, self._by_address[address])
        if caller:
            own = self._by_player.get(caller.id, ())
            self._check(limits.SOCKETS_PER_PLAYER, caller.id, len(own))

    def _check(self, cap: limits.Cap, who: str, count: int) -> None:
        if (most := self._limiter.most(cap, who)) is not None and count >= most:
            raise Refusal(429, "too_many_sockets", "Too many sockets are open. Close some first.")

    def add(self, socket: DirectSocket, address: str, caller: Caller | None) -> None:
        self.total += 1
        self._by_address[address] += 1
        if caller:
            self._by_player.setdefault(caller.id, {})[socket] = caller.credential

    def remove(self, socket: DirectSocket, address: str, caller: Caller | None) -> None:
        self.total -= 1
        self._by_address[address] -= 1
        if not self._by_address[address]:
            del self._by_address[address]
        if caller:
            del self._by_player[caller.id][socket]
            if not self._by_player[caller.id]:
                del self._by_player[caller.id]

    def dismiss(self, player_id: str, ended: list[bytes], *, is_banned: bool) -> None:
        for socket, credential in self._by_player.get(player_id, {}).items():
            if credential in ended:
                dismiss(socket, unauthorized())
            elif is_banned:
                dismiss(socket, banned())

    async def recheck(self, credentials: Credentials) -> None:
        """Closes the sockets that a lost announcement, or an outage, left open."""
        claims = [
            (player_id, credential)
            for player_id, sockets in self._by_player.items()
            for credential in set(sockets.values())
        ]
        for start in range(0, len(claims), _CHECK_BATCH):
            batch = claims[start : start + _CHECK_BATCH]
            holders = await credentials.check([credential for _, credential in batch])
            for player_id, credential in batch:
                if credential not in holders:
                    self.dismiss(player_id, [credential], is_banned=False)
                elif holders[credential].banned:
                    self.dismiss(player_id, [], is_banned=True)
