"""Rating changes, by openskill's Plackett-Luce model, on a scale like that of chess."""

from collections.abc import Sequence

from openskill.models import PlackettLuce

from wordrace_shared.contracts.events import Skill
from wordrace_shared.contracts.ratings import NEW_SKILL

# Races that overlap each take their cut off the same uncertainty, so the sum needs a floor.
MIN_SIGMA_MILLI = 40_000

_MODEL = PlackettLuce(
    mu=NEW_SKILL.mu_milli / 1000, sigma=NEW_SKILL.sigma_milli / 1000, beta=175, tau=6
)


def skill_changes(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill | None]:
    teams = [
        [_MODEL.rating(skill.mu_milli / 1000, max(skill.sigma_milli, MIN_SIGMA_MILLI) / 1000)]
        for skill in skills
    ]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    return [
        Skill(
            round(after.mu * 1000) - before.mu_milli,
            round(after.sigma * 1000) - before.sigma_milli,
            games=1,
        )
        for before, (after,) in zip(skills, rated, strict=True)
    ]
