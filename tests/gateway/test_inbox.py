import asyncio
import json

import pytest
import websockets

from tests.gateway.clients import Client, until
from tests.gateway.evenings import new_party
from tests.gateway.rivalries import entries, frame_with, inbox_of, raced, take_turn
from tests.launcher.serving import wordrace
from tests.leaderboard.projections import caught_up
from wordrace_leaderboard.queries.inbox import MOST
from wordrace_shared.runtime.settings import load_settings


async def test_a_challenge_its_answer_and_a_rematch_reach_each_side(ann, bob):
    match_id = await ann.challenge(pace="anytime", invite=[bob.id])
    inbox = await inbox_of(bob, ("challenge", "invited", match_id))
    assert (inbox["unread"], inbox["items"][0]["sender"]["name"]) == (1, ann.name)
    assert await ann.get("me/inbox") == {"items": [], "unread": 0, "racing": []}

    for player in (ann, bob):
        await take_turn(player, match_id)
    result = ("result", "finished", match_id)
    assert (await inbox_of(ann, result))["unread"] == 1
    again = (await bob.post(f"matches/{match_id}/rematch"))["id"]
    await inbox_of(ann, result, ("rematch", "invited", again))
    await ann.post(f"matches/{again}/decline")
    await inbox_of(ann, result)
    inbox = await inbox_of(bob, result, ("result", "declined", again))
    assert [item["match_id"] for item in inbox["items"]] == [again, match_id]


async def test_an_offer_that_is_withdrawn_goes_and_a_host_hears_of_an_answer(ann, bob):
    withdrawn = await ann.challenge(invite=[bob.id])
    await inbox_of(bob, ("challenge", "invited", withdrawn))
    await ann.post(f"matches/{withdrawn}/withdraw")
    await inbox_of(bob)
    spare = await raced(ann, bob, seats=4)
    await inbox_of(ann, ("challenge", "answered", spare))
    await ann.post(f"matches/{spare}/close")
    for player in (ann, bob):
        await inbox_of(player, ("result", "finished", spare))


async def test_only_what_is_named_is_marked_and_only_for_its_reader(ann, bob):
    wanted = [("result", "finished", await raced(ann, bob)) for _ in range(2)]
    newest, _ = (await inbox_of(ann, *wanted))["items"]
    marked = await ann.post("me/inbox/read", {"ids": [newest["id"], "no\u0000such"]})
    assert marked == await ann.get("me/inbox")
    assert ([item["read"] for item in marked["items"]], marked["unread"]) == ([True, False], 1)
    assert (await ann.post("me/inbox/read"))["unread"] == 0
    assert (await bob.get("me/inbox"))["unread"] == 2


async def test_a_flood_of_challenges_is_cut_off_and_hides_no_result(stranger, ann, bob):
    result, pest = await raced(ann, bob), await stranger.register()
    wanted = await bob.challenge(invite=[ann.id])
    flood = [await pest.challenge(invite=[ann.id]) for _ in range(MOST["invited"] + 1)]
    shown = [("challenge", "invited", each) for each in flood[1:]]
    await inbox_of(ann, ("result", "finished", result), *shown)
    await ann.call("PUT", f"me/blocks/{pest.id}")
    await inbox_of(ann, ("result", "finished", result), ("challenge", "invited", wanted))


async def test_the_socket_tells_of_each_change_whichever_gateway_made_it(new_stack):
    stack = new_stack(gateways=2)
    ann, bob = [await Client(url).register() for url in stack.urls]
    async with bob.connect("me") as socket:
        first = json.loads(await socket.recv())
        assert first == {"type": "inbox", "items": [], "unread": 0, "racing": []}
        match_id = await ann.challenge(invite=[bob.id])
        frame = await frame_with(socket, lambda frame: frame["unread"] == 1)
        assert frame == {"type": "inbox", **await bob.get("me/inbox")}
        await ann.call("PATCH", "me", {"name": "Renamed"})
        await frame_with(socket, lambda frame: frame["items"][0]["sender"]["name"] == "Renamed")
        await bob.at(ann.url).post("me/inbox/read")
        await frame_with(socket, lambda frame: frame["unread"] == 0)
        await bob.post(f"matches/{match_id}/join")
        frame = await frame_with(socket, lambda frame: frame["racing"])
        assert (frame["items"], frame["racing"][0]["match_id"]) == ([], match_id)
        await bob.at(ann.url).call("DELETE", "me")
        await socket.wait_closed()
        assert socket.close_code == 4401


