"""Checks a request for a challenge, and says what it asks for beyond a plain one."""

from wordrace_shared.contracts.commands import needs_arranging
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.lobby_events import Arranged, RunningScore
from wordrace_shared.wire.matches import MAX_SEATS, NewMatch


def checked_capacity(request: NewMatch) -> int:
    live = request.pace != "anytime"
    needed = max(2, 1 + len(request.bots) + len(request.invite))
    capacity = request.seats or needed
    if not needed <= capacity <= MAX_SEATS:
        detail = "A challenge has 2 to 8 seats: one for you, and one for each bot or invitation."
        raise Refusal(400, "bad_seats", detail)
    if request.bots and (not live or len(set(request.bots)) < len(request.bots)):
        raise Refusal(400, "bad_bots", "House bots race live, and each takes one seat at most.")
    if request.bots and not GAMES[request.game].house_bots:
        raise Refusal(400, "bad_bots", "This game has no house bots. Invite a friend instead.")
    if request.start == "manual" and not live:
        raise Refusal(400, "bad_terms", "Only a live race has a start that its host can make.")
    return capacity


def check_solo(request: NewMatch) -> None:
    if request.bots:
        raise Refusal(400, "bad_bots", "House bots only race in challenges.")
    if needs_arranging(request):
        detail = "Only a challenge takes `invite`, `start`, `view` or `best_of`."
        raise Refusal(400, "bad_terms", detail)


def arranged(request: NewMatch, host: str) -> Arranged:
    return Arranged(
        host=host,
        invited=request.invite,
        manual=request.start == "manual",
        fair=request.view == "fair",
        series=RunningScore(request.best_of) if request.best_of else None,
    )
