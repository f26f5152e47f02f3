import datetime as dt
import re
from collections import Counter
from itertools import combinations, pairwise

import pytest
from msgspec.structs import replace

from wordrace_game.rules.suit_spell.deal import draw_deal, with_rack
from wordrace_game.rules.suit_spell.rule_tables import TABLES_V1, Theme
from wordrace_game.rules.work import finish

from .measure import daily_deals, days
from .newest import LISTS, SUIT_SPELL, UNSAID
from .support import SECRET, seed, suit_spell_terms

DAYS = 3650
FAMILIAR = Counter("".join(sorted(word)) for word in LISTS.familiar)


@pytest.fixture(scope="module")
def deals():
    return daily_deals(DAYS)


def rack_of(deal):
    return "".join(sorted(card.letter for card in deal))


def shortest_gap_days(picks):
    last_day, gaps = {}, []
    for day, pick in enumerate(picks):
        gaps += [day - last_day[pick]] if pick in last_day else []
        last_day[pick] = day
    return min(gaps)


def words_of_the_day(secret, count):
    return [UNSAID.notices(secret, day)["word_of_the_day"] for day in days(count)]


def test_racks_spell_fifteen_familiar_words_with_5_6_and_7_letters_among_them():
    def rich(rack):
        parts = {"".join(part) for n in range(3, 8) for part in combinations(rack, n)}
        parts &= FAMILIAR.keys()
        return sum(FAMILIAR[part] for part in parts) >= 15 and {5, 6} <= set(map(len, parts))

    assert list(LISTS.racks) == sorted(rack for rack in FAMILIAR if len(rack) == 7 and rich(rack))


@pytest.mark.long
def test_ten_years_of_deals_meet_every_condition(deals):
    """One test, so that a parallel run deals the ten years once."""
    racks = set(LISTS.racks)
    for deal, best in deals:
        assert len({card.card for card in deal}) == 7
        assert rack_of(deal) in racks
        assert best.word in LISTS.familiar
        assert "".join(deal[index].letter for index in best.cards) == best.word
        letters = "".join(card.letter for card in deal)
        for text in (letters, letters[::-1]):
            assert not re.search(".*".join(best.word), text)
            assert not {text[at:end] for at in range(4) for end in range(at + 4, 8)} & LISTS.valid

    lengths = Counter(len(best.word) for _, best in deals)
    assert lengths[6] >= 0.30 * DAYS
    assert lengths[7] >= 0.15 * DAYS
    hands = Counter(best.hand for _, best in deals)
    assert all(hands[hand] >= 0.02 * DAYS for hand in list(TABLES_V1.hands)[2:])
    assert max(hands.values()) <= 0.30 * DAYS
    assert shortest_gap_days([rack_of(deal) for deal, _ in deals]) > 366


def test_a_theme_that_cannot_be_met_still_gives_a_fair_deal():
    hopeless = replace(TABLES_V1, themes=(Theme("two_pair", 5, 100),))
    _, best = finish(draw_deal(seed(0), LISTS, hopeless))
    assert (best.score, best.word in LISTS.familiar) == (70, True)


@pytest.mark.parametrize("number", [0, 2**256 - 1])
def test_bending_a_seed_to_a_rack_keeps_it_in_range(number):
    for rack in (0, len(LISTS.racks) - 1):
        bent = with_rack(number, rack, LISTS)
        assert 0 <= bent < 2**256
        assert bent % len(LISTS.racks) == rack


def test_no_word_of_the_day_comes_twice_within_a_year():
    words = words_of_the_day(SECRET, DAYS)
    assert set(words) <= set(LISTS.daily)
    assert shortest_gap_days(words) > 366


def test_the_words_of_the_day_run_in_no_cycle_and_depend_on_the_secret():
    words = words_of_the_day(SECRET, DAYS)
    assert len(set(words[: len(LISTS.daily)])) < len(LISTS.daily)
    assert len(set(pairwise(words))) > 0.98 * DAYS
    assert sum(map(str.__eq__, words, words_of_the_day(b"another", DAYS))) < 20


def test_every_game_level_day_and_secret_has_a_seed_of_its_own():
    levels = [(UNSAID, "easy"), (UNSAID, "hard"), (UNSAID, "impossible"), (SUIT_SPELL, "standard")]
    seeds = [
        game.daily_seed(secret, level, day)
        for game, level in levels
        for secret in (SECRET, b"another")
        for day in (*days(30), dt.date(2025, 12, 31))
    ]
    assert len(set(seeds)) == len(seeds)
    assert all(re.fullmatch("[0-9a-f]{64}", each) for each in seeds)


def test_a_setup_that_the_seed_does_not_give_is_named():
    terms = suit_spell_terms(game=SUIT_SPELL)
    assert SUIT_SPELL.check_setup(terms) is None
    for key, value in [
        ("deal", terms.setup["deal"][::-1]),
        ("deal", None),
        ("max_score", terms.setup["max_score"] + 1),
        ("max_score", float(terms.setup["max_score"])),
        ("vowels", "2"),
    ]:
        assert key in SUIT_SPELL.check_setup(replace(terms, setup=terms.setup | {key: value}))
    assert SUIT_SPELL.check_setup(replace(terms, setup=terms.setup | {"more": 1}))
    assert SUIT_SPELL.check_setup(replace(terms, setup={}))
