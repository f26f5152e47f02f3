"""Clubs while the processes under them are away, and after a restore."""

import asyncio

import asyncpg
import pytest

from tests.gateway.clients import Client, drop, until
from tests.gateway.evenings import follow, ids, names, new_party, reading
from tests.gateway.host import run_admin
from wordrace.backup import save as saving
from wordrace.backup.restore import restore
from wordrace_shared.contracts.tournament_commands import HOUSE_CLUB_ID
from wordrace_shared.runtime.settings import load_settings


async def test_without_postgresql_a_private_round_admits_only_its_own_players(new_stack):
    stack = await asyncio.to_thread(new_stack, own_postgres=True, gateways=2)
    stranger = Client(stack.url)
    private, public = await new_party(stranger, 3), await new_party(stranger, public=True)
    player, hidden, watcher = private.members
    path, open_path = await private.lobby(players=[player, hidden]), await public.lobby()
    match, *_ = await private.start(stack, path)
    open_match, _ = await public.start(stack, open_path)
    await private.owner.call("PATCH", private.member(hidden), {"name_hidden": True})
    await watcher.get(path)
    # The second gateway learns the hidden player's name, but nothing of the club.
    await stranger.at(stack.urls[1]).get(f"players/{hidden.id}")

    async def all_know_it_is_away():
        return not any([await Client(u).metric("wordrace_gateway_database_up") for u in stack.urls])

    await asyncio.to_thread(stack.postgres.stop)
    await until(all_know_it_is_away)
    for n, url in enumerate(stack.urls):
        await player.at(url).post(f"{match}/moves", drop(n))
        shown = names((await player.at(url).get(path))["standings"])[hidden.id]
        assert shown == ("Player 3", "Player")[n]
        for place in (path, match):
            for client, query in ((watcher, ""), (stranger, ""), (stranger, private.key)):
                assert await client.at(url).refused("GET", place + query) == (503, "unavailable")
        for place in (open_path, open_match):
            assert (await stranger.at(url).get(place))["status"] == "playing"

    far = player.at(stack.urls[1])
    async with follow(far, path) as socket, far.watch(match.split("/")[1]) as board:
        await board.drop()
        assert (await socket.snapshot())["you"] == 0
        stack.postgres.start()
        wanted = {player.id: player.name, hidden.id: "Player 3"}
        await socket.snapshot(lambda seen: names(seen["standings"]) == wanted)


@pytest.mark.long
async def test_a_removal_that_was_never_announced_closes_sockets_at_the_next_check(new_stack):
    stack = await asyncio.to_thread(new_stack, leaderboards=0)
    party = await new_party(Client(stack.url))
    gone, stays = party.members
    path = await party.lobby()
    async with follow(gone, path) as lapsed, follow(stays, path) as kept:
        database = await asyncpg.connect(stack.database_url)
        await database.execute("DELETE FROM gateway.club_members WHERE player_id = $1", gone.id)
        await database.close()
        # The check is due at once when NATS returns.
        stack.nats.kill()
        stack.nats.start()
        assert await lapsed.closed() == 4404
        assert await kept.is_open()


@pytest.mark.long
async def test_what_is_done_while_the_game_service_is_away_reaches_it_later(new_stack):
    stack = await asyncio.to_thread(new_stack, leaderboards=0)
    party = await new_party(Client(stack.url), 4)
    removed, banned, erased, stays = party.members
    path = await party.lobby()
    stack.games[0].kill()
    assert (await stays.post("clubs", {"name": "Meanwhile"}))["role"] == "owner"
    _, said, _ = await asyncio.gather(
        party.owner.call("DELETE", party.member(removed)),
        run_admin(stack, "ban", banned.id),
        erased.call("DELETE", "me"),
    )
    assert "will follow" in said
    stack.gateways[0].kill()
    for child in (stack.games[0], stack.gateways[0]):
        child.start()
    await asyncio.to_thread(stack.wait_ready)
    await reading(stays, path, lambda seen: ids(seen["standings"]) == [stays.id])
    await run_admin(stack, "unban", banned.id)
    assert ids((await stays.get(path))["standings"]) == [banned.id, stays.id]


async def test_a_club_comes_back_from_a_backup_with_a_ban_made_while_that_ran(
    new_stack, monkeypatch, tmp_path
):
    source = await asyncio.to_thread(new_stack)
    party = await new_party(Client(source.url), 3)
    banned, hidden, player = party.members
    path, _ = await party.evening(source)
    await party.owner.call("PATCH", party.member(hidden), {"name_hidden": True})
    await party.owner.post(f"{party.path}/season")
    save_rows = saving.player_rows.save

    async def ban_and_save_rows(*arguments):
        await run_admin(source, "ban", banned.id)
        await save_rows(*arguments)

    monkeypatch.setattr(saving.player_rows, "save", ban_and_save_rows)
    await saving.save(load_settings(source.env), tmp_path / "saved", tmp_path / "damaged")
    places = [party.path, f"{party.path}/members", f"{party.path}/season?season=1"]
    await reading(player, places[-1], lambda season: len(season["entries"]) == 2)
    before, now = [await player.get(place) for place in (*places, path)], source.now()
    source.close()

    target = await asyncio.to_thread(new_stack, games=0, gateways=0, leaderboards=0, now=now)
    for variable, value in target.env.items():
        monkeypatch.setenv(variable, value)
    await asyncio.to_thread(restore, tmp_path / "saved", None)
    for service in ("game", "leaderboard", "gateway"):
        target.add(service)
    await asyncio.to_thread(target.wait_ready)
    for place, wanted in zip((*places, path), before, strict=True):
        await reading(player.at(target.url), place, wanted.__eq__)
    stranger = Client(target.url)
    assert (await stranger.get(path + party.key))["status"] == "finished"
    assert (await party.admit(await stranger.register()))["members"] == 5


async def test_the_house_s_club_has_no_owner_and_outlasts_its_members(new_stack):
    stack = await asyncio.to_thread(new_stack, env={"WORDRACE_DEMO": "true"})
    ann, path = await Client(stack.url).register(), f"clubs/{HOUSE_CLUB_ID}"
    (listed,) = (await reading(ann, "tournaments", lambda page: page["tournaments"]))["tournaments"]
    assert (listed["club_id"], listed["club_name"]) == (HOUSE_CLUB_ID, "The House")
    joined = await ann.post("clubs/join", {"code": (await ann.get(path))["code"]})
    assert (joined["role"], joined["screen_key"]) == ("member", None)
    await ann.call("DELETE", f"{path}/members/{ann.id}")
    assert (await ann.get(path))["members"] == 0
