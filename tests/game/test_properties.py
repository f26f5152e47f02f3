"""Random matches of every kind, checked after every entry."""

import contextlib
import json
import random

import msgspec
import pytest

from tests.game.offline import OfflineMatch, plain
from wordrace_game.match import records, views
from wordrace_game.rules.work import finish
from wordrace_game.verify import read_record, verify
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.matches import Match
from wordrace_shared.wire.records import Replay

KINDS = {
    "live": {"seats": 3},
    "rated": {"rated": True},
    "anytime": {"pace": "anytime", "seats": 3},
    "daily": {"mode": "daily"},
}
CASES = [(game, kind) for game in ("unsaid", "suit_spell") for kind in KINDS]
CASES.append(("unsaid", "endless"))
every_kind = pytest.mark.parametrize(
    ("game", "kind", "seed"), [(*case, seed) for case in CASES for seed in range(3)]
)


def play_at_random(game, kind, seed, check):
    dice = random.Random(f"{game}{kind}{seed}")
    offline = OfflineMatch(game, seed=seed, **KINDS.get(kind, {"mode": kind}))
    offline.on_entry = check
    check(offline, [])
    for _ in range(110):
        offline.wait(dice.randrange(600))
        seats = offline.match.seats
        if offline.match.seats_open and dice.random() < 0.2:
            offline.join(len(seats))
        number = dice.choices(range(len(seats)), weights=range(1, len(seats) + 1))[0]
        if seats[number].started and not seats[number].finished:
            with contextlib.suppress(Refusal):
                offline.move(number, offline.any_move(number, dice))
    if kind == "endless" or (game, kind) == ("suit_spell", "daily"):
        with contextlib.suppress(Refusal):
            offline.resign(0)
    offline.wait(8 * 24 * 3_600_000)
    assert offline.match.seed_out
    return offline


def viewers(offline):
    return [*range(len(offline.match.seats)), None]


def lay_over(match, changes):
    for change in changes:
        match["seats"][change["seat"]].update(change)


@every_kind
def test_replaying_the_log_gives_the_live_state_after_every_move(game, kind, seed):
    def check(offline, _):
        replayed = offline.replayed()
        assert [seat.moves for seat in replayed.seats] == [s.moves for s in offline.match.seats]
        for viewer in viewers(offline):
            assert plain(views.snapshot(replayed, viewer)) == offline.view(viewer)

    play_at_random(game, kind, seed, check)


@every_kind
def test_updates_lead_every_viewer_to_exactly_the_snapshot(game, kind, seed):
    held = {}
    # A game played alone has no lobby, so its view leaves out how the lobby starts.
    left_out = {"start"} if kind in ("daily", "endless") else set()

    def check(offline, frames):
        for index, viewer in enumerate(viewers(offline)):
            if frames:
                update = json.loads(bytes(frames[index]))
                held[viewer].update(version=update["version"], status=update["status"])
                lay_over(held[viewer], update["seats"])
                assert held[viewer] == offline.view(viewer)
            held[viewer] = offline.view(viewer)
            declared = plain(msgspec.convert(held[viewer], Match)).keys()
            assert declared - left_out == held[viewer].keys()

    play_at_random(game, kind, seed, check)


def letters_in(seat):
    steps = seat["last"]["steps"] if seat["last"] else []
    parts = [*seat["columns"], *seat["said"], seat["current"], seat["queue"], seat["held"]]
    parts += [seat["last_letter"], *(word["word"] for step in steps for word in step["words"])]
    return "".join(part or "" for part in parts).replace("?", "")


def check_unsaid_seat(offline, kind, viewer, seat, truth):
    """Reads "Who sees what" afresh, from the owners' own views."""
    used = [60 - own["letters_left"] for own in truth]
    unfinished = [used[n] for n, own in enumerate(truth) if not own["finished"]]
    if kind == "daily" or (viewer is None and offline.match.seats_open):
        assert letters_in(seat) == ""
    elif kind != "endless":
        pace = min(unfinished, default=60) if kind == "live" or viewer is None else used[viewer]
        if kind != "live":
            assert 60 - seat["letters_left"] == min(pace, used[seat["seat"]])
        allowed = max((each.position.letters for each in offline.match.seats), key=len)[: pace + 4]
        standing = [*seat["columns"], seat["current"], seat["queue"], seat["held"]]
        on_show = "".join(part or "" for part in standing).replace("?", "")
        assert all(on_show.count(letter) <= allowed.count(letter) for letter in on_show)
        assert set(letters_in(seat)) <= set(allowed)


def check_suit_spell_seat(offline, kind, viewer, seat, truth):
    assert (seat["plays"], seat["hints_taken"], seat["best_play"]) == ([], [], None)
    assert (seat["vowels"], seat["max_score"]) == (None, None)
    assert seat["moves"] == 3 - seat["plays_left"]
    locked = not offline.match.seats_open and all(own["finished"] for own in truth)
    shown = kind == "daily" or (locked if viewer is None else truth[viewer]["finished"])
    assert seat["score"] == (truth[seat["seat"]]["score"] if shown else None)


@every_kind
def test_no_view_or_frame_breaks_who_sees_what(game, kind, seed):
    def check(offline, frames):
        match = offline.match
        if match.seed_out:
            return
        truth = [offline.view(n)["seats"][n] for n in range(len(match.seats))]
        for viewer in viewers(offline):
            view = offline.view(viewer)
            assert match.terms.seed not in json.dumps(view) + "".join(map(str, map(bytes, frames)))
            if match.status in ("waiting", "countdown"):
                assert not view.get("deal")
                assert game == "suit_spell" or not any(map(letters_in, view["seats"]))
                continue
            if viewer is None and (kind == "daily" or match.seats_open):
                assert not view.get("deal")
            for seat in view["seats"]:
                if seat["seat"] != viewer:
                    checker = check_unsaid_seat if game == "unsaid" else check_suit_spell_seat
                    checker(offline, kind, viewer, seat, truth)

    play_at_random(game, kind, seed, check)


@every_kind
def test_the_replay_equals_the_live_match_at_every_move_and_the_record_holds(
    game, kind, seed, monkeypatch
):
    live = {}

    def note(offline, _):
        for number, seat in enumerate(offline.match.seats):
            if seat.started:
                live.setdefault((number, len(seat.moves)), offline.view(number)["seats"][number])

    offline = play_at_random(game, kind, seed, note)
    assert verify(read_record(json.dumps(offline.record()).encode())).startswith("The record holds")

    monkeypatch.setattr(records, "MAX_PAGE_BYTES", 5000)
    page = plain(finish(records.replay(offline.match, None)))
    state, steps = page["start"], page["steps"]
    while page["next_cursor"]:
        page = plain(finish(records.replay(offline.match, page["next_cursor"])))
        msgspec.convert(page, Replay)
        steps += page["steps"]
    assert len(steps) == sum(len(seat.moves) for seat in offline.match.seats)
    assert [step["at_ms"] for step in steps] == sorted(step["at_ms"] for step in steps)
    for step in steps:
        lay_over(state, [step["change"]])
        seat = state["seats"][step["change"]["seat"]]
        played = views.play_of(offline.match, None, 0).keys()
        then = live[seat["seat"], seat["moves"]]
        assert {key: seat[key] for key in played} == {key: then[key] for key in played}
