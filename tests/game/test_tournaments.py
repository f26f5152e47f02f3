"""A tournament's rounds, from the lobby to the last table."""

import hashlib

import pytest

from tests.game.evening import Evening, players, rows
from tests.game.rig import code_of
from wordrace_game.hosting import running_round
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import tournament_commands as tcmd
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.contracts.events import Ranked, Scored
from wordrace_shared.contracts.tournament_events import RoundStarted
from wordrace_shared.tournaments.points import earnings, table
from wordrace_shared.wire.tournaments import MAX_PLAYERS

ANN, BEN, CAT, DAN = players(4)


@pytest.fixture(autouse=True)
def quick_roll_call(monkeypatch):
    monkeypatch.setattr(running_round, "_ROLL_CALL_S", 0)


def test_points_go_by_place_and_round_up():
    earned = earnings({"a": 13_000, "b": 50, "c": 50, "d": 0, "e": 1, "f": 49})
    assert [earned[each].points for each in "abcdef"] == [100, 84, 84, 17, 34, 50]
    assert [earned[each].place for each in "abcdef"] == [1, 2, 2, 6, 5, 4]


def test_the_table_goes_by_points_then_rounds_won_and_equals_share_a_rank():
    rounds = [{"a": 9, "b": 5, "c": 5, "d": 1}, {"a": 1, "b": 5, "c": 5, "d": 9}]
    assert [(r.player_id, r.rank, r.points) for r in table("abcde", rounds)] == [
        *[("b", 1, 150), ("c", 1, 150), ("a", 3, 125), ("d", 3, 125), ("e", 5, 0)]
    ]
    rounds = [{"a": 2, "b": 1}, {"b": 1, "c": 2}]
    assert [(r.player_id, r.rank, r.points) for r in table("bac", rounds)] == [
        *[("a", 1, 100), ("c", 1, 100), ("b", 3, 100)]
    ]


@pytest.mark.parametrize("game", ["unsaid", "suit_spell"])
async def test_nothing_of_a_round_is_out_until_its_last_player_has_finished(rig, game):
    evening = await Evening.make(rig, [game], [ANN, BEN])
    commitment = (await evening.start(1))["rounds"][0]["commitment"]
    await evening.play(ANN, 200)
    own, seen = await evening.match(ANN, ANN), await evening.match(ANN, BEN)
    assert (own["status"], own["mode"], own["tournament_id"]) == (
        "finished",
        "challenge",
        evening.id,
    )
    assert own["seed"] is None and own["commitment"] == commitment
    assert seen["seats"][0]["hidden"]
    assert (seen["seats"][0]["score"] is None) == (game == "suit_spell")
    assert await code_of(evening.worker.ask(cmd.GetRecord(own["id"]))) == "seed_secret"
    assert await code_of(evening.worker.ask(tcmd.GetRoundReport(evening.id, 1))) == "seed_secret"
    assert not await rig.events(own["id"], Scored)
    assert (await evening.advance())["rounds"][0]["seed"] is None

    await evening.play(BEN, 1, "novice")
    await evening.resign(BEN)
    ended = await evening.advance(240)
    seed = ended["rounds"][0]["seed"]
    assert hashlib.sha256(seed.encode()).hexdigest() == commitment
    assert (await evening.match(ANN))["seed"] == (await evening.match(BEN))["seed"] == seed
    assert (ended["status"], ended["end_reason"]) == ("finished", "played")
    assert rows(ended, "rounds")[ANN] == [[{"score": own["seats"][0]["score"], "points": 100}]]
    assert await rig.events(own["id"], Scored) and not await rig.events(own["id"], Ranked)

    best = (await evening.worker.ask(tcmd.GetRoundReport(evening.id, 1)))["highlight"]
    before, after = best["before"]["seats"][0], best["after"]
    assert after["moves"] == before["moves"] + 1 == best["move"]["n"] + 1
    gain = after["score"] - (before["score"] if game == "unsaid" else 0)
    assert gain == best["points"] > 0


