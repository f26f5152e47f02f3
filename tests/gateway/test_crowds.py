"""What keeps a crowd's requests from standing in front of a move."""

import asyncio
import contextlib
import errno
import itertools
import json
import socket

import pytest

from tests.game.rig import code_of
from wordrace_gateway.backend import board_reads
from wordrace_gateway.http import doorway, heads, turnstile
from wordrace_gateway.sockets import board_topic
from wordrace_gateway.sockets.viewer import Viewer
from wordrace_shared.contracts.errors import unavailable
from wordrace_shared.contracts.queries import GetLeaderboard


def around(player_id):
    return GetLeaderboard("unsaid", "daily", "easy", around=player_id)


class Boards:
    def __init__(self):
        self.asked, self.open, self.version = [], asyncio.Event(), 0
        self.reads = board_reads.BoardReads(self._read)

    async def _read(self, query):
        self.asked.append(query.around)
        version = self.version
        await self.open.wait()
        if query.around == "broken":
            raise unavailable("The leaderboard")
        return [query.around, version]

    def ask(self, player_id, origin="school"):
        return asyncio.ensure_future(self.reads.page(around(player_id), origin))


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


async def test_a_crowd_shares_one_read_of_a_page_and_each_rank_gets_its_own():
    boards = Boards()
    wanted = [None] * 500 + [f"player{n}" for n in range(500)]
    pages = [boards.ask(each) for each in wanted]
    broken = boards.ask("broken")
    await settle()
    assert len(boards.asked) == board_reads.MAX_AT_ONCE
    boards.open.set()
    assert [json.loads(page)[0] for page in await asyncio.gather(*pages)] == wanted
    assert (await code_of(broken), boards.asked.count(None)) == ("unavailable", 1)


async def test_a_page_asked_for_after_a_change_is_not_one_that_was_read_before_it():
    boards = Boards()
    before = boards.ask(None)
    await settle()
    boards.version = 1
    after = boards.ask(None)
    boards.open.set()
    assert [json.loads(await page)[1] for page in (before, after)] == [0, 1]


async def test_one_network_can_t_fill_the_queue_of_pages(monkeypatch, crowd_log):
    monkeypatch.setattr(board_reads, "MAX_BOARDS_WAITING", 8)
    boards = Boards()
    crowd = [boards.ask(f"player{n}") for n in range(20)]
    other = boards.ask("neighbour", "home")
    boards.open.set()
    assert [await code_of(each) for each in crowd].count(None) == 6
    assert await code_of(other) is None and boards.asked[1] == "neighbour"
    assert crowd_log == [("work_refused", "leaderboards")]


@pytest.mark.parametrize(("room", "let_in"), [(8000, 100), (8, 7)])
async def test_requests_go_in_over_many_turns_and_networks_alternate(monkeypatch, room, let_in):
    monkeypatch.setattr(turnstile, "MAX_REQUESTS_WAITING", room)
    monkeypatch.setattr(turnstile, "monotonic", lambda: 0)
    gate, entered = turnstile.Turnstile(), []

    async def request(origin):
        async with gate.passing(origin):
            entered.append(origin)

    requests = asyncio.gather(*(code_of(request(each)) for each in ["school"] * 100 + ["home"]))
    await settle()
    assert 1 < len(entered) < 6
    assert (await requests).count("unavailable") == 100 - let_in
    assert (entered.index("home"), len(entered)) == (2, let_in + 1)


@pytest.mark.parametrize(("place_s", "let_in"), [(3600, turnstile.MOST_INSIDE), (0, 40)])
async def test_only_so_many_are_inside_and_a_slow_one_loses_its_place(monkeypatch, place_s, let_in):
    monkeypatch.setattr(turnstile, "PLACE_S", place_s)
    gate, entered, answered = turnstile.Turnstile(), [], asyncio.Event()

    async def request():
        async with gate.passing("school"):
            entered.append(True)
            await answered.wait()

    requests = [asyncio.ensure_future(request()) for _ in range(41)]
    await settle()
    requests.pop().cancel()
    for _ in range(500):
        await asyncio.sleep(0)
    assert len(entered) == let_in
    answered.set()
    await asyncio.gather(*requests)


async def test_connections_are_accepted_over_many_turns_and_after_files_run_out(
    monkeypatch, crowd_log
):
    monkeypatch.setattr(doorway, "RETRY_S", 0.01)
    faults, accepted = [OSError(errno.EMFILE, "Too many open files")], []

    class Listener(socket.socket):
        def accept(self):
            if faults:
                raise faults.pop()
            return super().accept()

    class Counted(asyncio.Protocol):
        def connection_made(self, transport):
            accepted.append(transport.close())

    listener = Listener(fileno=socket.create_server(("127.0.0.1", 0), backlog=100).detach())
    with contextlib.ExitStack() as held:
        for _ in range(80):
            held.enter_context(socket.create_connection(listener.getsockname()))
        door, counts = doorway.Doorway(listener, Counted), [0]
        while counts[-1] < 80:
            await asyncio.sleep(0)
            counts.append(len(accepted))
        await door.close()
    assert max(b - a for a, b in itertools.pairwise(counts)) == doorway.MOST_IN_A_TURN
    assert crowd_log == [("work_refused", "connections")]


async def test_heads_are_read_in_order_and_a_few_on_each_turn():
    pacer, read, counts = heads.Pacer(), [], []
    for number in range(10):
        pacer.do(lambda number=number: read.append(number))
    for _ in range(4):
        counts.append(len(read))
        await asyncio.sleep(0)
    pacer.do(lambda: read.append(10))
    assert (counts, read) == ([4, 8, 10, 10], list(range(11)))


async def test_a_board_s_crowd_is_told_a_few_at_a_time_and_misses_no_change(monkeypatch):
    monkeypatch.setattr(board_topic, "_STEP_S", 0)
    monkeypatch.setattr(board_topic, "_QUIET_S", 0)
    frames = asyncio.Queue()

    class Socket:
        def write(self, _):
            frames.put_nowait(self)

    topic, sockets = board_topic.BoardTopic("board"), [Socket() for _ in range(110)]
    for each in sockets:
        topic.add(Viewer(each, None))
    topic.refresh()
    topic.refresh()
    assert frames.qsize() == 25
    told = [await frames.get() for _ in range(220)]
    assert {told.count(each) for each in sockets} == {2}
