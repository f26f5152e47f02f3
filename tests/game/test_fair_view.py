"""A player who copies the leader from any view that they can get."""

import pytest

from tests.game.offline import OfflineMatch
from wordrace_shared.wire.moves import Drop

LEADER, COPYCAT = 0, 1


def copied_race(view, seed):
    """The leader stays one letter ahead, and the copycat repeats any drop of it that they can see.

    Returns the scores, and how many drops were copied.
    """
    offline, copied = OfflineMatch(view=view, seed=seed).racing(), 0
    while not offline.match.seats[COPYCAT].finished:
        if not offline.match.seats[LEADER].finished:
            offline.play(LEADER, "adept")
        own = offline.view(COPYCAT)["seats"][COPYCAT]
        seen = [offline.view(viewer)["seats"][LEADER] for viewer in (None, COPYCAT)]
        ahead = [seat for seat in seen if seat["letters_left"] == own["letters_left"] - 1]
        lowest = min(range(7), key=lambda column: len(own["columns"][column]))
        offline.move(COPYCAT, Drop(own["moves"], ahead[0]["last_column"] if ahead else lowest))
        copied += bool(ahead)
    return [seat.position.score for seat in offline.match.seats], copied


def blind_score(seed):
    offline = OfflineMatch(seed=seed).racing()
    while not (own := offline.view(COPYCAT)["seats"][COPYCAT])["finished"]:
        lowest = min(range(7), key=lambda column: len(own["columns"][column]))
        offline.move(COPYCAT, Drop(own["moves"], lowest))
    return own["score"]


@pytest.mark.parametrize("seed", range(3))
def test_a_copycat_ties_an_open_race_and_gains_nothing_in_a_fair_one(seed):
    (leader, copycat), copied = copied_race("open", seed)
    assert copycat == leader > blind_score(seed) and copied > 40
    (_, copycat), copied = copied_race("fair", seed)
    assert (copycat, copied) == (blind_score(seed), 0)


@pytest.mark.parametrize("terms", [{"view": "fair"}, {"rated": True}, {}])
def test_scores_stay_live_for_everyone_while_one_seat_is_idle(terms):
    offline = OfflineMatch(**terms).racing()
    frames = []
    offline.on_entry = lambda _, told: frames.extend(map(bytes, told))
    for _ in range(25):
        offline.play(LEADER)
    score = offline.match.seats[LEADER].position.score
    assert score > 0
    assert sum(b'"live_score":%d' % score in frame for frame in frames) == 3
    for viewer in (None, COPYCAT):
        seat = offline.view(viewer)["seats"][LEADER]
        assert (seat["live_score"], seat["live_left"]) == (score, 35)
        assert (seat["score"], any(seat["columns"])) == ((0, False) if terms else (score, True))


def test_suit_spells_scores_stay_hidden_in_a_fair_race():
    offline = OfflineMatch("suit_spell", view="fair").racing()
    offline.play(LEADER)
    assert offline.view(LEADER)["seats"][LEADER]["score"] > 0
    for viewer in (None, COPYCAT):
        seat = offline.view(viewer)["seats"][LEADER]
        assert (seat["score"], seat["live_score"], seat["plays"]) == (None, None, [])
