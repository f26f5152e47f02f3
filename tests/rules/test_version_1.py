"""Stored matches depend on all of this. If a test here fails, the change needs a new version."""

import datetime as dt
import hashlib
import json

from msgspec.structs import replace

from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.rules.unsaid.game import Unsaid
from wordrace_game.rules.unsaid.rule_tables import TABLES_V1
from wordrace_game.rules.work import finish
from wordrace_shared.contracts.formats import NEWEST
from wordrace_shared.contracts.games import GAMES

from .measure import bot_game, days
from .support import (
    LISTS,
    RULEBOOK,
    SECRET,
    SUIT_SPELL,
    UNSAID,
    as_json,
    play,
    suit_spell_terms,
    unsaid_terms,
)

DAY = dt.date(2026, 12, 25)


def test_the_word_lists_never_change():
    assert RULEBOOK.words_hash == "3e9db18a3ce0806e7e067c10dd1ddb9239876ca1a34a943a4093d210a95b66b7"


def test_deals_never_change():
    setups = json.dumps([suit_spell_terms(number=number).setup for number in range(200)])
    digest = hashlib.sha256(setups.encode()).hexdigest()
    assert digest == "2ca5502628260622c714eca2623db806b0b837a6da7ce9f53375f8be436a4391"


def test_a_day_keeps_its_deal_and_its_letters():
    setup = finish(SUIT_SPELL.set_up("daily", SUIT_SPELL.daily_seed(SECRET, "standard", DAY), {}))
    cards = " ".join(card["letter"] + card["card"] for card in setup["deal"])
    assert (cards, setup["max_score"]) == ("NTD D6D SKH I8D E7D G9D N5D", 60)
    seed = UNSAID.daily_seed(SECRET, "hard", DAY)
    assert seed == "f012e0e26c0aae0391481e5dd02ee4f133eacb61e7974b8ae369e51dbdcb3631"


def test_a_day_keeps_its_word():
    words = [UNSAID.notices(SECRET, day)["word_of_the_day"] for day in days(3650)[::730]]
    assert words == ["CYCLE", "FAINT", "RENEW", "IMAGE", "ROUTE"]


def test_other_points_make_another_game_and_leave_this_one_as_it_was():
    terms = unsaid_terms()
    end, moves, _ = bot_game(UNSAID, terms, "adept", 0)
    richer = Unsaid(LISTS, replace(TABLES_V1, length_points=dict.fromkeys(range(3, 8), 9000)))
    assert play(richer, richer.start(terms), *moves).score > end.score
    assert play(UNSAID, UNSAID.start(terms), *moves) == end


def test_the_current_rules_describe_every_game_and_level_on_offer():
    games = RULEBOOKS[NEWEST.rules]().games
    assert games.keys() == GAMES.keys()
    for name, game in games.items():
        tables = as_json(game.tables())
        assert tuple(level["id"] for level in tables["levels"]) == GAMES[name].levels
        assert all(tables["tags"][hand["id"]] == hand["name"] for hand in tables["hands"])
