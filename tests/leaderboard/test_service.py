"""The service as real processes, on a log that the tests write."""

import asyncio
import random

import asyncpg
import httpx
import pytest

from tests.leaderboard.evenings import busy_evenings
from tests.leaderboard.histories import History, busy_histories, hiding, player, race, running
from tests.leaderboard.projections import dump
from tests.leaderboard.rig import eventually, open_rig
from tests.support.stack import wait_until
from wordrace_leaderboard import database
from wordrace_leaderboard.rebuild import staging
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.contracts import events, subjects
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.queries import GetSkill
from wordrace_shared.postgres.migrations import is_current
from wordrace_shared.postgres.pool import open_pool
from wordrace_shared.runtime.settings import SettingsError
from wordrace_shared.wire.moves import Drop

ANN, BOB, CAT = map(player, range(3))


@pytest.fixture
async def rig(new_stack, request):
    options = getattr(request, "param", {})
    stack = new_stack(games=0, gateways=0, leaderboards=0, **options)
    async with open_rig(stack) as made:
        yield made


async def get(service, path):
    async with httpx.AsyncClient(trust_env=False) as client:
        return await client.get(f"http://127.0.0.1:{service.port}{path}")


async def becomes_unready(service):
    async def unready():
        return (await get(service, "/readyz")).status_code == 503

    await eventually(unready)


async def metric_becomes(service, name, value):
    async def reached():
        return f"wordrace_projection_{name} {value}.0\n" in (await get(service, "/metrics")).text

    await eventually(reached)


async def pause_in_mid_transaction(rig, service, histories):
    """Holding a table back stops the projector at a point where it has the writers' lock."""
    db = await asyncpg.connect(rig.stack.database_url)
    locks = "SELECT 1 FROM pg_locks WHERE relation = 'leaderboard.tallies'::regclass"
    while True:
        async with db.transaction():
            await db.execute("LOCK leaderboard.tallies")
            await rig.append(*histories)
            await eventually(lambda: db.fetchval(f"{locks} AND NOT granted"))
            service.pause()
        if await db.fetchval(f"{locks} AND granted"):
            break
        # Its wait for the table timed out just then, and that ended its transaction.
        service.resume()
        histories = [race({CAT: 1})]
    await db.close()


async def test_a_result_is_projected_and_announced_and_damage_stops_only_its_match(rig):
    (service,) = rig.serve(1)
    await rig.append(History("brokenmatch", [b"{"]), race({ANN: 2, BOB: 1}, level="easy"))
    await rig.board_becomes([(ANN, 2), (BOB, 1)], level="easy")
    assert wait_until(lambda: "brokenmatch" in service.log)

    heard = asyncio.Event()
    await rig.bus.subscribe(subjects.board("unsaid", "challenge", "hard"), lambda _: heard.set())
    await rig.append(race({CAT: 3}, moves=50))
    await asyncio.wait_for(heard.wait(), 60)
    assert await rig.board() == [(CAT, 3)]

    await rig.append(running([ANN]).then(events.Moved(0, Drop(n=0, column=1))))
    await rig.settle()
    await metric_becomes(service, "lag_entries", 0)
    with pytest.raises(Refusal, match="limit"):
        await rig.board(limit=0)
    with pytest.raises(Refusal, match="not valid"):
        await rig.ask({"type": "GetNothing"}, dict)
    service.stop()
    assert service.exit_code == 0


async def test_two_projectors_count_each_race_once_though_one_is_killed_and_one_paused(rig):
    first, second = rig.serve(2)
    histories = busy_histories(random.Random(1)) + busy_evenings(random.Random(1))
    await rig.append(*histories[:20])
    first.kill()
    await rig.append(*histories[20:40])
    await rig.settle()

    await pause_in_mid_transaction(rig, second, histories[40:])
    first.start()
    await rig.settle()
    assert "stalled" in first.log
    second.resume()
    first.kill()
    await rig.append(race({ANN: 9, BOB: 1}, changes={ANN: 5, BOB: -5}))
    await rig.settle()

    live = await dump(rig.stack.database_url)
    await rebuild(rig.settings)
    assert await dump(rig.stack.database_url) == live
    assert live["places"] and live["results"] and not live["damaged"]


