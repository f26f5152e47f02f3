"""What one match has for its players' inboxes. Each player has one notice of it at most."""

from collections.abc import Iterator
from typing import NamedTuple

from wordrace_shared.contracts.games import HOUSE_BOTS

from .match_state import Lobby, Match

INVITED, ANSWERED, RACING = "invited", "answered", "racing"
FINISHED, DECLINED, NO_CONTEST = RESULTS = ("finished", "declined", "no_contest")


class NoticeRow(NamedTuple):
    player_id: str
    state: str
    at_ms: int
    match_id: str
    sender_id: str = ""


def notices_of(match: Match) -> Iterator[NoticeRow]:
    lobby = match.lobby
    seated = [match.seats[number].player_id for number in sorted(match.seats)]
    people = [each for each in seated if each not in HOUSE_BOTS]
    if lobby is None or match.stopped or not people:
        return
    if not match.open:
        if state := _result(match, lobby, people):
            sender = lobby.declined[-1] if state == DECLINED else ""
            at_ms = match.ended_ms or 0
            yield from (NoticeRow(each, state, at_ms, match.id, sender) for each in people)
    elif match.pace == "live" and match.status != "waiting":
        yield from (NoticeRow(each, RACING, match.created_ms, match.id) for each in people)
    else:
        for each in lobby.kept:
            yield NoticeRow(each, INVITED, match.created_ms, match.id, people[0])
        # Such a match goes no further with its host away, who must start it or close its seats.
        stalls = lobby.manual or match.pace == "anytime"
        # Whoever offered a rematch has seat 0, and stands in for a host who has yet to sit down.
        host = lobby.host if lobby.host in people else people[0]
        if stalls and lobby.answerer in people and lobby.answerer not in (host, people[0]):
            yield NoticeRow(host, ANSWERED, lobby.answered_ms, match.id, lobby.answerer)


def _result(match: Match, lobby: Lobby, people: list[str]) -> str | None:
    if lobby.cancel_reason == "withdrawn":
        return DECLINED if lobby.declined and match.capacity == 1 else None
    if len(people) < 2:
        # Its host has played, or meant to, and may have waited a week for an answer.
        unanswered = match.pace == "anytime" and lobby.cancel_reason == "too_few_moves"
        return NO_CONTEST if unanswered else None
    return {None: FINISHED, "too_few_moves": NO_CONTEST}.get(lobby.cancel_reason)
