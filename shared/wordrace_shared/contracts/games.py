"""The catalog of games: what the services need to know of each without running its rules."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from ..wire import suit_spell, unsaid
from ..wire.common_moves import BaseMove, Hint, Resign
from ..wire.matches import Mode, Strength
from ..wire.service import GameListing
from .errors import Refusal


@dataclass(frozen=True)
class PreviewInfo:
    """How a player asks what a move would do, without making it."""

    # The name of the query parameter, and what to put in it.
    parameter: str
    wanted: str
    # Turns the parameter's text into plain JSON for the rules, or raises `ValueError`.
    parse: Callable[[str], object]
    reply: type[Struct]


@dataclass(frozen=True)
class GameInfo:
    title: str
    levels: tuple[str, ...]
    modes: tuple[Mode, ...]
    # Its moves, besides `resign`. Two games that use one tag must use one class for it.
    moves: tuple[type[BaseMove], ...]
    seat_fields: type[Struct]
    # Equal scores go to the quicker seat. Otherwise they share a place.
    ties_by_time: bool = False
    # Seats of an anytime challenge play against the clock.
    anytime_clock: bool = False
    # Past Dailies stay open, with no deadline, and a Daily's score counts as it is made.
    archive: bool = False
    # A Pro player's streak has a Shield.
    shield: bool = False
    # Daily and Endless games can earn a prize, which is paid once for each day and level.
    prize: bool = False
    house_bots: bool = False
    preview: PreviewInfo | None = None
    # Its scores show while a race goes on, so a fair view differs from an open one.
    live_scores: bool = False

    def listing(self) -> GameListing:
        moves: tuple[type[BaseMove], ...] = (*self.moves, Resign)
        return GameListing(
            title=self.title,
            levels=list(self.levels),
            modes=list(self.modes),
            moves=[str(move.__struct_config__.tag) for move in moves],
            seat_fields=list(self.seat_fields.__struct_fields__),
            anytime_clock=self.anytime_clock,
            archive=self.archive,
            shield=self.shield,
            house_bots=self.house_bots,
            preview=self.preview.parameter if self.preview else None,
            live_scores=self.live_scores,
        )


GAMES = {
    "unsaid": GameInfo(
        "Unsaid",
        levels=("easy", "hard", "impossible"),
        modes=("challenge", "daily", "endless"),
        moves=(unsaid.Drop, unsaid.Hold, Hint),
        seat_fields=unsaid.UnsaidSeatFields,
        ties_by_time=True,
        anytime_clock=True,
        prize=True,
        live_scores=True,
        house_bots=True,
    ),
    "suit_spell": GameInfo(
        "Suit Spell",
        levels=("standard",),
        modes=("challenge", "daily"),
        moves=(suit_spell.Play, Hint, suit_spell.Done),
        seat_fields=suit_spell.SuitSpellSeatFields,
        archive=True,
        shield=True,
        house_bots=True,
        preview=PreviewInfo(
            parameter="cards",
            wanted="positions in the deal, such as 2,0,5",
            parse=suit_spell.parse_cards,
            reply=suit_spell.Readout,
        ),
    ),
}

HOUSE_BOT_IDS: dict[Strength, str] = {
    "novice": "housenovice",
    "adept": "houseadept",
    "master": "housemaster",
}
HOUSE_BOTS = {player_id: strength for strength, player_id in HOUSE_BOT_IDS.items()}


def check_game(game: str, mode: str, level: str | None, *, status: int = 400) -> str:
    """Refuse what is not on offer, and return the level, or the game's first if none is given."""
    info = GAMES.get(game)
    if info is None:
        raise Refusal(status, "unknown_game", f"Choose a game from: {', '.join(GAMES)}.")
    if mode not in info.modes:
        raise Refusal(status, "unknown_mode", f"{info.title}'s modes: {', '.join(info.modes)}.")
    if level is not None and level not in info.levels:
        raise Refusal(status, "unknown_level", f"{info.title}'s levels: {', '.join(info.levels)}.")
    return level or info.levels[0]
