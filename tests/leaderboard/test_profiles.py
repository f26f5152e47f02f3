import datetime as dt

from tests.leaderboard.evenings import played
from tests.leaderboard.histories import (
    NOON_MS,
    TODAY,
    begun,
    deal,
    hiding,
    player,
    race,
    running,
)
from wordrace_shared.contracts import queries
from wordrace_shared.contracts.dates import day_closes_ms, to_datetime
from wordrace_shared.contracts.events import Cancelled, Scored, Skill
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.wire.players import Rating
from wordrace_shared.wire.standings import HeadToHead, LevelRating, PlayedDay, Statistics

ANN, BOB, CAT = map(player, range(3))
YESTERDAY = TODAY - dt.timedelta(days=1)


async def rated(projected, **options):
    page = await projected.ask(queries.GetRatingBoard("unsaid", "hard", **options))
    return [(e.rank, e.player.id, e.rating.value, e.games) for e in page.entries]


async def listed(projected, query):
    return [match.id for match in (await projected.ask(query)).matches]


async def test_a_rating_is_the_sum_of_its_changes_and_bots_and_the_hidden_are_unlisted(projected):
    assert await projected.ask(queries.GetSkill(ANN, "unsaid", "hard")) == NEW_SKILL
    await projected.feed(
        race({ANN: 2, BOB: 1}, changes={ANN: 80, BOB: -80}),
        race({ANN: 1, CAT: 2}, changes={ANN: -30, CAT: 30}, bots={CAT}),
    )
    skill = await projected.ask(queries.GetSkill(ANN, "unsaid", "hard"))
    assert skill == Skill(1_550_000, 332_000, 2)
    profile = await projected.ask(queries.GetProfile(CAT))
    assert profile.ratings == [LevelRating("unsaid", "hard", Rating(1530, True), 1)]
    assert await rated(projected) == [(1, ANN, 1550, 2), (2, BOB, 1420, 1)]
    assert await rated(projected, around=BOB, limit=1) == [(2, BOB, 1420, 1)]
    await projected.feed(hiding(ANN))
    assert await rated(projected) == [(1, BOB, 1420, 1)]
    await projected.feed(hiding(ANN, True, False))
    assert await rated(projected) == [(1, ANN, 1550, 2), (2, BOB, 1420, 1)]


async def test_voiding_undoes_all_that_a_match_earned(projected):
    await projected.feed(race({ANN: 1, CAT: 2}, changes={ANN: -5, CAT: 5}))
    before = await projected.dump()
    cheats = [
        race({ANN: 9, BOB: 1}, changes={ANN: 80, BOB: -80}, tags=("echo",)),
        deal(ANN, TODAY, 9),
    ]
    await projected.feed(*cheats)
    await projected.feed(*(cheat.then(Cancelled("voided")) for cheat in cheats))
    after = await projected.dump()
    for table in ("places", "scores", "tallies"):
        assert after[table] == before[table]
    assert not any(s.longest for s in (await projected.ask(queries.GetProfile(ANN))).streaks)


async def test_statistics_and_rivalries_count_each_race_once(projected):
    best = race({ANN: 30, BOB: 20, CAT: 30}, tags=("echo", "echo"))
    await projected.feed(best, race({ANN: 5, BOB: 6}, tags=("mirror",)), race({ANN: 2, BOB: 1}))
    await projected.feed(running([ANN, BOB]).then(Scored(0, 99)))
    tags, top = {"echo": 2, "mirror": 1}, (30, best.key)
    assert (await projected.ask(queries.GetProfile(ANN))).statistics == [
        Statistics("unsaid", "challenge", "hard", 3, 1, 37, *top, tags, 1, *top)
    ]
    assert await projected.ask(queries.GetHeadToHead(ANN, BOB)) == HeadToHead(2, 1, 0)
    assert await projected.ask(queries.GetHeadToHead(BOB, ANN)) == HeadToHead(1, 2, 0)
    assert await projected.ask(queries.GetHeadToHead(CAT, ANN)) == HeadToHead(0, 0, 1)


async def test_an_archive_play_counts_in_statistics_but_no_streak_or_board(projected):
    late, today = deal(ANN, YESTERDAY, 40, on_day=False), deal(ANN, TODAY, 10)
    await projected.feed(late, today, deal(ANN, dt.date(2026, 11, 30), 1, on_day=False))
    await projected.feed(today.then(Scored(0, 12, ("flush",), on_day=True)))
    profile = await projected.ask(queries.GetProfile(ANN))
    (stats,) = profile.statistics
    assert (stats.played, stats.total_score, stats.best) == (3, 53, 10)
    assert stats.tags == {"flush": 1, "pair": 2}
    assert [(s.game, s.current) for s in profile.streaks if s.longest] == [("suit_spell", 1)]
    assert (
        await projected.ask(queries.GetCalendar(ANN, "suit_spell", "standard", TODAY))
    ).days == [
        PlayedDay(YESTERDAY, late.key, 40, finished=False, on_day=False),
        PlayedDay(TODAY, today.key, 12, finished=False, on_day=True),
    ]


