"""The one error that the command line prints as a sentence, with no traceback."""


class LaunchError(Exception):
    """Something on this machine stops a command. The message says what to do about it."""
