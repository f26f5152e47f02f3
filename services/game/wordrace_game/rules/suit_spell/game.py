"""Suit Spell, as a match sees it."""

import datetime as dt
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from wordrace_shared.wire.matches import Mode, Strength
from wordrace_shared.wire.records import MissedMove
from wordrace_shared.wire.suit_spell import Readout, ScoredPlay

from ..abilities import HouseBot, Preview
from ..daily_draws import as_seed, pick_of_the_day, secret_number
from ..dice import Dice
from ..game import Fields, Game, Terms
from ..moves import Move
from ..word_lists import WordLists
from ..work import Work
from . import bots, views
from . import position as positions
from .deal import draw_deal, with_rack
from .moves import Done, Hint, Play
from .position import Position, Puzzle
from .rule_tables import Tables
from .solver import DEAL_SIZE, SHORTEST_PLAY, count_vowels, ranked_plays, spellings

_PERFECT = "perfect"


class SuitSpell(Game[Position, views.Sight]):
    id = "suit_spell"
    moves = (Play, Hint, Done)
    look = staticmethod(views.look)
    render = staticmethod(views.render)
    match_fields = staticmethod(views.match_fields)

    def __init__(self, lists: WordLists, tables: Tables) -> None:
        self._lists = lists
        self._tables = tables
        self.preview = Preview(tuple[int, ...], self._preview)
        self.house_bot = HouseBot(self._bot_move)

    def offers(self, mode: str, level: str) -> bool:
        return mode in ("challenge", "daily") and level == "standard"

    def daily_seed(self, secret: bytes, level: str, day: dt.date) -> str:
        rack = pick_of_the_day(secret, "suit_spell:rack", len(self._lists.racks), day)
        number = secret_number(secret, f"suit_spell:seed:{level}:{day.isoformat()}")
        return as_seed(with_rack(number, rack, self._lists))

    def set_up(self, mode: Mode, seed: str, notices: dict[str, str]) -> Work[Fields]:
        deal, best = yield from draw_deal(seed, self._lists, self._tables)
        return {
            "deal": msgspec.to_builtins(deal),
            "max_score": best.score,
            "vowels": count_vowels(best.word),
        }

    def start(self, terms: Terms) -> Position:
        return Position(msgspec.convert(terms.setup, Puzzle), self._tables.plays)

    def apply(self, position: Position, move: Move) -> Position:
        if isinstance(move, Play):
            return positions.play(position, move.cards, self._read(position, move.cards))
        if isinstance(move, Hint):
            return positions.take_hint(position, move.hint, self._tables)
        return replace(position, finished=True)

    def witness(self, before: Position, after: Position) -> Fields:
        if after.plays == before.plays:
            return {}
        return {"word": after.plays[-1].word, "hand": after.plays[-1].hand}

    def tags(self, position: Position) -> tuple[str, ...]:
        best = position.best_play
        if best is None:
            return ()
        return (
            (best.hand, _PERFECT) if position.score == position.puzzle.max_score else (best.hand,)
        )

    def best_move(self, history: Sequence[Position]) -> tuple[int, int]:
        last = history[-1]
        made = [position.best_play for position in history[1:]]
        return made.index(last.best_play), last.score or 0

    def _preview(self, position: Position, cards: Sequence[int]) -> Readout:
        readout = self._read(position, cards)
        return replace(readout, score=position.after_hints(readout.score))

    def _bot_move(
        self, position: Position, n: int, strength: Strength, luck: int
    ) -> Work[tuple[Move, int]]:
        plays = yield from self._plays(position)
        familiar = [play for play in plays if play.word in self._lists.familiar]
        return bots.choose(position, familiar, n, bots.STYLES[strength], Dice(f"{luck}:{n}"))

    def missed(self, before: Position, after: Position) -> Work[MissedMove | None]:
        """Only where the seat's own best, this play included, falls short of the maximum."""
        own_best = after.best_play
        if after.plays == before.plays or not own_best or own_best.score >= after.puzzle.max_score:
            return None
        best = (yield from self._plays(before))[0]
        points, got = after.after_hints(best.score), after.after_hints(after.plays[-1].score)
        return MissedMove({"type": "play", "cards": list(best.cards)}, [best.word], points, got)

    def tables(self) -> Fields:
        tables = self._tables
        hands = [{"id": key, **msgspec.to_builtins(hand)} for key, hand in tables.hands.items()]
        return {
            "levels": [{"id": "standard", "name": "Standard", "description": "The only level."}],
            "cards": DEAL_SIZE,
            "shortest_play": SHORTEST_PLAY,
            "plays": tables.plays,
            "hands": hands,
            "hints": [{"id": key, **msgspec.to_builtins(h)} for key, h in tables.hints.items()],
            "tags": {key: hand.name for key, hand in tables.hands.items()}
            | {_PERFECT: "Perfect score"},
        }

    def _read(self, position: Position, cards: Sequence[int]) -> Readout:
        return positions.read(position.puzzle, cards, self._lists.valid, self._tables)

    def _plays(self, position: Position) -> Work[list[ScoredPlay]]:
        deal = position.puzzle.deal
        anagrams = yield from spellings((card.letter for card in deal), self._lists)
        return ranked_plays(deal, anagrams, self._lists, self._tables)
