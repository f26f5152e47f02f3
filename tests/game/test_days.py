import asyncio
import dataclasses
import datetime as dt

import msgspec
import pytest

from tests.game.rig import ANN, BEN, code_of
from wordrace_game import rulebooks
from wordrace_game.rules.rulebook import Rulebook
from wordrace_game.rules.suit_spell.game import SuitSpell
from wordrace_game.rules.unsaid import position
from wordrace_game.rules.unsaid.game import Unsaid
from wordrace_game.words import load_word_lists
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import formats
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold

DAY_MS = 24 * 3_600_000


async def test_everyone_has_the_same_daily_and_asking_again_returns_it(rig):
    one, other = await rig.worker(), await rig.worker()
    first, again, rival, harder = await asyncio.gather(
        one.create(ANN, mode="daily"),
        other.create(ANN, mode="daily"),
        other.create(BEN, mode="daily"),
        one.create(ANN, mode="daily", level="hard"),
    )
    assert first == again
    assert first["id"] != rival["id"]
    assert first["commitment"] == rival["commitment"] != harder["commitment"]


async def test_a_hint_and_a_hold_keep_their_cost_on_another_worker(rig):
    worker = await rig.worker()
    match = await worker.create(ANN, mode="daily", level="hard")
    await worker.move(match, ANN, Hold(0))
    shown = (await worker.move(match, ANN, Hint(1)))["seats"][0]
    assert (shown["holds"], shown["hints"], shown["hint"] in range(7)) == (2, 1, True)
    resumed = await (await rig.worker()).create(ANN, mode="daily", level="hard")
    assert resumed["seats"][0] == shown


@pytest.mark.parametrize(
    ("game", "mode", "date", "code"),
    [
        ("suit_spell", "daily", "2026-12-26", "future_date"),
        ("suit_spell", "daily", "2025-12-31", "before_archive"),
        ("suit_spell", "daily", "2026-01-01", None),
        ("suit_spell", "challenge", "2026-12-24", "no_archive"),
        ("unsaid", "daily", "2026-12-24", "no_archive"),
    ],
)
async def test_only_the_archives_own_days_can_be_had(rig, game, mode, date, code):
    asked = (await rig.worker()).create(ANN, game, mode, date=dt.date.fromisoformat(date))
    assert await code_of(asked) == code


@pytest.fixture
def letters(monkeypatch):
    """Makes every seed begin with the given letters."""
    return lambda text: monkeypatch.setattr(position, "next_block", lambda *_: text + "Q" * 60)


async def todays_word(worker):
    return (await worker.ask(cmd.GetToday(None)))["notices"]["word_of_the_day"]


async def spell(worker, match):
    """Lays five letters along the bottom row, and returns the bonus that they were paid."""
    for n in range(5):
        seen = await worker.move(match, ANN, Drop(n, n))
    return seen["seats"][0]["last"]["word_of_the_day"]


async def test_the_word_is_paid_once_a_day_on_each_level_even_with_two_games_open(rig, letters):
    one, other = await rig.worker(), await rig.worker()
    letters(await todays_word(one))
    daily, endless = await one.create(ANN, mode="daily"), await other.create(ANN, mode="endless")
    assert sorted(await asyncio.gather(spell(one, daily), spell(other, endless))) == [0, 1000]
    assert await spell(one, await one.create(ANN, mode="endless")) == 0
    assert await spell(one, await one.create(ANN, mode="endless", level="hard")) == 1000
    assert await spell(one, await rig.race(one, level="impossible")) == 0
    prizes = (await one.ask(cmd.GetToday(ANN.id)))["prizes"]
    assert [prize["paid"] for prize in prizes] == [True, True, False]


async def test_the_words_bonus_grows_with_the_streak_and_a_missed_day_resets_it(rig, letters):
    worker, paid = await rig.worker(), []
    for gap in (0, 1, 1, 2):
        rig.now_ms += gap * DAY_MS
        letters(await todays_word(worker))
        paid.append(await spell(worker, await worker.create(ANN, mode="endless")))
    assert paid == [1000, 1250, 1500, 1000]


async def test_a_game_keeps_the_word_of_the_day_on_which_it_began(rig, letters):
    worker = await rig.worker()
    rig.set_time("2026-10-31T23:59-04:00")
    word = await todays_word(worker)
    letters(word)
    match = await worker.create(ANN, mode="daily")
    rig.set_time("2026-11-01T00:01-04:00")
    assert await todays_word(worker) != word
    assert await spell(worker, match) == 1000
    today = (await worker.ask(cmd.GetToday(ANN.id)))["prizes"][0]
    assert (today["paid"], today["streak_day"]) == (False, 2)


async def test_new_words_and_points_leave_old_matches_deals_and_maxima_alone(rig, monkeypatch):
    worker = await rig.worker()
    daily = await worker.create(ANN, "suit_spell", "daily")
    locked = await worker.move(daily, ANN, Done(0))
    endless = await worker.create(ANN, mode="endless")
    n = 0
    while not endless["seats"][0]["score"]:
        columns = endless["seats"][0]["columns"]
        endless = await worker.move(
            endless, ANN, Drop(n, min(range(7), key=lambda c: len(columns[c])))
        )
        n += 1
        if endless["seats"][0]["finished"] and not endless["seats"][0]["score"]:
            endless, n = await worker.create(ANN, mode="endless"), 0

    lists = load_word_lists("v1")
    lists = dataclasses.replace(lists, racks=lists.racks[::-1], daily=lists.daily[::-1])
    points = {length: 7 * worth for length, worth in rulebooks.UNSAID_V1.length_points.items()}
    unsaid = Unsaid(lists, msgspec.structs.replace(rulebooks.UNSAID_V1, length_points=points))
    games = {"unsaid": unsaid, "suit_spell": SuitSpell(lists, rulebooks.SUIT_SPELL_V1)}
    later = formats.NEWEST.rules + 1
    monkeypatch.setitem(rulebooks.RULEBOOKS, later, lambda: Rulebook(later, "new", games))
    monkeypatch.setattr(formats, "NEWEST", formats.Formats(later, formats.NEWEST.events))

    rig.now_ms += DAY_MS
    upgraded = await rig.worker()
    await upgraded.ask(cmd.SwitchOn(formats.NEWEST))
    assert await upgraded.look(endless, ANN) == endless
    assert (await upgraded.look(daily, ANN))["seats"] == locked["seats"]
    archive = await upgraded.create(BEN, "suit_spell", "daily", date=dt.date(2026, 12, 25))
    assert archive["deal"] == daily["deal"]
    late = await upgraded.move(archive, BEN, Done(0))
    assert late["seats"][0]["max_score"] == locked["seats"][0]["max_score"]
    race = await rig.race(upgraded)
    rig.now_ms += 240_000
    assert (await upgraded.ask(cmd.GetRecord(race["id"])))["rules"] == later


async def test_words_found_days_late_are_paid_but_make_no_streak(rig, letters):
    worker, games = await rig.worker(), []
    for _ in range(3):
        letters(await todays_word(worker))
        games.append(await worker.create(ANN, mode="endless"))
        rig.now_ms += DAY_MS
    assert [await spell(worker, game) for game in games] == [1000, 1000, 1000]
