"""Carries out moderators' actions and undoes them, alike for the browser and the command line.

A change in PostgreSQL shares a transaction with its line in the record. For a change in the log the
line is written first, and confirmed afterwards, so that no crash leaves an action unrecorded.
"""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

import asyncpg

from wordrace_shared.contracts.commands import Look, SetReview, Void
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.games import HOUSE_BOTS
from wordrace_shared.contracts.tournament_commands import LookAtTournament
from wordrace_shared.runtime.clock import Clock
from wordrace_shared.wire.moderation import Action

from ..backend.database import Connection, Database
from ..backend.peers import ClubChanged, PlayerChanged
from ..backend.services import Services
from ..clubs import members
from ..clubs.outbox import Outbox
from ..clubs.refusals import unknown_club
from ..players import hiding
from ..players.accounts import unknown_player
from . import record
from .aspects import ASPECTS, State
from .moderators import Moderator
from .plans import REPORT, REVIEW, VOID, Plan, unknown_report


class Done(NamedTuple):
    action: Action
    # False while the leaderboards have yet to hear of it. A gateway goes on trying.
    logged: bool = True


class Desk:
    def __init__(
        self,
        database: Database,
        services: Services,
        clock: Clock,
        announce: Callable[[PlayerChanged], None],
        announce_club: Callable[[ClubChanged], None],
    ) -> None:
        self._database, self._services, self._clock = database, services, clock
        self._announce, self._announce_club = announce, announce_club

    async def perform(self, by: Moderator, plan: Plan) -> Done:
        await self._check_allowed(by, plan)
        if plan.aspect in (REVIEW, VOID):
            return await self._perform_in_log(by, plan)
        async with self._database.transaction() as db:
            before = {} if plan.aspect == REPORT else await self._read(db, plan)
            report = await _report_of(db, plan)
            if report and plan.aspect == REPORT:
                plan = plan._replace(player_id=report["player_id"], club_id=report["club_id"])
            else:
                await self._set(db, plan, before)
            action_id = await record.add(db, by, plan, before, self._clock(), confirmed=True)
            action = await _confirm(db, plan, action_id)
        return Done(action, await self._spread(plan))

    async def undo(self, by: Moderator, action_id: int) -> Done:
        async with self._database.connection() as db:
            row = _undoable(await record.find(db, action_id))
        ids = (row["player_id"], row["club_id"], row["match_id"])
        plan = Plan("undo", row["aspect"], record.state_in(row["before"]), *ids)
        await self._check_allowed(by, plan)
        if plan.aspect == REVIEW:
            await self._undo_in_log(by, row, plan)
        async with self._database.transaction() as db:
            if plan.aspect in ASPECTS:
                now = await self._read(db, plan)
                _undoable(await record.find(db, action_id))  # Nothing can get in ahead from here.
                await self._set(db, plan, now)
            await record.note_undone(db, action_id, by, self._clock())
            action = await record.one(db, action_id)
        return Done(action, await self._spread(plan))

    async def _check_allowed(self, by: Moderator, plan: Plan) -> None:
        """The command line is the host's, and may do anything."""
        if by.player_id is None:
            return
        query = "SELECT FROM reports WHERE id = $1 AND player_id = $2"
        reported = await self._database.fetch(query, plan.report_id, by.player_id)
        own = bool(reported) or plan.player_id == by.player_id
        if plan.match_id:
            own |= await self._played_in(plan.match_id, by.player_id)
        if own:
            detail = "This is about you, so leave it to another moderator or the site's host."
            raise Refusal(403, "not_allowed", detail)
        query = "SELECT FROM players WHERE id = $1 AND moderator"
        if plan.change.get("banned") and await self._database.fetch(query, plan.player_id):
            raise Refusal(403, "not_allowed", "Only the site's host can ban a moderator.")

    async def _played_in(self, match_id: str, player_id: str) -> bool:
        """A round's match has one seat, and its rivals are the rest of the tournament."""
        match = await self._services.ask(Look(match_id, player_id))
        if match.tournament_id is None:
            return match.you is not None
        tournament = await self._services.ask(LookAtTournament(match.tournament_id, player_id))
        return any(standing.player.id == player_id for standing in tournament.standings)

    async def _read(self, db: Connection, plan: Plan) -> State:
        state = await ASPECTS[plan.aspect].read(db, plan.club_id or plan.player_id or "")
        if state is None:
            raise unknown_club() if plan.club_id else unknown_player()
        return state

    async def _set(self, db: Connection, plan: Plan, now: State) -> None:
        if plan.aspect == "mark" and now["bot"] and not now["marked"]:
            raise Refusal(409, "registered_bot", "This player registered as a bot, and stays one.")
        row_id = plan.club_id or plan.player_id or ""
        await ASPECTS[plan.aspect].set(db, row_id, now | plan.change, self._clock())

    async def _perform_in_log(self, by: Moderator, plan: Plan) -> Done:
        match = await self._services.ask(Look(plan.match_id or "", plan.player_id))
        before: State = {}
        if plan.aspect == REVIEW:
            if match.you is None or plan.player_id in HOUSE_BOTS:
                detail = "That player has no score for the leaderboards in this match."
                raise Refusal(409, "not_ranked", detail)
            before = {"review": match.seats[match.you].review}
        async with self._database.transaction() as db:
            await _report_of(db, plan)
            action_id = await record.add(db, by, plan, before, self._clock(), confirmed=False)
        try:
            await self._services.ask_json(_review(plan, before) if before else Void(match.id))
        except Refusal as refusal:
            if refusal.status < 500:
                await self._database.fetch("DELETE FROM actions WHERE id = $1", action_id)
            raise
        async with self._database.transaction() as db:
            return Done(await _confirm(db, plan, action_id))

    async def _undo_in_log(self, by: Moderator, row: asyncpg.Record, plan: Plan) -> None:
        async with self._database.connection() as db:
            if not await record.begin_undo(db, row["id"], by, self._clock()):
                raise _undone_already()
        try:
            await self._services.ask(_review(plan, record.state_in(row["after"])))
        except Refusal as refusal:
            if refusal.status < 500:
                async with self._database.connection() as db:
                    await record.abandon_undo(db, row["id"], confirmed=row["confirmed"])
            raise

    async def _spread(self, plan: Plan) -> bool:
        """Tells the other gateways and the log of a change in PostgreSQL."""
        database, services, player_id = self._database, self._services, plan.player_id or ""
        if plan.aspect not in ASPECTS:
            return True
        if plan.club_id:
            self._announce_club(ClubChanged(plan.club_id))
            return True
        self._announce(PlayerChanged(player_id, renamed=True, banned=plan.change.get("banned")))
        if plan.aspect == "mark":
            return await hiding.try_to_log(database, services, player_id, hiding.MARKED)
        if plan.aspect != "ban":
            return True
        if plan.change["banned"]:
            async with database.connection() as db:
                for club_id in await members.keep_hosted(db, player_id):
                    self._announce_club(ClubChanged(club_id))
        logged = await asyncio.gather(
            hiding.try_to_log(database, services, player_id),
            Outbox(database, services, self._clock).flush(player_id),
        )
        return all(logged)


