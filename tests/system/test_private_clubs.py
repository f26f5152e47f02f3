"""To an outsider, a private club is no different from one that doesn't exist, by any route."""

import asyncio
import contextlib
import json

import pytest

from tests.gateway.clients import Client
from tests.gateway.evenings import new_party
from tests.gateway.host import run_admin
from tests.support.stack import Stack
from tests.system.private_club import NAME, private_club, public_view
from tests.system.surface import IDS, SOCKET, Reader, ask_all
from wordrace.local.blocking import blocking
from wordrace_shared.contracts.ids import new_id, round_id

OUTSIDERS = [
    "a stranger",
    "another club's owner with its key",
    "one who left",
    "one who was removed",
    "one who was banned",
    "the key that was replaced",
    "the code in place of a key",
]


@pytest.fixture(scope="module")
def stack(shared_postgres):
    with Stack(postgres=shared_postgres, gateways=2) as running:
        yield running


@pytest.fixture(scope="module")
def club(stack):
    return blocking(private_club(stack))


def blind(reply, ids):
    """A page repeats its own address, which tells its reader nothing."""
    text = reply.text
    for each in ids:
        text = text.replace(f"/{each}", "/ID").replace(f"/{each.lower()}", "/ID")
    headers = {name: value for name, value in reply.headers.items() if name != "content-length"}
    return reply._replace(text=text, headers=headers)


def check_free_of(secrets, replies):
    for (route, path), reply in replies.items():
        shown = [each for each in secrets if each in reply.text + json.dumps(reply.headers)]
        assert not shown, f"{route.method} {path} shows {shown}"


async def check_like_nothing(club, reader, routes):
    real = club.real | {"match_id": club.real["match_id"] + club.own_matches.get(reader.label, [])}
    unreal = club.unreal | {"anything": [round_id(new_id())]}
    ids = [*club.ids, *unreal["anything"]]
    nothing = {
        route: reply for (route, _), reply in (await ask_all(reader, routes, unreal)).items()
    }
    for (route, path), reply in (await ask_all(reader, routes, real)).items():
        where = f"{route.method} {path}"
        assert blind(reply, ids) == blind(nothing[route], ids), f"{where} shows that it exists"
        # Any other refusal would mean that the request was too ill formed to prove anything.
        assert route.is_page or reply.status in (401, 403, 404, 4404), (where, reply)


@pytest.mark.parametrize("who", OUTSIDERS)
async def test_an_outsider_is_answered_as_if_nothing_of_the_club_existed(club, who):
    before = await club.as_it_stands()
    await check_like_nothing(club, club.outsiders[who], club.addressed)
    assert await club.as_it_stands() == before, "an outsider's write shows"


async def test_no_list_page_or_log_holds_the_club_s_name_code_key_or_ids(stack, club):
    made = club.party.club
    words = [NAME, made["code"], made["screen_key"]]
    lists = [
        r for r in club.routes if r.reads and r not in club.addressed and "code" not in r.names
    ]
    for who in OUTSIDERS:
        replies = await ask_all(club.outsiders[who], lists, club.real)
        if who in club.own_matches:
            # An export has all that is kept about its player, such as where they played. A banned
            # player is still a member, so theirs has the club's name.
            export = next(asked for asked in replies if asked[1].endswith("/me/export"))
            others = [*club.real["match_id"], *club.real["player_id"]]
            check_free_of(words["banned" in who :] + others, {export: replies.pop(export)})
        check_free_of([*words, *club.ids], replies)
    for child in stack.children:
        assert not [each for each in words if each in child.log], f"{child.name}'s log shows them"


async def test_playing_in_a_private_club_changes_nothing_that_the_public_can_read(club):
    stranger = club.outsiders["a stranger"].client
    after = await public_view(stranger, club.routes, club.party.members[:3])
    changed = {path: text for path, text in after.items() if text != club.public_before[path]}
    assert not changed, f"the public view shows {changed}"


