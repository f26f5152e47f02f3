"""Which backups stay, and when the next is due. No server runs here."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from wordrace.backup.routine import is_due
from wordrace.backup.shelf import KEEP_DAMAGED, KEEP_UPGRADES, Shelf, open_shelf

START = datetime(2026, 12, 1, 3, tzinfo=UTC)
DAY = timedelta(days=1)


@pytest.fixture
def shelf(tmp_path):
    return Shelf("0123abcd", str(tmp_path), keep=3)


def add(shelf, day, versions="", damaged=False):
    path = shelf.path(START + day * DAY, versions, damaged=damaged)
    path.touch()
    shelf.rotate(path)
    return path


def paths(shelf):
    return [kept.path for kept in reversed(shelf.ours())]


def test_only_the_newest_stay(shelf):
    made = [add(shelf, day) for day in range(10)]
    assert paths(shelf) == made[-3:]


def test_damaged_backups_are_bounded_and_push_out_no_good_one(shelf):
    good = [add(shelf, day) for day in range(3)]
    damaged = [add(shelf, day, damaged=True) for day in range(3, 40)]
    assert paths(shelf) == good + damaged[-KEEP_DAMAGED:]


def test_an_upgrade_that_fails_at_every_start_keeps_the_backup_from_before_it(shelf):
    before = add(shelf, 0, "1.1.1.1")
    for day in range(1, 30):
        last = add(shelf, day, "2.1.1.1" if day < 10 else "2.2.1.1")
    assert paths(shelf)[0] == before
    assert paths(shelf)[-1] == last
    assert len(paths(shelf)) == KEEP_UPGRADES


def test_daily_backups_and_those_before_upgrades_do_not_push_each_other_out(shelf):
    upgrades = [add(shelf, day, f"{day}.1.1.1") for day in range(6)]
    daily = [add(shelf, day) for day in range(6, 20)]
    assert paths(shelf) == upgrades[-KEEP_UPGRADES:] + daily[-3:]


def test_no_other_file_in_the_folder_is_ever_removed(shelf, tmp_path):
    others = [add(Shelf("ffffffff", shelf.folder, 9), day) for day in range(9)]
    for name in ("nightly.backup", "wordrace-0123abcd-2026-13-45T000000Z.backup", ".notes"):
        others.append(tmp_path / name)
        others[-1].touch()
    abandoned = tmp_path / f"..{shelf.path(START).name}.77.77.part"
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    others.append(tmp_path / f"..{shelf.path(START).name}.78.78.part")
    others[-1].touch()
    shelf.sweep()
    ours = [add(shelf, day) for day in range(10, 20)]
    assert set(tmp_path.iterdir()) == {*others, *ours[-3:]}


def test_a_clock_that_was_once_far_ahead_stops_no_backup(shelf):
    for day in range(1000, 1003):
        add(shelf, day)
    assert is_due(shelf, START)
    assert add(shelf, 0).exists()
    assert not is_due(shelf, START)


def test_one_is_due_each_day_unless_none_are_kept(shelf):
    assert is_due(shelf, START)
    add(shelf, 0)
    assert not is_due(shelf, START + DAY - timedelta(seconds=1))
    assert is_due(shelf, START + DAY)
    assert not is_due(Shelf(shelf.id, shelf.folder, keep=0), START + DAY)


def test_a_data_folder_keeps_its_id_when_its_backups_move(shelf, tmp_path):
    shelf.store(tmp_path)
    assert open_shelf(tmp_path, tmp_path / "two", 3).id == shelf.id
