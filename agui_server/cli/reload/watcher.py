"""Notices edits to the files that a server is made from."""

import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

import watchfiles

from agui_server.cli.reload.messages import Version, version_of

TICK_MS = 100
COMPARE_SECONDS = 1.0
"""Files are also compared this often with no event, since a folder that was deleted and put back sends none."""
QUIET_SECONDS = 0.25
"""Saves that follow each other within this time are one edit."""
LONGEST_BURST_SECONDS = 3.0


class Watcher:
    """The operating system's events only say when to look. A file counts as edited once its version differs."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._versions: dict[Path, Version] = {}
        self._unwatched: set[Path] = set()
        self._with_neighbours = False
        self._folders: set[Path] = set()
        self._events: Iterator[object] = iter(())
        self._compared_at = 0.0

    def watch(self, path: Path, version: Version) -> None:
        self._versions.setdefault(path, version)

    def unwatch(self, path: Path) -> None:
        self._unwatched.add(path)

    def watch_neighbours(self) -> None:
        """Also watch the modules beside the target that it has not imported, and any that are added there."""
        self._with_neighbours = True
        self._versions = self._now() | self._versions

    def forget(self) -> set[Path]:
        """Begin anew, for the next server. Returns the files that were watched."""
        watched = self._versions.keys() - self._unwatched
        self._versions, self._unwatched, self._with_neighbours = {}, set(), False
        return watched

    def pause(self) -> bool:
        """Wait a moment. True if it is time to look for edits."""
        folders = {self._folder, *(path.parent for path in self._versions)}
        if folders != self._folders:
            self._folders, self._events = folders, _events_in(folders)
        if not next(self._events) and time.monotonic() < self._compared_at + COMPARE_SECONDS:
            return False
        self._compared_at = time.monotonic()
        return True

    def edited(self) -> list[Path]:
        return sorted(path for path, version in self._now().items() if version != self._versions.get(path))

    def settle(self) -> None:
        """Wait for the end of a burst of saves."""
        deadline, before = time.monotonic() + LONGEST_BURST_SECONDS, None
        while (now := self._now()) != before and time.monotonic() < deadline:
            before = now
            time.sleep(QUIET_SECONDS)

    def drop_bytecode(self) -> None:
        """Python would use the old bytecode of a file that was saved twice in one second with the same length."""
        for path in self.edited():
            if path.suffix == ".py":
                with suppress(OSError):
                    Path(cache_from_source(path)).unlink()

    def _now(self) -> dict[Path, Version]:
        paths = {*self._versions, *(self._folder.glob("[!.#]*.py") if self._with_neighbours else ())}
        return {path: version_of(path) for path in paths - self._unwatched}


def _events_in(folders: set[Path]) -> Iterator[object]:
    """Each tick's events. Subfolders are left out, so a virtual environment or node_modules costs nothing."""
    while True:
        try:
            yield from watchfiles.watch(
                *filter(Path.is_dir, folders),
                watch_filter=None,
                recursive=False,
                debounce=TICK_MS,
                rust_timeout=TICK_MS,
                yield_on_timeout=True,
            )
        except OSError:
            # A folder has just gone, or the system has no watches left. Comparing still finds every edit.
            time.sleep(TICK_MS / 1000)
            yield True
