import random

import msgspec
import pytest

from wordrace_shared.wire.matches import SeatChange
from wordrace_shared.wire.moves import Drop, Hint, Hold

from .support import UNSAID, MatchFacts, random_move, unsaid_terms


def table(seats=2, mode="challenge", number=0, started=True, **facts):
    return MatchFacts(UNSAID, unsaid_terms(mode, "easy", number), **facts).sit(seats, started)


def drops(count):
    return [Drop(0, column % 7) for column in range(count)]


class Ledger:
    """Follows each tile's place in the sequence from what its own player is shown."""

    def __init__(self):
        self.columns = [[] for _ in range(7)]
        self.used, self.held, self.last, self.said, self.cleared = 0, None, None, [], []

    def follow(self, move, view):
        self.last, self.cleared = None, []
        if isinstance(move, Hold):
            self.held, self.used = self.used, self.used + 1
            return
        if move.held:
            self.last, self.held = self.held, None
        else:
            self.last, self.used = self.used, self.used + 1
        self.columns[move.column].append(self.last)
        for step in view["last"]["steps"]:
            for word in step["words"]:
                x, y, across = word["column"], word["row"], word["direction"] == "across"
                squares = [(x + i, y) if across else (x, y - i) for i in range(len(word["word"]))]
                self.cleared.append([self.columns[x][y] for x, y in squares])
                self.said += [] if word["repeat"] else self.cleared[-1:]
            gone = {place for places in self.cleared for place in places}
            self.columns = [[p for p in column if p not in gone] for column in self.columns]

    def face_down_from(self, limit, view):
        def masked(text, places):
            return text and "".join(
                c if p < limit else "?" for c, p in zip(text, places, strict=False)
            )

        words = [w for step in (view["last"] or {"steps": []})["steps"] for w in step["words"]]
        for word, places in zip(words, self.cleared, strict=True):
            word["word"] = masked(word["word"], places)
        return view | {
            "columns": list(map(masked, view["columns"], self.columns)),
            "said": list(map(masked, view["said"], self.said)),
            "current": masked(view["current"], [self.used]),
            "queue": masked(view["queue"], range(self.used + 1, self.used + 4)),
            "held": masked(view["held"], [self.held]),
            "last_letter": masked(view["last_letter"], [self.last]),
        }


def race(match, chance):
    """Uneven play with the odd resignation, which yields each mover and their move."""
    while playing := [seat for seat, facts in enumerate(match.seats) if not facts.finished]:
        seat = chance.choices(playing, [4**seat for seat in playing])[0]
        if chance.random() < 0.005:
            match.seats[seat].stopped = True
            continue
        move = random_move(match.seats[seat].position, chance)
        match.move(seat, move)
        yield seat, move


@pytest.mark.parametrize("number", range(8))
def test_live_a_letter_is_face_down_exactly_until_every_unfinished_seat_has_seen_it(number):
    match, ledgers = table(3, number=number), [Ledger() for _ in range(3)]
    for mover, move in race(match, random.Random(number)):
        ledgers[mover].follow(move, match.view(mover, mover))
        unfinished = [ledgers[seat] for seat in range(3) if not match.seats[seat].finished]
        limit = min((ledger.used + 4 for ledger in unfinished), default=60)
        for seat in range(3):
            assert "?" not in str(match.view(seat, seat))
            expected = ledgers[seat].face_down_from(limit, match.view(seat, seat))
            assert match.view(None, seat) == match.view((seat + 1) % 3, seat) == expected


@pytest.mark.parametrize("number", range(8))
def test_in_step_a_seat_is_shown_as_it_was_on_using_as_many_letters(number):
    match = table(3, number=number, in_step=True)
    as_it_was = [{0: match.view(seat, seat)} for seat in range(3)]
    for mover, _ in race(match, random.Random(number)):
        own = [match.view(seat, seat) for seat in range(3)]
        used = [60 - view["letters_left"] for view in own]
        as_it_was[mover].setdefault(used[mover], own[mover])
        slowest = min((used[s] for s in range(3) if not match.seats[s].finished), default=60)
        for seat in range(3):
            final = {"score": own[seat]["score"]} if match.seats[seat].finished else {}
            for viewer in {None, 0, 1, 2} - {seat}:
                count = slowest if viewer is None else used[viewer]
                assert match.view(viewer, seat) == as_it_was[seat].get(count, own[seat]) | final


def test_a_spectator_sees_no_letter_while_a_seat_is_still_to_be_taken():
    match = table(1, in_step=True, seats_open=True)
    match.move(0, *drops(10))
    view = match.view(None, 0)
    assert (view["current"], view["queue"], view["columns"]) == ("?", "???", [""] * 7)


@pytest.mark.parametrize("facts", [{}, {"in_step": True}, {"seed_out": True}])
@pytest.mark.parametrize("viewer", [None, 0, 1])
def test_a_seat_shows_no_letter_before_it_starts(viewer, facts):
    view = table(started=False, **facts).view(viewer, 0)
    assert (view["current"], view["queue"], view["letters_left"]) == (None, "", 60)


def test_a_stranger_sees_only_the_score_of_a_daily_until_its_seed_is_out():
    match = table(1, "daily", in_step=True)
    blank = match.view(None, 0)
    while not match.seats[0].position.score:
        match.move(
            0, random_move(match.seats[0].position, random.Random(len(match.seats[0].history)))
        )
    match.move(0, Hint(0))
    assert (blank["hidden"], blank["current"], blank["queue"]) == (True, None, "")
    assert match.view(None, 0) == blank | {"score": match.view(0, 0)["score"]}
    match.seed_out = True
    assert match.view(None, 0) == match.view(0, 0)


def test_endless_is_live_for_everyone():
    match = table(1, "endless", in_step=True)
    match.move(0, *drops(9))
    assert match.view(None, 0) == match.view(0, 0)
    assert UNSAID.match_fields(match, None) == {"word_of_the_day": "PLANT"}
    assert UNSAID.match_fields(table(), None) == {"word_of_the_day": None}


def test_viewers_who_see_the_same_have_the_same_sight():
    match = table(3)
    match.move(0, *drops(9))
    assert UNSAID.look(match, None, 0) == UNSAID.look(match, 1, 0) != UNSAID.look(match, 0, 0)
    assert UNSAID.look(match, None, 1) == UNSAID.look(match, 0, 1) == UNSAID.look(match, 1, 1)


def test_every_view_has_the_same_fields_and_fits_the_wire_format():
    match = table()
    match.move(0, Hold(0), *drops(20))
    views = [match.view(0, 0), match.view(1, 0), table(1, "daily").view(None, 0)]
    for view in views:
        assert view.keys() == views[0].keys()
        change = msgspec.convert({"seat": 0, **view}, SeatChange)
        assert msgspec.to_builtins(change).keys() == {"seat", *view}
