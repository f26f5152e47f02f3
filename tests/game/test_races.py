import pytest

from tests.game.offline import NOON_MS, OfflineMatch, player
from wordrace_game.match import lobby
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Finished, Ranked, Scored
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Play

HOUR_MS = 3_600_000


def refused(offline, action, *arguments):
    """The code of the refusal, which must have changed nothing."""
    before = len(offline.log)
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    assert len(offline.log) == before
    return caught.value.code


def places(offline):
    return [seat["place"] for seat in offline.view()["seats"]]


def test_a_live_race_starts_three_seconds_after_the_last_seat_is_taken():
    offline = OfflineMatch(seats=3)
    offline.join(1)
    assert offline.match.status == "waiting"
    offline.join(2)
    offline.wait(2999)
    assert offline.match.status == "countdown"
    assert offline.view(0)["seats"][0]["current"] is None
    assert refused(offline, offline.move, 0, Drop(0, 0)) == "not_started"
    offline.wait(1)
    assert offline.match.status == "playing"
    assert offline.match.deadline_ms == NOON_MS + 3000 + 240_000


def test_only_the_creator_starts_early_and_only_with_a_rival():
    offline = OfflineMatch(seats=8)
    assert refused(offline, offline.do, lobby.start, player(0)) == "too_few_players"
    offline.join(1)
    assert refused(offline, offline.do, lobby.start, player(1)) == "not_creator"
    offline.do(lobby.start, player(0))
    assert offline.match.status == "countdown"
    assert refused(offline, offline.join, 2) == "match_full"
    assert refused(offline, offline.do, lobby.withdraw, player(0)) == "match_started"


def test_joining_again_changes_nothing():
    offline = OfflineMatch(seats=3)
    offline.join(1)
    offline.join(1)
    assert (offline.match.version, len(offline.match.seats)) == (2, 2)


def test_a_rated_seat_cannot_be_taken_by_link():
    offline = OfflineMatch(rated=True)
    assert refused(offline, offline.do, lobby.join, Actor(player(1))) == "not_invited"


def test_a_move_sent_twice_counts_once_and_a_real_second_one_counts():
    offline = OfflineMatch().racing()
    for move in (Drop(0, 3), Drop(0, 3), Drop(1, 3), Drop(0, 3)):
        offline.move(0, move)
    assert offline.n(0) == 2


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
    offline = OfflineMatch().racing()
    offline.move(0, Drop(0, 3))
    assert refused(offline, offline.move, seat, move) == code


def test_a_move_counts_until_the_last_millisecond_and_its_retry_still_succeeds_after():
    offline = OfflineMatch(clock_s=5).racing()
    offline.play(1)
    offline.wait(4999)
    offline.move(0, Drop(0, 0))
    offline.wait(1)
    assert offline.match.status == "finished"
    assert refused(offline, offline.move, 0, Drop(1, 0)) == "match_over"
    offline.move(0, Drop(0, 0))
    assert (offline.n(0), len(offline.events(Finished))) == (1, 1)


def test_a_race_whose_start_and_end_both_passed_unseen_is_closed_at_once():
    offline = OfflineMatch()
    offline.join(1)
    offline.wait(HOUR_MS)
    assert offline.view()["cancel_reason"] == "too_few_moves"


def test_a_live_challenge_expires_after_an_hour():
    offline = OfflineMatch()
    offline.wait(HOUR_MS - 1)
    assert offline.match.status == "waiting"
    offline.wait(1)
    assert (offline.match.status, offline.match.cancel_reason) == ("cancelled", "expired")


def test_a_seat_that_resigned_ranks_below_every_seat_that_did_not():
    offline = OfflineMatch(seats=3).racing()
    while offline.view()["seats"][0]["score"] == 0:
        offline.play(0)
    offline.resign(0)
    offline.play(1)
    offline.wait(240_000)
    assert places(offline) == [3, 1, 2]


def test_equal_unsaid_scores_go_to_the_quicker_seat():
    offline = OfflineMatch().racing()
    offline.play_out(1)
    offline.play_out(0)
    first, second = offline.view()["seats"]
    assert first["score"] == second["score"] > 0
    assert offline.view()["winners"] == [1]


def test_equal_suit_spell_scores_share_the_place_and_no_score_comes_last():
    offline = OfflineMatch("suit_spell", seats=3).racing()
    offline.move(2, Done(0))
    offline.play_out(1)
    offline.play_out(0)
    assert offline.view()["winners"] == [0, 1]
    assert places(offline) == [1, 1, 3]
    assert [event.seat for event in offline.events(Ranked)] == [0, 1]


def test_one_seat_alone_cannot_win_a_friendly_race():
    offline = OfflineMatch().racing()
    offline.play_out(0)
    offline.wait(240_000)
    assert (offline.match.status, offline.view()["winners"]) == ("cancelled", [])
    assert offline.events((Scored, Ranked)) == []


def test_in_a_rated_race_a_seat_that_made_no_move_has_resigned():
    offline = OfflineMatch(rated=True, rules=2).racing()
    offline.play(1)
    offline.wait(240_000)
    loser, winner = offline.view()["seats"]
    assert (loser["resigned"], offline.view()["winners"]) == (True, [1])
    assert winner["rating_change"] == -loser["rating_change"] > 0
    assert winner["rating"] == {"value": 1500, "provisional": True}


