"""Who may moderate, and each thing that they can do."""

import asyncio
import datetime as dt

import pytest

from tests.gateway.clients import Client, until
from tests.gateway.evenings import new_party, reading
from tests.gateway.host import run_admin
from tests.gateway.moderating import BOARD, act, daily, new_moderator, row_on, undo
from tests.support.stack import Stack
from tests.system.surface import all_routes
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.nats import heartbeats
from wordrace_shared.nats.bus import Bus


@pytest.fixture(scope="module")
def stack(shared_postgres):
    with Stack(postgres=shared_postgres, gateways=2) as running:
        yield running


@pytest.fixture
async def moderator(stack, stranger):
    return await new_moderator(stack, stranger)


async def refused(moderator, action, **about):
    return await moderator.refused("POST", "admin/actions", {"action": action} | about)


async def cannot_undo(moderator, action):
    path = f"admin/actions/{action['id']}/undo"
    return await moderator.refused("POST", path) == (409, "cannot_undo")


async def test_nobody_but_a_moderator_reaches_a_moderator_s_route(stack, stranger, ann, moderator):
    party, former, banned = (
        await new_party(stranger, 0),
        *[await new_moderator(stack, stranger) for _ in "ab"],
    )
    assert (await former.get("me"))["moderator"] and not (await ann.get("me"))["moderator"]
    await run_admin(stack, "moderator", former.id, "--revoke")
    await run_admin(stack, "ban", banned.id)
    ids = {"player_id": ann.id, "club_id": party.club["id"], "match_id": await ann.endless()}
    routes = [route for route in await all_routes(stranger) if "/admin" in route.template]
    assert len(routes) == 12
    for route in routes:
        path = route.template.format(**ids, action_id=1) + "?q=a"
        body = {"action": "unban", "player_id": ann.id} if route.has_body else None
        for outsider in (stranger, ann, party.owner, former, banned):
            for sent in (body, {"nonsense": True}):
                status = (await outsider.request(route.method, path, sent)).status_code
                assert status == (401 if outsider is stranger and "/api/" in path else 403), path
        status = (await moderator.request(route.method, path, body)).status_code
        assert status in ((409,) if "undo" in path else (200, 201)), path


async def test_another_site_s_page_can_t_act_with_a_moderator_s_cookie(stranger, ann, moderator):
    headers = {"cookie": f"wordrace={moderator.token}", "origin": "https://example.org"}
    body = {"action": "ban", "player_id": ann.id}
    assert await stranger.refused("POST", "admin/actions", body, headers=headers) == (
        403,
        "bad_origin",
    )


async def test_a_moderator_is_no_judge_of_their_own_case(stack, stranger, ann, moderator):
    match_id, other = await daily(moderator), await new_moderator(stack, stranger)
    report = await ann.post("reports", {"player_id": moderator.id, "reason": "Cheating"})
    for action, about in [
        ("release", {"player_id": moderator.id, "match_id": match_id}),
        ("void", {"match_id": match_id}),
        ("dismiss", {"report_id": report["id"]}),
        ("unban", {"player_id": ann.id, "report_id": report["id"]}),
        ("ban", {"player_id": other.id}),
    ]:
        assert await refused(moderator, action, **about) == (403, "not_allowed"), action
    unranked = await act(other, "unrank", player_id=moderator.id, match_id=match_id)
    path = f"admin/actions/{unranked['id']}/undo"
    assert await moderator.refused("POST", path) == (403, "not_allowed")


@pytest.mark.parametrize("action", ["unrank", "mark_bot", "ban"])
async def test_an_action_takes_a_row_off_the_board_and_undoing_it_puts_it_back(
    stack, ann, moderator, action
):
    match_id, far = await daily(ann), ann.at(stack.urls[1])
    row = await row_on(BOARD, far)
    done = await act(moderator, action, player_id=ann.id, match_id=match_id, reason="Too good")
    assert (done["by"], done["reason"], done["confirmed"]) == (moderator.name, "Too good", True)
    await row_on(BOARD, far, wanted=False)
    undone = await undo(moderator, done)
    assert (undone["undone_by"], undone["can_undo"]) == (moderator.name, False)
    assert await row_on(BOARD, far) | {"rank": 0} == row | {"rank": 0}
    assert await cannot_undo(moderator, done)
    assert (await moderator.get(f"admin/actions?player_id={ann.id}"))["actions"] == [undone]


async def test_a_marked_player_plays_on_as_a_bot_and_a_registered_one_stays_one(
    stranger, ann, moderator
):
    await act(moderator, "mark_bot", player_id=ann.id)
    match = await ann.get(f"matches/{await ann.endless()}")
    assert match["seats"][0]["player"]["bot"] and (await ann.get("me"))["bot"]
    bot = await stranger.post("players", {"bot": True})
    assert await refused(moderator, "unmark_bot", player_id=bot["id"]) == (409, "registered_bot")


