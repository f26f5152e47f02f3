"""Tournaments that start, repeat and end by themselves."""

import asyncio
import datetime as dt

import pytest

from tests.game.evening import Evening, players
from tests.game.rig import code_of
from wordrace_game.hosting import conductor
from wordrace_game.hosting.agendas import MAX_OPEN
from wordrace_game.hosting.tournament_store import tournament_key
from wordrace_game.tournament.schedule import next_start_ms
from wordrace_shared.contracts import tournament_commands as tcmd
from wordrace_shared.contracts.dates import to_datetime, to_ms
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.tournament_events import Series

TWO = players(2)
HOUR_S = 3600


def in_s(rig, seconds):
    return to_datetime(rig.now_ms + seconds * 1000)


def ending(tournament):
    return tournament["status"], tournament["round"], tournament["end_reason"]


async def play_round(evening):
    rig = evening.rig
    rig.now_ms += 5000
    for player_id in TWO:
        await evening.play(player_id)
    return await evening.advance(240)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"games": ["unsaid", "chess"]}, "unknown_game"),
        ({"time_zone": "Mars/Olympus"}, "bad_time_zone"),
        ({"time_zone": "../../etc/passwd"}, "bad_time_zone"),
        ({"time_zone": ""}, "bad_time_zone"),
        ({"repeat": "daily"}, "bad_start"),
        ({"starts_at": dt.datetime.fromisoformat("2026-12-25T11:59-05:00")}, "start_in_past"),
        ({"starts_at": dt.datetime.fromisoformat("0001-01-01T00:00+14:00")}, "start_in_past"),
        ({"starts_at": dt.datetime.fromisoformat("9999-12-31T23:59-12:00")}, "bad_start"),
        ({"starts_at": dt.datetime.fromisoformat("2026-12-26T19:00")}, "bad_start"),
    ],
)
async def test_a_bad_plan_is_refused_and_changes_nothing(rig, options, code):
    first = await Evening.make(rig)
    before = await first.agenda()
    assert await code_of(Evening.make(rig, like=first, **options)) == code
    assert await first.agenda() == before


async def test_a_start_with_no_offset_is_read_in_the_time_zone_however_that_is_typed(rig):
    seven = dt.datetime.fromisoformat("2026-12-26T19:00")
    made = await (await Evening.make(rig, starts_at=seven, time_zone=" america/new york")).look()
    assert (made["starts_at"], made["time_zone"]) == ("2026-12-27T00:00:00Z", "America/New_York")


@pytest.mark.parametrize(
    ("every", "first", "after", "expected"),
    [
        ("weekly", "2027-03-09T19:00-05:00", "2027-03-09T19:00-05:00", "2027-03-16T19:00-04:00"),
        ("daily", "2027-11-06T19:00-04:00", "2027-11-07T18:30-05:00", "2027-11-07T19:00-05:00"),
        ("daily", "2027-03-13T02:30-05:00", "2027-03-13T02:30-05:00", "2027-03-14T03:30-04:00"),
        ("daily", "2027-03-13T02:30-05:00", "2027-03-14T03:30-04:00", "2027-03-15T02:30-04:00"),
        ("daily", "2027-03-01T19:00-05:00", "2027-07-01T19:30-04:00", "2027-07-02T19:00-04:00"),
        ("hourly", "2027-11-07T00:15-04:00", "2027-11-07T01:15-04:00", "2027-11-07T01:15-05:00"),
    ],
)
def test_a_repeat_keeps_its_wall_clock_time(every, first, after, expected):
    first, after, expected = (to_ms(dt.datetime.fromisoformat(t)) for t in (first, after, expected))
    assert next_start_ms(Series("series", every, first), "America/New_York", after) == expected


async def test_with_a_start_and_a_break_it_needs_no_host(rig):
    evening = await Evening.make(rig, ["unsaid"] * 3, TWO, starts_at=in_s(rig, 60), break_s=20)
    assert ending(await evening.advance(59)) == ("waiting", 0, None)
    assert ending(await evening.advance(1)) == ("playing", 1, None)
    assert ending(await play_round(evening)) == ("between", 1, None)
    assert ending(await evening.advance(20)) == ("playing", 2, None)
    await play_round(evening)
    await evening.worker.ask(tcmd.Leave(evening.id, TWO[0]))
    assert ending(await evening.advance(20)) == ("finished", 2, "too_few_players")


async def test_one_whose_host_has_gone_ends_with_the_rounds_that_it_has(rig):
    evening = await Evening.make(rig, ["unsaid"] * 2, TWO)
    lobby = await Evening.make(rig, like=evening)
    await evening.order(tcmd.StartRound, 1)
    await play_round(evening)
    assert ending(await evening.advance(2 * HOUR_S - 1)) == ("between", 1, None)
    assert ending(await evening.advance(1)) == ("finished", 1, "abandoned")
    assert ending(await lobby.advance(4 * HOUR_S)) == ("cancelled", 0, "abandoned")
    assert await evening.agenda() == {"tournaments": [], "last_tournament_id": evening.id}


async def test_a_start_during_another_tournament_is_skipped_and_its_repeat_goes_on(rig):
    weekly = await Evening.make(rig, entrants=TWO, starts_at=in_s(rig, 60), repeat="weekly")
    evening = await Evening.make(rig, ["unsaid"] * 2, TWO, like=weekly)
    await evening.start(1)
    assert await code_of(weekly.start(1)) == "tournament_under_way"
    assert await code_of(Evening.make(rig, like=weekly)) == "tournament_under_way"
    skipped = await weekly.advance(55)
    assert ending(skipped) == ("cancelled", 0, "skipped")
    first, second = (await weekly.agenda())["tournaments"]
    assert (first["id"], second["id"]) == (evening.id, skipped["next_tournament_id"])
    assert dt.datetime.fromisoformat(second["starts_at"]) == in_s(rig, 7 * 24 * HOUR_S)


