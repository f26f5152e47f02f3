"""Players for the browser tests: some go through the API, and some through a page."""

import re
import ssl
from datetime import datetime
from functools import cache

import httpx
from playwright.sync_api import expect

from tests.rules.newest import LISTS, UNSAID
from tests.support.stack import wait_until
from wordrace_game.rules.game import Terms
from wordrace_game.rules.suit_spell.rule_tables import TABLES_V1
from wordrace_game.rules.suit_spell.solver import ranked_plays, spellings
from wordrace_game.rules.unsaid import board as boards
from wordrace_game.rules.unsaid.drop import settle
from wordrace_game.rules.work import finish
from wordrace_shared.wire.suit_spell import Card

ISOLATES = "[\u2068\u2069]?"

# A toast goes after a few seconds, so each is written down for a test to read when it is ready.
RECORD_TOASTS = """window.shownToasts = [];
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({addedNodes}) => [...addedNodes])) {
      if (node.className === "toast" && node.checkVisibility()) shownToasts.push(node.textContent);
    }
  }).observe(document, {childList: true, subtree: true});"""
# Nothing here uses TLS, and a client with no context of its own would load every certificate.
_NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Person:
    def __init__(self, url, name):
        self.url = url
        self.http = httpx.Client(base_url=f"{url}/api/v1", timeout=30, verify=_NO_CERTIFICATES)
        made = self.post("/players", {"name": name})
        self.id, self.name, self.token = made["id"], made["name"], made["token"]
        self.http.cookies.clear()
        self.http.headers["Authorization"] = f"Bearer {self.token}"

    def get(self, path):
        return self.http.get(path).raise_for_status().json()

    def post(self, path, body=None):
        reply = self.http.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def create(self, game="unsaid", mode="challenge", **terms):
        return self.post("/matches", {"game": game, "mode": mode, **terms})["id"]

    def match(self, match_id):
        return self.get(f"/matches/{match_id}")

    def seat(self, match_id):
        match = self.match(match_id)
        return match["seats"][match["you"]]

    def join(self, match_id):
        self.post(f"/matches/{match_id}/join")

    def await_listed(self, match_id, state):
        """A page reads its lists once, and they are projected a moment after the match changes."""
        path = f"/me/matches?state={state}"
        wait_until(lambda: match_id in [match["id"] for match in self.get(path)["matches"]])

    def move(self, match_id, kind, **fields):
        move = {"n": self.seat(match_id)["moves"], "type": kind, **fields}
        return self.post(f"/matches/{match_id}/moves", move)

    def drop(self, match_id, count=100):
        """Makes so many good drops, or plays to the end."""
        seat = self.seat(match_id)
        for _ in range(count):
            if seat["finished"]:
                break
            move = {"n": seat["moves"], "type": "drop", "column": good_column(seat)}
            seat = self.post(f"/matches/{match_id}/moves", move)["seats"][seat["seat"]]
        return seat

    def drop_until_scoring(self, match_id):
        while not (seat := self.drop(match_id, 1))["score"]:
            assert not seat["finished"], "the game ended with no score"
        return seat


@cache
def _easy_scoring():
    return UNSAID.start(Terms("challenge", "easy", "0" * 64, {})).parameters.scoring


def settled(columns, letter, column, said=()):
    """What the real rules make of a drop on Easy."""
    board = boards.from_columns(columns)
    square = boards.landing(board, column)
    streak = tuple(word for word in said if len(word) >= 4)
    landed = boards.put(board, square, letter)
    return settle(_easy_scoring(), landed, square, said, streak, False, 0)


def good_column(seat):
    """The best for this letter and the next, or else the lowest."""

    def worth(columns, letters, column):
        after = settled(columns, letters[0], column, seat["said"])
        columns = boards.to_columns(after.board)
        room = boards.open_columns(after.board) if letters[1:] else []
        later = max((worth(columns, letters[1:], each) for each in room), default=0)
        return after.result.points + 0.9 * later

    columns, letters = seat["columns"], seat["current"] + seat["queue"][:1]
    room = [column for column, tiles in enumerate(columns) if len(tiles) < 7]
    return max(room, key=lambda column: (worth(columns, letters, column), -len(columns[column])))


def best_plays(deal):
    cards = tuple(Card(**card) for card in deal)
    anagrams = finish(spellings((card.letter for card in cards), LISTS))
    return ranked_plays(cards, anagrams, LISTS, TABLES_V1)


