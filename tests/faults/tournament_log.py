"""Tournaments as the log has them. None of the product's folds is used, so none is trusted."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tests.faults.checks import events_of, matches_in
from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.events import Created, Finished, Joined


@dataclass
class Round:
    """One that was started. `matches` has the entries of each match on its seed, by id."""

    draw: ev.RoundDrawn
    matches: dict
    endings: list

    @property
    def scores(self):
        """By player, as their matches ended."""
        return {
            player_of(entries): result.score
            for entries in self.matches.values()
            for finished in events_of(entries, Finished)
            for result in finished.results
            if result.score is not None
        }


@dataclass
class Logged:
    created: ev.TournamentCreated
    entries: list
    rounds: list[Round]

    def times_of(self, kind):
        return [entry.at_ms for entry in self.entries if events_of([entry], kind)]


def player_of(entries):
    return events_of(entries, Joined)[0].player_id


def _round_matches(entries_by_key):
    by_seed = defaultdict(dict)
    for key, entries in matches_in(entries_by_key).items():
        if events_of(entries, ev.RoundEntered):
            by_seed[events_of(entries, Created)[0].seed][key] = entries
    return by_seed


def tournaments_in(entries_by_key):
    """By id."""
    by_seed, found = _round_matches(entries_by_key), {}
    for entries in entries_by_key.values():
        for created in events_of(entries[:1], ev.TournamentCreated):
            rounds, draw = [], None
            for event in events_of(entries):
                if isinstance(event, ev.RoundDrawn):
                    draw = event
                elif isinstance(event, ev.RoundStarted):
                    rounds.append(Round(draw, by_seed[draw.seed], []))
                elif isinstance(event, ev.RoundEnded):
                    rounds[-1].endings.append(event)
            found[created.tournament_id] = Logged(created, entries, rounds)
    return found


def abandoned_matches(entries_by_key):
    """By id, the entries of each round's match whose draw was never started."""
    tournaments = tournaments_in(entries_by_key).values()
    started = {played.draw.seed for each in tournaments for played in each.rounds}
    return {
        key: entries
        for seed, matches in _round_matches(entries_by_key).items()
        if seed not in started
        for key, entries in matches.items()
    }


def roll(events):
    """After these events: who is in the table, and which of them are to play the next round."""
    entered, barred, away, seated, drawn = set(), set(), set(), set(), ()
    for event in events:
        match event:
            case ev.Entered(player_id):
                entered.add(player_id)
                barred.discard(player_id)
                away.discard(player_id)
            case ev.Barred(player_id, banned, removed):
                (barred.add if banned or removed else barred.discard)(player_id)
            case ev.Left(player_id):
                away.add(player_id)
            case ev.RoundDrawn():
                drawn = event.players
            case ev.RoundStarted():
                seated.update(drawn)
            case ev.RoundEnded(_, absent):
                away.update(absent)
    return entered - barred - (away - seated), entered - barred - away


def tally(tournaments):
    """What the run got round to, so that a reader can see what its checks had to go on."""
    counts = Counter(tournaments=len(tournaments))
    for logged in tournaments.values():
        counts["rounds"] += len(logged.rounds)
        counts["draws abandoned"] += len(logged.times_of(ev.RoundDrawn)) - len(logged.rounds)
        begun, banned = False, set()
        for event in events_of(logged.entries):
            match event:
                case ev.RoundStarted():
                    begun = True
                case ev.Entered() if begun:
                    counts["late joins"] += 1
                case ev.DrawDropped():
                    counts["draws that lost the club's turn"] += 1
                case ev.RoundCut():
                    counts["cuts"] += 1
                case ev.RoundEnded(_, absent):
                    counts["players left out"] += len(absent)
                case ev.Barred(removed=True):
                    counts["removals"] += 1
                case ev.Barred(player_id, True) if player_id not in banned:
                    banned.add(player_id)
                    counts["bans"] += 1
                case ev.Barred(player_id, False) if player_id in banned:
                    counts["bans lifted"] += 1
                case ev.TournamentEnded(reason):
                    counts[f"tournaments ended as {reason}"] += 1
    return counts
