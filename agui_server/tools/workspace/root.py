"""The one way to a workspace's files.

A path is resolved and judged, and then opened a name at a time without following links. So a link that
appears between the check and the use leads nowhere.
"""

import fcntl
import os
import secrets
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath
from unicodedata import normalize

from agui_server.core.errors import ConfigError, InvalidArguments
from agui_server.tools.gather import matches

LARGEST_FILE = 10_000_000

_SECRETS = """
    .env .env.* .env-* *.env .envrc .dev.vars .netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials
    .ssh .gnupg .aws .azure .kube .docker credentials credentials.json secrets secrets.json secrets.toml
    secrets.yaml secrets.yml *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate *.tfvars
    id_rsa* id_dsa* id_ecdsa* id_ed25519* .git .hg .svn agents.toml
"""
_TEMPLATES = (".env.example", ".env.sample", ".env.template")
_BESIDE_A_DATABASE = ("", "-wal", "-shm", "-journal", ".lock")
_NOT_WALKED = {"node_modules", "__pycache__", ".venv", "venv", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def fold(text: str) -> str:
    """Some file systems take every spelling of case and accents for the same name."""
    return normalize("NFC", text).casefold()


class Root:
    def __init__(
        self, path: str | os.PathLike[str], hide: Sequence[str], reveal: Sequence[str], own: Sequence[Path]
    ) -> None:
        self.path = Path(os.path.realpath(os.path.expanduser(path)))
        if not self.path.is_dir():
            raise ConfigError(f"the workspace's root {self.path} is not a folder. Create it.")
        self._hide, self._reveal = _patterns(hide), _patterns([*reveal, *_TEMPLATES])
        self._secrets = _SECRETS.split()
        self._own = {fold(os.path.realpath(file) + end) for file in own for end in _BESIDE_A_DATABASE}

    def resolve(self, path: str) -> PurePath:
        """Where a path really leads, relative to the root."""
        written = self.path
        for name in PurePath(path).parts:
            spellings = (written / each for each in (name, normalize("NFC", name), normalize("NFD", name)))
            written = next(filter(os.path.lexists, spellings), written / name)
        real = Path(os.path.realpath(written))
        if not real.is_relative_to(self.path):
            raise InvalidArguments(f"{path} is outside the workspace. Give a path relative to its root.")
        for each in (real, Path(os.path.normpath(written))):
            if each.is_relative_to(self.path) and self._hidden(each.relative_to(self.path)):
                raise InvalidArguments(f"{path} is out of reach: it is hidden, or may hold secrets.")
        return real.relative_to(self.path)

    def _hidden(self, path: PurePath) -> bool:
        for step in (path, *path.parents)[:-1]:
            names = fold(step.name), fold(str(step))
            if any(matches(name, self._hide) for name in names):
                return True
            if matches(names[0], self._secrets) and not any(matches(name, self._reveal) for name in names):
                return True
        return fold(str(self.path / path)) in self._own

    def read(self, path: PurePath) -> bytes | None:
        """The bytes at a resolved path, or None if nothing is there."""
        with _explained(path), suppress(FileNotFoundError), self._folder(path.parent) as folder:
            return _read(folder, path)
        return None

    def change(self, path: PurePath, change: Callable[[bytes | None], bytes]) -> None:
        """Replace a file, all at once, by what `change` makes of its present bytes."""
        with _explained(path), self._folder(path.parent, create=True) as folder:
            # Calls run side by side, in several processes too.
            fcntl.flock(folder, fcntl.LOCK_EX)
            try:
                before, like = _read(folder, path), os.stat(path.name, dir_fd=folder, follow_symlinks=False)
            except FileNotFoundError:
                before, like = None, None
            _replace(folder, path.name, change(before), like)

    def entries(self, path: PurePath) -> list[tuple[PurePath, bool]]:
        """What is within reach in a folder, and whether each is a folder itself."""
        with _explained(path), self._folder(path) as folder, os.scandir(folder) as found:
            return sorted(
                (path / entry.name, entry.is_dir(follow_symlinks=False))
                for entry in found
                if self._reachable(path / entry.name, entry.is_symlink())
            )

    def _reachable(self, path: PurePath, link: bool) -> bool:
        with suppress(InvalidArguments):
            return bool(self.resolve(str(path))) if link else not self._hidden(path)
        return False

    def walk(self, path: PurePath) -> Iterator[PurePath]:
        """The files at or under a resolved path, the shallow ones first."""
        if os.path.isfile(self.path / path):
            yield path
            return
        level = self.entries(path)
        while level:
            yield from (entry for entry, is_folder in level if not is_folder)
            folders, level = [entry for entry, is_folder in level if is_folder], []
            for folder in folders:
                with suppress(InvalidArguments):
                    level += [] if folder.name in _NOT_WALKED else self.entries(folder)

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


def _patterns(patterns: Sequence[str]) -> list[str]:
    """People write them as in .gitignore, too: drafts/, /drafts or **/drafts."""
    return [fold(pattern).removeprefix("./").removeprefix("**/").strip("/") for pattern in patterns]


@contextmanager
def _explained(path: PurePath) -> Iterator[None]:
    """The system's own message would name the server's folders."""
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


def _replace(folder: int, name: str, data: bytes, like: os.stat_result | None) -> None:
    draft = f".{secrets.token_hex(8)}.tmp"
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if like else 0o666, dir_fd=folder)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            if like:
                with suppress(PermissionError):
                    os.fchown(descriptor, like.st_uid, like.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(like.st_mode))
            os.fsync(descriptor)
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except BaseException:
        os.unlink(draft, dir_fd=folder)
        raise
    os.fsync(folder)
