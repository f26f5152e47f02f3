"""Measures Wordrace beside boardgame.io and Colyseus. docs/performance.md has the method."""

import argparse
import json
import os
import platform
import re
import resource
import subprocess
import time
from pathlib import Path

import psutil

from tests.bench import (
    appends,
    disk,
    history,
    memory,
    moves,
    neighbours,
    plot,
    ranks,
    rebuilds,
    rig,
    scale,
    stored,
    tournaments,
    waits,
)
from tests.rules.measure import drop_cpu_us
from wordrace.local.programs import MIN_NATS, find_nats

PARTS = {
    "throughput": lambda options: moves.throughput(options.runs),
    "latency": lambda options: moves.latency(options.runs),
    "fanout": lambda options: moves.fanout(options.runs),
    "workers": lambda options: scale.workers(options.runs),
    "replicated": lambda options: scale.replicated(options.runs),
    "slow_disk": lambda options: scale.slow_disk(options.runs),
    "disk": lambda _: disk.measure(),
    "tournament": lambda options: tournaments.measure(options.runs),
    "neighbours": lambda options: neighbours.measure(options.runs),
    "stored": lambda _: stored.measure(),
    "appends": lambda options: appends.measure(options.runs),
    "sockets": lambda _: memory.sockets(),
    "ranks": lambda _: ranks.measure(),
    "history": lambda options: history.measure(options.runs),
    "drop": lambda _: {"drop_us": round(drop_cpu_us(), 1)},
    "result": lambda _: waits.result(),
    "cold": lambda options: waits.cold_game(options.runs),
    "start": lambda options: waits.warm_start(options.runs),
    "rebuild": lambda _: rebuilds.measure(),
    "filling": lambda _: memory.filling(),
    "soak": lambda options: memory.soak(options.soak_s),
}
AT_LEAST = {
    "moves_vs_boardgame_io": 1.0,
    "moves_vs_boardgame_io_postgres": 10,
    "moves_vs_colyseus": 0.35,
}
AT_MOST = {
    "p99_vs_boardgame_io": 2.5,
    "leaderboard_cpu_share": 0.03,
    "kb_per_race": 10,
    "beside_old_match_worst_ms": 100,
    "fanout_cpu_vs_colyseus": 1.1,
    "kb_per_socket": 35,
    "rank_growth": 2.0,
    "history_growth": 1.2,
    "tournament_growth": 1.5,
    "tournament_p99_ms": 100,
    "tournament_first_letter_ms": 250,
    "worst_neighbour_p99_ms": 100,
    "school_in_s": 60,
    "stored_vs_counted": 1.0,
}


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def read_options():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("--json", type=Path, metavar="FILE", help="write every figure here")
    add("--plot", type=Path, metavar="FILE", help="draw the comparisons here, as SVG")
    add("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    add("--runs", type=positive, default=5, help="how many runs a median is of (5)")
    add("--soak-s", type=positive, default=600, help="the length of the soak in seconds (600)")
    options = parser.parse_args()
    for path in filter(None, (options.json, options.plot)):
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            parser.error(f"cannot write {path}")
    return options


def machine():
    described = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    return {
        "cpu": model[1] if model else platform.machine(),
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "python": platform.python_version(),
        "node": rig.node_version(rig.node()),
        "nats": subprocess.check_output([find_nats(MIN_NATS), "-v"], text=True).split()[-1],
    }


def verdict(key, value):
    if key in AT_LEAST:
        return f"{'meets' if value >= AT_LEAST[key] else 'MISSES'} {AT_LEAST[key]} or more"
    if key in AT_MOST:
        return f"{'meets' if value <= AT_MOST[key] else 'MISSES'} {AT_MOST[key]} or less"
    return ""


def main():
    options = read_options()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most_files != resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    figures = {"machine": machine()}
    for part in options.only:
        began = time.monotonic()
        figures |= PARTS[part](options)
        rig.say(f"{part} took {time.monotonic() - began:.0f} s")
        # After each part, so that a later failure loses nothing.
        if options.json:
            options.json.write_text(json.dumps(figures, indent=2) + "\n")
    if options.plot:
        options.plot.write_text(plot.draw(figures), encoding="utf-8")
    for key, value in figures.items():
        if not isinstance(value, dict | list):
            print(f"{key:<32}{value:>12}  {verdict(key, value)}".rstrip())


if __name__ == "__main__":
    main()
