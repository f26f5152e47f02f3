"""The program from Debian that these tests run."""

import os

from wordrace.local.fetch import from_debian

# Debian 12's build runs on that release and on later ones. A machine may lack these two libraries.
PACKAGES = "pgbouncer libc-ares2 libevent-2.1-7"


def pgbouncer():
    """Its path, and the environment that it needs."""
    root = from_debian(PACKAGES, "pgbouncer", "bookworm")
    libraries = {str(path.parent) for path in root.glob("**/lib*.so.*")}
    return root / "usr/sbin/pgbouncer", {"LD_LIBRARY_PATH": os.pathsep.join(libraries)}


def fetch_programs():
    pgbouncer()
