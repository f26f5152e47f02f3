"""Slow, lost and dropped connections."""

import json

from playwright.sync_api import expect

from tests.browser.looks import inspect, photograph
from tests.browser.play import (
    await_board,
    await_letter,
    await_toast,
    drawn_columns,
    heading,
    press,
    skip_countdown,
    toasts,
    type_drops,
)
from tests.support.stack import wait_until

BROKEN = ("WebSocket connection", "net::ERR_")


def moves_stored(player, match_id, count):
    return wait_until(lambda: (seat := player.seat(match_id))["moves"] >= count and seat)


def await_routed(page, caught):
    """Waits for a route's handler to catch something. It runs only during a call to the browser."""
    wait_until(lambda: page.evaluate("true") and caught)


def test_a_letter_falls_before_the_server_answers(stack, link, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    page = visit(f"{link.url}/m/{match_id}", player)
    await_letter(page)
    seat = player.seat(match_id)
    link.losing = {"up"}
    page.locator(".column").nth(2).click()
    page.locator(".column").nth(5).click()
    assert drawn_columns(page) == ["", "", seat["current"], "", "", seat["queue"][0], ""]
    assert player.seat(match_id)["moves"] == 0


def test_fast_input_with_300_ms_of_delay_loses_nothing(stack, link, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    page = visit(f"{link.url}/m/{match_id}", player, reduced_motion="no-preference")
    await_letter(page)
    link.round_trip_s = 0.3
    keys = "1234567" * 3 + "h" + "7654321" * 2 + "h4"
    page.keyboard.type(keys)
    seat = moves_stored(player, match_id, len(keys) - 1)
    await_board(page, seat["columns"])
    expect(page.locator(".own-score")).to_have_text(f"Your score: {seat['score']:,}")
    player.move(match_id, "resign")
    moves = player.get(f"/matches/{match_id}/record")["seats"][0]["moves"]
    columns = [move["column"] + 1 for move in moves if move["type"] == "drop"]
    assert "".join(map(str, columns)) == keys.replace("h", "")
    assert moves[-2]["held"]


def test_a_race_goes_on_through_a_dropped_connection(stack, link, visit, person):
    player, rival = person(stack), person(stack)
    match_id = player.create()
    rival.join(match_id)
    page = visit(f"{link.url}/m/{match_id}", player, tolerate=BROKEN)
    skip_countdown(stack, page, match_id)
    type_drops(page, match_id, 4)

    # One move is stored and its answer lost. Two more are made with no connection at all.
    link.losing = {"down"}
    page.keyboard.press("1")
    moves_stored(player, match_id, 5)
    link.cut()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    page.keyboard.type("12")
    inspect(page, "reconnecting")
    rival.drop(match_id, 4)
    link.mend()

    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    seat = moves_stored(player, match_id, 7)
    await_board(page, seat["columns"])
    await_board(page, rival.seat(match_id)["columns"], ".seat")
    assert (seat["moves"], seat["letters_left"]) == (7, 53)
    type_drops(page, match_id, 3)
    rival.move(match_id, "resign")
    player.drop(match_id)
    heading(page, "You win!")


def test_a_phone_that_slept_catches_up_when_it_wakes(stack, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    lost = []

    def lose_updates(socket):
        def relay(frame):
            if json.loads(frame)["type"] == "update":
                lost.append(frame)
            else:
                socket.send(frame)

        socket.connect_to_server().on_message(relay)

    page = visit(
        f"{stack.url}/m/{match_id}",
        player,
        before=lambda page: page.route_web_socket("**/ws", lose_updates),
    )
    await_letter(page)
    seat = player.drop(match_id, 1)
    await_routed(page, lost)
    assert drawn_columns(page) == [""] * 7
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await_board(page, seat["columns"])


def test_two_tabs_of_one_seat_stay_in_step(stack, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    first, second = (visit(f"{stack.url}/m/{match_id}", player) for _ in range(2))
    await_board(second, type_drops(first, match_id, 3)["columns"])
    first.close()
    await_board(second, type_drops(second, match_id, 3)["columns"])
    assert player.seat(match_id)["moves"] == 6


def test_the_server_overrules_a_move_that_another_tab_got_in_before(stack, link, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    page = visit(f"{link.url}/m/{match_id}", player, tolerate=BROKEN)
    await_letter(page)
    link.cut()
    page.keyboard.type("12")
    player.move(match_id, "drop", column=6)
    link.mend()
    await_toast(page)
    await_board(page, player.seat(match_id)["columns"])
    # The second drop was meant to follow the first, and must not land without it.
    assert player.seat(match_id)["moves"] == 1


def test_loading_and_offline_have_screens_and_the_page_comes_back(stack, link, visit):
    page = visit(f"{link.url}/rules", tolerate=BROKEN, service_workers="allow")
    heading(page, "Rules")
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.get_by_role("link", name="Watch").click()
    heading(page, "Live now")
    page.get_by_role("link", name="Rules").click()
    heading(page, "Rules")

    link.losing = {"up"}
    page.get_by_role("link", name="Watch").click()
    heading(page, "Loading")
    inspect(page, "loading")
    link.cut()
    heading(page, "You're offline")
    inspect(page, "offline")
    link.mend()
    press(page, "Try again")
    heading(page, "Live now")

    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    photograph(page, "offline-banner")
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()

    link.cut()
    page.reload()
    heading(page, "You're offline")
    inspect(page, "offline-start")
    link.mend()
    heading(page, "Live now")


def test_moves_made_offline_outlive_a_reload(stack, link, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    page = visit(f"{link.url}/m/{match_id}", player, tolerate=BROKEN, service_workers="allow")
    watcher = visit(f"{link.url}/m/{match_id}", tolerate=BROKEN)
    await_letter(page)
    expect(watcher.locator(".board")).to_be_visible()
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    link.losing = {"down"}
    page.keyboard.press("1")
    moves_stored(player, match_id, 1)
    link.cut()
    expect(page.locator(".reconnecting")).to_have_text("Reconnecting… Your moves are kept.")
    expect(watcher.locator(".reconnecting")).to_have_text("Reconnecting…")
    page.keyboard.type("357")
    page.reload()
    heading(page, "You're offline")
    link.mend()
    seat = moves_stored(player, match_id, 4)
    assert [len(column) for column in seat["columns"]] == [1, 0, 1, 0, 1, 0, 1]
    await_board(page, seat["columns"])
    wait_until(lambda: page.evaluate("localStorage['wordrace.moves']") == "[]")


def test_with_no_storage_no_move_is_said_to_be_kept(stack, link, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    full = "Storage.prototype.setItem = () => { throw new DOMException('full') }"
    page = visit(
        f"{link.url}/m/{match_id}",
        player,
        tolerate=BROKEN,
        before=lambda page: page.add_init_script(full),
    )
    await_letter(page)
    link.cut()
    expect(page.locator(".reconnecting")).to_contain_text("Keep this page open")
    page.keyboard.type("12")
    link.mend()
    moves_stored(player, match_id, 2)


def test_the_outbox_and_the_devices_copy_are_bounded(stack, link, visit, person):
    player = person(stack)
    match_id = player.create(mode="endless")
    page = visit(f"{link.url}/rules", player, tolerate=BROKEN)
    connect = """async (id) => {
      const main = document.querySelector("script[type=module]").src;
      const {keepMoves} = await import(new URL("match/kept-moves.js", main));
      const {connect} = await import(new URL("match/connection.js", main));
      for (let n = 0; n < 20; n++) keepMoves(`old${n}`, "someone", [{n, type: "hold"}]);
      let full = 0;
      const on = {link() {}, refusal() {}, full: () => full++};
      const life = new AbortController();
      const connection = await new Promise((ready) => {
        const made = connect(id, life.signal, {...on, state: () => ready(made)});
      });
      life.abort();
      for (let n = 0; n < 66; n++) connection.send({type: "hold"});
      const kept = JSON.parse(localStorage["wordrace.moves"]);
      return [full, kept.length, kept.at(-1)[2].length];
    }"""
    assert page.evaluate(connect, match_id) == [2, 8, 64]


def test_a_new_guest_whose_join_is_answered_slowly_is_never_shown_as_watching(stack, visit, person):
    match_id = person(stack).create()
    page = visit(f"{stack.url}/m/{match_id}")
    held = []
    page.route("**/join", lambda route: held.append((route, route.fetch())))
    press(page, "Join the race")
    await_routed(page, held)
    # The page has heard, as a spectator, that the seats are full.
    expect(page.locator("main")).not_to_contain_text("Free seat")
    # A change of screen waits only for the game's view, so any that began is over after this.
    page.evaluate("""async () => {
      const main = document.querySelector("script[type=module]").src;
      await (await import(new URL("games/view.js", main))).loadGame("unsaid");
    }""")
    heading(page, "challenges you")
    route, response = held.pop()
    route.fulfill(response=response)
    skip_countdown(stack, page, match_id)
    await_letter(page)
    assert toasts(page) == []


def test_moves_that_arrive_after_the_end_are_said_to_have_been_late(stack, link, visit, person):
    player = person(stack)
    match_id = player.create(pace="anytime", clock_s=30)
    page = visit(f"{link.url}/m/{match_id}", player, tolerate=BROKEN)
    await_letter(page)
    link.cut()
    page.keyboard.type("123")
    stack.advance(31)
    link.mend()
    await_toast(page, "The game ended before your last 3 moves arrived.")
