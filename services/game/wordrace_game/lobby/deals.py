"""Sets matches up, in the worker's share. A Daily is set up once for everyone."""

from wordrace_shared.runtime.recent import Recent
from wordrace_shared.wire.matches import Mode

from ..rules.game import Fields
from ..rules.rulebook import Rulebook
from ..share import Share

# With its rests, and with storing its match.
DEAL_COST_MS = 8
MAX_DAILIES_CACHED = 2000


class Deals:
    def __init__(self, share: Share) -> None:
        self._share = share
        self._dailies: Recent[tuple[int, str, str], Fields] = Recent(MAX_DAILIES_CACHED)

    async def set_up(
        self, rulebook: Rulebook, game: str, mode: Mode, seed: str, notices: dict[str, str]
    ) -> Fields:
        key = (rulebook.version, game, seed)
        if (setup := self._dailies.get(key)) is None:
            work = rulebook.games[game].set_up(mode, seed, notices)
            try:
                next(work)
            except StopIteration as nothing_to_draw:
                return dict(nothing_to_draw.value)
            setup = await self._share.run(work, "deals", DEAL_COST_MS, ("deal", *key))
            if mode == "daily":
                self._dailies.put(key, setup)
        return setup

    async def for_round(self, rulebook: Rulebook, game: str, seed: str) -> Fields:
        """A tournament asks for one at a time, and its players are waiting."""
        return await self._share.run_promised(rulebook.games[game].set_up("challenge", seed, {}))
