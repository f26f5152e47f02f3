"""The commands' arguments, and the connections that they share."""

import argparse
import asyncio
import contextlib

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.nats.bus import Bus
from wordrace_shared.postgres.failures import Outage
from wordrace_shared.runtime.settings import Settings, required

from ..backend.database import Database, DatabaseAway
from ..backend.services import Services
from . import changes, readings
from .call import Call, Perform

_CONNECT_S = 3.0
_HELP = {
    "player": "an id or a name",
    "club": "a code or an id",
    "match": "the id in its link",
    "tournament": "the id in its link",
    "report": "its id, from `queue`",
    "round": "its number, from 1",
    "number": "its number, from `actions`",
}

# Each command that is one of the moderators' actions: that action, its arguments and its summary.
_ACTIONS = {
    "release": ("release", "match player", "put a held or unranked score on the leaderboards"),
    "unrank": ("unrank", "match player", "take one score off the leaderboards"),
    "void": ("void", "match", "cancel a match, and undo all that it earned"),
    "mark-bot": ("mark_bot", "player", "mark a player as a bot, off people's leaderboards"),
    "unmark-bot": ("unmark_bot", "player", "take that mark back"),
    "rename": ("rename", "player name", "change a player's name, and lock it"),
    "unlock-name": ("unlock_name", "player", "let a player choose their name again"),
    "ban": ("ban", "player", "stop a player's play, and take them off the leaderboards"),
    "unban": ("unban", "player", "lift a ban"),
    "rename-club": ("rename", "club name", "change a club's name, and lock it"),
    "unlock-club-name": ("unlock_name", "club", "let a club's hosts choose its name again"),
    "close-club": ("close_club", "club", "close a club to everyone, its members too"),
    "reopen-club": ("reopen_club", "club", "open it again"),
    "dismiss": ("dismiss", "report", "close a report, and do nothing else"),
}


def add_commands(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(
        name: str, perform: Perform, takes: str, summary: str, *, by: bool = False
    ) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(admin_perform=perform, action=None, reason="", report=None)
        for each in takes.split():
            kind = int if each in ("round", "number") else str
            command.add_argument(each, metavar=each.upper(), type=kind, help=_HELP.get(each))
        if by:
            command.add_argument(
                "--by", metavar="NAME", help="who to record (default: your user name)"
            )
        return command

    for granting in (
        add("pro", changes.grant_pro, "player", "grant Pro to a player"),
        add("moderator", changes.appoint, "player", "open /admin to a player", by=True),
    ):
        granting.add_argument("--revoke", action="store_true", help="take it back instead")
    add("moderators", readings.moderators, "", "list the moderators")
    add("queue", readings.queue, "", "list the open reports and the held scores")
    add("search", readings.search, "text", "find players, clubs and matches")
    add("player", readings.player, "player", "show a player and their latest matches")
    add("evidence", readings.evidence, "match", "show how a match was played", by=True)
    add("club", readings.club, "club", "read a club, and record that you did", by=True)
    add("activity", readings.activity, "", "show each of the last 30 days")
    for name, (action, takes, summary) in _ACTIONS.items():
        command = add(name, changes.act, takes, summary, by=True)
        command.set_defaults(action=action)
        seen_by = "the player sees it" if action == "ban" else "for the record"
        command.add_argument("--reason", metavar="TEXT", default="", help=f"why; {seen_by}")
        if action != "dismiss":
            command.add_argument("--report", metavar="ID", help="a report that this closes")
    summary = "void every match of a tournament's round"
    add("void-round", changes.void_round, "tournament round", summary, by=True).set_defaults(
        action="void"
    )
    add(
        "actions", readings.actions, "", "list what moderators have done, latest first"
    ).add_argument("--before", metavar="NUMBER", help="go on from this action")
    add("undo", changes.undo, "number", "undo an action", by=True)


async def run(args: argparse.Namespace, settings: Settings) -> str:
    """Returns some text for the host, or raises a `Refusal` that says what is wrong."""
    async with contextlib.AsyncExitStack() as held:
        try:
            async with asyncio.timeout(_CONNECT_S):
                bus = await held.enter_async_context(Bus(settings.nats_url, "gateway"))
        except TimeoutError:
            detail = "NATS can't be reached, so nothing was changed. Check WORDRACE_NATS_URL."
            raise Refusal(503, "unavailable", detail) from None
        database = await Database.open(required(settings.database_url, "WORDRACE_DATABASE_URL"))
        held.callback(database.close)
        try:
            await database.prepare()
        except Outage as error:
            if args.action != "void":
                raise Refusal(503, "unavailable", f"Nothing was changed. {error}") from None
        services = Services(bus)
        await services.game.start()
        perform: Perform = args.admin_perform
        try:
            return await perform(Call(args, database, services))
        except DatabaseAway as error:
            raise Refusal(503, "unavailable", error.cause or str(error)) from None
