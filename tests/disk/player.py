"""One player who plays Endless over HTTP, and remembers which moves were acknowledged."""

import asyncio
import contextlib
import time

import httpx

from tests.faults import checks
from tests.faults.history import History
from tests.launcher.serving import api
from tests.support.stack import wait_until
from wordrace.client import Drop
from wordrace_shared.contracts.errors import NoReply

MAX_MOVES = 2000


class Player:
    def __init__(self, url):
        self.url, self.history = url, History()
        token = api(url, "POST", "/players", {"name": "Ada"})["token"]
        headers = {"Authorization": f"Bearer {token}"}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False)
        self._match = None
        self.last_wait_s = 0

    def get(self, path):
        return self._http.get(path)

    def look(self):
        return self.get(f"/api/v1/matches/{self._match['id']}")

    def _post(self, path, body):
        sent_at_s = time.monotonic()
        reply = self._http.post(f"/api/v1{path}", json=body)
        self.last_wait_s = time.monotonic() - sent_at_s
        if not reply.is_success:
            return reply.json()["code"]
        self._match = reply.json()
        return None

    def move(self):
        """None if the move was acknowledged, and otherwise the code of the error."""
        over = not self._match or self._match["seats"][0]["finished"]
        if over and (code := self._post("/matches", {"game": "unsaid", "mode": "endless"})):
            return code
        match_id, seat = self._match["id"], self._match["seats"][0]
        n, column = seat["moves"], min(range(7), key=lambda c: len(seat["columns"][c]))
        code = self._post(f"/matches/{match_id}/moves", {"type": "drop", "n": n, "column": column})
        if code is None:
            self.history.acknowledged[match_id, 0, n] = Drop(n, column)
        return code

    def play(self, moves):
        for _ in range(moves):
            assert self.move() is None

    def play_until_refused(self):
        """A file's last block may have room for a few more moves when the disk has none."""
        for _ in range(MAX_MOVES):
            if code := self.move():
                return code
        raise AssertionError("no move was refused")

    def play_on(self, moves=20):
        """Waits until moves are taken again, and makes some."""
        for _ in range(moves):
            wait_until(lambda: self.move() is None, 90)

    def lost_moves(self, nats_url):
        def read():
            with contextlib.suppress(NoReply):  # A cluster may still be choosing its leaders.
                return asyncio.run(checks.read_matches(nats_url))

        matches = wait_until(read)
        logged_once = checks.moves_are_logged_once(self.history, matches)
        return [*logged_once, *checks.entries_are_in_order(matches)]

    def problems(self):
        return self.get("/readyz").json()["problems"]

    def wait_for_problems(self, *codes):
        wait_until(lambda: sorted(self.problems()) == sorted(codes))

    def metrics(self):
        lines = [line.split() for line in self.get("/metrics").text.splitlines()]
        return {line[0]: float(line[1]) for line in lines if len(line) == 2}
