import asyncio
import secrets

import asyncpg
import pytest

from tests.gateway.clients import Client, drop, until
from tests.gateway.host import run_admin
from wordrace_gateway.players import accounts
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.runtime.settings import load_settings


def fresh_name():
    return f"Alice{secrets.randbelow(10**9)}"


async def stored_text(stack):
    database = await asyncpg.connect(stack.database_url)
    try:
        tables = await database.fetch(
            "SELECT schemaname, tablename FROM pg_tables WHERE schemaname = ANY($1)",
            ["gateway", "leaderboard"],
        )
        return str([list(row) for s, t in tables for row in await database.fetch(f"TABLE {s}.{t}")])
    finally:
        await database.close()


async def wait_for_rank(reader, player, *, ranked):
    async def settled():
        board = await reader.get(f"leaderboards/unsaid/endless/easy?around={player.id}")
        return any(row["player"]["id"] == player.id for row in board["entries"]) == ranked

    await until(settled)


async def ranked_game(player):
    match_id = await player.endless()
    await player.post(f"matches/{match_id}/moves", drop(0))
    await player.post(f"matches/{match_id}/moves", {"n": 1, "type": "resign"})
    await wait_for_rank(player, player, ranked=True)
    return match_id


async def test_a_second_alice_is_numbered_and_a_look_alike_is_refused(stranger, bob):
    name = fresh_name()
    assert (await stranger.register(name)).name == name
    assert (await stranger.register(name)).name == f"{name} 2"
    for fake, expected in [
        (name.replace("l", "I"), (409, "name_taken")),
        (name.replace("A", "\u0410"), (409, "name_taken")),
        (name.replace("l", "l\u200b"), (400, "bad_name")),
    ]:
        assert await stranger.refused("POST", "players", {"name": fake}) == expected
        assert await bob.refused("PATCH", "me", {"name": fake}) == expected
    assert await bob.refused("PATCH", "me", {"name": name}) == (409, "name_taken")


async def test_a_name_that_is_offered_is_free(stack, stranger, monkeypatch):
    offered = (await stranger.get("guest-name"))["name"]
    assert (await stranger.register(offered)).name == offered
    monkeypatch.setattr(accounts, "guest_name", lambda: offered)
    database = await asyncpg.connect(stack.database_url, server_settings={"search_path": "gateway"})
    try:
        another = await accounts.free_name(database)
    finally:
        await database.close()
    assert another != offered
    assert (await stranger.register(another)).name == another


@pytest.mark.parametrize(
    ("first", "second"), [("Ian", "Lan"), ("Arnie", "Amie"), ("Jo Ann", "Joann")]
)
async def test_an_ordinary_name_that_looks_like_another_is_numbered(stranger, first, second):
    assert (await stranger.register(first)).name == first
    assert (await stranger.register(second)).name == f"{second} 2"


async def test_twenty_who_want_one_name_at_once_all_get_their_own(stranger):
    name = fresh_name()
    players = await asyncio.gather(*(stranger.register(name) for _ in range(20)))
    assert len({player.name for player in players}) == 20


async def test_a_new_name_reaches_open_sockets(stranger, ann):
    name = f"<i>{fresh_name()}'"
    async with stranger.watch(await ann.endless()) as watcher:
        assert (await ann.call("PATCH", "me", {"name": name}))["name"] == name
        await watcher.read()
        assert watcher.names == [name]


async def test_a_link_works_once_and_a_recovery_code_until_it_is_replaced(stranger, ann):
    link = (await ann.post("me/link"))["code"]
    code = (await ann.post("me/recovery-code"))["code"]
    for typed in (code, code.lower().replace("-", " "), link):
        assert (await (await stranger.sign_in(typed)).get("me"))["id"] == ann.id
    await ann.post("me/recovery-code")
    for spent in (link, code, ""):
        assert await stranger.refused("POST", "sign-in", {"code": spent}) == (400, "bad_code")
    me = await ann.get("me")
    assert (me["devices"], me["has_recovery_code"]) == (4, True)


async def test_a_link_ends_after_ten_minutes(stack, stranger, ann):
    link = await ann.post("me/link")
    database = await asyncpg.connect(stack.database_url)
    try:
        age = "UPDATE gateway.players SET link_expires_ms = link_expires_ms - 600000 WHERE id = $1"
        await database.execute(age, ann.id)
    finally:
        await database.close()
    assert await stranger.refused("POST", "sign-in", {"code": link["code"]}) == (400, "bad_code")


async def test_signing_others_out_ends_their_tokens_sockets_and_links(stranger, ann):
    match_id = await ann.endless()
    phone = await stranger.sign_in((await ann.post("me/link"))["code"])
    link = await phone.post("me/link")
    async with phone.watch(match_id) as other, ann.watch(match_id) as own:
        assert (await ann.post("me/sign-out-others"))["devices"] == 1
        assert await other.closed() == 4401
        await own.drop()
    assert await phone.refused("GET", "me") == (401, "unauthorized")
    assert await stranger.refused("POST", "sign-in", link) == (400, "bad_code")


