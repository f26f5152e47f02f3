"""The two nats-servers that the tests run on. WORDRACE_TEST_NATS chooses between them.

Their folders in the cache do not begin with `nats-`, so `wordrace serve` never takes one.
"""

import os
from pathlib import Path

from wordrace.local import fetch
from wordrace.local.programs import MIN_NATS_CLUSTER, find_nats, version_of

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
    """The variable holds `oldest`, `newest` or a path. Without it, any that suits will do."""
    choice = os.environ.get(CHOICE)
    known = {"oldest": oldest_nats, "newest": newest_nats}
    if not choice:
        return find_nats(MIN_NATS_CLUSTER)
    return known[choice]() if choice in known else Path(choice).absolute()


def use_chosen_nats():
    """Both a Stack and a `wordrace serve` that a test starts look on PATH first."""
    if os.environ.get(CHOICE):
        program = chosen_nats()
        os.environ["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
        assert find_nats(MIN_NATS_CLUSTER) == program, f"{program} is no nats-server that suits"


def _program_in(prefix):
    (program,) = prefix.glob("usr/*bin/nats-server")
    return program
