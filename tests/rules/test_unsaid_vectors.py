import msgspec
import pytest

from wordrace_game.rules.game import Terms
from wordrace_game.rules.unsaid.board import to_columns
from wordrace_game.rules.unsaid.letters import next_block
from wordrace_game.rules.unsaid.rule_tables import TABLES_V1
from wordrace_shared.wire.moves import Drop, Move

from .support import UNSAID, arranged, as_json, play, vectors


@pytest.mark.parametrize("case", vectors("unsaid-letters"))
def test_a_seed_gives_its_letters(case):
    letters = ""
    while len(letters) < 200:
        letters += next_block(case["seed"], TABLES_V1.levels[case["level"]], len(letters))
    assert letters[:200] == case["letters"]


@pytest.mark.parametrize("case", vectors("unsaid-drops"), ids=lambda case: case["name"])
def test_a_drop_settles_as_worked_out(case):
    before = arranged(
        case["columns"], case["letter"], case["level"], case["said"], case.get("word_of_the_day")
    )
    after = play(UNSAID, before, Drop(0, case["column"]), streak_day=case.get("streak_day", 0))
    assert as_json(after.last.result) == case["result"]
    assert to_columns(after.board) == case["columns_after"]


@pytest.mark.parametrize("case", vectors("unsaid-games"))
def test_a_whole_game_scores_as_worked_out(case):
    mode = {60: "challenge", 100: "daily"}[case["letters"]]
    position = UNSAID.start(Terms(mode, case["level"], case["seed"], {}))
    for n, move in enumerate(case["moves"]):
        assert not position.finished
        before, position = position, play(UNSAID, position, msgspec.convert({"n": n, **move}, Move))
        assert position.score - before.score == move["points"]
    assert position.finished
    assert position.score == case["score"]
    assert list(position.said) == case["said"]
    assert to_columns(position.board) == case["columns"]
