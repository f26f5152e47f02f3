"""Puts the game service's parts together, and says which of them answers each command."""

from collections.abc import Awaitable, Callable

from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.events import Event
from wordrace_shared.contracts.tournament_commands import AnyTournamentCommand
from wordrace_shared.log.interface import Log
from wordrace_shared.nats.bus import Bus
from wordrace_shared.runtime.callbacks import Done
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.runtime.settings import Settings
from wordrace_shared.wire.service import RuleTables, WordLookUp, WordVerdict

from .daily.day_rules import DayRules
from .daily.prizes import Prizes
from .daily.today import today
from .deadlines.stored_reminders import Reminders
from .hosting.tournaments import Tournaments
from .installation.secret import Secret
from .installation.switch import Switch
from .installation.upkeep import upkeep
from .lobby import seats
from .lobby.deals import Deals
from .lobby.hosts import Hosts
from .lobby.meetings import Meetings
from .lobby.new_matches import NewMatches
from .lobby.quick_match import QuickMatch
from .lobby.rematches import Rematches
from .match import decide, reviews, views
from .match.state import Match
from .outbox import Outbox
from .play import replays
from .play.audiences import Audiences
from .play.match_store import MatchStore
from .play.moves import HINT, Made, Moves
from .play.referee import Referee
from .players.visibility import Visibility
from .rules.game import Fields
from .rules.rulebook import Rulebooks
from .share import Share
from .store.witness import Witness

# The sender learns the outcome in another way.
NO_REPLY = object()

ServedCommand = cmd.AnyCommand | AnyTournamentCommand
_FROM_VIEWERS = (cmd.MakeMove, cmd.Look, cmd.GetVersion)


def _view(match: Match, player_id: str | None) -> Fields:
    return views.snapshot(match, match.seat_of(player_id))


def _reply_to_move(c: cmd.MakeMove, match: Match, repeated: bool) -> object:
    if c.receipt:
        return None if repeated else NO_REPLY
    return _view(match, c.player_id)


