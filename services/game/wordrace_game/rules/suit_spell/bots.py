"""House bots. Each looks at the cards, and thinks of only some of the words that they spell."""

from msgspec import Struct

from wordrace_shared.wire.matches import Strength
from wordrace_shared.wire.suit_spell import ScoredPlay

from ..dice import Dice
from ..moves import Move
from .moves import Done, Play
from .position import Position


class Style(Struct, frozen=True):
    # The chance, on each turn, of thinking of a familiar word of 3, 4, 5, 6 and 7 letters.
    percents: tuple[int, int, int, int, int]
    ponder_ms: tuple[int, int]


STYLES: dict[Strength, Style] = {
    "novice": Style((40, 20, 4, 1, 0), (16_000, 30_000)),
    "adept": Style((60, 50, 25, 14, 10), (13_000, 26_000)),
    "master": Style((100, 100, 85, 75, 70), (9_000, 20_000)),
}
_DONE_MS = (3_000, 7_000)


def choose(
    position: Position, familiar: list[ScoredPlay], n: int, style: Style, dice: Dice
) -> tuple[Move, int]:
    """`familiar` is the plays that spell a familiar word, best first."""
    made = {play.word for play in position.plays}
    untried = [play for play in familiar if play.word not in made]
    best = position.best_play
    for play in untried:
        if best and play.score <= best.score:
            break
        if dice.below(100) < style.percents[len(play.word) - 3]:
            return Play(n, play.cards), dice.between(*style.ponder_ms)
    if best or not untried:
        return Done(n), dice.between(*_DONE_MS)
    return Play(n, untried[-1].cards), dice.between(*style.ponder_ms)