def _review(plan: Plan, was: State) -> SetReview:
    ids = (plan.match_id or "", plan.player_id or "")
    return SetReview(*ids, review=plan.change["review"], was=was["review"])


def _undone_already() -> Refusal:
    return Refusal(409, "cannot_undo", "That action has been undone already.")


def _undoable(row: asyncpg.Record) -> asyncpg.Record:
    if row["undone_ms"]:
        raise _undone_already()
    if row["aspect"] in (VOID, "role") or row["before"] is None:
        raise Refusal(409, "cannot_undo", "That action can't be undone.")
    if not row["can_undo"]:
        raise Refusal(409, "cannot_undo", "A later action changed the same thing. Undo that first.")
    return row


async def _report_of(db: Connection, plan: Plan) -> asyncpg.Record | None:
    if plan.report_id is None:
        return None
    report = await db.fetchrow("SELECT * FROM reports WHERE id = $1 FOR UPDATE", plan.report_id)
    if report is None:
        raise unknown_report()
    if report["closed_by"] and plan.aspect == REPORT:
        raise Refusal(409, "changed_since", "That report has been dealt with already.")
    return report


async def _confirm(db: Connection, plan: Plan, action_id: int) -> Action:
    await db.execute("UPDATE actions SET confirmed = true WHERE id = $1", action_id)
    query = "UPDATE reports SET closed_by = $2 WHERE id = $1 AND closed_by IS NULL"
    await db.execute(query, plan.report_id, action_id)
    return await record.one(db, action_id)
