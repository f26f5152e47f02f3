import datetime as dt

import msgspec
import pytest
from structlog.testing import capture_logs

from tests.leaderboard.evenings import CLUB, SECRET, Evening, played
from tests.leaderboard.histories import NOON_MS, TODAY, begun, deal, hiding, player, race
from wordrace_leaderboard.projections.tournament_rows import MAX_LISTED_WINNERS
from wordrace_shared.contracts import events, queries
from wordrace_shared.contracts import tournament_events as ev
from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import new_id, round_id
from wordrace_shared.wire.clubs import MAX_MEMBERS
from wordrace_shared.wire.tournaments import MAX_PLAYERS, MAX_ROUNDS

ANN, BOB, CAT, DAN = map(player, range(4))


async def season(projected, from_ms=0, until_ms=None, members=None):
    entries = await projected.ask(queries.GetSeason(CLUB, from_ms, until_ms, members))
    return [(e.rank, e.player.id, e.points, e.wins, e.played) for e in entries]


async def statistics(projected, who, own=False):
    profile = await projected.ask(queries.GetProfile(who, own=own))
    return [(s.played, s.wins, s.total_score, s.tags) for s in profile.statistics]


async def listed(projected, query):
    return [each.id for each in (await projected.ask(query)).tournaments]


async def seen_by_outsiders(projected):
    return [
        await projected.ask(query)
        for query in (
            queries.GetProfile(ANN),
            queries.GetMatches(ANN, own=False),
            queries.GetHeadToHead(ANN, BOB),
            queries.GetLiveMatches(),
            queries.GetPublicTournaments(),
            queries.GetLeaderboard("unsaid", "challenge", "hard"),
            queries.GetRatingBoard("unsaid", "hard"),
            queries.GetCalendar(ANN, "unsaid", "hard", TODAY),
            queries.CountOpenMatches(ANN, 9),
        )
    ]


async def test_no_entry_of_a_private_tournament_changes_any_public_answer(projected):
    await projected.feed(race({ANN: 2, BOB: 1}))
    before = await seen_by_outsiders(projected)
    for key, entries in played({ANN: 50, BOB: 40}):
        for count in range(len(entries)):
            await projected.feed((key, entries[: count + 1]))
            assert await seen_by_outsiders(projected) == before
    assert await statistics(projected, ANN, own=True) == [(2, 2, 52, {"echo": 1})]
    assert len((await projected.ask(queries.GetMatches(ANN, own=True))).matches) == 2


async def test_a_round_shows_nowhere_until_it_closes_and_then_has_no_place(projected):
    evening = Evening([ANN, BOB, CAT], public=True).start({ANN: 50, BOB: 40, CAT: None})
    for count in (1, 2, 4):
        await projected.feed(*((key, entries[:count]) for key, entries in evening))
        assert (await projected.ask(queries.GetMatches(ANN, own=True))).matches == []
        assert (await projected.ask(queries.GetLiveMatches())).matches == []
        assert await projected.ask(queries.CountOpenMatches(ANN, 9)) == 0
        assert await statistics(projected, ANN, own=True) == []

    await projected.feed(*evening.close())
    (match,) = (await projected.ask(queries.GetMatches(ANN, own=False))).matches
    assert (match.tournament_id, match.club_id) == (evening.id, CLUB)
    assert (match.seats[0].score, match.seats[0].place) == (50, None)
    assert await statistics(projected, ANN) == [(1, 1, 50, {"echo": 1})]
    assert await statistics(projected, BOB) == [(1, 0, 40, {"echo": 1})]
    assert await statistics(projected, CAT) == []
    assert (await projected.ask(queries.GetMatches(CAT, own=False))).matches == []
    assert await projected.board() == []


async def test_the_database_never_holds_a_seed_or_a_deal(projected):
    await projected.feed(*Evening([ANN, BOB]).start({ANN: 1, BOB: 2}))
    tables = await projected.dump()
    assert tables["tournaments"] and SECRET not in repr(tables)


