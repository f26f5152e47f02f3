"""A club's big screen and its overlay."""

import re
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.looks import photograph, serious_faults
from tests.browser.play import await_board, best_plays, follow, heading
from tests.gateway.host import run_admin
from tests.support.stack import wait_until
from wordrace.local.blocking import blocking

TELEVISION = {"width": 1280, "height": 720}
OTHER_WINDOWS = [(1920, 1080), (3840, 2160), (1024, 768), (1440, 640)]
LONG_NAMES = [
    "Maximiliana von Hohenzollern III",
    "W" * 32,
    "山田太郎と愉快な仲間たち",
    "محمد عبد الرحمن",
]
NOT_FOUND = ["404"]
COUNTDOWN_S = 5
CUT_S = 15

_MISFITS = """async () => {
  await document.fonts.ready;
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const root = document.documentElement;
  const scrolls = root.scrollWidth > innerWidth || root.scrollHeight > innerHeight;
  const faults = scrolls ? ["the screen scrolls"] : [];
  const parts = "h1, h2, .name, .show-code, .show-qr, .board, .card, .total, .programme li, " +
    "[role=timer], .step-block, .leaders-note, .show-note, .loopback";
  for (const part of document.querySelectorAll(`main :is(${parts})`)) {
    if (!part.checkVisibility({visibilityProperty: true})) continue;
    const a = part.getBoundingClientRect();
    const b = part.closest(".crowd, .lobby-way-in, .show-bar, .show-body, .show-footer, .show")
      .getBoundingClientRect();
    if (Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) > 1)
      faults.push(`${part.className} "${part.textContent}" is out of its place`);
  }
  return faults;
}"""


class Night:
    """A private club whose host and players act through the API."""

    def __init__(self, stack, person, names=()):
        self.stack = stack
        self.host = person(stack)
        self.club = self.host.post("/clubs", {"name": "Thursday Club"})
        self.path = f"/clubs/{self.club['id']}"
        self.players = [person(stack, name) for name in names]
        for player in self.players:
            player.post("/clubs/join", {"code": self.club["code"]})

    def url(self, page="screen", by="code", key=True):
        query = f"?key={self.club['screen_key']}" if key else ""
        return f"{self.stack.url}/c/{self.club[by]}/{page}{query}"

    def open_lobby(self, *games, **terms):
        rounds = [{"game": game} for game in games]
        made = self.host.post(f"{self.path}/tournaments", {"rounds": rounds, **terms})
        self.tournament = f"/tournaments/{made['id']}"
        for player in self.players:
            player.post(f"{self.tournament}/join")

    def start(self, number):
        """Returns each player with their match, once the letters show."""
        self.host.post(f"{self.tournament}/start", {"round": number})
        self.stack.advance(COUNTDOWN_S)
        seats = [(each, each.get(self.tournament)["match_id"]) for each in self.players]
        seats = [(player, match_id) for player, match_id in seats if match_id]
        wait_until(lambda: all(p.match(m)["status"] == "playing" for p, m in seats))
        return seats

    def play_alike(self, number, ranks):
        """A round of Suit Spell, in which each player makes the play of that rank and locks."""
        for (player, match_id), rank in zip(self.start(number), ranks, strict=True):
            if rank is not None:
                cards = best_plays(player.match(match_id)["deal"])[rank].cards
                player.move(match_id, "play", cards=list(cards))
            player.move(match_id, "done")
        wait_until(lambda: self.state()["status"] != "playing")

    def state(self):
        return self.host.get(self.tournament)

    def hide(self, player):
        path = f"{self.path}/members/{player.id}"
        self.host.http.patch(path, json={"name_hidden": True}).raise_for_status()


def scene(page, name):
    expect(page.locator(".show-frame")).to_have_attribute("data-scene", name)


def inspect_scene(page, name, windows=()):
    scene(page, name)
    photograph(page, f"screen.{name}")
    assert page.evaluate(_MISFITS) + serious_faults(page) == [], name
    for width, height in windows:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(_MISFITS) == [], f"{name} at {width} by {height}"
    page.set_viewport_size(TELEVISION)


def totals(page, rows):
    return [int(text.replace(",", "")) for text in page.locator(f"{rows} .total").all_inner_texts()]


