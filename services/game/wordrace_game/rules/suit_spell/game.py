"""Suit Spell, as a match sees it."""

import datetime as dt
from collections.abc import Sequence
from functools import lru_cache, partial

import msgspec
from msgspec.structs import replace

from wordrace_shared.wire.matches import Mode, Strength
from wordrace_shared.wire.records import MissedMove
from wordrace_shared.wire.suit_spell import Card, Readout, ScoredPlay

from ..abilities import HouseBot, Preview, Rehearsal
from ..daily_draws import as_seed, pick_of_the_day, secret_number
from ..dice import Dice
from ..game import Fields, Game, MatchFacts, Terms
from ..moves import Move
from ..word_lists import WordLists, why_unlisted
from ..work import Work, finish
from . import bots, rehearsal, views
from . import position as positions
from .deal import draw_deal, with_rack
from .moves import Done, Hint, Play
from .position import Position, Puzzle
from .rule_tables import Tables
from .scrutiny import SCRUTINY
from .solver import DEAL_SIZE, SHORTEST_PLAY, count_vowels, ranked_plays, spellings

_PERFECT = "perfect"
MAX_BEST_PLAYS = 5
_DEALS_CACHED = 1024


class SuitSpell(Game[Position, views.Sight]):
    id = "suit_spell"
    moves = (Play, Hint, Done)
    look = staticmethod(views.look)
    render = staticmethod(views.render)
    scrutiny = SCRUTINY

    def __init__(self, lists: WordLists, tables: Tables) -> None:
        self._lists = lists
        self._tables = tables
        self.preview = Preview(tuple[int, ...], self._preview)
        self.house_bot = HouseBot(self._bot_move)
        self.rehearsal = Rehearsal(
            partial(rehearsal.resume, lists, tables),
            partial(rehearsal.moves, lists),
            lists.valid,
            lists,
        )
        self._best_plays = lru_cache(_DEALS_CACHED)(self._find_best_plays)

    def offers(self, mode: str, level: str) -> bool:
        return mode in ("challenge", "daily") and level == "standard"

    def daily_seed(self, secret: bytes, level: str, day: dt.date) -> str:
        rack = pick_of_the_day(secret, "suit_spell:rack", len(self._lists.racks), day)
        number = secret_number(secret, f"suit_spell:seed:{level}:{day.isoformat()}")
        return as_seed(with_rack(number, rack, self._lists))

    def set_up(self, mode: Mode, seed: str, notices: dict[str, str]) -> Work[Fields]:
        yield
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

    def match_fields(self, match: MatchFacts[Position], viewer: int | None) -> Fields:
        deal = views.deal_shown(match, viewer)
        spoils_nothing = match.seed_out and all(seat.finished for seat in match.seats)
        return {
            "deal": deal,
            "best_plays": self._best_plays(deal) if deal and spoils_nothing else (),
        }

    def why_not_a_word(self, word: str) -> str | None:
        return None if word in self._lists.valid else why_unlisted(word, SHORTEST_PLAY, DEAL_SIZE)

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
        plays = yield from self._plays(position.puzzle.deal)
        familiar = [play for play in plays if play.word in self._lists.familiar]
        return bots.choose(position, familiar, n, bots.STYLES[strength], Dice(f"{luck}:{n}"))

    def missed(self, before: Position, after: Position, end: Position) -> Work[MissedMove | None]:
        """Only a seat's best play counts, so only that one can miss, by falling short."""
        yield from ()
        own = end.best_play
        if own is None or after.plays[len(before.plays) :] != (own,):
            return None
        if own.score >= end.puzzle.max_score:
            return None
        played = {play.word for play in end.plays}
        best = min(self._best_plays(end.puzzle.deal), key=lambda play: play.word in played)
        points, got = end.after_hints(best.score), end.after_hints(own.score)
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

    def _find_best_plays(self, deal: tuple[Card, ...]) -> tuple[ScoredPlay, ...]:
        plays = finish(self._plays(deal))[:MAX_BEST_PLAYS]
        return tuple(play for play in plays if play.score == plays[0].score)

    def _plays(self, deal: tuple[Card, ...]) -> Work[list[ScoredPlay]]:
        anagrams = yield from spellings((card.letter for card in deal), self._lists)
        return ranked_plays(deal, anagrams, self._lists, self._tables)
