"""Whose inboxes a batch has changed, and telling the gateways so."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

import msgspec

from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.nats.bus import Bus
from wordrace_shared.tournaments.state import Tournament

from .notices import NoticeRow

CLUBS_A_MESSAGE = 1000


class Changed(NamedTuple):
    players: frozenset[str] = frozenset()
    clubs: frozenset[str] = frozenset()


def changed(
    notices: Iterable[NoticeRow],
    before: Mapping[str, Tournament],
    after: Mapping[str, Tournament],
) -> Changed:
    """`notices` are those of the batch's matches, both before it and after."""
    players, clubs = {notice.player_id for notice in notices}, set()
    for key, new in after.items():
        old = before.get(key)
        if old is None or (old.status, len(old.rounds)) != (new.status, len(new.rounds)):
            clubs.add(new.created.club_id)
        else:
            players |= {each for each, now in new.entrants.items() if old.entrants.get(each) != now}
    return Changed(frozenset(players), frozenset(clubs))


def announce(bus: Bus, inboxes: Changed) -> None:
    for player_id in filter(is_id, inboxes.players):
        bus.post(subjects.player_inbox(player_id), b"")
    clubs = iter(inboxes.clubs)
    while some := list(islice(clubs, CLUBS_A_MESSAGE)):
        bus.post(subjects.CLUB_INBOXES, msgspec.json.encode(some))
