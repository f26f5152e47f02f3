"""Stands in for tests.support.run_service, and takes the guard off every append to the log."""

import runpy

from wordrace_shared.nats import streams

guarded_append = streams.append


async def append(bus, subject, data, after):
    return await guarded_append(
        bus, subject, data, None if subject.startswith("wr.log.") else after
    )


if __name__ == "__main__":
    streams.append = append
    runpy.run_module("tests.support.run_service", run_name="__main__")
