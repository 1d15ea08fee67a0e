"""Finds out which files a server is made from, by seeing what its process imports, reads and writes.

Only those files are watched. So databases, logs, editors' swap files and whatever an agent writes need no list
of exceptions, and a prompt that the project's own code reads needs no setting.
"""

import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import agui_server
from agui_server.cli.reload.messages import Report, Unwatched, Used, version_of

_LIBRARIES = (Path(sysconfig.get_path("stdlib")), Path(agui_server.__file__).parent)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "node_modules", "__pycache__"}
_TEXT = {".toml", ".md", ".txt", ".json", ".yaml", ".yml", ".j2", ".jinja", ".jinja2", ".prompt"}
"""Outside the target's folder only these are watched, since libraries also read the system's files."""
_DATA = {".db", ".sqlite", ".sqlite3", ".log", ".lock"}


def _is_local(filename: str) -> bool:
    """Whether this is a file of the developer's, and not of Python or of an installed package."""
    path = Path(os.path.abspath(filename))
    installed = _LIBRARY_FOLDERS.intersection(path.parts) or any(map(path.is_relative_to, _LIBRARIES))
    return not (installed or filename.startswith("<"))


def local_frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [frame for frame in traceback.extract_tb(error.__traceback__) if _is_local_code(frame.filename)]


def _is_local_code(filename: object) -> bool:
    # Compiled libraries name their sources by relative paths, such as uvloop/loop.pyx.
    return isinstance(filename, str) and filename.endswith(".py") and _is_local(filename)


class Sources:
    """Reports each such file once. Code counts whenever it is imported, and other files while the target loads."""

    def __init__(self, folder: Path, report: Callable[[Report], None]) -> None:
        self._folder = folder.resolve()
        self._report = report
        self._used: set[Path] = set()
        self._written: set[Path] = set()
        self._read: set[Path] = set()
        self._sought: dict[str, list[str]] = {}
        self._loading = True
        sys.addaudithook(self._observe)
        sys.meta_path.insert(0, self)

    def use(self, file: str | Path) -> None:
        if (path := Path(os.path.abspath(file))) not in self._used:
            self._used.add(path)
            self._report(Used(path, version_of(path)))

    def loaded(self, workspaces: Iterable[Path], configuration: Iterable[Path]) -> None:
        """Stop counting reads, and leave out what was read from a workspace, unless the project lies within it."""
        self._loading = False
        apart = [root for root in workspaces if not self._folder.is_relative_to(root)]
        kept = {path.resolve() for path in configuration}
        for path in list(self._read):
            if path.resolve() not in kept and any(map(path.resolve().is_relative_to, apart)):
                self._report(Unwatched(path))
        for path in configuration:
            self.use(path)

    def failed(self) -> None:
        """Also report each place where a module was looked for, since the fix may be to create it there."""
        for name, folders in list(self._sought.items()):
            stem = name.rpartition(".")[2]
            for folder in filter(_is_local, folders):
                for file in (stem, f"{stem}.py", f"{stem}/__init__.py"):
                    self.use(Path(folder, file))

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Python calls this for each new import. It notes where Python will look, and finds nothing itself."""
        self._sought[name] = [each for each in path or sys.path if isinstance(each, str)]

    def _observe(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "exec":
            self._ran(getattr(args[0], "co_filename", ""))
        elif event == "compile":
            self._ran(args[1])
        elif event == "os.rename" and args[3] == -1:
            # With a folder's descriptor in place of -1, the name would not be relative to the working directory.
            self._wrote(args[1])
        elif event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR):
            self._wrote(args[0])
        elif event == "open" and self._loading:
            self._opened(args[0])

    def _ran(self, filename: object) -> None:
        if _is_local_code(filename):
            self.use(str(filename))

    def _opened(self, file: object) -> None:
        if (path := _local_path(file)) is None or path.suffix in _DATA:
            return
        if path.suffix in _TEXT or path.resolve().is_relative_to(self._folder):
            if path.suffix != ".py":
                self._read.add(path)
            self.use(path)

    def _wrote(self, file: object) -> None:
        path = _local_path(file)
        if (
            path
            and path not in self._written
            and (path in self._used or path.suffix == ".py" or self._loading)
        ):
            self._written.add(path)
            self._report(Unwatched(path))


def _local_path(file: object) -> Path | None:
    """None for a file descriptor, and for what is not the developer's. An audit hook must not raise."""
    if not isinstance(file, str | bytes | os.PathLike):
        return None
    name = os.fsdecode(file)
    return Path(os.path.abspath(name)) if "\0" not in name and _is_local(name) else None
