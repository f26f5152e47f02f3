"""Who sees what of a Suit Spell seat and of the deal."""

from enum import Enum, auto

from msgspec.structs import replace

from wordrace_shared.wire.suit_spell import ScoredPlay

from ..game import Fields, Table
from .position import Position


class Sight(Enum):
    SCORE = auto()
    PLAYS_LEFT = auto()
    PLAYS_LEFT_AND_SCORE = auto()
    PLAYS = auto()
    PLAYS_AND_MAXIMUM = auto()


def look(table: Table[Position], viewer: int | None, seat: int) -> tuple[Position, Sight]:
    sitter = table.seats[seat]
    if viewer == seat or table.seed_out:
        locked = sitter.started and sitter.finished
        return sitter.position, Sight.PLAYS_AND_MAXIMUM if locked else Sight.PLAYS
    if table.terms.mode != "challenge":
        return sitter.position, Sight.SCORE
    if viewer is None:
        scores_out = not table.seats_open and all(each.finished for each in table.seats)
    else:
        scores_out = table.seats[viewer].finished
    return sitter.position, Sight.PLAYS_LEFT_AND_SCORE if scores_out else Sight.PLAYS_LEFT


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


def match_fields(table: Table[Position], viewer: int | None) -> Fields:
    started = [sitter.started for sitter in table.seats]
    if viewer is not None:
        visible = started[viewer]
    elif table.seed_out:
        visible = any(started)
    else:
        visible = table.terms.mode == "challenge" and not table.seats_open and all(started)
    return {"deal": table.seats[0].position.puzzle.deal if visible and started else ()}