async def test_boards_wait_for_the_slowest_player_until_they_sit_the_round_out(rig):
    evening = await Evening.make(rig, ["unsaid"] * 2, [ANN, BEN, CAT])
    assert (await evening.order(tcmd.StartRound, 1))["stage"] is None
    rig.now_ms += 5000
    early = await evening.play(ANN, 3)
    await evening.play(ANN, 9)
    await evening.play(BEN, 3)
    live = await evening.look()
    assert rows(live, "letters_used") == {ANN: [12], BEN: [3], CAT: [0]}
    assert {"".join(board["seat"]["columns"]) for board in live["stage"]["boards"]} == {""}

    stage = (await evening.advance(30))["stage"]
    boards = {board["entrant"]: board["seat"] for board in stage["boards"]}
    assert stage["step"] == 3
    assert boards[0]["columns"] == list(early.game.render(*early.game.look(early, 0, 0))["columns"])
    assert (await evening.match(CAT, CAT))["cancel_reason"] == "too_few_moves"


async def test_an_idle_player_is_left_out_unless_they_have_a_socket_open(rig):
    evening = await Evening.make(rig, ["suit_spell"] * 3, [ANN, BEN, CAT])
    await evening.start(1)
    await evening.play(ANN)
    owner = await rig.worker(owner=True)
    await owner.ask(tcmd.Attendance(evening.id, "gateway", (BEN,)))
    await evening.join(DAN)
    rig.now_ms += 240_000
    await owner.handlers.tournaments.conductor.advance(evening.id)
    ended = await evening.look()
    assert rows(ended, "points", "away") == {
        ANN: [100, False],
        BEN: [0, False],
        CAT: [0, True],
        DAN: [0, False],
    }
    assert rows(ended, "rounds")[DAN] == [[{"score": None, "points": 0}]]
    await evening.start(2)
    assert list(await evening.match_ids()) == [ANN, BEN, DAN]
    assert rows(await evening.join(CAT), "away", "in_round")[CAT] == [False, False]


async def test_a_hosts_orders_are_safe_to_repeat_and_refused_out_of_turn(rig):
    evening = await Evening.make(rig, ["unsaid"] * 3, [ANN])
    assert await code_of(evening.start(1)) == "too_few_players"
    version = (await evening.join(BEN))["version"]
    assert await code_of(evening.start(2)) == "wrong_round"
    assert await code_of(evening.start(4)) == "bad_round"
    assert await code_of(evening.order(tcmd.CutRound, 1)) == "wrong_round"
    assert (await evening.join(BEN))["version"] == version

    started = await evening.start(1)
    assert (await evening.order(tcmd.StartRound, 1))["version"] == started["version"]
    assert await code_of(evening.start(2)) == "round_running"
    assert await code_of(evening.order(tcmd.EndTournament)) == "round_running"
    await evening.play(ANN)
    await evening.play(BEN)
    cut = await evening.order(tcmd.CutRound, 1)
    rig.now_ms += 14_000
    assert (await evening.order(tcmd.CutRound, 1))["version"] == cut["version"]
    assert (await evening.match(ANN, ANN))["deadline"] == cut["rounds"][0]["deadline"]
    assert (await evening.advance())["status"] == "playing"
    assert (await evening.advance(1))["status"] == "between"

    ended = await evening.order(tcmd.EndTournament)
    assert (ended["status"], ended["round"], ended["end_reason"]) == ("finished", 1, "host")
    assert await code_of(evening.start(2)) == await code_of(evening.join(CAT)) == "tournament_over"


