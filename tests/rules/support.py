"""Games, seeds and stand-ins for a match's table."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from wordrace_game.match.state import position_after
from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.rules.game import Terms
from wordrace_game.rules.unsaid import board, position
from wordrace_game.rules.work import finish
from wordrace_game.words import load_word_lists
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.moves import Drop, Hold

RULEBOOK = RULEBOOKS[1]()
UNSAID = RULEBOOK.games["unsaid"]
SUIT_SPELL = RULEBOOK.games["suit_spell"]
LISTS = load_word_lists("v1")
SECRET = b"a secret for tests"


def seed(number):
    return hashlib.sha256(str(number).encode()).hexdigest()


def vectors(name):
    text = (Path(__file__).parent / "vectors" / f"{name}.jsonl").read_text()
    return [json.loads(line) for line in text.splitlines()]


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def refusal(action, *arguments):
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    return caught.value.status, caught.value.code


def play(game, start, *moves, streak_day=0):
    """Takes the API's moves, and reads them as a match does."""
    for sent in moves:
        move = game.require_move(as_json(sent))
        advice = finish(game.advice.find(start, move)) if game.advice else None
        start = position_after(game, start, move, advice, streak_day)
    return start


def unsaid_terms(mode="challenge", level="hard", number=0, word="PLANT", paid=False):
    setup = finish(UNSAID.set_up(mode, seed(number), {"word_of_the_day": word}))
    return Terms(mode, level, seed(number), setup, paid)


def suit_spell_terms(mode="challenge", number=0, game=SUIT_SPELL):
    return Terms(mode, "standard", seed(number), finish(game.set_up(mode, seed(number), {})))


def worked_terms(mode="challenge", index=0):
    """A deal from the vectors. The first has S E N L T A P, and PLANET is a flush for 36."""
    case = vectors("suit-spell-deals")[index]
    setup = {key: case[key] for key in ("deal", "max_score", "vowels")}
    return Terms(mode, "standard", seed(0), setup)


def random_move(position, random):
    """Any Unsaid drop or hold that is allowed."""
    if position.in_view and position.held is None and position.holds and random.random() < 0.1:
        return Hold(0)
    held = position.held is not None and (not position.in_view or random.random() < 0.2)
    if not held and random.random() < 0.6:
        return finish(UNSAID.house_bot.choose(position, 0, "adept", random.getrandbits(32)))[0]
    return Drop(0, random.choice(board.open_columns(position.board)), held)


def arranged(columns, letters, level="hard", said=(), word=None, paid=False):
    """An Unsaid position with this board, and these letters to come."""
    start = UNSAID.start(unsaid_terms("endless" if word else "challenge", level, 0, word, paid))
    return replace(
        start,
        board=board.from_columns(columns),
        marks=board.from_columns(position.mark(0) * len(column) for column in columns),
        letters=letters + start.letters[len(letters) :],
        said=tuple(said),
        said_marks=tuple(position.mark(0) * len(word) for word in said),
        streak=tuple(word for word in said if len(word) >= 4),
    )


@dataclass
class SeatFacts:
    history: list
    started: bool = True
    stopped: bool = False

    @property
    def position(self):
        return self.history[-1]

    @property
    def finished(self):
        return self.stopped or self.position.finished


@dataclass
class MatchFacts:
    game: object
    terms: Terms
    seats: list = field(default_factory=list)
    in_step: bool = False
    seats_open: bool = False
    seed_out: bool = False
    in_round: bool = False

    def sit(self, count, started=True):
        start = self.game.start(self.terms)
        self.seats += [SeatFacts([start], started) for _ in range(count)]
        return self

    def move(self, seat, *moves):
        for move in moves:
            self.seats[seat].history.append(play(self.game, self.seats[seat].position, move))

    def view(self, viewer, seat):
        return as_json(self.game.render(*self.game.look(self, viewer, seat)))
