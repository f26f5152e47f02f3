"""Commands that overwrite each other keep their order, even if none of them has expired."""

import pytest

from tests.game.rig import ANN, BEN
from wordrace_game.store.expiry import Expired, Expiry, current_expiry
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts.events import Moved, PlayerHidden, decode_entry
from wordrace_shared.contracts.ratings import NEW_SKILL
from wordrace_shared.wire.moves import Drop

T = 1_000_000


def seek(actor, issued_at_ms, level="easy"):
    return cmd.Seek(actor, "unsaid", level, NEW_SKILL, issued_at_ms=issued_at_ms)


@pytest.mark.parametrize(
    ("served", "late"), [([T], T), ([T + 1], T), ([T, T + 1], T + 1), ([T, T + 2], T + 1)]
)
async def test_a_late_seek_does_not_undo_a_withdrawal(rig, served, late):
    awake, paused = await rig.worker(), await rig.worker()
    for issued_at_ms in served:
        waiting = await awake.ask(seek(ANN, issued_at_ms))
    await awake.ask(cmd.Withdraw(waiting["id"], ANN.id))
    answer = await paused.ask(seek(ANN, late))
    assert (answer["id"], answer["status"]) == (waiting["id"], "cancelled")
    assert (await paused.ask(seek(BEN, T + 5)))["status"] == "waiting"
    assert (await paused.ask(seek(ANN, T + 6)))["status"] == "countdown"


async def test_a_late_seek_does_not_replace_a_later_one_at_another_level(rig):
    worker = await rig.worker()
    hard = await worker.ask(seek(ANN, T + 1, "hard"))
    assert await worker.ask(seek(ANN, T, "easy")) == hard


async def test_a_clock_that_was_set_back_locks_nobody_out_of_quick_match(rig):
    worker = await rig.worker()
    waiting = await worker.ask(seek(ANN, T))
    await worker.ask(cmd.Withdraw(waiting["id"], ANN.id))
    assert (await worker.ask(seek(ANN, T - 60_000)))["status"] == "waiting"


@pytest.mark.parametrize(("here", "status"), [(False, "waiting"), (True, "countdown")])
async def test_the_later_word_on_whether_a_player_is_there_stands(rig, here, status):
    worker = await rig.worker()
    waiting = await worker.ask(seek(ANN, T))
    await worker.ask(cmd.Presence(waiting["id"], here, issued_at_ms=T + 2))
    await worker.ask(cmd.Presence(waiting["id"], not here, issued_at_ms=T + 1))
    assert (await worker.ask(seek(BEN, T + 3)))["status"] == status


async def test_a_ban_that_arrives_after_its_own_lifting_changes_nothing(rig):
    worker = await rig.worker()
    assert await worker.ask(cmd.HidePlayer(ANN.id, False, after=0)) is None
    assert await worker.ask(cmd.HidePlayer(ANN.id, True, after=0)) == 1
    assert (await rig.log.info(0)).state.messages == 1
    assert await worker.ask(cmd.HidePlayer(ANN.id, True, after=1)) is None
    assert decode_entry((await rig.log.at(0, 2)).data).events == (PlayerHidden(ANN.id, True),)


async def test_a_command_that_expires_while_it_is_served_stores_nothing(rig):
    worker = await rig.worker()
    match = await rig.race(worker)
    current_expiry.set(Expiry(1))
    for command in (cmd.MakeMove(match["id"], ANN.id, Drop(0, 0)), seek(ANN, T)):
        with pytest.raises(Expired):
            await worker.ask(command)
    assert await rig.events(match["id"], Moved) == []
