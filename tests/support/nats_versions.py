"""The two nats-servers that the tests run on. WORDRACE_TEST_NATS chooses between them.

Their folders in the cache do not begin with `nats-`, so `wordrace serve` never takes one.
"""

import os
from pathlib import Path

from wordrace.local import fetch
from wordrace.local.programs import MIN_NATS_CLUSTER, version_of

CHOICE = "WORDRACE_TEST_NATS"
FIRST_NEW = (2, 15)


def oldest_nats():
    """Debian 13's, which is the oldest that a cluster may run."""
    program = _program_in(fetch.from_debian("nats-server", "tested-nats-oldest", "trixie"))
    assert version_of(program) == MIN_NATS_CLUSTER, f"{program} is {version_of(program)}"
    return program


def newest_nats():
    """Debian sid's. An older system's keyring lacks sid's key, so Debian 13's vouches for it."""
    keys = fetch.from_debian("debian-archive-keyring", "tested-debian-keys", "trixie")
    keyring = keys / fetch.DEBIAN_KEYRING.relative_to("/")
    program = _program_in(fetch.from_debian("nats-server", "tested-nats-newest", "sid", keyring))
    assert version_of(program) >= FIRST_NEW, f"{program} is {version_of(program)}"
    return program


def chosen_nats():
    """The variable holds `oldest`, `newest`, or the path of any other nats-server."""
    choice = os.environ.get(CHOICE) or "oldest"
    known = {"oldest": oldest_nats, "newest": newest_nats}
    return known[choice]() if choice in known else Path(choice).absolute()


def put_first_on_path(program):
    """Both a Stack and a `wordrace serve` that a test starts look there first."""
    assert program.name == "nats-server" and version_of(program), f"{program} doesn't run"
    os.environ["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"


def _program_in(prefix):
    (program,) = prefix.glob("usr/*bin/nats-server")
    return program
