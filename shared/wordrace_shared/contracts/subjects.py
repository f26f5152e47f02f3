"""Every NATS subject and stream. The permissions in `deploy/` follow this list.

| subject                    | published by | heard by                          |
| -------------------------- | ------------ | --------------------------------- |
| wr.cmd.any, wr.cmd.WORKER  | gateway      | game                              |
| wr.workers                 | game         | game, gateway                     |
| wr.view.TOPIC              | game         | gateway                           |
| wr.query                   | gateway      | leaderboard                       |
| wr.seen                    | game         | leaderboard                       |
| wr.board.GAME.MODE.LEVEL   | leaderboard  | gateway                           |
| wr.board.inbox.PLAYER      | leaderboard  | gateway                           |
| wr.board.clubs             | leaderboard  | gateway                           |
| wr.gateways.*              | gateway      | gateway                           |
| wr.inbox.SERVICE.>         | who replies  | that service                      |
| wr.log.PARTITION.KEY       | game         | stream WORDRACE_LOG_PARTITION     |
| wr.state.KEY               | game         | stream WORDRACE_STATE             |
| wr.due.MATCH               | game         | stream WORDRACE_DUE               |

Workers also send each other commands, to report the progress of a round. An inbox takes more than
replies: a gateway's gets changes in batches, and the leaderboard's gets digests and heartbeats.
The game service uses the JetStream API on every stream, and the leaderboard reads only the log's.
"""

from .ids import is_id

ANY_WORKER = "wr.cmd.any"
WORKERS = "wr.workers"
QUERY = "wr.query"
# The request is a key of the log, and the reply is how many of its entries have been projected.
SEEN = "wr.seen"
# What workers have stored, and the leaderboard service's heartbeats. They are in its inbox so that
# a cluster with an earlier release's permissions carries them.
DIGESTS = "wr.inbox.leaderboard.digests"
PROJECTORS = "wr.inbox.leaderboard.projectors"
# A JSON list of the clubs whose members' inboxes have changed.
CLUB_INBOXES = "wr.board.clubs"
ALL_DUE = "wr.due.*"
ALL_STATE = "wr.state.*"

STATE_STREAM = "WORDRACE_STATE"
DUE_STREAM = "WORDRACE_DUE"


def _checked(token: str) -> str:
    # NATS would take `*`, `>` or a dot here as part of the subject.
    if not is_id(token):
        raise ValueError("not an id")
    return token


def worker(worker_id: str) -> str:
    return f"wr.cmd.{_checked(worker_id)}"


def view(match_id: str) -> str:
    return f"wr.view.{_checked(match_id)}"


def tournament_view(tournament_id: str) -> str:
    """It carries `TournamentNews`. No match's id can make the same subject."""
    return f"wr.view.tournament-{_checked(tournament_id)}"


def club_view(club_id: str) -> str:
    """An empty message says that the club's agenda has changed."""
    return f"wr.view.club-{_checked(club_id)}"


def board(game: str, mode: str, level: str) -> str:
    """The names must have passed `check_game`. A rating board's mode is in `RATING_MODES`."""
    return f"wr.board.{game}.{mode}.{level}"


def player_inbox(player_id: str) -> str:
    """An empty message says that it may have changed."""
    return f"wr.board.inbox.{_checked(player_id)}"


def gateways(topic: str) -> str:
    return f"wr.gateways.{topic}"


def inbox(service: str) -> str:
    return f"wr.inbox.{service}"


def log_stream(partition: int) -> str:
    return f"WORDRACE_LOG_{partition}"


def log_partition(partition: int) -> str:
    return f"wr.log.{partition}.*"


def log(partition: int, key: str) -> str:
    return f"wr.log.{partition}.{_checked(key)}"


def state(key: str) -> str:
    return f"wr.state.{_checked(key)}"


def due(match_id: str) -> str:
    return f"wr.due.{_checked(match_id)}"
