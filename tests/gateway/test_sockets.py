import asyncio
import json

import pytest
import websockets
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from tests.gateway.clients import WAIT_S, Client, Watcher, drop, playing, until


async def test_every_viewer_of_a_whole_race_holds_what_get_gives(stranger, ann, bob):
    match_id = await ann.challenge()
    async with (
        ann.watch(match_id) as first,
        bob.watch(match_id) as second,
        stranger.watch(match_id) as spectator,
    ):
        viewers = {first: ann, second: bob, spectator: stranger}
        assert second.match["you"] is None
        await bob.post(f"matches/{match_id}/join")
        for watcher in viewers:
            await watcher.until(playing)
        assert second.match["you"] == 1
        for mover in (first, first, second, first, second, second):
            await mover.drop()
            for watcher, client in viewers.items():
                await watcher.catch_up(client)
        await first.move({"n": 3, "type": "resign"})
        await second.move({"n": 3, "type": "resign"})
        rematch = await ann.post(f"matches/{match_id}/rematch")
        for watcher, client in viewers.items():
            await watcher.catch_up(client)
            assert watcher.match["winners"]
            assert watcher.match["next_match_id"] == rematch["id"]
            assert watcher.names == [ann.name, bob.name]


async def test_a_mover_gets_the_update_and_then_the_ack(ann):
    async with ann.watch(await ann.endless()) as watcher:
        await watcher.send(drop(0))
        assert [(await watcher.read())["type"] for _ in range(2)] == ["update", "ack"]


async def test_the_end_is_a_snapshot_and_then_one_update_with_the_winners(stranger, ann, bob):
    match_id = await ann.challenge(pace="anytime")
    await bob.post(f"matches/{match_id}/join")
    for player, move in ((ann, drop(0)), (bob, drop(0)), (ann, {"n": 1, "type": "resign"})):
        await player.post(f"matches/{match_id}/moves", move)
    async with bob.watch(match_id) as mover, stranger.watch(match_id) as spectator:
        await mover.send({"n": 1, "type": "resign"})
        for watcher in (mover, spectator):
            match = (await watcher.read())["match"]
            assert match["winners"]
            assert await watcher.read() == {
                "type": "update",
                "version": match["version"],
                "status": "finished",
                "seats": [],
                "winners": match["winners"],
            }
        assert await mover.read() == {"type": "ack", "n": 1}
        await ann.post(f"matches/{match_id}/rematch")
        assert (await spectator.read())["match"]["next_match_id"]
        await spectator.send({"type": "ping"})
        assert (await spectator.read())["type"] == "pong"


async def test_moves_sent_before_the_first_snapshot_are_taken_in_order(ann):
    async with ann.connect(f"matches/{await ann.endless()}") as socket:
        watcher = Watcher(socket)
        for n in range(30):
            await watcher.send(drop(n))
        assert (await watcher.read())["type"] == "snapshot"
        for n in range(30):
            assert await watcher.answer() == {"type": "ack", "n": n}
            assert watcher.match["seats"][0]["moves"] > n
        await watcher.catch_up(ann)


async def test_a_repeated_move_counts_once_and_a_skipped_one_is_refused(ann):
    async with ann.watch(await ann.endless()) as watcher:
        await watcher.move(drop(0, 3))
        await watcher.move(drop(0, 3))
        await watcher.send(drop(2, 3))
        answer = await watcher.answer()
        assert (answer["type"], answer["n"]) == ("error", 2)
        await watcher.move(drop(1, 3))
        assert len(watcher.match["seats"][0]["columns"][3]) == 2


async def test_only_a_seated_player_can_move(stranger, ann, bob):
    match_id = await ann.endless()
    for client in (stranger, bob):
        async with client.watch(match_id) as watcher:
            await watcher.send(drop(0))
            answer = await watcher.answer()
            assert (answer["type"], answer["n"]) == ("error", 0)
    assert (await ann.get(f"matches/{match_id}"))["seats"][0]["moves"] == 0


async def test_closing_the_old_tab_leaves_the_new_one_its_seat(ann):
    match_id = await ann.endless()
    async with ann.watch(match_id) as old, ann.watch(match_id) as new:
        await old.drop()
        await new.catch_up(ann)
        await new.drop()
        await old.catch_up(ann)
        await old.socket.close()
        await new.drop()
        assert new.match["seats"][0]["moves"] == 3


