"""The tables as the rules page and the client's labels need them."""

import msgspec

from ..game import Fields
from .board import SIZE
from .drop import prize_points
from .position import IN_VIEW
from .rule_tables import Tables


def describe(tables: Tables) -> Fields:
    chains = [
        {"id": name, "name": name.title(), "chain": chain}
        for chain, name in tables.chain_names.items()
    ]
    return {
        "size": SIZE,
        "queue": IN_VIEW - 1,
        "holds": tables.holds,
        "levels": [
            {
                "id": key,
                "name": level.name,
                "description": level.description,
                "repeat": level.repeat,
                "hints": {mode: tables.hints(mode, key) for mode in tables.letters},
            }
            for key, level in tables.levels.items()
        ],
        "letters": dict(tables.letters),
        "familiar_length": tables.familiar_length,
        "lengths": [{"length": n, "points": points} for n, points in tables.length_points.items()],
        "letter_points": dict(tables.letter_points),
        "full_row_multiplier": tables.full_row_multiplier,
        "chains": chains,
        "streak_length": tables.streak_length,
        "hands": [msgspec.to_builtins(hand) for hand in tables.hands],
        "clean_sweep": {"tiles": tables.sweep_tiles, "multiplier": tables.sweep_multiplier},
        "word_of_the_day": [
            {
                "streak_day": day,
                "across": prize_points(tables, day, down=False),
                "down": prize_points(tables, day, down=True),
            }
            for day in range(1, tables.prize_top_day + 1)
        ],
        "tags": {name: name.title() for name in tables.chain_names.values()}
        | {hand.id: hand.name for hand in tables.hands}
        | {"clean_sweep": "Clean Sweep", "word_of_the_day": "Word of the day"},
    }
