from itertools import pairwise

import msgspec
import pytest

from wordrace_game.rules.suit_spell.hands import hand_of
from wordrace_game.rules.suit_spell.rule_tables import TABLES_V1
from wordrace_game.rules.suit_spell.solver import count_vowels, ranked_plays, spellings
from wordrace_game.rules.work import finish
from wordrace_shared.wire.matches import SeatChange
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Play
from wordrace_shared.wire.suit_spell import Card, Readout

from .support import LISTS, SUIT_SPELL, MatchFacts, play, refusal, vectors, worked_terms

START = SUIT_SPELL.start(worked_terms())


def spell(word):
    return Play(0, tuple("SENLTAP".index(letter) for letter in word))


def table(seats=2, mode="challenge", started=True, **facts):
    return MatchFacts(SUIT_SPELL, worked_terms(mode), **facts).sit(seats, started)


def sees_deal(match, viewer):
    return len(SUIT_SPELL.match_fields(match, viewer)["deal"]) == 7


@pytest.mark.parametrize("case", vectors("suit-spell-hands"), ids=lambda c: " ".join(c["cards"]))
def test_cards_make_their_hand_in_any_order(case):
    assert hand_of(case["cards"]) == hand_of(case["cards"][::-1]) == case["hand"]


@pytest.mark.parametrize(("index", "case"), list(enumerate(vectors("suit-spell-deals"))))
def test_a_deal_is_solved_as_worked_out(index, case):
    deal = msgspec.convert(case["deal"], list[Card])
    anagrams = finish(spellings([card.letter for card in deal], LISTS))
    plays = ranked_plays(deal, anagrams, LISTS, TABLES_V1)
    best = Readout(case["best_word"], True, case["best_hand"], case["max_score"])
    assert len(plays) == case["words"]
    assert (plays[0].word, count_vowels(plays[0].word)) == (best.word, case["vowels"])
    start = SUIT_SPELL.start(worked_terms(index=index))
    assert SUIT_SPELL.preview.answer(start, case["best_cards"]) == best
    assert SUIT_SPELL.preview.answer(start, plays[0].cards) == best
    for each in plays:
        assert SUIT_SPELL.preview.answer(start, each.cards) == Readout(
            each.word, True, each.hand, each.score
        )


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ([spell("PLNT")], (422, "not_a_word")),
        ([spell("AT")], (422, "too_few_cards")),
        ([spell("")], (422, "too_few_cards")),
        ([spell("TEE")], (422, "card_repeated")),
        ([Play(0, (0, 1, 7))], (422, "unknown_card")),
        ([Play(0, (0, 1, -1))], (422, "unknown_card")),
        ([spell("PEN"), spell("PEN")], (409, "play_repeated")),
        ([Hint(0)], (400, "unknown_hint")),
        ([Hint(0, "vowels"), Hint(0, "vowels")], (409, "hint_taken")),
        ([Drop(0, 0)], (400, "wrong_game")),
        ([Hold(0)], (400, "wrong_game")),
    ],
)
def test_a_move_that_is_not_allowed_says_why(moves, expected):
    assert refusal(play, SUIT_SPELL, play(SUIT_SPELL, START, *moves[:-1]), moves[-1]) == expected


def test_the_best_of_three_plays_counts_and_the_third_locks():
    two = play(SUIT_SPELL, START, spell("PLANT"), spell("PLANETS"))
    assert (two.score, two.finished) == (30, False)
    three = play(SUIT_SPELL, two, spell("PEN"))
    assert (three.score, three.finished, SUIT_SPELL.tags(three)) == (30, True, ("flush",))


def test_the_same_cards_in_another_order_are_another_play():
    assert play(SUIT_SPELL, START, spell("TEN"), spell("NET")).plays_left == 1


def test_done_with_no_play_has_no_score():
    done = play(SUIT_SPELL, START, Hint(0, "vowels"), Done(0))
    assert (done.finished, done.score, SUIT_SPELL.tags(done)) == (True, None, ())


