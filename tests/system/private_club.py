"""A private club with a past, a present and a future, and everyone who has no right to it."""

import asyncio
import datetime as dt
import re
from dataclasses import dataclass

from tests.gateway.clients import Client, drop, until
from tests.gateway.evenings import Party, reading
from tests.gateway.host import run_admin
from tests.system.surface import IDS, Reader, all_routes, ask_all
from wordrace_shared.contracts.ids import new_id, round_id

NAME = "Hushed Nightjars"  # No guest's name is a part of it.
LONG_ROUND = {"game": "suit_spell", "clock_s": 900}
LEVEL = {"game": ["unsaid"], "level": ["easy"], "mode": ["challenge"], "number": [1]}


@dataclass
class PrivateClub:
    party: Party
    routes: list
    # For each parameter of a route, the club's own values, and one that names nothing.
    real: dict
    unreal: dict
    outsiders: dict
    # The matches that each of those who have gone played in the club, by their label.
    own_matches: dict
    old_code: str
    # What the public could read of the members before they had a club.
    public_before: dict

    @property
    def ids(self):
        return [each for name in IDS for each in self.real[name]]

    @property
    def addressed(self):
        """The routes, sockets and pages that take an id of the club or of anything in it."""
        return [route for route in self.routes if IDS & set(route.names) or route.is_page]

    @property
    def screen(self):
        return Reader(
            "the screen", self.outsiders["a stranger"].client, self.party.club["screen_key"]
        )

    async def as_it_stands(self):
        """All that a write could change."""
        owner, path = self.party.owner, self.party.path
        seen = [await owner.get(each) for each in (path, f"{path}/members")]
        for kind, name in (("tournaments", "tournament_id"), ("matches", "match_id")):
            seen += [(await owner.get(f"{kind}/{each}"))["version"] for each in self.real[name]]
        return seen


async def public_view(stranger, routes, members):
    """Every list, board, profile and head-to-head that needs no sign-in and no id of a club."""
    people = [each.id for each in members]
    values = LEVEL | {"mode": ["challenge", "daily"], "player_id": people, "rival_id": people[:1]}
    wanted = [
        route
        for route in routes
        if route.method == "GET"
        and route.template.startswith("/api/")
        and not (IDS | {"code"}) & set(route.names)
        and route.template != "/api/v1/guest-name"  # It is drawn at random.
    ]
    replies = await ask_all(Reader("a stranger", stranger), wanted, values)
    return {path: re.sub(r'"now":"[^"]+"', "", reply.text) for (_, path), reply in replies.items()}


def _id_in(path):
    return path.rpartition("/")[2]


async def _play_daily(player):
    path = f"matches/{(await player.post('matches', {'game': 'unsaid', 'mode': 'daily'}))['id']}"
    await player.post(f"{path}/moves", drop(0))
    await player.post(f"{path}/moves", {"n": 1, "type": "resign"})
    await reading(player, "leaderboards/unsaid/daily/easy", lambda seen: seen["entries"])


async def private_club(stack):
    near, far = Client(stack.urls[0]), Client(stack.urls[-1])
    routes = await all_routes(near)
    owner, ann, bob, left, removed, banned, rival = [await near.register() for _ in range(7)]
    await _play_daily(ann)
    public_before = await public_view(far, routes, [ann, bob, left])

    first = await owner.post("clubs", {"name": NAME})
    party = Party(first, owner, [ann, bob, left, removed, banned])
    for player in party.members:
        await party.admit(player)
    past, past_matches = await party.evening(stack)
    tomorrow = stack.now() + dt.timedelta(days=1)
    future = await party.lobby(starts_at=tomorrow.isoformat(), repeat="weekly")
    made = await owner.post(f"{party.path}/tournaments", {"rounds": [LONG_ROUND] * 2})
    present = f"tournaments/{made['id']}"
    for player in party.members:
        await player.post(f"{present}/join")
    matches = await party.start(stack, present)
    for player in party.members:
        await reading(player, f"players/{player.id}", _has_raced)
    await reading(owner, f"{party.path}/season", lambda seen: seen["entries"])

    # The far gateway has let each of them in, and must not go on doing so from memory.
    gone = {"one who left": left, "one who was removed": removed, "one who was banned": banned}
    outsiders = [Reader(label, player.at(far.url)) for label, player in gone.items()]
    outsiders.append(Reader("the key that was replaced", far, first["screen_key"]))
    for reader in outsiders:
        await reader.client.get(present + reader.query())
    await left.call("DELETE", party.member(left))
    await owner.call("DELETE", party.member(removed))
    await run_admin(stack, "ban", banned.id)
    await owner.post(f"{party.path}/code")
    party.club = await owner.post(f"{party.path}/screen-key")
    await asyncio.gather(*(_shut_out(reader, present) for reader in outsiders))
    await _settled(owner, present, matches[2:])

    other = await rival.post("clubs", {"name": "Other Club"})
    outsiders += [
        Reader("a stranger", far),
        Reader("another club's owner with its key", rival, other["screen_key"]),
        Reader("the code in place of a key", near, party.club["code"]),
    ]
    common = LEVEL | {"player_id": [ann.id], "rival_id": [bob.id]}
    real = common | {
        "club_id": [first["id"]],
        "tournament_id": [_id_in(each) for each in (past, present, future)],
        "match_id": [_id_in(each) for each in (past_matches[0], matches[0])],
    }
    real["anything"] = [first["id"], _id_in(past), _id_in(past_matches[0])]
    unreal = common | {"club_id": [new_id()], "tournament_id": [new_id()]}
    unreal["match_id"] = [round_id(new_id())]
    own = zip(gone, past_matches[2:], matches[2:], strict=True)
    own_matches = {label: [_id_in(each) for each in paths] for label, *paths in own}
    by_label = {reader.label: reader for reader in outsiders}
    return PrivateClub(
        party, routes, real, unreal, by_label, own_matches, first["code"], public_before
    )


def _has_raced(profile):
    return any(each["mode"] == "challenge" and each["played"] for each in profile["statistics"])


async def _shut_out(reader, path):
    async def refused():
        return (await reader.client.request("GET", path + reader.query())).is_error

    try:
        await until(refused)
    except TimeoutError:
        raise AssertionError(f"{path} still shows to {reader.label}") from None


async def _settled(owner, tournament, ended_matches):
    await reading(owner, tournament, lambda seen: len(seen["standings"]) == 2)
    for path in ended_matches:
        await reading(owner, path, lambda seen: seen["status"] == "cancelled")
