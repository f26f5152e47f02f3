"""One player's inbox: the notices of their matches, and their clubs' tournaments."""

from wordrace_shared.contracts.dates import to_datetime
from wordrace_shared.contracts.queries import GetInbox
from wordrace_shared.tournaments.state import Entrant, Tournament
from wordrace_shared.wire.inbox import Inbox, InboxItem, RaceCall, TournamentNotice

from ..database import Connection
from ..projections import notices
from ..projections.match_state import Match
from ..projections.tournament_state import KEY_PREFIX
from ..projections.writer import decode_match, decode_tournament
from .arguments import checked_player, unnamed
from .lists import summary

# Each kind has its own bound, so that none can push another out. They add up to `MAX_ITEMS`.
MOST = {
    notices.INVITED: 30,
    notices.ANSWERED: 10,
    notices.FINISHED: 30,
    notices.DECLINED: 5,
    notices.NO_CONTEST: 5,
}
MOST_OPEN_TOURNAMENTS = 15
MOST_PAST_TOURNAMENTS = 5
MOST_RACES = 50


async def of_player(db: Connection, query: GetInbox) -> Inbox:
    player_id = checked_player(query.player_id)
    items, racing = [], []
    wanted = MOST | {notices.RACING: MOST_RACES}
    for state, at_ms, sender_id, stored in await db.fetch(
        """SELECT wanted, at_ms, sender_id, (SELECT state FROM matches WHERE id = match_id)
           FROM unnest($2::text[], $3::integer[]) AS kinds (wanted, most), LATERAL (
               SELECT * FROM notices WHERE player_id = $1 AND state = wanted
                 AND sender_id <> ALL($4::text[])
                 AND NOT EXISTS (SELECT FROM hidden WHERE hidden.player_id = sender_id)
               ORDER BY at_ms DESC, match_id DESC LIMIT most) AS latest""",
        *(player_id, list(wanted), list(wanted.values()), query.blocked),
    ):
        match = decode_match(stored)
        if state == notices.RACING:
            racing.append(RaceCall(match.id))
        else:
            items.append(_match_item(match, state, at_ms, sender_id))
    for tournament in await _tournaments(db, player_id, query.club_ids):
        entrant = tournament.entrants.get(player_id, Entrant())
        items.append(_tournament_item(tournament, entrant))
        if (running := tournament.running) and entrant.listed and player_id in running.draw.players:
            racing.append(RaceCall(tournament_id=tournament.id, round=len(tournament.rounds)))
    items.sort(key=lambda item: (item.at, item.id), reverse=True)
    return Inbox(items, len(items), racing)


def _match_item(match: Match, state: str, at_ms: int, sender_id: str) -> InboxItem:
    kind = "rematch" if match.lobby and match.lobby.rematch else "challenge"
    bots = {seat.player_id for seat in match.seats.values() if seat.bot}
    return InboxItem(
        # Each guest who answers is news of its own.
        id=f"{match.id}.{state}" + (f".{sender_id}" if state == notices.ANSWERED else ""),
        kind="result" if state in notices.RESULTS else kind,
        state=state,
        at=to_datetime(at_ms),
        match_id=match.id,
        sender=unnamed(sender_id, sender_id in bots) if sender_id else None,
        match=summary(match),
    )


async def _tournaments(
    db: Connection, player_id: str, club_ids: tuple[str, ...]
) -> list[Tournament]:
    """Those that are open, under way first, and each club's latest if the player was in it."""
    if not club_ids:
        return []
    found = await db.fetch(
        """(SELECT state FROM tournaments
            WHERE club_id = ANY($2) AND strpos(state, '"end_reason":') = 0
              AND NOT EXISTS (SELECT FROM damaged WHERE key = $5 || id)
            ORDER BY summary::json ->> 'round' = '0', summary::json ->> 'starts_at' NULLS FIRST, id
            LIMIT $3)
           UNION ALL
           (SELECT state FROM unnest($2::text[]) AS club, LATERAL (
                SELECT id, state, finished_ms FROM tournaments
                WHERE club_id = club AND finished_ms IS NOT NULL
                ORDER BY finished_ms DESC, id DESC LIMIT 1) AS latest
            WHERE EXISTS (
                SELECT FROM results WHERE (club_id, results.finished_ms, tournament_id, player_id)
                                        = (club, latest.finished_ms, id, $1))
            ORDER BY finished_ms DESC, id LIMIT $4)""",
        *(player_id, club_ids, MOST_OPEN_TOURNAMENTS, MOST_PAST_TOURNAMENTS, KEY_PREFIX),
    )
    return [decode_tournament(state) for (state,) in found]


def _tournament_item(tournament: Tournament, entrant: Entrant) -> InboxItem:
    created = tournament.created
    if tournament.over:
        state, at_ms = "finished", tournament.since_ms
    elif tournament.rounds:
        state, at_ms = "under_way", tournament.rounds[0].draw.starts_at_ms
    else:
        state, at_ms = "open", tournament.created_at_ms
    starts_at = None if created.starts_at_ms is None else to_datetime(created.starts_at_ms)
    return InboxItem(
        id=f"{tournament.id}.{state}",
        kind="tournament",
        state=state,
        at=to_datetime(at_ms),
        tournament_id=tournament.id,
        tournament=TournamentNotice(created.club_id, "", starts_at, entrant.plays_next),
    )