async def test_a_void_or_a_ban_hands_the_points_and_the_win_on(projected):
    evening = played({ANN: 3, BOB: 2, CAT: 1}, public=True)
    await projected.feed(*evening)
    whole = [(1, ANN, 100, 1, 1), (2, BOB, 67, 0, 1), (3, CAT, 34, 0, 1)]
    assert await season(projected) == whole

    await projected.feed(*evening.ban(ANN))
    assert await season(projected) == [(1, BOB, 100, 1, 1), (2, CAT, 50, 0, 1)]
    await projected.feed(*evening.ban(ANN, False))
    assert await season(projected) == whole

    await projected.feed(*evening.void(1, ANN))
    assert await season(projected) == [(1, BOB, 100, 1, 1), (2, CAT, 50, 0, 1), (3, ANN, 0, 0, 0)]
    assert await statistics(projected, ANN) == []
    assert await statistics(projected, BOB) == [(1, 1, 2, {"echo": 1})]
    (past,) = (await projected.ask(queries.GetPastTournaments(CLUB))).tournaments
    assert [winner.id for winner in past.winners] == [BOB]


async def test_a_season_sums_what_finished_in_it_and_ranks_by_points_then_wins(projected):
    await projected.feed(
        *played({ANN: 2, BOB: 1}, at_ms=NOON_MS),
        *played({CAT: 2, BOB: 1, DAN: None}, at_ms=NOON_MS + 1),
        *played({DAN: 1, ANN: 2}, club="otherclub"),
        *Evening([ANN, BOB], rounds=2).start({ANN: 1, BOB: 2}).close(),
    )
    ann, cat, bob, dan = (ANN, 100, 1, 1), (CAT, 100, 1, 1), (BOB, 100, 0, 2), (DAN, 0, 0, 0)
    assert await season(projected) == [(1, *ann), (1, *cat), (3, *bob), (4, *dan)]
    assert await season(projected, until_ms=NOON_MS + 1) == [(1, *ann), (2, BOB, 50, 0, 1)]
    assert [row[1] for row in await season(projected, NOON_MS + 1, 2**70)] == [CAT, BOB, DAN]
    assert await season(projected, members=(BOB, CAT)) == [(1, *cat), (2, *bob)]
    assert await season(projected, members=()) == []
    await projected.feed(hiding(ANN))
    assert await season(projected) == [(1, *cat), (2, *bob), (3, *dan)]


async def test_a_clubs_day_is_the_public_board_less_the_others(projected):
    scores = {player(n): n % 4 for n in range(12)}
    late = deal(player(20), TODAY, 99, on_day=False)
    yesterday = deal(ANN, TODAY - dt.timedelta(days=1), 99)
    await projected.feed(*(deal(w, TODAY, s) for w, s in scores.items()), late, yesterday)
    await projected.feed(hiding(BOB))
    members = (ANN, ANN, BOB, DAN, player(7), player(10), player(20), player(21))
    board = await projected.ask(queries.GetLeaderboard("suit_spell", "daily", "standard", "day"))
    own = [entry for entry in board.entries if entry.player.id in members]
    expected = [msgspec.structs.replace(entry, rank=rank) for rank, entry in enumerate(own, 1)]
    assert len(expected) == 4
    day = queries.GetClubDay("suit_spell", "standard", TODAY, members)
    assert await projected.ask(day) == expected


