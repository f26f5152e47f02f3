"""The commands that change something."""

from wordrace_shared.contracts.commands import Void
from wordrace_shared.contracts.errors import Refusal, unknown_tournament
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.contracts.tournament_commands import GetRoundMatchIds
from wordrace_shared.runtime.clock import system_clock
from wordrace_shared.wire.moderation import NewAction
from wordrace_shared.wire.tournaments import MAX_ROUNDS

from ..moderation.desk import Done
from ..moderation.plans import Plan, planned
from ..players import names, pro
from .call import Call

_UNRECORDED = " PostgreSQL is away, so this is not in the record of actions."


async def act(call: Call) -> str:
    args = call.args
    if args.action == "void":
        return f"The match {call.match_id} is void." + await _void(call, call.match_id)
    player_id, who = await call.player() if "player" in args else (None, "")
    club_id = await call.club_id() if "club" in args else None
    name, match_id = vars(args).get("name"), vars(args).get("match")
    wanted = NewAction(args.action, player_id, club_id, match_id, args.report, name, args.reason)
    done = await call.desk.perform(call.by, planned(wanted))
    said = done.action.summary
    if name:
        said = f"{who or f'The club {club_id}'} is now {names.tidied(name).text}."
    elif args.action in ("ban", "unban"):
        said = f"{who} is {'banned' if args.action == 'ban' else 'not banned'}."
    return said + _delay(done)


async def undo(call: Call) -> str:
    done = await call.desk.undo(call.by, call.args.number)
    return f"Undone: {done.action.summary}{_delay(done)}"


def _delay(done: Done) -> str:
    return "" if done.logged else " The leaderboards will follow once the game service answers."


async def _void(call: Call, match_id: str) -> str:
    """A match can be voided with no database."""
    if not call.database.reachable:
        await call.services.ask_json(Void(match_id))
        return _UNRECORDED
    wanted = NewAction(
        "void", match_id=match_id, report_id=call.args.report, reason=call.args.reason
    )
    await call.desk.perform(call.by, planned(wanted))
    return ""


async def void_round(call: Call) -> str:
    tournament_id, number, caveat = call.args.tournament, call.args.round, ""
    if not is_id(tournament_id):
        raise unknown_tournament()
    if not 1 <= number <= MAX_ROUNDS:
        raise Refusal(400, "bad_round", f"Give a round from 1 to {MAX_ROUNDS}.")
    match_ids = await call.services.ask(GetRoundMatchIds(tournament_id, number))
    for match_id in match_ids:
        caveat = await _void(call, match_id)
    return f"Round {number} of {tournament_id} is void: {len(match_ids)} matches.{caveat}"


async def appoint(call: Call) -> str:
    (player_id, who), revoke = await call.player(), call.args.revoke
    plan = Plan("stand_down" if revoke else "appoint", "role", {"moderator": not revoke}, player_id)
    await call.desk.perform(call.by, plan)
    return f"{who} is not a moderator." if revoke else f"{who} is a moderator, and can open /admin."


async def grant_pro(call: Call) -> str:
    player_id, who = await call.player()
    async with call.database.transaction() as db:
        await (pro.revoke if call.args.revoke else pro.grant)(db, player_id, system_clock())
    return f"{who} is {'not ' * call.args.revoke}Pro."
