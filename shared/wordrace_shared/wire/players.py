"""Players, as others see them and as they see themselves."""

import datetime as dt
from typing import Annotated, Literal

from msgspec import Meta, Struct

NameText = Annotated[str, Meta(max_length=200)]
Pool = Literal["people", "bots"]
# `known` is past rivals and clubmates.
Inviters = Literal["anyone", "known"]


class Player(Struct):
    """Only the gateway knows names. The other services leave `name` empty for it to fill."""

    id: str
    name: str
    bot: bool = False


class PlayerList(Struct):
    players: list[Player]


class Rating(Struct, frozen=True):
    value: int
    provisional: bool


class NewPlayer(Struct, frozen=True):
    name: NameText | None = None
    bot: bool = False


class Rename(Struct, frozen=True):
    name: NameText


class GuestName(Struct):
    name: str


class Preferences(Struct, frozen=True):
    challenges_from: Inviters


class Registered(Struct):
    id: str
    name: str
    token: str
    bot: bool


class Me(Struct):
    """`pro_url` is where to buy Pro: null for a Pro player, and where it is not for sale."""

    id: str
    name: str
    bot: bool
    pro: bool
    pro_url: str | None
    has_recovery_code: bool
    devices: int
    challenges_from: Inviters = "anyone"
    moderator: bool = False
    # A moderator chose the name, and the player can't change it.
    name_locked: bool = False


class SignInCode(Struct):
    """A one-time link's code, or a recovery code, which has no expiry."""

    code: str
    expires_at: dt.datetime | None


class DeviceLink(SignInCode):
    """`qr` is the QR code of `url`, with no margin: a row for each string, where 1 is dark."""

    url: str | None = None
    qr: list[str] = []


class SignIn(Struct, frozen=True):
    """`replace` ends the token that the request carries, for a device that keeps only one."""

    code: Annotated[str, Meta(max_length=2000)]
    replace: bool = False


class Session(Struct, omit_defaults=True):
    """`me` is null for a caller who is not signed in.

    They are then `signed_out` if their cookie no longer stands, or `banned` if their player is.
    """

    me: Me | None
    signed_out: bool = False
    banned: bool = False
    # What the moderator told a banned player, if anything.
    ban_reason: str = ""
