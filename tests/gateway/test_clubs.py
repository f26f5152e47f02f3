"""Clubs: codes, roles, succession, bounds and tables."""

import asyncio
import datetime as dt

import asyncpg
import pytest

from tests.gateway.clients import drop, until
from tests.gateway.evenings import ids, names, new_party, reading
from tests.gateway.host import run_admin
from wordrace_gateway import limits
from wordrace_gateway.clubs import codes
from wordrace_gateway.clubs.spreadsheets import as_csv


@pytest.fixture
async def database(stack):
    settings = {"search_path": "gateway"}
    connection = await asyncpg.connect(stack.database_url, server_settings=settings)
    yield connection
    await connection.close()


async def add_players(database, prefix, count):
    """Far quicker than registering them. Their ids are the prefix and a number from 1."""
    await database.execute(
        """INSERT INTO players (id, name, bot, created_ms)
           SELECT $1::text || n, 'Extra', false, 0 FROM generate_series(1, $2) n""",
        *(prefix, count),
    )


@pytest.mark.parametrize(
    "typed",
    [
        "abc-def",
        " ABC DEF\n",
        "abc\N{EN DASH}def",
        "abc\N{MINUS SIGN}\N{NO-BREAK SPACE}def\N{ZERO WIDTH SPACE}",
        "\N{FULLWIDTH LATIN CAPITAL LETTER A}bcdef",
        "https://example.org/c/ABCDEF",
        "example.org/c/abc%20def/screen?key=X#top",
    ],
)
def test_case_spaces_dashes_and_a_link_around_a_code_do_not_count(typed):
    assert codes.code_in(typed) == "ABCDEF"


def test_a_code_has_no_look_alikes():
    assert not set("0O1IL") & set("".join(codes.new_code() for _ in range(200)))
    assert [codes.code_in(typed) for typed in ("", "ABCDE", "ABCDE0", "ABCDE\0")] == [None] * 4


@pytest.mark.parametrize("start", [*"=+-@\t\r", "\uff1d", "\uff0b", "\uff0d", "\uff20", " ="])
def test_no_name_becomes_a_formula(start):
    lines = as_csv(["name", "score"], [(f"{start}A1", -1), (f"Ann;{start}A1", None)])
    text = lines.decode("utf-8-sig").replace('"', "")
    assert text == f"name,score\r\n'{start}A1,-1\r\nAnn;'{start}A1,\r\n"


async def test_each_reader_sees_only_their_part_of_a_club(stranger, ann):
    party = await new_party(stranger, 1)
    code, key = party.club["code"], party.club["screen_key"]

    async def seen(client, query=""):
        club = await client.get(party.path + query)
        return club["role"], club["code"], club["screen_key"]

    assert await seen(party.owner) == ("owner", code, key)
    assert await seen(party.members[0]) == ("member", code, None)
    for client in (stranger, party.owner):
        assert await seen(client, f"?key={key[:8].lower()}-{key[8:]}") == (None, None, None)
    for query in ("", "?key=", "?key=WRONG", f"?key={code}", "?key=%00%FF%E2%80%93"):
        assert await ann.refused("GET", party.path + query) == (404, "unknown_club")
    shown = {"id": None, "name": "Quiz Night", "members": 2, "role": None}
    assert await ann.get(f"club-codes/{code.lower()}") == shown
    assert (await party.owner.get(f"club-codes/{code}"))["id"] == party.club["id"]
    assert "<svg" in (await stranger.request("GET", f"club-codes/{code}/qr.svg")).text
    assert "Quiz Night" in (await stranger.request("GET", f"/c/{code}")).text
    assert "Quiz Night" not in (await stranger.request("GET", f"/c/{party.club['id']}")).text

    party = await new_party(stranger, 0, public=True)
    assert await seen(stranger) == (None, party.club["code"], None)
    assert await seen(stranger, party.key) == (None, None, None)
    assert await ann.refused("DELETE", party.member(ann)) == (403, "not_member")


async def test_a_club_s_name_follows_the_rules_for_names_but_is_not_unique_or_logged(stack, ann):
    made = [
        await ann.post("clubs", {"name": name}) for name in ("Wordrace", " Zebra  Den", "Zebra Den")
    ]
    assert [club["name"] for club in made] == ["Wordrace", "Zebra Den", "Zebra Den"]
    for name in ("", "x" * 33, "a\0b", "!!!"):
        assert await ann.refused("POST", "clubs", {"name": name}) == (400, "bad_name")
        path = f"clubs/{made[0]['id']}"
        assert await ann.refused("PATCH", path, {"name": name, "closed": True}) == (400, "bad_name")
    assert (await ann.get("me/clubs"))["clubs"] == made[::-1]
    assert not any("Zebra Den" in child.log for child in stack.children)


