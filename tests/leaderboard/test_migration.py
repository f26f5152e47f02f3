"""Tables that an earlier release filled come out as if this one had projected the log."""

import datetime as dt
import random
from importlib.resources import files

from tests.leaderboard.evenings import busy_evenings, played
from tests.leaderboard.histories import TODAY, busy_histories, deal, player, race, running
from wordrace_shared.contracts.events import Scored

MIGRATION = files("wordrace_leaderboard") / "migrations" / "0003_top_scores_and_dead_heats.sql"


async def test_top_scores_and_dead_heats_are_worked_out_from_the_stored_states(projected):
    ann, bob, cat = map(player, range(3))
    await projected.feed(
        *busy_histories(random.Random(1)),
        *busy_evenings(random.Random(2)),
        *played({ann: 7, bob: 7, cat: 7}, {ann: 2, bob: 2, cat: 1}).void(1, ann).ban(bob),
        *played({ann: 7, bob: 7, cat: 1}, public=True),
        race({ann: 4, bob: 4}, bots={bob}),
        running([ann, bob]).then(Scored(0, 99)),
        deal(ann, TODAY - dt.timedelta(days=99), 40, on_day=False),
        deal(cat, TODAY + dt.timedelta(days=1), 9).then(Scored(0, 6)),
    )
    await projected.writer.execute("INSERT INTO matches VALUES ('broken', '{', NULL, 0)")
    wanted = await projected.dump()
    topics = {topic for _, topic, name, _ in wanted["tallies"] if name == "shared_wins"}
    assert topics == {"unsaid.challenge.hard", "private:unsaid.challenge.hard"}
    assert len({topic for _, topic, _, _ in wanted["unranked"]}) == 3

    async with projected.writer.acquire() as db, db.transaction():
        await db.execute("DROP TABLE unranked; DELETE FROM tallies WHERE name = 'shared_wins'")
        await db.execute(MIGRATION.read_text("utf-8"))
    assert await projected.dump() == wanted


async def test_a_row_that_an_older_process_left_behind_is_written_over(projected):
    history = deal(player(5), TODAY, 10).then(Scored(0, 13))
    await projected.feed(history)
    left = await projected.writer.fetchrow("TABLE unranked")
    await projected.feed(history := history.then(Scored(0, 10)))
    await projected.writer.execute("INSERT INTO unranked VALUES ($1, $2, $3, $4)", *left)
    await projected.feed(history.then(Scored(0, 20)))
    assert await projected.writer.fetchval("SELECT array_agg(score) FROM unranked") == [20]