def watch_an_evening(stack, visit, person, names, windows):
    night = Night(stack, person, names)
    page = visit(night.url(), viewport=TELEVISION)
    scene(page, "idle")
    night.open_lobby("unsaid", "suit_spell")
    expect(page.locator(".lobby-tally")).to_have_text(f"{len(names)} players")
    expect(page.locator(".crowd .name:visible")).to_have_count(len(names))
    inspect_scene(page, "lobby", windows)

    seats = night.start(1)
    for index, (player, match_id) in enumerate(seats):
        player.drop(match_id, 14 if index < 2 else 1)
    scores = sorted((row["live_score"] for row in night.state()["standings"]), reverse=True)
    wait_until(lambda: totals(page, ".lanes")[:4] == scores[:4])
    expect(page.locator(".leaders-note")).to_contain_text("At letter 1")
    # A leader is 14 letters in, and their board shows only as much as the slowest has played.
    expect(page.locator(".leaders > li").first.locator(".well .tile")).to_have_count(1)
    night.host.post(f"{night.tournament}/cut", {"round": 1})
    expect(page.locator(".show-corner")).to_contain_text("Cut short")
    inspect_scene(page, "race", windows)

    stack.advance(CUT_S)
    scene(page, "table")
    points = [row["points"] for row in night.state()["standings"]]
    wait_until(lambda: totals(page, ".table-scene") == points[:8])
    expect(page.locator(".show-join")).to_contain_text(night.club["code"])
    inspect_scene(page, "table", windows)

    seats = night.start(2)
    player, match_id = seats[0]
    best = best_plays(player.match(match_id)["deal"])[0]
    player.move(match_id, "play", cards=list(best.cards))
    expect(page.locator(".crowd [data-state=played]")).to_contain_text(player.name)
    expect(page.locator(".secret-table .card[role=img]")).to_have_count(7)
    # It is too late to join the last round.
    expect(page.locator(".show-join")).to_be_empty()
    inspect_scene(page, "secret", windows)

    for player, match_id in seats:
        player.move(match_id, "done")
    expect(page.locator(".replay-lines strong")).to_have_text(best.word)
    scene(page, "podium")
    winner = night.state()["standings"][0]["player"]["name"]
    expect(page.locator(".step[data-rank='1']")).to_contain_text(winner)
    inspect_scene(page, "podium", windows)
    return night, page


@pytest.mark.long
def test_the_screen_follows_an_evening_untouched_and_every_scene_fits(stack, visit, person):
    night, page = watch_an_evening(stack, visit, person, LONG_NAMES, OTHER_WINDOWS)
    start = stack.now() + timedelta(days=7)
    night.open_lobby("unsaid", starts_at=start.isoformat())
    stack.advance(21 * 60)
    scene(page, "idle")
    expect(page.locator(".idle-next")).to_contain_text("6 days 23 h")
    expect(page.locator(".idle-scene .sliding li")).to_have_count(len(LONG_NAMES))
    inspect_scene(page, "idle", OTHER_WINDOWS)

    winner = page.locator(".idle-winner .name").first.inner_text()
    blocking(run_admin(stack, "ban", winner))
    expect(page.locator("main")).not_to_contain_text(winner)


@pytest.mark.long
def test_a_full_room_fits_on_the_screen(stack, visit, person):
    watch_an_evening(stack, visit, person, [f"Fan {n}" for n in range(200)], OTHER_WINDOWS)


def test_the_race_shows_live_scores_and_boards_in_step_even_to_a_player(stack, visit, person):
    night = Night(stack, person, ["Ada Ahead", "Bo Behind"])
    night.open_lobby("unsaid")
    (ada, ahead), (bo, behind) = night.start(1)
    in_step = ada.drop(ahead, 2)["columns"]
    score = ada.drop(ahead, 12)["score"]
    slow_score = bo.drop(behind, 2)["score"]
    page = visit(night.url(key=False), ada, viewport=TELEVISION)
    wait_until(lambda: totals(page, ".lanes") == [score, slow_score])
    await_board(page, in_step, ".leaders > li:has-text('Ada Ahead')")
    # Those clears were made before the screen was on.
    expect(page.locator(".caller")).to_be_empty()
    inspect_scene(page, "race", OTHER_WINDOWS[2:])

    night.hide(ada)
    expect(page.locator("main")).not_to_contain_text("Ada Ahead")
    night.host.http.delete(f"{night.path}/members/{bo.id}").raise_for_status()
    expect(page.locator("main")).not_to_contain_text("Bo Behind")


def test_a_podium_is_true_to_ties_and_to_nobody_scoring(stack, visit, person):
    night = Night(stack, person, ["Tie One", "Tie Two", "Tie Third", "Tie Idle"])
    night.open_lobby("suit_spell")
    night.play_alike(1, [0, 0, -1, None])
    page = visit(night.url(), viewport=TELEVISION)
    expect(page.locator(".step[data-rank='1'] .name")).to_have_text(["Tie One", "Tie Two"])
    expect(page.locator(".step[data-rank='3'] .name")).to_have_text(["Tie Third"])
    expect(page.locator(".step")).to_have_count(2)
    inspect_scene(page, "podium")

    night.open_lobby("suit_spell")
    night.host.post(f"{night.tournament}/start", {"round": 1})
    scene(page, "countdown")
    night.play_alike(1, [None] * 4)
    expect(page.locator(".podium-stand")).to_contain_text("No winner")


