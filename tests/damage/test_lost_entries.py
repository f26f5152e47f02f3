"""Real damage to the files of a real nats-server is reported as loss, and does no further harm."""

import httpx
import pytest

from tests.damage import harm
from tests.damage.site import LOG, SMALL_BLOCKS, Site
from tests.launcher.serving import api
from tests.support.stack import wait_until
from wordrace_shared.contracts.subjects import STATE_STREAM
from wordrace_shared.runtime.settings import SettingsError

A_DAY_S = 86_400


def page_of(service, path):
    return httpx.get(f"http://127.0.0.1:{service.port}{path}", trust_env=False, timeout=60).text


def becomes_damaged(site, match_id):
    """A slow machine can make the leaderboard service miss its turn, so this asks until it has."""
    wait_until(lambda: site.look(match_id) == "match_damaged")


def is_known_as_lost(site, hit):
    """By a backup and a rebuild, and then by the services, which this starts."""
    assert site.back_up().damage
    with pytest.raises(SettingsError, match="Data is lost"):
        site.rebuild()

    for service in (site.leaderboard, site.game):
        service.start()
    site.wait_for_witness()
    for match_id in hit:
        becomes_damaged(site, match_id)


def test_a_flipped_length_is_reported_everywhere_until_the_host_accepts_it(site):
    whole, cut, gone = site.race(), site.race(), site.race()
    site.settle()
    results = site.sql("SELECT * FROM leaderboard.scores ORDER BY 1, 2")
    lost = 1 + len(site.entries(gone.id))
    site.strike(harm.flip_length, lambda: site.records(cut.id)[-1])
    site.stack.advance(A_DAY_S)

    assert site.answer(cut.id) == "match_damaged"
    becomes_damaged(site, gone.id)
    assert site.answer(whole.id) == "finished"
    assert site.answer("nosuchmatch") == "unknown_match"
    assert "finished" not in str(site.entries(cut.id))

    wait_until(lambda: "data_lost" in page_of(site.leaderboard, "/readyz"))
    assert f"wordrace_log_lost_entries {lost}.0" in page_of(site.leaderboard, "/metrics")
    wait_until(lambda: "projection_halted" in site.leaderboard.log)
    for service in (site.game, site.leaderboard):
        assert "Data is lost" in service.log
        assert "wordrace restore" in service.log
        assert "rebuild" not in service.log
    troubles = site.troubles()
    assert troubles.keys() == {"data_lost", "projection_halted"}
    assert f"{lost} entries of the log, from {LOG}" in troubles["data_lost"]
    assert site.back_up().path.name == "damaged.backup"

    # New entries take the lost ones' sequences, and hide the loss from NATS for good.
    later = [site.race(), site.race()]
    report = site.check()
    assert not report.passed
    assert f"match {cut.id}: the log ends at entry" in report.text
    assert f"match {gone.id}: the log has none of it" in report.text
    assert not any(race.id in report.text for race in (whole, *later))
    with pytest.raises(SettingsError, match="wordrace restore") as refused:
        site.rebuild()
    assert f"2 matches ({', '.join(sorted([cut.id, gone.id]))})" in str(refused.value)
    assert site.sql("SELECT * FROM leaderboard.scores ORDER BY 1, 2") == results

    site.accept()
    site.leaderboard.wait_ready()
    # Nobody opens it, and yet it ends.
    wait_until(lambda: not site.sql("SELECT FROM leaderboard.seats WHERE open"))
    assert site.answer(gone.id) == "unknown_match"
    site.assert_well()
    site.rebuild()
    wait_until(lambda: "data_lost" not in page_of(site.leaderboard, "/readyz"))


