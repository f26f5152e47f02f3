"""Runs a gateway whose largest limits are within a test's reach."""

import runpy

from wordrace_gateway import limits

if __name__ == "__main__":
    limits.MAX_SOCKETS = 2
    limits.MAX_BODY_WAIT_S = 1
    limits.REQUESTS = limits.REQUESTS._replace(burst=100, per_minute=60)
    runpy.run_module("tests.support.run_service", run_name="__main__")
