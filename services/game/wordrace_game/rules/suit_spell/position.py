"""One seat's plays on a deal, and the moves that change them."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.suit_spell import Card, Readout, ScoredPlay

from .hands import hand_of
from .rule_tables import Tables
from .solver import DEAL_SIZE, SHORTEST_PLAY


class Puzzle(Struct, frozen=True):
    """A match's setup. It has what the hints tell, and never the best word."""

    deal: tuple[Card, ...]
    max_score: int
    vowels: int

    def __repr__(self) -> str:
        """Without the cards, which must reach no log."""
        return "Puzzle()"


class Position(Struct, frozen=True):
    puzzle: Puzzle
    plays_left: int
    # With their full scores. `hint_cost` comes off when they are shown.
    plays: tuple[ScoredPlay, ...] = ()
    hints: tuple[str, ...] = ()
    hint_cost: int = 0
    finished: bool = False

    @property
    def best_play(self) -> ScoredPlay | None:
        return max(self.plays, key=lambda play: play.score, default=None)

    @property
    def score(self) -> int | None:
        best = self.best_play
        return self.after_hints(best.score) if best else None

    def after_hints(self, score: int) -> int:
        return max(0, score - self.hint_cost)


def read(puzzle: Puzzle, cards: Sequence[int], valid: frozenset[str], tables: Tables) -> Readout:
    """What the cards spell, and their score before the cost of hints."""
    if not all(0 <= index < DEAL_SIZE for index in cards):
        raise Refusal(422, "unknown_card", f"Cards are numbered from 0 to {DEAL_SIZE - 1}.")
    if len(set(cards)) < len(cards):
        raise Refusal(422, "card_repeated", "Use each card at most once.")
    word = "".join([puzzle.deal[index].letter for index in cards])
    hand = hand_of([puzzle.deal[index].card for index in cards])
    is_word = word in valid
    return Readout(word, is_word, hand, len(word) * tables.hands[hand].multiplier if is_word else 0)


def play(position: Position, cards: tuple[int, ...], readout: Readout) -> Position:
    if len(cards) < SHORTEST_PLAY:
        raise Refusal(422, "too_few_cards", f"Play at least {SHORTEST_PLAY} cards.")
    if not readout.valid:
        raise Refusal(422, "not_a_word", "That is not in the word list. It cost you no play.")
    if any(earlier.cards == cards for earlier in position.plays):
        raise Refusal(409, "play_repeated", "You have made that play. Try other cards.")
    return replace(
        position,
        plays=(*position.plays, ScoredPlay(cards, readout.word, readout.hand, readout.score)),
        plays_left=position.plays_left - 1,
        finished=position.plays_left == 1,
    )


def take_hint(position: Position, hint: str | None, tables: Tables) -> Position:
    if hint is None or hint not in tables.hints:
        raise Refusal(400, "unknown_hint", f"Set `hint` to one of: {', '.join(tables.hints)}.")
    if hint in position.hints:
        raise Refusal(409, "hint_taken", "You have taken that hint.")
    cost = position.hint_cost + tables.hints[hint].cost
    return replace(position, hints=(*position.hints, hint), hint_cost=cost)
