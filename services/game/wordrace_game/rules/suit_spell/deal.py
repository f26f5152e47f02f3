"""How a seed becomes a deal.

The seed picks a rack of letters and a theme, such as a six-letter flush. A familiar word from the
rack gets cards that make that hand, and the other letters get any cards. The draw stands if the
deal's best play is familiar and fits the theme. Any change here is a new version of the rules.
"""

from collections.abc import Sequence

from wordrace_shared.wire.suit_spell import Card, ScoredPlay

from ..dice import Dice
from ..word_lists import WordLists
from ..work import Work
from .hands import RANKS, RUN_ORDER, SUITS
from .rule_tables import Tables, Theme
from .solver import DEAL_SIZE, SHORTEST_PLAY, ranked_plays, spellings

_DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
_SETS = {"two_pair": (2, 2), "three_of_a_kind": (3,), "full_house": (3, 2), "four_of_a_kind": (4,)}
_MAX_DRAWS = 40
_MAX_SHUFFLES = 400
# Nothing beats this, and every rack has a familiar word for it, so it never fails.
_LAST_RESORT = Theme("straight_flush", DEAL_SIZE, 0)


def with_rack(number: int, rack_index: int, lists: WordLists) -> int:
    """A seed next to this 256-bit number whose deal has that rack."""
    racks = len(lists.racks)
    return number // racks % (2**256 // racks) * racks + rack_index


def draw_deal(seed: str, lists: WordLists, tables: Tables) -> Work[tuple[list[Card], ScoredPlay]]:
    """The deal, and its best play."""
    dice = Dice(f"{seed}:deal")
    rack = lists.racks[int(seed, 16) % len(lists.racks)]
    anagrams = yield from spellings(rack, lists)
    words = {word for group in anagrams.values() for word in group}
    familiar = sorted(words & lists.familiar)
    theme = dice.choice([each for each in tables.themes for _ in range(each.percent)])
    for aim in (*[theme] * _MAX_DRAWS, _LAST_RESORT):
        word = dice.choice([word for word in familiar if len(word) == aim.length])
        deal = _deal_around(word, rack, aim, dice)
        best = ranked_plays(deal, anagrams, lists, tables)[0]
        yield
        if (best.hand, len(best.word)) == (aim.hand, aim.length) and best.word in lists.familiar:
            break
    shuffled = yield from _shuffle(deal, words, best.word, dice)
    cards = tuple(shuffled.index(deal[index]) for index in best.cards)
    return shuffled, ScoredPlay(cards, best.word, best.hand, best.score)


def _deal_around(word: str, rack: str, theme: Theme, dice: Dice) -> list[Card]:
    cards = _cards_for(theme, dice)
    cards += dice.sample([card for card in _DECK if card not in cards], DEAL_SIZE - len(cards))
    spare = list(rack)
    for letter in word:
        spare.remove(letter)
    # Shuffled, or sorting a straight by rank would spell the word.
    letters = dice.sample(word, len(word)) + spare
    return [Card(card, letter) for card, letter in zip(cards, letters, strict=True)]


def _cards_for(theme: Theme, dice: Dice) -> list[str]:
    if sizes := _SETS.get(theme.hand):
        ranks = zip(dice.sample(RANKS, len(sizes)), sizes, strict=True)
        return [rank + suit for rank, size in ranks for suit in dice.sample(SUITS, size)]
    suit = dice.choice(SUITS)
    if theme.hand == "flush":
        return [rank + suit for rank in dice.sample(RANKS, theme.length)]
    low = dice.below(len(RUN_ORDER) - theme.length + 1)
    run = RUN_ORDER[low : low + theme.length]
    return [rank + (dice.choice(SUITS) if theme.hand == "straight" else suit) for rank in run]


def _shuffle(deal: list[Card], words: set[str], best_word: str, dice: Dice) -> Work[list[Card]]:
    """An order in which no word can be read, or failing that the one that shows least."""
    orders = []
    for _ in range(_MAX_SHUFFLES):
        order = dice.sample(deal, DEAL_SIZE)
        shown = _letters_given_away([card.letter for card in order], words, best_word)
        if not shown:
            return order
        orders.append((shown, order))
        yield
    return min(orders, key=lambda each: each[0])[1]


def _letters_given_away(letters: Sequence[str], words: set[str], best_word: str) -> int:
    """Words side by side in either direction, and the best word even with gaps."""
    shown = 0
    for text in ("".join(letters), "".join(reversed(letters))):
        for start in range(DEAL_SIZE):
            ends = range(start + SHORTEST_PLAY, DEAL_SIZE + 1)
            shown += sum([end - start for end in ends if text[start:end] in words])
        rest = iter(text)
        if all(letter in rest for letter in best_word):
            shown += DEAL_SIZE * len(best_word)
    return shown
