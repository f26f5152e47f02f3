"""Players who find each other on the site, with no link passed between them."""

import json
import re

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.browser.conftest import START
from tests.browser.looks import inspect
from tests.browser.night import SUIT_SPELL, Night
from tests.browser.play import (
    await_letter,
    await_toast,
    follow,
    heading,
    match_id_of,
    own_match,
    press,
    skip_countdown,
    type_drops,
)


def text(words):
    """A name in it may have isolates around it."""
    return re.compile("[\u2068\u2069]?".join(map(re.escape, words)))


def unread(page, count):
    name = f"Inbox, {count} unread" if count else "Inbox"
    expect(page.locator("#inbox-link")).to_have_attribute("aria-label", name)
    expect(page).to_have_title(re.compile(rf"^\({count}\) " if count else r"^[^(]"))


def resign(page):
    press(page, "Menu")
    press(page, re.compile("^(Resign|Finish)$"))
    page.locator("dialog[open] .button.primary").click()


def play_game(stack, winner, loser):
    """Returns once both pages show the result."""
    match_id = match_id_of(winner)
    skip_countdown(stack, winner, match_id)
    type_drops(winner, match_id, 1)
    await_letter(loser)
    resign(loser)
    winner.locator(".alerts").get_by_role("button", name="Finish").click()
    heading(winner, "You win!")
    heading(loser, "wins")


@pytest.mark.long
def test_a_challenge_a_decline_an_anytime_answer_and_a_best_of_three(new_stack, visit, person):
    stack = new_stack(now=START)
    ada = visit(stack.url, person(stack, "Ada"))
    grace = visit(f"{stack.url}/rules", person(stack, "Grace <b>"))
    unread(grace, 0)

    ada.get_by_label("Find a player by name").fill(" grace")
    press(ada, re.compile("^Find$"))
    ada.get_by_role("list", name="Players found").get_by_role("button", name="Challenge").click()
    inspect(ada, "challenge-form-direct")
    press(ada, "Send the challenge")
    heading(ada, "Challenge sent")
    inspect(ada, "lobby-direct")
    unread(grace, 1)
    grace.locator("#inbox-link").click()
    expect(grace.locator(".inbox-item")).to_contain_text(text("Ada challenges you"))
    unread(grace, 0)
    inspect(grace, "inbox")
    press(grace, "Decline")
    expect(grace.get_by_text("Nothing here yet")).to_be_visible()
    heading(ada, "Grace <b> declined")
    inspect(ada, "declined")

    follow(ada, f"/p/{own_match(ada, match_id_of(ada))['declined'][0]['id']}")
    press(ada, "Challenge")
    ada.get_by_label("Anytime").check()
    press(ada, "Send the challenge")
    anytime = match_id_of(ada)
    score = type_drops(ada, anytime)["score"]
    heading(ada, f"{score:,} to beat")
    expect(ada.locator(".invite")).to_have_count(0)
    inspect(ada, "waiting-direct")
    follow(ada, "/games")
    expect(ada.locator(f"a[href='/m/{anytime}']")).to_contain_text(f"Their turn{score:,}")
    ada_context, ada_url = ada.context, ada.url
    ada.close()

    follow(grace, "/games")
    expect(grace.locator(".panel", has_text="Seats kept for you")).to_contain_text("Anytime")
    inspect(grace, "my-games-kept")
    follow(grace, "/")
    expect(grace.locator("main .panel").first).to_contain_text(text("For you"))
    inspect(grace, "home-for-you")
    press(grace, "Play now")
    await_letter(grace)
    resign(grace)
    heading(grace, "Ada wins")
    unread(grace, 0)

    ada = ada_context.new_page()
    ada.goto(ada_url.removesuffix("games"))
    unread(ada, 1)
    expect(ada.get_by_role("list", name="Recent rivals")).to_contain_text("Won 1, lost 0")
    inspect(ada, "home-result")
    ada.get_by_role("link", name=text("You beat Grace")).click()
    heading(ada, "You win!")
    unread(ada, 0)

    press(ada, "Challenge")
    ada.get_by_role("group", name="Best of").get_by_label("3").check()
    press(ada, "Send the challenge")
    heading(ada, "Challenge sent")
    follow(ada, "/leaderboards")
    follow(grace, "/inbox")
    press(grace, "Accept")
    expect(ada.locator(".call")).to_contain_text(text("Your race with Grace <b> has started"))
    expect(ada).to_have_title(re.compile("^The race is on!"))
    inspect(ada, "call")
    ada.get_by_role("link", name="Go to the race").click()
    expect(ada.locator(".call")).to_have_count(0)

    games = [(ada, grace, "You lead 1\u20130"), (grace, ada, "Level at 1\u20131")]
    for winner, loser, standing in games:
        play_game(stack, winner, loser)
        expect(winner.locator(".series")).to_have_text(standing)
        press(loser, "Next game")
        heading(loser, "Rematch offered")
        expect(winner.get_by_role("button", name="Accept the next game")).to_be_visible()
        inspect(winner, "result-series")
        press(winner, "Accept the next game")
        expect(winner).to_have_url(loser.url)
    play_game(stack, grace, ada)
    expect(grace.locator(".series")).to_have_text("You win the series 2\u20131")
    expect(ada.locator(".series")).to_have_text(text("Grace <b> wins the series 2\u20131"))
    expect(ada.get_by_role("button", name="New series")).to_be_visible()
    for page in (ada, grace):
        unread(page, 0)


