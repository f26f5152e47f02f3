"""What players do. Each runs in a process of its own, on a network outside the cluster's."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.containers.files import output
from tests.containers.host import DOMAIN
from tests.support.environment import CHECKOUT
from tests.support.programs import find_tool
from tests.support.stack import wait_until
from wordrace.client import Client

URL = f"https://{DOMAIN}"
BOARD = "/api/v1/leaderboards/unsaid/challenge/easy"
MAX_DROPS = 12
MAX_SIGN_INS = 5000
GUESSES_AT_ONCE = 10
TIMEOUT_S = 200


class Home:
    """A network from which the site's name leads to `address`, and `authority` is trusted."""

    def __init__(self, machine, name, address, authority):
        self._node = machine.node(name, [machine.network(name, ipv6=True)])
        self._node.resolve({DOMAIN: [address]})
        self._authority = authority

    def does(self, action, *arguments):
        sandbox = [find_tool("bwrap"), "--dev-bind", "/", "/", "--die-with-parent"]
        sandbox += ["--ro-bind", self._node.hosts_file, "/etc/hosts"]
        call = [sys.executable, "-m", __name__, action.__name__, json.dumps(arguments)]
        done = subprocess.run(
            [*self._node.enter, *sandbox, *call],
            env={"SSL_CERT_FILE": str(self._authority)},
            cwd=CHECKOUT,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
        )
        return json.loads(output(done))


def _get(path, token=None):
    """Waits out a proxy that has yet to find the gateways."""

    def ask():
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            reply = httpx.get(URL + path, headers=headers, timeout=30)
        except httpx.ConnectError:
            return None
        return reply if reply.status_code not in (502, 503) else None

    return wait_until(ask).raise_for_status()


async def _race(names):
    async def play(client, match_id, shift):
        async with client.connect(match_id) as live:
            for turn in range(MAX_DROPS):
                if await live.can_move():
                    await live.drop((turn + shift) % 7)
            if await live.can_move():
                await live.resign()
            return await live.result()

    async with Client(URL) as first, Client(URL) as second:
        await first.register(names[0])
        await second.register(names[1])
        match = await first.create_match("unsaid", level="easy")
        await second.join(match.id)
        await asyncio.gather(play(first, match.id, 0), play(second, match.id, 3))
        return {"id": match.id, "token": first.token}


def race(*names):
    """Two new players make their moves over WebSockets."""
    _get("/readyz")
    return asyncio.run(_race(names))


def look_back(played):
    """All that one of its players can see of a race, once the leaderboard has it."""

    def rows():
        return [row for row in _get(BOARD).json()["entries"] if row["match_id"] == played["id"]]

    return {
        "me": _get("/api/v1/me", played["token"]).json(),
        "match": _get(f"/api/v1/matches/{played['id']}", played["token"]).json(),
        "record": _get(f"/api/v1/matches/{played['id']}/record").json(),
        "leaderboard": wait_until(rows),
    }


def fetch(*paths):
    _get("/readyz")
    replies = {path: httpx.get(URL + path, timeout=30) for path in paths}
    return {path: [reply.status_code, reply.text] for path, reply in replies.items()}


def guess_codes():
    """How many wrong sign-in codes get an answer before one is refused as too many.

    Each gateway keeps its own count, so it takes several times the burst, and several go at once.
    """
    _get("/readyz")
    with httpx.Client(timeout=30) as http, ThreadPoolExecutor(GUESSES_AT_ONCE) as threads:

        def guess(_):
            return http.post(f"{URL}/api/v1/sign-in", json={"code": "wrong"}).status_code

        for count in range(0, MAX_SIGN_INS, GUESSES_AT_ONCE):
            statuses = list(threads.map(guess, range(GUESSES_AT_ONCE)))
            if 429 in statuses:
                return count + len(statuses) - statuses.count(429)
    raise AssertionError("No limit was met.")


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
