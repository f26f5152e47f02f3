"""Who sees what of a Suit Spell seat and of the deal."""

from enum import Enum, auto

from msgspec.structs import replace

from wordrace_shared.wire.suit_spell import Card, ScoredPlay

from ..game import Fields, MatchFacts
from .position import Position


class Sight(Enum):
    SCORE = auto()
    PLAYS_LEFT = auto()
    PLAYS_LEFT_AND_SCORE = auto()
    PLAYS = auto()
    PLAYS_AND_MAXIMUM = auto()


def look(match: MatchFacts[Position], viewer: int | None, seat: int) -> tuple[Position, Sight]:
    facts = match.seats[seat]
    if viewer == seat or match.seed_out:
        locked = facts.started and facts.finished
        return facts.position, Sight.PLAYS_AND_MAXIMUM if locked else Sight.PLAYS
    if match.terms.mode != "challenge":
        return facts.position, Sight.SCORE
    if match.in_round:
        scores_out = False
    elif viewer is None:
        scores_out = not match.seats_open and all(each.finished for each in match.seats)
    else:
        scores_out = match.seats[viewer].finished
    return facts.position, Sight.PLAYS_LEFT_AND_SCORE if scores_out else Sight.PLAYS_LEFT


def render(position: Position, sight: Sight) -> Fields:
    fields: Fields = {
        "score": None if sight is Sight.PLAYS_LEFT else position.score,
        "hidden": True,
        "plays": (),
        "plays_left": position.plays_left + (len(position.plays) if sight is Sight.SCORE else 0),
        "hints_taken": (),
        "vowels": None,
        "max_score": None,
        "best_play": None,
    }
    if sight not in (Sight.PLAYS, Sight.PLAYS_AND_MAXIMUM):
        # The true number of moves would show how many hints were taken.
        return fields | {"moves": 0 if sight is Sight.SCORE else len(position.plays)}

    def shown(play: ScoredPlay) -> ScoredPlay:
        return replace(play, score=position.after_hints(play.score))

    best = position.best_play
    knows_maximum = sight is Sight.PLAYS_AND_MAXIMUM or "max_score" in position.hints
    return fields | {
        "hidden": False,
        "plays": tuple(map(shown, position.plays)),
        "hints_taken": position.hints,
        "vowels": position.puzzle.vowels if "vowels" in position.hints else None,
        "max_score": position.puzzle.max_score if knows_maximum else None,
        "best_play": shown(best) if best else None,
    }


def deal_shown(match: MatchFacts[Position], viewer: int | None) -> tuple[Card, ...]:
    started = [facts.started for facts in match.seats]
    if viewer is not None:
        visible = started[viewer]
    elif match.seed_out:
        visible = any(started)
    else:
        visible = match.terms.mode == "challenge" and not match.seats_open and all(started)
    return match.seats[0].position.puzzle.deal if visible and started else ()
