"""The `run_command` tool, which runs a listed program in the workspace after approval."""

import asyncio
import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from agui_server.core.base.errors import ConfigError, OutcomeUnknown, ToolError
from agui_server.core.calls.middleware import Ask, Deny, Verdict
from agui_server.core.calls.tool import Tool
from agui_server.tools.environment import child_environment
from agui_server.tools.function import tool

KEPT_BYTES = 15_000
"""The model gets this much of the start of a command's output, and this much of its end."""
MOST_OUTPUT = 20_000_000


def command_tool(
    root: Path, commands: Sequence[str], sandbox: Sequence[str], pass_env: Sequence[str], timeout: float
) -> Tool:
    listed = [_words(command) for command in commands]
    wrapper = [word.replace("{root}", str(root)) for word in sandbox]
    env = child_environment(pass_env) | {"NO_COLOR": "1", "TERM": "dumb"}
    for program, *_ in [wrapper] if wrapper else listed:
        if not shutil.which(root / program if "/" in program else program, path=env["PATH"]):
            raise ConfigError(f"the workspace's program {program!r} was not found. Install it.")
    choice = f"A command must begin with one of: {', '.join(commands)}."

    def review(argv: list[str]) -> Verdict:
        if not any(argv[: len(start)] == start for start in listed):
            return Deny(f"{choice} Give each word as an item of its own.")
        return Ask("Run this command?", details={"command": argv})

    # The margin lets the command's own timeout come first, which keeps its output.
    @tool(
        description=f"Run a program in the workspace's root, with no shell. {choice}",
        approval=review,
        timeout=timeout + 30,
    )
    async def run_command(
        argv: Annotated[list[str], Field(min_length=1, description="The program, then each argument.")],
    ) -> str:
        return await _run([*wrapper, *argv], root, env, timeout)

    return run_command


def _words(command: str) -> list[str]:
    with suppress(ValueError):
        if words := shlex.split(command):
            return words
    raise ConfigError(f'the workspace\'s command {command!r} must be words, such as "git status".')


class _Output(asyncio.Protocol):
    def __init__(self) -> None:
        self.size, self._start, self._end = 0, b"", b""
        self.over, self.drained = asyncio.Event(), asyncio.Event()

    def data_received(self, data: bytes) -> None:
        room = KEPT_BYTES - len(self._start)
        self._start += data[:room]
        self._end = (self._end + data[room:])[-KEPT_BYTES:]
        self.size += len(data)
        if self.size > MOST_OUTPUT:
            self.over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()

    def __str__(self) -> str:
        gap = f"\n[… {self.size - 2 * KEPT_BYTES} bytes left out …]\n" if self.size > 2 * KEPT_BYTES else ""
        return (self._start + gap.encode() + self._end).decode(errors="replace")


async def _run(argv: list[str], root: Path, env: dict[str, str], timeout: float) -> str:
    with ExitStack() as stack:
        # uvloop would give the command a socket, with which `echo > /dev/stderr` fails.
        readable, writable = os.pipe()
        with os.fdopen(writable, "wb") as sink:
            pipe, output = await asyncio.get_running_loop().connect_read_pipe(
                _Output, os.fdopen(readable, "rb")
            )
            stack.callback(pipe.close)
            try:
                process = await asyncio.create_subprocess_exec(
                    *argv,
                    cwd=root,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    stdout=sink,
                    stderr=sink,
                    start_new_session=True,
                )
            except OSError as error:
                raise ToolError(f"{argv[0]} could not be started: {error.strerror}.") from None
        ended = asyncio.create_task(process.wait())
        ended.add_done_callback(lambda _: output.over.set())
        try:
            in_time = await _within(timeout, output.over)
        finally:
            # Kill the process group even after a normal exit, so that no background child is left running.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        await asyncio.wait([ended], timeout=2)
        await _within(2, output.drained)
    if not in_time or output.size > MOST_OUTPUT:
        limit = f"{MOST_OUTPUT // 10**6} MB of output" if in_time else f"{timeout:g} s"
        raise OutcomeUnknown(f"The command was stopped after {limit}, perhaps half done.\n{output}")
    return f"Exit status {process.returncode}\n{output}"


async def _within(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()
