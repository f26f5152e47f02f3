"""The first release as a host installed it, with the libraries that it pinned."""

import subprocess
import sys
import tempfile
import venv

from tests.support.environment import CHECKOUT
from tests.upgrade.first_release import COMMIT, unpack
from wordrace.local import folders


def first_wordrace():
    """The path of its command."""
    with folders.changing_cache() as cache:
        home = cache / f"wordrace-{COMMIT}-{sys.implementation.cache_tag}"
        if not (home / "whole").exists():
            venv.create(home, clear=True, symlinks=True)
            with tempfile.TemporaryDirectory() as tree:
                unpack(CHECKOUT, tree, ["."])
                pip = [
                    sys.executable,
                    "-m",
                    "pip",
                    "--python",
                    home / "bin/python",
                    "install",
                    "-q",
                ]
                subprocess.run(
                    [*pip, "--constraint=requirements/run.txt", "."], cwd=tree, check=True
                )
            (home / "whole").touch()
    return home / "bin/wordrace"


def fetch_programs():
    first_wordrace()
