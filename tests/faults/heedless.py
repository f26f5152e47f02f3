"""Stands in for tests.support.run_service, as a worker that acts on a command however late."""

import runpy

from msgspec.structs import replace

from wordrace_game import worker
from wordrace_shared.contracts.commands import HidePlayer

decode = worker._decode


def without_times_or_order(data):
    command = replace(decode(data), issued_at_ms=0, expires_at_ms=0)
    return replace(command, after=None) if isinstance(command, HidePlayer) else command


if __name__ == "__main__":
    worker._decode = without_times_or_order
    runpy.run_module("tests.support.run_service", run_name="__main__")
