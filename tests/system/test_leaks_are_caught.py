"""The tests of secrecy must fail when a service leaks."""

import pytest

from tests.gateway import clients
from tests.system import test_private_clubs as outsiders
from tests.system.leaky import LEAKS
from tests.system.private_club import private_club
from tests.system.test_round_secrets import play_a_tournament

pytestmark = pytest.mark.long


@pytest.fixture
def stack(new_stack, leak):
    stack, service = new_stack(), LEAKS[leak][0]
    getattr(stack, f"{service}s").pop().stop()
    stack.add(service, {"LEAK": leak}, "tests.system.leaky").wait_ready()
    return stack


@pytest.mark.parametrize(
    ("leak", "game", "complaint"),
    [
        ("boards_a_letter_ahead", "unsaid", "shows a board out of step"),
        ("boards_that_ignore_the_idle", "unsaid", "shows step 1, past 0"),
        ("last_letter_in_a_new_field", "unsaid", "shows latest: [A-Z]"),
        ("seed_when_one_player_finishes", "unsaid", "shows the seed"),
        ("live_suit_spell_scores", "suit_spell", "shows standings.live_score"),
        # The profile or the list, whichever is read first once the projection has it.
        (
            "rounds_listed_before_they_end",
            "suit_spell",
            "shows (matches.seats.|statistics.total_)score",
        ),
    ],
)
async def test_a_round_s_leak_is_caught(stack, game, complaint):
    with pytest.raises(AssertionError, match=complaint):
        await play_a_tournament(stack, [game], public=True, seed=0)


@pytest.mark.parametrize("leak", ["boards_that_never_move", "updates_without_standings"])
async def test_showing_too_little_is_caught(stack, monkeypatch):
    monkeypatch.setattr(clients, "WAIT_S", 10)
    with pytest.raises(AssertionError, match="never caught up"):
        await play_a_tournament(stack, ["unsaid"], public=True, seed=0)


def as_an_outsider(club):
    test = outsiders.test_an_outsider_is_answered_as_if_nothing_of_the_club_existed
    return test(club, "one who left")


def by_the_key(club):
    return outsiders.test_the_screen_key_reads_what_a_member_does_and_never_yields_the_code(club)


def by_the_code(club):
    return outsiders.test_a_code_alone_gives_only_the_name_and_the_size(club)


def in_the_public_view(club):
    return outsiders.test_playing_in_a_private_club_changes_nothing_that_the_public_can_read(club)


@pytest.mark.parametrize(
    ("leak", "check", "complaint"),
    [
        ("a_refusal_that_admits_the_club_exists", as_an_outsider, "shows that it exists"),
        ("sockets_for_anyone", as_an_outsider, "SOCKET .* shows that it exists"),
        ("the_code_to_the_key", by_the_key, "GET /api/v1/clubs/.* shows"),
        ("the_id_to_the_code", by_the_code, "GET /api/v1/club-codes/.* shows"),
        ("private_rounds_in_profiles", in_the_public_view, "the public view shows"),
    ],
)
async def test_a_private_club_s_leak_is_caught(stack, check, complaint):
    club = await private_club(stack)
    with pytest.raises(AssertionError, match=complaint):
        await check(club)