def press(page, name):
    page.get_by_role("button", name=name).last.click()


def follow(page, path):
    """Goes to an address as a tap on a link would, with no reload, and waits for its page."""
    page.evaluate(
        """async (path) => {
          const main = document.querySelector("script[type=module]").src;
          await (await import(new URL("lib/router.js", main))).go(path);
        }""",
        path,
    )


def heading(page, text):
    """Waits for the screen with this title. A name in it may have isolates around it."""
    pattern = re.compile(ISOLATES.join(map(re.escape, text))) if isinstance(text, str) else text
    expect(page.locator("main h1")).to_contain_text(pattern)


def toasts(page):
    """The text of every toast since the page was loaded."""
    return page.evaluate("shownToasts")


def await_toast(page, text=""):
    wait_until(lambda: any(text in toast for toast in toasts(page)), timeout_s=30)


def match_id_of(page):
    expect(page).to_have_url(re.compile(r"/m/\w+"))
    return re.search(r"/m/(\w+)", page.url)[1]


def own_match(page, match_id):
    read = """async (id) =>
      (await fetch(`${document.documentElement.dataset.prefix}/api/v1/matches/${id}`)).json()"""
    return page.evaluate(read, match_id)


def skip_countdown(stack, page, match_id):
    """Moves the stack's clock to the start of the race, once every seat is taken."""
    match = wait_until(lambda: (now := own_match(page, match_id))["starts_at"] and now)
    stack.set_time(max(stack.now(), datetime.fromisoformat(match["starts_at"])))
    wait_until(lambda: own_match(page, match_id)["status"] == "playing")


def own_seat(page, match_id, moves=0):
    """The server's view of the page's seat, once it has made so many moves."""

    def arrived():
        match = own_match(page, match_id)
        seat = match["seats"][match["you"]]
        return seat["moves"] >= moves and seat

    return wait_until(arrived)


def await_letter(page):
    expect(page.locator(".column[aria-disabled=false]").first).to_be_visible()


def lowest_column(seat):
    return min(range(7), key=lambda column: len(seat["columns"][column]))


def await_seat(page, seat):
    """Until the page hears what its drops cleared, it may refuse a column that has room."""
    read = """() => [
      document.querySelector(".queue small b").textContent,
      [...document.querySelectorAll(".column")].map((column) => [
        column.ariaLabel.split(": ")[1], column.ariaDisabled === "true",
      ]),
    ]"""
    columns = [[" ".join(tiles[::-1]) or "empty", len(tiles) == 7] for tiles in seat["columns"]]
    wait_until(lambda: page.evaluate(read) == [f"{seat['letters_left']:,}", columns], timeout_s=30)


def type_drops(page, match_id, count=100, choose=good_column):
    """Drops by the number keys, so many times or to the end, a few letters at a go."""
    await_letter(page)
    seat = own_seat(page, match_id)
    while count and not seat["finished"]:
        await_seat(page, seat)
        letters, columns, keys = seat["current"] + seat["queue"], seat["columns"], ""
        heights = [len(tiles) for tiles in columns]
        for place in range(min(count, len(letters), 49 - sum(heights))):
            view = {"columns": columns, "current": letters[place], "queue": letters[place + 1 :]}
            column = choose(seat | view)
            # The page can't know yet what these drops clear, so each must fit if nothing does.
            if heights[column] == 7:
                break
            heights[column] += 1
            columns = boards.to_columns(settled(columns, letters[place], column).board)
            keys += str(column + 1)
        page.keyboard.type(keys)
        count -= len(keys)
        seat = own_seat(page, match_id, seat["moves"] + len(keys))
    return seat


def tap_cards(page, cards):
    for index in cards:
        page.locator(".hand button").nth(index).click()


def drawn_columns(page, board=".stage"):
    """The tiles as they are drawn, in the server's notation."""
    return page.locator(board).evaluate("""(board) => {
      const columns = Array.from({length: 7}, () => []);
      for (const {dataset: tile} of board.querySelectorAll(".well [data-column]")) {
        columns[tile.column][tile.row] = tile.letter;
      }
      return columns.map((tiles) => Array.from(tiles, (letter) => letter ?? " ").join(""));
    }""")


def await_board(page, columns, board=".stage"):
    wait_until(lambda: drawn_columns(page, board) == columns, timeout_s=30)