async def test_of_two_that_start_at_once_on_two_workers_one_waits(rig):
    first = await Evening.make(rig, entrants=TWO)
    second = await Evening.make(rig, entrants=TWO, like=first)
    second.worker = await rig.worker()
    starts = (code_of(each.order(tcmd.StartRound, 1)) for each in (first, second))
    assert set(await asyncio.gather(*starts)) == {None, "tournament_under_way"}
    assert {(await each.advance())["status"] for each in (first, second)} == {"playing", "waiting"}


async def repeat_hourly(rig, plays, public):
    """Each tournament in turn is played or not. Returns those that are then open."""
    evening = await Evening.make(rig, starts_at=in_s(rig, HOUR_S), repeat="hourly", public=public)
    for played in plays:
        (waiting,) = (await evening.agenda())["tournaments"]
        evening = evening.other(waiting["id"])
        for player_id in TWO if played else ():
            await evening.join(player_id)
        rig.now_ms = to_ms(dt.datetime.fromisoformat(waiting["starts_at"]))
        await evening.advance()
        if played:
            await play_round(evening)
    return (await evening.agenda())["tournaments"]


async def test_a_public_repeat_that_is_seldom_played_ends_too(rig, monkeypatch):
    monkeypatch.setattr(conductor, "MAX_UNPLAYED_IN_PUBLIC", 5)
    monkeypatch.setattr(conductor, "FORGIVEN_BY_PLAYING", 2)
    assert await repeat_hourly(rig, [False] * 4 + [True] + [False] * 3, public=True) == []


@pytest.mark.parametrize(("public", "still_open"), [(False, 0), (True, 1)])
async def test_three_unplayed_in_a_row_end_a_private_clubs_repeat(rig, public, still_open):
    plays = (False, False, True, False, False, False)
    assert len(await repeat_hourly(rig, plays, public)) == still_open


async def test_a_host_can_cancel_one_of_a_repeat_or_all_that_would_follow(rig):
    first = await Evening.make(rig, starts_at=in_s(rig, 60), repeat="daily")
    second = first.other((await first.order(tcmd.EndTournament))["next_tournament_id"])
    for player_id in TWO:
        await second.join(player_id)
    third = first.other((await second.start(1))["next_tournament_id"])
    assert (await second.order(tcmd.StopRepeat))["status"] == "playing"
    assert ending(await third.advance()) == ("cancelled", 0, "host")
    assert [each["repeat"] for each in (await first.agenda())["tournaments"]] == [None]


async def test_a_club_has_a_limit_on_open_tournaments_and_can_call_them_all_off(rig):
    first = await Evening.make(rig, starts_at=in_s(rig, 60), repeat="daily", public=True)
    for _ in range(MAX_OPEN - 1):
        last = await Evening.make(rig, like=first)
    assert await code_of(Evening.make(rig, like=first)) == "too_many_tournaments"
    await last.order(tcmd.EndTournament)
    await Evening.make(rig, like=first)
    await first.worker.ask(tcmd.CloseAgenda(first.club_id))
    await first.advance()
    assert (await first.agenda())["tournaments"] == []


async def test_a_start_and_a_new_tournament_of_one_club_never_wait_for_each_other(rig, monkeypatch):
    first = await Evening.make(rig, entrants=TWO)
    agendas = first.worker.handlers.tournaments.agendas
    load, is_busy = agendas._load, agendas.is_busy
    listing, starting = asyncio.Event(), asyncio.Event()

    async def load_once_starting(agenda):
        listing.set()
        await starting.wait()
        return await load(agenda)

    def say_starting(*arguments, **options):
        starting.set()
        return is_busy(*arguments, **options)

    monkeypatch.setattr(agendas, "_load", load_once_starting)
    monkeypatch.setattr(agendas, "is_busy", say_starting)
    async with asyncio.timeout(20), asyncio.TaskGroup() as tasks:
        tasks.create_task(Evening.make(rig, like=first, starts_at=in_s(rig, 60)))
        await listing.wait()
        await first.start(1)
    listed = (await first.agenda())["tournaments"]
    assert [each["status"] for each in listed] == ["playing", "waiting"]


async def test_a_turn_that_is_taken_after_its_draw_was_dropped_holds_nobody_up(rig):
    first = await Evening.make(rig, entrants=TWO)
    second = await Evening.make(rig, entrants=TWO, like=first)
    # As a worker does that was paused on its way to start the round.
    hosting = first.worker.handlers.tournaments
    await hosting.agendas.take_turn(await hosting.store.get(tournament_key(first.id)))
    assert (await second.start(1))["status"] == "playing"
    assert await code_of(first.start(1)) == "tournament_under_way"


async def test_a_round_that_is_drawn_again_has_the_players_of_that_moment(rig, monkeypatch):
    stays, goes, comes = players(3)
    evening = await Evening.make(rig, ["unsaid"] * 2, [stays, goes])

    async def dying(*_):
        raise NoReply

    with monkeypatch.context() as patch, pytest.raises(NoReply):
        patch.setattr(evening.worker.handlers.matches, "make", dying)
        await evening.start(1)
    assert (await evening.join(comes))["status"] == "waiting"
    await evening.bar(goes, removed=True)
    assert (await evening.advance(60))["status"] == "playing"
    assert list(await evening.match_ids()) == [stays, comes]
