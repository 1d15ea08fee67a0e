"""Runs the program in `readers` on one file, under limits on time and memory."""

import asyncio
import json
import logging
import os
import signal
import sys
from pathlib import Path
from weakref import WeakKeyDictionary

from agui_server.core.base.errors import Unavailable
from agui_server.runtime.content.attachments.readers.result import TOO_COMPLEX, Result

log = logging.getLogger(__name__)

CPU_SECONDS = 60
WAIT_SECONDS = 180.0
MEMORY_BYTES = 2**30
AT_ONCE = 2

# Run as a part of `agui_server`, the program would first import the whole server.
_START = (
    "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module('readers', run_name='__main__')"
)
# A thread for each core, each with its own heap, would use up the address space on a large machine.
_ONE_THREAD = {"TOKIO_WORKER_THREADS": "1", "RAYON_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")
_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


class Interrupted(Exception):
    """The reader was killed, or got too little of a busy machine. That says nothing about the file."""


async def run(kind: str, data: bytes) -> Result:
    async with _slots.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(AT_ONCE)):
        status, output, errors = await _run(kind, data)
    if status == 0:
        return Result(**await asyncio.to_thread(json.loads, output))
    if status > 0:
        log.error("The reader of a file failed: %s", errors[-2000:].decode(errors="replace"))
        raise Unavailable(
            "The file could not be read just now. Try again; the server's log has the cause.", retry_after=5
        )
    if signal.Signals(-status).name in _FROM_OUTSIDE:
        raise Interrupted
    return Result(problem=TOO_COMPLEX)


async def _run(kind: str, data: bytes) -> tuple[int, bytes, bytes]:
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", _START, Path(__file__).parent),
        *(kind, str(CPU_SECONDS), str(MEMORY_BYTES)),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=os.environ | _ONE_THREAD,
        start_new_session=True,
    )
    try:
        async with asyncio.timeout(WAIT_SECONDS):
            output, errors = await child.communicate(data)
    except TimeoutError:
        raise Interrupted from None
    finally:
        if child.returncode is None:
            child.kill()
        status = await child.wait()
    return status, output, errors
