"""Makes matches: challenges, Dailies and Endless games."""

import datetime as dt
import secrets

from wordrace_shared.contracts.commands import Actor, needs_arranging
from wordrace_shared.contracts.dates import day_closes_ms, day_of
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Created, Event
from wordrace_shared.contracts.formats import not_switched_on
from wordrace_shared.contracts.games import GAMES, HOUSE_BOT_IDS, check_game
from wordrace_shared.contracts.lobby_events import Arranged
from wordrace_shared.contracts.review_events import Screened
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.wire.matches import NewMatch

from ..daily.day_rules import DayRules
from ..daily.prizes import Prizes
from ..installation.secret import Secret
from ..installation.switch import Switch
from ..match import decide, due_times, lobby
from ..match.decide import MatchDraft
from ..match.state import Match
from ..play.match_store import MatchStore
from ..rules.daily_draws import ARCHIVE_START
from ..rules.rulebook import Rulebook, Rulebooks
from . import challenges
from .deals import Deals


class NewMatches:
    def __init__(
        self,
        matches: MatchStore,
        day_rules: DayRules,
        prizes: Prizes,
        rulebooks: Rulebooks,
        switch: Switch,
        secret: Secret,
        clock: Clock,
        deals: Deals,
        *,
        screened: bool = False,
    ) -> None:
        self.deals = deals
        self._screened = screened
        self._matches = matches
        self._day_rules = day_rules
        self._prizes = prizes
        self._rulebooks = rulebooks
        self._switch = switch
        self._secret = secret
        self._clock = clock

    async def current_rulebook(self) -> Rulebook:
        return self._rulebooks[(await self._switch.current()).rules]

    async def rulebook_for_race(self, game: str, level: str) -> Rulebook:
        rulebook = await self.current_rulebook()
        if not rulebook.offers(game, "challenge", level):
            raise not_switched_on()
        return rulebook

    async def challenge(self, request: NewMatch, now_ms: int) -> Created:
        """The first event of a challenge, on a new seed."""
        level = check_game(request.game, "challenge", request.level)
        capacity, live = challenges.checked_capacity(request), request.pace != "anytime"
        rulebook = await self.rulebook_for_race(request.game, level)
        seed = secrets.token_hex(32)
        timed = live or GAMES[request.game].anytime_clock
        return Created(
            rules=rulebook.version,
            words_hash=rulebook.words_hash,
            game=request.game,
            mode="challenge",
            level=level,
            pace="live" if live else "anytime",
            capacity=capacity,
            clock_s=(request.clock_s or due_times.STANDARD_CLOCK_S) if timed else None,
            seed=seed,
            setup=await self.deals.set_up(rulebook, request.game, "challenge", seed, {}),
            ends_by_ms=now_ms + (due_times.WAITING_MS if live else due_times.ANYTIME_MS),
            listed=request.listed,
        )

    async def opening(
        self, created: Created, terms: Arranged, *, needed: bool = False
    ) -> list[Event]:
        """A plain challenge does without its terms until they are switched on."""
        if (await self._switch.current()).events >= terms.since:
            return [created, terms, *await self._screening()]
        if needed:
            raise not_switched_on()
        return [created]

    async def _screening(self) -> list[Event]:
        on = self._screened and (await self._switch.current()).events >= Screened.since
        return [Screened()] if on else []

    async def create(self, match_id: str, actor: Actor, request: NewMatch) -> Match:
        level = check_game(request.game, request.mode, request.level)
        day = _day_to_play(request, day_of(self._clock()))
        if request.mode != "challenge":
            challenges.check_solo(request)
        if request.mode == "daily":
            match_id = self._secret.derived_id("daily", actor.id, request.game, level, day)

        async def decision(draft: MatchDraft) -> None:
            if draft.before is not None:
                decide.seat_of(draft.before, actor.id)
                return
            if request.mode == "challenge":
                created = await self.challenge(request, draft.now_ms)
                terms = challenges.arranged(request, actor.id)
                opening = await self.opening(created, terms, needed=needs_arranging(request))
            else:
                opening = [await self._solo(actor, request, level, day), *await self._screening()]
            bots = [Actor(HOUSE_BOT_IDS[strength], bot=True) for strength in request.bots]
            lobby.create(draft, opening, [actor, *bots])

        store = self._matches.change if request.mode == "daily" else self._matches.make
        return await store(match_id, decision)

    async def _solo(self, actor: Actor, request: NewMatch, level: str, day: dt.date) -> Created:
        info, secret = GAMES[request.game], self._secret.value
        rulebook = await self._day_rules.rulebook(day, request.game, request.mode, level)
        if rulebook is None:
            raise not_switched_on()
        game = rulebook.games[request.game]
        daily = request.mode == "daily"
        seed = game.daily_seed(secret, level, day) if daily else secrets.token_hex(32)
        paid = info.prize and (await self._prizes.standing(actor.id, request.game, level, day))[0]
        ends = daily and not info.archive
        return Created(
            rules=rulebook.version,
            words_hash=rulebook.words_hash,
            game=request.game,
            mode=request.mode,
            level=level,
            pace="anytime",
            capacity=1,
            clock_s=None,
            seed=seed,
            setup=await self.deals.set_up(
                rulebook, request.game, request.mode, seed, game.notices(secret, day)
            ),
            date=day,
            ends_by_ms=day_closes_ms(day) if ends else None,
            prize_paid=paid,
        )


def _day_to_play(request: NewMatch, today: dt.date) -> dt.date:
    day = request.date or today
    if day > today:
        raise Refusal(400, "future_date", f"That day hasn't come yet. Today is {today}.")
    if day != today and not (request.mode == "daily" and GAMES[request.game].archive):
        raise Refusal(400, "no_archive", "Only a game with an Archive has past days to play.")
    if day < ARCHIVE_START and request.mode != "challenge":
        raise Refusal(400, "before_archive", f"The Archive starts on {ARCHIVE_START}.")
    return day
