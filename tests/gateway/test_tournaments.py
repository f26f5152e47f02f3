"""Tournaments through two gateways: who may read and order them, and what they give."""

import asyncio
import csv
import datetime as dt
import io
import json
from zoneinfo import ZoneInfo

import icalendar
import pytest

from tests.gateway.clients import Client, drop
from tests.gateway.evenings import ROUND, follow, ids, names, new_party, reading
from tests.gateway.host import run_admin
from tests.support.stack import Stack
from wordrace.cli import main
from wordrace_gateway import limits
from wordrace_shared.contracts.errors import Refusal


@pytest.fixture(scope="module")
def stack(shared_postgres):
    noon = dt.datetime(2031, 3, 4, 17, tzinfo=dt.UTC)
    with Stack(postgres=shared_postgres, gateways=2, now=noon) as running:
        yield running


def elsewhere(stack, client):
    return client.at(stack.urls[1])


def cells(response):
    assert response.headers["content-type"].startswith("text/csv"), response.text
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


async def test_to_an_outsider_a_private_club_is_exactly_like_none(stack, stranger, ann):
    party = await new_party(stranger)
    path, (match, _) = await party.evening(stack)
    other_key = (await new_party(stranger, 0)).key
    member, one = f"/members/{party.owner.id}", {"round": 1}
    routes = {
        (party.path, "clubs/nosuchclub"): [
            *(("GET", tail, None) for tail in ("", "/members", "/season", "/season.csv")),
            *(("GET", f"/daily/unsaid/easy{tail}", None) for tail in ("", "/table.csv")),
            *(("POST", tail, None) for tail in ("/code", "/screen-key", "/season")),
            *(("DELETE", tail, None) for tail in (member, f"/members/{ann.id}", "/removed/x")),
            ("GET", "/tournaments", None),
            ("POST", "/tournaments", {"rounds": [ROUND]}),
            ("PATCH", "", {"name": " "}),
            ("PATCH", member, {"name_hidden": True}),
        ],
        (path, "tournaments/nosuchtournament"): [
            *(("GET", tail, None) for tail in ("", "/rounds/1", "/record", "/table.csv")),
            *(("POST", f"/{t}", None) for t in ("join", "leave", "end", "stop-repeat", "again")),
            *(("POST", tail, one) for tail in ("/start", "/cut")),
            ("GET", "/calendar.ics", None),
            ("POST", "/reactions", {"emoji": "clap"}),
        ],
        (match, "matches/nosuchmatch"): [
            *(("GET", tail, None) for tail in ("", "/record", "/replay", "/qr.svg")),
            *(("POST", tail, None) for tail in ("/join", "/start", "/withdraw", "/rematch")),
            ("GET", "/preview?cards=1", None),
            ("POST", "/moves", drop(0)),
        ],
    }
    for places, requests in routes.items():
        for method, tail, body in requests:
            key = other_key.replace("?", "&") if "?" in tail else other_key
            real, none = [await ann.request(method, at + tail + key, body) for at in places]
            assert (real.status_code, real.text) == (404, none.text), (method, tail)
        endings = []
        for place in places:
            async with follow(stranger, place) as socket:
                endings.append((await socket.read(), await socket.closed()))
        assert endings[0] == endings[1] and endings[0][1] == 4404

    player = party.members[0]
    page = await stranger.request("GET", match.replace("matches", "/m"))
    assert page.status_code == 200 and player.name not in page.text
    await reading(player, f"players/{player.id}", lambda profile: profile["statistics"])
    assert (await ann.get(f"players/{player.id}"))["statistics"] == []
    assert (await ann.get(f"players/{player.id}/matches"))["matches"] == []
    assert path.split("/")[1] not in json.dumps(await ann.get("tournaments"))


async def test_the_key_shows_a_spectator_s_view_whoever_sends_it_and_never_writes(stack, stranger):
    party = await new_party(stranger)
    player, path = party.members[0], await party.lobby()
    match, _ = await party.start(stack, path)
    await player.post(f"{match}/moves", drop(0))
    for client in (stranger, player):
        seen = await client.get(path + party.key)
        assert (seen["match_id"], seen["you"], len(seen["standings"])) == (None, None, 2)
        seen = await client.get(match + party.key)
        assert seen["you"] is None and seen["seats"][0]["hidden"]
        async with follow(client, match, party.key) as socket:
            assert (await socket.next("snapshot"))["match"]["you"] is None
            await socket.socket.send(json.dumps(drop(1)))
            assert (await socket.next("error"))["code"] == "unauthorized"
    for query, you in (("", 0), (party.key, None), ("?spectator=1", None)):
        async with follow(player, path, query) as socket:
            assert (await socket.snapshot())["you"] == you
    assert (await player.get(f"{match}?key=WRONG"))["you"] == 0
    assert await stranger.refused("POST", f"{path}/join{party.key}") == (401, "unauthorized")
    outsider = await stranger.register()
    assert await outsider.refused("POST", f"{path}/join{party.key}") == (404, "unknown_tournament")
    assert not any(party.club["screen_key"] in child.log for child in stack.children)


