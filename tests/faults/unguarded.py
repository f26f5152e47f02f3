"""Stands in for tests.support.run_service, and takes the guard off every append to the log.

It ignores expiry too, which would otherwise stop most of the writes that only the guard must stop.
"""

import runpy

from wordrace_game.store.expiry import Expiry
from wordrace_shared.nats import streams

guarded_store = streams.store


def store(bus, subject, data, after, done):
    guarded_store(bus, subject, data, None if subject.startswith("wr.log.") else after, done)


if __name__ == "__main__":
    streams.store = store
    Expiry.check = lambda _: None
    runpy.run_module("tests.support.run_service", run_name="__main__")