def test_a_blocked_player_gets_no_challenge_through(stack, visit, person):
    grace, pest = person(stack), person(stack, "Pest Quist")
    page = visit(f"{stack.url}/inbox", grace)
    pests_page = visit(f"{stack.url}/p/{grace.id}", pest, tolerate=["status of 403"])
    pest.create(invite=[grace.id])
    press(page, "Block")
    page.locator("dialog").get_by_role("button", name="Block").click()
    expect(page.get_by_text("Nothing here yet")).to_be_visible()

    press(pests_page, "Challenge")
    press(pests_page, "Send the challenge")
    await_toast(pests_page, "isn't taking this challenge")
    assert grace.get("/me/inbox")["items"] == []

    follow(page, "/me")
    expect(page.locator(".people")).to_contain_text(pest.name)
    inspect(page, "settings-blocks")
    press(page, "Unblock")
    expect(page.get_by_text("You have blocked nobody")).to_be_visible()
    page.get_by_label("only from past rivals").check()
    await_toast(page, "Saved")
    assert grace.get("/me")["challenges_from"] == "known"


def test_the_rematch_button_says_what_is_true(stack, visit, person):
    ada, grace = person(stack), person(stack)
    first = ada.create(pace="anytime")
    grace.join(first)
    for each in (grace, ada):
        each.move(first, "resign")
    page, other = (visit(f"{stack.url}/m/{first}", each) for each in (ada, grace))

    press(page, "Rematch")
    await_letter(page)
    follow(page, f"/m/{first}")
    expect(page.get_by_text("You have offered the rematch.")).to_be_visible()
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)
    press(other, "Decline")
    expect(page.get_by_text(text(f"{grace.name} declined the last offer."))).to_be_visible()

    press(other, re.compile("^Rematch$"))
    await_letter(other)
    press(page, "Accept the rematch")
    await_letter(page)
    second = match_id_of(page)
    assert second == match_id_of(other)
    for each in (ada, grace):
        each.move(second, "resign")
    expect(page.locator(".series")).to_have_text("Level at 1\u20131")
    follow(page, f"/m/{first}")
    expect(page.get_by_role("link", name="See the rematch")).to_have_attribute(
        "href", f"/m/{second}"
    )
    follow(page, f"/m/{second}")
    grace.http.delete("/me")
    expect(page.get_by_text("Your rival no longer plays here.")).to_be_visible()
    expect(page.get_by_role("button", name="Rematch")).to_have_count(0)


def test_anyone_can_challenge_a_bot_that_is_online(stack, visit, person):
    bot = person(stack).post("/players", {"name": "Robo Quist", "bot": True})
    page = visit(f"{stack.url}/bots")
    expect(page.get_by_text("No player's bot is online")).to_be_visible()
    address = f"{stack.url.replace('http', 'ws')}/api/v1/me/ws?games=suit_spell"
    with connect(
        address, additional_headers={"Authorization": f"Bearer {bot['token']}"}, proxy=None
    ) as socket:
        expect(page.locator(".people")).to_contain_text(f"{bot['name']}BotSuit Spell")
        inspect(page, "bots")
        press(page, "Challenge")
        press(page, "Send the challenge")
        heading(page, "Challenge sent")
        while not (items := json.loads(socket.recv(timeout=30))["items"]):
            pass
    assert (items[0]["match_id"], items[0]["match"]["game"]) == (match_id_of(page), "suit_spell")
    follow(page, "/bots")
    page.get_by_role("link", name="Bot ratings").click()
    expect(page.get_by_text("A bot plays a quick match to get a rating.")).to_be_visible()


def test_a_round_calls_its_player_and_stays_first_on_their_pages(stack, visit, person):
    host, player = person(stack), person(stack)
    night = Night(stack, host)
    night.open(SUIT_SPELL)
    night.admit(host, player)
    page = visit(stack.url, player)
    expect(page.locator(".inbox-item")).to_contain_text("You're in")
    night.start(1)
    page.get_by_role("link", name="Go to the race").click()
    expect(page.locator(".hand button").first).to_be_visible()
    for path, title in (("/games", "Your round is running"), ("/", "For you")):
        follow(page, path)
        expect(page.locator("main .panel").first).to_contain_text(title)
        expect(page.locator("main .panel a").first).to_have_attribute("href", f"/t/{night.id}")
    unread(page, 0)
