"""Writes what the game service would: each function gives one subject's key and its entries."""

import datetime as dt
from typing import NamedTuple

from wordrace_shared.contracts import events
from wordrace_shared.contracts.dates import day_of, to_ms
from wordrace_shared.contracts.events import Entry, Skill
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.wire.moves import Drop

# A Wednesday.
NOON_MS = to_ms(dt.datetime(2026, 12, 23, 17, tzinfo=dt.UTC))
TODAY = day_of(NOON_MS)
DAY_MS = 86_400_000


class History(NamedTuple):
    key: str
    entries: list[bytes]

    def then(self, *happened, at_ms=NOON_MS):
        entry = Entry(events.EVENT_VERSION, len(self.entries) + 1, at_ms, happened)
        self.entries.append(events.encode_entry(entry))
        return self


def player(number):
    return f"player{number:07}"


def begun(players, *, at_ms=NOON_MS, bots=(), key=None, **terms):
    """A match with its players seated. By default, a live Unsaid race on Hard in its lobby."""
    usual = {"game": "unsaid", "mode": "challenge", "level": "hard", "pace": "live"}
    usual |= {"rules": 1, "words_hash": "", "clock_s": 240, "seed": "0" * 64, "setup": {}}
    created = events.Created(**usual | {"capacity": len(players)} | terms)
    skill = NEW_SKILL if created.rated else None
    joined = [events.Joined(seat, who, who in bots, skill) for seat, who in enumerate(players)]
    return History(key or new_id(), []).then(created, *joined, at_ms=at_ms)


def running(players, *, at_ms=NOON_MS, **terms):
    history = begun(players, at_ms=at_ms, **terms)
    history.then(events.Scheduled(at_ms, at_ms + 240_000), at_ms=at_ms)
    return history.then(events.Started(), at_ms=at_ms)


def race(scores, *, at_ms=NOON_MS, changes=None, moves=1, tags=(), **terms):
    """A finished race. `scores` and `changes`, in rating points, are by player."""
    history = running(list(scores), at_ms=at_ms, rated=bool(changes), **terms)
    for number in range(moves):
        history.then(events.Moved(number % len(scores), Drop(n=number, column=3)), at_ms=at_ms)
    ending, results = [], []
    for seat, (who, score) in enumerate(scores.items()):
        ending += [
            events.Scored(seat, score, tags),
            events.Ranked(seat, score, at_ms, day_of(at_ms)),
        ]
        place = 1 + sum(other > score for other in scores.values())
        change = Skill(changes[who] * 1000, -9000, 1) if changes else None
        results.append(events.SeatResult(seat, score, place, skill_change=change))
    winners = tuple(result.seat for result in results if result.place == 1)
    return history.then(*ending, events.Finished(winners, tuple(results)), at_ms=at_ms)


def deal(who, day, score, *, on_day=True):
    """A Suit Spell Daily with one play made."""
    history = begun(
        [who], game="suit_spell", mode="daily", level="standard", pace="anytime", date=day
    )
    ranked = [events.Ranked(0, score, NOON_MS, day)] if on_day else []
    return history.then(events.Scored(0, score, ("pair",), on_day), *ranked)


def hiding(who, *states):
    history = History(who, [])
    for hidden in states or (True,):
        history.then(events.PlayerHidden(who, hidden))
    return history


def busy_histories(rng):
    histories = [hiding(player(0)), hiding(player(1), True, False)]
    for number in range(30):
        seated = [player(n) for n in rng.sample(range(6), rng.randint(2, 4))]
        history = race(
            {who: rng.randrange(4) for who in seated},
            changes={who: rng.randint(-2, 2) for who in seated},
            at_ms=NOON_MS - rng.randrange(3) * 2 * DAY_MS,
            tags=("echo",) * rng.randrange(3),
        )
        histories.append(history.then(events.Cancelled("voided")) if number % 5 == 0 else history)
        histories.append(deal(seated[0], TODAY - dt.timedelta(days=number), rng.randrange(4)))
    return histories
