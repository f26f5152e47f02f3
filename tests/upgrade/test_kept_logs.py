"""What an earlier release stored must read, score and project as it did then."""

import datetime as dt
import json
from collections import defaultdict

import msgspec
from msgspec.structs import replace

from tests.leaderboard.projections import dump
from tests.leaderboard.rig import open_rig
from tests.support.environment import CHECKOUT
from wordrace_game.verify import read_record, verify
from wordrace_shared.contracts.commands import GetRecord, Look
from wordrace_shared.contracts.queries import GetInbox, GetLeaderboard, GetRatingBoard, GetSeason
from wordrace_shared.contracts.tournament_commands import LookAtTournament
from wordrace_shared.nats.game_link import GameLink
from wordrace_shared.wire.clubs import SeasonEntry
from wordrace_shared.wire.inbox import Inbox
from wordrace_shared.wire.records import Record
from wordrace_shared.wire.tournaments import Tournament

LOG = CHECKOUT / "tests/fixtures/logs/events-2-tournament.jsonl"
LOBBIES = CHECKOUT / "tests/fixtures/logs/events-3-lobbies.jsonl"
REVIEWS = CHECKOUT / "tests/fixtures/logs/events-4-reviews.jsonl"
RECORD = CHECKOUT / "tests/fixtures/records/format-2-tournament.json"


def histories(log=LOG):
    """Each key with its entries, which pass through no type of today's on their way to the log."""
    entries = defaultdict(list)
    for line in map(json.loads, log.read_bytes().splitlines()):
        entries[line["key"]].append(json.dumps(line["entry"]).encode())
    return entries.items()


def nameless(rows):
    """The log has no names."""
    return [replace(row, player=replace(row.player, name="")) for row in rows]


def test_the_kept_log_has_a_cut_a_void_and_a_ban():
    entries = [json.loads(data) for _, history in histories() for data in history]
    kinds = {event["type"] for entry in entries for event in entry["events"]}
    assert kinds >= {"round_cut", "clock_cut", "score_voided", "barred", "agenda_set"}


async def test_the_kept_log_gives_the_kept_record_in_both_services(new_stack):
    record = read_record(RECORD.read_bytes())
    assert verify(record).startswith("The record holds: a tournament. Rounds: 3. Players: 4.")
    stack = new_stack(gateways=0)
    async with open_rig(stack) as rig:
        await rig.append(*histories())
        game = GameLink(rig.bus)

        async def ask(command, kind):
            return msgspec.json.decode(await game.ask_json(command), type=kind)

        tournament = await ask(LookAtTournament(record.id, None), Tournament)
        assert (tournament.status, tournament.standings) == ("finished", nameless(record.standings))
        for played in record.rounds:
            for match in played.matches:
                replayed = await ask(GetRecord(match.id), Record)
                assert replayed == replace(match, seats=nameless(match.seats))

        await rig.settle()
        season = await rig.ask(GetSeason(record.club_id, 0, None, None), list[SeasonEntry])
    assert {entry.player.id: (entry.points, entry.wins) for entry in season} == {
        row.player.id: (row.points, int(row.rank == 1)) for row in record.standings
    }
    assert (await dump(stack.database_url))["damaged"] == []


def holds(now, then):
    """Later releases may add fields, and the log has no names."""
    if isinstance(then, dict):
        return all(key == "name" or holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


async def test_the_kept_lobbies_show_the_same_seats_series_and_inboxes(new_stack):
    kept = json.loads(LOBBIES.with_suffix(".json").read_bytes())
    stack = new_stack(gateways=0, now=dt.datetime.fromisoformat(kept["now"]))
    async with open_rig(stack) as rig:
        await rig.append(*histories(LOBBIES))
        game = GameLink(rig.bus)
        for match in kept["matches"]:
            assert holds(msgspec.json.decode(await game.ask_json(Look(match["id"], None))), match)
            if match["seed"]:
                record = bytes(await game.ask_json(GetRecord(match["id"])))
                assert verify(read_record(record)).startswith("The record holds")
        await rig.settle()
        for player_id, wanted in kept["inboxes"].items():
            items = (await rig.ask(GetInbox(player_id), Inbox)).items
            assert [[item.kind, item.state, item.match_id] for item in items] == wanted != []


async def test_the_kept_reviews_give_the_same_board_and_ratings(new_stack):
    kept = json.loads(REVIEWS.with_suffix(".json").read_bytes())
    assert [review for *_, review in kept["reviews"]] == [
        "released",
        "unranked",
        "released",
        "held",
    ]
    assert [race["rating_note"] for race in kept["races"]] == [None, None, "met_twice"]
    stack = new_stack(gateways=0, now=dt.datetime.fromisoformat(kept["now"]))
    async with open_rig(stack) as rig:
        await rig.append(*histories(REVIEWS))
        game = GameLink(rig.bus)

        async def look(*about):
            return msgspec.json.decode(await game.ask_json(Look(*about)))

        for *about, review in kept["reviews"]:
            assert (await look(*about))["seats"][0]["review"] == review
        for race in kept["races"]:
            assert holds(await look(race["id"], None), race)
        await rig.settle()
        board = await rig.ask(GetLeaderboard("suit_spell", "daily", "standard"), dict)
        ratings = await rig.ask(GetRatingBoard("suit_spell", "standard"), dict)
    assert holds(board, kept["board"]) and len(board["entries"]) == 1
    assert holds(ratings, kept["ratings"])
    assert [entry["games"] for entry in ratings["entries"]] == [2, 2]
