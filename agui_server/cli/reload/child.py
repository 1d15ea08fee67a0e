"""The child process, which loads the target once and serves it until the parent says stop.

It is started ahead of need and waits with this package imported, which is most of the time that a start takes.
"""

import asyncio
import faulthandler
import os
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from agui_server.cli.banner import announce
from agui_server.cli.listen import address, require_auth, set_up_logging
from agui_server.cli.reload.messages import Closed, Failed, Loaded, Ready, Report, Start, Stop, Waiting
from agui_server.cli.reload.preloading import preload, slow_libraries
from agui_server.cli.reload.sources import Sources, local_frames
from agui_server.cli.reload.web import POLL_SECONDS, Web, run
from agui_server.cli.target import Serving, file_of, folder_of
from agui_server.core.base.errors import AguiError
from agui_server.server import Server
from agui_server.tools import Workspace

REPORT_SECONDS = 0.1
SHORTEST_SECRET = 6
"""A shorter value, such as `true` or `8000`, is no secret, and may be in a message by chance."""


def main(serving: Serving, listener: socket.socket, pipe: Connection, libraries: tuple[str, ...]) -> None:
    # Ctrl+C reaches the parent too, which then says what to do.
    signal.signal(signal.SIGINT, lambda *_: None)
    listener.set_inheritable(False)
    inherited = set(os.environ)
    preload(libraries, serving.env_file, folder_of(serving.target))
    try:
        start = pipe.recv()
    except (EOFError, OSError):
        return
    if isinstance(start, Start):
        # multiprocessing closes standard input, which `breakpoint()` needs.
        with suppress(OSError):
            sys.stdin = open(0, closefd=False)  # noqa: SIM115
        faulthandler.enable()
        _Child(serving, listener, pipe).run(start, inherited)


class _Child:
    def __init__(self, serving: Serving, listener: socket.socket, pipe: Connection) -> None:
        self._serving = serving
        self._listener = listener
        self._pipe = pipe
        self._pid = os.getpid()
        self._sending = threading.RLock()
        self._server: Server | None = None
        self._opening = threading.Lock()
        self._stop = threading.Event()
        self._for_good = False

    def run(self, start: Start, inherited: set[str]) -> None:
        """`inherited` names the environment variables that were set before `.env` was read."""
        threading.Thread(target=self._obey, daemon=True).start()
        sources = Sources(folder_of(self._serving.target), self._report)
        try:
            server, env_file = self._load(sources)
            with self._opening:
                self._server = server
            signal.signal(signal.SIGTERM, lambda *_: self._stop.set())
            run(self._serve_unless_called_off(server, env_file, start))
        except BaseException as error:
            sources.failed()
            failure = _failure(error)
            self._report(replace(failure, for_pages=_without_values(failure.message, inherited)))
        self._report(Closed())

    def _report(self, report: Report) -> None:
        # A process that the project's code has forked inherits the audit hook, and must not use the pipe.
        if os.getpid() == self._pid:
            with self._sending, suppress(OSError):
                self._pipe.send(report)

    def _obey(self) -> None:
        """Runs on a thread, so that it also works while the project's code blocks the event loop."""
        while not self._for_good:
            try:
                stop: Stop = self._pipe.recv()
            except (EOFError, OSError):
                # The parent was killed.
                stop = Stop(for_good=True)
            self._for_good = stop.for_good
            with self._opening:
                if self._server is None:
                    # The database is not open yet, so no call can be running.
                    os._exit(0)
                grace = self._server.shutdown_grace
            self._stop.set()
        time.sleep(max(grace, 1))
        os._exit(0)

    def _load(self, sources: Sources) -> tuple[Server, Path | None]:
        serving, folder = self._serving, folder_of(self._serving.target)
        # These two count even while they do not exist.
        for path in filter(None, [serving.env_path, file_of(serving.target)]):
            sources.use(path)
        server, env_file = serving.load()
        tools = [each for agent in server.agents.values() for each in agent.tools]
        roots = [_root_of(each) for each in tools if isinstance(each, Workspace)]
        sources.loaded(roots, server.configuration_files)
        in_workspace = any(map(folder.resolve().is_relative_to, roots))
        self._report(Loaded(server.cors_origins, server.shutdown_grace, in_workspace))
        require_auth(server, serving.host)
        set_up_logging(serving.log_level)
        return server, env_file

    async def _serve_unless_called_off(self, server: Server, env_file: Path | None, start: Start) -> None:
        """A start can hang, say on an MCP server that never answers. The save that fixes that must not wait for it."""
        serving = asyncio.create_task(self._serve(server, env_file, start))
        while not (serving.done() or server.takes_runs):
            if self._stop.is_set():
                serving.cancel()
                await asyncio.wait([serving])
                return
            await asyncio.wait([serving], timeout=POLL_SECONDS)
        await serving

    async def _serve(self, server: Server, env_file: Path | None, start: Start) -> None:
        url = address(self._serving.host, self._listener)
        async with server.whole_process():
            web = Web(server)
            async with web.serving(self._listener):
                if start.with_banner:
                    announce(
                        server, url, env_file, Reload="after each edit to code, configuration or prompts"
                    )
                self._report(Ready(slow_libraries()))
                await web.until(self._stop)
                # The chats stay connected meanwhile, and see their tools finish.
                while not self._for_good and await self._waited(server):
                    pass
                server.end_streams()
            # One of the last requests may have begun a remote agent's turn.
            while await self._waited(server):
                pass
            await server.excuse_runs()

    async def _waited(self, server: Server) -> bool:
        """Wait a moment if there is work that must not be cut off."""
        if work := server.hold_runs():
            self._report(Waiting(work))
            await asyncio.sleep(REPORT_SECONDS)
        return bool(work)


def _root_of(workspace: Workspace) -> Path:
    """The workspace's folder, or the one that holds those of all tenants."""
    return Path(os.fspath(workspace.root).partition("{tenant}")[0]).expanduser().resolve()


def _failure(error: BaseException) -> Failed:
    cause = error.__cause__ if isinstance(error, AguiError) and error.__cause__ else error
    frames = local_frames(cause)
    message = error.message if isinstance(error, AguiError) else f"{type(error).__name__}: {error}"
    if frames and f"line {frames[-1].lineno}" not in message and not isinstance(cause, SyntaxError):
        message += f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    if frames or isinstance(cause, SyntaxError):
        return Failed(
            message, "".join([*traceback.format_list(frames), *traceback.format_exception_only(cause)])
        )
    return Failed(message, "" if isinstance(error, AguiError) else "".join(traceback.format_exception(error)))


def _without_values(text: str, inherited: set[str]) -> str:
    """The text with each value from `.env` replaced by its variable's name."""
    for name, value in sorted(os.environ.items(), key=lambda item: -len(item[1])):
        if name not in inherited and len(value) >= SHORTEST_SECRET:
            # An exception often quotes a value as its repr, in which a line break is spelt out.
            for spelling in (value, repr(value)[1:-1]):
                text = text.replace(spelling, f"[{name}]")
    return text
