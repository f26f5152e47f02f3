"""Follows one tournament as several readers, and judges all that they are sent during a round."""

import asyncio
import contextlib
import datetime as dt
import json
from dataclasses import dataclass

from tests.gateway.clients import until
from tests.gateway.evenings import Follower
from tests.system.round_sight import Racer, Truth, document_in, leaves
from tests.system.surface import BODIES, SOCKET, Reader, ask_all
from wordrace_game.hosting.tournament_store import tournament_key
from wordrace_shared.contracts.tournament_events import RoundDrawn
from wordrace_shared.log.event_log import EventLog
from wordrace_shared.log.interface import START
from wordrace_shared.log.jetstream import open_log
from wordrace_shared.nats.bus import Bus


async def latest_draw(stack, tournament_id):
    async with Bus(stack.nats_url_for("game"), "game") as bus:
        entries = EventLog(await open_log(bus), None).read(tournament_key(tournament_id), START)
        events = [event async for entry in entries for event in entry.events]
    return next(event for event in reversed(events) if isinstance(event, RoundDrawn))


@dataclass
class Tap:
    """A socket on a match or a tournament, and the document that its frames fold to."""

    reader: Reader
    path: str
    follower: Follower
    held: dict | None = None

    async def documents(self):
        """After each frame up to the answer to a ping: what is now held, or else the frame."""
        await self.follower.socket.send('{"type": "ping"}')
        while (frame := await self.follower.read())["type"] != "pong":
            if frame["type"] == "snapshot":
                self.held = frame.pop("match", None) or frame.pop("tournament")
            elif frame["type"] == "update":
                self._lay_over(frame)
            yield frame
            yield self.held

    def _lay_over(self, frame):
        """It takes out of the frame all that it uses, so that the rest is judged too."""
        for rows, number in (("seats", "seat"), ("standings", "entrant")):
            for change in frame.pop(rows, ()):
                next(row for row in self.held[rows] if row[number] == change[number]).update(change)
        self.held |= {name: frame.pop(name) for name in frame.keys() & self.held.keys()}


class RoundAudit:
    """`readers` may all read the tournament, and `outsiders` may not."""

    def __init__(self, stack, routes, values, readers, outsiders):
        self.stack, self.routes, self.values = stack, routes, values
        self.readers, self.outsiders = readers, outsiders
        self.path = f"tournaments/{values['tournament_id'][0]}"
        self.sockets = contextlib.AsyncExitStack()
        self.taps, self.known, self.truth = [], {}, None

    async def tap(self, reader, path):
        tap = Tap(reader, path, await self.sockets.enter_async_context(reader.follow(path)))
        frame = await tap.follower.next("snapshot")
        tap.held = frame.get("match") or frame["tournament"]
        self.taps.append(tap)
        if self.truth:
            self._judge(reader, f"{path}/ws", tap.held)
        return tap

    async def note_what_is_known(self, number):
        """Call it before the round is drawn. Nothing that can be read then can be its secret."""
        self.values |= {"number": range(number, 3), "match_id": [], "anything": ["nothing"]}
        for reader in (*self.readers, *self.outsiders):
            for (route, path), reply in (await self._ask_all(reader)).items():
                where = route.template if route.is_page else path
                self.known[reader.label, where] = leaves(document_in(reply))
        for reader in self.readers:
            await self.tap(reader, self.path)

    async def learn_the_truth(self, tournament, players):
        draw = await latest_draw(self.stack, tournament["id"])
        racers = {}
        for player in players:
            own = await player.get(self.path)
            racers[player.id] = Racer(own["match_id"], own["you"])
        played = tournament["rounds"][draw.round - 1]
        truth = Truth(played["game"], draw.seed, draw.setup.get("deal"), racers, self.stack.now)
        truth.starts_at = dt.datetime.fromisoformat(played["starts_at"])
        truth.deadline = truth.starts_at + dt.timedelta(seconds=played["clock_s"])
        if truth.game == "unsaid":
            truth.first_move_by = truth.starts_at + dt.timedelta(seconds=30)
        self.truth = truth

    async def spy_on(self, players):
        """The readers are told these players' match ids, and try a move on each socket."""
        self.values["match_id"] = [self.truth.racers[each.id].match_id for each in players]
        self.values["player_id"] = [each.id for each in players[:2]]
        self.values["anything"] = [self.values["match_id"][0], self.values["tournament_id"][0]]
        for reader in self.readers:
            for match_id in self.values["match_id"]:
                tap = await self.tap(reader, f"matches/{match_id}")
                await tap.follower.socket.send(json.dumps(BODIES["matches/{match_id}/moves"]))

    def _judge(self, reader, path, document, known_as=None):
        known = self.known.get((reader.label, known_as or f"/api/v1/{path.removesuffix('/ws')}"))
        player_id = None if reader.key else reader.client.id
        self.truth.check(f"{path}, to {reader.label},", document, player_id, known or set())

    async def glance(self, reader):
        """Judges every frame so far, and the tournament as this reader now gets it."""

        async def drain(tap):
            async for document in tap.documents():
                self._judge(tap.reader, f"{tap.path}/ws", document)

        await asyncio.gather(*map(drain, self.taps))
        tournament = await reader.client.get(self.path + reader.query())
        self._judge(reader, self.path, tournament)
        return tournament

    async def catch_up(self):
        """Waits until all that is public shows, and each socket's frames fold to its GET."""

        async def caught_up():
            if not self.truth.is_shown_by(await self.glance(self.readers[0])):
                return False
            gets = (tap.reader.client.get(tap.path + tap.reader.query()) for tap in self.taps)
            return [tap.held for tap in self.taps] == await asyncio.gather(*gets)

        try:
            await until(caught_up)
        except TimeoutError:
            held = [tap.held for tap in self.taps if tap.path == self.path]
            raise AssertionError(f"the sockets never caught up with the play: {held}") from None

    async def read_everything(self, reader):
        for (route, path), reply in (await self._ask_all(reader)).items():
            where = route.template if route.is_page else path
            self._judge(reader, f"{route.method} {path}", document_in(reply), where)

    def _ask_all(self, reader):
        """A write to a match is tried too, since its reply is a view. None changes a round."""
        routes = [
            route
            for route in self.routes
            if route.method != SOCKET and (route.reads or "match_id" in route.names)
        ]
        return ask_all(reader, routes, self.values)
