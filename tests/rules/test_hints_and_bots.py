import random
import statistics

import pytest
from msgspec.structs import replace

from wordrace_game.rules.unsaid import board, bots
from wordrace_game.rules.unsaid.moves import Drop, Hint, Hold
from wordrace_game.rules.work import finish

from .measure import STRENGTHS, bot_game, final_score, greedy, hinted
from .support import SUIT_SPELL, UNSAID, play, random_move, seed, suit_spell_terms, unsaid_terms


def test_following_the_hint_beats_taking_the_best_immediate_score():
    games = [unsaid_terms("daily", number=number) for number in range(5)]
    assert all(final_score(hinted, terms) > final_score(greedy, terms) for terms in games)


@pytest.mark.parametrize("level", ["easy", "hard", "impossible"])
def test_hints_and_bots_do_not_change_when_unseen_letters_do(level):
    def choices(position):
        moves = [
            finish(UNSAID.house_bot.choose(position, 0, each, position.used)) for each in STRENGTHS
        ]
        return finish(UNSAID.advice.find(position, Hint(0))), moves

    chance = random.Random(level)
    position = UNSAID.start(unsaid_terms("daily", level))
    while position.in_view and not position.finished:
        seen = position.letters[: position.used + 4]
        unseen = "".join(chance.choices("AEIOUSTRNQ", k=100 - len(seen)))
        parameters = replace(position.parameters, seed=seed(1))
        hint, moves = choices(position)
        assert (hint, moves) == choices(
            replace(position, letters=seen + unseen, parameters=parameters)
        )
        assert hint == hinted(position)
        assert hint in board.open_columns(position.board)
        position = play(UNSAID, position, random_move(position, chance))


def test_a_hint_names_the_last_open_square():
    start = UNSAID.start(unsaid_terms("daily"))
    crowded = replace(start, board=board.from_columns([*["Q" * 7] * 4, "Q" * 6, *["Q" * 7] * 2]))
    assert play(UNSAID, crowded, Hint(0)).hint == 4


def test_a_hint_lets_other_matches_run_while_it_searches():
    assert len(list(UNSAID.advice.find(UNSAID.start(unsaid_terms("daily")), Hint(0)))) >= 8


@pytest.mark.parametrize(
    ("game", "make_terms", "games"),
    [(UNSAID, unsaid_terms, 10), (SUIT_SPELL, suit_spell_terms, 25)],
)
def test_each_bot_is_clearly_stronger_than_the_last_and_beats_the_clock(game, make_terms, games):
    means = []
    for strength in STRENGTHS:
        results = [bot_game(game, make_terms(number=n), strength, n) for n in range(games)]
        assert all(1000 * len(moves) < elapsed_ms < 230_000 for _, moves, elapsed_ms in results)
        means.append(statistics.mean(end.score for end, _, _ in results))
    assert means[0] * 1.2 < means[1] < means[2] / 1.2


def test_a_bot_at_its_slowest_drops_sixty_letters_inside_the_standard_clock():
    assert all(60 * style.ponder_ms[1] < 230_000 for style in bots.STYLES.values())


@pytest.mark.parametrize("strength", STRENGTHS)
def test_a_bot_drops_a_held_letter_when_the_queue_is_empty(strength):
    holding = play(UNSAID, replace(UNSAID.start(unsaid_terms()), used=59), Hold(0))
    move, _ = finish(UNSAID.house_bot.choose(holding, 60, strength, 0))
    assert move == Drop(60, move.column, held=True)
