"""Points and ranks. They are never stored, so a ban or a void changes everyone's at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .state import Round, Tournament


class Earned(NamedTuple):
    """One player's part in one round."""

    score: int | None = None
    points: int = 0
    place: int | None = None


class Row(NamedTuple):
    player_id: str
    rank: int
    points: int
    rounds_won: int
    rounds: tuple[Earned, ...]

    @property
    def won(self) -> bool:
        return self.rank == 1 and self.points > 0


def earnings(scores: Mapping[str, int]) -> dict[str, Earned]:
    """Of `n` players with a score, one who equals or beats `k` earns 100 k / n, rounded up."""
    ordered, n = sorted(scores.values()), len(scores)
    earned = {}
    for player_id, score in scores.items():
        k = bisect_right(ordered, score)
        earned[player_id] = Earned(score, -(-100 * k // n), n - k + 1)
    return earned


def shared_ranks(merits: Sequence[tuple[int, int]]) -> list[int]:
    """The rank of each, with the greatest first. Equals share one, as in 1, 2, 2, 4."""
    ordered = sorted((-first, -second) for first, second in merits)
    return [1 + bisect_left(ordered, (-first, -second)) for first, second in merits]


def table(player_ids: Iterable[str], rounds: Sequence[Mapping[str, int]]) -> list[Row]:
    """Best first, from each round's scores. Players who share a rank keep the order given."""
    earned, nothing = [earnings(scores) for scores in rounds], Earned()
    parts = {each: tuple(one.get(each, nothing) for one in earned) for each in player_ids}
    merits = [
        (sum(part.points for part in own), sum(part.place == 1 for part in own))
        for own in parts.values()
    ]
    rows = [
        Row(player_id, rank, *merit, own)
        for (player_id, own), merit, rank in zip(
            parts.items(), merits, shared_ranks(merits), strict=True
        )
    ]
    return sorted(rows, key=lambda row: row.rank)


def counts(state: Tournament, played: Round, player_id: str) -> bool:
    """Whether that player's match in that round has any part in the table."""
    entrant = state.entrants.get(player_id)
    return entrant is not None and entrant.listed and player_id not in played.voided


def counted_scores(state: Tournament, played: Round) -> dict[str, int]:
    scores = played.scores or ()
    return {each.player_id: each.score for each in scores if counts(state, played, each.player_id)}


def standings(state: Tournament) -> list[Row]:
    listed = [each for each, entrant in state.entrants.items() if entrant.listed]
    ended = [played for played in state.rounds if played.scores is not None]
    return table(listed, [counted_scores(state, played) for played in ended])
