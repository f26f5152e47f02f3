"""Each check of tournaments passes a true history, and fails one that has been spoilt."""

import asyncio
import copy
import random
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.faults import checks, evenings, table_checks, tournament_checks
from tests.faults.history import History
from tests.faults.tournament_log import abandoned_matches, player_of, tournaments_in
from tests.leaderboard.projections import caught_up
from tests.support.stack import Stack
from wordrace.client import Client, NewRound
from wordrace.local.blocking import blocking
from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.events import Created, Finished, Moved
from wordrace_shared.runtime.settings import load_settings


async def _play_one(stack):
    history, dice = History(clock=lambda: stack.now().timestamp()), random.Random(1)
    async with Client(stack.url) as ann, Client(stack.url) as bob, asyncio.timeout(60):
        await asyncio.gather(ann.register(), bob.register())
        club = await bob.join_club((await ann.create_club("Night Owls")).code)
        made = await ann.create_tournament(club.id, [NewRound("unsaid", "hard")])
        for client in (ann, bob):
            await client.join_tournament(made.id)
        async with ann.follow(made.id) as live, asyncio.TaskGroup() as tasks:
            await evenings.start(ann, made.id, 1, history)
            stack.advance(5)
            tasks.create_task(evenings.watch(live, history))
            for client in (ann, bob):
                tasks.create_task(evenings.take_part(client, made.id, history, dice))
            history.last_frames[made.id].append(await live.result())
        while not await caught_up(load_settings(stack.env)):
            await asyncio.sleep(0.05)
        season, record = await ann.season(club.id), await ann.tournament_record(made.id)
    history.clock = None
    log = dict(await checks.read_entries(stack.nats_url))
    key = next(key for key in log if checks.events_of(log[key], ev.TournamentCreated))
    matches = list(checks.matches_in(log))
    return SimpleNamespace(
        id=made.id, history=history, log=log, key=key, matches=matches, season=season, record=record
    )


@pytest.fixture(scope="module")
def played_once(shared_postgres):
    with Stack(postgres=shared_postgres) as stack:
        return blocking(_play_one(stack))


@pytest.fixture
def night(played_once):
    """One round of two players, to spoil. `key` is its tournament's key in the `log`."""
    played_once.history.endings.clear()  # Its clients can't be copied.
    return copy.deepcopy(played_once)


def found(night):
    return " ".join(tournament_checks.all_of_the_log(night.history, night.log))


def rewrite(night, key, kind, change):
    """`change` gives the events to put in place of each one of that kind."""

    def changed(events):
        return tuple(
            new for old in events for new in (change(old) if isinstance(old, kind) else [old])
        )

    night.log[key] = [replace(entry, events=changed(entry.events)) for entry in night.log[key]]


def twice(event):
    return [event, event]


def never(_):
    return []


def with_a_stranger(draw):
    return [replace(draw, players=(*draw.players, "stranger"))]


def a_point_more(ending):
    return [replace(ending, scores=[replace(each, score=each.score + 1) for each in ending.scores])]


def all_absent(ending):
    return [replace(ending, absent=[each.player_id for each in ending.scores])]


def test_a_true_history_passes_every_check(night):
    history, tournaments = night.history, tournaments_in(night.log)
    assert history.starts and history.acknowledged and history.seeds_seen
    assert found(night) == ""
    assert not list(checks.moves_are_logged_once(history, checks.matches_in(night.log)))
    assert not list(tournament_checks.bars_arrive(history, {}, tournaments))
    assert not list(table_checks.views_follow_the_log(history, tournaments))
    assert not list(table_checks.record_holds(night.record, tournaments[night.id]))
    assert season_found(night, night.season.entries) == ""


@pytest.mark.parametrize(
    ("kind", "change", "complaint"),
    [
        (ev.TournamentCreated, never, "is not in the log"),
        (ev.RoundStarted, twice, "started the rounds [1, 1]"),
        (ev.RoundDrawn, lambda draw: [replace(draw, seed="0" * 64)], "the log never started"),
        (ev.RoundDrawn, with_a_stranger, "with or without ['stranger']"),
        (ev.RoundEnded, never, "ended 0 times"),
        (ev.RoundEnded, twice, "ended 2 times"),
        (ev.RoundEnded, a_point_more, "and its matches have"),
        (ev.RoundEnded, all_absent, "who had moved"),
        (ev.TournamentEnded, never, "has 0 endings"),
        (ev.TournamentEnded, twice, "has 2 endings"),
        (ev.TournamentCreated, lambda e: [replace(e, rounds=e.rounds * 2)], "end in 1 rounds"),
    ],
)
def test_a_round_that_is_lost_doubled_or_misreported_is_found(night, kind, change, complaint):
    rewrite(night, night.key, kind, change)
    assert complaint in found(night)


