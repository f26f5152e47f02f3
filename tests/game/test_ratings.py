"""What version 3 of the rules does to keep a rating from being fed."""

import pytest

from tests.game.offline import OfflineMatch
from tests.game.rig import ANN, BEN, CAT
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import ratings
from wordrace_shared.contracts.events import Finished, Skill
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.wire.moves import Done, Drop, Hold, Resign

ESTABLISHED = Skill(1_500_000, 100_000, 9)
DAY_MS = 24 * 3_600_000


class Ladder:
    """Adds up each player's changes, as the leaderboard service does."""

    def __init__(self, rig, worker):
        self.rig, self.worker, self.skills = rig, worker, {}

    async def race(self, winner, loser, ending="played", level="easy"):
        for actor in (winner, loser):
            skill = self.skills.setdefault(actor, ratings.NEW_SKILL)
            match = await self.worker.ask(cmd.Seek(actor, "unsaid", level, skill))
            self.rig.now_ms += 14_000 * (actor is winner)
        assert match["status"] == "countdown"
        self.rig.now_ms += 3000
        moves = {
            "resigned at once": [Resign(0)],
            "played": [Drop(0, 0)],
            "resigned": [Resign(0)],
            "idle": [Hold(0)],
        }.get(ending, [])
        for actor, move in [(winner, Drop(0, 0))] * (
            ending not in ("nobody", "resigned at once")
        ) + [(loser, m) for m in moves]:
            self.rig.now_ms += 1000
            await self.worker.move(match, actor, move)
        self.rig.now_ms += 240_000
        match = await self.worker.look(match)
        for finished in await self.rig.events(match["id"], Finished):
            for actor, result in zip((winner, loser), finished.results, strict=True):
                self.skills[actor] = ratings.add(self.skills[actor], result.skill_change)
        return match


@pytest.fixture
async def ladder(rig):
    return Ladder(rig, await rig.worker())


def changes(match):
    return [seat["rating_change"] for seat in match["seats"]]


async def test_five_new_guests_who_forfeit_raise_no_rating(ladder):
    for ending in ("resigned", "absent", "idle", "resigned", "resigned"):
        match = await ladder.race(ANN, guest := cmd.Actor(new_id()), ending)
        assert (match["winners"], match["rating_note"], changes(match)) == (
            [0],
            "forfeit",
            [0, -111],
        )
        assert ladder.skills[guest].games == 0
    assert ladder.skills[ANN] == ratings.NEW_SKILL


@pytest.mark.parametrize("first_plays", [True, False])
def test_a_newcomer_who_locks_suit_spell_with_no_word_has_forfeited(first_plays):
    race = OfflineMatch("suit_spell", rated=True).racing()
    if first_plays:
        race.play_out(0, "master")
    for number in range(first_plays, 2):
        race.move(number, Done(0))
    assert race.view()["rating_note"] == "forfeit"
    assert changes(race.view()) == [0, -111 * first_plays]


async def test_a_newcomer_who_wins_with_no_move_has_not_forfeited(ladder):
    ladder.skills[BEN] = ESTABLISHED
    match = await ladder.race(ANN, BEN, "resigned at once")
    assert match["rating_note"] is None and changes(match)[0] > 0


async def test_an_established_player_s_forfeit_counts_as_any_loss(ladder):
    ladder.skills[BEN] = ESTABLISHED
    match = await ladder.race(ANN, BEN, "resigned")
    assert match["rating_note"] is None and changes(match)[0] > 0 > changes(match)[1]
    assert ladder.skills[ANN].games == 1


async def test_one_rival_counts_twice_a_day_on_any_worker(ladder, rig):
    await ladder.race(ANN, BEN, "nobody")
    await ladder.race(ANN, BEN, "resigned")
    notes = []
    for pair in ((ANN, BEN), (BEN, ANN), (ANN, BEN), (BEN, ANN)):
        ladder.worker = await rig.worker()
        notes.append((match := await ladder.race(*pair))["rating_note"])
    assert (notes, changes(match)) == ([None, None, "met_twice", "met_twice"], [0, 0])
    assert (await ladder.race(ANN, CAT))["rating_note"] is None
    assert (await ladder.race(ANN, BEN, level="hard"))["rating_note"] is None
    rig.now_ms += DAY_MS
    assert changes(await ladder.race(ANN, BEN))[0] > 0


async def test_a_rating_is_provisional_until_it_has_met_three_rivals(ladder, rig):
    for _ in range(3):
        for rival in (BEN, CAT):
            match = await ladder.race(ANN, rival)
        rig.now_ms += DAY_MS
    assert ladder.skills[ANN].games == 6 and match["seats"][0]["rating_after"]["provisional"]
    ladder.skills[third := cmd.Actor(new_id())] = ladder.skills[ANN]
    assert not (await ladder.race(ANN, third))["seats"][0]["rating_after"]["provisional"]


async def test_a_rival_whose_only_race_was_voided_is_new_again(ladder):
    await ladder.worker.ask(cmd.Void((await ladder.race(ANN, BEN))["id"]))
    await ladder.race(ANN, BEN)
    assert ladder.skills[ANN].repeats == 0


def test_earlier_rules_and_the_ratings_that_they_made_stand():
    race = OfflineMatch(rated=True, rules=2).racing()
    race.resign(1)
    race.resign(0)
    assert (changes(race.view()), race.view()["rating_note"]) == ([111, -111], None)
    assert not ratings.shown(Skill(1_919_000, 200_000, 5)).provisional
