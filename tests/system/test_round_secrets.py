"""Seeded rounds of a tournament, in which no reader is sent a letter or a column too soon."""

import asyncio
import datetime as dt
import hashlib
import random

import pytest

from tests.gateway.clients import Client
from tests.gateway.evenings import COUNTDOWN_S, Party, reading
from tests.gateway.host import run_admin
from tests.support.stack import Stack
from tests.system.round_audit import RoundAudit
from tests.system.surface import Reader, all_routes
from tests.system.test_secrets import last_move, suit_spell_move
from wordrace_shared.contracts.games import GAMES

CLOCK_S = 900
TURNS = {"unsaid": 12, "suit_spell": 2}
# The slow player never finishes, so the round runs until its clock does.
PACES = {"fast": 8, "early": 5, "voided": 4, "removed": 3, "slow": 2, "idle": 0}


@pytest.fixture(scope="module")
def stack(shared_postgres):
    with Stack(postgres=shared_postgres, games=2, gateways=2) as running:
        yield running


def unsaid_move(chance, seat, _match):
    lowest = sorted(range(7), key=lambda column: len(seat["columns"][column]))
    drop = {"n": seat["moves"], "type": "drop", "column": chance.choice(lowest[:4])}
    odd = [drop | {"held": True}, *({"n": drop["n"], "type": kind} for kind in ("hold", "hint"))]
    return chance.choice(odd) if chance.random() < 0.3 else drop


class Round:
    """`cast` has the player of each part in `PACES`."""

    def __init__(self, stack, audit, party, cast, chance):
        self.stack, self.audit, self.party = stack, audit, party
        self.cast, self.chance = cast, chance
        self.everyone = [*audit.readers, *audit.outsiders]

    def racer(self, part):
        return self.audit.truth.racers[self.cast[part].id]

    async def start(self, number):
        audit, cast = self.audit, self.cast
        await audit.note_what_is_known(number)
        started = await self.party.owner.post(f"{audit.path}/start", {"round": number})
        await audit.learn_the_truth(started, cast.values())
        await audit.spy_on([cast["fast"], cast["early"], cast["voided"], cast["slow"]])
        await audit.glance(audit.readers[0])
        await audit.read_everything(audit.readers[0])
        self.stack.advance(COUNTDOWN_S)
        for part, player in cast.items():
            match = await player.get(f"matches/{self.racer(part).match_id}")
            self.racer(part).seats.append(match["seats"][0])
        for part in (part for part, pace in PACES.items() if pace):
            while not self.racer(part).moves:
                await self.move(part)

    async def move(self, part, move=None):
        truth, racer = self.audit.truth, self.racer(part)
        choose = unsaid_move if truth.game == "unsaid" else suit_spell_move
        move = move or choose(self.chance, racer.seats[-1], {"deal": truth.deal})
        response = await self.cast[part].request("POST", f"matches/{racer.match_id}/moves", move)
        assert response.status_code < 500, response.text
        if response.is_success:
            racer.moves.append(move | ({"cards": list(move["cards"])} if "cards" in move else {}))
            racer.seats.append(response.json()["seats"][0])
            racer.stopped = racer.seats[-1]["finished"]
        truth.check(f"the reply to {part}'s move", response.json(), self.cast[part].id)

    async def play(self):
        """Some turns at uneven paces, and then a look at everything."""
        audit = self.audit
        for _ in range(TURNS[audit.truth.game]):
            able = [part for part in PACES if not self.racer(part).stopped]
            part = self.chance.choices(able, [PACES[each] for each in able])[0]
            if part != "slow" or self.racer(part).seats[-1].get("plays_left") != 1:
                await self.move(part)
                await audit.glance(self.chance.choice(audit.readers))
        await audit.catch_up()
        self.everyone.append(self.everyone.pop(0))
        await audit.read_everything(self.everyone[0])

    async def finish_early(self):
        racer = self.racer("early")
        while racer.seats[-1]["score"] is None:
            await self.move("early")
        if not racer.stopped:
            await self.move("early", last_move(self.audit.truth.game, racer.seats[-1]))

    async def void(self):
        await run_admin(self.stack, "void", self.racer("voided").match_id)
        self.racer("voided").stopped, self.racer("voided").counts = True, False

    async def remove(self):
        await self.party.owner.call("DELETE", self.party.member(self.cast["removed"]))
        self.racer("removed").stopped, self.racer("removed").counts = True, False

    async def outwait_the_idle(self):
        self.stack.advance(30)

    async def check_that_boards_advance(self):
        audit, step = self.audit, self.audit.truth.step
        while audit.truth.step < step + 2:
            playing = [part for part in PACES if PACES[part] and not self.racer(part).stopped]
            await self.move(min(playing, key=lambda part: self.racer(part).used))
        while self.racer("fast").used < audit.truth.step + 3:
            await self.move("fast")
        await audit.catch_up()
        stage = audit.taps[0].held["stage"]
        assert stage["step"] >= step + 2
        assert any(any(each["seat"]["columns"]) or each["seat"]["said"] for each in stage["boards"])

    async def cut_short(self, number):
        audit = self.audit
        audit.truth.deadline = self.stack.now() + dt.timedelta(seconds=15)
        await self.party.owner.post(f"{audit.path}/cut", {"round": number})
        await audit.glance(audit.readers[0])
        await audit.read_everything(audit.readers[0])
        self.stack.advance(15)

    async def check_that_all_is_out(self, number):
        audit, seed, owner = self.audit, self.audit.truth.seed, self.party.owner
        ended = await reading(owner, audit.path, lambda seen: seen["status"] != "playing")
        assert ended["rounds"][number - 1]["seed"] == seed
        commitment = hashlib.sha256(seed.encode()).hexdigest()
        assert ended["rounds"][number - 1]["commitment"] == commitment
        for part in ("fast", "early", "slow"):
            racer, own = self.racer(part), f"me/matches?limit={number}"
            record = await owner.get(f"matches/{racer.match_id}/record")
            assert len(record["seats"][0]["moves"]) == len(racer.moves)
            # The next round's audit starts from the lists, so they must have settled.
            await reading(self.cast[part], own, lambda seen: len(seen["matches"]) == number)
        assert not any(seed in child.log for child in self.stack.children)


