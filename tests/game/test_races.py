import pytest

from tests.game.table import NOON_MS, Table, player
from wordrace_game.match import decide
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Finished, Ranked, Scored
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Play

HOUR_MS = 3_600_000


def refused(table, action, *arguments):
    """The code of the refusal, which must have changed nothing."""
    before = len(table.log)
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    assert len(table.log) == before
    return caught.value.code


def places(table):
    return [seat["place"] for seat in table.view()["seats"]]


def test_a_live_race_starts_three_seconds_after_the_last_seat_is_taken():
    table = Table(seats=3)
    table.join(1)
    assert table.match.status == "waiting"
    table.join(2)
    table.wait(2999)
    assert table.match.status == "countdown"
    assert table.view(0)["seats"][0]["current"] is None
    assert refused(table, table.move, 0, Drop(0, 0)) == "not_started"
    table.wait(1)
    assert table.match.status == "playing"
    assert table.match.deadline_ms == NOON_MS + 3000 + 240_000


def test_only_the_creator_starts_early_and_only_with_a_rival():
    table = Table(seats=8)
    assert refused(table, table.do, decide.start, player(0)) == "too_few_players"
    table.join(1)
    assert refused(table, table.do, decide.start, player(1)) == "not_creator"
    table.do(decide.start, player(0))
    assert table.match.status == "countdown"
    assert refused(table, table.join, 2) == "match_full"
    assert refused(table, table.do, decide.withdraw, player(0)) == "match_started"


def test_joining_again_changes_nothing():
    table = Table(seats=3)
    table.join(1)
    table.join(1)
    assert (table.match.version, len(table.match.seats)) == (2, 2)


def test_a_rated_seat_cannot_be_taken_by_link():
    table = Table(rated=True)
    assert refused(table, table.do, decide.join, Actor(player(1))) == "not_invited"


def test_a_move_sent_twice_counts_once_and_a_real_second_one_counts():
    table = Table().racing()
    for move in (Drop(0, 3), Drop(0, 3), Drop(1, 3), Drop(0, 3)):
        table.move(0, move)
    assert table.n(0) == 2


@pytest.mark.parametrize(
    ("seat", "move", "code"),
    [
        (0, Drop(2, 3), "wrong_move_number"),
        (0, Drop(0, 4), "wrong_move_number"),
        (0, Hold(0), "wrong_move_number"),
        (0, Drop(1, 0, held=True), "slot_empty"),
        (0, Hint(1), "no_hints_left"),
        (0, Play(1, (0, 1, 2)), "wrong_game"),
        (5, Drop(0, 0), "not_seated"),
    ],
)
def test_a_bad_move_changes_nothing(seat, move, code):
    table = Table().racing()
    table.move(0, Drop(0, 3))
    assert refused(table, table.move, seat, move) == code


def test_a_move_counts_until_the_last_millisecond_and_its_retry_still_succeeds_after():
    table = Table(clock_s=5).racing()
    table.play(1)
    table.wait(4999)
    table.move(0, Drop(0, 0))
    table.wait(1)
    assert table.match.status == "finished"
    assert refused(table, table.move, 0, Drop(1, 0)) == "match_over"
    table.move(0, Drop(0, 0))
    assert (table.n(0), len(table.events(Finished))) == (1, 1)


def test_a_race_whose_start_and_end_both_passed_unseen_is_closed_at_once():
    table = Table()
    table.join(1)
    table.wait(HOUR_MS)
    assert table.view()["cancel_reason"] == "too_few_moves"


def test_a_live_challenge_expires_after_an_hour():
    table = Table()
    table.wait(HOUR_MS - 1)
    assert table.match.status == "waiting"
    table.wait(1)
    assert (table.match.status, table.match.cancel_reason) == ("cancelled", "expired")


def test_a_seat_that_resigned_ranks_below_every_seat_that_did_not():
    table = Table(seats=3).racing()
    while table.view()["seats"][0]["score"] == 0:
        table.play(0)
    table.resign(0)
    table.play(1)
    table.wait(240_000)
    assert places(table) == [3, 1, 2]


def test_equal_unsaid_scores_go_to_the_quicker_seat():
    table = Table().racing()
    table.play_out(1)
    table.play_out(0)
    first, second = table.view()["seats"]
    assert first["score"] == second["score"] > 0
    assert table.view()["winners"] == [1]


def test_equal_suit_spell_scores_share_the_place_and_no_score_comes_last():
    table = Table("suit_spell", seats=3).racing()
    table.move(2, Done(0))
    table.play_out(1)
    table.play_out(0)
    assert table.view()["winners"] == [0, 1]
    assert places(table) == [1, 1, 3]
    assert [event.seat for event in table.events(Ranked)] == [0, 1]


def test_one_seat_alone_cannot_win_a_friendly_race():
    table = Table().racing()
    table.play_out(0)
    table.wait(240_000)
    assert (table.match.status, table.view()["winners"]) == ("cancelled", [])
    assert table.events((Scored, Ranked)) == []


