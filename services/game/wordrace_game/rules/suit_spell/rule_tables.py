"""Suit Spell's numbers. The scoring, the dealing and the rules page are made from these."""

from collections.abc import Mapping

from msgspec import Struct


class Hand(Struct, frozen=True):
    name: str
    multiplier: int
    description: str


class Hint(Struct, frozen=True):
    name: str
    cost: int
    description: str


class Theme(Struct, frozen=True):
    """A kind of best play, and how many deals in a hundred aim for it."""

    hand: str
    length: int
    percent: int


class Tables(Struct, frozen=True):
    plays: int
    hands: Mapping[str, Hand]
    hints: Mapping[str, Hint]
    themes: tuple[Theme, ...]


TABLES_V1 = Tables(
    plays=3,
    hands={
        "high_card": Hand("High card", 1, "Any cards that make nothing better."),
        "pair": Hand("Pair", 2, "Two cards share a rank."),
        "two_pair": Hand("Two pair", 3, "Two different pairs."),
        "three_of_a_kind": Hand("Three of a kind", 4, "Three cards share a rank."),
        "straight": Hand("Straight", 5, "Five or more cards, every one in a single run of ranks."),
        "flush": Hand("Flush", 6, "Five or more cards, every one of the same suit."),
        "full_house": Hand("Full house", 7, "Three of one rank, with at least two of another."),
        "four_of_a_kind": Hand("Four of a kind", 8, "Four cards share a rank."),
        "straight_flush": Hand("Straight flush", 10, "A straight that is also a flush."),
    },
    hints={
        "vowels": Hint("Vowels", 1, "How many of the best word's letters are A, E, I, O or U."),
        "max_score": Hint("Max score", 3, "The most that this deal can score."),
    },
    # A deal always spells a seven-letter word, so a hand that survives stray cards is best at 7.
    themes=(
        Theme("two_pair", 7, 10),
        Theme("three_of_a_kind", 7, 10),
        Theme("full_house", 7, 11),
        Theme("four_of_a_kind", 7, 7),
        Theme("straight", 5, 4),
        Theme("straight", 6, 17),
        Theme("straight", 7, 3),
        Theme("flush", 5, 4),
        Theme("flush", 6, 17),
        Theme("flush", 7, 3),
        Theme("straight_flush", 5, 5),
        Theme("straight_flush", 6, 9),
    ),
)
