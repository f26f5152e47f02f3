"""Loopback ports that no other program will be handed."""

import socket
import sys
from contextlib import ExitStack

LOOPBACK = "127.0.0.1"


def reserve_port(held: ExitStack) -> int:
    """A free port, which stays ours until `held` closes, even while its server restarts.

    Linux never picks a bound port for anyone else, yet lets a server with SO_REUSEADDR listen
    beside a socket that is only bound. Other systems don't, so there the port is let go at once.
    """
    holder = held.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((LOOPBACK, 0))
    port: int = holder.getsockname()[1]
    if sys.platform != "linux":
        holder.close()
    return port
