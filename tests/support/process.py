"""A server in a process of its own, which a test can kill and start again at the same address.

    server = ServerProcess("tests.durability.bank:app", database=database, env={"BANK": str(tmp_path)})
    async with server:
        await server.api.say("Pay")
        await server.restart()

The target names a function without arguments that returns an ASGI app. `Server` finds the database in the environment.
A test that is not async uses `with Blocking(server)`.
"""

import asyncio
import os
import signal
import socket
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

import httpx
from anyio.from_thread import start_blocking_portal

from tests.support.server import PATIENCE, Api, until

ROOT = Path(__file__).parents[2]


class Process:
    """A Python child that listens on `port`, and is ready once /healthz answers. Subclasses give its arguments."""

    program = (sys.executable,)

    def __init__(self, *, database=None, env=None, cwd=ROOT):
        self.env = ({"AGUI_DATABASE": database} if database else {}) | (env or {})
        self.cwd = cwd
        self.child = None
        # Bound but never listening, so that the port stays ours while the child is down, and refuses connections.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        # A pooled connection would be dead after a restart.
        self.api = Api(self.url, limits=httpx.Limits(max_keepalive_connections=0))
        self._stdout, self._stderr = TemporaryFile(), TemporaryFile()  # noqa: SIM115

    def arguments(self):
        raise NotImplementedError

    def inherited(self):
        """The environment to which `env` is added."""
        return dict(os.environ)

    @property
    def stdout(self):
        return _read(self._stdout)

    @property
    def stderr(self):
        return _read(self._stderr)

    @property
    def output(self):
        """What it has printed, in all of its lives."""
        return self.stdout + self.stderr

    async def start(self, **env):
        """`env` holds for this life only."""
        self.child = await asyncio.create_subprocess_exec(
            *self.program,
            *self.arguments(),
            cwd=self.cwd,
            env=self.inherited() | self.env | env,
            stdout=self._stdout,
            stderr=self._stderr,
        )
        await until(self._started)

    async def _started(self):
        assert self.child.returncode is None, f"the process ended:\n{self.output}"
        return await self.ready()

    async def ready(self):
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
        self._stdout.close()
        self._stderr.close()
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


def _read(file):
    # The child shares the file's position. After a `seek`, its next line would overwrite its first.
    return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0).decode(errors="replace")


class ServerProcess(Process):
    """The app that the function `target` returns, under plain uvicorn."""

    def __init__(self, target, **options):
        super().__init__(**options)
        self.target = target

    def arguments(self):
        return ["-m", "uvicorn", "--factory", self.target, f"--port={self.port}", "--log-level=warning"]


class Blocking:
    """A `Process` for code that is not async, such as a test with Playwright. It runs on a loop in another thread."""

    def __init__(self, process):
        self.process, self.url = process, process.url

    def __enter__(self):
        with ExitStack() as stack:
            self._portal = stack.enter_context(start_blocking_portal())
            stack.enter_context(self._portal.wrap_async_context_manager(self.process))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def ended(self):
        return self._portal.call(self.process.ended)

    @contextmanager
    def down(self):
        """Kill the process, as a crash would, and start it again afterwards."""
        self._portal.call(self.process.kill)
        try:
            yield
        finally:
            self._portal.call(self.process.start)

    def get(self, path):
        return self._portal.call(self.process.api.get, path).raise_for_status().json()

    def post(self, path, body):
        """Post, and read the answer to its end."""
        return self._portal.call(lambda: self.process.api.post(path, json=body)).raise_for_status()

    def say(self, thread, content):
        """The events of the run that this message starts."""
        return self._portal.call(self.process.api.say, content, thread).events

    def answer(self, thread, events, **answer):
        """Answer the one interrupt that `events` end with, and return the events of the run that follows."""
        [interrupt] = events[-1]["outcome"]["interrupts"]
        return self._portal.call(lambda: self.process.api.resume(interrupt, thread, **answer)).events
