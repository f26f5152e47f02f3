import random

import pytest
from structlog.testing import capture_logs

from tests.leaderboard.evenings import busy_evenings
from tests.leaderboard.histories import (
    NOON_MS,
    TODAY,
    History,
    busy_histories,
    player,
    race,
    running,
)
from wordrace_leaderboard.ingest import cursors
from wordrace_shared.contracts import events
from wordrace_shared.contracts.queries import CountOpenMatches, GetLiveMatches

ANN, BOB, CAT = map(player, range(3))


async def test_the_rows_depend_on_no_order_between_subjects_and_on_no_redelivery(projected):
    rng = random.Random(7)
    histories = busy_histories(rng) + busy_evenings(rng)
    await projected.feed(*histories)
    expected = await projected.dump()
    assert expected["places"] and expected["results"] and not expected["damaged"]
    for _ in range(3):
        await projected.clear()
        turns = [key for key, entries in histories for _ in entries]
        rng.shuffle(turns)
        sources = {key: iter(entries) for key, entries in histories}
        whole = projected.span([(key, next(sources[key])) for key in turns])
        done = 0
        while done < len(turns):
            after, end = rng.randint(0, done), min(done + rng.randint(-5, 40), len(turns))
            items = [item for item in whole.items if after < item.sequence <= end]
            span = cursors.Span(after, items, cursors.Cursor(end))
            await cursors.commit(projected.writer, {0: span})
            done = max(done, end)
        assert await projected.dump() == expected


async def test_a_batch_that_would_leave_a_gap_is_refused(projected):
    projected.sequence = 1
    with pytest.raises(cursors.CursorsMovedBack):
        await projected.feed(race({ANN: 1}))
    assert await projected.board() == []


async def test_only_a_board_that_changed_is_announced(projected):
    assert len((await projected.feed(race({ANN: 5}))).changed_boards) == 3
    assert not (await projected.feed(race({ANN: 4}), running([BOB]))).changed_boards


def entry(*happened, number=4, at_ms=NOON_MS):
    return events.encode_entry(events.Entry(1, number, at_ms, happened))


DAMAGE = {
    "cut off": entry(events.Started())[:-5],
    "not text": b"\xff\x00",
    "a later version": entry(events.Started()).replace(b'"v":1', b'"v":99'),
    "an unknown event": entry(events.Started()).replace(b"started", b"\\u0000new"),
    "an empty seat": entry(events.Ranked(0, 9, NOON_MS, TODAY), events.Scored(5, 1)),
    "a huge score": entry(events.Ranked(0, 2**63, NOON_MS, TODAY)),
    "a negative time": entry(events.Ranked(0, 1, -1, TODAY)),
    "a NUL in a tag": entry(events.Scored(0, 1, ("\0",))),
    "a NUL in an id": entry(events.Joined(2, "player\0\0\0")),
    "a player seated twice": entry(events.Joined(2, ANN)),
    "a repeat": entry(events.Started(), number=3),
}


@pytest.mark.parametrize("data", DAMAGE.values(), ids=DAMAGE)
async def test_a_damaged_entry_stops_its_match_loudly_and_no_other(projected, data):
    broken = running([ANN, BOB], listed=True)
    broken.entries.append(data)
    with capture_logs() as logs:
        await projected.feed(broken, race({CAT: 1}))
        await projected.feed(broken.then(events.Ranked(1, 9, NOON_MS, TODAY)))
    assert [(line["log_level"], line["match_id"]) for line in logs] == [("error", broken.key)]
    assert await projected.board() == [(1, CAT, 1)]
    assert (await projected.ask(GetLiveMatches())).matches == []
    assert await projected.ask(CountOpenMatches(ANN, 9)) == 0


async def test_a_match_of_an_unknown_game_or_with_no_beginning_is_damaged(projected):
    histories = race({ANN: 1}, game="chess"), History("headless1", []).then(events.Started())
    outcome = await projected.feed(*histories)
    assert [damage.key for damage in outcome.damage] == [history.key for history in histories]


async def test_damage_on_a_players_subject_does_not_stop_their_erasure(projected):
    await projected.feed(race({ANN: 1}), History(ANN, [b"?"]).then(events.PlayerHidden(ANN, True)))
    assert await projected.board() == []
