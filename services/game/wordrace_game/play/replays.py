"""Makes records and replays. Each plays its match again, so it takes its turn in the share."""

from wordrace_shared.wire.records import Record

from ..match import records
from ..match.state import Match
from ..rules.game import Fields
from ..share import Share

RECORD_MOVES_PER_MS = 10
REPLAY_MOVES_PER_MS = 3


async def record(share: Share, match: Match) -> Record:
    cost_ms, key = 1 + match.version // RECORD_MOVES_PER_MS, ("record", match.id, match.version)
    return await share.run(records.record(match), "replays", cost_ms, key)


async def page(share: Share, match: Match, cursor: str | None) -> Fields:
    cost_ms = 1 + match.version // REPLAY_MOVES_PER_MS
    key = ("page", match.id, match.version, cursor)
    return await share.run(records.replay(match, cursor), "replays", cost_ms, key)
