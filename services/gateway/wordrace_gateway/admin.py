"""`wordrace admin`: what a host does to players, matches and clubs of a running service."""

import argparse
import asyncio
import contextlib
import getpass
import os
from collections.abc import Awaitable, Callable

import msgspec

from wordrace_shared.contracts.commands import Void
from wordrace_shared.contracts.errors import Refusal, unknown_match, unknown_tournament
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.tournament_commands import GetRoundMatchIds
from wordrace_shared.nats.bus import Bus
from wordrace_shared.postgres.failures import Outage
from wordrace_shared.runtime.clock import system_clock
from wordrace_shared.runtime.settings import Settings, required
from wordrace_shared.wire.tournaments import MAX_ROUNDS

from .backend import peers
from .backend.database import Connection, Database, DatabaseAway
from .backend.peers import ClubChanged, PlayerChanged
from .backend.services import Services
from .clubs import moderation, outbox, rows
from .players import accounts, hiding, names, pro

Action = Callable[[argparse.Namespace, Database, Services], Awaitable[str]]

_CONNECT_S = 3.0
_MAX_MODERATOR_CHARS = 100


def add_commands(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, action: Action, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(admin_action=action)
        if action in (_pro, _rename, _ban):
            command.add_argument("player", metavar="PLAYER", help="an id or a name")
        elif action in (_read_club, _rename_club):
            command.add_argument("club", metavar="CLUB", help="a code or an id")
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
    void_round = add("void-round", _void_round, "void every match of a tournament's round")
    void_round.add_argument("tournament", metavar="TOURNAMENT", help="the id in its link")
    void_round.add_argument("round", metavar="ROUND", type=int, help="its number, from 1")
    add("club", _read_club, "read a club, and record that you did").add_argument(
        "--by", metavar="NAME", help="who is reading (default: your user name)"
    )
    add("rename-club", _rename_club, "change a club's name").add_argument("name", metavar="NAME")


async def run(args: argparse.Namespace, settings: Settings) -> str:
    """Returns some text for the host, or raises a `Refusal` that says what is wrong."""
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
        if action not in (_void, _void_round):
            try:
                await database.prepare()
            except Outage as error:
                raise Refusal(503, "unavailable", f"Nothing was changed. {error}") from None
        services = Services(bus)
        await services.game.start()
        try:
            return await action(args, database, services)
        except DatabaseAway as error:
            raise Refusal(503, "unavailable", error.cause or str(error)) from None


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
        await outbox.mark_behind(db, player_id, system_clock())
    change = PlayerChanged(player_id, renamed=True, banned=args.banned)
    services.bus.post(peers.PLAYERS, msgspec.json.encode(change))
    said = f"{who} is {'banned' if args.banned else 'not banned'}."
    logged = await asyncio.gather(
        hiding.try_to_log(database, services, player_id),
        outbox.Outbox(database, services, system_clock).flush(player_id),
    )
    if all(logged):
        return said
    return f"{said} The leaderboards will follow once the game service answers."


async def _void(args: argparse.Namespace, _: Database, services: Services) -> str:
    if not is_id(args.match):
        raise unknown_match()
    await services.ask_json(Void(args.match))
    return f"The match {args.match} is void."


async def _void_round(args: argparse.Namespace, _: Database, services: Services) -> str:
    if not is_id(args.tournament):
        raise unknown_tournament()
    if not 1 <= args.round <= MAX_ROUNDS:
        raise Refusal(400, "bad_round", f"Give a round from 1 to {MAX_ROUNDS}.")
    match_ids = await services.ask(GetRoundMatchIds(args.tournament, args.round))
    for match_id in match_ids:
        await services.ask_json(Void(match_id))
    return f"Round {args.round} of {args.tournament} is void: {len(match_ids)} matches."


async def _read_club(args: argparse.Namespace, database: Database, services: Services) -> str:
    moderator = _user_name() if args.by is None else args.by.strip()
    if not (0 < len(moderator) <= _MAX_MODERATOR_CHARS and moderator.isprintable()):
        detail = f"Give --by a name of 1 to {_MAX_MODERATOR_CHARS} printable characters."
        raise Refusal(400, "bad_name", detail)
    return await moderation.read(database, services, args.club, moderator, system_clock())


def _user_name() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return f"user {os.getuid()}"


async def _rename_club(args: argparse.Namespace, database: Database, services: Services) -> str:
    name = names.tidied(args.name).text
    async with database.transaction() as db:
        club = await moderation.find(db, args.club)
        await rows.change(db, club.id, name)
    services.bus.post(peers.CLUBS, msgspec.json.encode(ClubChanged(club.id)))
    return f"The club {club.id} is now {name}."
