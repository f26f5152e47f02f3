"""Checks a moderator's request, and says what it would change."""

from typing import NamedTuple

from wordrace_shared.contracts.errors import Refusal, unknown_match
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.wire.moderation import NewAction

from ..clubs.refusals import unknown_club
from ..players import names
from ..players.accounts import unknown_player
from . import typed
from .aspects import State

# These are changed in the log, and `REPORT` changes nothing but its report.
REVIEW, VOID, REPORT = "review", "void", "report"


class Plan(NamedTuple):
    """`change` is laid over the aspect's present state."""

    action: str
    aspect: str
    change: State
    player_id: str | None = None
    club_id: str | None = None
    match_id: str | None = None
    report_id: str | None = None
    reason: str = ""


def unknown_report() -> Refusal:
    return Refusal(404, "unknown_report", "There is no such report. Its player may be erased.")


_UNKNOWN = {
    "player_id": unknown_player,
    "club_id": unknown_club,
    "match_id": unknown_match,
    "report_id": unknown_report,
}


def planned(wanted: NewAction) -> Plan:
    reason = typed.reason(wanted.reason)
    aspect, change, needs = _effect(wanted, reason)
    ids = {}
    for field in {*needs, *(["report_id"] if wanted.report_id else [])}:
        if not (given := getattr(wanted, field)):
            raise Refusal(400, "bad_request", f"`{wanted.action}` needs `{field}`.")
        if not is_id(given):
            raise _UNKNOWN[field]()
        ids[field] = given
    return Plan(wanted.action, aspect, change, reason=reason, **ids)


def _effect(wanted: NewAction, reason: str) -> tuple[str, State, list[str]]:
    match wanted.action:
        case "release" | "unrank":
            review = "released" if wanted.action == "release" else "unranked"
            return REVIEW, {"review": review}, ["match_id", "player_id"]
        case "void":
            return VOID, {}, ["match_id"]
        case "dismiss":
            return REPORT, {}, ["report_id"]
        case "mark_bot" | "unmark_bot":
            bot = wanted.action == "mark_bot"
            return "mark", {"bot": bot, "marked": bot}, ["player_id"]
        case "ban" | "unban":
            banned = wanted.action == "ban"
            return "ban", {"banned": banned, "ban_reason": reason if banned else ""}, ["player_id"]
        case "close_club" | "reopen_club":
            return "shut", {"shut": wanted.action == "close_club"}, ["club_id"]
        case "rename" | "unlock_name":
            return _naming(wanted)


def _naming(wanted: NewAction) -> tuple[str, State, list[str]]:
    if wanted.player_id and wanted.club_id:
        raise Refusal(400, "bad_request", "Give `player_id` or `club_id`, and not both.")
    change: State = {"name_locked": wanted.action == "rename"}
    if wanted.action == "rename":
        check = names.tidied if wanted.club_id else names.checked
        change["name"] = check(wanted.name or "").text
    return ("club_name", change, ["club_id"]) if wanted.club_id else ("name", change, ["player_id"])
