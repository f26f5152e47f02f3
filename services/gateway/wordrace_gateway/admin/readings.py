"""The commands that print what the moderators' page shows."""

import datetime as dt
from collections.abc import Mapping

from wordrace_shared.contracts.commands import GetEvidence
from wordrace_shared.contracts.ids import is_round_id
from wordrace_shared.contracts.losses import counted
from wordrace_shared.contracts.queries import GetHeld
from wordrace_shared.contracts.tournament_commands import GetRoundScope
from wordrace_shared.runtime.clock import system_clock
from wordrace_shared.wire import moderation as wire
from wordrace_shared.wire.standings import MatchSummary

from ..backend.peers import OtherAudiences
from ..clubs import moderation
from ..clubs.moderation import as_sections
from ..moderation import files, record, reports
from ..moderation.overview import Overview
from .call import Call


def _text(sections: Mapping[str, list[str]]) -> str:
    return "\n".join(as_sections(sections)[1:])


def _when(moment: dt.datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _flags(file: object, *flags: str) -> str:
    return "".join(f" [{flag.replace('_', ' ')}]" for flag in flags if getattr(file, flag))


def _player(player: wire.PlayerFile) -> str:
    flags = _flags(player, "bot", "marked", "banned", "moderator", "name_locked")
    return f"{player.id}  {player.name}{flags}"


def _club(club: wire.ClubFile) -> str:
    flags = _flags(club, "public", "closed", "name_locked")
    return f"{club.id}  {club.name}, members: {club.members}{flags}"


def _match(match: MatchSummary) -> str:
    seats = ", ".join(
        seat.player.name + ("" if seat.score is None else f" {seat.score}") for seat in match.seats
    )
    kind = f"{match.game} {match.mode} {match.level}"
    return f"{match.id}  {_when(match.created_at)}  {kind}, {match.status}: {seats}"


def _report(report: wire.Report) -> str:
    about = (
        f"player {report.player.id}" if report.player else f"club {report.club and report.club.id}"
    )
    where = f" in {report.match_id}" if report.match_id else ""
    return (
        f"{report.id}  {_when(report.at)}  {report.name} ({about}){where}, "
        f"from {report.reporter.name}: {report.reason}"
    )


def _held(held: wire.HeldScore) -> str:
    taken = "" if held.taken_ms is None else f" in {held.taken_ms / 1000:.1f} s"
    return (
        f"{held.match_id}  {_when(held.at)}  {held.player.name} ({held.player.id}), "
        f"{held.game} {held.mode} {held.level}: {held.score}{taken}"
    )


def _conduct(name: str, conduct: wire.Conduct) -> str:
    gap = "" if conduct.median_gap_ms is None else f", median gap {conduct.median_gap_ms} ms"
    moves = counted(conduct.moves, "move", "moves")
    return (
        f"{name}: score {conduct.score}, {moves} in {conduct.taken_ms / 1000:.1f} s"
        f"{gap}, {conduct.quick} too quick, {conduct.best} of {conduct.compared} a search's best"
    )


def _action(action: wire.Action) -> str:
    notes = [
        action.reason and f"Reason: {action.reason}",
        "" if action.confirmed else "[not confirmed]",
        action.undone_by and f"[undone by {action.undone_by}]",
    ]
    said = " ".join(filter(None, [action.summary, *notes]))
    return f"{action.id}  {_when(action.at)}  {action.by}: {said}"


async def moderators(call: Call) -> str:
    async with call.database.connection() as db:
        ids = await db.fetch("SELECT id FROM players WHERE moderator")
        found = await files.players(db, [row["id"] for row in ids])
    return _text({"Moderators": sorted(map(_player, found.values()))})


async def queue(call: Call) -> str:
    async with call.database.connection() as db:
        waiting = await reports.queue(db, None)
    held = await call.services.ask(GetHeld())
    await files.fill_names(call.database, [each.player for each in held.scores])
    return _text(
        {
            f"Reports, oldest first, of {waiting.total}": list(map(_report, waiting.reports)),
            f"Held scores, oldest first, of {held.total}": list(map(_held, held.scores)),
        }
    )


async def search(call: Call) -> str:
    found = await files.search(call.database, call.services, call.args.text)
    return _text(
        {
            "Players": list(map(_player, found.players)),
            "Clubs": list(map(_club, found.clubs)),
            "Matches": list(map(_match, found.matches)),
        }
    )


async def player(call: Call) -> str:
    page = await files.player_page(call.database, call.services, (await call.player())[0])
    return _text({"Player": [_player(page.player)], "Matches": list(map(_match, page.matches))})


async def club(call: Call) -> str:
    by = call.by.name or ""
    return await moderation.read(call.database, call.services, call.args.club, by, system_clock())


async def evidence(call: Call) -> str:
    if is_round_id(call.match_id):
        scope = await call.services.ask(GetRoundScope(call.match_id))
        async with call.database.connection() as db:
            await moderation.note_reading(db, scope.club_id, call.by.name or "", system_clock())
    found = await call.services.ask(GetEvidence(call.match_id))
    if not found.seats:
        return "There is no evidence until the race, or its round, has ended."
    players = [seat.player for seat in found.seats] + [bot.player for bot in found.house_bots]
    await files.fill_names(call.database, players)
    seats = [
        _conduct(f"{seat.player.name} ({seat.player.id})", seat.conduct)
        + (f" [{seat.review}]" if seat.review else "")
        for seat in found.seats
    ]
    bots = [_conduct(bot.player.name, bot.conduct) for bot in found.house_bots]
    return _text({"Seats": seats, "The house bots, on the same letters": bots})


async def activity(call: Call) -> str:
    days = (
        await Overview(call.database, call.services, system_clock, OtherAudiences()).activity()
    ).days
    lines = [f"{d.date}  {d.new_players:11,}  {d.players:7,}  {d.matches:7,}" for d in days]
    return "\n".join(["day         new players  players  matches", *lines])


async def actions(call: Call) -> str:
    async with call.database.connection() as db:
        page = await record.page(db, call.args.before)
    more = [f"For earlier ones, add --before {page.next_cursor}."] if page.next_cursor else []
    return _text({"Actions, latest first": [*map(_action, page.actions), *more]})
