"""Stored matches depend on all of this. If a test here fails, the change needs a new version."""

import datetime as dt
import hashlib
import json
from collections import Counter

import pytest

from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.rules.unsaid.letters import always_dealt, next_block
from wordrace_game.rules.unsaid.rule_tables import TABLES_V1
from wordrace_game.rules.work import finish

from .measure import days
from .support import SECRET, suit_spell_terms

RULEBOOK = RULEBOOKS[2]()
UNSAID, SUIT_SPELL = RULEBOOK.games["unsaid"], RULEBOOK.games["suit_spell"]


def test_the_word_lists_never_change():
    assert RULEBOOK.words_hash == "85c59bfda5bfff0719abb01896da4936058de6b3bd55593f0c672d137fa3d5ca"


def test_deals_never_change():
    setups = [suit_spell_terms(number=number, game=SUIT_SPELL).setup for number in range(200)]
    digest = hashlib.sha256(json.dumps(setups).encode()).hexdigest()
    assert digest == "ba10547bbb8451a29a8360acf5fa0befba93205abbaef71b5bafaf6f0f33b4a4"


def test_a_day_keeps_its_deal_and_its_word():
    seed = SUIT_SPELL.daily_seed(SECRET, "standard", dt.date(2026, 12, 25))
    setup = finish(SUIT_SPELL.set_up("daily", seed, {}))
    cards = " ".join(card["letter"] + card["card"] for card in setup["deal"])
    assert (cards, setup["max_score"]) == ("E7S P3S P3C SAS P5S R9S EAD", 30)
    words = [UNSAID.notices(SECRET, day)["word_of_the_day"] for day in days(3650)[::730]]
    assert words == ["BRINK", "CRANK", "STAIR", "TASTY", "FENCE"]


def days_that_lack_a_letter(game, level):
    def lacks(day):
        seed, letters = game.daily_seed(SECRET, level, day), ""
        while len(letters) < TABLES_V1.letters["daily"]:
            letters += next_block(seed, TABLES_V1.levels[level], len(letters))
        dealt = Counter(letters[: TABLES_V1.letters["daily"]])
        return bool(Counter(game.notices(SECRET, day)["word_of_the_day"]) - dealt)

    return sum(map(lacks, days(1100)))


@pytest.mark.parametrize("level", TABLES_V1.levels)
def test_every_daily_deals_all_the_letters_of_its_word(level):
    assert days_that_lack_a_letter(UNSAID, level) == 0


def test_version_1_has_days_that_do_not():
    assert days_that_lack_a_letter(RULEBOOKS[1]().games["unsaid"], "easy") > 30


def test_a_word_is_left_out_if_any_seed_could_lack_a_letter_or_a_second_one():
    assert always_dealt(["PLANT", "RIVER", "STAFF", "KNOCK"], TABLES_V1) == ("PLANT",)