def test_a_flipped_body_that_nats_still_counts_is_found_and_so_is_the_next(site):
    first, second, _ = site.race(), site.race(), site.race()
    records = [site.records(race.id)[3] for race in (first, second)]
    for race, record in zip((first, second), records, strict=True):
        site.strike(harm.flip_body, lambda record=record: record)
        assert site.answer(race.id) == "match_damaged"
        (trouble,) = site.back_up().damage
        assert "1 entry" in trouble.detail
        report = site.check()
        assert not report.passed
        assert f"match {race.id}: entry 5 stands where 4 should" in report.text
        with pytest.raises(SettingsError, match="at least 1 entry"):
            site.rebuild()
        assert site.check_has_failed()

        before = site.backup_set()
        site.accept()
        assert site.backup_set() != before
        assert race.id in site.assert_well().partition("accepted (")[2]


def test_with_no_leaderboard_to_ask_a_lost_ending_is_still_not_written_over(site):
    going, cut = site.race(finish=False), site.race()
    wait_until(lambda: not any(cut.id in due.subject for due in site.stored("WORDRACE_DUE")))
    site.settle()
    site.leaderboard.kill()
    site.strike(harm.truncate, lambda: site.records(cut.id)[-1], restart=[site.game])
    going.drop(1)
    site.stack.advance(A_DAY_S)
    assert site.answer(going.id) == "finished"
    assert site.look(cut.id) == "unavailable"
    assert "finished" not in str(site.entries(cut.id))

    site.leaderboard.start()
    assert site.answer(cut.id) == "match_damaged"


def test_a_worker_that_outlives_the_loss_names_it_and_a_lost_daily_is_not_dealt_again(site):
    race = site.race()
    player, asked = race.players[0], {"game": "unsaid", "mode": "daily", "level": "easy"}
    daily = api(site.stack.url, "POST", "/matches", asked, player)["id"]
    site.strike(harm.flip_length, lambda: site.records(race.id)[-1], crash=True, restart=[])
    assert site.answer(race.id) == "match_damaged"
    # The first answer is from what the worker remembered, and the next from the tables.
    assert site.answer(daily) == "match_damaged"
    becomes_damaged(site, daily)
    assert site.call("POST", "/matches", asked, player).json()["code"] == "match_damaged"
    assert site.entries(daily) == []


def test_a_lost_secret_is_reported_though_a_new_one_has_been_made(site):
    site.race()
    site.strike(
        harm.delete_block, lambda: site.records("serversecret", STATE_STREAM)[0], crash=True
    )
    assert "secret_lost" in site.game.log
    assert site.troubles().keys() == {"secret_lost"}
    assert not site.check().passed
    site.accept()
    site.assert_well()


@pytest.mark.long
@pytest.mark.parametrize(
    ("damage", "block", "crash"),
    [
        (harm.flip_length, 1, False),
        (harm.flip_body, 1, True),
        (harm.truncate, -1, False),
        (harm.delete_block, 0, False),
        (harm.delete_block, -1, True),
    ],
)
def test_check_names_just_the_matches_that_a_damaged_block_held(new_stack, damage, block, crash):
    site = Site(new_stack(env=SMALL_BLOCKS | {"WORDRACE_LOG_COMPRESSION": "off"}))
    race = site.race()
    matches = {race.id, *site.copies(race, 36)}
    blocks = harm.blocks(site.stack.folder)
    assert len(blocks) >= 3
    held = list(harm.records(blocks[block]))
    first = 0 if damage is harm.delete_block else len(held) // 2
    hit = {record.key for record in held[first:]}
    # With no service running, the check is the first to read the block.
    site.settle()
    for service in (site.game, site.leaderboard):
        service.kill()
    site.strike(damage, lambda: held[first], crash=crash, restart=[])

    report = site.check()
    assert not report.passed
    assert f"at least {len(held) - first} entries" in report.text
    assert {each for each in matches if each in report.text} == hit
    assert "data_lost" in site.troubles()
    is_known_as_lost(site, hit)
    assert {site.answer(match_id) for match_id in matches - hit} == {"finished"}

    site.accept()
    site.stack.wait_ready()
    site.race()
    site.settle()
    site.assert_well()
