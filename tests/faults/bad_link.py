"""Bad Wi-Fi: a TCP proxy on loopback that delays everything, unevenly, and can drop it all."""

import asyncio
import random
import threading
from contextlib import suppress


class BadLink:
    def __init__(self, server, delay=0.3, jitter=0.1):
        """`delay` and `jitter` are of the round trip."""
        self._target, self._delay, self._jitter = server.port, delay / 2, jitter / 2
        self._dice, self._writers = random.Random(1), set()
        self._ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self):
        self._thread.start()
        self._ready.wait()
        return self

    def __exit__(self, *_):
        self.drop()
        self._loop.call_soon_threadsafe(self._over.set)
        self._thread.join()

    def drop(self):
        """Cut every connection, losing what is on its way."""

        async def cut():
            while self._writers:
                self._writers.pop().transport.abort()

        asyncio.run_coroutine_threadsafe(cut(), self._loop).result()

    async def _serve(self):
        self._loop, self._over = asyncio.get_running_loop(), asyncio.Event()
        listener = await asyncio.start_server(self._redis_queue, "127.0.0.1", 0)
        self.port = listener.sockets[0].getsockname()[1]
        self._ready.set()
        await self._over.wait()
        listener.close()

    async def _redis_queue(self, from_client, to_client):
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
            self._writers |= {to_client, to_server}
            await asyncio.gather(
                self._carry(from_client, to_server), self._carry(from_server, to_client)
            )

    async def _carry(self, reader, writer):
        due, data = 0, True
        while data:
            data = await reader.read(65_536)
            delay = self._delay + self._dice.uniform(-self._jitter, self._jitter)
            due = max(due + 1e-6, self._loop.time() + delay)  # TCP keeps the order
            self._loop.call_at(due, _deliver, writer, data)


def _deliver(writer, data):
    if data and not writer.is_closing():
        writer.write(data)
    else:
        writer.close()