def test_a_rated_race_with_no_move_is_cancelled():
    offline = OfflineMatch(rated=True).racing()
    offline.wait(240_000)
    assert offline.match.status == "cancelled"


@pytest.mark.parametrize(
    ("options", "ranked"),
    [({}, 2), ({"clock_s": 240}, 2), ({"clock_s": 900}, 0), ({"pace": "anytime"}, 0)],
)
def test_leaderboards_take_only_live_challenges_on_the_standard_clock(options, ranked):
    offline = OfflineMatch(**options).racing()
    offline.play_out(0)
    offline.play_out(1)
    assert (len(offline.events(Scored)), len(offline.events(Ranked))) == (2, ranked)


def test_each_anytime_seat_has_its_own_clock():
    offline = OfflineMatch(pace="anytime", clock_s=60)
    offline.play(0)
    offline.wait(24 * HOUR_MS)
    assert (offline.match.status, offline.match.seats[0].finished) == ("playing", True)
    offline.join(1)
    offline.wait(59_999)
    offline.play(1)
    offline.wait(1)
    assert (offline.match.status, offline.view()["winners"]) == ("finished", [0])


def test_an_anytime_challenge_ends_after_seven_days_with_whoever_came():
    offline = OfflineMatch("suit_spell", pace="anytime", seats=4)
    offline.play(0)
    offline.join(1)
    offline.wait(7 * 24 * HOUR_MS - 1)
    offline.play(1)
    offline.wait(1)
    assert offline.match.status == "finished"
    assert refused(offline, offline.join, 2) == "match_over"


def test_a_daily_ends_and_shows_its_seed_an_hour_after_its_day():
    done, unfinished = OfflineMatch(mode="daily"), OfflineMatch(mode="daily")
    done.play_out(0)
    unfinished.play(0)
    for offline in (done, unfinished):
        offline.wait(NOON_MS + 13 * HOUR_MS - 1 - offline.now_ms)
        assert offline.view(0)["seed"] is None
        assert refused(offline, offline.record) == "seed_secret"
        offline.wait(1)
        assert (offline.match.status, offline.view()["seed"]) == (
            "finished",
            offline.match.terms.seed,
        )
        assert [str(event.day) for event in offline.events(Ranked)] == ["2026-12-25"]


@pytest.mark.parametrize(("rules", "hours"), [(1, 12), (2, 13)])
def test_a_hint_lowers_the_ranked_score_only_while_the_deals_day_counts(rules, hours):
    offline = OfflineMatch("suit_spell", "daily", rules=rules)
    offline.play(0)
    best = offline.view(0)["seats"][0]["score"]
    offline.move(0, Hint(1, "vowels"))
    offline.wait(hours * HOUR_MS)
    offline.move(0, Hint(2, "max_score"))
    assert [event.score for event in offline.events(Ranked)] == [best, best - 1]
    assert (offline.events(Scored)[-1].score, offline.events(Scored)[-1].on_day) == (best - 4, True)


@pytest.mark.parametrize(("rules", "hours"), [(1, 12), (2, 13)])
def test_a_first_play_after_the_deals_day_counts_only_in_the_statistics(rules, hours):
    offline = OfflineMatch("suit_spell", "daily", rules=rules)
    offline.move(0, Hint(0, "vowels"))
    offline.wait(hours * HOUR_MS)
    offline.play(0)
    assert [event.on_day for event in offline.events((Scored, Ranked))] == [False]


def test_a_ranked_deal_that_is_never_locked_can_still_be_checked_after_its_day():
    offline = OfflineMatch("suit_spell", "daily")
    offline.play(0)
    offline.wait(13 * HOUR_MS - 1)
    assert refused(offline, offline.record) == "seed_secret"
    offline.wait(1)
    assert offline.record()["seats"][0]["score"] > 0
    offline.move(0, Done(1))
    assert offline.match.status == "finished"


def test_a_deal_from_the_archive_keeps_its_seed_until_it_is_locked():
    offline = OfflineMatch("suit_spell", "daily")
    offline.wait(48 * HOUR_MS)
    offline.play(0)
    offline.wait(HOUR_MS)
    assert offline.view(0)["seed"] is None
    offline.move(0, Done(1))
    assert offline.view(0)["seed"] == offline.match.terms.seed


@pytest.mark.parametrize(("rules", "placed", "lost"), [(1, [1, 1], 0), (2, [2, 1], 111)])
def test_resigning_at_once_does_not_win_a_rated_race_against_a_rival_who_then_left(
    rules, placed, lost
):
    offline = OfflineMatch(rated=True, rules=rules).racing()
    offline.resign(0)
    offline.wait(240_000)
    assert places(offline) == placed
    assert [seat["rating_change"] for seat in offline.view()["seats"]] == [-lost, lost]


def test_a_race_settled_days_late_is_ranked_on_the_day_that_its_clock_ran_out():
    offline = OfflineMatch().racing()
    offline.play(0)
    offline.play(1)
    offline.wait(48 * HOUR_MS)
    assert [str(event.day) for event in offline.events(Ranked)] == ["2026-12-25"] * 2
