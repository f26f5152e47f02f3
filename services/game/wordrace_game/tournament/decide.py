"""What each command does to a tournament. One that adds no event has been carried out before."""

from collections.abc import Iterable

from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.commands import Actor
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.tournament_commands import Bar
from wordrace_shared.tournaments.state import Entrant, Tournament
from wordrace_shared.wire.tournaments import MAX_PLAYERS

from .aggregate import TournamentDraft

MIN_PLAYERS = 2
# Those who have come and gone are remembered too.
MAX_ENTRANTS = 5 * MAX_PLAYERS
CUT_MS = 15_000


def enter(draft: TournamentDraft, actor: Actor, order: int) -> None:
    state = draft.state
    entrant = state.entrants.get(actor.id)
    if entrant and (entrant.plays_next or order < entrant.order):
        return
    if state.over:
        raise tournament_over()
    if len(state.rounds) + bool(state.draw) == len(state.created.rounds):
        raise Refusal(409, "too_late", "The last round has started. You can watch this one.")
    taken = sum(each.has_place for each in state.entrants.values())
    no_place = taken >= MAX_PLAYERS and not (entrant and entrant.has_place)
    if no_place or (entrant is None and len(state.entrants) >= MAX_ENTRANTS):
        detail = f"This tournament has its {MAX_PLAYERS} players. You can watch it."
        raise Refusal(409, "tournament_full", detail)
    draft.add(ev.Entered(actor.id, actor.bot, order))


def leave(draft: TournamentDraft, player_id: str) -> None:
    entrant = draft.state.entrants.get(player_id)
    if entrant and entrant.plays_next and not draft.state.over:
        draft.add(ev.Left(player_id))


def bar(draft: TournamentDraft, command: Bar) -> None:
    """Only joining again undoes a removal, since the player's place may have been taken."""
    state, player_id = draft.state, command.player_id
    if player_id not in state.entrants and (state.over or len(state.entrants) >= MAX_ENTRANTS):
        return
    entrant = state.entrants.get(player_id, Entrant())
    removed = entrant.removed or (command.removed and not state.over)
    if command.order > entrant.order:
        draft.add(ev.Barred(player_id, command.banned, removed, command.order))


def players_of_next_round(state: Tournament) -> tuple[str, ...]:
    return tuple(each for each, entrant in state.entrants.items() if entrant.plays_next)


def needs_draw(state: Tournament, number: int) -> bool:
    """A host asks for this round. It is false if the round has been drawn already."""
    _check_round(state, number)
    if number <= len(state.rounds) + bool(state.draw):
        return False
    if state.over:
        raise tournament_over()
    if state.running or state.draw:
        raise _round_running()
    if number > len(state.rounds) + 1:
        raise Refusal(409, "wrong_round", f"The next round is round {len(state.rounds) + 1}.")
    if len(players_of_next_round(state)) < MIN_PLAYERS:
        raise Refusal(409, "too_few_players", "A round needs two players. Wait for more to join.")
    return True


def cut(draft: TournamentDraft, number: int) -> None:
    state = draft.state
    _check_round(state, number)
    if number > len(state.rounds):
        raise Refusal(409, "wrong_round", f"Round {number} hasn't started.")
    if number == len(state.rounds) and (running := state.running):
        deadline_ms = max(draft.now_ms, running.draw.starts_at_ms) + CUT_MS
        if deadline_ms < running.deadline_ms:
            draft.add(ev.RoundCut(deadline_ms))


def end_round(
    draft: TournamentDraft, number: int, scores: Iterable[ev.RoundScore], absent: Iterable[str]
) -> None:
    state = draft.state
    if state.running and len(state.rounds) == number:
        draft.add(ev.RoundEnded(tuple(scores), tuple(absent)))
        if number == len(state.created.rounds):
            draft.add(ev.TournamentEnded("played"))


def end(draft: TournamentDraft) -> None:
    if draft.state.running:
        raise _round_running()
    if not draft.state.over:
        draft.add(ev.TournamentEnded("host"))


def stop_repeat(draft: TournamentDraft) -> None:
    if draft.state.series:
        draft.add(ev.RepeatStopped())


def call_off(draft: TournamentDraft) -> None:
    """Nothing more of it starts, though a round that is running is played to its end."""
    stop_repeat(draft)
    if not draft.state.running:
        end(draft)


def void_score(draft: TournamentDraft, number: int, player_id: str) -> None:
    played = draft.state.rounds
    if number <= len(played) and player_id not in played[number - 1].voided:
        draft.add(ev.ScoreVoided(number, player_id))


def tournament_over() -> Refusal:
    return Refusal(409, "tournament_over", "This tournament is over.")


def under_way() -> Refusal:
    detail = "The club has a tournament under way. Let it finish, or end it between rounds."
    return Refusal(409, "tournament_under_way", detail)


def _check_round(state: Tournament, number: int) -> None:
    if not 1 <= number <= (count := len(state.created.rounds)):
        raise Refusal(400, "bad_round", f"This tournament's rounds are numbered 1 to {count}.")


def _round_running() -> Refusal:
    detail = "A round is being played. Wait for its end, or cut it short."
    return Refusal(409, "round_running", detail)
