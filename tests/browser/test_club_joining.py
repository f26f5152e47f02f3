"""The ways into a club and its tournament, and the words for each way of being refused."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.looks import inspect
from tests.browser.night import REFUSALS, UNSAID, Night, card_says, give_name
from tests.browser.play import await_toast, follow, heading, press


def test_a_typed_code_and_a_name_put_a_stranger_in_the_lobby(stack, visit, person):
    night = Night(stack, person(stack), name="<b>Quiz</b> night")
    night.open(UNSAID)
    code = night.club["code"]
    page = visit(stack.url, tolerate=REFUSALS)
    page.get_by_label("Have a code?").fill("222-222")
    press(page, "Enter")
    heading(page, "That code didn't work")
    page.get_by_label("Have a code?").fill(f"{code[:3]} {code[3:]}".lower())
    press(page, "Enter")
    heading(page, "<b>Quiz</b> night")
    inspect(page, "club-door")
    give_name(page, "Joiner Jo")
    card_says(page, "You're in!")
    assert (page.url, night.names()) == (night.url, ["Joiner Jo"])
    inspect(page, "club-lobby")

    new_code = night.host.post(f"{night.path}/code")["code"]
    expect(page).to_have_url(f"{stack.url}/c/{new_code}")
    page.goto(night.url)
    card_says(page, "You're in!")


def test_each_refusal_at_the_door_is_put_in_plain_words(stack, visit, person):
    night, player = Night(stack, person(stack, "Taken Tam")), person(stack)
    page = visit(night.url, player, tolerate=REFUSALS)
    error = page.locator("form .error")
    expect(page.get_by_label("Your name")).to_have_value(player.name)
    give_name(page, "Taken Tam")
    expect(error).to_contain_text("Someone already has that name")

    night.host.http.patch(night.path, json={"closed": True}).raise_for_status()
    give_name(page, player.name)
    expect(error).to_contain_text("closed to newcomers")

    night.host.http.patch(night.path, json={"closed": False}).raise_for_status()
    give_name(page, player.name)
    expect(page.get_by_role("heading", name="Nothing is on just now")).to_be_visible()
    night.host.http.delete(f"{night.path}/members/{player.id}").raise_for_status()
    heading(page, "You're no longer in this club")
    follow(page, f"/c/{night.club['code']}")
    give_name(page, player.name)
    expect(error).to_contain_text("A host has removed you")
    follow(page, f"/c/{night.club['id']}")
    heading(page, "No such club")


@pytest.mark.long
def test_a_limited_look_up_still_lets_a_latecomer_in_to_watch(stack, visit, person):
    night = Night(stack, person(stack))
    night.open(UNSAID)
    night.admit(person(stack), person(stack))
    night.start(1)

    def limit_look_ups(page):
        page.route("**/club-codes/*", lambda route: route.fulfill(status=429))

    page = visit(night.url, before=limit_look_ups, tolerate=REFUSALS)
    give_name(page, "Tardy Tess")
    await_toast(page, "too late to play")
    card_says(page, "too late to join")
    heading(page, "Quiz night")


@pytest.mark.long
def test_a_public_tournament_is_listed_watched_and_joined(stack, visit, person):
    night = Night(stack, person(stack), name="Open house", public=True)
    night.open(UNSAID, UNSAID)
    players = [person(stack), person(stack)]
    night.admit(*players)
    night.start(1)
    night.play(players[0], finish=False)
    page = visit(f"{stack.url}/watch")
    page.get_by_role("link", name="Open house").click()
    card_says(page, "Anyone who joins now plays from round 2")
    inspect(page, "tournament-watching")

    follow(page, f"/m/{night.match_of(players[0])}")
    expect(page.locator("main")).to_contain_text("hidden until the round has ended")
    page.get_by_role("link", name="The tournament").click()
    press(page, "Join the tournament")
    give_name(page, "Passing Pat")
    card_says(page, "You play from round 2")
    press(page, "Sit out")
    card_says(page, "Anyone who joins now")
    assert "Passing Pat" not in night.names()


def test_a_link_preview_names_a_club_only_for_its_code(stack, person):
    night = Night(stack, person(stack), name="Tom & Co")
    assert "Join Tom &amp; Co on Wordrace" in httpx.get(night.url).text
    for other in (night.club["id"], "222222"):
        assert "Tom" not in httpx.get(f"{stack.url}/c/{other}").text


def test_only_the_screen_and_the_overlay_may_be_framed(stack):
    def ancestors(path):
        policy = httpx.get(stack.url + path).headers["content-security-policy"]
        return policy.split("frame-ancestors ")[1].split(";")[0]

    assert {ancestors(f"/c/222222/{page}") for page in ("screen", "overlay")} == {"*"}
    assert {ancestors(path) for path in ("/", "/c/222222", "/t/x", "/c/x/other")} == {"'none'"}
