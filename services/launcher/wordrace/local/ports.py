"""Ports that no other program will be handed."""

import errno
import socket
import sys
from contextlib import ExitStack

from wordrace.errors import LaunchError

LOOPBACK = "127.0.0.1"


def reserve_port(held: ExitStack, host: str = LOOPBACK, port: int = 0) -> int:
    """`port`, or any free one. It stays ours until `held` closes, even while its server restarts.

    Linux never picks a bound port for anyone else, yet lets a server with SO_REUSEADDR listen
    beside a socket that is only bound. Other systems don't, so there the port is let go at once.
    """
    try:
        holder = held.enter_context(
            socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        )
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind((host, port))
    except (OSError, TypeError) as error:  # TypeError is for a name that can't be encoded.
        raise LaunchError(_why(error, host, port)) from None
    port = int(holder.getsockname()[1])
    if sys.platform != "linux":
        holder.close()
    return port


def _why(error: Exception, host: str, port: int) -> str:
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return (
                f"Port {port} is already in use on {host}. "
                "Stop the program that has it, or choose another with --port."
            )
        case errno.EACCES:
            return f"This user may not listen on port {port}. Choose one above 1023 with --port."
    return f"Can't listen on {host}: {error}. Give --host one of this machine's addresses."