async def test_a_void_is_recorded_and_is_for_good(ann, moderator):
    match_id = await daily(ann)
    await row_on(BOARD, ann)
    done = await act(moderator, "void", match_id=match_id)
    await row_on(BOARD, ann, wanted=False)
    assert not done["can_undo"] and await cannot_undo(moderator, done)
    assert await refused(moderator, "release", match_id=match_id, player_id=ann.id) == (
        409,
        "not_ranked",
    )
    assert (await moderator.get(f"admin/actions?match_id={match_id}"))["actions"] == [done]


async def test_a_moderator_s_name_holds_until_it_is_undone_or_unlocked(
    stack, stranger, ann, moderator
):
    first = await act(moderator, "rename", player_id=ann.id, name="First Choice")
    assert await ann.refused("PATCH", "me", {"name": ann.name}) == (403, "name_locked")
    await run_admin(stack, "rename", ann.id, "Second Choice")
    assert await cannot_undo(moderator, first)
    second, _ = (await moderator.get(f"admin/actions?player_id={ann.id}"))["actions"]
    assert "(command line)" in second["by"]
    assert (await run_admin(stack, "undo", str(second["id"]))).startswith("Undone: Renamed First")

    rival = await stranger.register(ann.name)
    assert await moderator.refused("POST", f"admin/actions/{first['id']}/undo") == (
        409,
        "name_taken",
    )
    await rival.call("DELETE", "me")
    await undo(moderator, first)
    me = await ann.get("me")
    assert (me["name"], me["name_locked"]) == (ann.name, False)
    await act(moderator, "rename", player_id=ann.id, name="Third Choice")
    await run_admin(stack, "unlock-name", ann.id)
    await ann.call("PATCH", "me", {"name": ann.name})


async def test_a_club_s_name_holds_too(stranger, moderator):
    party = await new_party(stranger, 0)
    await act(moderator, "rename", club_id=party.club["id"], name="Tidy Club")
    assert await party.owner.refused("PATCH", party.path, {"name": "Rude"}) == (403, "name_locked")
    assert (await party.owner.call("PATCH", party.path, {"name": "Tidy Club", "closed": True}))[
        "closed"
    ]
    await act(moderator, "unlock_name", club_id=party.club["id"])
    await party.owner.call("PATCH", party.path, {"name": "Quiz Night"})


async def test_a_banned_player_is_told_why_and_their_club_gets_a_host(stranger, moderator):
    party = await new_party(stranger)
    await act(moderator, "ban", player_id=party.owner.id, reason="Abuse of other players")
    told = {"me": None, "banned": True, "ban_reason": "Abuse of other players"}
    assert await party.owner.get("session") == told
    assert list((await party.roles(party.members[0])).values()).count("host") == 1
    await party.members[0].post(f"{party.path}/code")


@pytest.mark.parametrize("public", [False, True])
async def test_a_closed_club_is_shut_to_all_and_comes_back_whole(
    stack, stranger, ann, moderator, public
):
    party = await new_party(stranger, public=public)
    member, code = party.members[0].at(stack.urls[1]), party.club["code"]
    lobby = await party.lobby()
    done = await act(moderator, "close_club", club_id=party.club["id"])
    for path in (party.path, f"club-codes/{code}", lobby):
        assert await member.refused("GET", path) == (403, "club_shut")
    assert await ann.refused("POST", "clubs/join", {"code": code}) == (404, "unknown_club")
    assert await ann.refused("GET", party.path) == (
        (403, "club_shut") if public else (404, "unknown_club")
    )
    assert (await party.owner.request("POST", f"{lobby}/start", {"round": 1})).status_code == 404
    assert (await member.get("me/clubs"))["clubs"] == []

    async def called_off():
        return "waiting" not in await run_admin(stack, "club", code)

    await until(called_off)
    await undo(moderator, done)
    assert (await member.get(lobby))["status"] == "cancelled"
    assert (await member.get(party.path))["members"] == 3
    await party.lobby()


async def test_a_moderator_s_look_into_a_private_club_is_recorded(stack, stranger, ann, moderator):
    party = await new_party(stranger)
    _, (match, _) = await party.evening(stack)
    assert (await moderator.get(f"admin/players/{party.members[0].id}"))["matches"] == []
    assert await ann.refused("GET", f"{match}/replay") == (404, "unknown_match")
    assert await moderator.refused("GET", party.path) == (404, "unknown_club")
    assert (await moderator.get(f"{match}/replay"))["steps"]
    assert (await moderator.get(f"admin/{match}"))["seats"][0]["conduct"]["moves"] == 1
    assert len((await moderator.get(f"admin/{party.path}"))["members"]) == 3
    readings = await run_admin(stack, "club", party.club["code"])
    assert readings.count(f"{moderator.name} ({moderator.id})") == 1


async def test_a_moderator_can_t_void_a_rival_s_round(stack, stranger):
    party = await new_party(stranger)
    _, (_, rival_s) = await party.evening(stack)
    await run_admin(stack, "moderator", party.members[0].id)
    assert await refused(party.members[0], "void", match_id=rival_s.split("/")[1]) == (
        403,
        "not_allowed",
    )


