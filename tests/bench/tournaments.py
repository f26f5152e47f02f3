"""A full tournament on the default limits: its latency, its start, and the cost of a crowd."""

import statistics

from tests.bench import rig

PLAYERS = 200
FEW_PLAYERS = 20
SPECTATORS = 1000
# No board can fill in so few.
MOVES_EACH = 40
MAX_RUNS = 3


def _cpu_us_a_move(server, size):
    """The same number of players either way, so that idle time weighs alike on both."""
    server.order("open_lobbies", PLAYERS // size, size)
    played, used_s, _ = server.metered("play_lobbies", MOVES_EACH)
    return used_s.total() * 1e6 / len(played["latencies_ms"])


def _watched(server, audience):
    (tournament_id,) = server.order("open_lobbies", 1, PLAYERS)
    audience.order("spectate", tournament_id, SPECTATORS)
    played = server.order("play_lobbies", MOVES_EACH)
    sent = audience.order("stop_spectating")
    percentiles = statistics.quantiles(played["latencies_ms"], n=100)
    return {
        "tournament_p50_ms": percentiles[49],
        "tournament_p99_ms": percentiles[98],
        "tournament_first_letter_ms": played["spread_ms"],
        "tournament_result_ms": played["result_ms"],
        "tournament_frames_per_s": sent["frames"] / MOVES_EACH,
        "tournament_kb_per_s": sent["bytes"] / 1000 / MOVES_EACH,
    }


def measure(runs):
    taken = []
    with rig.wordrace(rate_limits="on") as server, rig.second_client(server) as audience:
        for _ in range(min(runs, MAX_RUNS)):
            few_us, full_us = (_cpu_us_a_move(server, size) for size in (FEW_PLAYERS, PLAYERS))
            figures = {"tournament_cpu_us_20": few_us, "tournament_cpu_us_200": full_us}
            figures |= {"tournament_growth": full_us / few_us} | _watched(server, audience)
            taken.append({key: round(value, 2) for key, value in figures.items()})
            rig.say(f"tournament: {taken[-1]}")
    medians = {key: statistics.median(each[key] for each in taken) for key in taken[0]}
    return medians | {"tournament_runs": taken}
