"""What a move costs with more workers, on three NATS nodes, and on a disk that is slow to sync."""

import shutil
import time
from dataclasses import replace

from tests.bench import moves, rig
from wordrace.local.fetch import from_conda
from wordrace_shared.nats.heartbeats import SILENCE_S

WORKERS = (1, 2, 4)
SLOW_SYNC_US = 5000
MAX_RUNS = 3


def _with_workers(server, count):
    for number, worker in enumerate(server.stack.games):
        (worker.start if number < count else worker.stop)()
    server.stack.wait_ready()
    time.sleep(SILENCE_S)
    server.pids = rig.running_pids(server.stack)
    if len(server.pids["game"]) > 1:
        moves.warm_up(server)


def _flat_out_and_paced(server):
    paced = moves.paced(server)
    return moves.flat_out(server) | {key: paced[key] for key in ("p50_ms", "p99_ms")}


def _by_workers(nodes, runs):
    counts = {f"nodes_{nodes}_workers_{count}": count for count in WORKERS}

    def scaled(server):
        count = counts[server.name]
        _with_workers(server, count)
        found = _flat_out_and_paced(server)
        # Sharing the same races makes batches smaller, but a host adds workers for more races.
        grown = moves.flat_out(server, moves.RACES * count) if count > 1 else found
        return found | {f"grown_{key}": grown[key] for key in ("moves_per_s", "cpu_us")}

    with rig.wordrace(cluster=nodes > 1, games=max(WORKERS)) as server:
        moves.warm_up(server)
        return moves.interleaved([replace(server, name=name) for name in counts], scaled, runs)


def _slow_down_syncs(node):
    """strace holds each sync back as it returns. With -D, the server is still our own child."""
    strace = shutil.which("strace") or from_conda("strace", "strace") / "bin" / "strace"
    calls = "fsync,fdatasync"
    options = ["-D", "-f", "--seccomp-bpf", "-o", "/dev/null", f"--trace={calls}"]
    node.command[:0] = [str(strace), *options, f"--inject={calls}:delay_exit={SLOW_SYNC_US}"]


def workers(runs):
    return {"workers": _by_workers(1, min(runs, MAX_RUNS))}


def replicated(runs):
    return {"replicated": _by_workers(3, min(runs, MAX_RUNS))}


def slow_disk(runs):
    with rig.wordrace(prepare_nats=_slow_down_syncs) as server:
        moves.warm_up(server)
        found = moves.interleaved([server], _flat_out_and_paced, min(runs, MAX_RUNS))["wordrace"]
    assert found["p50_ms"] > SLOW_SYNC_US / 1000, "The syncs were not slowed down."
    return {"slow_disk": found}