async def test_search_finds_by_part_of_a_name_an_id_a_code_or_a_link(stack, stranger, moderator):
    word = "marmaladefactory"
    player = await stranger.register(f"Mr {word}_%")
    club, match_id = await player.post("clubs", {"name": f"The {word}"}), await daily(player)
    await row_on(BOARD, player)
    await act(moderator, "ban", player_id=player.id)

    async def found(text):
        reply = (await moderator.request("GET", "admin/search", params={"q": text})).json()
        return [[each["id"] for each in reply[kind]] for kind in ("players", "clubs", "matches")]

    assert await found(word[2:].upper()) == [[player.id], [club["id"]], []]
    assert await found(f"{stack.url}/p/{player.id}") == [[player.id], [], []]
    assert await found(f" {club['code'].lower()}\0") == [[], [club["id"]], []]
    assert await found(f"Look: {stack.url}/m/{match_id}/replay") == [[], [], [match_id]]
    assert await found(f"{word[:4]}%{word[-4:]}") == [[], [], []]
    assert f"{player.name} [banned]" in await run_admin(stack, "search", word)
    assert match_id in await run_admin(stack, "player", player.id)


async def test_each_bad_action_is_refused_and_leaves_no_line(ann, moderator):
    with_bot = await ann.challenge(bots=["novice"])
    before = await moderator.get("admin/actions")
    for action, about, wanted in [
        ("ban", {}, (400, "bad_request")),
        ("explode", {}, (400, "bad_request")),
        ("ban", {"player_id": "\0"}, (404, "unknown_player")),
        ("ban", {"player_id": "housemaster"}, (404, "unknown_player")),
        ("ban", {"player_id": ann.id, "report_id": new_id()}, (404, "unknown_report")),
        ("close_club", {"club_id": new_id()}, (404, "unknown_club")),
        ("void", {"match_id": new_id()}, (404, "unknown_match")),
        ("rename", {"player_id": ann.id}, (400, "bad_name")),
        ("rename", {"player_id": ann.id, "name": moderator.name}, (409, "name_taken")),
        ("unrank", {"player_id": "housenovice", "match_id": with_bot}, (409, "not_ranked")),
        ("unrank", {"player_id": ann.id, "match_id": await ann.endless()}, (409, "not_ranked")),
    ]:
        assert await refused(moderator, action, **about) == wanted, (action, about)
    assert await moderator.get("admin/actions") == before
    for number in (0, 10**30):
        path = f"admin/actions/{number}/undo"
        assert await moderator.refused("POST", path) == (404, "unknown_action")


@pytest.mark.long
async def test_the_page_s_status_and_activity_follow_the_site(new_stack):
    stack = new_stack(now=dt.datetime(2031, 3, 4, 17, tzinfo=dt.UTC))
    stranger = Client(stack.url)
    moderator = await new_moderator(stack, stranger)
    await moderator.challenge(bots=["novice"])
    stack.advance(24 * 3600)
    await daily(await stranger.register())
    await daily(moderator)
    status = await reading(moderator, "admin/status", lambda seen: seen["matches"] == 3)
    assert (status["players"], status["problems"]) == (2, [])
    assert (
        all(each["up"] for each in status["services"].values())
        and status["disk"]["log_bytes"] is not None
    )
    days = (await moderator.get("admin/activity"))["days"]
    assert [list(day.values())[1:] for day in days[-3:]] == [[0, 0, 0], [1, 1, 1], [1, 2, 2]]
    assert (await run_admin(stack, "activity")).count("\n") == 30

    stack.leaderboards[0].stop()
    problems = (await moderator.get("admin/status"))["problems"]
    assert [each["code"] for each in problems] == ["leaderboard_down"]


async def test_a_worker_that_answers_is_not_called_down_before_its_heartbeat(stack, moderator):
    beats = asyncio.Queue()
    async with Bus(stack.nats_url, "test") as bus:
        await bus.subscribe(subjects.WORKERS, beats.put_nowait)
        # This leaves the gateway as a new one is: it has heard of no worker.
        heartbeats.announce(bus, (await beats.get()).data.decode(), leaving=True)
        await beats.get()
        status = await moderator.get("admin/status")
    assert "game_down" not in [each["code"] for each in status["problems"]]
    assert status["services"]["game"] == {"up": True, "processes": 1}
    assert status["disk"]["log_bytes"] is not None


@pytest.mark.long
async def test_actions_while_the_game_service_is_away_are_finished_or_refused(new_stack):
    stack = new_stack(own_postgres=True)
    stranger = Client(stack.url)
    ann = await stranger.register()
    match_id = await daily(ann)
    await row_on(BOARD, ann)
    stack.games[0].stop()
    assert "will follow" in await run_admin(stack, "mark-bot", ann.id)
    stack.games[0].start()
    await row_on(BOARD, ann, wanted=False)
    stack.postgres.stop()
    with pytest.raises(Refusal, match="Nothing was changed"):
        await run_admin(stack, "unrank", match_id, ann.id)
    assert "not in the record" in await run_admin(stack, "void", match_id)
