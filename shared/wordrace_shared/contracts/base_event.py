"""What every event has."""

from typing import ClassVar

from msgspec import Struct


class BaseEvent(Struct, frozen=True, omit_defaults=True, tag_field="type"):
    # The events version that brought it. It isn't written until that version is switched on.
    since: ClassVar[int] = 1
