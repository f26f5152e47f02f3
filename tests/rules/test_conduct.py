"""Which games are held, and the evidence. `holds.py` has the same players in larger samples."""

from collections import Counter
from itertools import product, repeat
from random import Random

import pytest
from msgspec.structs import replace

from tests.upgrade.guess import GuessGame, StoredGuess
from wordrace_game.match import conduct
from wordrace_game.match.conduct import conduct_of, house_conduct, too_quick
from wordrace_game.rules.abilities import Turn
from wordrace_game.rules.moves import Resign
from wordrace_game.rules.suit_spell import moves as suit_spell
from wordrace_game.rules.unsaid import board, scrutiny
from wordrace_game.rules.unsaid.letters import chances_of_next
from wordrace_game.rules.unsaid.moves import Drop, Hint
from wordrace_game.rules.unsaid.prospects import points_for
from wordrace_game.rules.unsaid.suspects import SUSPECTS, Choice
from wordrace_game.rules.work import finish

from . import holds
from . import players as p
from .holds import LEVELS, MODES, PROSPECTS, held, one_play, plays_of, unsaid_game
from .newest import UNSAID
from .support import arranged

MASTER = p.beam(4, 10)
# The first of the games tried in which random drops pass 13,000.
LUCKY = 2288


@pytest.fixture(scope="module")
def good():
    """A challenge that the master house bot's search played."""
    return unsaid_game("good", holds.steady(MASTER, 20, 20), "challenge", "hard", 0)


def retimed(seat, gaps):
    moves, at_ms = [], seat.starts_at_ms
    for played, gap in zip(seat.moves, gaps, strict=False):
        at_ms += gap
        moves.append(replace(played, at_ms=at_ms))
    return replace(seat, moves=tuple(moves))


def quick_moves(match, seat):
    return len(list(conduct._quick_moves(match.game.scrutiny, seat)))


def turn_from(before, column):
    return Turn(before, Drop(0, column), UNSAID.apply(before, Drop(0, column)))


# Pace.


@pytest.mark.parametrize(("gap_ms", "verdict"), [(0, True), (22, True), (499, True), (500, False)])
def test_good_drops_are_held_only_under_half_a_second_each(good, gap_ms, verdict):
    match, seat = good[0], retimed(good[1], repeat(gap_ms))
    assert (too_quick(match, seat), held(match, seat)) == (verdict, verdict)


@pytest.mark.parametrize(("drops", "verdict"), [(0, False), (9, False), (10, True)])
def test_it_takes_ten_quick_drops_to_be_judged(good, drops, verdict):
    assert too_quick(good[0], retimed(good[1], [20] * drops)) == verdict


@pytest.mark.parametrize("size", [2, 4, 20, 60])
def test_moves_sent_together_are_paid_for_by_the_silence_before_them(good, size):
    seat = retimed(good[1], ([500 * size] + [0] * (size - 1)) * 30)
    assert quick_moves(good[0], seat) == 0


def test_tapping_does_not_make_a_batch_before_or_after_it_look_quick(good):
    batch, tapping = [14_000] + [0] * 19, [50] * 40
    assert quick_moves(good[0], retimed(good[1], tapping + batch)) == 40
    seat = retimed(good[1], batch + tapping)
    assert min(conduct._quick_moves(UNSAID.scrutiny, seat)) >= 20


def test_a_slow_start_excuses_only_the_drops_that_it_pays_for(good):
    match, seat = good[0], retimed(good[1], [3_000] + [0] * 59)
    assert quick_moves(match, seat) == 54
    assert held(match, seat)


def test_a_clock_that_steps_back_makes_no_move_quick(good):
    assert quick_moves(good[0], retimed(good[1], [3_000, -2_000] + [1_000] * 58)) == 0


# Unsaid's drops.


@pytest.mark.parametrize("name", holds.SCRIPTS)
def test_scripts_are_held(name):
    """Not in every game: docs/holds.md has the rates."""
    plan = holds.steady(holds.SCRIPTS[name][0], 115, 330)
    match, random = p.new_match("unsaid", "daily", "easy", name), Random(name)
    assert held(match, p.play_unsaid(match, plan(random), random))


@pytest.mark.parametrize(("mode", "level"), list(product(MODES, LEVELS)))
def test_a_script_that_holds_and_takes_hints_is_held(mode, level):
    assert held(*unsaid_game("extras", holds.steady(p.beam(2, 2), 15, 330), mode, level, 2))


@pytest.mark.parametrize("name", holds.TAPPERS | holds.THINKERS)
def test_people_are_not_held(name):
    plan = (holds.TAPPERS | holds.THINKERS)[name]
    for number, (mode, level) in enumerate(zip(MODES, LEVELS, strict=True), 1):
        assert not held(*unsaid_game(name, plan, mode, level, number))


def test_a_lucky_random_game_is_not_held_though_it_beats_a_script(good):
    match, seat = unsaid_game("lucky", holds.frantic(p.uniform), "challenge", "easy", LUCKY)
    assert seat.position.score > 13_000 > good[1].position.score
    assert too_quick(match, seat)
    assert not held(match, seat)


