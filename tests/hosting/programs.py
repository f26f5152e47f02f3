"""The programs from Debian that these tests run."""

from wordrace.local.fetch import from_debian


def debians_caddy():
    """docs/server.md installs this one, which is years older than conda-forge's."""
    return from_debian("caddy", "caddy-debian") / "usr/bin/caddy"


def promtool():
    return from_debian("promtool", "promtool") / "usr/bin/promtool"


def fetch_programs():
    debians_caddy()
    promtool()
