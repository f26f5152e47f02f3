"""What the stand-ins for the public images are made of."""

import re

from tests.support.environment import CHECKOUT
from tests.support.nats_versions import newest_nats
from wordrace.local import fetch


def busybox():
    return next(fetch.from_debian("busybox-static", "busybox").glob("**/bin/busybox"))


def conda_prefix(package, version):
    return fetch.from_conda(f"{package}={version}", f"image-{package}-{version}")


def image_python():
    dockerfile = (CHECKOUT / "deploy" / "Dockerfile").read_text()
    return conda_prefix("python", re.search(r"FROM python:([\d.]+)", dockerfile)[1])


def fetch_programs():
    busybox()
    newest_nats()
    image_python()
    conda_prefix("postgresql", "17")