async def test_one_device_too_many_signs_the_oldest_out(stranger, ann):
    code = (await ann.post("me/recovery-code"))["code"]
    devices = [await stranger.sign_in(code) for _ in range(20)]
    assert (await devices[0].get("me"))["devices"] == 20
    assert await ann.refused("GET", "me") == (401, "unauthorized")


async def test_no_token_or_code_is_stored_or_logged(stack, stranger, ann):
    codes = [(await ann.post(path))["code"] for path in ("me/link", "me/recovery-code")]
    await stranger.sign_in(codes[1])
    async with ann.watch(await ann.endless()) as watcher:
        await watcher.drop()
    kept = await stored_text(stack) + "".join(child.log for child in stack.children)
    assert ann.id in kept
    for secret in (*ann.token.split(".")[1:], *codes, *(code.replace("-", "") for code in codes)):
        assert secret not in kept


async def test_an_export_holds_the_player_and_their_matches(ann):
    match_id = await ranked_game(ann)
    response = await ann.request("GET", "me/export")
    export = response.json()
    assert response.headers["content-disposition"].startswith("attachment")
    assert export["player"]["name"] == ann.name
    assert [match["id"] for match in export["matches"]] == [match_id]
    assert export["statistics"][0]["played"] == len(export["devices"]) == 1


async def test_an_erased_player_is_on_no_board_and_their_name_is_nowhere(stack, stranger):
    alice = await stranger.register(fresh_name())
    match_id, code = await ranked_game(alice), await alice.post("me/recovery-code")
    async with alice.watch(match_id) as watcher:
        assert (await alice.request("DELETE", "me")).status_code == 204
        assert await watcher.closed() == 4401
    await wait_for_rank(stranger, alice, ranked=False)
    await rebuild(load_settings(stack.env))
    board = await stranger.get(f"leaderboards/unsaid/endless/easy?around={alice.id}")
    assert alice.id not in str(board)
    record = await stranger.get(f"matches/{match_id}/record")
    assert record["seats"][0]["player"]["name"] == "Former player"
    assert await alice.refused("GET", "me") == (401, "unauthorized")
    assert await stranger.refused("POST", "sign-in", code) == (400, "bad_code")
    assert await stranger.refused("GET", f"players/{alice.id}") == (404, "unknown_player")
    assert alice.name.lower() not in (await stored_text(stack)).lower()


async def test_a_ban_stops_play_and_hides_the_player_until_it_is_lifted(stack, stranger, ann):
    await ranked_game(ann)
    match_id = await ann.endless()
    async with ann.watch(match_id) as watcher:
        await run_admin(stack, "ban", ann.name)
        assert await watcher.closed() == 4403
    assert await ann.refused("POST", f"matches/{match_id}/moves", drop(0)) == (403, "banned")
    assert (await ann.get("me/export"))["player"]["banned"]
    await wait_for_rank(stranger, ann, ranked=False)
    await run_admin(stack, "unban", ann.id)
    await wait_for_rank(stranger, ann, ranked=True)
    await ann.post(f"matches/{match_id}/moves", drop(0))


async def test_a_host_renames_a_player_and_voids_a_match(stack, stranger, ann):
    match_id, name = await ranked_game(ann), fresh_name()
    async with stranger.watch(match_id) as watcher:
        assert name in await run_admin(stack, "rename", ann.id, name)
        await watcher.until(lambda _: watcher.names == [name])
        await run_admin(stack, "void", match_id)
        await watcher.until(lambda match: match["cancel_reason"] == "voided")
    await wait_for_rank(stranger, ann, ranked=False)


async def test_a_host_grants_pro_and_takes_it_back(stack, ann):
    assert (await ann.get("me"))["pro_url"] is None
    assert await ann.refused("POST", "stripe/webhook", {}) == (404, "not_for_sale")
    await run_admin(stack, "pro", ann.id)
    assert (await ann.get("me"))["pro"]
    await run_admin(stack, "pro", ann.id, "--revoke")
    assert not (await ann.get("me"))["pro"]


@pytest.mark.parametrize(
    "words", [("ban", "nobody at all"), ("void", "*"), ("void", "nosuchmatch")]
)
async def test_a_host_who_names_nothing_is_told_so(stack, words):
    with pytest.raises(Refusal) as refused:
        await run_admin(stack, *words)
    assert refused.value.status == 404


async def test_a_bot_says_so_in_its_seat(stranger):
    registered = await stranger.post("players", {"bot": True})
    bot = Client(stranger.url, registered["token"])
    assert (await bot.get(f"matches/{await bot.endless()}"))["seats"][0]["player"]["bot"]
