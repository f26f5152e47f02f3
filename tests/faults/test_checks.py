"""Each check passes a true history, and fails one that has been spoilt."""

import random

import pytest
from msgspec.structs import replace

from tests.faults import checks, races
from tests.faults.history import History
from wordrace.client import Client, Drop
from wordrace.local.blocking import blocking


async def _play_one(stack):
    history = History()
    async with Client(stack.url) as ann, Client(stack.url) as bob:
        await ann.register()
        await bob.register()
        match = await ann.create_match("unsaid", pace="anytime")
        await bob.join(match.id)
        async with ann.connect(match.id) as live:
            await live.drop(0)
            await live.resign()
        await races.play(bob, match.id, history, random.Random(1))
    return history, match.id, (await checks.read_matches(stack.nats_url))[match.id]


@pytest.fixture
def race(stack):
    """Seat 1's history of one match, the match's id, and its entries."""
    return blocking(_play_one(stack))


def test_a_move_that_is_lost_doubled_changed_or_made_up_is_found(race):
    history, key, entries = race

    def found(log):
        return " ".join(checks.moves_are_logged_once(history, {key: log}))

    assert found(entries) == ""
    assert "0 times" in found(entries[:-2] + entries[-1:])
    assert "2 times" in found(entries + entries[-2:-1])
    history.acknowledged[key, 1, 0] = Drop(0, 0, held=True)
    assert "was told" in found(entries)
    del history.acknowledged[key, 1, 0]
    assert "never sent" in found(entries)
    assert not list(checks.entries_are_in_order({key: entries}))
    assert list(checks.entries_are_in_order({key: entries[:-2] + entries[-1:]}))


def test_a_result_that_is_missing_doubled_early_or_misreported_is_found(race):
    history, key, entries = race

    def found(log):
        return " ".join(checks.matches_have_one_result(history, {key: log}))

    assert found(entries) == ""
    assert "0 results" in found(entries[:-1])
    assert "2 results" in found(entries + entries[-1:])
    assert "after its result" in found(entries + entries[-2:-1])
    ((client, seen),) = history.endings[key]
    history.endings[key] = [(client, replace(seen, winners=[0]))]
    assert "a viewer saw" in found(entries)


def test_a_wrong_final_board_is_found(race):
    history, key, _ = race
    ((_, truth),) = history.endings[key]
    seen = replace(truth, seats=[replace(truth.seats[0], columns=[""] * 7), truth.seats[1]])
    assert not list(checks.viewer_ended_right(truth, truth))
    assert "columns of seat 0" in next(checks.viewer_ended_right(seen, truth))


def test_a_player_is_compared_by_id_wherever_a_match_names_one(race):
    history, key, _ = race
    ((_, truth),) = history.endings[key]
    player = truth.seats[0].player

    def naming(one):
        return replace(truth, host=one, invited=[one], declined=[one])

    assert not list(checks.viewer_ended_right(naming(replace(player, name="?")), naming(player)))
    (wrong,) = checks.viewer_ended_right(naming(replace(player, id="another")), naming(player))
    assert all(name in wrong for name in ("host", "invited", "declined"))


def test_a_row_that_differs_from_the_rebuild_is_found():
    assert not list(checks.projections_equal({"places": [(1, 2)]}, {"places": [(1, 2)]}))
    for rebuilt in ({"places": [(1, 3)]}, {"places": [(1, 2), (1, 2)]}, {}):
        assert list(checks.projections_equal({"places": [(1, 2)]}, rebuilt))
