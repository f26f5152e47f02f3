"""Imports the services' libraries once, and then forks a process for each service that is wanted.

Those imports are most of what a service costs to start. None of Wordrace's own code is loaded
here, so each fork still imports and starts it afresh. tests/support/forked.py is the other end.

Each line of input is a JSON request, and gets one line of JSON back:

    {"start": [MODULE, ARGUMENT, ...], "env": {...}, "log": PATH}    the new process's pid
    {"poll": PID}                                                    its exit code, or null

The server ends with its input, and the kernel then kills every fork. That needs Linux.
"""

import ctypes
import gc
import importlib
import json
import os
import runpy
import signal
import sys

LIBRARIES = (
    "asyncpg",
    "litestar",
    "msgspec",
    "nats",
    "openskill.models",
    "prometheus_client",
    "segno",
    "structlog",
    "uvicorn",
    "uvicorn.protocols.http.h11_impl",
    "uvloop",
    "websockets.server",
)
PR_SET_PDEATHSIG = 1


def exit_code(pid):
    ended, status = os.waitpid(pid, os.WNOHANG)
    return os.waitstatus_to_exitcode(status) if ended else None


def serve():
    """Returns only in a fork, with the request that made it."""
    server_pid = os.getpid()
    for line in sys.stdin:
        request = json.loads(line)
        if "poll" in request:
            answer = exit_code(request["poll"])
        elif (answer := os.fork()) == 0:
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() != server_pid:  # It ended before the kernel was told to watch it.
                sys.exit(1)
            return request
        print(json.dumps(answer), flush=True)
    sys.exit(0)


def become(request):
    """Does what `python -m MODULE ARGUMENT ...` would do in a new session."""
    os.setsid()
    with open(os.devnull) as nothing, open(request["log"], "ab") as log:
        for source, descriptor in ((nothing, 0), (log, 1), (log, 2)):
            os.dup2(source.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(request["env"])
    sys.argv = request["start"]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    for library in LIBRARIES:
        importlib.import_module(library)
    gc.freeze()  # Or each fork's collector would touch, and so copy, every shared page.
    become(serve())