async def test_a_rebuild_mends_the_tables_and_readers_never_see_less(rig):
    rig.serve(1)
    await rig.append(*(race({player(n): n}, changes={player(n): n}) for n in range(40)))
    await rig.append(hiding(player(39)))
    await rig.settle()
    db = await asyncpg.connect(rig.stack.database_url)
    await db.execute("UPDATE leaderboard.tallies SET amount = 7; CREATE SCHEMA leaderboard_next")

    await staging.claim(db)
    with pytest.raises(SettingsError, match="Another rebuild"):
        await rebuild(rig.settings)
    await db.execute("SELECT pg_advisory_unlock_all()")
    await db.close()

    rebuilding, seen, added = asyncio.create_task(rebuild(rig.settings)), 39, 0
    while not rebuilding.done():
        if added < 50:
            await rig.append(race({player(100 + added): 1}))
            added += 1
        board = await rig.board(limit=100)
        assert len(board) >= seen
        seen = len(board)
    assert await rebuilding >= 40 * 8 + 1
    await rig.append(race({ANN: 500}))
    await rig.settle()
    board = await rig.board(limit=100)
    assert (len(board), board[:2]) == (39 + added, [(ANN, 500), (player(38), 38)])
    assert (
        await rig.ask(GetSkill(player(5), "unsaid", "hard"), events.Skill)
    ).mu_milli == 1_505_000
    erased = [row for row in (await dump(rig.stack.database_url))["places"] if player(39) in row]
    assert erased == []


async def test_a_rewound_or_replaced_log_stops_projection_until_the_loss_is_accepted(rig):
    (service,) = rig.serve(1)
    await rig.append(race({ANN: 1}, key="firstmatch"))
    await rig.board_becomes([(ANN, 1)])

    # The new log is longer than the old, so its sequences alone give nothing away.
    await rig.replace_log()
    await rig.append(race({BOB: 2}, key="firstmatch", moves=9), race({CAT: 1}))
    await metric_becomes(service, "halted", 1)
    await becomes_unready(service)
    assert "wordrace restore" in service.log
    assert (await dump(rig.stack.database_url))["damaged"] == []
    await rebuild(rig.settings, accept_loss=True)
    await rig.append(race({ANN: 3}))
    await rig.board_becomes([(ANN, 3), (BOB, 2), (CAT, 1)])
    service.wait_ready()

    service.kill()
    complaints = service.log.count("projection_halted")
    await rig.replace_log()
    service.start()
    wait_until(lambda: service.log.count("projection_halted") > complaints)
    assert await rebuild(rig.settings, accept_loss=True) == 0
    await rig.board_becomes([])


@pytest.mark.parametrize("rig", [{"own_postgres": True}], indirect=True)
async def test_it_rides_out_restarts_of_postgresql_and_nats(rig):
    (service,) = rig.serve(1)
    pid = service.pid
    await rig.append(race({ANN: 1}))
    await rig.board_becomes([(ANN, 1)])

    rig.stack.postgres.pause()
    with pytest.raises(Refusal, match="database") as refused:
        await rig.board()
    assert refused.value.status == 503
    rig.stack.postgres.kill()
    await rig.append(race({BOB: 2}))
    with pytest.raises(Refusal, match="database"):
        await rig.board()
    await becomes_unready(service)
    await metric_becomes(service, "lag_entries", 5)
    text = (await get(service, "/metrics")).text
    assert float(text.partition("\nwordrace_projection_lag_seconds ")[2].split()[0]) > 0
    rig.stack.postgres.start()
    await rig.board_becomes([(BOB, 2), (ANN, 1)])
    await metric_becomes(service, "lag_seconds", 0)

    rig.stack.nats.kill()
    await becomes_unready(service)
    rig.stack.nats.start()
    await rig.board_becomes([(BOB, 2), (ANN, 1)])
    await rig.append(race({CAT: 3}))
    await rig.board_becomes([(CAT, 3), (BOB, 2), (ANN, 1)])
    service.wait_ready()
    assert service.pid == pid


async def test_a_rebuild_needs_nothing_of_the_old_tables_but_refuses_a_later_releases(rig):
    url = rig.stack.database_url
    await rig.append(race({ANN: 1}))
    await rebuild(rig.settings)
    before = await dump(url)
    async with await open_pool(url, schema="leaderboard") as db:
        for harm in ("DROP SCHEMA leaderboard CASCADE", "DROP TABLE cursors, alembic_version"):
            await db.execute(harm)
            await rebuild(rig.settings)
            assert await dump(url) == before
            assert await is_current(url, database.MIGRATIONS, database.SCHEMA)
        await db.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SettingsError, match="later release"):
        await rebuild(rig.settings)
