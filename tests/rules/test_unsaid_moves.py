import random

import pytest
from msgspec.structs import astuple, replace

from wordrace_game.match.state import position_after
from wordrace_game.rules.game import Terms
from wordrace_game.rules.unsaid import board
from wordrace_game.rules.unsaid.letters import next_block
from wordrace_game.rules.unsaid.views import OPEN, Sight
from wordrace_game.rules.work import finish
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Play

from .support import LISTS, UNSAID, arranged, play, refusal, seed, unsaid_terms

ENDLESS = UNSAID.start(unsaid_terms("endless"))
LAST_LETTER = replace(UNSAID.start(unsaid_terms()), used=59, hints=1)


@pytest.mark.parametrize(
    ("position", "moves", "expected"),
    [
        (arranged(["QQQQQQQ", *[""] * 6], "Q"), [Drop(0, 0)], (409, "column_full")),
        (ENDLESS, [Drop(0, 7)], (400, "unknown_column")),
        (ENDLESS, [Drop(0, -1)], (400, "unknown_column")),
        (ENDLESS, [Drop(0, 0, held=True)], (409, "slot_empty")),
        (ENDLESS, [Hold(0), Hold(0)], (409, "slot_taken")),
        (ENDLESS, [*[Hold(0), Drop(0, 0, held=True)] * 3, Hold(0)], (409, "no_holds_left")),
        (ENDLESS, [Hint(0), Hint(0)], (409, "hint_on_show")),
        (ENDLESS, [*[Hint(0), Drop(0, 0)] * 3, Hint(0)], (409, "no_hints_left")),
        (ENDLESS, [Hint(0, "vowels")], (400, "unknown_hint")),
        (ENDLESS, [Play(0, (0, 1, 2))], (400, "wrong_game")),
        (ENDLESS, [Done(0)], (400, "wrong_game")),
        (LAST_LETTER, [Hold(0), Drop(0, 0)], (409, "no_letters_left")),
        (LAST_LETTER, [Hold(0), Hold(0)], (409, "no_letters_left")),
        (LAST_LETTER, [Hold(0), Hint(0)], (409, "no_letters_left")),
    ],
)
def test_a_move_that_is_not_allowed_says_why(position, moves, expected):
    assert refusal(play, UNSAID, play(UNSAID, position, *moves[:-1]), moves[-1]) == expected


@pytest.mark.parametrize("advice", [None, -1, 0, 7])
def test_a_recorded_hint_must_name_an_open_column(advice):
    position = arranged(["QQQQQQQ", *[""] * 6], "Q", word="PLANT")
    hint = UNSAID.require_move({"type": "hint", "n": 0})
    assert refusal(position_after, UNSAID, position, hint, advice, 0) == (422, "bad_advice")


def test_the_game_goes_on_while_a_letter_is_held():
    holding = play(UNSAID, LAST_LETTER, Hold(0))
    assert not holding.finished
    assert play(UNSAID, holding, Drop(0, 0, held=True)).finished


@pytest.mark.parametrize(
    ("mode", "level", "letters", "hints"),
    [
        ("daily", "easy", 100, 3),
        ("daily", "hard", 100, 2),
        ("daily", "impossible", 100, 1),
        ("endless", "impossible", 5000, 3),
        ("challenge", "easy", 60, 0),
    ],
)
def test_each_mode_has_its_letters_and_hints(mode, level, letters, hints):
    fields = UNSAID.render(UNSAID.start(unsaid_terms(mode, level)), OPEN)
    assert (fields["letters_left"], fields["hints"], fields["holds"]) == (letters, hints, 3)


@pytest.mark.parametrize("move", [Hold(0), Drop(0, 0)])
def test_a_hint_is_on_show_until_the_next_drop_or_hold(move):
    hinted = play(UNSAID, ENDLESS, Hint(0))
    assert hinted.hint in range(7)
    assert play(UNSAID, hinted, move).hint is None


def test_endless_stops_at_five_thousand_letters():
    position, dropped = ENDLESS, ""
    while not position.finished:
        dropped += position.in_view[0]
        assert len(position.in_view) == min(4, 5000 - position.used)
        swept = replace(position, board=board.EMPTY_BOARD, marks=board.EMPTY_BOARD)
        position = play(UNSAID, swept, Drop(0, 0))
    level = position.parameters.scoring.level
    assert dropped == "".join(next_block(seed(0), level, n) for n in range(0, 5000, 60))[:5000]


def test_the_word_of_the_day_pays_once_in_a_game():
    start = arranged([*"PLAN", "", "", ""], "TPLANT", word="PLANT")
    found = play(UNSAID, start, Drop(0, 4), streak_day=1)
    again = play(UNSAID, found, *[Drop(0, column) for column in range(5)], streak_day=1)
    assert UNSAID.prize.earned(start, found)
    assert not UNSAID.prize.earned(found, again)
    assert (found.score, again.score) == (1500, 1500 + 250)
    assert UNSAID.tags(again) == ("word_of_the_day",)


def test_a_word_found_after_another_game_was_paid_earns_no_bonus():
    start = arranged([*"PLAN", "", "", ""], "T", word="PLANT")
    found = play(UNSAID, start, Drop(0, 4), streak_day=0)
    assert (found.word_found, found.score) == (True, 500)


def test_nothing_waits_and_nothing_is_paid_in_a_game_begun_after_payment():
    start = arranged([*"PLA", "", "", "", ""], "N", word="PLANT", paid=True)
    assert play(UNSAID, start, Drop(0, 3)).said == ("PLAN",)
    start = arranged([*"PL", "", *"NT", "", ""], "A", word="PLANT", paid=True)
    found = play(UNSAID, start, Drop(0, 2), streak_day=4)
    assert found.score == 500
    assert not UNSAID.prize.earned(start, found)


