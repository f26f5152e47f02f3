"""Tampering with a real tournament's record. Its rounds are of Unsaid, Suit Spell and Unsaid."""

import copy
import json
import random
from pathlib import Path

import pytest

from tests.game.test_verify import complaint
from wordrace_game.match.state import commitment_to
from wordrace_game.verify import Disproved, files, read_record, verify
from wordrace_shared.wire.tournaments import MAX_PLAYERS, MAX_ROUNDS

KEPT = json.loads(
    (Path(__file__).parents[1] / "fixtures/records/format-2-tournament.json").read_bytes()
)
OTHER_SEED = {"seed": "0" * 64, "commitment": commitment_to("0" * 64)}
ROUND, MATCH, SEAT = ["rounds", 0], ["rounds", 0, "matches", 0], ["seats", 0]


def changed(path, change, original=KEPT):
    record = node = copy.deepcopy(original)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = change(node[path[-1]])
    return record


def said_of(document):
    return verify(read_record(json.dumps(document).encode()))


def more(number):
    return number + 1


def test_it_prints_the_winner_and_every_commitment():
    said = said_of(KEPT)
    assert 'Won by "Ада", with 217 points.' in said
    assert all(played["commitment"] in said for played in KEPT["rounds"])


TAMPERING = [
    (["format"], lambda _: 3, "format is 3"),
    (["kind"], lambda _: "league", "not a whole tournament record"),
    (["id"], lambda _: "anotherone", "not of this tournament"),
    (["rounds"], lambda _: [], "1 to 12 rounds, not 0"),
    (["rounds"], lambda rounds: rounds[:2], "number of rounds is given as 3, but is 2"),
    (["rounds"], lambda rounds: [*rounds[:2], rounds[0]], "Round 3: Its seed is that of an earl"),
    (["rounds"], lambda rounds: rounds[::-1], "Round 1, the standing of player"),
    ([*ROUND, "seed"], lambda seed: seed[::-1], "Round 1: The seed doesn't agree"),
    ([*ROUND, "game"], lambda _: "chess", "Round 1: The record's game, mode or level is unknown"),
    ([*ROUND, "level"], lambda _: "hard", "match's level"),
    ([*ROUND, "clock_s"], more, "match's clock_s"),
    (ROUND, lambda played: played | OTHER_SEED, "match's seed"),
    ([*ROUND, "matches"], lambda matches: matches[1:], "Round 1, the standing of"),
    ([*ROUND, "matches"], lambda matches: [*matches, matches[0]], "more than one match"),
    (MATCH, lambda match: match | OTHER_SEED, "match's seed"),
    (MATCH, lambda _: KEPT["rounds"][1]["matches"][0], "match's game"),
    ([*MATCH, "format"], lambda _: 1, "whether it names a tournament"),
    ([*MATCH, "rated"], lambda _: True, "A round is an unrated live challenge"),
    ([*MATCH, "mode"], lambda _: "endless", "A round is an unrated live challenge"),
    ([*MATCH, "winners"], lambda _: [0], "winners are given as [0]"),
    ([*MATCH, "cancel_reason"], lambda _: "voided", "match is void"),
    ([*MATCH, "cancel_reason"], lambda _: "too_few_moves", "whether the match was cancelled"),
    ([*MATCH, "seats"], lambda seats: seats * 2, "Round 1, match 1: It must have exactly one"),
    ([*MATCH, *SEAT, "player", "id"], lambda _: "stranger", "not in the standings"),
    ([*MATCH, *SEAT, "score"], more, "Seat 0's score"),
    ([*MATCH, *SEAT, "moves", 5, "column"], lambda c: (c + 1) % 7, "Seat 0, move 5"),
    ([*MATCH, *SEAT, "moves", -1, "at_ms"], lambda _: 120_000, "clock ran out"),
    (["rounds", 1, "matches", 0, "setup", "deal"], lambda deal: deal[::-1], "deal is not"),
    (["standings"], lambda rows: rows[1:], "not in the standings"),
    (["standings"], lambda rows: [*rows, rows[0]], "twice"),
    (["standings"], lambda rows: rows[::-1], "not in the order of their ranks"),
    (["standings", 0, "rounds", 2, "score"], more, "Round 3, the standing of"),
    (["standings", 0, "rounds", 2, "points"], more, "Its number of points is given"),
    (["standings", -1, "rounds", 0, "score"], lambda _: 0, "score is given as 0, but is null"),
    (["standings", 0, "points"], more, "total of points"),
    (["standings", 0, "rounds_won"], more, "rounds won"),
    (["standings", 1, "rank"], more, "rank is given as"),
]


@pytest.mark.parametrize(("path", "change", "words"), TAMPERING)
def test_it_names_what_was_tampered_with(path, change, words):
    assert words in complaint(changed(path, change))


def test_it_names_the_round_and_the_player_without_letting_the_name_reach_the_terminal():
    record = changed([*MATCH, *SEAT, "player", "name"], lambda _: "\x1b[2J\u202eЖ" * 999)
    said = complaint(changed([*MATCH, *SEAT, "score"], more, record))
    assert said.startswith('Round 1, player "\\u001b[2J')
    assert KEPT["rounds"][0]["matches"][0]["seats"][0]["player"]["id"] in said
    assert said.isascii() and said.isprintable() and len(said) < 300


def test_each_round_holds_on_its_own_and_one_with_no_move_must_be_cancelled():
    matches = [match for played in KEPT["rounds"] for match in played["matches"]]
    assert all(said_of(match).startswith("The record holds") for match in matches)
    idle = next(match for match in matches if not match["seats"][0]["moves"])
    assert "whether the match was cancelled" in complaint(idle | {"cancel_reason": None})
    assert "can't be cancelled as expired" in complaint(idle | {"cancel_reason": "expired"})


def test_the_largest_tournament_fits_the_size_limit_when_saved_again_on_windows(monkeypatch):
    longest = {"type": "drop", "column": 6, "held": True, "at_ms": 899_999, "score": 9_999_999}
    longest |= {"letter": "W", "board": ",".join(["W" * 7] * 7)}
    # Sixty drops, three holds and a resignation are more than a round can hold.
    match = changed([*SEAT, "moves"], lambda _: [longest] * 64, KEPT["rounds"][0]["matches"][0])
    rounds = [KEPT["rounds"][0] | {"matches": [match]}] * MAX_ROUNDS
    one_players = json.dumps(KEPT | {"rounds": rounds}, indent=4).replace("\n", "\r\n")
    assert len(one_players.encode("utf-16")) * MAX_PLAYERS < files.MAX_FILE_BYTES

    data = json.dumps(KEPT).encode()
    monkeypatch.setattr(files, "MAX_FILE_BYTES", len(data))
    assert verify(read_record(data))
    assert "too large" in complaint(data + b" ")


def test_no_value_anywhere_in_the_record_crashes_the_check():
    dice = random.Random(2)
    values = [None, True, -1, 0, 2**70, 1.5, "", "\x1b[2Jé", "\ud800", [], [[]], {}]
    disproved = 0
    for _ in range(400):
        node, path = KEPT, []
        while isinstance(node, dict | list) and node and (not path or dice.random() < 0.9):
            keys = list(node) if isinstance(node, dict) else range(len(node))
            deep = [key for key in keys if isinstance(node[key], dict | list)]
            path.append(dice.choice(deep if deep and dice.random() < 0.6 else keys))
            node = node[path[-1]]
        try:
            said = said_of(changed(path, lambda _: dice.choice(values)))
        except Disproved as error:
            said = str(error)
            disproved += 1
        assert all(line.isprintable() for line in said.split("\n"))
    assert disproved > 250
