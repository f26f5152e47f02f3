"""Stands in for tests.support.run_service, and runs the first release's own code."""

import importlib
import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

from tests.support.clock import OffsetClock

COMMIT = "2cc5d3d"
SERVICES = ("game", "gateway", "leaderboard", "launcher")
PACKAGE_FOLDERS = ("shared", *(f"services/{name}" for name in SERVICES))
TREE_VARIABLE = "FIRST_RELEASE_TREE"


def unpack(checkout, folder, paths=PACKAGE_FOLDERS):
    """Returns the variables that a service needs to run from there. It takes a full clone."""
    command = ["git", "-C", checkout, "archive", COMMIT, *paths]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return {TREE_VARIABLE: str(folder)}


if __name__ == "__main__":
    name, clock_file = sys.argv[1:]
    tree = Path(os.environ[TREE_VARIABLE])
    sys.path[:0] = [str(tree / folder) for folder in PACKAGE_FOLDERS]
    service = importlib.import_module(f"wordrace_{name}.service")
    assert Path(service.__file__).is_relative_to(tree)
    process = importlib.import_module("wordrace_shared.process")
    process.run_service(name, service.run, clock=OffsetClock(Path(clock_file)))
