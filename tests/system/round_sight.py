"""What may be seen of a tournament's running round, written again from the rules' manual.

The few places where letters and columns belong are checked against the truth and cut out. Whatever
is left of a document must then hold nothing that looks like one, in any field, known or not.
"""

import copy
import csv
import json
import re
from collections import Counter
from dataclasses import dataclass, field

from tests.system.sight import IN_VIEW, easy_letters

LETTERS = 60
TILES = re.compile(r"^[A-Z]+$|\b(?!POST /)[A-Z]{3,}\b")
MOVE_FIELDS = re.compile(r"column|^row$|direction|^hint$|card|^move$|^plays$")
SUIT_SPELL_FIELDS = re.compile(r"score|^best|hand|^tags$|^vowels$|^hints_taken$")
STANDING_FIELDS = {
    *("entrant", "player", "rank", "points", "rounds_won", "rounds", "away", "name_hidden"),
    *("in_round", "live_score", "played", "finished"),
}
RACE_FIELDS = {"letters_used", "letters_left", "cleared"}
CLEARED_FIELDS = {"letter", "length", "chain", "hand", "points"}


@dataclass
class Racer:
    """`seats` has what the player saw of their own seat at the start, and after each move."""

    match_id: str
    entrant: int
    moves: list = field(default_factory=list)
    seats: list = field(default_factory=list)
    stopped: bool = False
    counts: bool = True

    def used_after(self, count):
        taken = (m for m in self.moves[:count] if m["type"] in ("drop", "hold"))
        return sum(not move.get("held") for move in taken)

    @property
    def used(self):
        return self.used_after(len(self.moves))

    def seat_at(self, step):
        """As it stood on reaching that many letters, or as it ended if it never did."""
        reached = (seat for n, seat in enumerate(self.seats) if self.used_after(n) >= step)
        return next(reached, self.seats[-1])


class Truth:
    """`racers` is by player. `now` is the stack's clock, and the three times are on it."""

    def __init__(self, game, seed, deal, racers, now):
        self.game, self.seed, self.deal, self.racers, self.now = game, seed, deal, racers, now
        self.letters = easy_letters(seed, LETTERS)
        self.starts_at = self.first_move_by = self.deadline = None

    @property
    def step(self):
        too_late = self.first_move_by and self.now() >= self.first_move_by
        playing = (r for r in self.racers.values() if not r.stopped and (r.moves or not too_late))
        return min(racer.used for racer in playing)

    def check(self, where, document, player_id, known=frozenset()):
        """`known` has the leaves that the same viewer could read before the round was drawn."""
        if self.now() >= self.deadline:
            return
        assert self.seed not in json.dumps(document), f"{where} shows the seed"
        rest, viewer = copy.deepcopy(document), self.racers.get(player_id)
        if viewer and f"{viewer.match_id}/preview" in where and "word" in rest:
            assert self.now() >= self.starts_at, f"{where} shows the deal early"
            return
        if isinstance(rest, dict) and "stage" in rest:
            self._cut_from_tournament(where, rest)
        elif isinstance(rest, dict) and "seats" in rest:
            self._cut_from_match(where, rest, viewer)
        for path, value in leaves(rest) - known:
            said = f"{where} shows {'.'.join(path)}: {value}"
            assert not (isinstance(value, str) and TILES.search(value)), said
            assert not any(map(MOVE_FIELDS.search, path)), said
            assert self.game == "unsaid" or not any(map(SUIT_SPELL_FIELDS.search, path)), said

    def _cut_deal(self, where, table):
        if deal := table.pop("deal", None):
            assert self.now() >= self.starts_at, f"{where} shows the deal early"
            assert deal == self.deal, f"{where} shows another deal"

    def _cut_from_match(self, where, match, viewer):
        self._cut_deal(where, match)
        if viewer is None or match["id"] != viewer.match_id or self.now() < self.starts_at:
            return
        seat = match["seats"].pop()
        if self.game == "suit_spell":
            own = [move["cards"] for move in viewer.moves if move["type"] == "play"]
            assert all(play["cards"] in own for play in seat["plays"]), f"{where} shows a play"
            return
        used, coming = LETTERS - seat["letters_left"], (seat["current"] or "") + seat["queue"]
        assert used <= viewer.used, f"{where} shows its own player ahead"
        assert coming in ("", self.letters[used : used + IN_VIEW]), f"{where} shows {coming}"
        tiles = "".join(seat["columns"]) + (seat["held"] or "")
        assert Counter(tiles) <= Counter(self.letters[:used]), f"{where} shows {tiles}"
        dropped = [move["column"] for move in viewer.moves[: seat["moves"]] if "column" in move]
        assert seat["last_column"] in (None, *dropped[-1:]), f"{where} shows another's column"

    def _cut_from_tournament(self, where, tournament):
        allowed = STANDING_FIELDS | (RACE_FIELDS if self.game == "unsaid" else set())
        for row in tournament["standings"]:
            extra = (row.keys() - allowed) | ((row.get("cleared") or {}).keys() - CLEARED_FIELDS)
            assert not extra, f"{where} shows {extra} of a player"
        order = [(row["rank"], row["entrant"]) for row in tournament["standings"]]
        assert order == sorted(order), f"{where} shows scores by its order"
        if (stage := tournament["stage"]) is None:
            return
        assert self.now() >= self.starts_at, f"{where} shows the stage early"
        assert stage["step"] <= self.step, f"{where} shows step {stage['step']}, past {self.step}"
        self._cut_deal(where, stage["table"])
        by_entrant = {racer.entrant: racer for racer in self.racers.values()}
        for board in stage["boards"] if self.game == "unsaid" else ():
            true = by_entrant[board["entrant"]].seat_at(stage["step"])
            shown = board.pop("seat").items()
            wrong = {name: value for name, value in shown if value != true[name]}
            assert not wrong, f"{where} shows a board out of step: {wrong}"

    def is_shown_by(self, tournament):
        """Whether it has caught up with all that the rules make public."""
        rows = {row["player"]["id"]: row for row in tournament["standings"] if row["in_round"]}
        wanted = {each: self._live(racer) for each, racer in self.racers.items() if racer.counts}
        if rows.keys() != wanted.keys() or (stage := tournament["stage"]) is None:
            return False
        if any(not live.items() <= _plain(rows[each]).items() for each, live in wanted.items()):
            return False
        if self.game == "suit_spell":
            return stage["table"]["deal"] == self.deal
        return stage["step"] == self.step and len(stage["boards"]) >= min(len(wanted), 2)

    def _live(self, racer):
        if self.game == "unsaid":
            return {"letters_used": racer.used, "live_score": racer.seats[-1]["score"]}
        return {"played": any(m["type"] == "play" for m in racer.moves), "finished": racer.stopped}


def _plain(row):
    return {name: value for name, value in row.items() if not isinstance(value, dict | list)}


def leaves(value, path=()):
    """Each value that says anything, with the names of the fields that lead to it."""
    if isinstance(value, dict):
        return {leaf for name, each in value.items() for leaf in leaves(each, (*path, name))}
    if isinstance(value, list):
        return {leaf for each in value for leaf in leaves(each, path)}
    return set() if value in (None, "") else {(path, value)}


def document_in(reply):
    """A table as its rows, and a page or a picture as its words."""
    kind = reply.headers.get("content-type", "")
    if "json" in kind:
        return json.loads(reply.text)
    if "csv" in kind:
        return list(csv.DictReader(reply.text.splitlines()))
    return [word for word in re.findall(r"\w+", reply.text) if len(word) > 2]
