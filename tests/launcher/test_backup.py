import asyncio
import gzip
import hashlib
import json
import shutil
from datetime import UTC, datetime, timedelta

import asyncpg
import pytest

from tests.launcher.serving import (
    Race,
    api,
    assert_refused,
    deal_of,
    leaderboard,
    serving,
    standings,
    wordrace,
)
from tests.support.stack import CHECKOUT, COUNTDOWN_S, wait_until
from wordrace.backup import format as backup_format
from wordrace.backup import player_rows
from wordrace.backup.format import Header, Message
from wordrace.backup.restore import restore
from wordrace.errors import LaunchError

KEPT = CHECKOUT / "tests" / "fixtures" / "backups"
FIRST = KEPT / "0.1.0.backup"
BARE = {"games": 0, "gateways": 0, "leaderboards": 0}


def resealed(path, change):
    """Changes a backup's text and makes its checksum fit, as a faulty writer would."""
    body = gzip.compress(change(gzip.decompress(FIRST.read_bytes().split(b"\n", 1)[1])))
    path.write_bytes(b"wordrace-backup 1 %s\n" % hashlib.sha256(body).hexdigest().encode() + body)
    return path


def aim_at(stack, monkeypatch):
    for variable, value in stack.env.items():
        monkeypatch.setenv(variable, value)


@pytest.mark.long
def test_a_running_service_comes_back_whole_in_another_that_is_running_but_empty(
    new_stack, scratch
):
    # `wordrace serve` has the real clock, which skipping two countdowns must not overtake.
    behind = datetime.now(UTC) - timedelta(seconds=2 * COUNTDOWN_S)
    source = new_stack(env={"WORDRACE_PARTITIONS": 3}, now=behind)
    over = Race(source.url, names=("Ада", "李明"), stack=source)
    result = over.finish()
    under_way = Race(source.url, stack=source)
    under_way.drop(2)
    board, rows = under_way.view(0), wait_until(lambda: leaderboard(source.url))
    # Nobody has opened this day, so only the secret can give the same deal again.
    unopened = str(source.now().date() - timedelta(days=3))
    file = scratch / "saved"
    assert wordrace("backup", file, env=source.env).returncode == 0
    assert file.stat().st_mode & 0o077 == 0
    deal = deal_of(source.url, "Edsger", unopened)
    source.close()

    with serving(scratch / "data") as served:
        done = wordrace("restore", file, "--data", scratch / "data")
        assert done.returncode == 0, done.stderr
        over.url = under_way.url = served.url
        assert leaderboard(served.url) == rows
        assert (over.view(), under_way.view(0)) == (result, board)
        assert deal_of(served.url, "Edsger", unopened) == deal
        under_way.drop(1)

        assert_refused(wordrace("restore", file, "--data", scratch / "data"), "isn't empty")
        assert [seat["moves"] for seat in under_way.view()["seats"]] == [3, 3]


@pytest.mark.parametrize("file", sorted(KEPT.glob("*.backup")), ids=lambda path: path.stem)
def test_every_kept_backup_still_opens_even_on_a_cluster(file, new_stack, monkeypatch):
    expected = json.loads(file.with_suffix(".json").read_text())
    made_at = datetime.fromisoformat(backup_format.check(file).made_at)
    stack = new_stack(**BARE, cluster=True, now=made_at + timedelta(days=1))
    aim_at(stack, monkeypatch)
    restore(file, None)
    for service in ("game", "leaderboard", "gateway"):
        stack.add(service)
    stack.wait_ready()

    # The race that was under way ends by its saved deadline, though nobody asks for it.
    assert standings(stack.url, len(expected["leaderboard"])) == expected["leaderboard"]
    assert api(stack.url, "GET", "/me", player=expected["player"])["id"] == expected["player"]["id"]
    for match_id, scores in expected["scores"].items():
        seats = api(stack.url, "GET", f"/matches/{match_id}")["seats"]
        assert [seat["score"] for seat in seats] == scores
    inbox = api(stack.url, "GET", "/me/inbox", player=expected["player"])["items"]
    assert [[item["id"], item["read"]] for item in inbox] == expected.get("inbox", [])
    for path, kept in expected.get("moderation", {}).items():
        rows = api(stack.url, "GET", f"/admin/{path}", player=expected["player"])[path]
        assert [{key: row[key] for key in ("id", "at", "reason")} for row in rows] == [
            {key: row[key] for key in ("id", "at", "reason")} for row in kept
        ]
    assert deal_of(stack.url, "Newcomer", expected["date"]) == expected["deal"]


