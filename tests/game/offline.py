"""A match with no services: the real store and moves, a log in memory, and a clock to move."""

import asyncio
import hashlib

import msgspec
from msgspec.structs import replace

from wordrace_game.daily.prizes import Prizes
from wordrace_game.installation.secret import Secret
from wordrace_game.lobby.challenges import arranged
from wordrace_game.lobby.deals import Deals
from wordrace_game.lobby.new_matches import NewMatches
from wordrace_game.match import lobby, records, views
from wordrace_game.play.audiences import Audiences
from wordrace_game.play.match_store import MatchStore
from wordrace_game.play.moves import Moves
from wordrace_game.rulebooks import load_rulebooks
from wordrace_game.rules.work import finish
from wordrace_shared.contracts import formats
from wordrace_shared.contracts.commands import Actor, Change
from wordrace_shared.contracts.dates import day_end_ms, day_of
from wordrace_shared.contracts.events import decode_entry
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.log.memory import MemoryLog
from wordrace_shared.wire.matches import NewMatch
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Resign

NOON_MS = 1_798_218_000_000  # 2026-12-25 12:00 in New York
MATCH_ID = "matchundertest"
SECRET = Secret(b"secret")


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def player(number):
    return f"player{number:04}"


def run(coroutine):
    """On a loop of its own. Nothing here waits for long, so any other loop can stand aside."""
    outer, loop = asyncio._get_running_loop(), asyncio.new_event_loop()
    asyncio._set_running_loop(None)
    try:
        return loop.run_until_complete(coroutine)
    finally:
        loop.close()
        asyncio._set_running_loop(outer)


class NoReminders:
    async def add(self, *_):
        pass

    def clear(self, _):
        pass


class AtOnce:
    """Stands for the share, and never rests."""

    async def run(self, work, *_):
        return finish(work)

    async def wait_turn(self):
        pass


class AllSwitchedOn:
    def __init__(self, rules=None):
        self._rules = rules

    async def current(self):
        return replace(formats.NEWEST, rules=self._rules or formats.NEWEST.rules)


class OfflineMatch:
    """`on_entry(offline, frames)` is called after each entry is stored."""

    def __init__(
        self,
        game="unsaid",
        mode="challenge",
        *,
        rated=False,
        skill=NEW_SKILL,
        seed=0,
        rules=None,
        late_ms=0,
        **options,
    ):
        """`late_ms` is how long after its day's noon the match is made."""
        self.now_ms = NOON_MS + late_ms
        self.on_entry = lambda offline, frames: None
        self._log = MemoryLog()
        self._skill = skill if rated else None
        self._store = self._new_store()
        self._moves = Moves(self._store, Prizes(self._log, self._clock, SECRET), AtOnce())
        rulebooks = load_rulebooks()
        maker = NewMatches(
            self._store,
            None,
            None,
            rulebooks,
            AllSwitchedOn(rules),
            SECRET,
            self._clock,
            Deals(AtOnce()),
        )
        request = NewMatch(game, "challenge", **options)
        created = run(maker.challenge(request, self.now_ms))
        seed = hashlib.sha256(str(seed).encode()).hexdigest()
        rules, day = rulebooks[created.rules].games[game], day_of(NOON_MS)
        setup = finish(rules.set_up(mode, seed, rules.notices(SECRET.value, day)))
        created = replace(created, seed=seed, setup=setup, rated=rated)
        if mode != "challenge":
            timed = (game, mode) == ("unsaid", "daily")
            ends_by_ms = day_end_ms(day) + 3_600_000 if timed else None
            solo = {"pace": "anytime", "capacity": 1, "clock_s": None, "date": day}
            created = replace(created, mode=mode, ends_by_ms=ends_by_ms, **solo)
        terms = [arranged(request, player(0))] if mode == "challenge" else []
        self.do(lobby.create, [created, *terms], [Actor(player(0))], self._skill)

    def _clock(self):
        return self.now_ms

    def _new_store(self):
        audiences = Audiences(self._published, lambda _: True, self._clock)
        return MatchStore(
            self._log, self._clock, load_rulebooks(), NoReminders(), audiences, AtOnce()
        )

    def _published(self, _address, _subject, data):
        self.on_entry(self, msgspec.json.decode(data, type=Change[msgspec.Raw]).frames)

    @property
    def match(self):
        return self._store.cached(MATCH_ID)

    @property
    def log(self):
        return self._log.entries[MATCH_ID]

    def do(self, decision, *arguments):
        run(self._store.change(MATCH_ID, lambda draft: decision(draft, *arguments)))

    def wait(self, ms):
        self.now_ms += ms
        self.do(lambda draft: None)

    def join(self, number):
        self.do(lobby.join, Actor(player(number)), self._skill)

    def racing(self):
        for number in range(1, self.match.created.capacity):
            self.join(number)
        self.wait(3000)
        return self

    def move(self, number, move):
        run(self._moves.make(MATCH_ID, player(number), plain(move)))

    def n(self, number):
        return len(self.match.seats[number].moves)

    def resign(self, number):
        self.move(number, Resign(self.n(number)))

    def play(self, number, strength="master"):
        position = self.match.seats[number].position
        self.move(
            number,
            finish(self.match.game.house_bot.choose(position, self.n(number), strength, 0))[0],
        )

    def play_out(self, number, strength="master"):
        while not self.match.seats[number].finished:
            self.now_ms += 10
            self.play(number, strength)

    def any_move(self, number, dice):
        """A move that may well be refused."""
        n, roll = self.n(number), dice.random()
        if roll < 0.01:
            return Resign(n)
        if self.match.created.game == "suit_spell":
            if roll < 0.4:
                return dice.choice([Hint(n, "vowels"), Hint(n, "max_score"), Done(n)])
        elif roll < 0.25:
            return dice.choice([Hold(n), Hint(n), Drop(n, dice.randrange(7), held=True)])
        position = self.match.seats[number].position
        return finish(self.match.game.house_bot.choose(position, n, "adept", dice.randrange(99)))[0]

    def view(self, viewer=None):
        return plain(views.snapshot(self.match, viewer))

    def record(self):
        return plain(finish(records.record(self.match)))

    def events(self, kind):
        return [e for data in self.log for e in decode_entry(data).events if isinstance(e, kind)]

    def replayed(self):
        return run(self._new_store().get(MATCH_ID))
