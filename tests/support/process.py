"""A server in a process of its own, which a test can kill and start again at the same address.

    server = ServerProcess("tests.durability.bank:app", database=database, env={"BANK": str(tmp_path)})
    async with server:
        await server.api.say("Pay")
        await server.restart()

The target names a function without arguments that returns an ASGI app. `Server` finds the database in the environment.
"""

import asyncio
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import httpx

from tests.support.server import PATIENCE, Api, until

ROOT = Path(__file__).parents[2]


class Process:
    """A Python child that listens on `port`, and is ready once /healthz answers. Subclasses give its arguments."""

    def __init__(self, *, database, env=None):
        self.env = {"AGUI_DATABASE": database, **(env or {})}
        self.child = None
        # Bound but never listening, so that the port stays ours while the child is down, and refuses connections.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        # A pooled connection would be dead after a restart.
        self.api = Api(self.url, limits=httpx.Limits(max_keepalive_connections=0))
        self._output = TemporaryFile("a+")  # noqa: SIM115

    def arguments(self):
        raise NotImplementedError

    @property
    def output(self):
        """What it has printed, in all of its lives."""
        self._output.seek(0)
        return self._output.read()

    async def start(self, **env):
        """`env` holds for this life only."""
        self.child = await asyncio.create_subprocess_exec(
            sys.executable,
            *self.arguments(),
            cwd=ROOT,
            env=os.environ | self.env | env,
            stdout=self._output,
            stderr=self._output,
        )
        await until(self._ready)

    async def _ready(self):
        assert self.child.returncode is None, f"the process ended:\n{self.output}"
        with suppress(httpx.TransportError):
            return (await self.api.get("/healthz")).is_success

    def signal(self, number):
        self.child.send_signal(number)

    async def ended(self):
        """Wait for its exit status, which is negative for a signal."""
        async with asyncio.timeout(PATIENCE):
            return await self.child.wait()

    async def kill(self):
        if self.child is not None and self.child.returncode is None:
            with suppress(ProcessLookupError):
                self.signal(signal.SIGKILL)
            await self.ended()

    async def restart(self, **env):
        """`kill -9`, and start again."""
        await self.kill()
        await self.start(**env)

    async def close(self):
        await self.kill()
        await self.api.aclose()
        # pytest shows this if the test fails.
        print(self.output)
        self._output.close()
        self._reserved.close()

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *error):
        await self.close()


class ServerProcess(Process):
    """The app that the function `target` returns, under plain uvicorn."""

    def __init__(self, target, **options):
        super().__init__(**options)
        self.target = target

    def arguments(self):
        return ["-m", "uvicorn", "--factory", self.target, f"--port={self.port}", "--log-level=warning"]
