"""A match with no services: decisions, a list for a log, and a clock that tests move."""

import asyncio
import hashlib

import msgspec
from msgspec.structs import replace

from wordrace_game.lobby.new_matches import challenge
from wordrace_game.match import decide, records, views
from wordrace_game.match.state import fold
from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.rules.game import finish
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.dates import day_end_ms, day_of
from wordrace_shared.contracts.events import Moved, decode_entry, encode_entry
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.wire.matches import NewMatch
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Resign

NOON_MS = 1_798_218_000_000  # 2026-12-25 12:00 in New York


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def player(number):
    return f"player{number:04}"


class Table:
    """`on_entry(table, frames)` is called after each entry is stored."""

    def __init__(self, game="unsaid", mode="challenge", *, rated=False, seed=0, **options):
        self.now_ms = NOON_MS
        self.match = None
        self.log = []
        self.on_entry = lambda table, frames: None
        self._updates = views.Updates()
        self._skill = NEW_SKILL if rated else None
        created = asyncio.run(challenge(NewMatch(game, "challenge", **options), self.now_ms))
        seed = hashlib.sha256(str(seed).encode()).hexdigest()
        rules, day = RULEBOOKS[created.rules]().games[game], day_of(self.now_ms)
        setup = finish(rules.set_up(mode, seed, rules.notices(b"secret", day)))
        created = replace(created, seed=seed, setup=setup, rated=rated)
        if mode != "challenge":
            timed = (game, mode) == ("unsaid", "daily")
            ends_by_ms = day_end_ms(day) + 3_600_000 if timed else None
            solo = {"pace": "anytime", "capacity": 1, "clock_s": None, "date": day}
            created = replace(created, mode=mode, ends_by_ms=ends_by_ms, **solo)
        self.do(decide.create, created, [Actor(player(0))], self._skill)

    def do(self, decision, *arguments):
        for step in (decide.pass_time, lambda draft: decision(draft, *arguments)):
            draft = decide.Draft("matchundertest", self.match, self.now_ms)
            step(draft)
            if draft.events:
                entry, self.match = draft.seal()
                self.log.append(encode_entry(entry))
                self.on_entry(self, self._updates.frames(draft.before, self.match, entry.events))

    def wait(self, ms):
        self.now_ms += ms
        self.do(lambda draft: None)

    def join(self, number):
        self.do(decide.join, Actor(player(number)), self._skill)

    def racing(self):
        for number in range(1, self.match.created.capacity):
            self.join(number)
        self.wait(3000)
        return self

    def move(self, number, move):
        def decision(draft):
            match = draft.match
            if decide.seat_to_move(match, player(number), move) is not None:
                advice = finish(match.game.advise(match.seats[number].position, move))
                decide.make_move(draft, Moved(number, move, advice))

        self.do(decision)

    def n(self, number):
        return len(self.match.seats[number].moves)

    def resign(self, number):
        self.move(number, Resign(self.n(number)))

    def play(self, number, strength="master"):
        position = self.match.seats[number].position
        self.move(
            number, finish(self.match.game.bot_move(position, self.n(number), strength, 0))[0]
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
        return finish(self.match.game.bot_move(position, n, "adept", dice.randrange(99)))[0]

    def view(self, viewer=None):
        return plain(views.snapshot(self.match, viewer))

    def record(self):
        return plain(finish(records.record(self.match)))

    def events(self, kind):
        return [e for data in self.log for e in decode_entry(data).events if isinstance(e, kind)]

    def replayed(self):
        match = None
        for data in self.log:
            match = fold(self.match.id, match, decode_entry(data))
        return match
