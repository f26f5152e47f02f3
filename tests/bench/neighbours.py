"""An ordinary race's acks on the default limits, beside each load that could spoil it."""

import statistics

import uvloop

from tests.bench import rig, waits
from tests.launcher.serving import api
from tests.rules.newest import LISTS
from wordrace_game.rules.suit_spell.rule_tables import TABLES_V1
from wordrace_game.rules.suit_spell.scrutiny import FEWEST_CARDS
from wordrace_game.rules.suit_spell.solver import ranked_plays, spellings
from wordrace_game.rules.work import finish
from wordrace_shared.wire.suit_spell import Card

RACES = 50
CROWD = 1200
MAX_RUNS = 3


def _short_plays(dealt):
    """Words too short to be held."""
    deal = [Card(**card) for card in dealt]
    anagrams = finish(spellings((card.letter for card in deal), LISTS))
    plays = ranked_plays(deal, anagrams, LISTS, TABLES_V1)
    return [play.cards for play in plays if len(play.cards) < FEWEST_CARDS]


def _games_to_replay(stack):
    """The long one would take minutes at a person's rate, so it is played on another gateway."""
    gateway = stack.add("gateway", {"WORDRACE_RATE_LIMITS": "off"})
    stack.wait_ready()
    player = api(stack.url, "POST", "/players", {})
    long_id = uvloop.run(waits.play_long_game(stack, stack.urls[1], player))
    gateway.stop()
    short_id = api(stack.url, "POST", "/matches", waits.ENDLESS, player)["id"]
    moves = [{"type": "drop", "column": n % 7} for n in range(40)] + [{"type": "resign"}]
    for n, move in enumerate(moves):
        api(stack.url, "POST", f"/matches/{short_id}/moves", move | {"n": n}, player)
    return long_id, short_id


def _run():
    found = {}
    with rig.wordrace(rate_limits="on") as server, rig.second_client(server) as crowd:

        def beside(name, *order):
            server.order("start_neighbours", RACES)
            load = crowd.order(*order)
            acks_ms = server.order("stop_neighbours")
            percentiles = statistics.quantiles(acks_ms, n=100, method="inclusive")
            figures = {"acks": len(acks_ms), "p50_ms": percentiles[49], "p99_ms": percentiles[98]}
            found[name] = {key: round(value, 1) for key, value in (figures | load).items()}
            rig.say(f"neighbours, {name}: {found[name]}")

        crowd.order("gather", CROWD)
        long_id, short_id = _games_to_replay(server.stack)
        beside("dailies", "open_dailies", 1000)
        beside("challenges", "make_challenges", CROWD)
        beside("replays", "read_replays", long_id, 4, short_id, 15)
        crowd.order("fill_board", 1000, _short_plays(crowd.order("todays_deal")))
        beside("leaderboards", "refetch_boards", 1000, 3)
        beside("school", "admit_school", 500)
        # Last, since these bots play on for minutes.
        beside("bots", "start_bot_races", 40, 30, 30)
    for name in ("dailies", "replays", "leaderboards"):
        assert not found[name]["refused"], f"Some who had to be served were refused: {name}."
    return found


def measure(runs):
    taken = [_run() for _ in range(min(runs, MAX_RUNS))]
    medians = {
        name: {key: statistics.median(run[name][key] for run in taken) for key in figures}
        for name, figures in taken[0].items()
    }
    return {
        "worst_neighbour_p99_ms": max(figures["p99_ms"] for figures in medians.values()),
        "school_in_s": medians["school"]["seconds"],
        "neighbours": medians | {"runs": taken},
    }
