"""A TCP relay on loopback between the browser and the test's own gateway."""

import asyncio
import threading
import time
from contextlib import suppress


class Link:
    def __init__(self, gateway_port):
        self.round_trip_s = 0
        # Bytes going this way vanish, and the connection stays open.
        self.losing = set()
        self.bytes_down = 0
        self._refusing = False
        self._gateway_port = gateway_port
        self._writers = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def cut(self):
        """Breaks every connection, and takes no more until `mend`."""
        self._refusing = True
        self._run(self._break())

    def mend(self):
        self._refusing = False
        self.losing = set()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _break(self):
        for writer in self._writers:
            writer.transport.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    async def _serve(self, reader, writer):
        if self._refusing:
            writer.transport.abort()
            return
        self._writers.add(writer)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._gateway_port)
        await asyncio.gather(
            self._relay(reader, far_writer, "up"), self._relay(far_reader, writer, "down")
        )
        self._writers.discard(writer)

    async def _relay(self, reader, writer, way):
        queue = asyncio.Queue()

        async def deliver():
            while item := await queue.get():
                await asyncio.sleep(item[0] - time.monotonic())
                if not writer.is_closing():
                    writer.write(item[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                self.bytes_down += len(data) if way == "down" else 0
                if way not in self.losing:
                    queue.put_nowait((time.monotonic() + self.round_trip_s / 2, data))
        queue.put_nowait(None)
        await delivering

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._server.close)
        self.cut()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
