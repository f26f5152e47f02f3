"""Plays the games offline, on the server's own rules. docs/sim.md is the manual."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from wordrace.client.errors import Refused
from wordrace_game.match import views
from wordrace_game.match.state import Match as Table
from wordrace_game.match.state import begin, evolve, position_after
from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.rules.abilities import Rehearsal
from wordrace_game.rules.daily_draws import ARCHIVE_START
from wordrace_game.rules.game import Game
from wordrace_game.rules.moves import Move as RulesMove
from wordrace_game.rules.moves import Resign
from wordrace_game.rules.rulebook import Rulebook
from wordrace_game.rules.work import finish
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Created, Joined
from wordrace_shared.contracts.games import HOUSE_BOT_IDS, check_game
from wordrace_shared.wire.matches import Match, Mode, Seat, Strength
from wordrace_shared.wire.moves import Move

__all__ = ["Sim", "Words", "from_match", "start", "words"]

_decode_move: Callable[[bytes], Move] = msgspec.json.Decoder(Move).decode
_decode_seat = msgspec.json.Decoder(Seat).decode


class Words(Struct, frozen=True):
    """In capitals. `playable` is what counts in the game, and `familiar` is everyday words."""

    playable: frozenset[str]
    familiar: frozenset[str]


@dataclass(frozen=True, repr=False)
class Sim:
    """One seat's game at one moment. It never changes, so keep one and try many moves on it."""

    _table: Table
    _position: Any
    # The number of the next move.
    n: int
    finished: bool

    def __repr__(self) -> str:
        return f"Sim({self._table.created.game}, n={self.n}, score={self.score})"

    @property
    def score(self) -> int | None:
        score: int | None = self._position.score
        return score

    @cached_property
    def match(self) -> Match:
        """As the API would show it to this player, if they played alone."""
        shown = views.snapshot(self._now(), 0) | {"seats": [self.seat]}
        return msgspec.json.decode(msgspec.json.encode(shown), type=Match)

    @cached_property
    def seat(self) -> Seat:
        shown = views.whole_seat(self._now(), 0, 0) | {"moves": self.n}
        return _decode_seat(msgspec.json.encode(shown))

    def _now(self) -> Table:
        seat = replace(self._table.seats[0], position=self._position, finished=self.finished)
        return replace(self._table, seats=(seat,))

    def moves(self) -> list[Move]:
        """Every move that is allowed, but for hints and resigning. Each is ready to send."""
        if self.finished:
            return []
        return list(map(_to_send, _rehearsal(self._table.game).moves(self._position, self.n)))

    def after(self, move: Move) -> "Sim":
        """Raises `Refused` where the server would. The move's own `n` is not looked at."""
        game, position = self._table.game, self._position
        if self.finished:
            raise Refused("seat_finished", "This game is over, so no more moves count.")
        try:
            known = game.require_move(msgspec.to_builtins(move))
            _rehearsal(game).check_known(position, known)
            advice = finish(game.advice.find(position, known)) if game.advice else None
            position = position_after(game, position, known, advice, 0)
        except Refusal as refusal:
            raise Refused(refusal.code, refusal.detail) from None
        over = position.finished or isinstance(known, Resign)
        return Sim(self._table, position, self.n + 1, over)

    def house_move(self, strength: Strength, luck: int = 0) -> Move:
        """What that house bot would play here. Another `luck` gives it other slips."""
        bot = self._table.game.house_bot
        if strength not in HOUSE_BOT_IDS:
            raise Refused("bad_bots", f"Choose a strength from: {', '.join(HOUSE_BOT_IDS)}.")
        if bot is None or not self.moves():
            raise Refused("no_move", "A house bot has no move to make here.")
        return _to_send(finish(bot.choose(self._position, self.n, strength, luck))[0])


def start(
    game: str,
    seed: str | int | None = None,
    *,
    level: str | None = None,
    mode: Mode = "challenge",
    rules: int | None = None,
) -> Sim:
    """A match's own seed gives its letters. Any other text or number is hashed into a seed."""
    try:
        level = check_game(game, mode, level)
    except Refusal as refusal:
        raise Refused(refusal.code, refusal.detail) from None
    text = secrets.token_hex(32) if seed is None else str(seed).strip()
    is_seed = re.fullmatch("[0-9a-fA-F]{64}", text)
    hexed = text.lower() if is_seed else sha256(text.encode()).hexdigest()
    rulebook = _rulebook(rules, game)
    rules_of_game = rulebook.games[game]
    notices = rules_of_game.notices(hexed.encode(), ARCHIVE_START)
    setup = finish(rules_of_game.set_up(mode, hexed, notices))
    table = _table(rulebook, game, mode, level, hexed, setup)
    return Sim(table, table.opening, 0, finished=False)


def from_match(match: Match) -> Sim:
    """The viewer's own seat as it stands. It knows no letter that they have yet to be shown."""
    if match.you is None:
        raise Refused("not_seated", "You have no seat in this match. Join it first.")
    if match.status in ("waiting", "countdown") or match.seats[match.you].starts_at is None:
        raise Refused("not_started", "The race hasn't started, so there is nothing to play.")
    rulebook, seat = _rulebook(match.rules, match.game), match.seats[match.you]
    rehearsal = _rehearsal(rulebook.games[match.game])
    setup, position = rehearsal.resume(msgspec.to_builtins(match), msgspec.to_builtins(seat))
    table = _table(rulebook, match.game, match.mode, match.level, "", setup)
    return Sim(table, position, seat.moves, seat.finished)


def words(game: str, *, rules: int | None = None) -> Words:
    rehearsal = _rehearsal(_rulebook(rules, game).games[game])
    return Words(rehearsal.words, rehearsal.lists.familiar)


def _rulebook(version: int | None, game: str) -> Rulebook:
    version = max(RULEBOOKS) if version is None else version
    if version not in RULEBOOKS:
        detail = f"This package has rules 1 to {max(RULEBOOKS)}. For later ones, upgrade it."
        raise Refused("unknown_rules", detail)
    rulebook = RULEBOOKS[version]()
    if game not in rulebook.games:
        raise Refused("unknown_game", f"Choose a game from: {', '.join(rulebook.games)}.")
    return rulebook


def _rehearsal(game: Game[Any, Any]) -> Rehearsal[Any]:
    if game.rehearsal is None:
        raise Refused("unknown_game", "This game can't be played offline.")
    return game.rehearsal


def _table(
    rulebook: Rulebook, game: str, mode: Mode, level: str, seed: str, setup: dict[str, Any]
) -> Table:
    created = Created(
        rules=rulebook.version,
        words_hash=rulebook.words_hash,
        game=game,
        mode=mode,
        level=level,
        pace="anytime",
        capacity=1,
        clock_s=None,
        seed=seed,
        setup=setup,
    )
    return evolve(begin("simulated", created, 0, rulebook), Joined(0, "simulated", bot=True), 0)


def _to_send(move: RulesMove) -> Move:
    return _decode_move(msgspec.json.encode(move))
