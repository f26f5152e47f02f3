"""What a move must not do, since every move would pay for it."""

import asyncio
from functools import partial

import pytest

from tests.game.rig import ANN
from tests.gateway.clients import until
from wordrace_game.rules.unsaid import position
from wordrace_game.store.job import Job
from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts import subjects
from wordrace_shared.nats import streams
from wordrace_shared.wire.moves import Drop


def count_calls(monkeypatch, holder, name):
    calls, real = [], getattr(holder, name)

    def counting(*arguments, **options):
        calls.append(arguments)
        return real(*arguments, **options)

    monkeypatch.setattr(holder, name, counting)
    return calls


async def test_a_move_on_a_cached_match_waits_for_nothing_but_the_logs_ack(rig, monkeypatch):
    worker, ended = await rig.worker(), asyncio.Queue()
    match, waits = await rig.race(worker), count_calls(monkeypatch, Job, "_wait")
    tasks = asyncio.all_tasks()
    for n in range(3):
        move = cmd.MakeMove(match["id"], ANN.id, {"type": "drop", "n": n, "column": n})
        assert worker.handlers.serve(move, "", ended.put_nowait) is None
    assert asyncio.all_tasks() == tasks
    assert [(await ended.get())["seats"][0]["moves"] for _ in range(3)] == [1, 2, 3]
    assert waits == []


@pytest.mark.parametrize("mode", ["daily", "endless"])
async def test_a_drop_that_might_earn_the_prize_runs_the_rules_once(rig, monkeypatch, mode):
    worker = await rig.worker()
    match, drops = await worker.create(ANN, mode=mode), count_calls(monkeypatch, position, "drop")
    await worker.move(match, ANN, Drop(0, 3))
    assert len(drops) == 1


async def test_a_log_from_before_compression_follows_the_setting(
    rig,
):
    await streams.api(rig.bus, f"STREAM.DELETE.{subjects.log_stream(0)}", None, dict)
    names = (subjects.log_stream(0), subjects.log_partition(0))
    await streams.create(rig.bus, *names, 1, metadata={"partitions": "1"})
    await rig.log.append("somematch", b"kept", 0)
    assert (await rig.log.info(0)).config["compression"] == "none"

    async def becomes(wanted):
        return (await rig.log.info(0)).config["compression"] == wanted

    by_default = "s2" if rig.bus.server_version < (2, 11) else "none"
    for setting, wanted in (("on", "s2"), ("off", "none"), ("auto", by_default)):
        async with rig.service(log_compression=setting):
            await until(partial(becomes, wanted))
    assert (await rig.log.last("somematch")).data == b"kept"
