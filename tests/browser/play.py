"""Players for the browser tests: some go through the API, and some through a page."""

import re
from functools import cache

import httpx
from playwright.sync_api import expect

from tests.support.stack import wait_until
from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.rules.game import Terms, finish
from wordrace_game.rules.suit_spell.rule_tables import TABLES_V1
from wordrace_game.rules.suit_spell.solver import ranked_plays, spellings
from wordrace_game.rules.unsaid import board as boards
from wordrace_game.rules.unsaid.drop import settle
from wordrace_game.words import load_word_lists
from wordrace_shared.wire.suit_spell import Card

ISOLATES = "[\u2068\u2069]?"


class Person:
    def __init__(self, url, name):
        self.url = url
        self.http = httpx.Client(base_url=f"{url}/api/v1", timeout=30)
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

    def await_start(self, match_id):
        wait_until(lambda: self.match(match_id)["status"] == "playing")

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


@cache
def _easy_scoring():
    position = RULEBOOKS[1]().games["unsaid"].start(Terms("challenge", "easy", "0" * 64, {}))
    return position.parameters.scoring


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
    lists = load_word_lists("v1")
    cards = tuple(Card(**card) for card in deal)
    anagrams = finish(spellings((card.letter for card in cards), lists))
    return ranked_plays(cards, anagrams, lists, TABLES_V1)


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


def match_id_of(page):
    expect(page).to_have_url(re.compile(r"/m/\w+"))
    return re.search(r"/m/(\w+)", page.url)[1]


def own_match(page, match_id):
    return page.evaluate("async (id) => (await fetch(`/api/v1/matches/${id}`)).json()", match_id)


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


def type_drops(page, match_id, count=100, choose=good_column):
    """Drops by the number keys, so many times or to the end, a few letters at a go."""
    await_letter(page)
    seat = own_seat(page, match_id)
    while count and not seat["finished"]:
        expect(page.locator(".queue small b")).to_have_text(f"{seat['letters_left']:,}")
        letters, columns, keys = seat["current"] + seat["queue"], seat["columns"], ""
        # No more than would fit in the tallest column, whatever clears.
        for place in range(min(count, len(letters), max(1, 7 - max(map(len, columns))))):
            view = {"columns": columns, "current": letters[place], "queue": letters[place + 1 :]}
            column = choose(seat | view)
            columns = boards.to_columns(settled(columns, letters[place], column).board)
            keys += str(column + 1)
        if len(keys) == 1:
            expect(page.locator(".column").nth(column)).to_have_attribute("aria-disabled", "false")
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
