"""How a stored skill is shown. The game service works out the changes."""

from ..wire.players import Pool, Rating
from .events import Skill

NEW_SKILL = Skill(mu_milli=1_500_000, sigma_milli=350_000, games=0)
PROVISIONAL_GAMES = 5
# What stands for the mode in the name of each pool's board.
RATING_MODES: dict[Pool, str] = {"people": "rating", "bots": "bot_rating"}


def add(skill: Skill, change: Skill) -> Skill:
    return Skill(
        skill.mu_milli + change.mu_milli,
        skill.sigma_milli + change.sigma_milli,
        skill.games + change.games,
    )


def shown(skill: Skill) -> Rating:
    return Rating((skill.mu_milli + 500) // 1000, skill.games < PROVISIONAL_GAMES)


def shown_change(skill: Skill, change: Skill) -> int:
    return shown(add(skill, change)).value - shown(skill).value
