"""Unsaid's numbers. The scoring and the rules page are both made from these."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct


class Level(Struct, frozen=True):
    name: str
    pattern: str
    vowels: str
    consonants: str
    repeat: Literal["clears", "breaks_chain", "stays"]
    daily_hints: int
    description: str


class Hand(Struct, frozen=True):
    id: str
    name: str
    multiplier: int
    description: str


class Tables(Struct, frozen=True):
    levels: Mapping[str, Level]
    letters: Mapping[str, int]
    holds: int
    endless_hints: int
    # A word this short, or shorter, must be a familiar one.
    familiar_length: int
    length_points: Mapping[int, int]
    letter_points: Mapping[str, int]
    rare_letters: str
    full_row_multiplier: int
    # The last name goes on for longer chains.
    chain_names: Mapping[int, str]
    sweep_tiles: int
    sweep_multiplier: int
    streak_length: int
    # Among equal multipliers, the later hand wins.
    hands: tuple[Hand, ...]
    prize_points: int
    prize_down_percent: int
    prize_daily_percent: int
    prize_top_day: int

    def hints(self, mode: str, level: str) -> int:
        if mode == "daily":
            return self.levels[level].daily_hints
        return self.endless_hints if mode == "endless" else 0


def _bag(counts: str) -> str:
    return "".join(item[0] * int(item[1:]) for item in counts.split())


TABLES_V1 = Tables(
    levels={
        "easy": Level(
            "Easy",
            "CCCVV",
            _bag("A6 E9 I4 O4 U1"),
            _bag("B2 C3 D4 F1 G2 H2 K1 L5 M3 N5 P3 R6 S6 T6 W1 Y1"),
            repeat="clears",
            daily_hints=3,
            description="Friendly letters. A repeat clears for no points, and the chain goes on.",
        ),
        "hard": Level(
            "Hard",
            "CCCVV",
            _bag("A5 E7 I5 O4 U3"),
            _bag("B2 C3 D4 F2 G3 H3 J1 K1 L4 M3 N5 P3 Q1 R5 S5 T5 V1 W2 X1 Y2 Z1"),
            repeat="breaks_chain",
            daily_hints=2,
            description="The whole alphabet. A repeat clears for no points and resets the chain.",
        ),
        "impossible": Level(
            "Impossible",
            "CCV",
            _bag("A4 E5 I4 O4 U3"),
            _bag("B3 C3 D3 F3 G3 H3 J1 K2 L3 M3 N3 P3 Q1 R3 S3 T3 V2 W2 X1 Y2 Z2"),
            repeat="stays",
            daily_hints=1,
            description="Awkward letters and few vowels. A repeat stays on the board.",
        ),
    },
    letters={"challenge": 60, "daily": 100, "endless": 5000},
    holds=3,
    endless_hints=3,
    familiar_length=4,
    length_points={3: 100, 4: 250, 5: 500, 6: 1000, 7: 2000},
    letter_points=dict.fromkeys("JQXZ", 50) | dict.fromkeys("KVWY", 20),
    rare_letters="JQXZ",
    full_row_multiplier=2,
    chain_names={3: "cascade", 4: "torrent", 5: "landslide", 6: "avalanche"},
    sweep_tiles=24,
    sweep_multiplier=2,
    streak_length=4,
    hands=(
        Hand("hat_trick", "Hat Trick", 2, "Three streak words running are equally long."),
        Hand("grand_slam", "Grand Slam", 2, "Four streak words running are equally long."),
        Hand("echo", "Echo", 3, "Four streak words running make two pairs by length."),
        Hand("stacked", "Stacked", 3, "Five streak words running make a full house by length."),
        Hand("staircase", "Staircase", 4, "Three streak words running grow a letter at a time."),
        Hand("rhyme_time", "Rhyme Time", 4, "Two streak words running end in the same 3 letters."),
        Hand("alphabet_run", "Alphabet Run", 5, "Three streak words running start like A, B, C."),
        Hand("alliteration", "Alliteration", 6, "Five streak words running share an initial."),
        Hand("full_spectrum", "Full Spectrum", 6, "Four streak words running differ in length."),
        Hand("perfect_set", "Perfect Set", 6, "A Full Spectrum whose words share an initial."),
        Hand("mirror", "Mirror", 2, "A fresh word reads the same backwards."),
        Hand("rare_find", "Rare Find", 3, "A fresh word uses at least two J, Q, X or Z tiles."),
        Hand("bedrock", "Bedrock", 6, "A fresh word fills a row, or the whole bottom row clears."),
    ),
    prize_points=1000,
    prize_down_percent=150,
    prize_daily_percent=25,
    prize_top_day=9,
)
