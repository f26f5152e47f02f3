"""A club and its tournament, set up and run through the API for a test to look at."""

import re
from datetime import datetime

from playwright.sync_api import expect

from tests.browser.play import ISOLATES, best_plays
from tests.support.stack import wait_until

UNSAID = {"game": "unsaid", "level": "easy", "clock_s": 120}
SUIT_SPELL = {"game": "suit_spell", "clock_s": 120}
# A browser reports these as errors, though the page has asked for them and explains them.
REFUSALS = [f"status of {status}" for status in (400, 403, 404, 409, 429)]


class Night:
    """`host` owns the club. `id` is the tournament that the other methods act on."""

    def __init__(self, stack, host, club=None, name="Quiz night", public=False):
        self.stack, self.host = stack, host
        self.club = club or host.post("/clubs", {"name": name, "public": public})
        self.path = f"/clubs/{self.club['id']}"
        self.url = f"{stack.url}/c/{self.club['code']}"
        self.id = self.club["tournament_id"]

    def open(self, *rounds, **terms):
        self.id = self.host.post(f"{self.path}/tournaments", {"rounds": rounds, **terms})["id"]

    def admit(self, *players):
        for player in players:
            player.post("/clubs/join", {"code": self.club["code"]})
            if self.id:
                player.post(f"/tournaments/{self.id}/join")

    def read(self, player=None):
        return (player or self.host).get(f"/tournaments/{self.id}")

    def names(self):
        return [standing["player"]["name"] for standing in self.read()["standings"]]

    def await_status(self, status, number=None):
        def reached():
            now = self.read()
            return now["status"] == status and number in (None, now["round"]) and now

        return wait_until(reached)

    def start(self, number):
        self.host.post(f"/tournaments/{self.id}/start", {"round": number})
        self.skip_countdown(number)

    def skip_to(self, moment):
        self.stack.set_time(max(self.stack.now(), datetime.fromisoformat(moment)))

    def skip_countdown(self, number):
        self.skip_to(self.await_status("playing", number)["rounds"][number - 1]["starts_at"])

    def run_out_the_clock(self):
        now = self.read()
        self.skip_to(now["rounds"][now["round"] - 1]["deadline"])
        wait_until(lambda: self.read()["rounds"][now["round"] - 1]["seed"])

    def match_of(self, player):
        """Their match in the running round, once it has begun."""
        match_id = self.read(player)["match_id"]
        wait_until(lambda: player.match(match_id)["status"] != "countdown")
        return match_id

    def play(self, player, skill=1, finish=True):
        """More `skill` scores no less: so many good drops, or a play that much nearer the best."""
        match_id = self.match_of(player)
        match = player.match(match_id)
        if match["game"] == "unsaid":
            player.drop(match_id, skill)
        else:
            plays = best_plays(match["deal"])
            player.move(match_id, "play", cards=plays[-min(skill, len(plays))].cards)
        if finish and not player.seat(match_id)["finished"]:
            player.move(match_id, "resign")


def card_says(page, text):
    """Waits for these words on the tournament's card. A name may have isolates around it."""
    pattern = re.compile(ISOLATES.join(map(re.escape, text))) if isinstance(text, str) else text
    expect(page.locator(".evening .sheet")).to_contain_text(pattern)


def give_name(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Join", exact=True).click()


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).check()


def table_rows(page, name="Standings"):
    """Each row as its rank, its name and its last number."""
    table = page.get_by_role("region", name=name, exact=True)
    expect(table).to_be_visible()
    return table.evaluate("""(table) => [...table.querySelectorAll("tbody tr")].map((row) => [
      row.querySelector(".rank"), row.querySelector("bdi"),
      [...row.querySelectorAll(".number")].at(-1),
    ].map((cell) => cell.textContent.replaceAll(",", "")))""")


def standings_of(tournament):
    """As `table_rows` gives them."""
    return [
        [str(each["rank"]), each["player"]["name"], str(each["points"])]
        for each in tournament["standings"]
    ]