async def test_the_screen_key_reads_what_a_member_does_and_never_yields_the_code(club):
    made, owner = club.party.club, club.party.owner
    reads = [route for route in club.addressed if route.reads and not route.needs_sign_in]
    by_member = await ask_all(Reader("a member", club.party.members[1]), reads, club.real)
    for route in reads:
        statuses = {reply.status for (each, _), reply in by_member.items() if each == route}
        assert statuses & {200, 101}, f"no member can read {route.template}, so it goes untested"

    # In the owner's own browser, a screen must still not show the way in.
    for reader in (club.screen, club.screen._replace(client=owner)):
        by_key = await ask_all(reader, reads, club.real)
        assert {asked: reply.status for asked, reply in by_key.items()} == {
            asked: reply.status for asked, reply in by_member.items()
        }
        check_free_of([made["code"], club.old_code, made["screen_key"]], by_key)


async def test_the_screen_key_never_writes(club):
    before = await club.as_it_stands()
    guarded = [route for route in club.addressed if route.needs_sign_in or not route.reads]
    signed_in = club.outsiders["another club's owner with its key"].client
    for client in (club.screen.client, signed_in):
        await check_like_nothing(club, club.screen._replace(client=client), guarded)

    # With the key, even the seat's own player is a spectator.
    own = club.screen._replace(client=club.party.members[0])
    async with own.follow(f"matches/{club.real['match_id'][1]}") as follower:
        assert (await follower.next("snapshot"))["match"]["you"] is None, "the key shows a seat"
        await follower.socket.send(json.dumps({"n": 0, "type": "done"}))
        assert (await follower.read())["type"] == "error"
    assert await club.as_it_stands() == before, "a write by the key shows"


async def test_a_code_alone_gives_only_the_name_and_the_size(club):
    made, party = club.party.club, club.party
    routes = [route for route in club.routes if "code" in route.names or route.is_page]
    people = [party.owner, *party.members]
    secrets = [*club.ids, made["screen_key"], *(p.id for p in people), *(p.name for p in people)]

    def by(code):
        return {"code": [code], "anything": [code]}

    for who in OUTSIDERS:
        reader = club.outsiders[who]
        check_free_of(secrets, await ask_all(reader, routes, by(made["code"])))
        seen = await reader.client.get(f"club-codes/{made['code']}{reader.query()}")
        given = {name: value for name, value in seen.items() if value is not None}
        assert given == {"name": NAME, "members": 4}, f"the code shows {given}"

    codes = (club.old_code, "222222")
    old, wrong = [await ask_all(club.outsiders["a stranger"], routes, by(code)) for code in codes]
    assert [blind(each, codes) for each in old.values()] == [
        blind(each, codes) for each in wrong.values()
    ]


@pytest.mark.parametrize("how", ["leaves", "is removed", "is banned", "is erased", "loses the key"])
async def test_every_socket_closes_when_its_reader_loses_the_right_to_it(stack, club, how):
    party = await new_party(Client(stack.urls[0]))
    path = await party.lobby()
    await party.owner.post(f"{path}/start", {"round": 1})
    ann = party.members[0]
    values = {"club_id": [party.club["id"]], "tournament_id": [path.rpartition("/")[2]]}
    values["match_id"] = [(await each.get(path))["match_id"] for each in party.members]
    reader = Reader("ann", ann.at(stack.urls[-1]))
    if how == "loses the key":
        reader = Reader("a screen", Client(stack.urls[-1]), party.club["screen_key"])
    actions = {
        "leaves": lambda: ann.call("DELETE", party.member(ann)),
        "is removed": lambda: party.owner.call("DELETE", party.member(ann)),
        "is banned": lambda: run_admin(stack, "ban", ann.id),
        "is erased": lambda: ann.call("DELETE", "me"),
        "loses the key": lambda: party.owner.post(f"{party.path}/screen-key"),
    }
    sockets = [r for r in club.routes if r.method == SOCKET and IDS & set(r.names)]

    async with contextlib.AsyncExitStack() as held:
        followers = [
            await held.enter_async_context(reader.follow(each))
            for route in sockets
            for each in route.paths(values)
        ]
        assert all([await follower.is_open() for follower in followers])
        await actions[how]()
        codes = await asyncio.gather(*(follower.closed() for follower in followers))
    assert set(codes) <= {4404, {"is banned": 4403, "is erased": 4401}.get(how)}
