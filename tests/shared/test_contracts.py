"""What another release, or a player's program, relies on."""

import importlib
from typing import get_args

import msgspec
import pytest

from tests.game.offline import OfflineMatch
from wordrace_game.lobby.seek_pointers import Pointer
from wordrace_game.rulebooks import load_rulebooks
from wordrace_shared.contracts import commands, events, formats, queries, tournament_commands
from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.requests import reply_type
from wordrace_shared.wire import matches, moves

# As the first release had them, which took each tag from its class's name.
FIRST_TAGS = """
    Create Join Start Withdraw Rematch MakeMove Look GetVersion Preview GetRecord GetReplay Void
    Seek Presence GetToday GetRules GetSigningKey HidePlayer
    GetLeaderboard GetRatingBoard GetSkill GetProfile GetHeadToHead GetMatches CountOpenMatches
    GetLiveMatches GetCalendar
"""
FIRST_WIRE_NAMES = {
    "frames": "Snapshot Update Ack Error Ping Pong Frame BoardChanged",
    "matches": """Slug Mode Pace Status Strength CancelReason NewMatch QuickMatch SeatFields Seat
        SeatChange Match""",
    "moves": "MoveNumber CardIndex Drop Hold Hint Play Done Resign Move",
    "players": "NameText Player Rating NewPlayer Rename Registered Me SignInCode SignIn Session",
    "records": "RECORD_FORMAT RecordSeat Record MissedMove ReplayStep Replay",
    "service": "Prize Today RuleTables Problem",
    "standings": """Window LeaderboardEntry Leaderboard RatingEntry RatingBoard SeatSummary
        MatchSummary MatchList LevelRating Statistics Streak Profile HeadToHead PlayedDay
        Calendar""",
    "suit_spell": "Card ScoredPlay Readout",
    "unsaid": "FoundWord Step DropResult",
}
REQUESTS = [
    *get_args(commands.AnyCommand),
    *get_args(tournament_commands.AnyTournamentCommand),
    *get_args(queries.AnyQuery),
]


def test_every_tag_of_the_first_release_is_still_served():
    assert set(FIRST_TAGS.split()) <= {kind.__struct_config__.tag for kind in REQUESTS}


@pytest.mark.parametrize("kind", REQUESTS)
def test_every_request_names_a_reply_that_can_be_decoded(kind):
    request = kind(**{each.name: None for each in msgspec.structs.fields(kind)})
    assert not isinstance(msgspec.inspect.type_info(reply_type(request)), msgspec.inspect.AnyType)


def test_a_quick_match_pointer_is_stored_as_the_first_release_stored_it():
    seek = {"type": "Seek", "actor": {"id": "playerann", "bot": False}, "game": "unsaid"}
    seek |= {"level": "easy", "skill": {"mu_milli": 1, "sigma_milli": 2, "games": 3}}
    stored = {"match_id": "somematch", "seek": seek, "at_ms": 4}
    written = msgspec.to_builtins(msgspec.convert(stored, Pointer))
    assert written == stored | {"seek": seek | {"issued_at_ms": 0}}


@pytest.mark.parametrize("module", FIRST_WIRE_NAMES)
def test_every_wire_name_of_the_first_release_can_still_be_imported(module):
    found = vars(importlib.import_module(f"wordrace_shared.wire.{module}"))
    assert set(FIRST_WIRE_NAMES[module].split()) <= found.keys()


def test_the_newest_formats_are_those_that_this_release_has():
    assert formats.NEWEST.events == max(event.since for event in get_args(events.Event))
    assert list(load_rulebooks()) == list(range(1, formats.NEWEST.rules + 1))


@pytest.mark.parametrize("name", GAMES)
def test_a_games_rules_its_catalog_entry_and_the_clients_types_agree(name):
    info, game = GAMES[name], load_rulebooks()[formats.NEWEST.rules].games[name]
    assert list(game.moves_by_tag) == info.listing().moves
    assert set(info.moves) <= set(get_args(moves.Move))
    for sent, stored in zip(info.moves, game.moves, strict=True):
        assert sent.__struct_fields__ == stored.__struct_fields__
    declared = (info.prize, info.house_bots, info.preview, info.live_scores)
    abilities = (game.prize, game.house_bot, game.preview, game.race)
    assert list(map(bool, declared)) == list(map(bool, abilities))
    assert all(game.offers(mode, level) for mode in info.modes for level in info.levels)

    offline = OfflineMatch(name).racing()
    shown = game.render(*game.look(offline.match, 0, 0)).keys() - {"score", "hidden"}
    assert shown == set(info.seat_fields.__struct_fields__) <= set(matches.Seat.__struct_fields__)