async def test_a_refused_order_or_tournament_changes_nothing(stranger, ann):
    party = await new_party(stranger, public=True)
    member, path = party.members[0], await party.lobby(players=party.members[:1])
    before = await stranger.get(party.path), await stranger.get(path)
    make = f"{party.path}/tournaments"
    for client in (member, ann):
        for order in ("start", "cut", "end", "stop-repeat", "again"):
            body = {"round": 1} if order in ("start", "cut") else None
            assert await client.refused("POST", f"{path}/{order}", body) == (403, "not_host")
        assert await client.refused("POST", make, {"rounds": [ROUND]}) == (403, "not_host")
        assert await client.refused("GET", f"{path}/table.csv") == (403, "not_host")
    assert await ann.refused("POST", f"{path}/join") == (403, "not_member")
    assert await ann.refused("POST", f"{path}/reactions", {"emoji": "wow"}) == (403, "not_member")
    for change, code in (
        ({"rounds": []}, "bad_request"),
        ({"rounds": [{"game": "chess"}]}, "unknown_game"),
        ({"starts_at": "2040-01-01T20:00:00", "time_zone": "Mars/Olympus"}, "bad_time_zone"),
        ({"starts_at": "2001-01-01T20:00:00Z"}, "start_in_past"),
    ):
        assert await party.owner.refused("POST", make, {"rounds": [ROUND]} | change) == (400, code)
    for method, tail, body, code in (
        ("POST", "start", {"round": 1}, "too_few_players"),
        ("POST", "again", None, "tournament_not_over"),
        ("GET", "record", None, "seed_secret"),
        ("GET", "calendar.ics", None, "not_scheduled"),
    ):
        assert await party.owner.refused(method, f"{path}/{tail}", body) == (409, code)
    assert (await stranger.get(party.path), await stranger.get(path)) == before


async def test_a_removed_player_drops_out_and_their_sockets_close_at_every_gateway(stack, stranger):
    party = await new_party(stranger, 3)
    finished, _ = await party.evening(stack)
    path, gone = await party.lobby(), elsewhere(stack, party.members[0])
    match, *_ = await party.start(stack, path)
    await reading(gone, "me/matches", lambda page: page["matches"])
    async with (
        follow(gone, party.path) as on_club,
        follow(gone, path) as on_tournament,
        follow(gone, match) as on_match,
        follow(elsewhere(stack, party.members[1]), path) as rival,
    ):
        await party.owner.call("DELETE", party.member(gone))
        assert [await each.closed() for each in (on_club, on_tournament, on_match)] == [4404] * 3
        await rival.snapshot(lambda seen: gone.id not in ids(seen["standings"]))
    assert await gone.refused("POST", f"{match}/moves", drop(0)) == (404, "unknown_match")
    assert (await gone.get("me/matches"))["matches"] == []
    assert gone.id in ids((await party.owner.get(finished))["standings"])

    await party.owner.call("DELETE", f"{party.path}/removed/{gone.id}")
    await party.admit(gone)
    assert (await gone.get("me/matches"))["matches"]


async def test_replacing_the_key_closes_only_the_sockets_that_had_it(stack, stranger):
    party = await new_party(stranger)
    path, screen = await party.lobby(), elsewhere(stack, stranger)
    async with (
        follow(screen, party.path, party.key) as on_club,
        follow(screen, path, party.key) as on_tournament,
        follow(elsewhere(stack, party.members[0]), party.path) as member,
    ):
        key = (await party.owner.post(f"{party.path}/screen-key"))["screen_key"]
        assert [await on_club.closed(), await on_tournament.closed()] == [4404, 4404]
        assert await member.read() == {"type": "changed"}
        await party.lobby(players=[])
        assert await member.read() == {"type": "changed"}
    assert await screen.refused("GET", path + party.key) == (404, "unknown_tournament")
    assert (await screen.get(f"{path}?key={key}"))["status"] == "waiting"


