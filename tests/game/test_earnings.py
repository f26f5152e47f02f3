"""What counts for a streak and a leaderboard, and when a Daily's best word comes out."""

import pytest

from tests.game.offline import OfflineMatch
from wordrace_shared.contracts.events import Ranked, Scored
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold

MINUTE_MS = 60_000
MIDNIGHT_MS = 12 * 60 * MINUTE_MS


def earned(offline):
    """Whether it extends a streak, and the score on its board, which its view must agree with."""
    ranked = offline.events(Ranked)
    score = ranked[-1].score if ranked else None
    assert offline.view(0)["seats"][0]["ranked_score"] == score
    return any(event.on_day for event in offline.events(Scored)), score


def deal(begun_min, rules=None):
    late_ms = MIDNIGHT_MS + begun_min * MINUTE_MS
    return OfflineMatch("suit_spell", "daily", rules=rules, late_ms=late_ms)


@pytest.mark.parametrize(
    ("rules", "begun_min", "wait_ms", "counts"),
    [
        (2, -1, 61 * MINUTE_MS - 1, True),
        (2, -1, 61 * MINUTE_MS, False),
        (2, 0, 0, False),
        (1, -1, MINUTE_MS - 1, True),
        (1, -1, MINUTE_MS, False),
    ],
)
def test_a_deal_begun_before_midnight_counts_for_an_hour_after_it(
    rules, begun_min, wait_ms, counts
):
    daily = deal(begun_min, rules)
    daily.wait(wait_ms)
    daily.play(0)
    daily.move(0, Done(1))
    assert earned(daily) == (
        (True, daily.match.seats[0].position.score) if counts else (False, None)
    )
    assert [str(event.day) for event in daily.events(Ranked)] == ["2026-12-25"] * 2 * counts


def test_a_daily_says_when_its_day_ends_and_until_when_it_counts():
    times = {"ends_at": "2026-12-26T05:00:00Z", "closes_at": "2026-12-26T06:00:00Z"}
    assert deal(-1).view()["day"] == times | {"counts_until": times["closes_at"]}
    assert deal(-1, rules=1).view()["day"] == times | {"counts_until": times["ends_at"]}
    assert deal(1).view()["day"] == times | {"counts_until": None}
    assert OfflineMatch("unsaid", "daily").view()["day"] == deal(-1).view()["day"]
    assert OfflineMatch("unsaid", "endless").view()["day"] is None


def test_a_hint_after_the_hour_lowers_the_score_but_not_its_row():
    daily = deal(-1)
    daily.play(0)
    full = daily.match.seats[0].position.score
    daily.wait(61 * MINUTE_MS)
    daily.move(0, Hint(1, "max_score"))
    daily.move(0, Done(2))
    assert (daily.view(0)["seats"][0]["score"], earned(daily)) == (full - 3, (True, full))


@pytest.mark.parametrize("mode", ["daily", "endless"])
@pytest.mark.parametrize("moves", [(), (Hold(0),), (Hint(0),), (Hint(0), Hold(1))])
def test_a_game_in_which_no_letter_was_dropped_earns_nothing(mode, moves):
    games = {rules: OfflineMatch("unsaid", mode, rules=rules) for rules in (1, 2)}
    for game in games.values():
        for move in moves:
            game.move(0, move)
        game.resign(0)
    assert (earned(games[2]), games[2].events(Scored)) == ((False, None), [])
    assert earned(games[1]) == (mode == "daily", 0)


@pytest.mark.parametrize("moves", [(Drop(0, 3),), (Hold(0), Drop(1, 3, held=True))])
def test_one_drop_is_a_real_move(moves):
    daily = OfflineMatch("unsaid", "daily")
    for move in moves:
        daily.move(0, move)
    daily.resign(0)
    assert earned(daily) == (True, 0)


@pytest.mark.parametrize(("options", "ranked"), [({}, [0, None]), ({"clock_s": 60}, [None, None])])
def test_a_race_ranks_only_those_who_played_on_the_standard_clock(options, ranked):
    race = OfflineMatch(**options).racing()
    race.move(0, Drop(0, 3))
    race.resign(1)
    race.resign(0)
    assert [seat["ranked_score"] for seat in race.view()["seats"]] == ranked
    assert [event.seat for event in race.events(Ranked)] == [0] * (ranked[0] is not None)


def best_scores(offline, viewer):
    return {play["score"] for play in offline.view(viewer)["best_plays"]}


def test_a_days_best_word_comes_out_when_it_closes_and_only_on_a_locked_deal():
    locked, left_open = deal(-1), deal(-1)
    for daily in (locked, left_open):
        daily.play(0, "novice")
    locked.move(0, Done(1))
    locked.wait(61 * MINUTE_MS - 1)
    assert best_scores(locked, 0) == best_scores(locked, None) == set()
    locked.wait(1)
    assert best_scores(locked, 0) == {locked.view(0)["seats"][0]["max_score"]}
    left_open.wait(61 * MINUTE_MS)
    assert (bool(left_open.view(0)["seed"]), best_scores(left_open, 0)) == (True, set())


def test_a_races_best_word_comes_out_when_the_last_seat_is_done():
    race = OfflineMatch("suit_spell").racing()
    race.move(0, Done(0))
    assert [best_scores(race, viewer) for viewer in (0, 1, None)] == [set()] * 3
    race.move(1, Done(0))
    shown = race.view(None)
    assert best_scores(race, None) == {shown["seats"][0]["max_score"]}
    for play in shown["best_plays"]:
        assert "".join(shown["deal"][index]["letter"] for index in play["cards"]) == play["word"]
