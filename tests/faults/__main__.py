"""python -m tests.faults [--seed N] [--faults N] [--moves N]"""

import argparse
import secrets
import sys
import time
from pathlib import Path

import uvloop

from tests.faults.plan import draw_plan
from tests.faults.run import fault_run

MAX_SHOWN = 40


def count(text):
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def main():
    parser = argparse.ArgumentParser("python -m tests.faults", description="Race through faults.")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(1_000_000))
    parser.add_argument("--faults", type=count, default=32, help="how many (32)")
    parser.add_argument("--moves", type=count, default=10_000, help="at least this many (10000)")
    parser.add_argument("--races", type=count, default=40, help="at once (40)")
    parser.add_argument("--clubs", type=count, default=4, help="that play at once (4)")
    parser.add_argument("--logs", type=Path, help="keep every process's log in this folder")
    parser.add_argument("--unguarded", action="store_true", help="take out the append guard")
    given, began_s = parser.parse_args(), time.monotonic()

    def say(text):
        print(f"{time.monotonic() - began_s:6.1f} s  {text}", flush=True)

    say(f"seed {given.seed}")
    report = uvloop.run(
        fault_run(
            given.seed,
            draw_plan(given.seed, given.faults),
            given.moves,
            races_at_once=given.races,
            clubs_at_once=given.clubs,
            guarded=not given.unguarded,
            say=say,
            logs=given.logs,
        )
    )
    for (target, action), times in sorted(report.faults.items()):
        say(f"{action} {target}: {times}")
    for what, times in sorted(report.tournaments.items()):
        say(f"{what}: {times}")
    for violation in report.violations[:MAX_SHOWN]:
        say(f"VIOLATION {violation}")
    say(
        f"seed {given.seed}: {report.faults.total()} faults, {report.moves} moves, "
        f"{report.matches} matches, {report.endings} final boards, "
        f"{report.tournaments['tournaments']} tournaments, {report.tournaments['rounds']} rounds, "
        f"{report.projected_rows} projected rows, longest wait {report.longest_wait_s:.1f} s, "
        f"{report.withdrawals} withdrawals, {report.ban_entries} ban entries, "
        f"{len(report.violations)} violations"
    )
    return 1 if report.violations else 0


if __name__ == "__main__":
    sys.exit(main())
