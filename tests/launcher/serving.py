"""Runs the `wordrace` command as a host does, and races on it over HTTP as a program does."""

import json
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from tests.support.stack import clean_environment, wait_until

COMMAND = (sys.executable, "-m", "wordrace")
START_TIMEOUT_S = 180
SERVE_DEFAULTS = {"WORDRACE_PARTITIONS": "2", "WORDRACE_BACKUP_KEEP": "0"}


def wordrace(*arguments, env=None, command=COMMAND):
    return subprocess.run(
        [*command, *map(str, arguments)],
        env=clean_environment() | (env or {}),
        cwd="/",
        capture_output=True,
        text=True,
        timeout=START_TIMEOUT_S,
    )


def assert_refused(done, *phrases):
    assert done.returncode == 1, done
    assert "Traceback" not in done.stderr, done.stderr
    for phrase in phrases:
        assert phrase in done.stderr


def status(*arguments, env=None):
    """What `wordrace status --json` says, whose exit code must agree with its problems."""
    done = wordrace("status", "--json", *arguments, env=env)
    assert not done.stderr, done.stderr
    said = json.loads(done.stdout)
    assert done.returncode == bool(said["problems"])
    return said


def codes(said):
    return {problem["code"] for problem in said["problems"]}


class Served:
    def __init__(self, process, output):
        self.process, self._output = process, output
        wait_until(lambda: self._address() or process.poll() is not None, START_TIMEOUT_S)
        assert self._address(), self.output
        self.url, self.port = self._address().groups()

    def _address(self):
        return re.search(r"running at (http://\S+:(\d+))", self.output)

    @property
    def output(self):
        return self._output.read_text()

    def children(self, *, recursive=False):
        return psutil.Process(self.process.pid).children(recursive=recursive)

    def wait_backed_up(self):
        wait_until(lambda: "backup_saved" in self.output, START_TIMEOUT_S)

    def wait_ready(self):
        wait_until(lambda: answer("GET", f"{self.url}/readyz"), START_TIMEOUT_S)


@contextmanager
def serving(data, *flags, port=0, env=None, command=COMMAND):
    """It makes no backups unless `env` has WORDRACE_BACKUP_KEEP."""
    with tempfile.NamedTemporaryFile("a") as output:
        process = subprocess.Popen(
            [*command, "serve", "--data", str(data), "--port", str(port), *map(str, flags)],
            env=clean_environment() | SERVE_DEFAULTS | (env or {}),
            cwd="/",
            stdout=output,
            stderr=output,
        )
        try:
            yield Served(process, Path(output.name))
        finally:
            process.terminate()
            process.wait(START_TIMEOUT_S)
            print(Path(output.name).read_text()[-6000:])


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def answer(method, url, **options):
    """The reply if it is a success, and None if it is worth asking again."""
    try:
        reply = httpx.request(method, url, timeout=30, verify=False, trust_env=False, **options)
    except httpx.TransportError:
        return None
    if reply.status_code == httpx.codes.SERVICE_UNAVAILABLE:
        return None
    assert reply.is_success, (url, reply.status_code, reply.text)
    return reply


def api(url, method, path, body=None, player=None):
    headers = {"Authorization": f"Bearer {player['token']}"} if player else {}
    ask = {"json": body, "headers": headers}
    return wait_until(lambda: answer(method, f"{url}/api/v1{path}", **ask), START_TIMEOUT_S).json()


class Race:
    """Two new players in a live Unsaid race that has begun.

    Given the `stack` behind the URL, it skips the countdown.
    """

    def __init__(self, url, names=("Ada", "Grace"), stack=None):
        self.url = url
        self.players = [api(url, "POST", "/players", {"name": name}) for name in names]
        asked = {"game": "unsaid", "mode": "challenge", "level": "easy"}
        self.id = api(url, "POST", "/matches", asked, self.players[0])["id"]
        api(url, "POST", f"/matches/{self.id}/join", player=self.players[1])
        self.acknowledged = [0, 0]
        if stack:
            stack.skip_countdown()
        wait_until(lambda: self.view()["status"] == "playing")

    def view(self, seat=None):
        player = None if seat is None else self.players[seat]
        return api(self.url, "GET", f"/matches/{self.id}", player=player)

    def move(self, seat, **move):
        move["n"] = self.acknowledged[seat]
        match = api(self.url, "POST", f"/matches/{self.id}/moves", move, self.players[seat])
        self.acknowledged[seat] += 1
        return match

    def drop(self, times):
        for _ in range(times):
            for seat in (0, 1):
                self.move(seat, type="drop", column=self.acknowledged[seat] % 7)

    def finish(self):
        """Each seat drops into its lowest column until the game or 60 more moves are over."""
        for seat in (0, 1):
            board = self.view(seat)["seats"][seat]
            for _ in range(60):
                column = min(range(7), key=lambda c, board=board: len(board["columns"][c]))
                board = self.move(seat, type="drop", column=column)["seats"][seat]
                if board["finished"]:
                    break
            else:
                self.move(seat, type="resign")
        match = self.view()
        assert match["status"] == "finished"
        return match


def leaderboard(url):
    return api(url, "GET", "/leaderboards/unsaid/challenge/easy")["entries"]


def standings(url, rows):
    """The names and scores on the leaderboard, once it has that many rows."""
    wait_until(lambda: len(leaderboard(url)) == rows)
    return [[row["player"]["name"], row["score"]] for row in leaderboard(url)]


def deal_of(url, name, date):
    player = api(url, "POST", "/players", {"name": name})
    asked = {"game": "suit_spell", "mode": "daily", "level": "standard", "date": date}
    return api(url, "POST", "/matches", asked, player)["deal"]
