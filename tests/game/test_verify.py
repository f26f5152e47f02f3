import copy
import json
import random
from pathlib import Path

import pytest

from tests.game.offline import OfflineMatch
from wordrace_game.match.state import commitment_to
from wordrace_game.verify import Disproved, read_record, verify, verify_file

KEPT = sorted((Path(__file__).parents[1] / "fixtures" / "records").glob("*.json"))


def finished(game):
    offline = OfflineMatch(game).racing()
    offline.play_out(0, "master")
    offline.play_out(1, "novice")
    return offline.record()


RECORDS = {game: finished(game) for game in ("unsaid", "suit_spell")}


def complaint(document):
    data = document if isinstance(document, bytes) else json.dumps(document).encode()
    with pytest.raises(Disproved) as caught:
        verify(read_record(data))
    return str(caught.value)


def changed(game, path, change):
    record = node = copy.deepcopy(RECORDS[game])
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = change(node[path[-1]])
    return record


def test_records_of_every_release_still_hold():
    assert len(KEPT) >= 5
    for path in KEPT:
        assert verify_file(path).startswith("The record holds")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_record_saved_again_on_windows_holds(encoding):
    data = json.dumps(RECORDS["unsaid"], indent=2).replace("\n", "\r\n").encode(encoding)
    assert "Winning seats: [0]" in verify(read_record(data))


@pytest.mark.parametrize(
    ("game", "path", "change", "words"),
    [
        ("unsaid", ["seed"], lambda seed: seed[::-1], "seed doesn't agree with the commitment"),
        ("unsaid", ["winners"], lambda _: [1], "winners are given as [1]"),
        ("unsaid", ["cancel_reason"], lambda _: "expired", "whether the match was cancelled"),
        ("unsaid", ["rules"], lambda _: 99, "rules version 99"),
        ("unsaid", ["format"], lambda _: 99, "format is 99"),
        ("unsaid", ["format"], lambda _: 2, "whether it names a tournament"),
        ("unsaid", ["level"], lambda _: "hard", "Its letter is given as"),
        ("unsaid", ["seats", 1, "score"], lambda score: score + 1, "Seat 1's score"),
        ("unsaid", ["seats", 1, "moves", 7, "score"], lambda s: s + 1, "Seat 1, move 7"),
        ("unsaid", ["seats", 1, "moves", 7, "at_ms"], lambda _: 0, "timed earlier"),
        ("unsaid", ["seats", 1, "moves", -1, "at_ms"], lambda _: 240_000, "clock ran out"),
        ("unsaid", ["seats", 0, "moves", 3], lambda m: m | {"streak_day": 1}, "word of the day"),
        ("suit_spell", ["setup", "deal"], lambda deal: deal[::-1], "deal is not what the seed"),
        ("suit_spell", ["seats", 0, "moves", 0, "cards"], lambda c: c[1:], "Seat 0, move 0"),
    ],
)
def test_it_names_what_does_not_agree(game, path, change, words):
    assert words in complaint(changed(game, path, change))


def test_it_names_any_drop_that_was_moved_to_another_column():
    for n in range(len(RECORDS["unsaid"]["seats"][1]["moves"])):
        record = changed("unsaid", ["seats", 1, "moves", n, "column"], lambda c: (c + 1) % 7)
        assert complaint(record).startswith(f"Seat 1, move {n} ")


def test_another_seed_with_its_own_commitment_gives_other_letters():
    record = RECORDS["unsaid"] | {"seed": "0" * 64, "commitment": commitment_to("0" * 64)}
    assert "Its letter is given as" in complaint(record)


def test_a_rated_race_needs_a_rival():
    record = RECORDS["unsaid"] | {"rated": True, "seats": RECORDS["unsaid"]["seats"][:1]}
    assert "their count doesn't fit" in complaint(record)


def test_a_file_cut_off_anywhere_is_called_cut_off():
    data = json.dumps(RECORDS["suit_spell"]).encode()
    assert all("cut off" in complaint(data[:size]) for size in range(1, len(data)))


@pytest.mark.parametrize(
    "data",
    [
        b"hello",
        b"[]",
        b"{}",
        b"\x89PNG\xff\xfe",
        b'{"format": 1}',
        b'{"format": "pdf"}',
        b"[" * 100_000,
    ],
)
def test_other_files_are_called_no_record(data):
    assert "match record" in complaint(data)


def test_a_missing_or_empty_file_is_named(tmp_path):
    assert complaint(b"") == "The file is empty."
    with pytest.raises(Disproved, match="can't be read"):
        verify_file(tmp_path / "none.json")


@pytest.mark.parametrize("game", RECORDS)
def test_no_value_anywhere_in_a_record_crashes_the_check(game):
    dice = random.Random(game)
    values = [None, True, -1, 0, 7, 2**70, 1.5, "", "\x1b[2J", "\ud800", "hint", [], [[]], {}]
    disproved = 0
    for _ in range(600):
        node, path = RECORDS[game], []
        while isinstance(node, dict | list) and node and (not path or dice.random() < 0.85):
            path.append(dice.choice(list(node) if isinstance(node, dict) else range(len(node))))
            node = node[path[-1]]
        record = changed(game, path, lambda _: dice.choice(values))
        try:
            said = verify(read_record(json.dumps(record).encode()))
        except Disproved as error:
            said = str(error)
            disproved += 1
        assert said.isascii()
        assert "\x1b" not in said
    assert disproved > 400