async def test_a_players_matches_page_newest_first_and_hide_unlisted_links_from_others(projected):
    done, secret, public, dropped = histories = [
        race({ANN: 2, BOB: 1}, changes={ANN: 80, BOB: -80}),
        running([ANN, BOB], at_ms=NOON_MS + 1).then(Scored(0, 99)),
        begun([BOB, ANN], at_ms=NOON_MS + 2, listed=True),
        begun([ANN], at_ms=NOON_MS + 3).then(Cancelled("withdrawn")),
    ]
    await projected.feed(*histories)
    for own, state, expected in [
        (True, "open", [public, secret]),
        (True, "over", [dropped, done]),
        (False, "all", [public, done]),
    ]:
        assert await listed(projected, queries.GetMatches(ANN, own, state)) == [
            history.key for history in expected
        ]
    first = await projected.ask(queries.GetMatches(ANN, True, limit=2))
    second = await projected.ask(queries.GetMatches(ANN, True, limit=2, cursor=first.next_cursor))
    matches = first.matches + second.matches
    assert [match.status for match in matches] == ["cancelled", "waiting", "playing", "finished"]
    assert second.next_cursor is None
    assert matches[2].seats[0].score is None
    assert [(s.score, s.place, s.rating_change) for s in matches[3].seats] == [
        (2, 1, 80),
        (1, 2, -80),
    ]


async def test_only_the_open_challenges_and_endless_games_a_player_made_are_counted(projected):
    endless = begun([ANN], mode="endless", pace="anytime")
    await projected.feed(
        endless, begun([ANN]), begun([BOB, ANN]), deal(ANN, TODAY, 1), race({ANN: 1})
    )
    assert await projected.ask(queries.CountOpenMatches(ANN, most=10)) == 2
    assert await projected.ask(queries.CountOpenMatches(ANN, most=1)) == 1


async def test_live_races_list_people_first_and_then_by_rating(projected):
    strong = running([ANN, BOB], listed=True, rated=True, at_ms=NOON_MS - 9)
    strong.entries[0] = strong.entries[0].replace(b"1500000", b"1900000")
    people = running([ANN, BOB], listed=True, at_ms=NOON_MS - 5)
    mixed = running([ANN, "housemaster"], listed=True, at_ms=NOON_MS - 1)
    bots = running(["houseadept", "housemaster"], listed=True)
    unseen = [running([ANN, BOB]), begun([ANN], listed=True), race({ANN: 1}, listed=True)]
    await projected.feed(bots, mixed, people, strong, *unseen)
    expected = [history.key for history in (strong, people, mixed, bots)]
    assert await listed(projected, queries.GetLiveMatches()) == expected


async def statistics_of(projected, who, **options):
    (statistics,) = (await projected.ask(queries.GetProfile(who, **options))).statistics
    return statistics


async def test_the_top_score_is_of_every_game_played_and_the_best_is_the_boards(projected):
    archive = deal(ANN, YESTERDAY, 50, on_day=False)
    await projected.feed(archive, deal(ANN, TODAY, 2))
    shown = await statistics_of(projected, ANN)
    assert (shown.best, shown.top_score, shown.top_match_id) == (2, 50, archive.key)
    await projected.feed(archive.then(Cancelled("voided")))
    assert (await statistics_of(projected, ANN)).top_score == 2


async def test_a_round_that_is_level_at_the_top_is_a_draw_and_a_private_score_stays_private(
    projected,
):
    await projected.feed(
        *played({ANN: 5, BOB: 5, CAT: 1}, {ANN: 3, BOB: 2, CAT: 2}, public=True),
        *played({ANN: 90, BOB: 90}),
    )
    public, own = await statistics_of(projected, ANN), await statistics_of(projected, ANN, own=True)
    assert (public.wins, public.draws, public.top_score) == (1, 1, 5)
    assert (own.wins, own.draws, own.top_score) == (1, 2, 90)


async def test_a_row_says_when_its_replay_comes_out_until_it_has(projected):
    await projected.feed(deal(ANN, TODAY, 9), deal(BOB, YESTERDAY, 8))
    closes_ms = day_closes_ms(TODAY)

    async def times(now_ms):
        board = await projected.ask(
            queries.GetLeaderboard("suit_spell", "daily", "standard"), now_ms
        )
        return [entry.replay_at for entry in board.entries]

    assert await times(NOON_MS) == await times(closes_ms - 1) == [to_datetime(closes_ms), None]
    assert await times(closes_ms) == [None, None]
