"""What a page is told of the games in its release, so that the client keeps no list of them."""

import re

import msgspec

from wordrace_shared.contracts.games import GAMES

from .assets import Assets

# The modules that a game's folder may have. static/js/games/types.js describes each.
_GAME_MODULE = re.compile(
    r"js/games/(?P<game>\w+)/(?P<module>game|showcase|rules|lessons|show)\.js"
)


def game_modules(assets: Assets) -> dict[str, list[str]]:
    """Each game that has a folder, with the modules that pages may ask of it."""
    modules: dict[str, list[str]] = {}
    for name in assets.files:
        if found := _GAME_MODULE.fullmatch(name):
            modules.setdefault(found["game"], []).append(found["module"])
    return modules


def shipped_games(assets: Assets) -> str:
    """The JSON that static/js/games/shipped.js reads.

    The listings stand in for the catalog when `/rules` is answered by a gateway that sends none.
    They don't say which games are switched on. Only `/rules` does.
    """
    listings = {game: info.listing() for game, info in GAMES.items()}
    return msgspec.json.encode({"modules": game_modules(assets), "listings": listings}).decode()
