"""Seeded games of every kind, with every frame, reply and error judged as each viewer got it."""

import asyncio
import contextlib
import copy
import hashlib
import itertools
import json
import random
import re

import pytest

from tests.gateway.clients import Client, drop, playing
from tests.rules.newest import LISTS
from tests.support.stack import Stack
from tests.system.sight import IN_VIEW, check_claims, check_sight

WORDS = LISTS.valid
TURNS = {"unsaid": 24, "suit_spell": 7}
BOARD_FIELDS = re.compile(r'"(columns|queue|said|deal|plays|best_play)"')


@pytest.fixture(scope="module")
def stack(shared_postgres):
    with Stack(postgres=shared_postgres) as running:
        yield running


class Audit:
    """One match. After each action, every viewer's socket is read up to date and judged."""

    def __init__(self, match_id, sockets):
        self.match_id, self.path, self.sockets = match_id, f"matches/{match_id}", sockets
        self.players, self.watchers = [], {}
        self.texts, self.views, self.claims, self.truth = [], [], [], []

    async def watch(self, client):
        self.watchers[client] = await self.sockets.enter_async_context(client.watch(self.match_id))
        self.views.append(copy.deepcopy(self.watchers[client].match))

    async def ask(self, client, method, path, body=None):
        response = await client.request(method, path, body)
        assert response.status_code < 500, response.text
        self.texts.append(response.text)
        if response.is_error:
            self.note_error(response.json())
        elif response.text.startswith(f'{{"id":"{self.match_id}"'):
            self.views.append(response.json())
        return response

    def note_error(self, error):
        assert not re.search(r"\b(?!A\b|POST\b)[A-Z]+\b", error["detail"]), error

    async def read(self, watcher):
        frame = await watcher.read()
        self.texts.append(json.dumps(frame))
        self.views.append(copy.deepcopy(watcher.match))
        return frame

    async def move(self, client, move, *, by_socket):
        if not by_socket:
            await self.ask(client, "POST", f"{self.path}/moves", move)
            return
        watcher = self.watchers[client]
        await watcher.send(move)
        while (frame := await self.read(watcher))["type"] not in ("ack", "error"):
            pass
        if frame["type"] == "error":
            self.note_error(frame)

    async def judge(self):
        latest = {}
        for client, watcher in self.watchers.items():
            wanted = latest[client] = (await self.ask(client, "GET", self.path)).json()
            while watcher.match["version"] < wanted["version"]:
                await self.read(watcher)
            assert watcher.match == wanted
        self.truth = [latest[player]["seats"][n] for n, player in enumerate(self.players)]
        views, self.views = self.views, []
        for view in views:
            self.claims += check_sight(view, self.truth)

    async def try_everything_else(self, stranger):
        game, owner = self.watchers[stranger].match["game"], self.players[0].id
        for client in self.watchers:
            for route in ("record", "replay"):
                assert (await self.ask(client, "GET", f"{self.path}/{route}")).status_code == 409
            if client not in self.players:
                assert (await self.ask(client, "GET", f"{self.path}/preview?cards=0,1,2")).is_error
                await self.move(client, {"n": 0, "type": "hint"}, by_socket=True)
            for action in ("start", "rematch"):
                await self.ask(client, "POST", f"{self.path}/{action}")
            for path in ("me/matches", "me/export", "live", f"players/{owner}/matches"):
                assert not BOARD_FIELDS.search((await self.ask(client, "GET", path)).text)
        level = "easy" if game == "unsaid" else "standard"
        for path in ("today", f"/m/{self.match_id}", f"leaderboards/{game}/daily/{level}"):
            assert not BOARD_FIELDS.search((await self.ask(stranger, "GET", path)).text)
        await self.judge()


def unsaid_move(chance, seat, _match):
    n = seat["moves"]
    odd = [
        {"n": n, "type": "hold"},
        {"n": n, "type": "hint"},
        drop(n) | {"held": True},
        drop(n + 1),
    ]
    return chance.choice(odd) if chance.random() < 0.25 else drop(n)


