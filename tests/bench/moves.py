"""Moves a second, latency and fan-out, beside the peers."""

import statistics
from contextlib import ExitStack

from tests.bench import rig

RACES = 100
FLAT_OUT_MOVES = 98
PACED_MOVES = 60
PACED_MOVES_PER_S = 1000
SPECTATORS = 1000


def _cpu_us(used_s, client_s, count):
    parts = {f"cpu_us_{part}": s * 1e6 / count for part, s in used_s.items() if len(used_s) > 1}
    return {"cpu_us": used_s.total() * 1e6 / count, "client_us": client_s * 1e6 / count} | parts


def _lanes(server, moves_each, moves_per_s, races=RACES):
    server.order("open_lanes", races, moves_each)
    played, used_s, client_s = server.metered("play_lanes", moves_each, moves_per_s)
    server.order("close")
    moves = len(played["latencies_ms"])
    percentiles = statistics.quantiles(played["latencies_ms"], n=100)
    figures = {"moves_per_s": moves / played["seconds"]}
    figures |= {"p50_ms": percentiles[49], "p99_ms": percentiles[98]}
    return figures | _cpu_us(used_s, client_s, moves)


def flat_out(server, races=RACES):
    return _lanes(server, FLAT_OUT_MOVES, None, races)


def paced(server):
    return _lanes(server, PACED_MOVES, PACED_MOVES_PER_S)


def to_audience(server):
    server.order("open_audience", SPECTATORS)
    deliveries, used_s, client_s = server.metered("play_to_audience")
    server.order("close")
    return _cpu_us(used_s, client_s, deliveries)


def interleaved(servers, run, runs):
    """Each server's median of each figure, with the figures of every run under `runs`."""
    taken = {server.name: [] for server in servers}
    for number in range(runs):
        first = number % len(servers)
        for server in servers[first:] + servers[:first]:
            figures = {key: round(value, 2) for key, value in run(server).items()}
            rig.say(f"{run.__name__} {number + 1}/{runs} {server.name}: {figures}")
            taken[server.name].append(figures)
    return {
        name: {key: statistics.median(each[key] for each in all_runs) for key in all_runs[0]}
        | {"runs": all_runs}
        for name, all_runs in taken.items()
    }


def _beside(peers, run, prepare, runs):
    with ExitStack() as held:
        servers = [held.enter_context(each) for each in (rig.wordrace(), *map(rig.peer, peers))]
        for server in servers:
            prepare(server)
        return interleaved(servers, run, runs)


def warm_up(server):
    """Opening lanes plays half a race in each, which is enough for Node to compile its code."""
    server.order("open_lanes", RACES, 0)
    server.order("close")


def _ratio(found, peer, key):
    return round(found["wordrace"][key] / found[peer][key], 2)


def throughput(runs):
    peers = ("boardgame_io", "boardgame_io_postgres", "colyseus")
    found = _beside(peers, flat_out, warm_up, runs)
    shares = [run["cpu_us_leaderboard"] / run["cpu_us"] for run in found["wordrace"]["runs"]]
    return {f"moves_vs_{peer}": _ratio(found, peer, "moves_per_s") for peer in peers} | {
        "leaderboard_cpu_share": round(statistics.median(shares), 3),
        "throughput": found,
    }


def latency(runs):
    found = _beside(("boardgame_io", "colyseus"), paced, warm_up, runs)
    return {"p99_vs_boardgame_io": _ratio(found, "boardgame_io", "p99_ms"), "latency": found}


def fanout(runs):
    found = _beside(("colyseus",), to_audience, to_audience, runs)
    return {"fanout_cpu_vs_colyseus": _ratio(found, "colyseus", "cpu_us"), "fanout": found}
