"""A whole evening, as a room full of people would have it."""

import pytest
from playwright.sync_api import expect

from tests.browser.night import Night, card_says, give_name, standings_of, table_rows
from tests.browser.play import await_letter, best_plays, own_match, press, tap_cards, type_drops
from tests.support.stack import wait_until

SCRIPTED = 20
TELEVISION = {"width": 1280, "height": 720}
# While the services are down, the browser reports each try to reach them.
OUTAGE = ["WebSocket", "ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "status of 503"]

READ_PODIUM = """() => {
  const name = (row) => row.querySelector("bdi").textContent;
  const steps = [...document.querySelectorAll(".podium .step")].flatMap((step) =>
    [...step.querySelectorAll(".step-names p:has(bdi)")].map((row) => [
      step.dataset.rank, name(row),
      String(parseInt(step.querySelector(".step-block p").textContent)),
    ]));
  const rest = [...document.querySelectorAll(".runners-up li")].map((row) => [
    row.firstChild.textContent, name(row), row.lastChild.textContent,
  ]);
  return [...steps, ...rest];
}"""


def match_on(page, night):
    reply = page.request.get(f"{night.stack.url}/api/v1/tournaments/{night.id}")
    return reply.json()["match_id"]


def start(host, night, number):
    press(host, f"Start round {number}")
    night.skip_countdown(number)


def restart(stack):
    services = [*stack.gateways, *stack.games, *stack.leaderboards]
    for service in services:
        service.kill()
    for service in services:
        service.start()
    stack.wait_ready()


@pytest.mark.long
def test_phones_screen_and_api_agree_after_three_rounds_and_a_restart(new_stack, visit, person):
    stack = new_stack()
    owner = person(stack, "Hana")
    host = visit(stack.url, owner, tolerate=OUTAGE)
    press(host, "Host a game night")
    card_says(host, "The lobby is open")
    night = Night(stack, owner, owner.get("/me/clubs")["clubs"][0])
    press(host, "Big screen")
    address = host.get_by_role("link", name="Open it on this device").get_attribute("href")
    press(host, "Close")
    screen = visit(stack.url + address, viewport=TELEVISION, tolerate=OUTAGE)

    phones = {name: visit(night.url, tolerate=OUTAGE) for name in ("Ada", "Ben")}
    for name, phone in phones.items():
        give_name(phone, name)
        card_says(phone, "You're in!")
    late, idle, *players = (person(stack, f"Guest {number}") for number in range(SCRIPTED))
    night.admit(idle, *players)
    card_says(host, "21 players")
    expect(screen.locator("main")).to_contain_text(players[-1].name)

    start(host, night, 1)
    night.admit(late)
    # Everyone moves once first, or the last in the line would be too late to begin.
    for player in players:
        night.play(player, finish=False)
    for skill, phone in enumerate(phones.values(), start=6):
        type_drops(phone, match_on(phone, night), skill)
    for skill, player in enumerate(players, start=1):
        night.play(player, skill)
    night.run_out_the_clock()
    for phone in phones.values():
        card_says(phone, "in round 1")
    players.append(late)

    start(host, night, 2)
    for skill, player in enumerate(players, start=1):
        night.play(player, skill * 5)
    for choice, phone in enumerate(phones.values()):
        expect(phone.locator(".hand button").first).to_be_enabled()
        match_id = match_on(phone, night)
        tap_cards(phone, best_plays(own_match(phone, match_id)["deal"])[choice].cards)
        phone.get_by_role("button", name="Play", exact=True).click()
        wait_until(lambda page=phone, id=match_id: own_match(page, id)["seats"][0]["moves"])
    press(host, "Cut the round short")
    press(host, "Cut it short")
    expect(host.locator("dialog")).to_have_count(0)
    night.run_out_the_clock()
    for phone in phones.values():
        card_says(phone, "in round 2")

    start(host, night, 3)
    for phone in phones.values():
        type_drops(phone, match_on(phone, night), 3)
    for player in players:
        night.play(player, finish=False)
    restart(stack)
    phones["Ben"].reload()
    for phone in phones.values():
        await_letter(phone)
        assert type_drops(phone, match_on(phone, night), 5)["moves"] == 8
    for skill, player in enumerate(reversed(players), start=1):
        night.play(player, skill)
    night.run_out_the_clock()

    final = night.await_status("finished")
    table = standings_of(final)
    scored = {
        each["player"]["name"]: [part["score"] is not None for part in each["rounds"]]
        for each in final["standings"]
    }
    assert scored.pop(late.name) == [False, True, True]
    assert scored.pop(idle.name) == [False, False, False]
    assert list(scored.values()) == [[True, True, True]] * SCRIPTED
    for page in (host, *phones.values()):
        expect(page.get_by_role("link", name="The record")).to_be_visible()
        assert (table_rows(page), page.url) == (table, night.url)
    for name, phone in phones.items():
        expect(phone.locator(".ranks .own bdi")).to_have_text(name)
    expect(screen.locator(".runners-up li").first).to_be_visible(timeout=60_000)
    podium = screen.evaluate(READ_PODIUM)
    assert len(podium) >= 10
    # A step that more than four share names only the first three.
    for rank in "123":
        sharers = [row for row in table if row[0] == rank]
        table = [row for row in table if len(sharers) <= 4 or row not in sharers[3:]]
    assert podium == table[: len(podium)]