async def test_a_stranger_has_no_inbox(stranger):
    assert await stranger.refused("GET", "me/inbox") == (401, "unauthorized")
    with pytest.raises(websockets.InvalidStatus, match="401"):
        await stranger.connect("me")
    async with stranger.connect("me", origin=stranger.url) as from_a_page:
        await from_a_page.wait_closed()
        assert from_a_page.close_code == 4401


async def test_a_clubs_tournament_reaches_its_members_and_leaves_with_the_membership(new_stack):
    stack = new_stack()
    party = await new_party(Client(stack.url))
    player = party.members[-1]
    async with player.connect("me") as socket:
        path = await party.lobby()
        its_id = path.split("/")[1]
        frame = await frame_with(
            socket, lambda f: f["items"] and f["items"][0]["tournament"]["entered"]
        )
        assert entries(frame) == [("tournament", "open", its_id)]
        assert frame["items"][0]["tournament"]["club_name"] == party.club["name"]
        matches = await party.start(stack, path)
        frame = await frame_with(socket, lambda frame: frame["racing"])
        assert frame["racing"] == [{"match_id": None, "tournament_id": its_id, "round": 1}]
        await party.finish(path, matches)
        await frame_with(socket, lambda f: entries(f) == [("tournament", "finished", its_id)])
        await player.call("DELETE", party.member(player))
        await frame_with(socket, lambda frame: not frame["items"])


@pytest.mark.long
async def test_the_inbox_is_the_same_after_a_rebuild_and_after_a_restore(new_stack, tmp_path):
    source = new_stack()
    party = await new_party(Client(source.url), members=3)
    ann, bob, pest = party.members
    await party.evening(source)
    await party.lobby()
    await bob.post(f"matches/{await raced(ann, bob)}/rematch")
    await bob.post(f"matches/{await ann.challenge(invite=[bob.id])}/decline")
    await raced(ann, bob, seats=3)
    for sender in (bob, pest):
        await sender.challenge(invite=[ann.id])
    await ann.call("PUT", f"me/blocks/{pest.id}")
    await until(lambda: caught_up(load_settings(source.env)))
    items = (await ann.get("me/inbox"))["items"]
    before = await ann.post("me/inbox/read", {"ids": [item["id"] for item in items[::2]]})
    assert (len(items), before["unread"]) == (7, 3)
    assert {item["kind"] for item in items} == {"challenge", "rematch", "result", "tournament"}

    async def run(stack, *words):
        done = await asyncio.to_thread(wordrace, *words, env=stack.env)
        assert done.returncode == 0, done.stdout + done.stderr

    for command in (["check"], ["rebuild"], ["backup", tmp_path / "saved"]):
        await run(source, *command)
    assert await ann.get("me/inbox") == before
    target = new_stack(games=0, gateways=0, leaderboards=0, now=source.now())
    await run(target, "restore", tmp_path / "saved")
    for service in ("game", "leaderboard", "gateway"):
        target.add(service)
    target.wait_ready()
    await until(lambda: caught_up(load_settings(target.env)))
    assert await ann.at(target.url).get("me/inbox") == before


async def test_a_host_is_told_of_a_decline_only_if_that_is_what_ended_it(stranger, ann, bob):
    cat = await stranger.register()
    called_off, emptied = [await ann.challenge(invite=[bob.id, cat.id]) for _ in range(2)]
    for match_id in (called_off, emptied):
        await bob.post(f"matches/{match_id}/decline")
    await ann.post(f"matches/{called_off}/withdraw")
    await ann.call("DELETE", f"matches/{emptied}/players/{cat.id}")
    left = await ann.challenge(invite=[cat.id], start="manual")
    for verb in ("join", "leave"):
        await cat.post(f"matches/{left}/{verb}")
    await until(lambda: projected_as_over(ann, 3))
    inbox = await inbox_of(ann, ("result", "declined", left))
    assert inbox["items"][0]["sender"]["id"] == cat.id


async def projected_as_over(player, count):
    return len((await player.get("me/matches?state=over"))["matches"]) == count


async def test_a_challenge_that_nobody_answers_in_a_week_leaves_one_inbox_for_the_other(new_stack):
    stack = new_stack()
    ann, bob = [await Client(stack.url).register() for _ in range(2)]
    match_id = await ann.challenge(pace="anytime", invite=[bob.id])
    await take_turn(ann, match_id)
    await inbox_of(bob, ("challenge", "invited", match_id))
    stack.advance(7 * 24 * 3600)
    await inbox_of(ann, ("result", "no_contest", match_id))
    await inbox_of(bob)
