"""How a score comes to be held. `tests/rules` has the judgement itself."""

import random
from types import SimpleNamespace

import pytest

from tests.game.rig import ANN, BEN, code_of
from tests.gateway.clients import until
from wordrace_game.lobby import new_matches
from wordrace_game.rules.unsaid.board import open_columns
from wordrace_game.rules.work import finish
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import formats
from wordrace_shared.contracts.review_events import Reviewed, Screened
from wordrace_shared.wire.moves import Drop, Hint, Play

ON = {"rate_limits": "on"}


async def play(rig, worker, match, actor, *, gap_ms, most=200, tapping=None):
    seat = next(each["seat"] for each in match["seats"] if each["player"]["id"] == actor.id)
    for n in range(most):
        state = worker.handlers.matches.cached(match["id"])
        if state.seats[seat].finished:
            break
        position = state.seats[seat].position
        if tapping:
            move = Drop(n, tapping.choice(open_columns(position.board)))
        else:
            move = finish(state.game.house_bot.choose(position, n, "master", 0))[0]
        rig.now_ms += gap_ms
        await worker.move(match, actor, move)


async def verdicts(rig, match):
    """They are left to a service that starts only now, as after a crash."""

    async def settled():
        found = [event.review for event in await rig.events(match["id"], Reviewed)]
        return found[-1:] != ["checking"] and [found]

    rig.now_ms += 4000
    async with rig.service():
        return (await until(settled))[0]


async def test_a_script_s_daily_is_held_and_only_its_player_is_told(rig):
    worker = await rig.worker(**ON)
    match = await worker.create(ANN, mode="daily")
    await play(rig, worker, match, ANN, gap_ms=20)
    assert await verdicts(rig, match) == ["checking", "held"]
    own, public = [(await worker.look(match, viewer))["seats"][0] for viewer in (ANN, None)]
    assert (own["review"], own["ranked_score"], public["review"]) == ("held", None, None)


async def test_a_script_that_stops_short_and_lets_the_clock_run_out_is_held(rig, monkeypatch):
    # On about one seed in 200, so few of the master's drops pass for luck.
    monkeypatch.setattr(new_matches, "secrets", SimpleNamespace(token_hex=lambda _: "0" * 64))
    worker = await rig.worker(**ON)
    match = await rig.race(worker)
    await play(rig, worker, match, ANN, gap_ms=20, most=59)
    await play(rig, worker, match, BEN, gap_ms=2000)
    rig.now_ms += 240_000
    await worker.look(match)
    assert await verdicts(rig, match) == ["checking", "held"]
    assert (await worker.look(match, BEN))["seats"][1]["ranked_score"] > 0


async def test_frantic_tapping_is_checked_and_cleared(rig):
    worker = await rig.worker(**ON)
    match = await worker.create(ANN, mode="daily")
    await play(rig, worker, match, ANN, gap_ms=20, tapping=random.Random(1))
    assert (await worker.look(match, ANN))["seats"][0]["ranked_score"] is not None
    assert await verdicts(rig, match) == ["checking", None]


@pytest.mark.parametrize(("settings", "gap_ms"), [(ON, 1500), ({}, 20)])
async def test_good_play_at_a_person_s_pace_or_with_limits_off_is_not_checked(
    rig, settings, gap_ms
):
    worker = await rig.worker(**settings)
    match = await worker.create(ANN, mode="daily")
    await play(rig, worker, match, ANN, gap_ms=gap_ms)
    assert (await worker.look(match))["seats"][0]["ranked_score"] > 0
    assert await rig.events(match["id"], Reviewed) == []


async def test_nothing_is_screened_until_that_is_switched_on(rig, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(formats, "NEWEST", formats.Formats(2, 3))
        await rig.worker()
    worker = await rig.worker(**ON)
    for mode in ("daily", "challenge"):
        assert await rig.events((await worker.create(ANN, mode=mode))["id"], Screened) == []


async def test_a_perfect_play_at_once_is_held_and_a_moderator_s_word_outlasts_later_moves(rig):
    worker = await rig.worker(**ON)
    match = await worker.create(ANN, "suit_spell", "daily")
    state = worker.handlers.matches.cached(match["id"])
    review = cmd.SetReview(match["id"], ANN.id, "released", "held")
    assert await code_of(worker.ask(review)) == "not_ranked"
    rig.now_ms += 130
    await worker.move(
        match, ANN, Play(0, state.game._best_plays(state.opening.puzzle.deal)[0].cards)
    )
    assert await verdicts(rig, match) == ["checking", "held"]
    stale = cmd.SetReview(match["id"], ANN.id, "unranked", None)
    assert await code_of(worker.ask(stale)) == "changed_since"
    for _ in range(2):
        await worker.ask(review)
    await worker.move(match, ANN, Hint(1, "vowels"))
    assert await verdicts(rig, match) == ["checking", "held", "released"]


async def test_there_is_no_evidence_while_a_race_goes_on(rig):
    worker = await rig.worker()
    match = await rig.race(worker, "suit_spell")
    await play(rig, worker, match, ANN, gap_ms=9000)
    assert (await worker.ask(cmd.GetEvidence(match["id"])))["seats"] == []
    await play(rig, worker, match, BEN, gap_ms=9000)
    evidence = await worker.ask(cmd.GetEvidence(match["id"]))
    assert (len(evidence["seats"]), len(evidence["house_bots"]), evidence["has_replay"]) == (
        2,
        3,
        True,
    )