async def test_past_tournaments_come_latest_first_in_pages_with_none_cancelled(projected):
    evenings = [played({ANN: 1, BOB: 2}, at_ms=NOON_MS + n // 2) for n in range(5)]
    others = Evening([ANN]).then(ev.TournamentEnded("host")), Evening([ANN])
    await projected.feed(*(evening.own for evening in (*evenings, *others)))
    seen, cursor = [], None
    for _ in range(3):
        page = await projected.ask(queries.GetPastTournaments(CLUB, 2, cursor))
        seen, cursor = seen + [each.id for each in page.tournaments], page.next_cursor
    assert cursor is None
    assert seen == [e.id for e in sorted(evenings, key=lambda e: (e.at_ms, e.id), reverse=True)]


async def test_the_public_list_has_what_is_on_then_what_is_coming_and_two_of_a_club(projected):
    def public(players, club=None, **terms):
        return Evening(players, public=True, club=club or new_id(), **terms)

    crowded = [public([], CLUB, starts_at_ms=NOON_MS + n) for n in range(10)]
    expected = [
        public([ANN, BOB, CAT]).start({ANN: 1, BOB: 1}),
        public([ANN, BOB], starts_at_ms=NOON_MS).start({ANN: 1, BOB: 1}),
        public([ANN, BOB, CAT, DAN]),
        *crowded[:2],
        public([ANN], starts_at_ms=NOON_MS + 99),
    ]
    left_out = [*crowded[2:], played({ANN: 1, BOB: 2}, public=True), Evening([ANN])]
    await projected.feed(*(evening.own for evening in (*left_out, *reversed(expected))))
    assert await listed(projected, queries.GetPublicTournaments(6)) == [e.id for e in expected]
    assert await listed(projected, queries.GetPublicTournaments(1)) == [expected[0].id]


async def test_a_full_tournament_in_which_all_tie_has_a_short_row_in_the_list(projected):
    scores = {player(n): 5 for n in range(MAX_PLAYERS)}
    await projected.feed(played(*[scores] * MAX_ROUNDS).own)
    assert await season(projected) == [(1, who, 1200, 1, 1) for who in scores]
    (past,) = (await projected.ask(queries.GetPastTournaments(CLUB))).tournaments
    assert (past.players, len(past.winners)) == (MAX_PLAYERS, MAX_LISTED_WINNERS)


DAMAGE = {
    "cut off": lambda evening: evening.own.entries.append(b'{"v":2'),
    "a repeat": lambda evening: evening.own.entries.append(evening.own.entries[-1]),
    "out of turn": lambda evening: evening.then(ev.RoundStarted(1)),
    "a match's event": lambda evening: evening.then(events.Started()),
    "a NUL in an id": lambda evening: evening.then(ev.Entered("player\0\0\0")),
}


@pytest.mark.parametrize("spoil", DAMAGE.values(), ids=DAMAGE)
async def test_a_damaged_entry_stops_its_tournament_loudly_and_no_other(projected, spoil):
    broken = Evening([ANN, BOB], public=True)
    await projected.feed(*broken)
    spoil(broken)
    with capture_logs() as logs:
        await projected.feed(*broken, *played({CAT: 1}))
        await projected.feed(*broken.start({ANN: 1}).close().then(ev.TournamentEnded("played")))
    assert [(line["event"], line["id"]) for line in logs] == [("tournament_damaged", broken.id)]
    assert await season(projected) == [(1, CAT, 100, 1, 1)]
    assert await listed(projected, queries.GetPublicTournaments()) == []


async def test_what_could_not_be_stored_or_kept_private_is_damaged_from_its_start(projected):
    histories = [
        Evening([], club="club\0\0\0\0").own,
        Evening([], starts_at_ms=2**63).own,
        Evening([]).own._replace(key="0touranother"),
        begun([ANN], key=round_id(new_id())),
    ]
    outcome = await projected.feed(*histories)
    assert [damage.key for damage in outcome.damage] == [history.key for history in histories]


BAD_QUERIES = [
    (queries.GetSeason("club\0", 0, None, None), "unknown_club"),
    (queries.GetSeason(CLUB, 0, None, (ANN,) * (MAX_MEMBERS + 1)), "bad_request"),
    (queries.GetClubDay("unsaid", "hard", TODAY, ("\0",)), "unknown_player"),
    (queries.GetClubDay("chess", "hard", TODAY, ()), "unknown_game"),
    (queries.GetPastTournaments(CLUB, cursor="nonsense"), "bad_cursor"),
    (queries.GetPublicTournaments(0), "bad_limit"),
]


async def test_a_bad_query_is_refused_by_name(projected):
    for query, code in BAD_QUERIES:
        with pytest.raises(Refusal) as refused:
            await projected.ask(query)
        assert refused.value.code == code
