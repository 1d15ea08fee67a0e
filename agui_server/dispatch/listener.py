"""A process's LISTEN connection, which reconnects by itself. Notices sent meanwhile are lost, so callers also poll."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import asyncpg

from agui_server.store.postgres.pool import LOST, connect

log = logging.getLogger(__name__)

PING_SECONDS = 10.0


class Listener:
    def __init__(
        self, url: str, channel: str, on_notice: Callable[[str], None], on_listening: Callable[[], None]
    ) -> None:
        self._url = url
        self._channel = channel
        self._on_notice = on_notice
        self._on_listening = on_listening
        self.listening = asyncio.Event()

    async def run(self) -> None:
        while True:
            try:
                await self._listen(await connect(self._url, "listener"))
            except (*LOST, asyncpg.PostgresError) as error:
                log.debug("The listening connection failed: %s", error)
            self.listening.clear()
            await asyncio.sleep(0.25)

    async def _listen(self, connection: "asyncpg.Connection[Any]") -> None:
        closed = asyncio.get_running_loop().create_future()
        connection.add_termination_listener(lambda _: closed.set_result(None))
        try:
            await connection.add_listener(self._channel, self._deliver)
            self._on_listening()
            self.listening.set()
            while not (await asyncio.wait([closed], timeout=PING_SECONDS))[0]:
                await connection.execute("SHOW server_version", timeout=PING_SECONDS)
        finally:
            connection.terminate()

    def _deliver(self, connection: object, pid: int, channel: str, payload: object) -> None:
        self._on_notice(str(payload))
