"""Makes matches: challenges, Dailies, Endless games and rematches."""

import datetime as dt
import secrets

from msgspec.structs import replace

from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.dates import day_closes_ms, day_of
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Created
from wordrace_shared.contracts.formats import not_switched_on
from wordrace_shared.contracts.games import GAMES, HOUSE_BOT_IDS, HOUSE_BOTS, check_game
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.wire.matches import NewMatch

from ..daily.day_rules import DayRules
from ..daily.prizes import Prizes
from ..installation.secret import Secret
from ..installation.switch import Switch
from ..match import decide, due_times
from ..match.decide import MatchDraft
from ..match.state import Match
from ..play.match_store import MatchStore
from ..rules.daily_draws import ARCHIVE_START
from ..rules.rulebook import Rulebook, Rulebooks
from ..slices import in_slices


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
    ) -> None:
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
        capacity = request.seats or max(2, 1 + len(request.bots))
        live = request.pace != "anytime"
        if capacity < max(2, 1 + len(request.bots)):
            detail = "A challenge has 2 to 8 seats, and needs one for you and one for each bot."
            raise Refusal(400, "bad_seats", detail)
        if request.bots and (not live or len(set(request.bots)) < len(request.bots)):
            raise Refusal(400, "bad_bots", "House bots race live, and each takes one seat at most.")
        if request.bots and not GAMES[request.game].house_bots:
            raise Refusal(400, "bad_bots", "This game has no house bots. Invite a friend instead.")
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
            setup=await in_slices(rulebook.games[request.game].set_up("challenge", seed, {})),
            ends_by_ms=now_ms + (due_times.WAITING_MS if live else due_times.ANYTIME_MS),
            listed=request.listed,
        )

    async def create(self, match_id: str, actor: Actor, request: NewMatch) -> Match:
        level = check_game(request.game, request.mode, request.level)
        day = _day_to_play(request, day_of(self._clock()))
        if request.bots and request.mode != "challenge":
            raise Refusal(400, "bad_bots", "House bots only race in challenges.")
        if request.mode == "daily":
            match_id = self._secret.derived_id("daily", actor.id, request.game, level, day)

        async def decision(draft: MatchDraft) -> None:
            if draft.before is not None:
                decide.seat_of(draft.before, actor.id)
                return
            if request.mode == "challenge":
                created = await self.challenge(request, draft.now_ms)
            else:
                created = await self._solo(actor, request, level, day)
            bots = [Actor(HOUSE_BOT_IDS[strength], bot=True) for strength in request.bots]
            decide.create(draft, created, [actor, *bots])

        store = self._matches.change if request.mode == "daily" else self._matches.make
        return await store(match_id, decision)

    async def rematch(self, match_id: str, actor: Actor) -> Match:
        """Its id follows from the old one's, so all who ask meet in the same match."""
        old = await self._matches.get(match_id)
        decide.seat_of(old, actor.id)
        if old.created.mode != "challenge" or old.cancel_reason == "requeued":
            raise Refusal(409, "no_rematch", "Only a challenge has a rematch. Start a new game.")
        if old.in_round:
            raise Refusal(409, "no_rematch", "A round has no rematch. Go back to its tournament.")
        if not old.over:
            raise Refusal(409, "match_not_over", "Ask for a rematch when this match is over.")
        players = tuple(seat.player_id for seat in old.seats)
        was = old.created
        seats = len(players) if len(players) > 1 else was.capacity
        listed = was.listed and not was.rated
        request = NewMatch(was.game, was.mode, was.level, was.pace, seats, was.clock_s)

        async def decision(draft: MatchDraft) -> None:
            if draft.before is None:
                created = await self.challenge(request, draft.now_ms)
                invited = players if len(players) > 1 else ()
                bots = [Actor(each, bot=True) for each in players if each in HOUSE_BOTS]
                rematch_of = match_id if invited else None
                created = replace(created, rematch_of=rematch_of, invited=invited, listed=listed)
                decide.create(draft, created, [actor, *bots])
            elif draft.before.seats_open:
                decide.join(draft, actor)

        new = await self._matches.change(self._secret.derived_id("rematch", match_id), decision)
        await self._matches.change(match_id, lambda draft: decide.continue_in(draft, new.id))
        return new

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
            setup=await in_slices(game.set_up(request.mode, seed, game.notices(secret, day))),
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
