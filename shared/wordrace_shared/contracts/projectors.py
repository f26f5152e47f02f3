"""What each process of the leaderboard service says of itself, on `subjects.PROJECTORS`."""

from msgspec import Struct

HEARTBEAT_S = 0.5


class Heartbeat(Struct, frozen=True):
    sender: str
    # The label of what it can read.
    formats: str
    # It can take a share of the partitions.
    able: bool
