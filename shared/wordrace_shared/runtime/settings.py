"""Settings, each from the `WORDRACE_` variable of its name in upper case."""

import os
from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

Port = Annotated[int, Meta(ge=0, le=65535)]


class SettingsError(Exception):
    """The service cannot start as it is set up. The message tells the host what to change."""


class Settings(Struct, frozen=True, kw_only=True):
    # One or more, with commas between.
    nats_url: str = ""
    database_url: str = ""
    host: str = "127.0.0.1"
    port: Port = 8000
    # Where the game and leaderboard services answer health checks. The gateway uses `port`.
    health_port: Port | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    # These count only when the log is made, except that its limit can be raised.
    partitions: Annotated[int, Meta(ge=1, le=64)] = 16
    replicas: Annotated[int, Meta(ge=1, le=5)] = 1
    log_max_bytes: Annotated[int, Meta(ge=0)] = 0
    log_compression: Literal["auto", "on", "off"] = "auto"
    # Any folder on the disk that holds the log, for a game worker to watch. `serve` sets it.
    disk_path: str = ""

    # Where `serve` keeps its backups, if not in the data folder, and how many. 0 makes none.
    backup_dir: str = ""
    backup_keep: Annotated[int, Meta(ge=0, le=1000)] = 7

    # Whether a game worker switches its newest rules and events on as it starts. `serve` does.
    auto_switch_on: bool = False
    demo: bool = False
    rate_limits: Literal["on", "off"] = "on"
    # Changes to single limits, such as `new_players=2000/100, sockets_per_address=off`.
    limits: str = ""
    # Addresses or networks that no limit for an address applies to, with commas between.
    exempt_networks: str = ""
    # The address that players use, if it isn't the request's own.
    public_url: str = ""
    # Addresses or networks whose forwarded headers are believed, with commas between.
    trusted_proxies: str = ""
    stripe_payment_link: str = ""
    # With anything else here, such as the link's address, every sale of Pro would be ignored.
    stripe_payment_link_id: Annotated[str, Meta(pattern=r"^plink_\w+$")] = ""
    stripe_webhook_secret: str = ""

    def __repr__(self) -> str:
        return "Settings(...)"  # The URLs hold passwords.


def load_settings(environ: Mapping[str, str] = os.environ) -> Settings:
    values = {}
    for field in msgspec.structs.fields(Settings):
        variable = f"WORDRACE_{field.name.upper()}"
        if text := environ.get(variable, "").strip():
            try:
                values[field.name] = msgspec.convert(text, field.type, strict=False)
            except msgspec.ValidationError as error:
                raise SettingsError(f"{variable} is not valid: {error}.") from None
    return Settings(**values)


def required(value: str, variable: str) -> str:
    if not value:
        raise SettingsError(f"Set {variable}, or use `wordrace serve` to run everything.")
    return value
