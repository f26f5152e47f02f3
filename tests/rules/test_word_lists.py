"""What the second edition of the word lists must hold, without the sources that built it."""

import codecs
import re

import pytest

from wordlists.checks import Edition, check
from wordlists.decisions import read_decisions
from wordlists.sources import BuildError, Sources
from wordrace_game.words import load_word_lists

from .newest import LISTS, SUIT_SPELL, UNSAID

DECISIONS = read_decisions()
VALID = {word.lower() for word in LISTS.valid}
FAMILIAR = {word.lower() for word in LISTS.familiar}
EVERYDAY = "AXE GREY TYRE FAUX MEGA TECH ZEN BRO WIFI MATHS LOO NAAN EMOJI SELFIE BARCODE"
UNUSED = "RENNE HANCE TAXOR UNPOPE AWAREST DVANDVA"
NAMES = "PARIS SARAH NIKE KYLE BOSTON EASTER"
ABBREVIATIONS = "CEO FBI LOL MPH ETC ASAP"
OFFENSIVE = codecs.decode("AVTTRE SNT QLXR XVXR FCVP PBBA TLC ERGNEQ SHPX FUVG PHAG JNAX", "rot13")


@pytest.mark.parametrize("word", EVERYDAY.split())
def test_an_everyday_word_counts_in_both_games(word):
    assert (UNSAID.why_not_a_word(word), SUIT_SPELL.why_not_a_word(word)) == (None, None)


def test_no_name_abbreviation_slur_or_unused_word_counts():
    assert set(f"{UNUSED} {NAMES} {ABBREVIATIONS} {OFFENSIVE}".split()) & LISTS.valid == set()


def test_the_lists_are_near_fifty_thousand_plain_words():
    assert 45_000 <= len(VALID) <= 55_000
    assert all(re.fullmatch("[a-z]{3,7}", word) for word in VALID)
    assert set(LISTS.daily) <= LISTS.familiar <= LISTS.valid


def test_british_and_american_spellings_count_alike():
    pairs = DECISIONS.spellings
    assert {("grey", "gray"), ("tyre", "tire"), ("colour", "color")} <= set(pairs)
    for words in (VALID, FAMILIAR):
        assert [pair for pair in pairs if len(words.intersection(pair)) == 1] == []


def test_the_lists_follow_every_decision():
    assert DECISIONS.everyday <= FAMILIAR
    assert DECISIONS.valid <= VALID
    assert DECISIONS.barred & VALID == set()
    assert DECISIONS.daily == {word.lower() for word in LISTS.daily}


def test_a_frequent_word_with_no_decision_stops_the_build():
    first = load_word_lists("v1")
    earlier = Edition(*({word.lower() for word in each} for each in (first.valid, first.familiar)))

    def build(**frequencies):
        check(Sources({}, frozenset(), frequencies), DECISIONS, earlier, Edition(VALID, FAMILIAR))

    build(cat=5, axe=3.6, paris=4.9, zzyzx=2.4)
    with pytest.raises(BuildError, match="no decision: zzyzx"):
        build(zzyzx=2.5)
