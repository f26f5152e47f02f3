"""Tables that an earlier release filled come out as if this one had projected the log."""

import datetime as dt
import random
from importlib.resources import files

from tests.leaderboard.evenings import busy_evenings, played
from tests.leaderboard.histories import TODAY, busy_histories, deal, hiding, player, race, running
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


async def test_bots_that_were_rated_before_get_their_places(projected):
    bots = list(map(player, range(1700)))
    pairs = zip(bots[::2], bots[1::2], strict=True)
    await projected.feed(
        *(
            race(
                {a: 2, b: 1},
                changes={a: n * 3, b: -n * 3},
                bots={a, b},
                level=("easy", "hard")[n < 20],
            )
            for n, (a, b) in enumerate(pairs)
        ),
        race({player(5000): 2, player(5001): 1}, changes={player(5000): 9, player(5001): -9}),
        hiding(bots[0]),
    )
    wanted = await projected.dump()
    assert sum(".bot_rating." in place[1] for place in wanted["places"]) == len(bots) - 1
    assert min(place[3] for place in wanted["places"]) < 0

    async with projected.writer.acquire() as db, db.transaction():
        await db.execute("DROP TABLE notices; DROP INDEX open_tournaments")
        for table in ("places", "chunks"):
            await db.execute(f"DELETE FROM {table} WHERE board LIKE '%bot_rating%'")
        await db.execute((MIGRATION.parent / "0004_inbox_and_bot_ratings.sql").read_text("utf-8"))
    assert await projected.dump() == wanted
