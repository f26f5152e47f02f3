"""What the stand-ins for the public images are made of."""

from tests.support.nats_versions import newest_nats
from wordrace.local import fetch


def busybox():
    return next(fetch.from_debian("busybox-static", "busybox").glob("**/bin/busybox"))


def conda_prefix(package, version):
    return fetch.from_conda(f"{package}={version}", f"image-{package}-{version}")


def fetch_programs():
    busybox()
    newest_nats()
    conda_prefix("python", "3.13")
    conda_prefix("postgresql", "17")
