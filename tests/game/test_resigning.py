"""Who wins when players resign, under each version of the rules."""

import itertools

import msgspec
import pytest

from tests.game.offline import OfflineMatch
from wordrace_game.verify import matches as verify
from wordrace_game.verify.complaints import Disproved
from wordrace_shared.contracts.events import Finished
from wordrace_shared.contracts.ratings import Skill
from wordrace_shared.wire.records import Record

GAMES = pytest.mark.parametrize("game", ["unsaid", "suit_spell"])


def check(record):
    verify.check(msgspec.convert(record, Record))


def column(offline, name):
    return [seat[name] for seat in offline.view()["seats"]]


def resign_in_turn(offline, *numbers):
    for number in numbers:
        offline.now_ms += 100
        offline.resign(number)


@GAMES
def test_the_player_who_resigns_only_to_leave_keeps_the_win_and_the_rating(game):
    race = OfflineMatch(game, rated=True, skill=Skill(1_500_000, 350_000, 5)).racing()
    race.play(0)
    resign_in_turn(race, 1)
    assert [race.view(viewer)["won_by"] for viewer in (0, 1, None)] == [0, 0, 0]
    assert (race.view()["status"], column(race, "resigned")) == ("playing", [None, True])
    resign_in_turn(race, 0)
    assert (race.view()["winners"], race.view()["won_by"]) == ([0], None)
    assert column(race, "resigned") == [False, True]
    assert column(race, "rating_change") == [111, -111]
    assert [rating["value"] for rating in column(race, "rating_after")] == [1611, 1389]
    check(race.record())


def test_under_version_1_the_quicker_to_resign_still_wins_and_nobody_is_told_otherwise():
    race = OfflineMatch(rated=True, rules=1).racing()
    race.play(0)
    resign_in_turn(race, 1)
    assert (race.view()["won_by"], column(race, "resigned")) == (None, [None, True])
    resign_in_turn(race, 0)
    assert (race.view()["winners"], column(race, "resigned")) == ([1], [True, True])
    assert all("resign_order" not in seat for seat in race.record()["seats"])
    check(race.record())


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_places_follow_the_order_of_resigning_whatever_the_scores_and_in_one_instant(order):
    race = OfflineMatch("suit_spell", seats=3).racing()
    race.play(order[0])
    for number in order:
        assert race.view()["won_by"] == (number if number == order[-1] else None)
        race.resign(number)
    assert [column(race, "place")[number] for number in order] == [3, 2, 1]
    check(race.record())


@GAMES
def test_a_rated_winner_may_go_without_making_a_move(game):
    race = OfflineMatch(game, rated=True).racing()
    race.play(0)
    resign_in_turn(race, 0)
    assert race.view()["won_by"] == 1
    race.wait(240_000)
    assert (race.view()["winners"], column(race, "resigned")) == ([1], [True, False])
    check(race.record())


def test_a_rated_player_who_never_moves_loses_to_one_who_stayed():
    race = OfflineMatch(rated=True).racing()
    race.play(0)
    race.wait(240_000)
    assert (race.view()["winners"], column(race, "resigned")) == ([0], [False, True])


def test_a_friendly_race_is_won_only_once_it_will_count_and_viewers_get_a_snapshot_then():
    race, snapshots = OfflineMatch().racing(), []
    race.on_entry = lambda _, frames: snapshots.append(not frames)
    resign_in_turn(race, 1)
    assert race.view()["won_by"] is None
    race.play(0)
    assert race.view()["won_by"] == 0
    race.play(0)
    assert snapshots == [True, True, False]


def test_in_an_anytime_race_the_order_is_by_the_day_and_not_by_each_seats_clock():
    race = OfflineMatch(pace="anytime", seats=3)
    race.wait(200_000)
    resign_in_turn(race, 0)
    race.join(1)
    race.play(1)
    assert race.view()["won_by"] is None, "somebody may still take the third seat"
    race.join(2)
    resign_in_turn(race, 2, 1)
    assert [result.place for result in race.events(Finished)[0].results] == [3, 1, 2]
    check(race.record())


@pytest.mark.parametrize(
    ("orders", "complaint"),
    [
        ((1, 2), "times of the moves"),
        ((1, 1), "which seats resigned"),
        ((3, 1), "which seats resigned"),
        ((None, 1), "which seats resigned"),
    ],
)
def test_a_record_with_another_order_of_resigning_is_disproved(orders, complaint):
    race = OfflineMatch().racing()
    resign_in_turn(race, 1, 0)
    record = race.record()
    for seat, order in zip(record["seats"], orders, strict=True):
        seat["resign_order"] = order
        if order is None:
            del seat["resign_order"]
    with pytest.raises(Disproved, match=complaint):
        check(record)
