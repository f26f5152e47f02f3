"""`wordrace admin`: what a host does to players, matches and clubs of a running service."""

from .command import add_commands, run

__all__ = ["add_commands", "run"]
