"""Reads the host's changes to the limits, and says which address a client counts as."""

import difflib
import ipaddress
import re

from wordrace_shared.runtime.settings import Settings, SettingsError

from . import limits
from .limits import Cap, Exempt, Limiter, Rate

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_NUMBER = r"[1-9][0-9]{0,11}"


def by_name() -> dict[str, Rate | Cap]:
    found = vars(limits).items()
    return {name.lower(): limit for name, limit in found if isinstance(limit, Rate | Cap)}


def limiter_from(settings: Settings) -> Limiter:
    rates: dict[Rate, Rate | None] = {}
    caps: dict[Cap, int | None] = {}
    for entry in _entries(re.sub(r"\s*([=/])\s*", r"\1", settings.limits.lower())):
        name, _, value = entry.partition("=")
        limit = _named(name.replace("-", "_"))
        if limit in rates or limit in caps:
            raise _bad_limits(f"it gives {name} twice")
        if isinstance(limit, Cap):
            if not re.fullmatch(f"off|{_NUMBER}", value):
                raise _bad_limits(
                    f"give {name} a number above 0, as in {name}={limit.most}, or off"
                )
            caps[limit] = None if value == "off" else int(value)
        elif found := re.fullmatch(f"off|({_NUMBER})/({_NUMBER})", value):
            rates[limit] = Rate(limit.what, int(found[1]), int(found[2])) if found[1] else None
        else:
            example = f"{name}={limit.burst}/{limit.per_minute}"
            raise _bad_limits(f"give {name} how many at once and a minute, as in {example}, or off")
    return Limiter(settings.rate_limits == "on", rates=rates, caps=caps)


def _named(name: str) -> Rate | Cap:
    known = by_name()
    if name not in known:
        near = difflib.get_close_matches(name, known, n=1) or sorted(known)
        hint = (
            "Write numbers with no commas"
            if name.split("/")[0].isdigit()
            else f"Try {', '.join(near)}"
        )
        raise _bad_limits(f"no limit is called {name!r}. {hint}")
    return known[name]


def _bad_limits(why: str) -> SettingsError:
    return SettingsError(f"WORDRACE_LIMITS is not valid: {why}.")


def _entries(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def networks(text: str, variable: str) -> list[Network]:
    try:
        return [ipaddress.ip_network(entry, strict=False) for entry in _entries(text)]
    except ValueError as error:
        raise SettingsError(f"{variable} is not valid: {error}.") from None


def address_key(host: str, exempt: list[Network] | None = None) -> str:
    """One subscriber has a whole IPv6 /64, so that counts as one address."""
    if ":" not in host and not exempt:
        return host[:64]
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host[:64]
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    if any(address in network for network in exempt or ()):
        return Exempt(address)
    return str(address if address.version == 4 else ipaddress.IPv6Address(int(address) >> 64 << 64))
