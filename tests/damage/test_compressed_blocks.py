"""A flipped bit costs all of a compressed block, and must cost no more than Wordrace says."""

import pytest

from tests.damage import harm
from tests.damage.site import SMALL_BLOCKS, Site
from tests.damage.test_lost_entries import becomes_damaged
from tests.support.stack import wait_until
from wordrace_shared.runtime.settings import SettingsError

pytestmark = pytest.mark.long


def damaged_site(new_stack, *, crash):
    """The site, and its matches in the order that they were stored."""
    site = Site(new_stack(env=SMALL_BLOCKS))
    race = site.race()
    matches = [race.id, *site.copies(race, 36)]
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
    assert site.back_up().damage
    with pytest.raises(SettingsError, match="Data is lost"):
        site.rebuild()

    for service in (site.leaderboard, site.game):
        service.start()
    site.wait_for_witness()
    for match_id in hit:
        becomes_damaged(site, match_id)
    assert {site.answer(each) for each in matches if each not in hit} == {"finished"}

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
