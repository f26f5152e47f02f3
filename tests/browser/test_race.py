"""Live Unsaid races, from the home page to the rematch."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.looks import DESKTOP, inspect, misfits, photograph
from tests.browser.play import (
    await_board,
    await_letter,
    await_toast,
    drawn_columns,
    follow,
    heading,
    lowest_column,
    match_id_of,
    own_match,
    own_seat,
    press,
    skip_countdown,
    type_drops,
)

SIZES = [(320, 568), (390, 844), (568, 320), (844, 390), (768, 1024), (1024, 768), (2560, 1300)]
COUNTDOWN_HELD_S = 60
MARKUP = "<img src=x onerror=alert(1)>"


def assert_fits_every_size(page, name):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        photograph(page, f"size-{name}.{width}x{height}")
        assert misfits(page) == [], f"{name} at {width} by {height}"


@pytest.mark.long
def test_two_players_race_while_a_third_watches_and_the_leaderboard_changes(new_stack, visit):
    stack = new_stack()
    board = visit(f"{stack.url}/leaderboards?game=unsaid&mode=challenge&level=hard")
    expect(board.get_by_text("Nobody here yet")).to_be_visible()
    inspect(board, "leaderboard-empty")

    host = visit(stack.url, permissions=["clipboard-read", "clipboard-write"])
    heading(host, "Same letters")
    inspect(host, "home")
    host.locator(".hero").get_by_label("Hard").check()
    press(host, "Challenge a friend")
    inspect(host, "challenge-form")
    host.get_by_label("Open", exact=True).check()
    press(host, "Create the race")
    heading(host, "Invite a friend")
    match_id = match_id_of(host)
    press(host, "Copy")
    invitation = host.evaluate("navigator.clipboard.readText()")
    assert invitation == f"{stack.url}/m/{match_id}"
    assert host.get_by_alt_text("QR code").evaluate("(qr) => qr.decode().then(() => true)")
    inspect(host, "lobby")

    watcher = visit(invitation, viewport=DESKTOP)
    watcher.get_by_role("main").get_by_role("link", name="Watch").click()
    heading(watcher, "Waiting for the start")
    friend = visit(invitation, reduced_motion="no-preference")
    heading(friend, "challenges you")
    inspect(friend, "invitation")

    def hold_the_countdown(route):
        joined = route.fetch()
        stack.advance(-COUNTDOWN_HELD_S)
        route.fulfill(response=joined)

    friend.route("**/join", hold_the_countdown, times=1)
    press(friend, "Join the race")
    expect(friend.locator(".countdown b")).to_be_visible()
    photograph(friend, "countdown")
    skip_countdown(stack, friend, match_id)

    ahead = type_drops(host, match_id, 12)
    seen = own_match(watcher, match_id)["seats"][0]
    masked = seen["columns"]
    # The friend has been shown four letters, and those may be the only tiles that haven't cleared.
    assert seen["current"] + seen["queue"] == "????"
    assert list(map(len, masked)) == list(map(len, ahead["columns"]))
    assert len("".join(masked).replace("?", "")) <= 4
    await_board(watcher, masked, "[data-seat='0']")
    await_board(friend, masked, "[data-seat='0']")
    level = type_drops(friend, match_id, 12, lowest_column)
    await_board(friend, level["columns"])
    # Movement has been tried, and drawing it for the rest of the race would only cost time.
    friend.emulate_media(reduced_motion="reduce")
    await_board(watcher, ahead["columns"], "[data-seat='0']")
    expect(host.locator(".clock")).to_have_text(re.compile(r"[0-3]:\d\d"))
    inspect(host, "race")
    inspect(watcher, "race-watched")

    seats = [type_drops(host, match_id), type_drops(friend, match_id)]
    heading(watcher, "wins")
    [winner] = own_match(watcher, match_id)["winners"]
    heading((host, friend)[winner], "You win!")
    scores = [f"{seats[seat]['score']:,}" for seat in (winner, 1 - winner)]
    for page in (host, friend, watcher):
        expect(page.locator(".final-score")).to_have_text(scores)
        expect(page.locator(".standings .points")).to_have_text(scores)
    expect(board.locator(".standings .points")).to_have_text(scores)
    inspect(host, "result")

    press(host, "Rematch")
    heading(host, "Rematch offered")
    expect(watcher.get_by_role("link", name="Watch the rematch")).to_be_visible()
    press(friend, "Accept the rematch")
    expect(watcher).not_to_have_url(re.compile(match_id))
    skip_countdown(stack, watcher, match_id_of(watcher))
    await_letter(friend)
    assert match_id_of(friend) == match_id_of(host) == match_id_of(watcher) != match_id
    friend.go_back()
    expect(friend.locator(".final-score")).to_have_text(scores)
    friend.go_forward()
    await_letter(friend)


@pytest.mark.long
def test_a_race_needs_no_scrolling_with_two_seats_or_eight(stack, visit, person):
    people = [person(stack, f"{name} the Unhurried") for name in "ABCDEFGH"]
    races = {
        (game, seats): people[0].create(game, seats=seats, clock_s=900)
        for game in ("unsaid", "suit_spell")
        for seats in (2, 8)
    }
    for (_, seats), match_id in races.items():
        for other in people[1:seats]:
            other.join(match_id)
    player, watcher = visit(stack.url, people[0]), visit(stack.url)
    for (game, seats), match_id in races.items():
        skip_countdown(stack, player, match_id)
        for index, each in enumerate(people[:seats] if game == "unsaid" else []):
            each.drop(match_id, 14 + index)
        for page, role, rivals in ((player, "player", seats - 1), (watcher, "watcher", seats)):
            follow(page, f"/m/{match_id}?watch")
            expect(page.locator(".seat")).to_have_count(rivals)
            assert_fits_every_size(page, f"{game}-{seats}-{role}")
        if seats == 8:
            inspect(player, f"{game}-eight-seats")

    follow(watcher, f"/m/{races['unsaid', 2]}")
    await_toast(watcher, "This race is full")
    inspect(watcher, "race-full")
    for each in people:
        each.move(races["unsaid", 8], "resign")
    follow(watcher, f"/m/{races['unsaid', 8]}")
    expect(watcher.locator(".final-score")).to_have_count(8)
    inspect(watcher, "result-of-eight")
    follow(player, f"/m/{people[0].create(mode='daily')}")
    expect(player.locator(".prize")).to_be_visible()
    assert_fits_every_size(player, "daily")


def test_a_tie_for_the_lead_is_level_only_for_those_who_share_it(stack, visit):
    page = visit(stack.url)
    script = page.locator("script[type=module]").get_attribute("src")
    module = f"{script.rpartition('/')[0]}/match/race.js"

    def standing(you, *scores):
        seats = [{"seat": n, "score": s, "player": {"name": "Ann"}} for n, s in enumerate(scores)]
        match = {"mode": "challenge", "status": "playing", "you": you, "seats": seats}
        return page.evaluate("async ([at, m]) => (await import(at)).standing(m)", [module, match])

    assert standing(0, 320, 540, 540) == "220 behind the leaders"
    assert standing(1, 320, 540, 540) == standing(None, 320, 540, 540) == "Level at the top"
    assert standing(1, 320, 540, 500) == "You lead by 40"
    assert standing(0, 0, 0) == "All level"


def test_markup_in_a_name_stays_text(stack, visit, person):
    author, rival = person(stack, MARKUP), person(stack)
    match_id = author.create(pace="anytime")
    author.drop(match_id, 3)
    author.move(match_id, "resign")
    page = visit(f"{stack.url}/m/{match_id}", rival)

    def shows_it_as_text():
        expect(page.locator("main")).to_contain_text(author.name)
        assert page.locator("img[src=x]").count() == 0

    assert author.name in page.locator("meta[property='og:title']").get_attribute("content")
    shows_it_as_text()
    press(page, "Join the race")
    type_drops(page, match_id, 1)
    shows_it_as_text()
    rival.move(match_id, "resign")
    expect(page.locator(".finish")).to_be_visible()
    shows_it_as_text()
    rival.await_listed(match_id, "over")
    for path in (f"/m/{match_id}/replay", f"/p/{author.id}", "/games"):
        follow(page, path)
        shows_it_as_text()


def test_a_friend_races_the_ghost_of_an_anytime_challenge(stack, visit):
    host = visit(stack.url)
    press(host, "Challenge a friend")
    host.get_by_label("Anytime").check()
    press(host, "Create the race")
    match_id = match_id_of(host)
    fifth = type_drops(host, match_id, 5)
    type_drops(host, match_id, 10)
    press(host, "Menu")
    inspect(host, "race-menu")
    press(host, "Resign")
    press(host, "Resign")
    heading(host, "You resigned")
    inspect(host, "anytime-sent")

    friend = visit(host.url)
    press(friend, "Join the race")
    await_letter(friend)
    assert drawn_columns(friend, ".seat") == [""] * 7
    type_drops(friend, match_id, 5)
    await_board(friend, fifth["columns"], ".seat")
    assert own_seat(friend, match_id)["moves"] == 5
    type_drops(friend, match_id)
    heading(friend, "You win!")
    heading(host, "wins")
