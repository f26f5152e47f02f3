import random

import msgspec
import pytest
from msgspec.structs import asdict

from tests.client.manual import as_seen, examples, scores_against_the_adept
from tests.game.offline import OfflineMatch
from wordrace import sim
from wordrace.client import Done, Drop, Hint, Hold, Match, Play, Refused, Resign
from wordrace_shared.contracts.games import GAMES

TABLES = [("unsaid", level) for level in GAMES["unsaid"].levels] + [("suit_spell", "standard")]


def own_fields(game, seat):
    names = ("score", "moves", "finished", *GAMES[game].seat_fields.__struct_fields__)
    return {name: asdict(seat)[name] for name in names}


def code_of(call, *arguments):
    with pytest.raises(Refused) as refused:
        call(*arguments)
    return refused.value.code


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize(("game", "level"), TABLES)
def test_a_sim_from_the_seed_and_one_from_the_view_both_foretell_the_server(game, level, rules):
    offline = OfflineMatch(game, level=level, rules=rules, pace="anytime", seed=rules)
    seeded = sim.start(game, offline.match.created.seed, level=level, rules=rules)
    dice = random.Random(level)
    while not seeded.finished:
        resumed = sim.from_match(msgspec.convert(offline.view(0), Match))
        assert resumed.moves() == seeded.moves()
        move = dice.choice([seeded.house_move("adept")] * 3 + [dice.choice(seeded.moves())])
        if game == "suit_spell" and not seeded.n:
            move = Hint(0, "vowels")
        offline.move(0, move)
        truth = own_fields(game, msgspec.convert(offline.view(0), Match).seats[0])
        seeded, foretold = seeded.after(move), own_fields(game, resumed.after(move).seat)
        assert own_fields(game, seeded.seat) == truth
        if "?" in foretold.get("queue", ""):
            truth["queue"] = truth["queue"][:-1] + "?"
        assert foretold == truth
    assert seeded.score and seeded.moves() == []


def test_a_sim_from_a_view_keeps_the_streak_that_a_hand_needs():
    game, hands = sim.start("unsaid", 5, mode="endless"), set()
    while game.n < 400 and not game.finished:
        move = game.house_move("master")
        game, resumed = game.after(move), as_seen(game).after(move)
        assert resumed.seat.last == game.seat.last
        hands |= {step.hand for step in game.seat.last.steps}
    assert len(hands) > 2


def test_a_view_knows_no_letter_beyond_the_queue():
    game = as_seen(sim.start("unsaid", "any text")).after(Hold(0))
    for column in range(3):
        game = game.after(Drop(0, column))
    assert (game.seat.current, game.finished) == ("?", False)
    assert game.moves() == [Drop(4, column, held=True) for column in range(7)]
    assert code_of(game.after, Drop(4, 0)) == "unknown_letter"
    assert game.after(Resign(4)).finished


def test_the_best_listed_play_is_the_deals_maximum():
    game = sim.start("suit_spell", 3)
    best = max(game.moves(), key=lambda move: game.after(move).score or 0)
    done = game.after(best).after(Done(1))
    assert done.score == done.seat.max_score
    assert done.seat.best_play.word in sim.words("suit_spell").playable
    assert best not in game.after(best).moves()


def test_the_word_lists_are_each_games_own():
    unsaid, suit_spell = sim.words("unsaid"), sim.words("suit_spell")
    assert "CAT" in unsaid.playable & unsaid.familiar
    assert unsaid.playable < suit_spell.playable


def test_a_mistake_is_refused_with_the_servers_code():
    game = sim.start("unsaid", 1)
    assert code_of(game.after, Play(0, (0, 1, 2))) == "wrong_game"
    assert code_of(game.house_move, "genius") == "bad_bots"
    assert code_of(game.after, Drop(0, 9)) == "unknown_column"
    assert code_of(game.after(Resign(0)).after, Drop(1, 0)) == "seat_finished"
    assert code_of(sim.start, "chess") == code_of(sim.words, "chess") == "unknown_game"
    assert code_of(lambda: sim.start("unsaid", rules=99)) == "unknown_rules"
    for viewer, code in ((None, "not_seated"), (0, "not_started")):
        assert code_of(sim.from_match, msgspec.convert(OfflineMatch().view(viewer), Match)) == code


@pytest.mark.long
def test_the_manuals_bot_is_short_and_beats_the_adept():
    assert len(examples("sim.md")[0].splitlines()) < 40
    assert all(ours > theirs for ours, theirs in map(scores_against_the_adept, range(2)))