def test_a_match_that_is_missing_doubled_or_of_another_round_is_found(night):
    rewrite(night, night.matches[0], ev.RoundEntered, lambda event: [replace(event, round=2)])
    assert "of another round" in found(night)
    night.log["1another"] = night.log[night.matches[1]]
    assert "not one each" in found(night)
    del night.log["1another"], night.log[night.matches[1]]
    assert "not one each" in found(night)


def test_a_seed_that_is_out_early_or_never_is_found(night):
    night.history.seeds_seen = dict.fromkeys(night.history.seeds_seen, 0)
    assert "a client saw the seed" in found(night)
    entries = night.log[night.matches[0]]
    entries[-1] = replace(entries[-1], at_ms=entries[0].at_ms)
    assert "had its seed out before" in found(night)
    entries.pop()
    assert "closed 0 times" in found(night)


def test_two_tournaments_at_once_are_found_only_within_one_club(night):
    night.log["twin"] = night.log[night.key]
    rewrite(night, "twin", ev.TournamentCreated, lambda e: [replace(e, tournament_id="twin")])
    assert "under way at once" in found(night)
    rewrite(night, "twin", ev.TournamentCreated, lambda e: [replace(e, club_id="another")])
    assert "under way at once" not in found(night)


def test_a_match_of_an_abandoned_draw_may_stay_open_but_never_be_played(night):
    night.log["1spare"] = night.log[night.matches[0]]
    rewrite(night, "1spare", Created, lambda event: [replace(event, seed="0" * 64)])
    assert "never started, and was" in found(night)
    rewrite(night, "1spare", Moved | Finished | ev.RoundClosed, never)
    assert list(abandoned_matches(night.log)) == ["1spare"]
    assert found(night) == ""


def test_a_ban_or_a_removal_that_never_reached_its_tournament_is_found(night):
    player_id = player_of(night.log[night.matches[0]])

    def bars_found(bans):
        tournaments = tournaments_in(night.log)
        return " ".join(tournament_checks.bars_arrive(night.history, bans, tournaments))

    assert "on the ban" in bars_found({player_id: True})
    night.history.removed.add(player_id)
    assert "on the removal" in bars_found({})
    rewrite(night, night.key, ev.RoundEnded, lambda e: [ev.Barred(player_id, True, True, 1), e])
    assert bars_found({player_id: True}) == ""
    assert "on the ban" in bars_found({player_id: False})


@pytest.mark.parametrize("field", ["rank", "points", "rounds_won"])
def test_a_table_that_breaks_the_rules_is_found_in_a_frame_and_in_the_record(night, field):
    tournaments = tournaments_in(night.log)
    for row in (night.history.views[night.id][-1].standings[0], night.record.standings[0]):
        setattr(row, field, getattr(row, field) + 1)
    assert "the rules give" in next(table_checks.views_follow_the_log(night.history, tournaments))
    said = " ".join(table_checks.record_holds(night.record, tournaments[night.id]))
    assert "doesn't verify" in said and "the rules give" in said


def test_a_socket_that_missed_the_end_is_found(night):
    night.history.last_frames[night.id] = night.history.views[night.id][:1]
    (said,) = table_checks.views_follow_the_log(night.history, tournaments_in(night.log))
    assert "ended on the status playing" in said


def season_found(night, entries):
    tournaments = tournaments_in(night.log)
    club_id, removed = tournaments[night.id].created.club_id, night.history.removed
    return " ".join(
        table_checks.season_follows_the_rules(entries, club_id, tournaments, removed, "now")
    )


def test_a_season_that_lacks_a_player_or_counts_one_twice_is_found(night):
    first, second = night.season.entries
    assert season_found(night, [first])
    assert season_found(night, [replace(first, points=2 * first.points), second])
    assert season_found(night, [replace(first, wins=first.wins + 1), second])
