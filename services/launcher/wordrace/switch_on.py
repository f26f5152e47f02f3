"""`wordrace switch-on`: lets a cluster write new rules and events, once every part can read them.

It first asks what each running service knows. One from the first release says nothing of that, so
each kind is found by something that it has always done, and silence means the first formats.
"""

import asyncio

import msgspec

from wordrace import roll_call
from wordrace.backup.messages import connected
from wordrace.errors import LaunchError
from wordrace_shared.contracts import formats, subjects
from wordrace_shared.contracts.commands import SwitchOn
from wordrace_shared.contracts.formats import Formats
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus
from wordrace_shared.nats.follower import FORMATS_KEY
from wordrace_shared.nats.game_link import GameLink
from wordrace_shared.runtime.settings import Settings

# Long enough to hear every gateway twice.
LISTEN_PERIODS = 2.25
LISTEN_S = 4


class _Consumers(msgspec.Struct):
    class Consumer(msgspec.Struct):
        class Config(msgspec.Struct):
            filter_subject: str = ""
            metadata: dict[str, str] = {}

        config: Config

    consumers: list[Consumer] | None = None


async def switch_on(settings: Settings) -> str:
    async with connected(settings.nats_url) as bus:
        game = GameLink(bus)
        await game.start()
        gateways, projectors = await asyncio.gather(
            roll_call.gateways(bus, LISTEN_PERIODS), roll_call.projectors(bus, LISTEN_S)
        )
        known = {
            "gateway": [formats.from_label(gateway.formats) for gateway in gateways],
            "game service": game.workers.formats(),
            "leaderboard service": [formats.from_label(each.formats) for each in projectors]
            + await _followers(bus),
        }
        wanted = _agreed(known)
        if wanted != formats.FIRST:
            wanted = msgspec.json.decode(await game.ask_json(SwitchOn(wanted)), type=Formats)
    return f"Switched on: {wanted}."


def _agreed(known: dict[str, list[Formats]]) -> Formats:
    for kind, found in known.items():
        if not found:
            raise LaunchError(
                f"No {kind} is running, so its release can't be checked. Nothing was changed."
            )
    newest = max((each for found in known.values() for each in found), key=_in_order)
    for kind, found in known.items():
        if (oldest := min(found, key=_in_order)) != newest:
            raise LaunchError(
                f"A {kind} knows only {oldest}, while others know {newest}. Nothing was changed. "
                "Finish the upgrade, and run this again. One that was killed shows for 30 seconds."
            )
    return newest


def _in_order(known: Formats) -> tuple[int, int]:
    return known.rules, known.events


async def _followers(bus: Bus) -> list[Formats]:
    """An earlier leaderboard service follows each partition whole, as no game service does."""
    listed = await streams.api(bus, f"CONSUMER.LIST.{subjects.log_stream(0)}", None, _Consumers)
    return [
        formats.from_label(consumer.config.metadata.get(FORMATS_KEY))
        for consumer in listed.consumers or ()
        if not consumer.config.filter_subject
    ]
