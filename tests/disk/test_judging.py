"""When room is too little, how that is logged, and when NATS is restarted. No server runs."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

from wordrace.local import thaw
from wordrace_shared.contracts.condition import Storage, Trouble, combined
from wordrace_shared.runtime import trouble_log
from wordrace_shared.runtime.disk import Disk, disk_trouble, measure

MB, GB = 10**6, 10**9
LOW, FULL = Trouble("disk_low", "low"), Trouble("log_full", "full")


@pytest.mark.parametrize(
    ("size", "free", "low", "full"),
    [
        (1 * GB, 201 * MB, False, False),
        (1 * GB, 199 * MB, True, False),
        (1 * GB, 21 * MB, True, False),
        (1 * GB, 19 * MB, True, True),
        (1000 * GB, 6 * GB, False, False),
        (1000 * GB, 65 * MB, True, False),
        (1000 * GB, 63 * MB, True, True),
        (0, 0, False, False),  # as some network file systems report
    ],
)
def test_a_small_disk_is_judged_by_its_share_and_a_large_one_by_its_bytes(size, free, low, full):
    disk = Disk(size - free, free)
    assert (disk.is_low, disk.is_full) == (low, full)
    assert bool(disk.warning(Path("/data"))) == low


def test_a_folder_that_is_yet_to_be_made_is_on_its_parents_disk(new_disk):
    disk = new_disk()
    folder = disk.from_outside / "not/yet"
    assert disk_trouble(folder) is None
    disk.fill(leaving_mb=1)
    assert measure(folder) == (disk.usage.used, disk.usage.free)
    assert disk_trouble(folder).detail.endswith("has 1.0 MB free of 16.8 MB. Make room on it.")


def test_several_workers_show_the_fullest_disk_and_each_trouble_once():
    blind = Storage(log_bytes=9, troubles=(FULL,))
    roomy = Storage(log_bytes=7, disk_used_bytes=1, disk_free_bytes=50, last_backup_ms=3)
    tight = Storage(log_bytes=8, disk_used_bytes=2, disk_free_bytes=5, troubles=(LOW, FULL))
    assert combined([]) is None
    assert combined([blind, roomy, tight]) == Storage(
        log_bytes=9, disk_used_bytes=2, disk_free_bytes=5, last_backup_ms=3, troubles=(FULL, LOW)
    )


def test_a_trouble_that_comes_and_goes_is_not_logged_each_time_but_one_that_stays_is():
    troubles = trouble_log.TroubleLog()
    with capture_logs() as lines:
        for now_s in range(10):
            troubles.update([] if now_s % 2 else [FULL], now_s)
        for now_s in range(10, 100):
            troubles.update([FULL], now_s)
    assert [line["event"] for line in lines] == ["log_full", "trouble_over", "log_full"]


def restart_times(is_frozen, has_room, seconds):
    times, now = [], SimpleNamespace(s=0)
    nats = SimpleNamespace(running=True, stop=lambda: times.append(now.s))
    thawing = thaw.Thaw(nats, lambda: is_frozen(now.s), lambda: has_room(now.s))
    for now.s in range(seconds):
        thawing.check(now.s)
    return times


def test_nats_is_restarted_only_when_it_is_frozen_and_its_disk_has_room():
    assert restart_times(lambda s: 20 <= s < 55, lambda s: not 20 <= s < 50, 200) == [50]


def test_nats_that_keeps_freezing_is_restarted_less_and_less_often():
    times = restart_times(lambda _: True, lambda _: True, 1000)
    assert times == [0, 10, 30, 70, 150, 310, 610, 910]
