"""What a moderator is shown of how a match was played. It names no letter."""

from wordrace_shared.contracts.dates import day_closes_ms
from wordrace_shared.contracts.games import HOUSE_BOT_IDS
from wordrace_shared.wire.moderation import BotEvidence, Evidence, SeatEvidence
from wordrace_shared.wire.players import Player

from ..rules.work import Work
from .conduct import conduct_of, house_conduct
from .state import Match
from .views import moment


def evidence(match: Match) -> Work[Evidence]:
    created, seats, bots = match.created, [], []
    # A moderator may be in the race, and how good a rival's move was is secret until its end.
    if created.mode != "challenge" or match.seed_out:
        for seat in match.seats:
            conduct = yield from conduct_of(match, seat)
            ranks = seat.ranked and not match.cancel_reason
            player = Player(seat.player_id, "", seat.bot)
            seats.append(SeatEvidence(player, conduct, ranks, seat.review))
        for strength, conduct in (yield from house_conduct(match)).items():
            bots.append(BotEvidence(Player(HOUSE_BOT_IDS[strength], "", True), conduct))
    waits = created.mode == "daily" and not match.seed_out
    return Evidence(
        match_id=match.id,
        game=created.game,
        mode=created.mode,
        level=created.level,
        status=match.status,
        voided=match.cancel_reason == "voided",
        rated=created.rated,
        has_replay=match.seed_out,
        replay_at=moment(day_closes_ms(created.date)) if waits and created.date else None,
        seats=seats,
        house_bots=bots,
    )