def test_a_poor_start_hides_nothing():
    match = p.new_match("unsaid", "endless", "hard", "poor start")
    plan = [(p.uniform, 20)] * 25 + [(p.beam(2, 2), 20)] * 100
    assert held(match, p.play_unsaid(match, plan, Random(0)))


@pytest.mark.parametrize(
    ("odds", "letters", "verdict"),
    [(99_999, 9, False), (100_000, 0, True), (999, 30, False), (1_000, 10, True)],
)
def test_long_words_lower_the_odds_that_it_takes(good, monkeypatch, odds, letters, verdict):
    def reached(prospects, turns):
        yield
        return odds

    monkeypatch.setattr(scrutiny, "odds_of_a_script", reached)
    monkeypatch.setattr(scrutiny, "extra_letters", lambda turns: letters)
    assert held(*good) == verdict


def test_long_words_are_counted_over_sixty_drops():
    start = arranged([""] * 7, "A")
    quiet = Turn(start, Drop(0, 0), start)
    words = Turn(start, Drop(0, 0), replace(start, said=("CAT", "JOKE", "PLANT")))
    assert scrutiny.extra_letters([words, *[quiet] * 58, words]) == 6
    assert scrutiny.extra_letters([words, *[quiet] * 59, words]) == 3


def test_a_habit_must_be_left_three_times_and_always_and_only_to_score():
    cat, nothing = (arranged(["", "", "", "TA", "Q", "", ""], letter) for letter in "CZ")
    stray, usual = turn_from(cat, 3), turn_from(nothing, 0)

    def verdict(*turns):
        return finish(scrutiny.strays_only_to_score([*turns, *[usual] * 10]))

    assert verdict(stray, stray, stray)
    assert not verdict(stray, stray)
    assert not verdict(stray, stray, stray, turn_from(nothing, 3))
    assert not verdict(stray, stray, stray, turn_from(cat, 0))
    assert not verdict(stray, stray, turn_from(replace(cat, hint=3), 3))


def test_the_letters_that_a_hint_read_are_not_bet_on():
    table = p.Table(p.new_match("unsaid", "daily", "easy", "hint"))
    for n in range(8):
        if n == 2:
            table.move(Hint, after_ms=20, advice=2)
        table.move(Drop, n % 7, after_ms=20)
    turns = scrutiny._unaided(p.drops_of(table.match, table.seat))
    assert [turn.before.used for turn in turns] == [0, 1, 6, 7]


@pytest.mark.parametrize("level", LEVELS)
def test_the_chances_of_the_next_letter_are_those_of_the_bags(level):
    expected, seen = Counter(), Counter()
    for number in range(20):
        opening = p.new_match("unsaid", "daily", level, number).opening
        for used, letter in enumerate(opening.letters):
            chances = chances_of_next(opening.parameters.scoring.level, opening.letters[:used])
            assert sum(chances.values()) == pytest.approx(1)
            assert chances[letter] > 0
            expected.update(chances)
            seen[letter] += 1
    assert all(abs(seen[letter] - mean) < 4 * mean**0.5 for letter, mean in expected.items())


def test_no_suspect_reads_a_letter_that_is_still_to_be_dropped(good):
    """The bound on false holds rests on this, and on the stakes."""
    assert sum(suspect.stake for suspect in SUSPECTS) == pytest.approx(1)
    for turn in p.drops_of(*good)[::5]:
        real = turn.before
        blind = replace(real, letters=real.letters[: real.used])
        letters = chances_of_next(real.parameters.scoring.level, blind.letters)
        choices = [Choice(each, turn.move.column, PROSPECTS.of(each)) for each in (real, blind)]
        for suspect in SUSPECTS:
            bets, blind_bets = (suspect.bets(choice, letters) for choice in choices)
            assert bets == blind_bets
            assert all(bets[letter] > 0 for letter in letters)


def test_prospects_name_the_letters_that_score():
    match, seat = unsaid_game("prospects", holds.frantic(p.uniform), "challenge", "impossible", 0)
    for turn in p.drops_of(match, seat):
        for column, prospect in PROSPECTS.of(turn.before).items():
            letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
            assert prospect.makers == {x for x in letters if points_for(turn.before, column, x)}


def test_a_long_game_is_judged_by_a_bounded_part_of_it():
    match = p.new_match("unsaid", "endless", "easy", "long")
    seat = p.play_unsaid(match, repeat((p.beam(2, 2), 20)), Random(0), most_drops=1_000)
    assert len(seat.moves) == 1_000
    assert held(match, seat)
    assert sum(1 for _ in conduct.must_hold(match, seat)) < 200
    found = finish(conduct_of(match, seat))
    assert (found.moves, found.quick) == (1_000, 1_000)
    assert found.compared <= conduct.MOST_COMPARED
    assert all(bot.moves <= 100 for bot in finish(house_conduct(match)).values())


# Suit Spell's plays.


@pytest.fixture(scope="module")
def deals():
    return [p.new_match("suit_spell", MODES[n % 2], "standard", n) for n in range(20)]


