"""Rating changes, by openskill's Plackett-Luce model, on a scale like that of chess."""

from collections.abc import Sequence

from msgspec.structs import replace
from openskill.models import PlackettLuce

from wordrace_shared.contracts.events import Skill
from wordrace_shared.contracts.ratings import NEW_SKILL, shown

from .state import Match, Seat

# Races that overlap each take their cut off the same uncertainty, so the sum needs a floor.
MIN_SIGMA_MILLI = 40_000
NO_CHANGE = Skill(0, 0, 0)

_MODEL = PlackettLuce(
    mu=NEW_SKILL.mu_milli / 1000, sigma=NEW_SKILL.sigma_milli / 1000, beta=175, tau=6
)


def changes_in(match: Match, places: Sequence[int], forfeits: Sequence[bool]) -> list[Skill | None]:
    changes = skill_changes([seat.skill for seat in match.seats if seat.skill], places)
    if match.met.spent:
        return [NO_CHANGE for _ in changes]
    if is_newcomers_forfeit(match, places, forfeits):
        # The loss stands, or a newcomer could walk away from any race that was going badly.
        return [Skill(min(change.mu_milli, 0), 0, 0) for change in changes]
    return [replace(change, repeats=int(match.met.known)) for change in changes]


def is_newcomers_forfeit(match: Match, places: Sequence[int], forfeits: Sequence[bool]) -> bool:
    """To finish with no word played or letter dropped is a forfeit too, unless it wins."""

    def gave_up(number: int, seat: Seat) -> bool:
        won = places[number] == 1 and places.count(1) == 1
        idle = seat.position.score is None or not match.game.has_played(seat.position)
        return forfeits[number] or (idle and not won)

    return match.rules.guarded_ratings and any(
        seat.skill and shown(seat.skill).provisional and gave_up(number, seat)
        for number, seat in enumerate(match.seats)
    )


def skill_changes(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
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