async def test_reactions_reach_every_gateway_until_a_host_turns_them_off(stack, stranger):
    party = await new_party(stranger)
    path, fan = await party.lobby(), party.members[0]
    async with (
        follow(stranger, path, party.key) as near,
        follow(elsewhere(stack, stranger), path, party.key) as far,
    ):
        await near.snapshot(), await far.snapshot()
        assert (
            await fan.request("POST", f"{path}/reactions", {"emoji": "fire"})
        ).status_code == 204
        for screen in (near, far):
            assert (await screen.next("reactions"))["counts"] == {"fire": 1}
    assert await fan.refused("POST", f"{path}/reactions", {"emoji": "hi"}) == (400, "bad_request")
    await party.owner.call("PATCH", party.path, {"reactions": False})
    assert await fan.refused("POST", f"{path}/reactions", {"emoji": "wow"}) == (
        403,
        "reactions_off",
    )


async def test_a_hidden_name_shows_only_to_hosts_even_after_its_player_leaves(stack, stranger):
    party = await new_party(stranger)
    rude, other = party.members
    await rude.call("PATCH", "me", {"name": "=Rude(1)"})
    path, _ = await party.evening(stack)
    async with follow(elsewhere(stack, stranger), path, party.key) as screen:
        assert names((await screen.snapshot())["standings"])[rude.id] == "=Rude(1)"
        listed = await party.owner.call("PATCH", party.member(rude), {"name_hidden": True})
        seen = await screen.snapshot(lambda seen: seen["standings"][0]["name_hidden"])
    assert names(seen["standings"]) == {rude.id: "Player 2", other.id: other.name}
    assert names(listed["members"])[rude.id] == "=Rude(1)"

    tables = [f"{party.path}/{tail}" for tail in ("season", "tournaments", "members")]
    for place in (path, f"{path}/rounds/1", f"{path}/record", *tables):
        seen = await reading(other, place, lambda seen: rude.id in json.dumps(seen))
        assert "Player 2" in json.dumps(seen) and "Rude" not in json.dumps(seen), place
    heads, first, _ = cells(await party.owner.request("GET", f"{path}/table.csv"))
    assert heads == ["rank", "name", "points", "rounds_won", "round_1_score", "round_1_points"]
    assert first[:3] == ["1", "'=Rude(1)", "100"]
    season = cells(await party.owner.request("GET", f"{party.path}/season.csv"))
    assert ["1", "'=Rude(1)", "100", "1", "1"] in season

    await rude.call("DELETE", party.member(rude))
    assert names((await other.get(path))["standings"])[rude.id] == "Player 2"
    await party.owner.call("PATCH", party.member(rude), {"name_hidden": False})
    assert names((await other.get(path))["standings"])[rude.id] == "=Rude(1)"


async def test_bans_voids_and_erasures_reach_a_finished_tournament_and_the_season(stack, stranger):
    party = await new_party(stranger, 3)
    banned, erased, voided = party.members
    path, matches = await party.evening(stack)

    async def points():
        standings = (await party.owner.get(path))["standings"]
        return {each["player"]["id"]: each["points"] for each in standings}

    async def season_has(*players):
        wanted = {player.id for player in players}
        await reading(party.owner, f"{party.path}/season", lambda s: {*ids(s["entries"])} == wanted)

    await run_admin(stack, "ban", banned.id)
    assert await points() == {erased.id: 100, voided.id: 100}
    await season_has(erased, voided)
    await run_admin(stack, "unban", banned.id)
    await season_has(banned, erased, voided)

    exported = await erased.get("me/export")
    assert [(club["name"], club["role"]) for club in exported["clubs"]] == [
        ("Quiz Night", "member")
    ]
    assert [f"tournaments/{each['id']}" for each in exported["tournaments"]] == [path]
    assert exported["statistics"]
    await erased.call("DELETE", "me")
    assert names((await party.owner.get(path))["standings"])[erased.id] == "Former player"
    await season_has(banned, voided)

    await run_admin(stack, "void", matches[2].split("/")[1])
    assert await points() == {banned.id: 100, erased.id: 100, voided.id: 0}
    await run_admin(stack, "ban", banned.id)
    await run_admin(stack, "void-round", path.split("/")[1], "1")
    await run_admin(stack, "unban", banned.id)
    assert await points() == {banned.id: 0, erased.id: 0, voided.id: 0}
    with pytest.raises(Refusal, match="Give a round"):
        await run_admin(stack, "void-round", path.split("/")[1], "13")


