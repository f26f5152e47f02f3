"""The client, which has every group of routes."""

from wordrace_shared.wire.players import NewPlayer, Registered

from .clubs import ClubRoutes
from .races import Races


class Client(Races, ClubRoutes):
    """One player, or with no token a spectator. Use it as `async with Client(url) as client`.

    A spectator with a `screen_key` can read that club, its tournaments and their matches.
    A call keeps trying for `patience_s`, and a lost socket keeps reconnecting for as long.
    """

    async def register(self, name: str | None = None, *, bot: bool = False) -> Registered:
        """Become a new player. Keep the token to be that player again."""
        player = await self._ask("POST", "/players", Registered, NewPlayer(name, bot), once=True)
        self.token = player.token
        return player