async def test_only_a_right_code_to_an_open_club_lets_a_newcomer_in(stranger, ann):
    party = await new_party(stranger, 1)
    join, member = {"code": party.club["code"]}, party.members[0]
    for wrong in ("", "222222", "\0", party.club["id"], party.club["screen_key"]):
        assert await ann.refused("POST", "clubs/join", {"code": wrong}) == (404, "unknown_club")
    await party.owner.call("PATCH", party.path, {"closed": True})
    assert await ann.refused("POST", "clubs/join", join) == (403, "club_closed")
    assert (await party.admit(member))["members"] == 2
    await party.owner.call("PATCH", party.path, {"closed": False})
    party.club = await party.owner.post(f"{party.path}/code")
    assert await ann.refused("POST", "clubs/join", join) == (404, "unknown_club")
    assert (await party.admit(ann))["members"] == 3


async def test_one_who_left_can_come_back_and_one_who_was_removed_must_be_allowed(stranger):
    party = await new_party(stranger)
    left, removed = party.members
    await left.call("DELETE", party.member(left))
    for _ in range(2):
        await party.owner.call("DELETE", party.member(removed))
    await party.admit(left)
    join = {"code": party.club["code"]}
    assert await removed.refused("POST", "clubs/join", join) == (403, "removed")
    lists = [await client.get(f"{party.path}/members") for client in (party.owner, left)]
    assert [[player["id"] for player in each["removed"]] for each in lists] == [[removed.id], []]
    assert await left.refused("DELETE", f"{party.path}/removed/{removed.id}") == (403, "not_host")
    await party.owner.call("DELETE", f"{party.path}/removed/{removed.id}")
    assert (await party.admit(removed))["role"] == "member"


async def test_each_role_can_do_only_its_own_part(stranger, ann):
    party = await new_party(stranger, 3)
    owner, (host, other_host, member) = party.owner, party.members
    for each in (host, other_host):
        await owner.call("PATCH", party.member(each), {"role": "host"})
    before = await owner.get(party.path), await owner.get(f"{party.path}/members")
    for client, method, path, body, wanted in (
        (member, "PATCH", party.path, {"closed": True}, (403, "not_host")),
        (member, "POST", f"{party.path}/code", None, (403, "not_host")),
        (member, "POST", f"{party.path}/screen-key", None, (403, "not_host")),
        (member, "POST", f"{party.path}/season", None, (403, "not_host")),
        (member, "GET", f"{party.path}/season.csv", None, (403, "not_host")),
        (member, "DELETE", party.member(host), None, (403, "not_host")),
        (member, "PATCH", party.member(host), {"name_hidden": True}, (403, "not_host")),
        (host, "PATCH", party.member(member), {"role": "host"}, (403, "not_owner")),
        (host, "DELETE", party.member(other_host), None, (403, "not_owner")),
        (host, "DELETE", party.member(owner), None, (403, "not_owner")),
        (host, "DELETE", party.member(ann), None, (404, "unknown_member")),
        (host, "DELETE", f"{party.path}/members/%00", None, (404, "unknown_member")),
        (owner, "PATCH", party.member(ann), {"role": "owner"}, (404, "unknown_member")),
        (owner, "PATCH", party.member(owner), {"role": "member"}, (409, "owner_needed")),
    ):
        assert await client.refused(method, path, body) == wanted, (method, path)
    assert (await owner.get(party.path), await owner.get(f"{party.path}/members")) == before

    await owner.call("DELETE", party.member(other_host))
    await owner.call("PATCH", party.member(member), {"role": "owner"})
    assert await party.roles(host) == {owner.id: "host", host.id: "host", member.id: "owner"}


async def test_a_club_passes_to_a_host_then_a_member_and_is_erased_with_its_last(
    stack, stranger, database
):
    party = await new_party(stranger, 4)
    banned, oldest, host, newest = party.members
    await party.owner.call("PATCH", party.member(host), {"role": "host"})
    await run_admin(stack, "ban", banned.id)
    await party.owner.call("DELETE", party.member(party.owner))
    assert (await party.roles(newest))[host.id] == "owner"
    await host.call("DELETE", "me")
    assert await party.roles(newest) == {
        banned.id: "member",
        oldest.id: "owner",
        newest.id: "member",
    }
    assert (
        names((await newest.get(f"{party.path}/members"))["members"])[banned.id] == "Former player"
    )

    await asyncio.gather(
        banned.call("DELETE", "me"),
        *(each.call("DELETE", party.member(each)) for each in (oldest, newest)),
    )
    assert await stranger.refused("GET", party.path + party.key) == (404, "unknown_club")
    assert await stranger.refused("GET", f"club-codes/{party.club['code']}") == (
        404,
        "unknown_club",
    )
    query = "SELECT name, code, screen_key FROM clubs WHERE id = $1"
    assert tuple(await database.fetchrow(query, party.club["id"])) == (None, None, None)


async def test_members_who_all_act_at_once_leave_exactly_one_owner(stranger):
    party = await new_party(stranger, 8)
    *going, last = party.members
    path = await party.lobby(players=[])
    requests = [each.request("POST", f"{path}/join") for each in going]
    requests += [party.owner.request("DELETE", party.member(each)) for each in going[:3]]
    requests += [party.owner.request("PATCH", party.member(going[3]), {"role": "owner"})]
    requests += [each.request("DELETE", "me") for each in going[::2]]
    requests += [each.request("DELETE", party.member(each)) for each in (party.owner, *going[1::2])]
    assert max(response.status_code for response in await asyncio.gather(*requests)) < 500
    assert await party.roles(last) == {last.id: "owner"}
    await reading(last, path, lambda tournament: not tournament["standings"])


