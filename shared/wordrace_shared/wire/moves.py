"""What a player sends. `n` is the number of moves that the seat has made so far.

Each game defines its own moves in its own module. This one gathers them for clients.
"""

from .common_moves import Hint, MoveNumber, Resign
from .suit_spell import CardIndex, Done, Play
from .unsaid import Drop, Hold

Move = Drop | Hold | Hint | Play | Done | Resign

__all__ = ["CardIndex", "Done", "Drop", "Hint", "Hold", "Move", "MoveNumber", "Play", "Resign"]
