import datetime as dt

import pytest

from wordrace_leaderboard.queries.streaks import streak
from wordrace_shared.contracts.dates import day_end_ms
from wordrace_shared.contracts.queries import ProPeriod

ALWAYS = (ProPeriod(0, None),)
FIRST = dt.date(2027, 1, 27)


def day(number):
    return FIRST + dt.timedelta(days=number)


def drawn(picture, pro=(), game="suit_spell"):
    """An x is a day played, from January 27th. It is the last millisecond of the last day."""
    played = {day(n) for n, mark in enumerate(picture) if mark == "x"}
    return streak(game, "standard", played, pro, day_end_ms(day(len(picture) - 1)) - 1)


@pytest.mark.parametrize(
    ("picture", "current", "longest"),
    [(".", 0, 0), ("xxx", 3, 3), ("xxx.", 3, 3), ("xxx..", 0, 3), ("xxx.x", 1, 3)],
)
def test_today_is_not_missed_until_it_ends(picture, current, longest):
    found = drawn(picture)
    assert (found.current, found.longest, found.shield_ready) == (current, longest, False)


@pytest.mark.parametrize(
    ("picture", "current", "shielded", "ready"),
    [
        pytest.param("xx.x", 3, [2], False, id="a forgiven day adds nothing"),
        pytest.param("xx.", 2, [], True, id="it is not spent on today"),
        pytest.param("x.x.x", 1, [1], False, id="once a month"),
        pytest.param("x..x", 1, [1], False, id="spent even if the next day is missed too"),
        pytest.param("x.xxxx", 5, [1], True, id="ready again in the next month"),
        pytest.param("x.xxxx.x", 6, [1, 6], False, id="used in one month and again in the next"),
        pytest.param("xxxx..x", 5, [4, 5], False, id="two days astride the first of a month"),
        pytest.param("..x.x", 2, [3], False, id="not spent before a streak begins"),
        pytest.param("x......x.x", 2, [1, 8], False, id="not spent on a broken streak"),
    ],
)
def test_the_shield_forgives_the_first_missed_day_of_a_month(picture, current, shielded, ready):
    found = drawn(picture, ALWAYS)
    assert (found.current, found.shield_ready) == (current, ready)
    assert found.shielded_days == [day(number) for number in shielded]


def test_the_shield_needs_pro_as_the_missed_day_ends():
    end_ms = day_end_ms(day(2))
    assert drawn("xx.x", [ProPeriod(end_ms - 1, None)]).current == 3
    assert drawn("xx.x", [ProPeriod(end_ms, None)]).current == 1
    assert drawn("xx.x", [ProPeriod(0, end_ms)]).current == 3
    assert drawn("xx.x", [ProPeriod(0, end_ms - 1)]).current == 1


def test_a_game_without_a_shield_forgives_nothing():
    found = drawn("xx.x", ALWAYS, game="unsaid")
    assert (found.current, found.shield_ready) == (1, False)


@pytest.mark.parametrize("change", [dt.date(2026, 11, 1), dt.date(2027, 3, 14)])
def test_a_change_of_the_clocks_breaks_no_streak_and_spends_no_shield(change):
    played = {change - dt.timedelta(days=1)}
    for now_ms in (day_end_ms(change) - 1, day_end_ms(change)):
        found = streak("suit_spell", "standard", played, ALWAYS, now_ms)
        assert (found.current, found.shielded_days) == (len(played), [])
        played.add(change)
