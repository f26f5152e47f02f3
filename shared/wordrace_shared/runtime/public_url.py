"""WORDRACE_PUBLIC_URL, in the form in which a browser would send it back."""

import re
from typing import NamedTuple
from urllib.parse import quote

import httpx

from .settings import SettingsError

_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
# These need no escaping in a cookie's path, and browsers all spell them in one way.
_SEGMENT = re.compile(r"[\w .~@+-]+")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_PORTS = range(1, 65536)


class PublicUrl(NamedTuple):
    """Both parts are empty if the setting is."""

    # Such as `https://example.org`.
    origin: str = ""
    # Such as `/games/wordrace`, percent-encoded. It is empty for a site at the root.
    prefix: str = ""

    def __str__(self) -> str:
        return self.origin + self.prefix


def parse_public_url(typed: str) -> PublicUrl:
    if not typed:
        return PublicUrl()
    if not typed.lower().startswith(("http://", "https://")):
        raise _invalid("it must start with https:// or http://")
    if "?" in typed or "#" in typed:
        raise _invalid("it can't have a query (?) or a fragment (#)")
    if "," in typed or typed.count("://") > 1:
        raise _invalid("it must be one address, with one scheme")
    try:
        url = httpx.URL(typed)
    except (httpx.InvalidURL, UnicodeError):
        raise _invalid("its host or its port can't be read") from None
    if url.userinfo:
        raise _invalid("it can't have a user name or a password")
    return PublicUrl(_origin_of(url), _prefix_of(url))


def _origin_of(url: httpx.URL) -> str:
    host = url.raw_host.decode("ascii").lower()
    port = _DEFAULT_PORTS[url.scheme] if url.port is None else url.port
    if not _HOST.fullmatch(host) or port not in _PORTS:
        raise _invalid("its host or its port can't be read")
    origin = f"{url.scheme}://[{host}]" if ":" in host else f"{url.scheme}://{host}"
    return origin if port == _DEFAULT_PORTS[url.scheme] else f"{origin}:{port}"


def _prefix_of(url: httpx.URL) -> str:
    segments = [segment for segment in url.path.split("/") if segment]
    if not all(_SEGMENT.fullmatch(segment) and segment.strip(".") for segment in segments):
        raise _invalid("its path may have only letters, digits, spaces and - _ . ~ @ +")
    if segments[:2] == ["api", "v1"]:
        raise _invalid("it must be the address of the home page, and /api/v1 is the API's")
    return "".join(f"/{quote(segment, safe='@+')}" for segment in segments)


def _invalid(reason: str) -> SettingsError:
    # The value isn't repeated, since it may hold a password.
    return SettingsError(
        f"WORDRACE_PUBLIC_URL is not valid: {reason}. "
        "Write it like https://play.example.org or https://example.org/games/wordrace."
    )
