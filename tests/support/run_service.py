"""Runs a service on a test's clock: python -m tests.support.run_service NAME CLOCK_FILE"""

import importlib
import sys
from pathlib import Path

from tests.support import lag
from tests.support.clock import OffsetClock
from wordrace_shared.runtime.process import run_service

if __name__ == "__main__":
    name, clock_file = sys.argv[1:]
    service = importlib.import_module(f"wordrace_{name}.service")
    lag.install(name)
    run_service(name, service.run, clock=OffsetClock(Path(clock_file)))
