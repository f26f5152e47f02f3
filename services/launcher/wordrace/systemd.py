"""Lets `systemctl start` wait until a race can be played, and fail if `serve` refuses to start."""

import os
import socket


def say_ready() -> None:
    """Does nothing unless systemd is waiting to hear it."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            # A leading @ stands for the zero byte that begins an abstract socket's name.
            manager.sendto(b"READY=1", "\0" + address[1:] if address[0] == "@" else address)
