"""Keeps Python's garbage collector out of the way of moves."""

import gc

# What a move makes is freed within milliseconds, and a young collection would only find it in use.
_YOUNG_OBJECTS = 10_000
_MIDDLE_EVERY = 5
# A full collection walks every connection and match while moves wait.
_FULL_EVERY = 50


def quieten() -> None:
    """Call it once all that lasts has been made, such as word lists, which it then never walks."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, _MIDDLE_EVERY, _FULL_EVERY)
