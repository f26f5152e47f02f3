"""Play and watch Wordrace from Python. docs/bots.md is the manual."""

from wordrace_shared.wire.clubs import Club
from wordrace_shared.wire.inbox import Inbox, InboxItem
from wordrace_shared.wire.matches import Match, Seat
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Move, Play, Resign
from wordrace_shared.wire.tournaments import NewRound, Tournament

from .api import Client
from .errors import Refused, Unavailable, WordraceError
from .live import LiveMatch
from .live_tournament import LiveTournament

__all__ = [
    "Client",
    "Club",
    "Done",
    "Drop",
    "Hint",
    "Hold",
    "Inbox",
    "InboxItem",
    "LiveMatch",
    "LiveTournament",
    "Match",
    "Move",
    "NewRound",
    "Play",
    "Refused",
    "Resign",
    "Seat",
    "Tournament",
    "Unavailable",
    "WordraceError",
]
