"""Holds every table that a client was shown against the rules in docs/clubs.md.

The points are worked out here from the scores of the matches, with none of the product's code.
"""

import asyncio
import math
from collections import Counter
from fractions import Fraction

from tests.faults.checks import events_of
from tests.faults.tournament_log import roll
from wordrace.client import WordraceError
from wordrace_game.verify import Disproved, verify
from wordrace_shared.contracts import tournament_events as ev

AT_ONCE = 4


def _rank(merits, player_id):
    return 1 + sum(other > merits[player_id] for other in merits.values())


def standings(logged, version=None):
    """By player: rank, points, rounds won, and each round's score and points."""
    events = events_of(logged.entries[:version])
    listed, _ = roll(events)
    parts, won = {player_id: [] for player_id in listed}, Counter()
    for played in logged.rounds[: sum(isinstance(event, ev.RoundEnded) for event in events)]:
        scores = {each: score for each, score in played.scores.items() if each in listed}
        for player_id in listed:
            score, points = scores.get(player_id), 0
            if score is not None:
                no_better = sum(other <= score for other in scores.values())
                points = math.ceil(Fraction(100 * no_better, len(scores)))
                won[player_id] += score == max(scores.values())
            parts[player_id].append((score, points))
    merits = {each: (sum(points for _, points in parts[each]), won[each]) for each in listed}
    return {each: (_rank(merits, each), *merits[each], parts[each]) for each in listed}


def _shown(rows):
    return {
        row.player.id: (
            row.rank,
            row.points,
            row.rounds_won,
            [(part.score, part.points) for part in row.rounds],
        )
        for row in rows
    }


def table_follows_the_rules(rows, logged, version, source):
    ours, theirs = _shown(rows), standings(logged, version)
    name = f"{logged.created.tournament_id}: {source}"
    for player_id in sorted(ours.keys() | theirs.keys()):
        if (shown := ours.get(player_id)) != (due := theirs.get(player_id)):
            yield f"{name} gives {player_id} {shown}, and the rules give {due}"
    ranks = [row.rank for row in rows]
    if ranks != sorted(ranks) or len(rows) != len(ours):
        yield f"{name} has its rows out of order, or one twice"


def views_follow_the_log(history, tournaments):
    """A ban can change a table after its end, so each is judged by the log up to its version."""
    for tournament_id, logged in tournaments.items():
        for seen in history.views.get(tournament_id, ()):
            source = f"version {seen.version}"
            if seen.version > len(logged.entries):
                yield f"{tournament_id}: a client saw {source}, which the log lacks"
            yield from table_follows_the_rules(seen.standings, logged, seen.version, source)
        for seen in history.last_frames.get(tournament_id, ()):
            if seen.status != ("finished" if logged.rounds else "cancelled"):
                yield f"{tournament_id}: a socket ended on the status {seen.status}"


def record_holds(record, logged):
    try:
        verify(record)
    except Disproved as error:
        yield f"{record.id}: its record doesn't verify: {error}"
    if [each.seed for each in record.rounds] != [each.draw.seed for each in logged.rounds]:
        yield f"{record.id}: its record has other rounds than the log"
    yield from table_follows_the_rules(record.standings, logged, None, "the record")


async def check_tournaments(history, tournaments):
    history.violations += views_follow_the_log(history, tournaments)
    few_at_once = asyncio.Semaphore(AT_ONCE)

    async def check(tournament_id, logged):
        host = history.clubs[logged.created.club_id]
        async with few_at_once:
            try:
                rows = (await host.tournament(tournament_id)).standings
                history.violations += table_follows_the_rules(rows, logged, None, "the API")
                if logged.rounds:
                    record = await host.tournament_record(tournament_id)
                    # The cluster's proxies run on this loop, and a replay would hold them up.
                    found = await asyncio.to_thread(list, record_holds(record, logged))
                    history.violations += found
            except WordraceError as error:
                history.violations.append(f"{tournament_id} can't be read: {error}")

    await asyncio.gather(*(check(*each) for each in tournaments.items()))


def season_follows_the_rules(entries, club_id, tournaments, removed, when):
    merits = {}
    for logged in tournaments.values():
        if logged.created.club_id == club_id and logged.rounds:
            for player_id, (rank, points, *_) in standings(logged).items():
                if player_id not in removed:
                    total, wins = merits.get(player_id, (0, 0))
                    merits[player_id] = (total + points, wins + (rank == 1 and points > 0))
    due = sorted((_rank(merits, each), each, *merits[each]) for each in merits)
    shown = sorted((entry.rank, entry.player.id, entry.points, entry.wins) for entry in entries)
    if shown != due:
        yield f"{club_id}: the season {when} is {shown}, and the rules give {due}"


async def check_seasons(history, tournaments, when):
    for club_id, host in history.clubs.items():
        entries = (await host.season(club_id)).entries
        history.violations += season_follows_the_rules(
            entries, club_id, tournaments, history.removed, when
        )
