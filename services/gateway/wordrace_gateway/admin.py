"""`wordrace admin`: what a host does to players and matches of a running service."""

import argparse
import asyncio
import contextlib
from collections.abc import Awaitable, Callable

import msgspec

from wordrace_shared.contracts.commands import Void
from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.nats.bus import Bus
from wordrace_shared.postgres.pool import DATABASE_DOWN
from wordrace_shared.runtime.clock import system_clock
from wordrace_shared.runtime.settings import Settings, required

from .backend import peers
from .backend.database import Connection, Database, DatabaseAway
from .backend.peers import PlayerChanged
from .backend.services import Services
from .players import accounts, hiding, names, pro

Action = Callable[[argparse.Namespace, Database, Services], Awaitable[str]]

_CONNECT_S = 3.0


def add_commands(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, action: Action, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(admin_action=action)
        if action is not _void:
            command.add_argument("player", metavar="PLAYER", help="an id or a name")
        return command

    add("pro", _pro, "grant Pro to a player").add_argument(
        "--revoke", action="store_true", help="take it back instead"
    )
    add("rename", _rename, "change a player's name").add_argument("name", metavar="NAME")
    add("ban", _ban, "stop a player's play, and take them off the leaderboards").set_defaults(
        banned=True
    )
    add("unban", _ban, "lift a ban").set_defaults(banned=False)
    add("void", _void, "cancel a match, and undo all that it earned").add_argument(
        "match", metavar="MATCH", help="the id in its link"
    )


async def run(args: argparse.Namespace, settings: Settings) -> str:
    """Returns a line for the host, or raises a `Refusal` that says what is wrong."""
    action: Action = args.admin_action
    async with contextlib.AsyncExitStack() as held:
        try:
            async with asyncio.timeout(_CONNECT_S):
                bus = await held.enter_async_context(Bus(settings.nats_url, "gateway"))
        except TimeoutError:
            detail = "NATS can't be reached, so nothing was changed. Check WORDRACE_NATS_URL."
            raise Refusal(503, "unavailable", detail) from None
        database = await Database.open(required(settings.database_url, "WORDRACE_DATABASE_URL"))
        held.callback(database.close)
        if action is not _void:
            try:
                await database.prepare()
            except DATABASE_DOWN:
                raise DatabaseAway from None
        services = Services(bus)
        await services.game.start()
        return await action(args, database, services)


async def _find(db: Connection, id_or_name: str) -> tuple[str, str]:
    """The player's id, and how to speak of them."""
    text = id_or_name.encode(errors="replace").decode().replace("\0", "")
    player = await db.fetchrow(
        """SELECT id, name FROM players WHERE NOT erased AND (id = $1 OR caseless_key = $2)
           ORDER BY id = $1 DESC LIMIT 1""",
        *(text, names.keyed(text).caseless_key),
    )
    if player is None:
        raise Refusal(404, "unknown_player", f"No player has the id or name {text!r}.")
    return player["id"], f"{player['name']} ({player['id']})"


async def _pro(args: argparse.Namespace, database: Database, _: Services) -> str:
    async with database.transaction() as db:
        player_id, who = await _find(db, args.player)
        if args.revoke:
            await pro.revoke(db, player_id, system_clock())
            return f"{who} is not Pro."
        await pro.grant(db, player_id, system_clock())
    return f"{who} is Pro."


async def _rename(args: argparse.Namespace, database: Database, services: Services) -> str:
    name = names.checked(args.name)
    async with database.transaction() as db:
        player_id, who = await _find(db, args.player)
        await accounts.rename(db, player_id, name)
    services.bus.post(peers.PLAYERS, msgspec.json.encode(PlayerChanged(player_id, renamed=True)))
    return f"{who} is now {name.text}."


async def _ban(args: argparse.Namespace, database: Database, services: Services) -> str:
    async with database.transaction() as db:
        player_id, who = await _find(db, args.player)
        await accounts.set_banned(db, player_id, args.banned)
    change = PlayerChanged(player_id, renamed=True, banned=args.banned)
    services.bus.post(peers.PLAYERS, msgspec.json.encode(change))
    said = f"{who} is {'banned' if args.banned else 'not banned'}."
    if await hiding.try_to_log(database, services, player_id):
        return said
    return f"{said} The leaderboards will follow once the game service answers."


async def _void(args: argparse.Namespace, _: Database, services: Services) -> str:
    if not is_id(args.match):
        raise unknown_match()
    await services.ask_json(Void(args.match))
    return f"The match {args.match} is void."
