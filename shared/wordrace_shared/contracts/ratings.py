"""How a stored skill is shown. The game service works out the changes."""

from ..wire.players import Pool, Rating
from .events import Skill

NEW_SKILL = Skill(mu_milli=1_500_000, sigma_milli=350_000, games=0)
PROVISIONAL_GAMES = 5
PROVISIONAL_RIVALS = 3
# What stands for the mode in the name of each pool's board.
RATING_MODES: dict[Pool, str] = {"people": "rating", "bots": "bot_rating"}


def add(skill: Skill, change: Skill) -> Skill:
    return Skill(
        skill.mu_milli + change.mu_milli,
        skill.sigma_milli + change.sigma_milli,
        skill.games + change.games,
        skill.repeats + change.repeats,
    )


def shown(skill: Skill) -> Rating:
    rivals = skill.games - skill.repeats
    provisional = skill.games < PROVISIONAL_GAMES or rivals < PROVISIONAL_RIVALS
    return Rating((skill.mu_milli + 500) // 1000, provisional)


def shown_change(skill: Skill, change: Skill) -> int:
    return shown(add(skill, change)).value - shown(skill).value