def suit_spell_move(chance, seat, match):
    n = seat["moves"]
    if chance.random() < 0.3:
        return {"n": n, "type": "hint", "hint": chance.choice(["vowels", "max_score"])}
    spelt = [
        cards
        for size in (3, 4)
        for cards in itertools.permutations(range(7), size)
        if "".join(match["deal"][card]["letter"] for card in cards) in WORDS
    ]
    return {"n": n, "type": "play", "cards": chance.choice([*spelt, (0, 0, 1)])}


async def play(audit, chance, turns, weights):
    """The last seat is slow and stays unfinished, so that the match goes on."""
    for _ in range(turns):
        number = chance.choices(range(len(weights)), weights)[0]
        player, seat = audit.players[number], audit.truth[number]
        match = audit.watchers[player].match
        if seat.get("plays_left") != 1 or number < len(weights) - 1:
            choose = unsaid_move if match["game"] == "unsaid" else suit_spell_move
            await audit.move(player, choose(chance, seat, match), by_socket=chance.random() < 0.7)
            await audit.judge()


def last_move(game, seat):
    return {"n": seat["moves"], "type": "resign" if game == "unsaid" else "done"}


KINDS = ["live", "anytime", "rated", "daily", "endless"]


@pytest.mark.parametrize(
    ("game", "kind"), [*(("unsaid", k) for k in KINDS), *(("suit_spell", k) for k in KINDS[:-1])]
)
async def test_no_viewer_is_sent_a_secret_and_frames_fold_to_what_get_gives(stack, game, kind):
    chance, stranger = random.Random(f"{game} {kind}"), Client(stack.url)
    ann, bob, cy, late = await asyncio.gather(*(stranger.register() for _ in range(4)))
    rivals = {"live": [bob, cy], "anytime": [bob, cy], "rated": [bob]}.get(kind, [])
    if kind == "rated":
        made = await ann.post("quick-match", {"game": game})
    elif rivals:
        terms = {"mode": "challenge", "pace": kind, "seats": 3, "listed": True}
        made = await ann.post("matches", {"game": game} | terms)
    else:
        made = await ann.post("matches", {"game": game, "mode": kind})

    async with contextlib.AsyncExitStack() as sockets:
        audit = Audit(made["id"], sockets)
        audit.players.append(ann)
        audit.views.append(made)
        for client in (ann, stranger, *rivals):
            await audit.watch(client)
        await audit.judge()
        for rival in rivals:
            if kind == "anytime":
                await play(audit, chance, TURNS[game] // 3, [3, 1][: len(audit.players)])
            if kind == "rated":
                await audit.ask(rival, "POST", "quick-match", {"game": game})
            else:
                await audit.ask(rival, "POST", f"{audit.path}/join")
            audit.players.append(rival)
            if kind == "anytime" or rival is not rivals[-1]:
                await audit.judge()
        while not playing(audit.watchers[ann].match):
            stack.skip_countdown()
            await audit.read(audit.watchers[ann])
        await audit.judge()

        weights = [6, 2, 1][: len(audit.players)]
        await play(audit, chance, TURNS[game], weights)
        await audit.watch(late)
        await audit.try_everything_else(stranger)
        for number, player in enumerate(audit.players[:-1]):
            await audit.move(player, last_move(game, audit.truth[number]), by_socket=True)
            await audit.judge()
            await play(audit, chance, 3, [0] * (number + 1) + weights[number + 1 :])

        await audit.players[-1].post(f"{audit.path}/moves", last_move(game, audit.truth[-1]))
        if kind == "daily":
            await audit.judge()
            stack.advance(2 * 24 * 3600)
        for client, watcher in audit.watchers.items():
            await watcher.until(lambda match: match["seed"])
            await watcher.catch_up(client)

    seed = audit.watchers[stranger].match["seed"]
    assert hashlib.sha256(seed.encode()).hexdigest() == made["commitment"]
    for text in (*audit.texts, *(child.log for child in stack.children)):
        assert seed not in text
    if game == "unsaid":
        check_claims(audit.claims, seed)
        # A lucky board clears at every third drop, so only two tiles are sure to have lain on it.
        assert any(len(tiles) >= IN_VIEW + 2 and "?" not in tiles for tiles, _ in audit.claims)
