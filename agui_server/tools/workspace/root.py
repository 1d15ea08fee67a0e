"""All file access of a workspace, confined to its root folder.

A path is first resolved and checked. It is then opened one name at a time without following symbolic links, so a
link that is created between the check and the use cannot lead outside.
"""

import fcntl
import os
import re
import secrets
import stat
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple
from unicodedata import normalize

from agui_server.core.base.errors import ConfigError, InvalidArguments
from agui_server.tools.workspace.names import HiddenFiles

LARGEST_FILE = 10_000_000

_PRIVATE_KEY = re.compile(
    rb"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----.{0,200}?[A-Za-z0-9+/]{60}", re.DOTALL
)
_NOT_WALKED = {"node_modules", "__pycache__", ".venv", "venv", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


class Entry(NamedTuple):
    path: str
    """The path relative to the root. It ends in a slash if it is a link to a folder."""
    real: str
    """The path after following symbolic links."""


class Root:
    def __init__(
        self, path: str | os.PathLike[str], hide: Sequence[str], reveal: Sequence[str], own: Sequence[Path]
    ) -> None:
        self.path = Path(os.path.realpath(os.path.expanduser(path)))
        if not self.path.is_dir():
            raise ConfigError(f"the workspace's root {self.path} is not a folder. Create it.")
        self._hidden = HiddenFiles(self.path, hide, reveal, own)

    def resolve(self, path: str) -> PurePath:
        """The path after following links, relative to the root. Refuses one that is outside the root or hidden."""
        written = self.path
        for name in PurePath(path).parts:
            spellings = (written / each for each in (name, normalize("NFC", name), normalize("NFD", name)))
            written = next(filter(os.path.lexists, spellings), written / name)
        real = Path(os.path.realpath(written))
        if not real.is_relative_to(self.path):
            raise InvalidArguments(f"{path} is outside the workspace. Give a path relative to its root.")
        for each in (real, Path(os.path.normpath(written))):
            if each.is_relative_to(self.path) and self._hidden.hides(each.relative_to(self.path)):
                raise InvalidArguments(f"{path} is out of reach: it is hidden, or may hold secrets.")
        return real.relative_to(self.path)

    def read(self, path: PurePath) -> bytes | None:
        """The bytes at a resolved path, or None if nothing is there."""
        with _as_tool_error(path), suppress(FileNotFoundError), self._folder(path.parent) as folder:
            return self._read(folder, path)
        return None

    def change(self, path: PurePath, change: Callable[[bytes | None], bytes]) -> None:
        """Replace a file, all at once, by what `change` makes of its present bytes."""
        with _as_tool_error(path), self._folder(path.parent, create=True) as folder:
            # Lock the folder, since other calls may change the same file at once, even from other processes.
            fcntl.flock(folder, fcntl.LOCK_EX)
            try:
                before = self._read(folder, path)
                original = os.stat(path.name, dir_fd=folder, follow_symlinks=False)
            except FileNotFoundError:
                before, original = None, None
            _replace(folder, path.name, change(before), original)

    def _read(self, folder: int, path: PurePath) -> bytes:
        data = _read(folder, path)
        # The content is checked too, because a private key's file can have any name.
        if _PRIVATE_KEY.search(data) and not self._hidden.reveals(str(path)):
            raise InvalidArguments(f"{path} is out of reach: it holds a private key.")
        return data

    def walk(self, path: PurePath, seconds: float) -> Iterator[Entry]:
        """The files at or under a resolved path, the shallow ones first. Raises TimeoutError after `seconds`."""
        if os.path.isfile(self.path / path):
            yield Entry(str(path), str(path))
            return
        deadline, waiting = time.monotonic() + seconds, deque([path])
        while waiting:
            folder = waiting.popleft()
            try:
                found = self._names(folder)
            except InvalidArguments:
                if folder == path:
                    raise
                continue
            prefix = f"{folder}/" if folder.parts else ""
            for name, is_folder, is_link in found:
                if time.monotonic() > deadline:
                    raise TimeoutError
                if self._hidden.hides_last(each := prefix + name):
                    continue
                if is_link:
                    yield from self._link_entry(each)
                elif not is_folder:
                    yield Entry(each, each)
                elif name not in _NOT_WALKED:
                    waiting.append(folder / name)

    def _names(self, path: PurePath) -> list[tuple[str, bool, bool]]:
        with _as_tool_error(path), self._folder(path) as folder, os.scandir(folder) as found:
            return sorted((e.name, e.is_dir(follow_symlinks=False), e.is_symlink()) for e in found)

    def _link_entry(self, link: str) -> list[Entry]:
        with suppress(InvalidArguments):
            real = self.resolve(link)
            return [Entry(link + "/" * os.path.isdir(self.path / real), str(real))]
        return []

    @contextmanager
    def _folder(self, path: PurePath, *, create: bool = False) -> Iterator[int]:
        with ExitStack() as stack:
            stack.callback(os.close, folder := os.open(self.path, _FOLDER))
            for name in path.parts:
                if create:
                    with suppress(FileExistsError):
                        os.mkdir(name, dir_fd=folder)
                stack.callback(os.close, folder := os.open(name, _FOLDER, dir_fd=folder))
            yield folder


@contextmanager
def _as_tool_error(path: PurePath) -> Iterator[None]:
    """Report an `OSError` with the relative path, since its own message would reveal the server's folders."""
    try:
        yield
    except OSError as error:
        raise InvalidArguments(f"{path}: {error.strerror}.") from None


def _read(folder: int, path: PurePath) -> bytes:
    # Without O_NONBLOCK, opening a named pipe would wait for ever.
    descriptor = os.open(path.name or ".", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder. Use list_files" if stat.S_ISDIR(status.st_mode) else "not a plain file"
            raise InvalidArguments(f"{path} is {kind}.")
        if status.st_size > LARGEST_FILE:
            raise InvalidArguments(f"{path} is larger than the limit of {LARGEST_FILE // 10**6} MB.")
        with open(descriptor, "rb", closefd=False) as file:
            return file.read()
    finally:
        os.close(descriptor)


def _replace(folder: int, name: str, data: bytes, original: os.stat_result | None) -> None:
    draft = f".{secrets.token_hex(8)}.tmp"
    descriptor = os.open(
        draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if original else 0o666, dir_fd=folder
    )
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            if original:
                with suppress(PermissionError):
                    os.fchown(descriptor, original.st_uid, original.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(original.st_mode))
            os.fsync(descriptor)
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except BaseException:
        os.unlink(draft, dir_fd=folder)
        raise
    os.fsync(folder)
