"""The parent process. It never imports the project or reads its `.env`, so each child begins clean."""

import multiprocessing
import os
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import typer

from agui_server.cli.env_file import require_env_file
from agui_server.cli.listen import address, bind
from agui_server.cli.reload import child, mistake
from agui_server.cli.reload.messages import (
    Closed,
    Failed,
    Loaded,
    Ready,
    Report,
    Start,
    Stop,
    Unwatched,
    Used,
    Waiting,
    version_of,
)
from agui_server.cli.reload.preloading import LITELLM
from agui_server.cli.reload.watcher import Watcher
from agui_server.cli.target import Serving, folder_of
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.logs import inert

PATIENCE_SECONDS = 3.0
"""A child that takes longer than this to answer, or to exit, is held up by the project's code."""


def serve_and_reload(serving: Serving, port: int) -> None:
    require_env_file(serving.env_file)
    with bind(serving.host, port) as listener:
        _Parent(serving, listener).run()


class _Process:
    """A child, as its parent sees it."""

    def __init__(self, serving: Serving, listener: socket.socket, libraries: tuple[str, ...]) -> None:
        env_path = Path(os.path.abspath(serving.env_path))
        self.read_ahead = {env_path: version_of(env_path)} if LITELLM in libraries else {}
        """The files that it reads while it waits."""
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=child.main, args=(serving, listener, theirs, libraries))
        # The child inherits this, so that Ctrl+C prints no traceback while it is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()
        self.closed = False

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    @property
    def outdated(self) -> bool:
        return any(version_of(path) != version for path, version in self.read_ahead.items())

    @property
    def ending(self) -> str:
        code = self._process.exitcode or 0
        return (
            f"was ended by a signal ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"
        )

    def tell(self, order: Start | Stop) -> None:
        with suppress(OSError):
            self._pipe.send(order)

    def reports(self) -> Iterator[Report]:
        with suppress(EOFError, OSError):
            while self._pipe.poll():
                report = self._pipe.recv()
                self.closed |= isinstance(report, Closed)
                yield report

    def wait(self, seconds: float) -> None:
        self._process.join(seconds)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


class _Parent:
    def __init__(self, serving: Serving, listener: socket.socket) -> None:
        self._serving = serving
        self._listener = listener
        self._watcher = Watcher(folder_of(serving.target).resolve())
        self._spare: _Process | None = None
        self._settings = Loaded(cors_origins=[], shutdown_grace=20.0, in_workspace=False)
        self._libraries: tuple[str, ...] = ()
        self._announced = False
        self._signals = 0

    def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._count_signal)
        began = time.monotonic()
        try:
            while not self._signals:
                process, self._spare = self._prepare_spare(), None
                with ExitStack() as stack:
                    stack.callback(process.kill)
                    self._follow(process, began, stack)
                    began = time.monotonic()
                    self._stop(process)
                self._watcher.drop_bytecode()
        finally:
            if self._spare:
                self._spare.kill()

    def _count_signal(self, *_: object) -> None:
        self._signals += 1

    def _prepare_spare(self) -> _Process:
        """The child that waits to be the next server."""
        try:
            os.getcwd()
        except FileNotFoundError:
            raise ConfigError("The working directory was deleted. Start the server again.") from None
        if self._spare and (self._spare.outdated or not self._spare.alive):
            self._spare.kill()
            self._spare = None
        self._spare = self._spare or _Process(self._serving, self._listener, self._libraries)
        return self._spare

    def _follow(self, process: _Process, began: float, stack: ExitStack) -> None:
        """Start the server, and return at the next edit or signal. A mistake is shown until `stack` closes."""
        watcher, failure, failed = self._watcher, None, False
        earlier = {path: version_of(path) for path in watcher.forget()}
        for path, version in process.read_ahead.items():
            watcher.watch(path, version)
        process.tell(Start(with_banner=not self._announced))
        while not self._signals:
            due, alive = watcher.pause(), process.alive
            failure = self._read(process, began) or failure
            if not (failure or alive or self._signals):
                failure = Failed(f"The server's process {process.ending}.")
            if failure and not failed:
                failed = True
                # The child may not have got as far as the file that holds the fix.
                for path, version in earlier.items():
                    watcher.watch(path, version)
                watcher.watch_neighbours()
                self._tell_of(failure)
                shown = failure.for_pages or failure.message
                stack.enter_context(mistake.showing(shown, self._settings.cors_origins, self._listener))
                self._prepare_spare()
            if due and watcher.edited():
                watcher.settle()
                # The server says that it writes to a file before it does so, and that report may be unread.
                failure = self._read(process, began) or failure
                if edited := watcher.edited():
                    _say(f"Reloading, since {_in_words(edited)} changed.")
                    return

    def _read(self, process: _Process, began: float) -> Failed | None:
        failure = None
        for report in process.reports():
            match report:
                case Used(path, version):
                    self._watcher.watch(path, version)
                case Unwatched(path):
                    self._watcher.unwatch(path)
                case Loaded():
                    self._settings = report
                    if not report.in_workspace:
                        self._watcher.watch_neighbours()
                case Ready():
                    self._libraries = report.slow_libraries
                    self._prepare_spare()
                    if self._announced:
                        _say(f"Reloaded in {time.monotonic() - began:.1f} s.", "green")
                    self._announced = True
                case Failed():
                    failure = report
        return failure

    def _tell_of(self, failure: Failed) -> None:
        if failure.traceback:
            _say(f"Traceback:\n{failure.traceback.rstrip()}")
        _say(f"Error: {failure.message}", "red")
        _say(
            f"{address(self._serving.host, self._listener)} is down until this is fixed. Save a file to try again."
        )

    def _stop(self, process: _Process) -> None:
        """Return once the child has ended, or must be killed. Say why whenever that takes time."""
        grace = max(self._settings.shutdown_grace, PATIENCE_SECONDS)
        heard_at, order, told = time.monotonic(), None, ""
        while process.alive and self._signals < 2:
            if order != (order := Stop(for_good=self._signals > 0)):
                process.tell(order)
            process.wait(0.05)
            reason = ""
            for report in process.reports():
                heard_at = time.monotonic()
                if isinstance(report, Waiting):
                    reason = f"Waiting for {' and '.join(report.work)} to finish."
                elif isinstance(report, Failed):
                    _say(f"Error in the old server: {report.message}", "red")
            if process.closed:
                process.wait(PATIENCE_SECONDS)
                return
            if (silence := time.monotonic() - heard_at) > grace:
                _say("The server did not stop, and was killed.", "red")
                return
            if silence > PATIENCE_SECONDS:
                reason = f"Waiting up to {grace:g} s for the server, which does not answer. Something may block it."
            if reason and self._signals:
                reason += " Press Ctrl+C again to quit now."
            if reason and reason != told:
                told = reason
                _say(reason, "yellow")


def _in_words(paths: list[Path]) -> str:
    more = len(paths) - 1
    return paths[0].name + (f" and {more} other file{'s' if more > 1 else ''}" if more else "")


def _say(text: str, colour: str | None = None) -> None:
    typer.secho(inert(text), fg=colour, err=True)