async def play_a_tournament(stack, games, public, seed):
    chance, doors = random.Random(seed), [Client(url) for url in stack.urls]
    players = await asyncio.gather(*(chance.choice(doors).register() for _ in PACES))
    cast = dict(zip(PACES, players, strict=True))
    # The slowest player has the most to gain, and as the host can read the most.
    club = await cast["slow"].post("clubs", {"name": "Quiz Night", "public": public})
    party = Party(club, cast["slow"], chance.sample(players, len(players)))
    for player in party.members:
        await party.admit(player)
    rounds = [{"game": game, "level": GAMES[game].levels[0], "clock_s": CLOCK_S} for game in games]
    made = await party.owner.post(f"{party.path}/tournaments", {"rounds": rounds})

    stranger = Reader("a stranger", doors[-1])
    readers = [Reader(f"the {part} player", cast[part]) for part in ("slow", "early")]
    readers += [Reader("the screen", doors[0], club["screen_key"]), *[stranger] * public]
    values = {"club_id": [club["id"]], "code": [club["code"]], "tournament_id": [made["id"]]}
    values |= {"player_id": [cast["fast"].id, cast["early"].id], "rival_id": [party.owner.id]}
    routes = await all_routes(doors[0])

    for number, plan in enumerate(rounds, 1):
        await party.owner.call("DELETE", f"{party.path}/removed/{cast['removed'].id}")
        for player in party.members:
            await party.admit(player)
            await player.post(f"tournaments/{made['id']}/join")
        values |= {"game": [plan["game"]], "level": [plan["level"]], "mode": ["challenge"]}
        audit = RoundAudit(stack, routes, values, readers, [] if public else [stranger])
        async with audit.sockets:
            played = Round(stack, audit, party, cast, chance)
            await played.start(number)
            events = [played.finish_early, played.void, played.remove, played.outwait_the_idle]
            for event in chance.sample(events, len(events)):
                await event()
                await played.play()
            if plan["game"] == "unsaid":
                await played.check_that_boards_advance()
            await played.cut_short(number)
        await played.check_that_all_is_out(number)


ORDERS = [("unsaid", "suit_spell"), ("suit_spell", "unsaid"), ("unsaid",) * 2, ("suit_spell",) * 2]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(5))
async def test_no_route_or_frame_of_a_round_is_ahead_of_its_slowest_player(stack, seed):
    await play_a_tournament(stack, ORDERS[seed // 2], public=seed % 2 == 0, seed=seed)
