import asyncio
from contextlib import AsyncExitStack, suppress

import httpx
import pytest

from agui_client import Client


@pytest.fixture
async def connect():
    async with AsyncExitStack() as stack:

        def connect(url, **options):
            client = Client(url, trust_env=False, **options)
            stack.push_async_callback(client.aclose)
            return client

        yield connect


class Relay:
    """A TCP relay to the test's server, which keeps its address over restarts and can fail on cue."""

    def __init__(self, servers):
        self.servers = servers
        self.cuts = []
        """For each of the next answers, how many bytes get through."""
        self.stalls = False
        """A cut leaves the connection open and silent."""
        self.connections = 0
        self.tasks = set()

    async def handle(self, reader, writer):
        self.tasks.add(asyncio.current_task())
        self.connections += 1
        with suppress(OSError, asyncio.CancelledError):
            upstream, onward = await asyncio.open_connection("127.0.0.1", httpx.URL(self.servers.url).port)
            requests = asyncio.create_task(self.copy(reader, onward, None))
            try:
                await self.copy(upstream, writer, self.cuts.pop(0) if self.cuts else None)
                if self.stalls:
                    await requests
            finally:
                requests.cancel()
                onward.close()
        writer.close()

    async def copy(self, reader, writer, limit):
        with suppress(OSError):
            while limit != 0 and (data := await reader.read(limit or 65536)):
                writer.write(data)
                await writer.drain()
                limit = limit and limit - len(data)


@pytest.fixture
async def relay(serve):
    relay = Relay(serve)
    listener = await asyncio.start_server(relay.handle, "127.0.0.1", 0)
    relay.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    yield relay
    listener.close()
    for task in relay.tasks:
        task.cancel()
    await asyncio.gather(*relay.tasks)
