"""Play and watch Wordrace from Python. docs/bots.md is the manual."""

from wordrace_shared.wire.matches import Match, Seat
from wordrace_shared.wire.moves import Done, Drop, Hint, Hold, Move, Play, Resign

from .api import Client
from .errors import Refused, Unavailable, WordraceError
from .live import LiveMatch

__all__ = [
    "Client",
    "Done",
    "Drop",
    "Hint",
    "Hold",
    "LiveMatch",
    "Match",
    "Move",
    "Play",
    "Refused",
    "Resign",
    "Seat",
    "Unavailable",
    "WordraceError",
]