class Handlers:
    def __init__(
        self,
        bus: Bus,
        log: Log[Event],
        clock: Clock,
        rulebooks: Rulebooks,
        secret: Secret,
        switch: Switch,
        reminders: Reminders,
        owns: Callable[[str], bool] = lambda _: True,
        witness: Witness | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._bus, self._settings = bus, settings or Settings(rate_limits="off")
        self._clock, self._secret, self._switch = clock, secret, switch
        self._rulebooks = rulebooks
        self._day_rules = DayRules(log, clock, rulebooks, switch)
        self._prizes = Prizes(log, clock, secret)
        self._visibility = Visibility(log, clock, secret)
        self.share = share = Share()
        self.outbox = Outbox(bus)
        self.audiences = Audiences(self.outbox.send, owns, clock)
        self.matches = MatchStore(log, clock, rulebooks, reminders, self.audiences, share, witness)
        self.moves = Moves(self.matches, self._prizes, share)
        self.referee = Referee(self.matches, share)
        self.new_matches = NewMatches(
            self.matches,
            self._day_rules,
            self._prizes,
            rulebooks,
            switch,
            secret,
            clock,
            Deals(share),
            screened=self._settings.rate_limits == "on",
        )
        self._hosts = Hosts(self.matches, self._visibility, clock)
        self._rematches = Rematches(
            self.matches, self.new_matches, self._hosts, self._visibility, secret
        )
        meetings = Meetings(log, self.matches, secret, clock)
        self.quick_match = QuickMatch(bus, self.matches, self.new_matches, meetings, secret, clock)
        self.tournaments = Tournaments(
            log,
            clock,
            self.matches,
            self.new_matches,
            secret,
            switch,
            reminders,
            bus.post,
            owns,
            witness,
        )

    def serve(self, c: ServedCommand, sender: str, done: Done[object]) -> Awaitable[object] | None:
        """A move goes to `done` with no task, unless it is a hint. For the rest, await `answer`."""
        if isinstance(c, _FROM_VIEWERS):
            self.audiences.note(c.match_id, sender)
        if not isinstance(c, cmd.MakeMove) or c.move.get("type") == HINT:
            return self.answer(c)

        def made(outcome: Made | Exception) -> None:
            try:
                reply = outcome if isinstance(outcome, Exception) else _reply_to_move(c, *outcome)
            except Exception as error:
                reply = error
            done(reply)

        self.share.note_move()
        self.moves.start(c.match_id, c.player_id, c.move, c.receipt, made)
        return None

    async def answer(self, c: ServedCommand) -> object:
        """The reply, which encodes as the type that the command names."""
        matches = self.matches
        match c:
            case cmd.MakeMove():
                self.share.note_move()
                made = await self.moves.make(c.match_id, c.player_id, c.move, c.receipt)
                return _reply_to_move(c, *made)
            case cmd.Look():
                return _view(await self._hosts.current(c.match_id), c.player_id)
            case cmd.GetVersion():
                return (await self._hosts.current(c.match_id)).version
            case cmd.Create(actor=actor) | cmd.Arrange(actor=actor):
                match = await self.new_matches.create(c.match_id, actor, c.request)
                return _view(self._hosts.note(match, actor.id), actor.id)
            case _ if isinstance(c, seats.SeatCommand):
                await self._hosts.current(c.match_id)
                match = await matches.change(c.match_id, seats.decision_for(c))
                return _view(self._hosts.note(match, sender := seats.sender_of(c)), sender)
            case cmd.HostHere():
                await self._hosts.hear(c.match_id, c.player_id)
                return None
            case cmd.Void():
                await self.tournaments.void(await matches.get(c.match_id))
                return _view(await matches.change(c.match_id, decide.void), None)
            case cmd.Rematch(actor=actor):
                match = await self._rematches.take_seat(c)
                return _view(self._hosts.note(match, actor.id), actor.id)
            case cmd.Preview():
                return decide.preview(await matches.get(c.match_id), c.player_id, c.selection)
            case cmd.GetRecord():
                return await replays.record(self.share, await matches.get(c.match_id))
            case cmd.GetReplay():
                return await replays.page(self.share, await matches.get(c.match_id), c.cursor)
            case cmd.GetEvidence():
                return await self.referee.evidence(await matches.get(c.match_id))
            case cmd.SetReview():
                await matches.change(c.match_id, lambda draft: reviews.set_review(draft, c))
                return None
            case cmd.Seek():
                return _view(await self.quick_match.seek(c), c.actor.id)
            case cmd.Presence():
                await self.quick_match.presence(c)
                return None
            case cmd.GetToday(player_id=viewer):
                return await today(
                    self._clock(), viewer, self._day_rules, self._prizes, self._secret
                )
            case cmd.GetRules():
                book = await self.new_matches.current_rulebook()
                return RuleTables(book.version, {n: g.tables() for n, g in book.games.items()})
            case cmd.LookUpWord():
                return await self._look_up(c)
            case cmd.GetSigningKey():
                return self._secret.digest("credentials").hex()
            case cmd.HidePlayer():
                version = await self._visibility.set(c)
                if c.hidden and version is None:
                    await self.quick_match.dismiss(c.player_id)
                return version
            case cmd.MarkBot():
                return await self._visibility.set(c)
            case cmd.GetUpkeep():
                return await upkeep(self._bus, self._settings)
            case cmd.SwitchOn():
                return await self._switch.switch_on(c.formats)
            case _:
                return await self.tournaments.answer(c)

    async def _look_up(self, c: cmd.LookUpWord) -> WordLookUp:
        version = (await self._switch.current()).rules if c.rules is None else c.rules
        if version not in self._rulebooks:
            detail = f"The rules have versions 1 to {max(self._rulebooks)}."
            raise Refusal(400, "unknown_rules", detail)
        games = self._rulebooks[version].games
        reasons = {name: game.why_not_a_word(c.word) for name, game in games.items()}
        verdicts = {name: WordVerdict(not reason, reason) for name, reason in reasons.items()}
        return WordLookUp(c.word, version, verdicts)