async def test_spectators_who_arrive_between_moves_or_at_the_end_get_the_result(stranger, ann):
    match_id = await ann.endless()

    async def spectate():
        async with stranger.watch(match_id) as watcher:
            await watcher.until(lambda match: match["seed"])
            await watcher.catch_up(stranger)
            return watcher.match["status"]

    async with ann.watch(match_id) as player, asyncio.TaskGroup() as group:
        spectators = []
        for _ in range(30):
            spectators.append(group.create_task(spectate()))
            await player.drop()
        await player.move({"n": 30, "type": "resign"})
        spectators.append(group.create_task(spectate()))
    assert {each.result() for each in spectators} == {"finished"}


@pytest.mark.parametrize("match_id", ["nosuchmatch", "*"])
async def test_an_unknown_match_is_told_so_and_closed(stranger, match_id):
    async with stranger.connect(f"matches/{match_id}") as socket:
        watcher = Watcher(socket)
        assert (await watcher.read())["code"] == "unknown_match"
        assert await watcher.closed() == 4404


async def test_a_foreign_page_a_bad_token_and_a_bad_path_fail_the_handshake(stranger, ann):
    path = f"matches/{await ann.endless()}"
    for client, where, headers, expected in [
        (ann, path, {"origin": "https://x.example"}, (403, "bad_origin")),
        (Client(ann.url, "wrong"), path, {}, (401, "unauthorized")),
        (stranger, "ratings/unsaid/*", {}, (404, "unknown_level")),
    ]:
        with pytest.raises(websockets.InvalidStatus) as denied:
            await client.connect(where, headers)
        response = denied.value.response
        assert (response.status_code, json.loads(response.body)["code"]) == expected
    own = {"origin": ann.url, "cookie": f"wordrace={ann.token}"}
    async with stranger.connect(path, own) as socket:
        assert (await Watcher(socket).read())["match"]["you"] == 0


async def test_a_frame_may_be_4_kb_whole_or_in_pieces_and_no_more(ann):
    async with ann.watch(await ann.endless()) as watcher:
        largest = json.dumps(drop(0)).ljust(4096)
        await watcher.socket.send([largest[:9], largest[9:]])
        assert (await watcher.answer())["type"] == "ack"
        await watcher.socket.send(largest + " ")
        assert await watcher.closed() == 1009


_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=6,
)
_near_moves = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["drop", "hold", "hint", "play", "done", "resign", "ack"]),
        "n": st.integers(min_value=1) | st.text(max_size=2) | st.none(),
    },
    optional=dict.fromkeys(["column", "held", "cards", "hint"], _values),
)
_bad_frames = st.one_of(
    st.binary(max_size=60),
    st.text(max_size=60),
    (_values | _near_moves).map(json.dumps),
    st.integers(1, 2000).map(lambda depth: '{"x":' + "[" * depth + "]" * depth + "}"),
)


def test_any_bad_frame_gets_one_error_and_changes_nothing(stack):
    ann = asyncio.run(Client(stack.url).register())
    url = f"{stack.url.replace('http', 'ws')}/api/v1/matches/{asyncio.run(ann.endless())}/ws"
    with connect(url, additional_headers=ann.headers, proxy=None) as socket:

        def exchange(frame):
            socket.send(frame)
            return json.loads(socket.recv(WAIT_S))

        @settings(derandomize=True, max_examples=300, deadline=None, database=None)
        @given(_bad_frames)
        def check(frame):
            answer = exchange(frame)
            assert answer["type"] == "error"
            assert answer["code"] not in ("unavailable", "internal_fault")

        version = json.loads(socket.recv(WAIT_S))["match"]["version"]
        check()
        assert exchange('{"type": "ping"}')["type"] == "pong"
        assert exchange(json.dumps(drop(0)))["version"] == version + 1


async def test_a_leaderboards_socket_says_when_to_fetch_it_again(stranger, ann):
    async with stranger.connect("leaderboards/unsaid/endless/easy") as socket:
        path = f"matches/{await ann.endless()}/moves"
        await ann.post(path, drop(0))
        await ann.post(path, {"n": 1, "type": "resign"})
        assert await Watcher(socket).read() == {"type": "changed"}


async def test_a_thousand_who_come_and_go_leave_no_socket_or_subscription(stranger, ann):
    match_id = await ann.endless()

    async def visit():
        async with stranger.watch(match_id):
            pass

    async def nothing_is_left():
        sockets = await stranger.metric("wordrace_gateway_sockets")
        return sockets == await stranger.metric("wordrace_gateway_watched_matches") == 0

    async with ann.watch(match_id) as player:
        snapshots = await stranger.metric("wordrace_gateway_snapshots_total")
        for _ in range(4):
            await asyncio.gather(player.drop(), *(visit() for _ in range(250)))
        assert await stranger.metric("wordrace_gateway_snapshots_total") - snapshots < 1000
        assert await stranger.metric("wordrace_gateway_watched_matches") >= 1
    await until(nothing_is_left)