def test_hints_come_off_earlier_plays_too_but_never_below_zero():
    match = table(1, "daily")
    match.move(0, spell("PEN"), spell("PLANET"))
    assert (match.view(0, 0)["vowels"], match.view(0, 0)["max_score"]) == (None, None)
    assert SUIT_SPELL.tags(match.seats[0].position) == ("flush", "perfect")
    match.move(0, Hint(0, "vowels"), Hint(0, "max_score"))
    view = match.view(0, 0)
    assert [each["score"] for each in view["plays"]] == [0, 32]
    assert (view["score"], view["vowels"], view["max_score"]) == (32, 2, 36)
    assert view["best_play"] == view["plays"][1]
    assert SUIT_SPELL.preview.answer(match.seats[0].position, spell("PLANT").cards).score == 26
    assert SUIT_SPELL.tags(match.seats[0].position) == ("flush",)
    assert msgspec.convert({"seat": 0, **view}, SeatChange).hints_taken == ["vowels", "max_score"]


def test_a_preview_reads_cards_that_are_no_word_yet():
    assert SUIT_SPELL.preview.answer(START, []) == Readout("", False, "high_card", 0)
    assert SUIT_SPELL.preview.answer(START, spell("PLNTE").cards) == Readout(
        "PLNTE", False, "flush", 0
    )


def test_a_locked_seat_is_told_the_maximum_and_never_the_best_word():
    match = table(1, "daily")
    match.move(0, spell("PEN"), Done(0))
    assert match.view(0, 0)["max_score"] == 36
    assert "PLANET" not in str(match.view(0, 0))


def test_a_rival_shows_plays_left_then_a_score_and_words_only_at_the_end():
    match = table(3)
    blank = match.view(1, 0)
    match.move(0, spell("PLANET"), Hint(0, "vowels"), Done(0))
    counted = blank | {"plays_left": 2, "moves": 1}
    assert (blank["hidden"], blank["plays"], blank["score"]) == (True, [], None)
    assert match.view(1, 0) == match.view(None, 0) == counted
    match.move(1, Done(0))
    assert match.view(1, 0) == counted | {"score": 35}
    assert match.view(2, 0) == match.view(None, 0) == counted
    match.seats[2].stopped = match.seats_open = True
    assert match.view(None, 0) == counted
    match.seats_open = False
    assert match.view(None, 0) == counted | {"score": 35}
    match.seed_out = True
    assert match.view(None, 0) == match.view(0, 0)


def test_a_stranger_sees_only_the_score_of_a_daily_until_its_seed_is_out():
    match = table(1, "daily")
    blank = match.view(None, 0)
    match.move(0, spell("PLANET"), Hint(0, "vowels"), Done(0))
    assert match.view(None, 0) == blank | {"score": 35}
    assert (sees_deal(match, 0), sees_deal(match, None)) == (True, False)
    match.seed_out = True
    assert match.view(None, 0) == match.view(0, 0)
    assert sees_deal(match, None)


def test_the_deal_shows_to_a_seat_that_started_and_to_spectators_once_all_have():
    waiting, anytime = table(started=False), table(1, seats_open=True)
    assert not sees_deal(waiting, 0)
    assert not sees_deal(waiting, None)
    assert not sees_deal(table(started=False, seed_out=True), None)
    assert (sees_deal(anytime, 0), sees_deal(anytime, None)) == (True, False)
    assert sees_deal(table(), None)


def test_a_replay_names_the_best_word_until_the_seat_has_matched_it():
    first = play(SUIT_SPELL, START, spell("PEN"))
    missed = finish(SUIT_SPELL.missed(START, first, first))
    assert (missed.words, missed.points, missed.got) == (["PLANET"], 36, 3)
    assert missed.move == {"type": "play", "cards": list(spell("PLANET").cards)}
    for move in (spell("PLANET"), Done(0)):
        after = play(SUIT_SPELL, first, move)
        assert finish(SUIT_SPELL.missed(first, after, after)) is None


@pytest.mark.parametrize(
    ("words", "misses"),
    [
        (["PEN", "PLANET", "PET"], [None, None, None]),
        (["PEN", "PLANT", "PET"], [None, ["PLANET"], None]),
    ],
)
def test_only_the_play_that_counted_can_have_missed_the_best_word(words, misses):
    positions = [START]
    for word in words:
        positions.append(play(SUIT_SPELL, positions[-1], spell(word)))
    found = [finish(SUIT_SPELL.missed(*pair, positions[-1])) for pair in pairwise(positions)]
    assert [missed and missed.words for missed in found] == misses
