"""The refusals about clubs that more than one module gives."""

from wordrace_shared.contracts.errors import Refusal


def unknown_club() -> Refusal:
    return Refusal(404, "unknown_club", "There is no such club. Check the link.")


def wrong_code() -> Refusal:
    detail = (
        "No club has that code. A code has 6 letters and digits, and never 0, O, 1, I or L. "
        "Check it, or ask the host whether it has been replaced."
    )
    return Refusal(404, "unknown_club", detail)


def several_codes() -> Refusal:
    return Refusal(404, "unknown_club", "There is more than one code in that. Send only one.")


def unknown_member() -> Refusal:
    return Refusal(404, "unknown_member", "That player is not in this club.")


def not_member() -> Refusal:
    return Refusal(403, "not_member", "Only the club's members can do that. Join it first.")


def not_host() -> Refusal:
    return Refusal(403, "not_host", "Only the club's hosts can do that.")


def not_owner(detail: str = "Only the club's owner can do that.") -> Refusal:
    return Refusal(403, "not_owner", detail)


def club_shut() -> Refusal:
    detail = "The site's moderators have closed this club. Ask whoever hosts the site."
    return Refusal(403, "club_shut", detail)
