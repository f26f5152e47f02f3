"""Debian's WebKit and Firefox, and what drives them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from wordrace.local.fetch import from_conda

PACKAGES = {"WebKitWebDriver": "webkit2gtk-driver", "firefox-esr": "firefox-esr", "Xvfb": "xvfb"}
INSTALL = ["apt-get", "install", "-y", "--no-install-recommends", *PACKAGES.values()]


def installed(program):
    path = shutil.which(program)
    assert path, f"{program} is missing. As root, run: {' '.join(INSTALL)}"
    return path


def mini_browser():
    """The window around WebKit, which comes with its driver."""
    found = sorted(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"))
    assert found, f"MiniBrowser is missing. As root, run: {' '.join(INSTALL)}"
    return str(found[0])


def geckodriver():
    """Debian 12 has no package of it."""
    return str(from_conda("geckodriver", "geckodriver") / "bin" / "geckodriver")


def fetch_programs():
    """A browser has too many libraries to unpack in the cache, so it takes root and apt.

    Anywhere else the other folders' tests can still run, and these fail with what to install.
    """
    if not all(map(shutil.which, PACKAGES)) and os.geteuid() == 0 and shutil.which("apt-get"):
        print("Installing WebKit and Firefox with apt-get ...", file=sys.stderr, flush=True)
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for command in (["apt-get", "update"], INSTALL):
            subprocess.run([*command, "-qq"], env=quiet, stdout=subprocess.DEVNULL, check=False)
    if shutil.which("firefox-esr"):
        geckodriver()
