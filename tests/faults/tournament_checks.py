"""What must hold of the tournaments in the log. Each check yields a sentence for each violation."""

import itertools
import math
from collections import defaultdict

from tests.faults.checks import events_of, results_of
from tests.faults.tournament_log import abandoned_matches, player_of, roll, tournaments_in
from wordrace_game.match.state import commitment_to
from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.events import Moved


def all_of_the_log(history, entries_by_key):
    tournaments = tournaments_in(entries_by_key)
    yield from rounds_start_once(history, tournaments)
    yield from tournaments_end(history, tournaments)
    yield from rounds_have_their_players(tournaments)
    yield from rounds_end_with_their_scores(tournaments)
    yield from seeds_wait_for_the_round(history, tournaments)
    yield from clubs_play_one_at_a_time(tournaments)
    yield from abandoned_draws_are_not_played(history, abandoned_matches(entries_by_key))


def _rounds(tournaments):
    for tournament_id, logged in tournaments.items():
        for played in logged.rounds:
            yield f"{tournament_id}, round {played.draw.round}", logged, played


def rounds_start_once(history, tournaments):
    started = set()
    for tournament_id, logged in tournaments.items():
        numbers = [event.round for event in events_of(logged.entries, ev.RoundStarted)]
        if numbers != list(range(1, len(numbers) + 1)):
            yield f"{tournament_id} started the rounds {numbers}"
        for played in logged.rounds:
            started.add((tournament_id, played.draw.round, commitment_to(played.draw.seed)))
    shown = {
        (seen.id, number, each.commitment)
        for views in history.views.values()
        for seen in views
        for number, each in enumerate(seen.rounds[: seen.round], 1)
    }
    for tournament_id, number, _ in (history.starts | shown) - started:
        yield f"{tournament_id}: a client was told of a round {number} that the log never started"


def tournaments_end(history, tournaments):
    for tournament_id in history.views.keys() - tournaments.keys():
        yield f"{tournament_id} was made, and is not in the log"
    for tournament_id, logged in tournaments.items():
        created, endings = logged.created, events_of(logged.entries, ev.TournamentEnded)
        # A host can't stop a repeat that they never heard of, so its next is always to come.
        unheard_of = created.series and created.series.id not in history.views
        if unheard_of and created.starts_at_ms > history.clock() * 1000:
            continue
        if len(endings) != 1:
            yield f"{tournament_id} has {len(endings)} endings"
        elif endings[0].reason == "played" and len(logged.rounds) != len(created.rounds):
            yield f"{tournament_id} was played to its end in {len(logged.rounds)} rounds"


def rounds_have_their_players(tournaments):
    for name, logged, played in _rounds(tournaments):
        draw, events = played.draw, events_of(logged.entries)
        _, due = roll(events[: events.index(draw)])
        # A round that is drawn again keeps its players if too few others are left.
        if set(draw.players) != due and (len(due) >= 2 or draw.attempt == 1):
            yield f"{name} was drawn with or without {sorted(due ^ set(draw.players))}"
        seated = sorted(map(player_of, played.matches.values()))
        if seated != sorted(draw.players):
            yield f"{name} has matches for {seated}, and not one each for {sorted(draw.players)}"
        for match_id, entries in played.matches.items():
            (entered,) = events_of(entries, ev.RoundEntered)
            if (entered.tournament_id, entered.round) != (logged.created.tournament_id, draw.round):
                yield f"{name} shares its seed with {match_id}, which is of another round"


def rounds_end_with_their_scores(tournaments):
    for name, _, played in _rounds(tournaments):
        if len(played.endings) != 1:
            yield f"{name} ended {len(played.endings)} times"
            continue
        (ending,) = played.endings
        scores = sorted((each.player_id, each.score) for each in ending.scores)
        if scores != sorted(played.scores.items()):
            yield f"{name} has the scores {scores}, and its matches have {played.scores}"
        for entries in played.matches.values():
            if player_of(entries) in ending.absent and events_of(entries, Moved):
                yield f"{name} left out {player_of(entries)}, who had moved"


def seeds_wait_for_the_round(history, tournaments):
    """The matches are in several partitions, so only the one clock that all share orders them."""
    for name, _, played in _rounds(tournaments):
        matches = played.matches.values()
        ends_ms = [
            min((entry.at_ms for entry in entries if results_of([entry])), default=math.inf)
            for entries in matches
        ]
        last_ms = max(ends_ms, default=0)
        for match_id, entries in played.matches.items():
            closed_ms = [entry.at_ms for entry in entries if events_of([entry], ev.RoundClosed)]
            if len(closed_ms) != 1:
                yield f"{name}: {match_id} was closed {len(closed_ms)} times"
            elif closed_ms[0] < last_ms:
                yield f"{name}: {match_id} had its seed out before the last match was over"
        if history.seeds_seen.get(played.draw.seed, math.inf) < last_ms:
            yield f"{name}: a client saw the seed before the last match was over"


def clubs_play_one_at_a_time(tournaments):
    spans = defaultdict(list)
    for tournament_id, logged in tournaments.items():
        if logged.rounds:
            began_ms = min(logged.times_of(ev.RoundStarted))
            ended_ms = min(logged.times_of(ev.TournamentEnded), default=math.inf)
            spans[logged.created.club_id].append((began_ms, ended_ms, tournament_id))
    for club in spans.values():
        for (_, ended_ms, first), (began_ms, _, second) in itertools.pairwise(sorted(club)):
            if began_ms < ended_ms:
                yield f"{first} and {second} were under way at once in one club"


def abandoned_draws_are_not_played(history, abandoned):
    shown = {seen.match_id for views in history.views.values() for seen in views}
    for match_id, entries in abandoned.items():
        if match_id in shown or events_of(entries, Moved | ev.RoundClosed):
            yield f"{match_id} is of a round that never started, and was shown, played or closed"


def bars_arrive(history, bans, tournaments):
    """`bans` says by player whether the database has them banned."""
    for tournament_id, logged in tournaments.items():
        last, in_time, over = {}, set(), False
        for event in events_of(logged.entries):
            over |= isinstance(event, ev.TournamentEnded)
            if isinstance(event, ev.Barred):
                last[event.player_id] = event
                in_time |= set() if over else {event.player_id}
        for player_id in {event.player_id for event in events_of(logged.entries, ev.Entered)}:
            bar, removed = last.get(player_id), player_id in history.removed
            if bool(bar and bar.banned) != bans.get(player_id, False):
                yield f"{tournament_id} and the database differ on the ban of {player_id}"
            # A removal that arrives after the end leaves the table as it stands.
            if (removed and not bar) or (bar and bar.removed != (removed and player_id in in_time)):
                yield f"{tournament_id} and its host differ on the removal of {player_id}"
