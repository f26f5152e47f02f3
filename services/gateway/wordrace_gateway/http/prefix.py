"""A site under a path. A proxy may strip that path or pass it on, and nothing says which."""

from litestar.utils import normalize_path

from ..site import is_site_path, mended

# Probes and scrapers ask the gateway's own port, and know nothing of the public address.
_FOR_THE_HOST = ("/healthz", "/readyz", "/metrics")


def without_prefix(path: str, prefix: str) -> str:
    """The path as the routes know it. Both arguments are percent-decoded.

    Under the prefix `/m`, the path `/m/ID` has already been stripped and `/m/rules` has not. The
    reading that names a route is taken, and if both do, the one that strips.
    """
    if not prefix or path in _FOR_THE_HOST or not f"{path}/".startswith(f"{prefix}/"):
        return path
    rest = normalize_path(path.removeprefix(prefix))
    # A proxy that hides /metrics would not know to hide it under the prefix too.
    if rest == "/metrics" or _fit(path) > _fit(rest):
        return path
    return rest


def _fit(path: str) -> int:
    """2 if it names a route, 1 if it does once mended, and otherwise 0."""
    if path in _FOR_THE_HOST or path.startswith(("/api/v1/", "/schema/")) or is_site_path(path):
        return 2
    return int(is_site_path(mended(path)))