@pytest.mark.long
@pytest.mark.parametrize("column", ["banned", "marked"])
async def test_pro_survives_and_so_does_a_ban_or_mark_made_while_the_backup_ran(
    new_stack, monkeypatch, tmp_path, column
):
    source, file = new_stack(), tmp_path / "saved"
    race = await asyncio.to_thread(Race, source.url, stack=source)
    race.finish()
    banned, pro = race.players
    assert wordrace("admin", "pro", pro["id"], env=source.env).returncode == 0
    # As a backup finds it when the ban reached the log just after that was read.
    database = await asyncpg.connect(source.database_url)
    await database.execute(
        f"UPDATE gateway.players SET {column} = true WHERE id = $1", banned["id"]
    )
    await database.close()
    assert wordrace("backup", file, env=source.env).returncode == 0
    source.close()

    target = new_stack(**BARE)
    aim_at(target, monkeypatch)
    await asyncio.to_thread(restore, file, None)
    for service in ("game", "leaderboard", "gateway"):
        target.add(service)
    target.wait_ready()
    assert api(target.url, "GET", "/me", player=pro)["pro"]
    assert [name for name, _ in standings(target.url, 1)] == [pro["name"]]


def test_a_folder_is_not_served_until_its_unfinished_restore_is_run_again(scratch):
    data = scratch / "data"
    astray = resealed(scratch / "astray", lambda text: text.replace(b"wr.log.1.", b"wr.log.9."))
    assert_refused(wordrace("restore", astray, "--data", data))
    assert_refused(wordrace("serve", "--data", data, "--port", 0), "didn't finish")
    done = wordrace("restore", FIRST, "--data", data)
    assert done.returncode == 0, done.stderr
    assert not (data / "restoring").exists()
    assert_refused(wordrace("restore", FIRST, "--data", data), "isn't empty")


def test_a_restore_that_fails_part_way_leaves_its_target_empty(new_stack, monkeypatch, tmp_path):
    aim_at(new_stack(**BARE), monkeypatch)
    astray = resealed(tmp_path / "astray", lambda text: text.replace(b"wr.log.1.", b"wr.log.9."))
    with pytest.raises(LaunchError, match="NATS failed"):
        restore(astray, None)
    assert restore(FIRST, None).startswith("Restored")


def test_a_restore_by_urls_waits_for_the_services_to_be_stopped(new_stack, monkeypatch):
    aim_at(new_stack(gateways=0, leaderboards=0), monkeypatch)
    with pytest.raises(LaunchError, match="Stop the game"):
        restore(FIRST, None)


async def test_rows_are_loaded_as_their_release_had_them_and_then_upgraded(
    new_stack, monkeypatch, tmp_path
):
    later = shutil.copytree(player_rows.MIGRATIONS, tmp_path / "migrations")
    (later / "9999_later.sql").write_text("ALTER TABLE players RENAME name TO nickname")
    monkeypatch.setattr(player_rows, "MIGRATIONS", later)
    stack = new_stack(**BARE)
    aim_at(stack, monkeypatch)
    await asyncio.to_thread(restore, FIRST, None)
    database = await asyncpg.connect(stack.database_url)
    assert await database.fetchval("SELECT count(*) FROM gateway.players WHERE nickname = 'Ada'")
    assert await database.fetchval("SELECT version_num FROM gateway.alembic_version") == "9999"
    await database.close()


def test_any_changed_or_missing_byte_is_noticed(tmp_path):
    file = tmp_path / "small"
    records = [Header("0.1.0", "2026-12-25", 1, None), Message.of("wr.log.0.x", b"\xff\x00\n")]
    with backup_format.writing(file) as write:
        for record in records:
            write(record)
    assert list(backup_format.read(file)) == records
    assert backup_format.check(file) == records[0]
    whole = file.read_bytes()
    for at in range(len(whole)):
        for broken in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            file.write_bytes(broken)
            with pytest.raises(LaunchError):
                backup_format.check(file)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda text: text + b'{"type": "mess', "damaged"),
        (lambda text: text.split(b"\n", 1)[1], "one header"),
        (lambda text: text.replace(b'"revision":"0', b'"revision":"9'), "later release"),
    ],
)
def test_a_bad_file_is_refused_before_its_target_is_touched(tmp_path, change, complaint):
    with pytest.raises(LaunchError, match=complaint):
        restore(resealed(tmp_path / "bad", change), tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_a_backup_that_fails_leaves_the_last_one_in_place(new_stack, tmp_path):
    stack = new_stack(**BARE)
    stack.nats.kill()
    (tmp_path / "nightly").write_text("yesterday")
    assert_refused(wordrace("backup", tmp_path / "nightly", env=stack.env), "Can't reach NATS")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["yesterday"]
