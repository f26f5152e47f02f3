"""Shipping new rules or events changes nothing until they are switched on."""

import datetime as dt

import pytest

from tests.game.rig import ANN, BEN, Rig, code_of
from tests.upgrade import next_release
from wordrace_game.installation.switch import Switch
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import events, formats
from wordrace_shared.contracts.events import PlayerHidden, decode_entry
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.contracts.tournament_commands import CreateTournament, GetAgenda
from wordrace_shared.runtime.settings import SettingsError
from wordrace_shared.wire.moves import Resign
from wordrace_shared.wire.tournaments import NewRound, NewTournament

DAY_MS = 24 * 3_600_000


@pytest.fixture
async def rig(new_stack):
    async with Rig(new_stack(games=0, gateways=0, leaderboards=0).nats_url) as running:
        yield running


@pytest.fixture
def ship(monkeypatch):
    return lambda: next_release.ship(monkeypatch.setitem, monkeypatch.setattr)


async def rules_of(rig, match):
    return (await rig.events(match["id"], events.Created))[0].rules


async def test_an_existing_installation_keeps_its_rules_until_every_worker_is_told_at_once(
    rig, ship
):
    await rig.worker()
    ship()
    one, other = await rig.worker(), await rig.worker()
    assert await rules_of(rig, await other.create(ANN)) == next_release.RULES - 1
    assert "guess" not in (await other.ask(cmd.GetRules()))["games"]
    assert await code_of(other.create(ANN, "guess")) == "not_switched_on"
    assert await code_of(other.create(ANN, "guess", "daily")) == "not_switched_on"
    assert await code_of(other.ask(cmd.Seek(ANN, "guess", None, NEW_SKILL))) == "not_switched_on"
    assert (await other.ask(cmd.Seek(ANN, "unsaid", None, NEW_SKILL)))["status"] == "waiting"

    await one.ask(cmd.SwitchOn(next_release.NEWEST))
    assert await rules_of(rig, await other.create(ANN, "guess")) == next_release.RULES
    assert (await one.ask(cmd.SwitchOn(formats.FIRST)))["rules"] == next_release.RULES


async def test_a_new_installation_switches_on_by_itself(rig, ship):
    ship()
    assert await rules_of(rig, await (await rig.worker()).create(ANN)) == next_release.RULES


async def test_a_worker_that_is_told_to_switches_on_as_it_starts(rig, ship):
    await rig.worker()
    todays = formats.NEWEST
    ship()
    for automatic, wanted in ((False, todays), (True, next_release.NEWEST)):
        async with rig.service(auto_switch_on=automatic):
            await rig.link().ask_json(cmd.GetRules())
        assert await Switch(rig.bus, rig.clock).current() == wanted


async def test_a_worker_neither_starts_under_nor_switches_on_what_it_does_not_know(
    rig, ship, monkeypatch
):
    asked = (await rig.worker()).ask(cmd.SwitchOn(next_release.NEWEST))
    assert await code_of(asked) == "not_switched_on"
    ship()
    await (await rig.worker()).ask(cmd.SwitchOn(next_release.NEWEST))
    monkeypatch.undo()
    with pytest.raises(SettingsError, match="Upgrade Wordrace"):
        await Switch(rig.bus, rig.clock).require_known()


async def test_a_game_that_is_newer_than_a_day_is_played_on_it_and_keeps_its_deal(rig, ship):
    old = await rig.worker()
    before = await old.create(ANN, "suit_spell", "daily")
    word = (await old.ask(cmd.GetToday(ANN.id)))["notices"]
    ship()
    new = await rig.worker()
    await new.ask(cmd.SwitchOn(next_release.NEWEST))
    hers = await new.create(ANN, "guess", "daily")
    assert await rules_of(rig, hers) == next_release.RULES
    assert (await new.create(BEN, "guess", "daily"))["commitment"] == hers["commitment"]
    assert (await new.ask(cmd.GetToday(ANN.id)))["notices"] == word
    rig.now_ms += DAY_MS
    after = await new.create(BEN, "suit_spell", "daily", date=dt.date(2026, 12, 25))
    assert (await rules_of(rig, after), after["deal"]) == (next_release.RULES - 1, before["deal"])


async def test_a_tournament_waits_for_the_switch_on_an_installation_of_the_first_release(
    rig, monkeypatch
):
    with monkeypatch.context() as first:
        first.setattr(formats, "NEWEST", formats.FIRST)
        await rig.worker()
    worker, club_id = await rig.worker(), new_id()
    create = CreateTournament(new_id(), club_id, False, NewTournament((NewRound("unsaid"),)))
    assert await code_of(worker.ask(create)) == "not_switched_on"
    assert (await worker.ask(GetAgenda(club_id)))["tournaments"] == []
    assert (await rig.log.info(0)).state.messages == 0

    await worker.ask(cmd.SwitchOn(formats.NEWEST))
    assert (await worker.ask(create))["status"] == "waiting"


async def test_a_plain_challenge_and_its_rematch_need_no_switch_and_new_terms_wait_for_it(
    rig, monkeypatch
):
    with monkeypatch.context() as earlier:
        earlier.setattr(formats, "NEWEST", formats.Formats(2, 2))
        await rig.worker()
    worker = await rig.worker()
    for terms in ({"view": "fair"}, {"start": "manual"}, {"invite": (BEN.id,)}, {"best_of": 3}):
        assert await code_of(worker.create(ANN, **terms)) == "not_switched_on"
    first = await rig.race(worker)
    for actor in (ANN, BEN):
        await worker.move(first, actor, Resign(0))
    offer = await worker.ask(cmd.Rematch(first["id"], BEN))
    assert await code_of(worker.ask(cmd.Decline(offer["id"], ANN.id))) == "not_switched_on"

    await worker.ask(cmd.SwitchOn(formats.NEWEST))
    assert (await worker.ask(cmd.Decline(offer["id"], ANN.id)))["status"] == "cancelled"
    again = await worker.ask(cmd.Rematch(first["id"], BEN))
    assert (again["host"]["id"], again["series"]["wins"]) == (ANN.id, [1])


async def test_a_new_event_waits_for_the_switch_and_old_ones_keep_their_version(rig, monkeypatch):
    await rig.worker()
    version = events.EVENT_VERSION + 1
    newest = formats.Formats(formats.NEWEST.rules, version)
    monkeypatch.setattr(events, "EVENT_VERSION", version)
    monkeypatch.setattr(formats, "NEWEST", newest)
    monkeypatch.setattr(PlayerHidden, "since", version)
    worker = await rig.worker()
    assert await code_of(worker.ask(cmd.HidePlayer(ANN.id, True))) == "not_switched_on"
    assert (await rig.log.info(0)).state.messages == 0

    await worker.ask(cmd.SwitchOn(newest))
    await worker.ask(cmd.HidePlayer(ANN.id, True))
    await worker.create(BEN, mode="endless")
    assert [decode_entry((await rig.log.at(0, n)).data).v for n in (1, 2, 3)] == [version, 1, 1]
