"""What the screens say when a race ends oddly: resignations, ties, and games that don't rank."""

import re

from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.night import SUIT_SPELL, Night, card_says
from tests.browser.play import (
    await_letter,
    best_plays,
    follow,
    heading,
    press,
    skip_countdown,
    type_drops,
)


def test_a_leader_who_resigns_loses_the_crown_and_the_last_player_has_won(stack, visit, person):
    player, leader, third = person(stack), person(stack), person(stack)
    match_id = player.create(seats=3)
    leader.join(match_id)
    third.join(match_id)
    page = visit(f"{stack.url}/m/{match_id}", player)
    skip_countdown(stack, page, match_id)
    leader.drop_until_scoring(match_id)
    head = page.locator("[data-seat='1'] .seat-head")
    expect(head).to_contain_text("Leading")
    leader.move(match_id, "resign")
    expect(head).to_contain_text("Resigned")
    expect(head).not_to_contain_text("Leading")
    expect(page.locator(".lead")).to_have_text("All level")
    expect(page.locator(".alerts")).to_have_text("", use_inner_text=True)

    third.move(match_id, "resign")
    expect(page.locator(".alerts")).to_contain_text("You've won! Your rivals have resigned")
    type_drops(page, match_id, 1)
    inspect(page, "won-early")
    page.locator(".alerts").get_by_role("button", name="Finish").click()
    heading(page, "You win!")
    expect(page.locator(".finish .name")).to_have_text([player.name, third.name, leader.name])
    expect(page.locator(".finish .tag")).to_have_text(["Resigned", "Resigned"])

    page.get_by_role("link", name="Replay", exact=True).click()
    page.get_by_role("slider").press("End")
    expect(page.locator(".seat-head small")).to_have_text(["Finished", "Resigned", "Resigned"])
    expect(page.locator(".transport output")).to_contain_text("Finish")
    expect(page.locator(".missed").last).to_contain_text("No play was made.")


def test_a_newcomers_forfeit_moves_only_their_own_rating_and_the_result_says_so(
    stack, visit, person
):
    player, rival = person(stack), person(stack)
    table = {"game": "unsaid", "level": "impossible"}
    match_id = player.post("/quick-match", table)["id"]
    page = visit(f"{stack.url}/m/{match_id}", player)
    heading(page, "Looking for a rival")
    assert rival.post("/quick-match", table)["id"] == match_id
    skip_countdown(stack, page, match_id)
    await_letter(page)
    page.keyboard.press("1")
    rival.move(match_id, "resign")
    expect(page.locator(".lead")).to_have_text("You've won")
    press(page, "Menu")
    page.get_by_role("dialog").get_by_role("button", name="Finish").click()
    expect(page.get_by_role("dialog")).to_contain_text("You have won already")
    page.get_by_role("dialog").get_by_role("button", name="Finish").click()
    heading(page, "You win!")
    expect(page.locator(".rating-note")).to_contain_text("A provisional player forfeited")
    seat = rival.seat(match_id)
    assert seat["rating_change"] < 0
    expect(page.locator(".rating-change b")).to_have_text(
        f"{seat['rating']['value'] + seat['rating_change']}?"
    )
    inspect(page, "result-new-rating")


def test_a_dead_heat_is_a_tie_everywhere_and_names_the_best_word(stack, visit, person):
    player, rival = person(stack), person(stack)
    match_id = player.create("suit_spell", pace="anytime")
    rival.join(match_id)
    plays = best_plays(player.match(match_id)["deal"])
    best, weak = plays[0], plays[-1]
    page = visit(f"{stack.url}/m/{match_id}", player)
    player.move(match_id, "play", cards=weak.cards)
    player.move(match_id, "done")
    expect(page.locator(".locked")).to_contain_text("rivals' come out when the race is over")
    expect(page.locator("main")).not_to_contain_text(best.word)
    rival.move(match_id, "play", cards=weak.cards)
    rival.move(match_id, "done")

    heading(page, "A dead heat")
    expect(page.locator(".finish .place")).to_have_text(["=1st", "=1st"])
    expect(page.locator(".sheet.won")).to_have_count(0)
    expect(page.locator(".answer")).to_contain_text(re.compile(rf"{best.word}.* = {best.score}"))
    expect(page.locator(".rivals-words")).to_have_text(
        f"{rival.name} played {weak.word} for {weak.score}."
    )
    expect(page.locator(".not-ranked")).to_contain_text("Only live races")
    inspect(page, "dead-heat")

    player.await_listed(match_id, "over")
    follow(page, f"/p/{player.id}")
    expect(page.locator(".match-list .how b")).to_have_text("Tied")
    for name, value in (("Won", 0), ("Tied", 1), ("Best", weak.score)):
        expect(page.locator(".figure", has_text=name)).to_have_text(f"{name}{value}")


