"""Programs that tests run. As a script, it fetches those that the machine lacks.

A folder of tests that needs more has a `programs.py` of its own, with a `fetch_programs`.
"""

import importlib
import sys
from pathlib import Path

from wordrace.errors import LaunchError
from wordrace.local import fetch, folders
from wordrace.local.programs import MIN_NATS_CLUSTER, find_nats, find_postgres

CONDA_PACKAGES = {
    "bwrap": "bubblewrap",
    "caddy": "caddy>=2.6",
    "docker-compose": "docker-compose>=2",
    "kubectl": "kubernetes-client",
    "nginx": "nginx",
}


def find_tool(name):
    return fetch.from_conda(CONDA_PACKAGES[name], name) / "bin" / name


if __name__ == "__main__":
    try:
        find_nats(MIN_NATS_CLUSTER)
        find_postgres(folders.postgres_user(Path("/")))
        for tool in CONDA_PACKAGES:
            find_tool(tool)
        for path in sorted(Path(__file__).parents[1].glob("*/programs.py")):
            if path != Path(__file__):
                importlib.import_module(f"tests.{path.parent.name}.programs").fetch_programs()
    except (LaunchError, fetch.Unavailable) as error:
        sys.exit(str(error))
