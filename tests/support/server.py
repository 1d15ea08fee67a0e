"""A real uvicorn on a free port, and clients that check every stream that they read."""

import asyncio
import socket
import ssl
import uuid
from contextlib import asynccontextmanager, nullcontext, suppress

import httpx
import uvicorn

from agui_server.testing import Run
from tests.support import streams

PATIENCE = 60
_NO_AUTHORITIES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
"""Loading the usual certificates would cost each client more than most tests do."""


def new_id():
    return uuid.uuid4().hex


async def until(condition):
    """Wait until a sync or async function gives something true, and return that."""
    async with asyncio.timeout(PATIENCE):
        while True:
            found = condition()
            if found := await found if asyncio.iscoroutine(found) else found:
                return found
            await asyncio.sleep(0.01)


def server_errors(caplog):
    """The server's own errors. An earlier test's garbage can make asyncio log one at any time."""
    return [
        each for each in caplog.records if each.name.startswith("agui_server") and each.levelname == "ERROR"
    ]


class _Uvicorn(uvicorn.Server):
    def __init__(self, config):
        super().__init__(config)
        self.stopping = asyncio.Event()

    def capture_signals(self):
        return nullcontext()

    async def main_loop(self):
        """Uvicorn's own notices the order to stop only ten times a second."""
        while not await self.on_tick(0):
            with suppress(TimeoutError):
                await asyncio.wait_for(self.stopping.wait(), 1)

    def stop(self):
        self.should_exit = True
        self.stopping.set()


@asynccontextmanager
async def running(app):
    """Serve an ASGI app on this event loop, and give its address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # Without this, each answer on a reused connection waits 40 ms for the client's delayed ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = _Uvicorn(uvicorn.Config(app, log_config=None, lifespan="on", timeout_graceful_shutdown=1))
        serving = asyncio.create_task(server.serve([listener]))
        await until(lambda: server.started or serving.done())
        assert server.started, "the server did not start"
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.stop()
            await serving


class Live:
    """A stream that is read as it comes."""

    def __init__(self, response, checker=None):
        self.response = response
        self.events = []
        self.last_id = None
        self.checker = checker or streams.Checker()
        self._reader = self._read()

    async def _read(self):
        buffer = ""
        async for text in self.response.aiter_text():
            *blocks, buffer = (buffer + text).split("\n\n")
            for event_id, event in filter(None, map(streams.parse_block, blocks)):
                self.checker.see(event)
                self.events.append(event)
                self.last_id = self.last_id if event_id is None else event_id
                yield event

    def __aiter__(self):
        return self._reader

    async def until(self, *types):
        """Read up to the next event of one of these types."""
        async with asyncio.timeout(PATIENCE):
            async for event in self._reader:
                if event["type"] in types:
                    return event
        raise AssertionError(f"the stream ended before {types}: {self.events[-3:]}")

    async def rest(self):
        """Read to the end of the stream."""
        async for _ in self._reader:
            pass
        assert not self.checker.running
        return Run(self.events)


class Api(httpx.AsyncClient):
    def __init__(self, url, *, verify=_NO_AUTHORITIES, **options):
        super().__init__(base_url=url, timeout=PATIENCE, trust_env=False, verify=verify, **options)

    async def run(self, path, body):
        response = await self.post(path, json=body)
        assert response.status_code == 200, response.text
        return Run(streams.parse(response.text))

    async def say(self, content, thread="t", **fields):
        return await self.run(f"/threads/{thread}/messages", {"content": content, **fields})

    async def resume(self, interrupt, thread="t", **payload):
        return await self.run(f"/threads/{thread}/resume", {"interruptId": interrupt["id"], **payload})

    async def thread(self, thread="t"):
        return (await self.get(f"/threads/{thread}")).raise_for_status().json()

    async def messages(self, thread="t", **params):
        response = await self.get(f"/threads/{thread}/messages", params={"limit": 10_000, **params})
        return response.raise_for_status().json()["items"]

    async def settled(self, thread="t"):
        """The thread, once it has no live run."""

        async def at_rest():
            found = await self.thread(thread)
            return found["status"] != "running" and found

        return await until(at_rest)

    @asynccontextmanager
    async def live(self, path, body=None, *, checker=None, **options):
        """POST `body`, or GET without one. Leaving the block hangs up. To rejoin, pass the old stream's checker."""
        async with self.stream("GET" if body is None else "POST", path, json=body, **options) as response:
            assert response.status_code == 200, await response.aread()
            yield Live(response, checker)


class Tab(streams.Transcript):
    """A stock AG-UI client: it keeps the history, and sends all of it with each request."""

    def __init__(self, api, agent="agent", thread="t", messages=(), **always):
        super().__init__(messages)
        self.api, self.path, self.thread, self.always = api, f"/agents/{agent}", thread, always

    def type(self, text):
        self.messages.append({"id": new_id(), "role": "user", "content": text})
        return self

    def body(self, **fields):
        return {
            "threadId": self.thread,
            "runId": new_id(),
            "protocolVersion": "1.0",
            "messages": [message for message in self.messages if message["role"] != "activity"],
            "state": self.state,
            **self.always,
            **fields,
        }

    async def run(self, **fields):
        run = await self.api.run(self.path, self.body(**fields))
        self.apply(run.events)
        return run

    async def say(self, text, **fields):
        return await self.type(text).run(**fields)

    async def resume(self, interrupt, **payload):
        return await self.run(resume=[resolved(interrupt, **payload)])


def resolved(interrupt, **payload):
    return {"interruptId": interrupt["id"], "status": "resolved", "payload": payload}
