"""Which faults a seed stands for, and how each is done and undone."""

import asyncio
import itertools
import random
from dataclasses import dataclass

from tests.faults.cluster import PLAYERS

NATS_LEADER = "nats-leader"
ACTIONS = ("kill", "pause", "cut", "stall")
EVERYTHING = ""
# For each target, whom a cut or a stall may part it from.
TARGETS = {
    "gateway-0": (EVERYTHING, PLAYERS, "nats", "postgres"),
    "gateway-1": (EVERYTHING, PLAYERS, "nats", "postgres"),
    "game-0": (EVERYTHING,),
    "game-1": (EVERYTHING,),
    "leaderboard-0": (EVERYTHING, "nats", "postgres"),
    "leaderboard-1": (EVERYTHING, "nats", "postgres"),
    NATS_LEADER: (EVERYTHING, "nats", ("game", "gateway", "leaderboard")),
    "postgres": (EVERYTHING,),
}
# The long ones outlast NATS's elections and every time-out between the services.
SHORT_S, LONG_S, LONG_SHARE = (0.2, 4), (4, 12), 0.2


@dataclass(frozen=True)
class Fault:
    """The NATS leader is whichever node leads `partition` of the log when the fault begins."""

    action: str
    target: str
    lasts_s: float
    parted_from: str | tuple[str, ...] = EVERYTHING
    partition: int = 0

    def __str__(self):
        apart = self.action in ("cut", "stall") and self.parted_from
        return f"{self.action} {self.target}{f' from {apart}' if apart else ''}, {self.lasts_s} s"


def _rounds(dice, items):
    while True:
        yield from dice.sample(items, len(items))


def draw_plan(seed, count):
    """Every 8 faults have each target once, and every 32 do each thing to each."""
    dice = random.Random(seed)
    actions = {target: _rounds(dice, ACTIONS) for target in TARGETS}
    return [
        Fault(
            next(actions[target]),
            target,
            round(dice.uniform(*(LONG_S if dice.random() < LONG_SHARE else SHORT_S)), 1),
            dice.choice(TARGETS[target]),
            dice.randrange(2),
        )
        for target in itertools.islice(_rounds(dice, list(TARGETS)), count)
    ]


async def inflict(fault, cluster):
    """Returns the process that it struck, once the fault is undone."""
    if fault.target == NATS_LEADER:
        child = await cluster.leader(fault.partition)
    else:
        child = cluster.child(fault.target)
    assert child.running, f"{child.name} stopped by itself, with status {child.exit_code}"
    wires = cluster.wires_between(child.name, fault.parted_from)
    begin, end = {
        "kill": ([child.kill], [child.start]),
        "pause": ([child.pause], [child.resume]),
        "cut": ([wire.cut for wire in wires], [wire.mend for wire in wires]),
        "stall": ([wire.stall for wire in wires], [wire.flow for wire in wires]),
    }[fault.action]
    assert begin, f"{fault} has nothing to act on"
    for step in begin:
        step()
    try:
        await asyncio.sleep(fault.lasts_s)
    finally:
        for step in end:
            step()
    return child