def test_in_a_rated_race_a_seat_that_made_no_move_has_resigned():
    table = Table(rated=True).racing()
    table.play(1)
    table.wait(240_000)
    loser, winner = table.view()["seats"]
    assert (loser["resigned"], table.view()["winners"]) == (True, [1])
    assert winner["rating_change"] == -loser["rating_change"] > 0
    assert winner["rating"] == {"value": 1500, "provisional": True}


def test_a_rated_race_with_no_move_is_cancelled():
    table = Table(rated=True).racing()
    table.wait(240_000)
    assert table.match.status == "cancelled"


@pytest.mark.parametrize(
    ("options", "ranked"),
    [({}, 2), ({"clock_s": 240}, 2), ({"clock_s": 900}, 0), ({"pace": "anytime"}, 0)],
)
def test_leaderboards_take_only_live_challenges_on_the_standard_clock(options, ranked):
    table = Table(**options).racing()
    table.play_out(0)
    table.play_out(1)
    assert (len(table.events(Scored)), len(table.events(Ranked))) == (2, ranked)


def test_each_anytime_seat_has_its_own_clock():
    table = Table(pace="anytime", clock_s=60)
    table.play(0)
    table.wait(24 * HOUR_MS)
    assert (table.match.status, table.match.seats[0].finished) == ("playing", True)
    table.join(1)
    table.wait(59_999)
    table.play(1)
    table.wait(1)
    assert (table.match.status, table.view()["winners"]) == ("finished", [0])


def test_an_anytime_challenge_ends_after_seven_days_with_whoever_came():
    table = Table("suit_spell", pace="anytime", seats=4)
    table.play(0)
    table.join(1)
    table.wait(7 * 24 * HOUR_MS - 1)
    table.play(1)
    table.wait(1)
    assert table.match.status == "finished"
    assert refused(table, table.join, 2) == "match_over"


def test_a_daily_ends_and_shows_its_seed_an_hour_after_its_day():
    done, unfinished = Table(mode="daily"), Table(mode="daily")
    done.play_out(0)
    unfinished.play(0)
    for table in (done, unfinished):
        table.wait(NOON_MS + 13 * HOUR_MS - 1 - table.now_ms)
        assert table.view(0)["seed"] is None
        assert refused(table, table.record) == "seed_secret"
        table.wait(1)
        assert (table.match.status, table.view()["seed"]) == ("finished", table.match.terms.seed)
        assert [str(event.day) for event in table.events(Ranked)] == ["2026-12-25"]


def test_a_hint_lowers_the_ranked_score_only_during_the_deals_own_day():
    table = Table("suit_spell", "daily")
    table.play(0)
    best = table.view(0)["seats"][0]["score"]
    table.move(0, Hint(1, "vowels"))
    table.wait(12 * HOUR_MS)
    table.move(0, Hint(2, "max_score"))
    assert [event.score for event in table.events(Ranked)] == [best, best - 1]
    assert (table.events(Scored)[-1].score, table.events(Scored)[-1].on_day) == (best - 4, True)


def test_a_first_play_after_the_deals_day_counts_only_in_the_statistics():
    table = Table("suit_spell", "daily")
    table.move(0, Hint(0, "vowels"))
    table.wait(12 * HOUR_MS)
    table.play(0)
    assert [event.on_day for event in table.events((Scored, Ranked))] == [False]


def test_a_ranked_deal_that_is_never_locked_can_still_be_checked_after_its_day():
    table = Table("suit_spell", "daily")
    table.play(0)
    table.wait(13 * HOUR_MS - 1)
    assert refused(table, table.record) == "seed_secret"
    table.wait(1)
    assert table.record()["seats"][0]["score"] > 0
    table.move(0, Done(1))
    assert table.match.status == "finished"


def test_a_deal_from_the_archive_keeps_its_seed_until_it_is_locked():
    table = Table("suit_spell", "daily")
    table.wait(48 * HOUR_MS)
    table.play(0)
    table.wait(HOUR_MS)
    assert table.view(0)["seed"] is None
    table.move(0, Done(1))
    assert table.view(0)["seed"] == table.match.terms.seed


def test_resigning_at_once_does_not_win_a_rated_race_against_a_rival_who_then_left():
    table = Table(rated=True).racing()
    table.resign(0)
    table.wait(240_000)
    assert places(table) == [1, 1]
    assert [seat["rating_change"] for seat in table.view()["seats"]] == [0, 0]


def test_a_race_settled_days_late_is_ranked_on_the_day_that_its_clock_ran_out():
    table = Table().racing()
    table.play(0)
    table.play(1)
    table.wait(48 * HOUR_MS)
    assert [str(event.day) for event in table.events(Ranked)] == ["2026-12-25"] * 2
