"""A player's own place, wherever it is on a board."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import START
from tests.browser.looks import inspect
from tests.browser.night import Night
from tests.browser.play import best_plays, follow, match_id_of, own_match, press


@pytest.mark.long
def test_the_viewers_rank_stays_in_sight_on_every_board(new_stack, visit, person):
    stack = new_stack(now=START)
    *others, player = people = [person(stack) for _ in range(23)]
    night = Night(stack, others[0])
    night.admit(*people[1:])
    for each in people:
        match_id = each.create("suit_spell", "daily")
        plays = best_plays(each.match(match_id)["deal"])
        each.move(match_id, "play", cards=plays[-1 if each is player else 0].cards)
    page = visit(f"{stack.url}/leaderboards?game=suit_spell&mode=daily", player)
    own = page.locator(".standings .own .rank")
    expect(own).to_have_text("23")
    expect(page.locator(".standings tbody tr")).to_have_count(21)
    page.locator(".standings tbody tr").nth(3).scroll_into_view_if_needed()
    expect(own).to_be_in_viewport(ratio=1)
    inspect(page, "own-rank")

    page.get_by_role("link", name="Around me").click()
    expect(page.get_by_role("link", name="Top")).to_be_visible()
    page.get_by_role("link", name="Week").click()
    expect(page.get_by_role("link", name="Week")).to_have_attribute("aria-current", "true")
    expect(page.get_by_role("link", name="Top")).to_be_visible()
    expect(own).to_have_text("23")

    follow(page, f"/c/{night.club['code']}?tab=today")
    expect(page.locator(".own-rank")).to_have_text("You're 23rd")
    page.locator(".ranks tbody tr").nth(15).scroll_into_view_if_needed()
    expect(page.locator(".own-rank")).to_be_in_viewport(ratio=1)


def test_the_endless_card_has_a_level_and_its_best_score(stack, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless", level="hard")
    score = player.drop(match_id, 20)["score"]
    player.move(match_id, "resign")
    player.await_listed(match_id, "over")
    page = visit(stack.url, player)
    card = page.locator(".panel", has_text="Unsaid Endless")
    expect(card).to_contain_text("no score on Easy yet")
    expect(card).to_contain_text("A score counts once its game has ended")
    card.get_by_label("Hard").check()
    expect(card).to_contain_text(f"Your best on Hard: {score:,}")
    press(page, "Play Endless")
    assert own_match(page, match_id_of(page))["level"] == "hard"
