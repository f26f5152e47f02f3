"""Answers the gateway's queries, each from one snapshot of the tables."""

import asyncio

import asyncpg

from wordrace_shared.contracts import queries
from wordrace_shared.contracts.errors import Refusal, unavailable

from .. import database
from . import clubs, inbox, leaderboards, lists, moderation, profiles, rivals, tournaments

# Less than the gateway waits, so that it hears why and doesn't ask again.
TIMEOUT_S = 1.8


async def answer(pool: asyncpg.Pool, query: queries.AnyQuery, now_ms: int) -> object:
    try:
        async with asyncio.timeout(TIMEOUT_S), database.snapshot(pool) as db:
            try:
                return await _read(db, query, now_ms)
            except Refusal as error:
                # Raised in here, it would cost the pool a good connection.
                refusal = error
    except database.UNAVAILABLE:
        raise unavailable("The leaderboards' database") from None
    raise refusal


async def _read(db: database.Connection, query: queries.AnyQuery, now_ms: int) -> object:
    match query:
        case queries.GetLeaderboard():
            return await leaderboards.scores(db, query, now_ms)
        case queries.GetRatingBoard() | queries.GetBotRatingBoard():
            return await leaderboards.ratings(db, query)
        case queries.GetSkill():
            return await profiles.skill(db, query)
        case queries.GetProfile():
            return await profiles.profile(db, query, now_ms)
        case queries.GetHeadToHead():
            return await profiles.head_to_head(db, query)
        case queries.GetCalendar():
            return await profiles.calendar(db, query)
        case queries.GetMatches():
            return await lists.matches(db, query)
        case queries.GetInbox():
            return await inbox.of_player(db, query)
        case queries.GetRivals():
            return await rivals.recent(db, query)
        case queries.CountOpenMatches():
            return await lists.count_open(db, query)
        case queries.GetLiveMatches():
            return await lists.live(db, query)
        case queries.GetClubDay():
            return await clubs.day(db, query, now_ms)
        case queries.GetSeason():
            return await clubs.season(db, query)
        case queries.GetPastTournaments():
            return await tournaments.past(db, query)
        case queries.GetPublicTournaments():
            return await tournaments.public(db, query)
        case queries.GetHeld():
            return await moderation.held(db, query)
        case queries.FindMatches():
            return await moderation.find_matches(db, query)
        case queries.GetActivity():
            return await moderation.activity(db, query)
        case queries.GetProgress():
            return await moderation.counts(db)