def test_an_archive_result_counts_as_best_and_shares_its_own_deal(stack, visit, person):
    player = person(stack)
    match_id = player.create("suit_spell", "daily", date="2027-02-03")
    deal = player.match(match_id)["deal"]
    best = best_plays(deal)[0]
    player.move(match_id, "play", cards=best.cards)
    player.move(match_id, "done")
    clipboard = ["clipboard-read", "clipboard-write"]
    page = visit(f"{stack.url}/m/{match_id}", player, permissions=clipboard)
    expect(page.locator(".record .figure", has_text="Best")).to_have_text(f"Best{best.score}")
    expect(page.locator(".not-ranked")).to_contain_text("An Archive game isn't on it")
    expect(page.locator(".day-tabs [aria-current]")).to_have_text("Archive")
    expect(page.locator(".answer")).to_contain_text(best.word)
    inspect(page, "archive-result")
    press(page, "Share")
    expect(page.locator(".toast")).to_contain_text("Copied")
    friend = visit(page.evaluate("navigator.clipboard.readText()").splitlines()[-1])
    expect(friend.locator(".hand b")).to_have_text([card["letter"] for card in deal])


def test_a_daily_with_no_drop_says_that_it_earned_nothing(stack, visit, person):
    player = person(stack)
    page = visit(f"{stack.url}/m/{player.create(mode='daily')}", player)
    press(page, "Menu")
    press(page, "End game")
    expect(page.get_by_role("dialog")).to_contain_text("earns no streak")
    press(page, "End game")
    expect(page.locator(".not-ranked")).to_contain_text("You made no real move")
    expect(page.locator(".figure", has_text="Streak")).to_have_text("Streak0")


def test_a_missed_drop_shows_its_letter_and_its_column(stack, visit, person):
    player = person(stack)
    steps = []
    # Dropping in turn nearly always misses a word, but the seed is random.
    while not any(step.get("missed") for step in steps):
        match_id = player.create(mode="endless")
        for turn in range(40):
            player.move(match_id, "drop", column=turn % 7)
        player.move(match_id, "resign")
        steps = player.get(f"/matches/{match_id}/replay")["steps"]
    page = visit(f"{stack.url}/m/{match_id}/replay", player)
    row = page.locator(".missed button").first
    letter, column = re.search(r" ([A-Z]) in column (\d)", row.text_content()).groups()
    row.click()
    at = int(page.get_by_role("slider").input_value())
    # A step has only what it changed, so one that repeats a letter leaves it out.
    seat = {key: value for step in steps[: at + 1] for key, value in step["change"].items()}
    assert (seat["last_letter"], steps[at]["missed"]["move"]["column"] + 1) == (letter, int(column))
    expect(page.locator(".ghost")).to_have_attribute("data-letter", letter)
    expect(page.locator(".ghost")).to_have_css("--column", str(int(column) - 1))
    inspect(page, "replay-miss")
    press(page, "Next move")
    expect(page.locator(".ghost")).to_be_hidden()


def test_a_round_of_suit_spell_ends_with_the_best_word_and_the_top_play(stack, visit, person):
    night, player, rival = Night(stack, person(stack)), person(stack), person(stack)
    night.open(SUIT_SPELL)
    night.admit(player, rival)
    page = visit(night.url, player)
    card_says(page, "You're in!")
    night.start(1)
    plays = best_plays(player.match(night.match_of(player))["deal"])
    night.play(player)
    night.play(rival, skill=len(plays))
    card_says(page, f"The best word was {plays[0].word}")
    card_says(page, f"top play was {rival.name}'s {plays[0].word} for {plays[0].score}")
    expect(page.get_by_role("heading", name="Keep your player")).to_be_visible()
    inspect(page, "round-answer")


def test_an_anytime_creator_who_resigned_has_set_no_score_to_beat(stack, visit, person):
    creator, friend = person(stack), person(stack)
    match_id = creator.create(pace="anytime")
    creator.drop_until_scoring(match_id)
    creator.move(match_id, "resign")
    own = visit(f"{stack.url}/m/{match_id}", creator)
    heading(own, "You resigned")
    played_out = creator.create(pace="anytime")
    score = creator.drop(played_out)["score"]
    follow(own, f"/m/{played_out}")
    heading(own, f"{score:,} to beat")
    page = visit(f"{stack.url}/m/{match_id}", friend)
    expect(page.locator(".grid-list")).to_contain_text("resigned")
    press(page, "Join the race")
    await_letter(page)
    press(page, "Menu")
    press(page, "Finish")
    expect(page.get_by_role("dialog")).to_contain_text("so you win it")
    press(page, "Finish")
    heading(page, "You win!")


def test_a_race_with_no_contest_still_names_the_best_word(stack, visit, person):
    player = person(stack)
    match_id = player.create("suit_spell", clock_s=30)
    person(stack).join(match_id)
    page = visit(f"{stack.url}/m/{match_id}", player)
    skip_countdown(stack, page, match_id)
    plays = best_plays(player.match(match_id)["deal"])
    player.move(match_id, "play", cards=plays[-1].cards)
    stack.advance(31)
    heading(page, "No contest")
    expect(page.locator(".answer")).to_contain_text(plays[0].word)
    inspect(page, "no-contest")
