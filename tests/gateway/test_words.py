import pytest

from wordrace_gateway.http.routes.words import as_spelt_in_play
from wordrace_shared.contracts.errors import Refusal


@pytest.mark.parametrize(
    "typed",
    ["cafe", " Café\n", "cafe\u0301", "“café”.", "ｃａｆｅ", "\ufeffca\u00adfe\u200b", "_cafe_"],  # noqa: RUF001
)
def test_a_word_is_taken_as_people_type_or_paste_it(typed):
    assert as_spelt_in_play(typed) == "CAFE"


@pytest.mark.parametrize("typed", ["", " ", "ice cream", "r2d2", "don't", "кот", "a" * 101])
def test_what_is_not_one_word_is_refused(typed):
    with pytest.raises(Refusal, match="one word"):
        as_spelt_in_play(typed)


async def test_a_word_is_looked_up_in_each_game_and_each_version(stranger):
    async def counts(query):
        games = (await stranger.get(f"words?{query}"))["games"]
        return games["unsaid"]["counts"], games["suit_spell"]["counts"]

    assert await counts("word=Axe") == (True, True)
    assert await counts("word=Axe&rules=1") == (False, True)
    assert await counts("word=taxor") == (False, False)
    assert await counts("word=taxor&rules=1") == (True, True)
    assert (await stranger.refused("GET", "words?word=axe&rules=99"))[1] == "unknown_rules"
    assert await stranger.refused("GET", "words?word=r2d2") == (400, "bad_word")
