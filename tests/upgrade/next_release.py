"""Stands in for tests.support.run_service, as a release with a new rules version and a new game.

These three entries are all that it adds to today's code.
"""

import runpy
from dataclasses import replace

from tests.upgrade import guess
from wordrace_game.rulebooks import RULEBOOKS
from wordrace_shared.contracts import formats
from wordrace_shared.contracts.games import GAMES

RULES = formats.NEWEST.rules + 1
NEWEST = formats.Formats(RULES, formats.NEWEST.events)


def _next_version():
    book = RULEBOOKS[RULES - 1]()
    return replace(book, version=RULES, games={**book.games, "guess": guess.GuessGame()})


def ship(set_item=dict.__setitem__, set_attribute=setattr):
    """A test that does this in its own process passes monkeypatch's two methods."""
    set_item(GAMES, "guess", guess.INFO)
    set_item(RULEBOOKS, RULES, _next_version)
    set_attribute(formats, "NEWEST", NEWEST)


if __name__ == "__main__":
    ship()
    runpy.run_module("tests.support.run_service", run_name="__main__")
