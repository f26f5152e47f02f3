"""Whom a player has raced lately."""

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.queries import GetHeadToHead, GetMatches, GetRivals
from wordrace_shared.wire.inbox import Rival, RivalList

from ..database import Connection
from .arguments import read_time_cursor, unnamed
from .lists import read_seats
from .profiles import head_to_head

MATCHES_READ = 200
MAX_RIVALS = 8


async def recent(db: Connection, query: GetRivals) -> RivalList:
    own = GetMatches(query.player_id, own=True, state="over")
    met: dict[str, tuple[bool, int]] = {}
    for match in await read_seats(db, own, read_time_cursor(None), MATCHES_READ):
        for seat in match.seats.values():
            if seat.result:
                met.setdefault(seat.player_id, (seat.bot, match.ended_ms or 0))
    hidden = await db.fetch("SELECT player_id FROM hidden WHERE player_id = ANY($1)", list(met))
    left_out = {query.player_id, *query.blocked, *HOUSE_BOTS, *(row[0] for row in hidden)}
    rivals = []
    for rival_id in [each for each in met if each not in left_out][:MAX_RIVALS]:
        bot, at_ms = met[rival_id]
        record = await head_to_head(db, GetHeadToHead(query.player_id, rival_id))
        rivals.append(Rival(unnamed(rival_id, bot), to_datetime(at_ms), record))
    return RivalList(rivals)