def test_finding_the_word_of_the_day_frees_words_that_wait_elsewhere():
    start = arranged([*"PLAN", "", "", "TNAL"], "P", word="PLANT")
    found = play(UNSAID, start, Drop(0, 6))
    assert found.said == ("PLAN", "PLANT")
    assert found.board == board.EMPTY_BOARD


def test_a_word_down_waits_under_empty_squares():
    start = arranged(["TN", *[""] * 6], "AS", word="PLANT")
    waiting = play(UNSAID, start, Drop(0, 0))
    assert waiting.said == ()
    assert play(UNSAID, waiting, Drop(0, 0)).said == ("ANT",)


def words_standing(position, level, awaited):
    """A slow reading of the whole board, with no help from the finder."""
    columns = [column.ljust(7) for column in board.to_columns(position.board)]
    lines = ["".join(row) for row in zip(*columns, strict=True)] + [c[::-1] for c in columns]
    for line in lines:
        open_windows = [
            at
            for at in range(3)
            if awaited and all(line[at + i] in (" ", awaited[i]) for i in range(5))
        ]
        for start, end in ((at, end) for at in range(5) for end in range(at + 3, 8)):
            word = line[start:end]
            if (
                word in (LISTS.valid if len(word) > 4 else LISTS.familiar)
                and not (level == "impossible" and word in position.said)
                and not any(len(word) < 5 and at <= start and end <= at + 5 for at in open_windows)
            ):
                yield word


@pytest.mark.parametrize("level", ["easy", "hard", "impossible"])
def test_reading_only_changed_lines_leaves_no_word_standing(level):
    chance, found = random.Random(level), 0
    for _ in range(25):
        # Few different letters, so that words wait, repeat and chain all the time.
        letters = "".join(chance.choices([*"HEART", "HEART", "TRAEH"], k=100))[:100]
        position = replace(
            UNSAID.start(unsaid_terms("daily", level, word="HEART")), letters=letters
        )
        while not position.finished:
            # Mostly stay in one column, so that the word of the day gets built.
            column = position.last.column if position.last else None
            if column not in board.open_columns(position.board) or chance.random() < 0.3:
                column = chance.choice(board.open_columns(position.board))
            position = play(UNSAID, position, Drop(0, column))
            awaited = None if position.word_found else "HEART"
            assert not list(words_standing(position, level, awaited))
        found += position.word_found
    assert found >= 5


def missed_by(before, move, *later):
    after = play(UNSAID, before, move)
    return finish(UNSAID.missed(before, after, play(UNSAID, after, *later)))


def test_a_word_that_the_player_went_on_to_make_was_not_missed():
    start = arranged(["", *"AT", "", "", "", ""], "CCQ")
    assert missed_by(start, Drop(0, 6), Drop(0, 5)).words == ["CAT"]
    assert missed_by(start, Drop(0, 6), Drop(0, 0)) is None
    assert missed_by(start, Hold(0), Drop(0, 0, held=True)) is None


def shown_staying(position):
    return [astuple(word) for word in UNSAID.render(position, OPEN)["staying"]]


def test_a_word_that_waits_for_the_days_word_is_shown_until_it_clears():
    start = arranged([*"PLA", "", "", "", ""], "NQT", word="PLANT")
    waiting = play(UNSAID, start, Drop(0, 3))
    assert shown_staying(waiting) == [("PLAN", "across", 0, 0, False)]
    assert shown_staying(play(UNSAID, waiting, Drop(0, 4))) == []
    assert shown_staying(play(UNSAID, waiting, Drop(0, 6), Drop(0, 4))) == []


def test_a_repeat_that_stays_is_shown_unless_a_tile_is_face_down():
    start = arranged(["TA", *[""] * 6], "C", level="impossible", said=["CAT"])
    repeated = play(UNSAID, start, Drop(0, 0))
    assert shown_staying(repeated) == [("CAT", "down", 0, 2, True)]
    assert UNSAID.render(repeated, Sight(face_up=0))["staying"] == ()


def test_a_replay_names_a_better_drop_and_nothing_after_the_best():
    start = arranged(["", *"AT", "", "", "", ""], "CQ")
    missed = missed_by(start, Drop(0, 6))
    assert (missed.move, missed.words) == ({"type": "drop", "column": 0}, ["CAT"])
    assert (missed.points, missed.got) == (100, 0)
    assert missed_by(start, Drop(0, 0)) is None
    holding = play(UNSAID, start, Hold(0))
    missed = missed_by(holding, Drop(0, 6))
    assert missed.move == {"type": "drop", "column": 0, "held": True}


@pytest.mark.parametrize(
    ("mode", "setup"),
    [
        ("challenge", {"word_of_the_day": "PLANT"}),
        ("daily", {}),
        ("daily", {"word_of_the_day": "QUIZZ"}),
        ("daily", {"word_of_the_day": ["ABIDE"]}),
        ("endless", {"word_of_the_day": "ABIDE", "more": 1}),
    ],
)
def test_a_setup_that_could_not_have_been_given_is_named(mode, setup):
    assert UNSAID.check_setup(unsaid_terms(mode, word="ABIDE")) is None
    assert UNSAID.check_setup(Terms(mode, "hard", seed(0), setup))


def test_printing_a_position_shows_neither_seed_nor_letters():
    printed = repr(ENDLESS) + repr(ENDLESS.parameters)
    assert seed(0) not in printed
    assert ENDLESS.in_view not in printed
