"""What the boards must know of a player: that they are banned or erased, or marked as a bot."""

from wordrace_shared.contracts.commands import HidePlayer, MarkBot
from wordrace_shared.contracts.events import DamagedEntry, Event, PlayerHidden
from wordrace_shared.contracts.review_events import PlayerMarked
from wordrace_shared.log.interface import Log
from wordrace_shared.runtime.clock import Clock

from ..aggregate import Draft, LastValue
from ..installation.secret import Secret
from ..store.keys import log_key
from ..store.repository import Repository


class Visibility:
    def __init__(self, log: Log[Event], clock: Clock, secret: Secret) -> None:
        self._stored = Repository(LastValue[Event](), log, clock)
        self._secret = secret

    async def set(self, command: HidePlayer | MarkBot) -> int | None:
        """None once it is stored, or else the number of entries that the command should follow."""
        player_id, version = command.player_id, None
        if isinstance(command, HidePlayer):
            event: Event = PlayerHidden(player_id, command.hidden)
            key = self._key_of(player_id)
        else:
            event, key = PlayerMarked(player_id, command.bot), self._key_of(player_id, "mark")

        def decision(draft: Draft[Event, Event]) -> None:
            nonlocal version
            version = None if command.after in (None, draft.version) else draft.version
            # An entry that changes nothing still shuts out the commands that were sent before it.
            if version is None and (command.after is not None or draft.before != event):
                draft.add(event)

        await self._stored.run(key, decision)
        return version

    async def is_hidden(self, player_id: str) -> bool:
        """Damage to this entry must not take the player's matches with it."""
        try:
            last = await self._stored.find(self._key_of(player_id))
        except DamagedEntry:
            return False
        return isinstance(last, PlayerHidden) and last.hidden

    def _key_of(self, player_id: str, kind: str = "player") -> str:
        return log_key(kind, self._secret.derived_id(kind, player_id))
