"""A flipped bit costs all of a compressed block, and must cost no more than Wordrace says."""

import asyncio
import random
from contextlib import suppress

import pytest

from tests.damage import harm
from tests.damage.site import LOG, SMALL_BLOCKS, Site
from tests.damage.test_lost_entries import is_known_as_lost, page_of
from tests.gateway.clients import until
from tests.support.stack import wait_until
from wordrace.backup import messages
from wordrace_shared.contracts import subjects
from wordrace_shared.contracts.errors import NoReply
from wordrace_shared.log.jetstream import make_log
from wordrace_shared.nats import streams
from wordrace_shared.nats.bus import Bus

pytestmark = pytest.mark.long
# It has entries on both sides of the damaged block, and none in it.
STRADDLING = "straddlingmatch"


def damaged_site(new_stack, *, crash):
    """The site, and its matches in the order that they were stored."""
    site = Site(new_stack(env=SMALL_BLOCKS | {"WORDRACE_LOG_COMPRESSION": "on"}))
    race = site.race()
    entries = site.entries(race.id)
    site.store({STRADDLING: entries[:3]})
    matches = [race.id, *site.copies(race, 36)]
    site.store({STRADDLING: entries[3:]})
    blocks = harm.blocks(site.stack.folder)
    assert len(blocks) >= 3
    wait_until(lambda: blocks[1].read_bytes().startswith(b"cmp"))
    site.settle()
    for service in (site.game, site.leaderboard):
        service.kill()
    site.strike(harm.flip_compressed, lambda: blocks[1], crash=crash, restart=[])
    return site, matches


def test_what_follows_a_damaged_block_is_still_checked_saved_shown_and_rebuilt(new_stack):
    site, matches = damaged_site(new_stack, crash=False)
    report = site.check()
    hit = [each for each in matches if each in report.text]
    first = matches.index(hit[0])
    assert not report.passed
    assert hit == matches[first : first + len(hit)]
    assert 0 < first < first + len(hit) < len(matches)
    saved = {message.subject.rpartition(".")[2] for message in site.stored()}
    assert saved >= set(matches) - set(hit)
    is_known_as_lost(site, hit)
    assert {site.answer(each) for each in {STRADDLING, *matches} - set(hit)} == {"finished"}

    site.accept()
    site.stack.wait_ready()
    site.race()
    site.settle()
    site.assert_well()


def test_after_a_crash_the_loss_is_reported_however_much_nats_drops(new_stack):
    site, _ = damaged_site(new_stack, crash=True)
    for service in (site.leaderboard, site.game):
        service.start()
    site.game.wait_ready()
    assert not site.check().passed
    assert "data_lost" in site.troubles()
    assert site.back_up().damage


def test_a_leaderboard_service_that_has_to_pass_over_a_block_reports_the_loss(new_stack):
    site, _ = damaged_site(new_stack, crash=False)
    site.sql("DROP SCHEMA leaderboard CASCADE")
    site.leaderboard.start()
    site.leaderboard.wait_ready()
    wait_until(lambda: "data_lost" in page_of(site.leaderboard, "/readyz"))


def first_nodes_blocks(stack):
    return harm.blocks(stack.folder, LOG, stack.nats.name)


def holds_on_disk(stack, body):
    """NATS may be deleting and making the blocks meanwhile."""
    with suppress(FileNotFoundError):
        return any(body in block.read_bytes() for block in first_nodes_blocks(stack))
    return False


async def store_blocks_and_damage_one(stack, replicas):
    """With the default compression, on a node that is then killed. Returns what was stored."""
    dice = random.Random(1)
    bodies = [dice.randbytes(2**16).hex().encode() for _ in range(200)]
    async with Bus(stack.nats_url, "test") as bus:
        made = await (await make_log(bus, 1, replicas)).info(0)
        for body in bodies:
            await streams.append(bus, subjects.log(0, "somematch"), body, None)
    await asyncio.to_thread(wait_until, lambda: holds_on_disk(stack, bodies[-1]))
    block = first_nodes_blocks(stack)[1]
    if made.config["compression"] != "none":
        await asyncio.to_thread(wait_until, lambda: block.read_bytes().startswith(b"cmp"))
    stack.nats.kill()
    harm.flip_middle(block)
    stack.nats.start()
    await asyncio.to_thread(stack.wait_ready)
    return bodies


async def assert_only_the_middle_is_lost(stack, bodies):
    async def read():
        with suppress(NoReply):
            async with Bus(stack.nats_url, "test") as bus:
                return [each.body async for each in messages.read(bus, LOG)]

    left = await until(read)
    assert (left[:60], left[-60:]) == (bodies[:60], bodies[-60:])


async def test_by_default_a_flipped_bit_and_a_crash_cost_one_server_a_block_at_most(new_stack):
    stack = new_stack(games=0, gateways=0, leaderboards=0)
    await assert_only_the_middle_is_lost(stack, await store_blocks_and_damage_one(stack, 1))


async def test_they_cost_a_cluster_no_more_even_once_that_node_leads(new_stack):
    stack = new_stack(games=0, gateways=0, leaderboards=0, cluster=True)
    bodies = await store_blocks_and_damage_one(stack, 3)
    # 2.15 copies the stream again from its leader, and never finishes if each leader is deposed.
    await asyncio.to_thread(wait_until, lambda: holds_on_disk(stack, bodies[-1]))

    def leads():
        if stack.nats_leader(LOG) is stack.nats:
            return True
        stack.ask_jetstream(f"STREAM.LEADER.STEPDOWN.{LOG}")
        return False

    await asyncio.to_thread(wait_until, leads, 120)
    await assert_only_the_middle_is_lost(stack, bodies)
    assert len(first_nodes_blocks(stack)) >= 3