async def test_a_club_takes_500_members_however_many_ask_at_once(stranger, database):
    party = await new_party(stranger, 0)
    club_id = party.club["id"]
    await add_players(database, club_id, 497)
    await database.execute(
        """INSERT INTO club_members
           SELECT $1, $1::text || n, 'member', n + 1, 0 FROM generate_series(1, 497) n""",
        club_id,
    )
    late, join = [await stranger.register() for _ in range(6)], {"code": party.club["code"]}
    replies = await asyncio.gather(*(each.request("POST", "clubs/join", join) for each in late))
    outcomes = sorted(reply.json().get("role") or reply.json()["code"] for reply in replies)
    assert outcomes == ["club_full"] * 4 + ["member"] * 2
    assert len(await party.roles(party.owner)) == 500
    assert (await party.owner.get(f"{party.path}/daily/unsaid/easy"))["entries"] == []


async def test_a_player_is_in_50_clubs_at_most_however_many_they_make_at_once(stranger, ann):
    made = await asyncio.gather(*(ann.request("POST", "clubs", {"name": "A"}) for _ in range(53)))
    assert sorted(reply.status_code for reply in made) == [201] * 50 + [409] * 3
    join = {"code": (await new_party(stranger, 0)).club["code"]}
    assert await ann.refused("POST", "clubs/join", join) == (409, "too_many_clubs")
    assert len((await ann.get("me/clubs"))["clubs"]) == 50


async def test_a_club_remembers_only_its_latest_removals_and_hidden_names(stranger, database):
    party = await new_party(stranger, 1)
    club_id, most = party.club["id"], limits.MAX_REMOVED
    await add_players(database, club_id, most + 1)
    for table, count in (("club_removals", most), ("club_hidden_names", most + 1)):
        query = f"INSERT INTO {table} SELECT $1, $1::text || n, n FROM generate_series(1, $2) n"
        await database.execute(query, club_id, count)
    await party.owner.call("PATCH", party.member(party.members[0]), {"name_hidden": True})
    await party.owner.call("DELETE", party.member(party.members[0]))
    for table in ("club_removals", "club_hidden_names"):
        rows = await database.fetch(f"SELECT player_id FROM {table} WHERE club_id = $1", club_id)
        kept = {row["player_id"] for row in rows}
        assert party.members[0].id in kept and f"{club_id}2" in kept and f"{club_id}1" not in kept


async def test_today_ranks_the_members_among_themselves(stack, stranger, ann):
    party = await new_party(stranger)
    hidden, shown = party.members
    for player in (hidden, shown, ann):
        match = await player.post("matches", {"game": "unsaid", "mode": "daily", "level": "easy"})
        for move in (drop(0), {"n": 1, "type": "resign"}):
            await player.post(f"matches/{match['id']}/moves", move)
    await party.owner.call("PATCH", party.member(hidden), {"name_hidden": True})
    path = f"{party.path}/daily/unsaid/easy"
    today = await reading(stranger, path + party.key, lambda day: len(day["entries"]) > 1)
    assert names(today["entries"]) == {hidden.id: "Player 2", shown.id: shown.name}
    assert (today["date"], today["replays"]) == (match["date"], False)
    assert hidden.name in (await party.owner.request("GET", f"{path}/table.csv")).text
    earlier = await shown.get(f"{path}?date={stack.now().date() - dt.timedelta(days=3)}")
    assert (ids(earlier["entries"]), earlier["replays"]) == ([], True)
    assert await shown.refused("GET", f"{path}?date=0001-01-01") == (400, "bad_date")
    assert await shown.refused("GET", f"{party.path}/daily/chess/easy") == (404, "unknown_game")


@pytest.mark.parametrize("code", ["club_shut", "reactions_off", "banned"])
async def test_a_bar_that_is_lifted_is_gone_at_a_gateway_that_has_not_been_told(
    stack, stranger, database, code
):
    party = await new_party(stranger, 1)
    fan, club_id = party.members[0], party.club["id"]
    reaction = (f"{await party.lobby()}/reactions", {"emoji": "wow"})
    if code == "club_shut":
        await run_admin(stack, "close-club", club_id)
    elif code == "reactions_off":
        await party.owner.call("PATCH", party.path, {"reactions": False})
    else:
        await run_admin(stack, "ban", fan.id)

    async def is_barred():
        return (await fan.request("POST", *reaction)).is_error

    await until(is_barred)
    assert await fan.refused("POST", *reaction) == (403, code)
    await database.execute("UPDATE clubs SET shut = false, reactions = true WHERE id = $1", club_id)
    await database.execute("UPDATE players SET banned = false WHERE id = $1", fan.id)
    await fan.post(*reaction)
