"""Three nats-servers whose disks fill at once, as they do when they share one."""

import pytest

from tests.disk.player import Player
from tests.support.stack import wait_until
from wordrace_shared.contracts import subjects

pytestmark = pytest.mark.long


def test_a_cluster_whose_disks_filled_has_its_whole_log_after_a_restart(new_disk, new_stack):
    disks = [new_disk(32) for _ in range(3)]
    spare = iter(disks)
    stack = new_stack(
        leaderboards=0, cluster=True, prepare_nats=lambda node: next(spare).hold_store_of(node)
    )
    player = Player(stack.url)
    player.play_on(30)
    for disk in disks:
        disk.fill()
    player.play_until_refused()
    wait_until(lambda: "log_frozen" in player.problems())
    assert player.move() == "log_full"

    for node, disk in zip(stack.nats_nodes, disks, strict=True):
        node.stop()
        disk.make_room()
    for node in stack.nats_nodes:
        node.start()
    player.play_on()
    player.wait_for_problems()
    assert player.lost_moves(stack.nats_url) == []


def test_a_cluster_that_comes_back_without_its_log_takes_no_moves_and_says_so(new_stack):
    stack = new_stack(leaderboards=0, cluster=True)
    player = Player(stack.url)
    player.play_on(5)
    wait_until(lambda: player.metrics().get("wordrace_log_bytes"))
    for partition in range(2):
        assert stack.ask_jetstream(f"STREAM.DELETE.{subjects.log_stream(partition)}")
    wait_until(lambda: "log_lost" in player.problems())
    assert not player.get("/readyz").json()["ready"]
    assert Player(stack.url).move() == "log_full"
