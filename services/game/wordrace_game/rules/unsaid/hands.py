"""When each bonus hand is made. What it pays is in the tables."""

from collections.abc import Iterator

from .rule_tables import Hand, Tables

# No hand looks further back along the streak than this.
STREAK_MEMORY = 5


def streak_hands(streak: tuple[str, ...]) -> Iterator[str]:
    """The hands that the streak's newest word completes."""
    if len(streak) < 2:
        return
    if streak[-1][-3:] == streak[-2][-3:]:
        yield "rhyme_time"
    lengths = [len(word) for word in streak]
    initials = [ord(word[0]) for word in streak]
    if _shape(lengths, 3) == [3]:
        yield "hat_trick"
    if _rises(lengths):
        yield "staircase"
    if _rises(initials):
        yield "alphabet_run"
    last_four = _shape(lengths, 4)
    if last_four == [4]:
        yield "grand_slam"
    elif last_four == [2, 2]:
        yield "echo"
    elif last_four == [1, 1, 1, 1]:
        yield "perfect_set" if _shape(initials, 4) == [4] else "full_spectrum"
    if _shape(lengths, 5) == [2, 3]:
        yield "stacked"
    if _shape(initials, 5) == [5]:
        yield "alliteration"


def word_hands(word: str, tables: Tables) -> Iterator[str]:
    if word == word[::-1]:
        yield "mirror"
    if sum(map(word.count, tables.rare_letters)) >= 2:
        yield "rare_find"


def best_hand(made: list[str], tables: Tables) -> Hand | None:
    if not made:
        return None
    hands = [hand for hand in reversed(tables.hands) if hand.id in made]
    return max(hands, key=lambda hand: hand.multiplier, default=None)


def _shape(values: list[int], count: int) -> list[int]:
    """How often each different value comes among the last `count`, if there are so many."""
    last = values[-count:]
    return sorted(map(last.count, set(last))) if len(last) == count else []


def _rises(values: list[int]) -> bool:
    return len(values) >= 3 and values[-3] + 2 == values[-2] + 1 == values[-1]
