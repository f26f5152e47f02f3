"""Poker hands. A card is its rank and then its suit, such as `TH`."""

from collections.abc import Sequence

RANKS = "23456789TJQKA"
SUITS = "CDHS"
# An ace may begin a run or end one.
RUN_ORDER = "A" + RANKS
SHORTEST_RUN = 5

_RUNS = frozenset(
    frozenset(RUN_ORDER[low : low + length])
    for length in range(SHORTEST_RUN, 8)
    for low in range(len(RUN_ORDER) - length + 1)
)


def hand_of(cards: Sequence[str]) -> str:
    """The best hand that these cards make, all of them counted."""
    ranks = [card[0] for card in cards]
    different = frozenset(ranks)
    most, next_most, *_ = *sorted(map(ranks.count, different), reverse=True), 0, 0
    straight = most == 1 and different in _RUNS
    flush = len(cards) >= SHORTEST_RUN and len({card[1] for card in cards}) == 1
    if flush:
        return "straight_flush" if straight else "flush"
    if straight:
        return "straight"
    if most == 4:
        return "four_of_a_kind"
    if most == 3:
        return "full_house" if next_most >= 2 else "three_of_a_kind"
    if most == 2:
        return "two_pair" if next_most == 2 else "pair"
    return "high_card"
