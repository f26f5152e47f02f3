"""Answers the commands about who sits in a match."""

from functools import partial

from wordrace_shared.contracts import commands as cmd
from wordrace_shared.contracts.events import Event

from ..match import lobby
from ..match.state import Match
from ..store.job import Decision

SeatCommand = (
    cmd.Join
    | cmd.Start
    | cmd.Withdraw
    | cmd.Decline
    | cmd.GiveUpSeat
    | cmd.RemoveGuest
    | cmd.SetSeats
    | cmd.CloseSeats
)


def sender_of(command: SeatCommand) -> str:
    return command.actor.id if isinstance(command, cmd.Join) else command.player_id


def decision_for(command: SeatCommand) -> Decision[Match, Event]:
    match command:
        case cmd.Join(actor=actor):
            return partial(lobby.join, actor=actor)
        case cmd.Start(player_id=player):
            return partial(lobby.start, player_id=player)
        case cmd.Withdraw(player_id=player):
            return partial(lobby.withdraw, player_id=player)
        case cmd.Decline(player_id=player):
            return partial(lobby.decline, player_id=player)
        case cmd.GiveUpSeat(player_id=player):
            return partial(lobby.leave, player_id=player)
        case cmd.RemoveGuest(player_id=player, guest_id=guest):
            return partial(lobby.remove, player_id=player, guest_id=guest)
        case cmd.SetSeats(player_id=player, capacity=capacity):
            return partial(lobby.set_seats, player_id=player, capacity=capacity)
        case cmd.CloseSeats(player_id=player):
            return partial(lobby.close_seats, player_id=player)