def test_a_screen_asks_for_its_key_and_stops_when_that_is_replaced(stack, visit, person):
    night = Night(stack, person)
    page = visit(night.url(key=False), viewport=TELEVISION, tolerate=NOT_FOUND)
    heading(page, "Thursday Club")
    assert serious_faults(page) == []
    page.get_by_label("Screen key").fill("not the key")
    page.keyboard.press("Enter")
    expect(page.locator(".show-locked")).to_contain_text("not this club's screen key")
    page.get_by_label("Screen key").fill(night.club["screen_key"])
    page.keyboard.press("Enter")
    scene(page, "idle")
    expect(page).to_have_url(night.url())

    night.host.post(f"{night.path}/screen-key")
    expect(page.locator(".show-locked")).to_contain_text("key no longer works")


def test_a_screen_shows_only_a_live_code_that_its_address_has(stack, visit, person):
    night = Night(stack, person, ["Code Keeper"])
    night.open_lobby("unsaid")
    code = night.club["code"]
    # A host may read the code, but this address may be on a stream.
    by_id = visit(night.url(by="id", key=False), night.host, viewport=TELEVISION)
    scene(by_id, "lobby")
    assert code not in by_id.content() + by_id.locator("main").text_content()

    page = visit(night.url(), viewport=TELEVISION, tolerate=NOT_FOUND)
    expect(page.locator(".show-code")).to_have_text(code)
    wait_until(lambda: page.locator(".show-qr").evaluate("(image) => image.naturalWidth"))
    inspect_scene(page, "lobby")
    night.host.post(f"{night.path}/code")
    expect(page.locator(".lobby-way-in")).to_contain_text("new code")
    expect(page.locator(".show-code, .show-qr")).to_have_count(0)
    expect(page).to_have_url(night.url(by="id"))

    night.players[0].http.post(f"{night.tournament}/reactions", json={"emoji": "fire"})
    expect(page.locator(".afloat")).to_have_text("🔥")
    night.host.post(f"{night.tournament}/end")
    expect(page.locator(".show-message")).to_contain_text("A host called it off")

    follow(page, f"/c/{code}/screen")
    expect(page.locator(".show-locked")).to_contain_text("No club has this code")
    follow(page, "/rules")
    expect(page.locator(".masthead")).to_be_visible()


@pytest.fixture
def other_site():
    """Serves a red page that frames whatever address its path is."""

    class Framer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            frame = f'<iframe src="{self.path[1:]}" width=320 height=400 style="border:0"></iframe>'
            page = f'<link rel=icon href="data:,"><body style="margin:0;background:red">{frame}'
            self.wfile.write(page.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Framer) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_overlay_has_the_standings_alone_and_another_site_shows_through_it(
    stack, visit, person, other_site
):
    night = Night(stack, person, ["Over Low", "Over Top", "Over None"])
    night.open_lobby("suit_spell", "unsaid")
    night.play_alike(1, [-1, 0, None])
    address = night.url("overlay", by="id")
    page = visit(f"{other_site}/{address}&top=2", viewport=TELEVISION)
    overlay = page.frame_locator("iframe")
    expect(overlay.locator("li .name")).to_have_text(["Over Top", "Over Low"])
    assert totals(overlay, "li") == [100, 50]
    expect(overlay.locator(".masthead")).to_be_hidden()
    assert serious_faults(visit(address)) == []

    def patch(x):
        return page.screenshot(clip={"x": x, "y": 350, "width": 20, "height": 20})

    for device in ("light", "dark"):
        page.emulate_media(color_scheme=device)
        assert patch(100) == patch(600), f"the frame has a ground on a {device} device"

    player, match_id = night.start(2)[0]
    score = player.drop_until_scoring(match_id)["score"]
    expect(overlay.locator("li").first).to_have_text(re.compile(f"Over Low{score:,}$"))


@pytest.mark.long
def test_an_idle_screen_takes_up_a_new_release(stack, visit, person):
    night = Night(stack, person)
    page = visit(night.url(), viewport=TELEVISION, before=lambda page: page.clock.install())
    scene(page, "idle")

    def next_release(route):
        html = route.fetch().text()
        route.fulfill(body=re.sub(r"/assets/\w+/", "/assets/next/", html))

    # Only the screen's own check is answered so. It leaves the key out of the address.
    page.route(night.url(key=False), next_release)
    with page.expect_navigation():
        page.clock.fast_forward("02:00")
    scene(page, "idle")


@pytest.mark.long
def test_the_screen_comes_back_by_itself_after_a_restart(new_stack, visit, person):
    own = new_stack()
    night = Night(own, person, ["Ada", "Bo"])
    night.open_lobby("unsaid")
    outage = ["ERR_", "WebSocket", "503"]
    page = visit(night.url(), viewport=TELEVISION, tolerate=outage)
    scene(page, "lobby")
    children = [*own.gateways, *own.games]
    for child in children:
        child.kill()
    expect(page.locator(".show-link")).to_have_text("Reconnecting…")
    scene(page, "lobby")
    for child in children:
        child.start()
    own.wait_ready()
    night.start(1)
    scene(page, "race")
    expect(page.locator(".show-link")).to_be_empty()
