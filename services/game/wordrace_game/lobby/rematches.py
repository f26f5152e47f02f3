"""Offers and accepts rematches. Their ids are derived, so all who ask meet in the same match."""

from functools import partial

from msgspec.structs import replace

from wordrace_shared.contracts.commands import Actor, Rematch
from wordrace_shared.contracts.errors import Refusal, busy, not_accepting
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.lobby_events import Arranged
from wordrace_shared.wire.matches import NewMatch

from ..installation.secret import Secret
from ..match import decide, lobby, series
from ..match.decide import MatchDraft
from ..match.state import Match
from ..play.match_store import MatchStore
from ..players.visibility import Visibility
from .hosts import Hosts
from .new_matches import NewMatches

MAX_OFFERS_TRIED = 5


class Rematches:
    def __init__(
        self,
        matches: MatchStore,
        new_matches: NewMatches,
        hosts: Hosts,
        visibility: Visibility,
        secret: Secret,
    ) -> None:
        self._matches, self._new_matches, self._secret = matches, new_matches, secret
        self._hosts, self._visibility = hosts, visibility

    async def take_seat(self, command: Rematch) -> Match:
        """An offer that was called off gives way to another, whose id follows from its own."""
        old = await self._matches.get(command.match_id)
        _check(old, command.actor)
        if old.next_match_id:
            await self._hosts.current(old.next_match_id)
        next_id = old.next_match_id or self._secret.derived_id("rematch", old.id)
        for _ in range(MAX_OFFERS_TRIED):
            new = await self._matches.change(next_id, partial(self._sit, old, command))
            link = partial(decide.continue_in, next_match_id=new.id, instead_of=old.next_match_id)
            old = await self._matches.change(old.id, link)
            if new.status != "cancelled":
                return new
            next_id = self._secret.derived_id("rematch instead of", new.id)
        raise busy()

    async def _sit(self, old: Match, command: Rematch, draft: MatchDraft) -> None:
        if draft.before is not None:
            if draft.before.seats_open:
                lobby.join(draft, command.actor)
            return
        if command.unwelcome:
            raise not_accepting("Your rival")
        was, terms = old.created, old.seating.terms
        seated = [seat.player_id for seat in old.seats]
        players = tuple([each for each in seated if not await self._visibility.is_hidden(each)])
        if len(players) < min(2, len(seated)):
            raise Refusal(409, "no_rematch", "Your rival no longer plays here. Start a new race.")
        invited = players if len(players) > 1 else ()
        seats = len(invited) or was.capacity
        request = NewMatch(was.game, was.mode, was.level, was.pace, seats, was.clock_s)
        created = replace(
            await self._new_matches.challenge(request, draft.now_ms),
            rematch_of=old.id if invited else None,
            invited=invited,
            listed=was.listed and not was.rated,
        )
        stays_host = old.seating.host in players and not was.rated
        arranged = Arranged(
            host=old.seating.host if stays_host else command.actor.id,
            invited=invited,
            manual=old.seating.manual,
            fair=bool(terms and terms.fair),
            rematch=bool(invited),
            series=series.carried_on(old),
        )
        bots = [Actor(each, bot=True) for each in players if each in HOUSE_BOTS]
        opening = await self._new_matches.opening(created, arranged)
        lobby.create(draft, opening, [command.actor, *bots])


def _check(old: Match, actor: Actor) -> None:
    decide.seat_of(old, actor.id)
    if old.created.mode != "challenge" or old.cancel_reason == "requeued":
        raise Refusal(409, "no_rematch", "Only a challenge has a rematch. Start a new game.")
    if old.in_round:
        raise Refusal(409, "no_rematch", "A round has no rematch. Go back to its tournament.")
    if not old.over:
        raise Refusal(409, "match_not_over", "Ask for a rematch when this match is over.")
