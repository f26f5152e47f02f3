"""Suit Spell offline: a position made from a player's view, and the moves that it allows."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import permutations
from typing import Any

import msgspec
from msgspec.structs import replace

from wordrace_shared.wire.suit_spell import Card

from ..game import Fields
from ..moves import Move
from ..word_lists import WordLists
from ..work import finish
from . import position as positions
from .moves import Done, Play
from .position import Position, Puzzle
from .rule_tables import Tables
from .solver import DEAL_SIZE, SHORTEST_PLAY, count_vowels, ranked_plays, spellings

_DEALS_CACHED = 64


def resume(
    lists: WordLists, tables: Tables, match: Mapping[str, Any], seat: Mapping[str, Any]
) -> tuple[Fields, Position]:
    deal = msgspec.convert(match["deal"], tuple[Card, ...])
    anagrams = finish(spellings((card.letter for card in deal), lists))
    best = ranked_plays(deal, anagrams, lists, tables)[0]
    position = Position(Puzzle(deal, best.score, count_vowels(best.word)), tables.plays)
    for hint in seat["hints_taken"]:
        position = positions.take_hint(position, hint, tables)
    for cards in (tuple(play["cards"]) for play in seat["plays"]):
        readout = positions.read(position.puzzle, cards, lists.valid, tables)
        position = positions.play(position, cards, readout)
    return msgspec.to_builtins(position.puzzle), replace(position, finished=seat["finished"])


def moves(lists: WordLists, position: Position, n: int) -> Iterator[Move]:
    made = {play.cards for play in position.plays}
    letters = "".join(card.letter for card in position.puzzle.deal)
    yield from (Play(n, cards) for cards in _words(lists.valid, letters) if cards not in made)
    yield Done(n)


@lru_cache(_DEALS_CACHED)
def _words(valid: frozenset[str], letters: str) -> list[tuple[int, ...]]:
    """Every order of cards that spells a word. Two cards of one letter make different hands."""
    return [
        cards
        for length in range(SHORTEST_PLAY, DEAL_SIZE + 1)
        for cards in permutations(range(DEAL_SIZE), length)
        if "".join([letters[index] for index in cards]) in valid
    ]
