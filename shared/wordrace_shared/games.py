"""The games on offer, as far as the services need to tell them apart without running a rule."""

from dataclasses import dataclass

from .errors import Refusal
from .wire.matches import Mode, Strength


@dataclass(frozen=True)
class GameInfo:
    title: str
    levels: tuple[str, ...]
    modes: tuple[Mode, ...]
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


GAMES = {
    "unsaid": GameInfo(
        "Unsaid",
        levels=("easy", "hard", "impossible"),
        modes=("challenge", "daily", "endless"),
        ties_by_time=True,
        anytime_clock=True,
        prize=True,
    ),
    "suit_spell": GameInfo(
        "Suit Spell", levels=("standard",), modes=("challenge", "daily"), archive=True, shield=True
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