async def test_joining_stops_at_the_limit_and_at_the_last_round(rig):
    crowd = players(MAX_PLAYERS)
    evening = await Evening.make(rig, ["unsaid"], crowd)
    assert await code_of(evening.join("onetoomany")) == "tournament_full"
    await evening.worker.ask(tcmd.Leave(evening.id, crowd[0]))
    assert len((await evening.join("onetoomany"))["standings"]) == MAX_PLAYERS
    await evening.start(1)
    assert len(await evening.match_ids()) == MAX_PLAYERS
    assert await code_of(evening.join(crowd[0])) == "too_late"


async def test_the_others_points_follow_a_ban_a_void_and_a_removal(rig):
    evening = await Evening.make(rig, ["unsaid"] * 2, [ANN, BEN, CAT])
    await evening.start(1)
    await evening.play(ANN, 60)
    await evening.play(BEN, 30)
    await evening.resign(CAT)

    async def points():
        return {who: row[0] for who, row in rows(await evening.advance(), "points").items()}

    await evening.advance(240)
    assert await points() == {ANN: 100, BEN: 67, CAT: 34}
    await evening.bar(ANN, removed=True)
    assert await points() == {BEN: 100, CAT: 50}
    await evening.join(ANN)
    await evening.order(tcmd.EndTournament)
    await evening.bar(ANN, removed=True)
    assert await points() == {ANN: 100, BEN: 67, CAT: 34}

    await evening.bar(BEN, banned=True)
    assert await points() == {ANN: 100, CAT: 50}
    await evening.bar(BEN)
    await evening.worker.ask(tcmd.Bar(evening.id, BEN, banned=True, removed=False, order=1))
    await evening.worker.ask(cmd.Void((await evening.match_ids())[ANN]))
    assert await points() == {BEN: 100, CAT: 50, ANN: 0}
    report = await evening.worker.ask(tcmd.GetRoundReport(evening.id, 1))
    assert [result["player"]["id"] for result in report["results"]] == [BEN, CAT]
    assert report["highlight"]["player"]["id"] == BEN


async def test_a_join_that_arrives_after_its_players_removal_does_nothing(rig):
    evening = await Evening.make(rig)
    await evening.worker.ask(tcmd.Bar(evening.id, ANN, banned=False, removed=True, order=8))
    late = await evening.worker.ask(tcmd.Enter(evening.id, cmd.Actor(ANN), 7))
    assert late["standings"] == [] and late["you"] is None


@pytest.mark.parametrize("outage_s", [0, 600])
async def test_a_round_whose_worker_dies_while_starting_it_starts_once_with_its_whole_clock(
    rig, outage_s, monkeypatch
):
    evening = await Evening.make(rig, ["unsaid"], players(5))
    matches, made = evening.worker.handlers.matches, []
    make = matches.make

    async def dying(match_id, decision):
        made.append(match_id)
        if len(made) > 2:
            raise NoReply
        return await make(match_id, decision)

    monkeypatch.setattr(matches, "make", dying)
    with pytest.raises(NoReply):
        await evening.start(1)
    evening.worker = await rig.worker()
    waiting = await evening.look(ANN)
    assert (waiting["status"], waiting["match_id"]) == ("waiting", None)

    assert (await evening.advance(outage_s))["status"] == "playing"
    assert {(await evening.match(each))["status"] for each in players(5)} == {"countdown"}
    assert len(await rig.events(f"0tour{evening.id}", RoundStarted)) == 1


async def test_a_round_goes_on_without_a_match_that_is_damaged(rig):
    evening = await Evening.make(rig, ["unsaid"], [ANN, BEN, CAT])
    await evening.start(1)
    for player_id in (ANN, BEN, CAT):
        await evening.play(player_id, 2)
    damaged = (await evening.match_ids())[CAT]
    await rig.log.append(damaged, b"not an entry", (await rig.log.last(damaged)).sequence)
    evening.worker = await rig.worker()
    assert rows(await evening.look(), "in_round") == {ANN: [True], BEN: [True], CAT: [False]}
    ended = await evening.advance(240)
    assert ended["status"] == "finished"
    assert rows(ended, "points") == {ANN: [100], BEN: [100], CAT: [0]}
