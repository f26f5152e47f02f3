"""Who sits in a challenge: kept seats, a manual start, leaving, removal and closing."""

import contextlib
import random

import pytest

from tests.game.offline import OfflineMatch, player
from wordrace_game.match import lobby
from wordrace_leaderboard.projections import match_state
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import decode_entry

HOST, ONE, TWO, THREE = map(player, range(4))


def refused(offline, decision, *arguments):
    stored = len(offline.log)
    with pytest.raises(Refusal) as refusal:
        offline.do(decision, *arguments)
    assert len(offline.log) == stored
    return refusal.value.code


def ids(players):
    return [each["id"] for each in players]


def seated(offline):
    return ids(seat["player"] for seat in offline.view()["seats"])


def test_a_kept_seat_is_for_its_player_and_a_spare_one_for_anybody():
    offline = OfflineMatch(invite=(ONE,), seats=3)
    assert (ids(offline.view()["invited"]), offline.view()["free_seats"]) == ([ONE], 1)
    offline.join(2)
    assert refused(offline, lobby.join, Actor(THREE)) == "not_invited"
    offline.join(1)
    assert (offline.view()["status"], offline.view()["invited"]) == ("countdown", [])


@pytest.mark.parametrize("pace", ["live", "anytime"])
def test_the_only_guest_declines_and_the_race_is_off(pace):
    offline = OfflineMatch(invite=(ONE,), pace=pace)
    assert refused(offline, lobby.decline, TWO) == "not_invited"
    assert refused(offline, lobby.decline, HOST) == "already_seated"
    for _ in range(2):
        offline.do(lobby.decline, ONE)
    view = offline.view()
    assert (view["cancel_reason"], ids(view["declined"])) == ("withdrawn", [ONE])
    assert len(offline.log) == 2


def test_a_declined_seat_closes_and_those_who_came_go_on():
    live = OfflineMatch(invite=(ONE, TWO))
    live.join(1)
    live.do(lobby.decline, TWO)
    assert (live.view()["status"], live.view()["capacity"]) == ("countdown", 2)

    anytime = OfflineMatch(invite=(ONE, TWO), pace="anytime")
    anytime.join(1)
    for number in (0, 1):
        anytime.play(number)
        anytime.resign(number)
    anytime.do(lobby.decline, TWO)
    assert anytime.view()["winners"] == [1]


def test_a_full_manual_lobby_waits_and_only_its_host_starts_it():
    offline = OfflineMatch(start="manual")
    assert refused(offline, lobby.start, HOST) == "too_few_players"
    offline.join(1)
    offline.wait(59_000)
    assert offline.view()["status"] == "waiting"
    assert refused(offline, lobby.start, ONE) == "not_creator"
    assert refused(offline, lobby.join, Actor(TWO)) == "match_full"
    offline.do(lobby.start, HOST)
    assert offline.view()["status"] == "countdown"
    assert refused(offline, lobby.leave, ONE) == "match_started"
    assert refused(offline, lobby.remove, HOST, ONE) == "match_started"


def test_one_who_leaves_may_return_and_one_who_is_removed_may_not():
    offline = OfflineMatch(start="manual", seats=3)
    offline.join(1)
    offline.join(2)
    for _ in range(2):
        offline.do(lobby.leave, ONE)
    assert seated(offline) == [HOST, TWO]
    assert refused(offline, lobby.leave, THREE) == "not_seated"
    offline.join(1)
    assert refused(offline, lobby.remove, ONE, TWO) == "not_creator"
    offline.do(lobby.remove, HOST, TWO)
    assert refused(offline, lobby.join, Actor(TWO)) == "removed"
    assert (seated(offline), offline.view()["free_seats"]) == ([HOST, ONE], 1)


def test_a_host_who_leaves_hands_on_and_the_last_to_leave_calls_it_off():
    offline = OfflineMatch(start="manual", seats=3)
    offline.join(1)
    offline.do(lobby.leave, HOST)
    assert (offline.view()["host"]["id"], seated(offline)) == (ONE, [ONE])
    offline.do(lobby.leave, ONE)
    assert offline.view()["cancel_reason"] == "withdrawn"


def test_a_lobby_takes_no_newcomer_after_its_last_departure():
    offline = OfflineMatch(start="manual", seats=3, invite=(TWO,))
    for _ in range(lobby.MAX_DEPARTURES):
        offline.join(1)
        offline.do(lobby.leave, ONE)
    assert refused(offline, lobby.join, Actor(ONE)) == "match_full"
    offline.join(2)
    assert seated(offline) == [HOST, TWO]


@pytest.mark.parametrize("game", ["unsaid", "suit_spell"])
def test_closing_the_spare_seats_gives_the_result_once_all_have_played(game):
    offline = OfflineMatch(game, pace="anytime", seats=4, invite=(THREE,))
    offline.play_out(0)
    assert refused(offline, lobby.close_seats, HOST) == "too_few_players"
    offline.join(1)
    assert refused(offline, lobby.close_seats, ONE) == "not_creator"
    offline.do(lobby.close_seats, HOST)
    assert refused(offline, lobby.join, Actor(THREE)) == "match_full"
    assert offline.view()["status"] == "playing"
    offline.play_out(1, "novice")
    assert (offline.view()["status"], offline.view()["capacity"]) == ("finished", 2)


@pytest.mark.parametrize("seats", [2, 4])
def test_a_host_who_runs_out_of_time_with_no_move_invites_nobody(seats):
    offline = OfflineMatch(pace="anytime", seats=seats, clock_s=30)
    offline.wait(30_000)
    assert (offline.view()["cancel_reason"], offline.view()["free_seats"]) == ("too_few_moves", 0)
    assert refused(offline, lobby.join, Actor(ONE)) == "match_over"


@pytest.mark.parametrize("seed", range(150))
def test_any_comings_and_goings_leave_a_sound_match_that_both_services_agree_on(seed):
    dice = random.Random(seed)
    people = list(map(player, range(6)))
    invite = tuple(dice.sample(people[1:], dice.randrange(4)))
    terms = dice.choice([{"pace": "anytime"}, {"start": "manual"}, {}])
    offline = OfflineMatch(invite=invite, seats=max(2, len(invite) + dice.randint(1, 2)), **terms)
    for _ in range(25):
        who, host = dice.choice(people), offline.match.seating.host
        decision, *arguments = dice.choice(
            [
                *[(lobby.join, Actor(who))] * 6,
                *[(lobby.decline, who), (lobby.leave, who), (lobby.remove, host, who)] * 2,
                (lobby.set_seats, host, dice.randint(2, 8)),
                (lobby.close_seats, host),
                (lobby.lose_player, who),
            ]
        )
        with contextlib.suppress(Refusal):
            offline.do(decision, *arguments)
        view, projected = offline.view(), None
        for data in offline.log:
            projected = match_state.evolve(projected, view["id"], decode_entry(data))
        assert [seat.player_id for seat in projected.seats.values()] == seated(offline)
        assert (projected.capacity, projected.status) == (view["capacity"], view["status"])
        assert list(projected.lobby.kept) == ids(view["invited"])
        assert list(projected.lobby.declined) == ids(view["declined"])
        assert projected.lobby.host == view["host"]["id"] in seated(offline)
        assert len(view["seats"]) + len(view["invited"]) + view["free_seats"] <= view["capacity"]
        assert view["free_seats"] >= 0 and (view["capacity"] >= 2 or view["declined"])
    assert offline.replayed() == offline.match
