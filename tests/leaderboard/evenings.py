"""Writes what the game service would for a tournament: its own entries, and its rounds' matches."""

from tests.leaderboard.histories import NOON_MS, History, player
from wordrace_shared.contracts import events
from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.ids import new_id, round_id

CLUB = "club0000001"
SECRET = "5ec7e7" * 10
PLAN = ev.RoundPlan("unsaid", "hard", 240)


class Evening:
    """Iterating gives every history so far, to feed or to append."""

    def __init__(self, players, *, rounds=1, club=CLUB, public=False, at_ms=NOON_MS, **terms):
        self.id, self.club, self.public, self.at_ms = new_id(), club, public, at_ms
        self.own, self.matches, self.round = History(f"0tour{self.id}", []), {}, 0
        terms |= {"tournament_id": self.id, "club_id": club, "public": public}
        self.then(ev.TournamentCreated(rounds=(PLAN,) * rounds, **terms))
        for who in players:
            self.then(ev.Entered(who))

    def __iter__(self):
        return iter([self.own, *self.matches.values()])

    def then(self, *happened):
        self.own.then(*happened, at_ms=self.at_ms)
        return self

    def start(self, scores):
        """Plays a round up to the moment before it ends. A score of None is no move."""
        self.round, self.scores = self.round + 1, scores
        deal = {"rules": 1, "words_hash": "", "seed": SECRET, "setup": {"deal": SECRET}}
        draw = ev.RoundDrawn(
            round=self.round, attempt=1, players=tuple(scores), starts_at_ms=self.at_ms, **deal
        )
        self.then(draw).then(ev.RoundStarted(self.round))
        terms = {"game": "unsaid", "mode": "challenge", "level": "hard", "pace": "live"}
        created = events.Created(capacity=1, clock_s=240, listed=True, **terms, **deal)
        entered = ev.RoundEntered(
            tournament_id=self.id, club_id=self.club, public=self.public, round=self.round
        )
        for who, score in scores.items():
            match = self.matches[self.round, who] = History(round_id(new_id()), [])
            match.then(created, entered, events.Joined(0, who), events.Scheduled(0, 1))
            match.then(events.Started()).then(ev.ClockCut(1))
            finished = events.Finished((), (events.SeatResult(0, score, 1),))
            match.then(events.Cancelled("too_few_moves") if score is None else finished)
        return self

    def close(self):
        scored = {who: score for who, score in self.scores.items() if score is not None}
        self.then(ev.RoundEnded(tuple(ev.RoundScore(*pair, 0, 0) for pair in scored.items())))
        for who in self.scores:
            score = [events.Scored(0, scored[who], ("echo",))] if who in scored else []
            self.matches[self.round, who].then(ev.RoundClosed(), *score)
        return self

    def void(self, number, who):
        self.matches[number, who].then(events.Cancelled("voided"))
        return self.then(ev.ScoreVoided(number, who))

    def ban(self, who, banned=True):
        return self.then(ev.Barred(who, banned, False, len(self.own.entries)))


def played(*rounds, **terms):
    """A finished tournament, from each round's scores by player."""
    evening = Evening(rounds[0], rounds=len(rounds), **terms)
    for scores in rounds:
        evening.start(scores).close()
    return evening.then(ev.TournamentEnded("played"))


def busy_evenings(rng):
    histories = []
    for number in range(6):
        players = [player(n) for n in rng.sample(range(6), 3)]
        rounds = [{who: rng.choice([None, 1, 2, 2]) for who in players} for _ in range(2)]
        terms = {"public": number % 2 == 0, "at_ms": NOON_MS + number}
        evening = played(*rounds, **terms) if number else Evening(players, **terms).start(rounds[0])
        if number % 3 == 1:
            evening.void(1, players[0]).ban(players[1]).ban(players[1], number == 1)
        histories += evening
    return histories
