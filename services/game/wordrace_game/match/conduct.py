"""How a seat played: whether too quickly and too well for a person, and the evidence of it.

None of this is a rule of any version. It changes no score, so its thresholds may be tuned.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from statistics import median_low
from typing import Any

from wordrace_shared.contracts.games import HOUSE_BOT_IDS
from wordrace_shared.wire.matches import Strength
from wordrace_shared.wire.moderation import Conduct

from ..rules.abilities import HouseBot, Scrutiny, Turn
from ..rules.work import Work
from .state import Match, PlayedMove, Seat, position_after

# A longer game is sampled evenly.
MOST_COMPARED = 40
# A Daily's length. A house bot could keep an Endless game going for thousands of moves.
MOST_HOUSE_MOVES = 100
_MOVES_BETWEEN_YIELDS = 32


def too_quick(match: Match, seat: Seat) -> bool:
    """Enough of the seat's moves came too quickly for them to be judged. It runs no rules."""
    scrutiny = match.game.scrutiny
    if scrutiny is None:
        return False
    enough = scrutiny.fewest_judged
    return len(list(islice(_quick_moves(scrutiny, seat), enough))) == enough


def must_hold(match: Match, seat: Seat) -> Work[bool]:
    """The seat is too quick, and its quick moves are too good to be luck."""
    scrutiny = match.game.scrutiny
    if scrutiny is None or not too_quick(match, seat):
        return False
    quick = list(islice(_quick_moves(scrutiny, seat), scrutiny.most_judged))
    turns = yield from _replay(match, seat, quick)
    return (yield from scrutiny.too_good(turns))


def conduct_of(match: Match, seat: Seat) -> Work[Conduct]:
    scrutiny = match.game.scrutiny
    chosen = [
        each for each in seat.moves if not scrutiny or isinstance(each.move, scrutiny.choices)
    ]
    times = [_start_ms(seat), *(played.at_ms for played in chosen)]
    gaps = [max(0, later - earlier) for earlier, later in pairwise(times)]
    verdicts = (yield from _compare(scrutiny, match, seat)) if scrutiny else []
    return Conduct(
        score=seat.position.score,
        moves=len(chosen),
        taken_ms=max(0, times[-1] - times[0]),
        median_gap_ms=median_low(gaps) if gaps else None,
        quick=len(list(_quick_moves(scrutiny, seat))) if scrutiny else 0,
        compared=len(verdicts),
        best=sum(verdicts),
    )


def house_conduct(match: Match) -> Work[dict[Strength, Conduct]]:
    """How each house bot plays this match's letters, at its own pace and on the same clock."""
    conducts: dict[Strength, Conduct] = {}
    if bot := match.game.house_bot:
        for strength in HOUSE_BOT_IDS:
            seat = yield from _house_seat(match, bot, strength)
            conducts[strength] = yield from conduct_of(match, seat)
    return conducts


def _start_ms(seat: Seat) -> int:
    return seat.starts_at_ms or 0


def _quick_moves(scrutiny: Scrutiny[Any], seat: Seat) -> Iterator[int]:
    """The numbers of the choices for which the player can't have had time to think.

    Time that passes is saved up without limit, and each choice spends one thought's worth. So moves
    that arrive together are paid for by the silence before them. There is no debt, or a spell of
    tapping would make the careful moves after it look quick.
    """
    saved_ms, last_ms = 0, _start_ms(seat)
    for number, played in enumerate(seat.moves):
        if not isinstance(played.move, scrutiny.choices):
            continue
        # Two workers' clocks may differ, so a move can seem to come before the last.
        now_ms = max(last_ms, played.at_ms)
        saved_ms += now_ms - last_ms - scrutiny.thought_ms
        last_ms = now_ms
        if saved_ms < 0:
            saved_ms = 0
            yield number


def _replay(match: Match, seat: Seat, numbers: Sequence[int]) -> Work[list[Turn[Any]]]:
    """The turns with these numbers."""
    wanted, turns, before = set(numbers), [], match.opening
    for number, played in enumerate(seat.moves[: max(wanted, default=-1) + 1]):
        after = position_after(match.game, before, played.move, played.advice, played.streak_day)
        if number in wanted:
            turns.append(Turn(before, played.move, after))
        before = after
        if number % _MOVES_BETWEEN_YIELDS == 0:
            yield
    return turns


def _compare(scrutiny: Scrutiny[Any], match: Match, seat: Seat) -> Work[list[bool]]:
    """For some of the real choices, whether each was as good as the search's."""
    choices = [n for n, each in enumerate(seat.moves) if isinstance(each.move, scrutiny.choices)]
    count = min(len(choices), MOST_COMPARED)
    sample = [choices[index * len(choices) // count] for index in range(count)]
    verdicts = []
    for turn in (yield from _replay(match, seat, sample)):
        verdict = yield from scrutiny.is_best(turn)
        if verdict is not None:
            verdicts.append(verdict)
    return verdicts


def _house_seat(match: Match, bot: HouseBot[Any], strength: Strength) -> Work[Seat]:
    game, position, clock_s = match.game, match.opening, match.created.clock_s
    luck = zlib.crc32(f"{match.id}:{strength}".encode())
    moves: list[PlayedMove] = []
    at_ms = 0
    while not position.finished and len(moves) < MOST_HOUSE_MOVES:
        move, ponder_ms = yield from bot.choose(position, len(moves), strength, luck)
        at_ms += ponder_ms
        if clock_s is not None and at_ms >= clock_s * 1000:
            break
        after = game.apply(position, move)
        streak_day = 1 if game.prize and game.prize.earned(position, after) else 0
        position = position_after(game, position, move, None, streak_day) if streak_day else after
        moves.append(PlayedMove(0, move, None, streak_day, at_ms, position.score))
        yield
    return Seat(HOUSE_BOT_IDS[strength], True, None, position, (), tuple(moves), starts_at_ms=0)
