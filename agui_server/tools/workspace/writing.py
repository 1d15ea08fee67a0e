"""`write_file` and `edit_file`. Each shows its diff, and writes only to the file that the diff was made from."""

from collections.abc import Callable
from functools import partial
from hashlib import blake2b
from os.path import normpath
from pathlib import PurePath
from typing import Annotated
from unicodedata import normalize

from pydantic import Field

from agui_server.core.base.errors import InvalidArguments
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Ask
from agui_server.core.calls.tool import Tool
from agui_server.tools.function import tool
from agui_server.tools.workspace.reading import FilePath, text_of
from agui_server.tools.workspace.root import LARGEST_FILE, Root
from agui_server.tools.workspace.text import Revision, lines_of

LONGEST_DIFF = 500_000

_Rewrite = Callable[[bytes | None, PurePath], str]


class _Change:
    def __init__(self, root: Root, ctx: Context, path: str, rewrite: _Rewrite) -> None:
        if path.endswith("/"):
            raise InvalidArguments(f"{path} names a folder. Name a file: its folders are created with it.")
        self._root, self._rewrite = root, rewrite
        self._file = root.resolve(path)
        self._link_target = "" if str(self._file) == normpath(path) else str(self._file)
        # Nothing was shown if a person allowed the tool for the whole thread.
        self._shown = (ctx.shown or {}).get("_version")

    def ask(self, *covers: str) -> Ask:
        before = self._root.read(self._file)
        if len(diff := self._revision(before).diff()) > LONGEST_DIFF:
            raise InvalidArguments("This change is too large for a person to review. Make it in parts.")
        return Ask(
            f"{'Create' if before is None else 'Change'} {self._file}?",
            details={"diff": diff, "covers": covers, "_version": self._version(before)},
        )

    def make(self) -> str:
        self._root.change(self._file, lambda before: self._revision(before).data())
        return f"Saved {self._file}."

    def _version(self, before: bytes | None) -> str:
        """A hash of the file's content and its link target, to notice a change after the diff was shown."""
        if before is None and not self._link_target:
            return "new"
        return blake2b(repr((self._link_target, before)).encode(), digest_size=8).hexdigest()

    def _revision(self, before: bytes | None) -> Revision:
        if self._shown not in (None, self._version(before)):
            raise InvalidArguments(
                f"{self._file} has changed since the diff was shown, so nothing was written. "
                "Read it, and propose the change again."
            )
        revision = Revision(self._file, before, self._rewrite(before, self._file))
        if revision.changes_nothing:
            raise InvalidArguments(f"{self._file} has this text already.")
        return revision


def writing_tools(root: Root) -> list[Tool]:
    def review_write(ctx: Context, path: str, content: str) -> Ask:
        return _Change(root, ctx, path, lambda *_: content).ask("path", "content")

    @tool(approval=review_write)
    def write_file(
        ctx: Context, path: FilePath, content: Annotated[str, Field(max_length=LARGEST_FILE)]
    ) -> str:
        """Create a text file in the workspace, or replace all of one. For part of a file, use edit_file."""
        return _Change(root, ctx, path, lambda *_: content).make()

    def review_edit(ctx: Context, path: str, old: str, new: str, replace_all: bool) -> Ask:
        change = _Change(root, ctx, path, partial(_edited, old, new, replace_all))
        return change.ask("path", "old", "new", "replace_all")

    @tool(approval=review_edit)
    def edit_file(
        ctx: Context,
        path: FilePath,
        old: Annotated[str, Field(min_length=1)],
        new: str,
        replace_all: bool = False,
    ) -> str:
        """Replace a piece of a text file in the workspace. Make one change to a file at a time.

        Args:
            old: The exact text to replace, with enough around it to occur only once.
            new: What takes its place.
            replace_all: Replace it wherever it occurs.
        """
        return _Change(root, ctx, path, partial(_edited, old, new, replace_all)).make()

    return [write_file, edit_file]


def _edited(old: str, new: str, everywhere: bool, before: bytes | None, file: PurePath) -> str:
    text, old, new = ("".join(lines) for lines in (text_of(before, file), lines_of(old), lines_of(new)))
    # Try both Unicode forms: the file may store an accent as a separate character, while the model does not.
    old = next((each for each in (old, normalize("NFD", old), normalize("NFC", old)) if each in text), old)
    if not (count := text.count(old)):
        hint = " It has no-break spaces (U+00A0) there." if old in text.replace("\xa0", " ") else ""
        raise InvalidArguments(f"`old` is not in {file}.{hint} Read the file, and copy the text exactly.")
    if not everywhere and text.find(old) != text.rfind(old):
        raise InvalidArguments(f"`old` occurs more than once in {file}. Give more of it, or set replace_all.")
    if len(text) + count * (len(new) - len(old)) > LARGEST_FILE:
        raise InvalidArguments(f"{file} would be larger than the limit of {LARGEST_FILE // 10**6} MB.")
    return text.replace(old, new)