@pytest.mark.parametrize(("after_ms", "verdict"), [(130, True), (449, True), (450, False)])
def test_the_best_play_is_held_if_it_comes_at_once(deals, after_ms, verdict):
    for match in deals:
        seat = one_play(match, plays_of(match)[0].cards, after_ms)
        assert (too_quick(match, seat), held(match, seat)) == (verdict, verdict)


def test_a_quick_play_is_held_only_if_it_is_long_and_near_the_best(deals):
    kinds = set()
    for match in deals:
        for play in plays_of(match):
            long = len(play.word) >= 5
            high = 10 * play.score >= 7 * match.opening.puzzle.max_score
            assert held(match, one_play(match, play.cards, 130)) == (long and high)
            kinds.add((long, high))
    assert kinds >= {(True, True), (True, False), (False, False)}


@pytest.mark.parametrize(("first_ms", "verdict"), [(130, True), (20_000, False)])
def test_plays_that_arrive_together_are_held_only_at_the_start(deals, first_ms, verdict):
    table, plays = p.Table(deals[0]), plays_of(deals[0])
    table.move(suit_spell.Hint, "max_score", after_ms=first_ms)
    for play in (plays[-1], plays[-2], plays[0]):
        table.move(suit_spell.Play, play.cards, after_ms=5)
    assert held(table.match, table.seat) == verdict


def test_a_quick_hint_or_done_is_not_a_quick_play(deals):
    table = p.Table(deals[0])
    table.move(suit_spell.Hint, "vowels", after_ms=100)
    table.move(suit_spell.Play, plays_of(deals[0])[0].cards, after_ms=400)
    table.move(suit_spell.Done, after_ms=0)
    assert not too_quick(table.match, table.seat)


# The evidence.


def test_the_evidence_has_the_pace_and_the_share_of_best_moves(good):
    found = finish(conduct_of(*good))
    assert found.score == good[1].position.score
    assert (found.moves, found.taken_ms, found.median_gap_ms, found.quick) == (60, 1_200, 20, 60)
    assert found.best == found.compared > 35
    match, seat = unsaid_game("evidence", holds.steady(p.uniform, 900, 900), "daily", "hard", 2)
    found = finish(conduct_of(match, seat))
    assert found.quick == 0
    assert found.best < found.compared / 2


def test_a_tie_with_the_best_counts_and_a_forced_or_hinted_drop_is_skipped():
    def is_best(position, column):
        return finish(scrutiny.is_best(turn_from(position, column)))

    last_letter = replace(arranged(["TA", "", "", "Q", "", "", "TA"], "C"), letters="C")
    assert [is_best(last_letter, column) for column in (0, 3, 6)] == [True, False, True]
    assert is_best(replace(last_letter, hint=0), 0) is None
    assert is_best(replace(last_letter, board=board.from_columns(["Q" * 7] * 6 + [""])), 6) is None
    assert is_best(replace(last_letter, board=board.EMPTY_BOARD, letters="Q"), 3) is None


def test_plays_are_compared_until_the_best_is_made(deals):
    table, plays = p.Table(deals[0]), plays_of(deals[0])
    for play in (plays[-1], plays[0], plays[-2]):
        table.move(suit_spell.Play, play.cards, after_ms=9_000)
    found = finish(conduct_of(table.match, table.seat))
    assert (found.moves, found.compared, found.best) == (3, 2, 1)


def test_a_seat_that_never_played_has_empty_evidence(good):
    table = p.Table(good[0])
    found = finish(conduct_of(table.match, replace(table.seat, starts_at_ms=None)))
    assert (found.moves, found.taken_ms, found.median_gap_ms, found.compared) == (0, 0, None, 0)
    table.move(Resign, after_ms=5)
    found = finish(conduct_of(table.match, table.seat))
    assert (found.moves, found.quick, found.compared) == (0, 0, 0)


def test_house_bots_play_the_same_letters_at_their_own_pace(good, deals):
    for match in (deals[0], good[0]):
        bots = finish(house_conduct(match))
        assert list(bots) == ["novice", "adept", "master"]
        assert all(bot.quick == 0 and bot.median_gap_ms > 1_000 for bot in bots.values())
    assert bots["novice"].best < bots["master"].best == bots["master"].compared


def test_house_bots_stop_when_the_clock_does(good):
    match = replace(good[0], created=replace(good[0].created, clock_s=10))
    bots = finish(house_conduct(match))
    assert all(0 < bot.taken_ms < 10_000 for bot in bots.values())
    assert bots == finish(house_conduct(match))


def test_a_game_without_the_ability_is_never_held(good):
    game = GuessGame()
    table = p.Table(replace(good[0], game=game, opening=game.start(good[0].terms)))
    for digit in (1, 2):
        table.move(StoredGuess, digit, after_ms=1)
    assert not too_quick(table.match, table.seat)
    assert not held(table.match, table.seat)
    found = finish(conduct_of(table.match, table.seat))
    assert (found.moves, found.taken_ms, found.quick, found.compared) == (2, 2, 0, 0)
    assert finish(house_conduct(table.match)) == {}
