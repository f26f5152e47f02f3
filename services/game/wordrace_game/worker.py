"""Takes commands off NATS and answers them."""

import asyncio
from typing import assert_never

import msgspec
import structlog

from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts.dates import day_end_ms, day_of, to_datetime
from wordrace_shared.contracts.errors import Refusal, busy
from wordrace_shared.contracts.events import EVENT_VERSION, Entry, PlayerHidden, decode_entry
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.log.jetstream import EventLog
from wordrace_shared.nats.bus import Message
from wordrace_shared.nats.rpc import as_refusal, encode_answer, encode_refusal
from wordrace_shared.nats.streams import Conflict
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.tasks import Tasks
from wordrace_shared.wire.service import Prize, RuleTables, Today

from . import rulebooks
from .daily.days import Days
from .lobby.new_matches import Lobby
from .lobby.quick_match import QuickMatch
from .match import decide, records, views
from .match.state import Match
from .play.match_store import OTHER_KEY_PREFIX, Decision, Matches
from .play.moves import Moves
from .rules.game import ARCHIVE_START, Fields, Work
from .slices import in_slices

MAX_COMMANDS = 20_000
# Records and replays play a match again. This is about two seconds of that, however it is split.
MAX_MOVES_TO_REFOLD = 20_000
MAX_REFOLDS_AT_ONCE = 2

_decode = msgspec.json.Decoder(cmd.Command).decode
_NO_REPLY = object()


def _view(match: Match, player_id: str | None) -> Fields:
    return views.snapshot(match, match.seat_of(player_id))


class Worker:
    def __init__(self, event_log: EventLog, clock: Clock, matches: Matches, days: Days) -> None:
        self._log = event_log
        self._bus = event_log.bus
        self._clock = clock
        self._matches = matches
        self._days = days
        self._refolds = asyncio.Semaphore(MAX_REFOLDS_AT_ONCE)
        self._moves_to_refold = 0
        self.moves = Moves(matches, days)
        self.lobby = Lobby(matches, days, clock)
        self.quick_match = QuickMatch(self._bus, matches, days, clock)
        self.tasks = Tasks()

    def take(self, message: Message) -> None:
        """Tasks start in order and a match's lock is fair, so its commands keep their order."""
        if len(self.tasks) < MAX_COMMANDS:
            self.tasks.spawn(self._serve(message))
        elif message.reply:
            self._bus.post(message.reply, encode_refusal(busy()))

    async def _serve(self, message: Message) -> None:
        command = None
        try:
            command = _decode(message.data)
            answer = await self.answer(command)
            if answer is _NO_REPLY:
                return
            data = encode_answer(answer)
        except Exception as error:
            with structlog.contextvars.bound_contextvars(match_id=getattr(command, "match_id", "")):
                data = encode_refusal(as_refusal(error))
        if message.reply:
            self._bus.post(message.reply, data)

    async def answer(self, c: cmd.Command) -> object:
        matches = self._matches
        match c:
            case cmd.MakeMove():
                match, repeated = await self.moves.make(c.match_id, c.player_id, c.move, c.receipt)
                if c.receipt:
                    return None if repeated else _NO_REPLY
                return _view(match, c.player_id)
            case cmd.Look():
                return _view(await matches.get(c.match_id), c.player_id)
            case cmd.GetVersion():
                return (await matches.get(c.match_id)).version
            case cmd.Create():
                return _view(await self.lobby.create(c.match_id, c.actor, c.request), c.actor.id)
            case cmd.Join(actor=actor):
                return await self._change(c.match_id, actor.id, lambda d: decide.join(d, actor))
            case cmd.Start(player_id=player):
                return await self._change(c.match_id, player, lambda d: decide.start(d, player))
            case cmd.Withdraw(player_id=player):
                return await self._change(c.match_id, player, lambda d: decide.withdraw(d, player))
            case cmd.Void():
                return await self._change(c.match_id, None, decide.void)
            case cmd.Rematch():
                return _view(await self.lobby.rematch(c.match_id, c.actor), c.actor.id)
            case cmd.Preview():
                match = await matches.get(c.match_id)
                number = decide.seat_of(match, c.player_id)
                decide.check_started(match, number)
                return match.game.preview(match.seats[number].position, c.cards)
            case cmd.GetRecord():
                match = await matches.get(c.match_id)
                return await self._refold(match, records.record(match))
            case cmd.GetReplay():
                match = await matches.get(c.match_id)
                return await self._refold(match, records.replay(match, c.cursor))
            case cmd.Seek():
                return _view(await self.quick_match.seek(c), c.actor.id)
            case cmd.Presence():
                await self.quick_match.presence(c.match_id, here=c.here)
                return None
            case cmd.GetToday():
                return await self._today(c.player_id)
            case cmd.GetRules():
                book = rulebooks.RULEBOOKS[rulebooks.CURRENT_RULES]()
                return RuleTables(book.version, {n: g.tables() for n, g in book.games.items()})
            case cmd.GetSigningKey():
                return self._days.digest("credentials").hex()
            case cmd.HidePlayer():
                await self._hide(PlayerHidden(c.player_id, c.hidden))
                if c.hidden:
                    await self.quick_match.dismiss(c.player_id)
                return None
            case _:
                assert_never(c)

    async def _change(self, match_id: str, player_id: str | None, decision: Decision) -> Fields:
        return _view(await self._matches.change(match_id, decision), player_id)

    async def _refold(self, match: Match, work: Work[object]) -> object:
        if self._moves_to_refold >= MAX_MOVES_TO_REFOLD:
            raise Refusal(429, "rate_limited", "Many replays are being made. Try again shortly.")
        self._moves_to_refold += match.version
        try:
            async with self._refolds:
                return await in_slices(work)
        finally:
            self._moves_to_refold -= match.version

    async def _today(self, player_id: str | None) -> Today:
        now_ms = self._clock()
        day = day_of(now_ms)
        notices: dict[str, str] = {}
        for game in (await self._days.rulebook(day)).games.values():
            notices |= game.notices(self._days.secret, day)
        prizes = [
            Prize(game, level, *await self._days.prize(player_id, game, level, day))
            for game, info in GAMES.items()
            for level in info.levels
            if info.prize and player_id
        ]
        ends_at = to_datetime(day_end_ms(day))
        return Today(day, to_datetime(now_ms), ends_at, ARCHIVE_START, notices, prizes)

    async def _hide(self, event: PlayerHidden) -> None:
        key = f"{OTHER_KEY_PREFIX}player{self._days.derived_id('player', event.player_id)}"
        stored = await self._log.last(key)
        last = decode_entry(stored.data) if stored else None
        if last and last.events == (event,):
            return
        entry = Entry(EVENT_VERSION, last.number + 1 if last else 1, self._clock(), (event,))
        try:
            await self._log.append(key, entry, stored.sequence if stored else 0)
        except Conflict:
            raise busy() from None
