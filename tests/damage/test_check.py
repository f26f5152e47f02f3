"""`wordrace check` passes what is whole, and names each kind of fault."""

import json

import pytest

from tests.launcher.serving import wordrace
from tests.support.environment import CHECKOUT
from tests.support.stack import wait_until
from wordrace.backup.format import Message, read
from wordrace.check.findings import MAX_LISTED
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.ids import new_id
from wordrace_shared.nats import streams
from wordrace_shared.runtime.settings import SettingsError

FIXTURES = CHECKOUT / "tests/fixtures"


def kept_histories():
    """Both games, a tournament, days, prizes, a ban and an agenda, as the fixtures hold them."""
    histories = {}
    for line in (FIXTURES / "logs/events-2-tournament.jsonl").read_text().splitlines():
        kept = json.loads(line)
        histories.setdefault(kept["key"], []).append(kept["entry"])
    for record in read(FIXTURES / "backups/0.1.0.backup"):
        if isinstance(record, Message) and record.subject.startswith("wr.log."):
            histories.setdefault(record.subject.rpartition(".")[2], []).append(record.body)
    return histories


def changed(entries, kind, **fields):
    """A copy in which each event of that kind has these fields."""
    return [
        entry | {"events": [e | fields if e["type"] == kind else e for e in entry["events"]]}
        for entry in entries
    ]


def test_every_kind_of_aggregate_replays_and_players_with_no_row_are_lost(site):
    histories = kept_histories()
    site.game.kill()
    site.store(histories)
    site.settle()
    report = site.check()
    assert f"Read {sum(map(len, histories.values())):,} entries" in report.text
    assert "1 tournament," in report.text
    assert "whom PostgreSQL doesn't know" in report.text
    assert not any(word in report.text for word in ("replayed", "in part", "tables"))
    assert not report.passed
    assert site.troubles().keys() == {"players_lost"}

    site.accept()
    site.assert_well()
    site.game.start()
    lost = site.race().players[0]["id"]
    site.settle()
    site.sql("DELETE FROM gateway.credentials WHERE player_id = $1", lost)
    site.sql("DELETE FROM gateway.players WHERE id = $1", lost)
    assert f"1 player ({lost})" in site.troubles()["players_lost"]
    assert f"1 player ({lost})" in site.check().text


def test_erasing_banning_and_voiding_are_not_losses(site):
    race, _ = site.race(), site.race(finish=False)
    assert site.call("DELETE", "/me", player=race.players[0]).is_success
    for action in (["ban", race.players[1]["id"]], ["void", race.id]):
        done = wordrace("admin", *action, env=site.stack.env)
        assert done.returncode == 0, done.stderr
    wait_until(lambda: len(site.sql("SELECT FROM leaderboard.hidden")) == 2)
    site.back_up()
    site.assert_well()
    site.rebuild()
    done = wordrace("check", env=site.stack.env)
    assert (done.returncode, done.stderr) == (0, "")
    assert "2 matches" in done.stdout


def test_entries_that_do_not_hold_are_named_with_the_reason_in_bounded_output(site):
    sound = site.entries(site.race().id)
    day = {"v": 1, "number": 1, "at_ms": 1, "events": [{"type": "day_opened", "rules": 99}]}
    faults = {
        "garbledmatch": ([sound[0], b"\x1b[2J"], "entry 2 can't be read"),
        "laterrules": (changed(sound, "created", rules=99), "rules version 99 is unknown"),
        "otherwords": (changed(sound, "created", words_hash="0"), "word lists are not"),
        "illegalmove": (changed(sound, "moved", seat=7), "does not replay"),
        "wrongscore": (changed(sound, "scored", score=777), "is given 777"),
        "wrongwinner": (changed(sound, "finished", winners=[]), "its result is not"),
        "0day20260101": ([day], "rules version 99 is unknown"),
        "0prizeabcdefgh": ([day], "DayOpened does not belong"),
        "0tourabcdefgh": (sound, "does not begin with its creation"),
    }
    site.store({key: entries for key, (entries, _) in faults.items()})
    site.on_bus(lambda bus: streams.append(bus, subjects.state("seekabcdefgh"), b"{", None))
    site.settle()
    report = site.check()
    assert not report.passed
    for key, (_, reason) in faults.items():
        name = key.removeprefix("0day").replace("0prize", "prize ").replace("0tour", "tournament ")
        (line,) = (line for line in report.text.splitlines() if f" {name}: " in line)
        assert reason in line
    assert "state seekabcdefgh: it can't be read" in report.text
    assert "garbledmatch" in site.troubles()["data_damaged"]
    assert "garbledmatch" in site.back_up().warning

    site.store({new_id(): [b"x" * 5000] for _ in range(2 * MAX_LISTED)})
    text = site.check().text
    assert f"and {MAX_LISTED + len(faults) + 1} more" in text
    assert len(text) < 300 * MAX_LISTED


def test_wrong_tables_call_for_a_rebuild_and_a_lost_reminder_is_set_again(site):
    altered, dropped, going = site.race(), site.race(), site.race(finish=False)
    site.settle()
    for table in ("seats", "scores", "tallies"):
        site.sql(f"DELETE FROM leaderboard.{table} WHERE player_id = $1", altered.players[0]["id"])
    site.sql("DELETE FROM leaderboard.matches WHERE id = $1", dropped.id)
    hard = "UPDATE leaderboard.matches SET state = replace(state, 'easy', 'hard') WHERE id = $1"
    site.sql(hard, altered.id)
    report = site.check()
    assert not report.passed
    for said in (f"{altered.id}: its row isn't", f"{dropped.id}: the tables lack", "table seats"):
        assert said in report.text
    assert "`wordrace rebuild` mends" in report.text
    assert "restore" not in report.text
    site.rebuild()
    site.assert_well()

    site.sql("UPDATE leaderboard.tallies SET amount = amount + 1")
    assert "table tallies" in site.check().text
    assert site.stack.ask_jetstream(f"STREAM.PURGE.{subjects.DUE_STREAM}")
    assert f"match {going.id}: it won't move on" in site.check().text
    site.accept()
    site.assert_well()

    site.sql("UPDATE leaderboard.matches SET id = 'onlyinthetables' WHERE id = $1", dropped.id)
    with pytest.raises(SettingsError, match="onlyinthetables"):
        site.rebuild()
