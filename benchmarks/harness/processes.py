"""Child processes, and what they cost."""

import asyncio
import os
import socket
import sqlite3
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

ROOT = Path(__file__).parents[2]


class Process:
    def __init__(self, pid: int, url: str) -> None:
        self.url = url
        self.os = psutil.Process(pid)
        self.folder = Path()
        self.database: psutil.Process | None = None
        """A database server whose CPU counts as this process's."""

    def cpu(self) -> float:
        """Seconds so far, user and system, on all threads."""
        seconds = sum(self.os.cpu_times()[:2])
        if self.database is not None:
            # A child that has ended is in its parent's times.
            seconds += sum(self.database.cpu_times()[:4])
            for child in self.database.children():
                with suppress(psutil.NoSuchProcess):
                    seconds += sum(child.cpu_times()[:2])
        return seconds

    def megabytes(self) -> float:
        """Resident memory."""
        return self.os.memory_info().rss / 1e6

    def stored(self) -> int:
        """Bytes in the pages that a server's SQLite file has in use."""
        with closing(sqlite3.connect(f"file:{self.folder}/agui.db?mode=ro", uri=True)) as db:
            pages, free, size = (
                db.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
        return int((pages - free) * size)

    async def probe(self) -> dict[str, int]:
        """A server's `commits` to SQLite so far, its asyncio `tasks`, and the `objects` that it keeps alive."""
        async with httpx.AsyncClient(trust_env=False, timeout=120) as client:
            return dict((await client.get(f"{self.url}/probe")).json())


@asynccontextmanager
async def launch(
    module: str, *args: str, env: dict[str, str] | None = None, python: str = sys.executable
) -> AsyncIterator[Process]:
    """Run a module whose first argument is a listening socket's descriptor. It is ready once it answers."""
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
        url, descriptor = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        child = await asyncio.create_subprocess_exec(
            *(python, "-m", module, str(descriptor), *args),
            cwd=ROOT,
            env=os.environ | (env or {}),
            pass_fds=[descriptor],
        )
    try:
        async with httpx.AsyncClient(trust_env=False, timeout=120) as client:
            # A peer has no such route, and its 404 shows as well that it is serving.
            if (answer := await client.get(f"{url}/healthz")).status_code != 404:
                answer.raise_for_status()
        yield Process(child.pid, url)
    finally:
        if child.returncode is None:
            child.kill()
        await child.wait()


def mock_model() -> AbstractAsyncContextManager[Process]:
    return launch("benchmarks.harness.model")


@asynccontextmanager
async def server(
    model: Process, app: str = "benchmarks.harness.agents:app", *, database: str | None = None
) -> AsyncIterator[Process]:
    """Serve what the function `app` returns for the model's address, by default on a new SQLite file."""
    with TemporaryDirectory() as folder:
        env = {"AGUI_DATABASE": database or f"sqlite:///{folder}/agui.db"}
        async with launch("benchmarks.harness.serve", app, f"{model.url}/v1", env=env) as process:
            process.folder = Path(folder)
            yield process
