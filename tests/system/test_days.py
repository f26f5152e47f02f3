"""Days, as a player meets them through every service."""

import datetime as dt
import itertools

import pytest

from tests.gateway.clients import Client, until
from tests.leaderboard.projections import caught_up
from tests.rules.newest import LISTS
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.runtime.settings import load_settings

DAILY = {"game": "suit_spell", "mode": "daily"}


async def play_a_word(client, match):
    words = LISTS.valid
    letters = [card["letter"] for card in match["deal"]]
    cards = next(
        order
        for size in range(3, 8)
        for order in itertools.permutations(range(7), size)
        if "".join(letters[index] for index in order) in words
    )
    await client.post(f"matches/{match['id']}/moves", {"n": 0, "type": "play", "cards": cards})


@pytest.mark.parametrize(
    "evenings",
    [
        ["2026-10-31T23:59-04:00", "2026-11-01T23:59-05:00", "2026-11-02T23:59-05:00"],
        ["2027-03-13T23:59-05:00", "2027-03-14T23:59-04:00", "2027-03-15T23:59-04:00"],
    ],
)
async def test_a_clock_change_gives_one_deal_a_day_and_breaks_no_streak(new_stack, evenings):
    moments = [dt.datetime.fromisoformat(text) for text in evenings]
    stack = new_stack(now=moments[0])
    settings = load_settings(stack.env)
    ann = await Client(stack.url).register()
    upcoming, deals = None, []
    for moment in moments:
        stack.set_time(moment)
        match = await ann.post("matches", DAILY)
        assert match["date"] == str(moment.date())
        assert upcoming in (None, match["id"])
        deals.append(str(match["deal"]))
        await play_a_word(ann, match)
        stack.set_time(moment + dt.timedelta(minutes=2))
        await ann.post(f"matches/{match['id']}/moves", {"n": 1, "type": "done"})
        upcoming = (await ann.post("matches", DAILY))["id"]
    assert len(set(deals)) == 3

    past = await ann.post("matches", DAILY | {"date": str(moments[0].date() - dt.timedelta(1))})
    await play_a_word(ann, past)
    await until(lambda: caught_up(settings))
    profile = await ann.get(f"players/{ann.id}")
    (streak,) = [each for each in profile["streaks"] if each["game"] == "suit_spell"]
    assert (streak["current"], streak["shielded_days"]) == (3, [])
    assert [each["played"] for each in profile["statistics"]] == [4]
    board = "leaderboards/suit_spell/daily/standard?window=day&date="
    assert (await ann.get(board + past["date"]))["entries"] == []
    assert len((await ann.get(board + str(moments[1].date())))["entries"]) == 1
    await rebuild(settings)
    assert await ann.get(f"players/{ann.id}") == profile
