"""The versions of the rules and of the events that a release can read and write.

Shipping a version is separate from switching it on. A release reads every version up to `NEWEST`,
but writes only those that the installation has switched on. That lets it run beside the release
before it during a rolling upgrade.
"""

from msgspec import Struct

from .errors import Refusal
from .events import EVENT_VERSION

# Where the state stream keeps what has been switched on.
SWITCH_KEY = "switchedon"


class Formats(Struct, frozen=True):
    rules: int
    events: int

    def covers(self, other: "Formats") -> bool:
        return self.rules >= other.rules and self.events >= other.events

    def __str__(self) -> str:
        return f"rules version {self.rules} and events version {self.events}"

    @property
    def label(self) -> str:
        """The short form in which a running service says what it knows."""
        return f"{self.rules}.{self.events}"


# What an installation has if it never switched anything on, and a service knows if it doesn't say.
FIRST = Formats(rules=1, events=1)
NEWEST = Formats(rules=3, events=EVENT_VERSION)


def from_label(label: str | None) -> Formats:
    return Formats(*map(int, label.split(".")[:2])) if label else FIRST


def not_switched_on() -> Refusal:
    detail = "This is new, and the site's host has yet to switch it on. Try again later."
    return Refusal(409, "not_switched_on", detail)
