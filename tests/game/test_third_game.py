"""A game that the match code has never heard of."""

from typing import NamedTuple

from tests.game.table import Table
from wordrace_game import rulebooks
from wordrace_shared.contracts.games import GAMES, GameInfo
from wordrace_shared.wire.moves import Drop


class Sum(NamedTuple):
    score: int = 0
    finished: bool = False


class AddTwo:
    """Name two columns, and score their sum."""

    def notices(self, secret, day):
        return {}

    def set_up(self, mode, seed, notices):
        yield
        return {}

    def start(self, terms):
        return Sum()

    def advise(self, position, move):
        yield

    def apply(self, position, move, advice, streak_day):
        return Sum(position.score + move.column, finished=move.n == 1)

    def witness(self, before, after):
        return {}

    def tags(self, position):
        return ()

    def look(self, table, viewer, seat):
        return table.seats[seat].position, viewer == seat or table.seed_out

    def render(self, position, sight):
        return {"score": position.score if sight else None}

    def match_fields(self, table, viewer):
        return {}


def test_a_new_game_needs_only_its_rules_and_its_view(monkeypatch):
    monkeypatch.setitem(GAMES, "add_two", GameInfo("Add Two", ("only",), ("challenge",)))
    monkeypatch.setitem(rulebooks.RULEBOOKS[1]().games, "add_two", AddTwo())
    table = Table("add_two").racing()
    table.move(0, Drop(0, 2))
    table.move(1, Drop(0, 6))
    assert [seat["score"] for seat in table.view(0)["seats"]] == [2, None]
    table.move(0, Drop(1, 2))
    table.move(1, Drop(1, 1))
    assert table.record()["winners"] == [1]
    assert [seat.position.score for seat in table.replayed().seats] == [4, 7]
