"""Stored matches depend on all of this. If a test here fails, the change needs a new version."""

from dataclasses import asdict

from wordrace_game.rulebooks import RULEBOOKS


def test_it_has_the_games_of_version_2_and_differs_only_in_ratings_and_times():
    before, rulebook = RULEBOOKS[2](), RULEBOOKS[3]()
    assert (rulebook.words_hash, rulebook.games) == (before.words_hash, before.games)
    old, new = asdict(before.match_rules), asdict(rulebook.match_rules)
    changed = {name: value for name, value in new.items() if value != old[name]}
    assert changed == {"guarded_ratings": True, "timed_scores": True}