async def test_a_record_verifies_and_again_enters_those_who_are_still_here(
    stack, stranger, tmp_path
):
    party = await new_party(stranger, 4)
    stays, leaves_club, sits_out, stays_too = party.members
    path = await party.lobby(rounds=3, break_s=600)
    await party.finish(path, await party.start(stack, path), drops=6)
    await sits_out.post(f"{path}/leave")
    await party.finish(path, await party.start(stack, path, 2))
    await party.owner.post(f"{path}/end")
    await leaves_club.call("DELETE", party.member(leaves_club))

    record = await stranger.get(f"{path}/record{party.key}")
    assert [len(played["matches"]) for played in record["rounds"]] == [4, 3]
    (tmp_path / "record.json").write_text(json.dumps(record))
    main(["verify", str(tmp_path / "record.json")])  # It exits if it finds a fault.
    crowd = await asyncio.gather(*(stays.request("GET", f"{path}/record") for _ in range(30)))
    served = [reply.json() for reply in crowd if reply.status_code != 503]
    assert len(served) >= limits.MAX_RECORDS_WAITING and served == [record] * len(served)

    again = await party.owner.post(f"{path}/again")
    assert (again["status"], len(again["rounds"]), again["break_s"]) == ("waiting", 3, 600)
    assert ids(again["standings"]) == [stays.id, stays_too.id]
    assert (await party.owner.post(f"{path}/again"))["id"] == again["id"]
    await party.owner.call("DELETE", party.member(stays))
    assert ids((await party.owner.get(f"tournaments/{again['id']}"))["standings"]) == [stays_too.id]


async def test_a_new_season_starts_empty_and_the_old_one_stands(stack, stranger):
    party = await new_party(stranger)
    await party.evening(stack)
    season = f"{party.path}/season"
    first = await reading(party.owner, season, lambda seen: seen["entries"])
    assert (await party.owner.post(season))["season"] == 2
    await party.members[0].call("DELETE", party.member(party.members[0]))
    assert (await party.owner.get(season))["entries"] == []
    past = await stranger.get(f"{season}{party.key}&season=1")
    assert (past["entries"], past["seasons"]) == (first["entries"], 2) and past["ended_at"]
    assert await party.owner.refused("GET", f"{season}?season=3") == (404, "unknown_season")


async def test_a_calendar_file_repeats_by_the_wall_clock_and_keeps_the_code_from_a_key(stranger):
    party = await new_party(stranger, 0, name="Quiz; Night, 2")
    when = {"starts_at": "2031-03-20T20:00:00", "time_zone": "Europe/London", "repeat": "weekly"}
    path = f"{await party.lobby(**when)}/calendar.ics"
    files = [
        await party.owner.request("GET", path),
        await stranger.request("GET", path + party.key),
    ]
    assert files[0].headers["content-type"].startswith("text/calendar")
    calendars = [icalendar.Calendar.from_ical(each.content) for each in files]
    own, screens = (calendar.walk("VEVENT")[0] for calendar in calendars)
    assert own["dtstart"].dt == dt.datetime(2031, 3, 20, 20, tzinfo=ZoneInfo("Europe/London"))
    assert own["dtstart"].params["TZID"] == calendars[0].walk("VTIMEZONE")[0]["tzid"]
    assert (own["rrule"]["freq"], own["summary"]) == (["WEEKLY"], "Wordrace: Quiz; Night, 2")
    assert own["uid"] == screens["uid"]
    assert own["url"] == f"{stranger.url}/c/{party.club['code']}"
    assert party.club["code"] not in screens["url"] + screens["description"]


async def test_a_public_club_s_tournament_is_listed_until_its_last_member_goes(stack, stranger):
    party = await new_party(stranger, 0, public=True, name="Open House")
    path = await party.lobby(starts_at="2031-03-20T20:00:00Z", repeat="daily")

    def listed(page):
        return [t["club_name"] for t in page["tournaments"] if t["club_id"] == party.club["id"]]

    assert listed(await reading(stranger, "tournaments", listed)) == ["Open House"]
    await party.owner.call("DELETE", party.member(party.owner))
    assert listed(await stranger.get("tournaments")) == []
    await reading(Client(stack.url), path, lambda seen: seen["status"] == "cancelled")


async def test_a_moderator_can_read_a_private_club_and_each_reading_is_listed(stack, stranger):
    party = await new_party(stranger)
    path, _ = await party.evening(stack)
    await reading(party.owner, f"{party.path}/tournaments", lambda page: page["tournaments"])
    await run_admin(stack, "club", party.club["code"].lower(), "--by", "First Reader")
    await run_admin(stack, "rename-club", party.club["id"], "Renamed")
    said = await run_admin(stack, "club", party.club["id"])
    assert said.startswith("Renamed") and "First Reader" in said
    assert f"Standings of {path.split('/')[1]}" in said and "finished, round 1 of 1" in said
    assert f"100 points  {party.members[0].id}  {party.members[0].name}" in said
    assert len(said.partition("latest first:\n")[2].splitlines()) == 2
    with pytest.raises(Refusal, match="No club"):
        await run_admin(stack, "club", "ZZZZZZ")
