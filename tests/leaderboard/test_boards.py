import datetime as dt
import random

import pytest

from tests.leaderboard.histories import DAY_MS, NOON_MS, TODAY, deal, hiding, player, race
from wordrace_leaderboard.projections import ranking
from wordrace_shared.contracts.dates import day_end_ms
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Cancelled, Ranked
from wordrace_shared.contracts.queries import GetLeaderboard

ANN, BOB, CAT = map(player, range(3))
HARD = ("unsaid", "challenge", "hard")


async def test_a_board_has_each_players_best_and_the_first_to_reach_a_score_is_higher(projected):
    best = race({BOB: 500, ANN: 100})
    later = race({ANN: 500, BOB: 500, CAT: 900}, at_ms=NOON_MS + 1)
    await projected.feed(later, best, race({ANN: 7, BOB: 8}, level="easy"))
    assert await projected.board() == [(1, CAT, 900), (2, BOB, 500), (3, ANN, 500)]
    assert (await projected.ask(GetLeaderboard(*HARD))).entries[1].match_id == best.key
    assert await projected.board("unsaid.challenge.easy") == [(1, BOB, 8), (2, ANN, 7)]


async def test_days_and_weeks_from_monday_turn_at_midnight_in_new_york(projected):
    sunday = dt.date(2026, 12, 20)
    monday_ms = day_end_ms(sunday)
    await projected.feed(
        race({ANN: 300}, at_ms=monday_ms - 1), race({ANN: 200}, at_ms=monday_ms), race({ANN: 100})
    )
    for options, score in [
        ({"window": "all"}, 300),
        ({"window": "week"}, 200),
        ({"window": "day"}, 100),
        ({"window": "day", "date": sunday}, 300),
        ({"window": "week", "date": sunday - dt.timedelta(days=6)}, 300),
    ]:
        assert await projected.board(**options) == [(1, ANN, score)]
    assert await projected.board(window="day", now_ms=NOON_MS + DAY_MS) == []
    for edge in (dt.date.min, dt.date.max):
        assert await projected.board(window="week", date=edge) == []


@pytest.mark.parametrize("size", [0, 1, 50])
async def test_around_a_player_is_a_full_page_that_skips_and_repeats_no_one(projected, size):
    await projected.feed(*(race({player(n): 1000 - n}) for n in range(size)))
    whole = [(n + 1, player(n), 1000 - n) for n in range(size)]
    for limit in (1, 2, 5, 50):
        for n in {0, 1, size // 2, size - 2, size - 1} & set(range(size)):
            first = max(0, min(n - (limit - 1) // 2, size - limit))
            query = GetLeaderboard(*HARD, around=player(n), limit=limit)
            cursor = (await projected.ask(query)).next_cursor
            assert await projected.board(around=player(n), limit=limit) == whole[first:][:limit]
            rest = await projected.board(cursor=cursor) if cursor else []
            assert rest == whole[first + limit :]
        for unranked in (player(999), "no\0body"):
            assert await projected.board(around=unranked, limit=limit) == whole[:limit]


async def test_paging_through_equal_scores_is_stable_while_the_board_changes(projected):
    await projected.feed(*(race({player(n): 250}) for n in range(100)))
    seen, cursor = [], None
    for turn in range(10):
        query = GetLeaderboard(*HARD, window="day", limit=10, cursor=cursor)
        page = await projected.ask(query, NOON_MS + DAY_MS * (turn > 4))
        assert [entry.rank for entry in page.entries] == [11 * turn + n + 1 for n in range(10)]
        seen += [entry.player.id for entry in page.entries]
        cursor = page.next_cursor
        await projected.feed(race({player(100 + turn): 999}))
    assert (seen, cursor) == ([player(n) for n in range(100)], None)


async def test_a_lowered_or_voided_score_gives_way_to_the_next_best(projected):
    older, newer = deal(ANN, TODAY - dt.timedelta(days=1), 28), deal(ANN, TODAY, 30)
    daily = "suit_spell.daily.standard"
    await projected.feed(older, newer)
    assert await projected.board(daily) == [(1, ANN, 30)]
    await projected.feed(newer.then(Ranked(0, 27, NOON_MS, TODAY)))
    assert await projected.board(daily) == [(1, ANN, 28)]
    assert await projected.board(daily, window="day") == [(1, ANN, 27)]
    await projected.feed(older.then(Cancelled("voided")))
    assert await projected.board(daily) == [(1, ANN, 27)]


async def test_bots_and_hidden_players_are_on_no_board_until_a_ban_is_lifted(projected):
    ban = hiding(ANN)
    await projected.feed(race({ANN: 3, BOB: 2, CAT: 9, "housemaster": 9}, bots={CAT}))
    await projected.feed(ban)
    await projected.feed(race({ANN: 4}))
    for window in ("all", "week", "day"):
        assert await projected.board(window=window) == [(1, BOB, 2)]
    await projected.feed(hiding(ANN, True, False))
    for window in ("all", "week", "day"):
        assert await projected.board(window=window) == [(1, ANN, 4), (2, BOB, 2)]


@pytest.mark.parametrize("seed", range(3))
async def test_ranks_agree_with_plain_sorting(projected, monkeypatch, seed):
    monkeypatch.setattr(ranking, "MAX_CHUNK", 16)
    rng, standing, most_chunks = random.Random(seed), [], 0
    for turn in range(24):
        rng.shuffle(standing)
        kept = len(standing) - rng.randrange(1 + len(standing) // (1 if turn > 15 else 8))
        voided = [history.then(Cancelled("voided")) for *_, history in standing[kept:]]
        del standing[kept:]
        for _ in range(rng.choice([1, 3, 50]) if turn < 20 else 0):
            score, at_ms, who = rng.randrange(8), rng.randrange(3), player(rng.randrange(300))
            standing.append((-score, at_ms, who, race({who: score}, at_ms=NOON_MS + at_ms)))
        await projected.feed(*voided, *(history for *_, history in standing))

        bests = {}
        for negated, _, who, _ in sorted(standing):
            bests.setdefault(who, -negated)
        expected = [(rank, *best) for rank, best in enumerate(bests.items(), 1)]
        assert await projected.board(limit=100) == expected[:100]
        for row in rng.sample(expected, min(6, len(expected))):
            assert await projected.board(around=row[1], limit=1) == [row]
        chunks = await projected.writer.fetch("SELECT start, size FROM chunks")
        assert all((2 if start else 1) <= size <= 16 for start, size in chunks)
        most_chunks = max(most_chunks, len(chunks))
    assert most_chunks > 20
    await projected.dump()


async def test_a_bad_question_is_refused_clearly(projected):
    await projected.feed(race({ANN: 2, BOB: 1}))
    cursor = (await projected.ask(GetLeaderboard(*HARD, limit=1))).next_cursor
    for query, code in [
        (GetLeaderboard("chess", "daily", "hard"), "unknown_game"),
        (GetLeaderboard("unsaid", "rating", "hard"), "unknown_mode"),
        (GetLeaderboard("unsaid", "daily", "*"), "unknown_level"),
        (GetLeaderboard(*HARD, limit=0), "bad_limit"),
        (GetLeaderboard(*HARD, limit=101), "bad_limit"),
        (GetLeaderboard(*HARD, window="day", cursor=cursor), "bad_cursor"),
        *((GetLeaderboard(*HARD, cursor=c), "bad_cursor") for c in ("x", "é", "\0", cursor * 99)),
    ]:
        with pytest.raises(Refusal) as refused:
            await projected.ask(query)
        assert (refused.value.code, refused.value.status // 100) == (code, 4)
