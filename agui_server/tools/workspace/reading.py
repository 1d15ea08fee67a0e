"""The tools that read a workspace: `read_file`, `list_files` and `search_files`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Annotated
from unicodedata import normalize

import filetype
from pydantic import Field

from agui_server.core.base.encodings import Decoded
from agui_server.core.base.errors import InvalidArguments
from agui_server.core.calls.tool import Tool
from agui_server.tools.function import tool
from agui_server.tools.workspace.names import Patterns, fold
from agui_server.tools.workspace.root import Entry, Root
from agui_server.tools.workspace.text import decode, lines_of

PAGE = 50_000
"""The most characters of a file that one result holds."""
MOST_FILES = 500
MOST_MATCHES = 100
WALK_SECONDS = 20

FilePath = Annotated[str, Field(max_length=1_000, pattern=r"^[^\r\n]*$", description="Relative to the root.")]
Pattern = Annotated[str, Field(max_length=1_000)]
Count = Annotated[int, Field(ge=1)]


def text_of(data: bytes | None, path: PurePath) -> list[str]:
    return lines_of(_decoded(data, path).text)


def _decoded(data: bytes | None, path: PurePath) -> Decoded:
    if data is None:
        raise InvalidArguments(f"There is no file {path}. Use list_files to see what there is.")
    return decode(data, path)


def reading_tools(root: Root) -> list[Tool]:
    @tool(read_only=True)
    def read_file(path: FilePath, line: Count = 1, column: Count = 1) -> str:
        """Read a text file of the workspace. A long one comes in parts.

        Args:
            line: Where to start.
            column: Where to start in that line.
        """
        file = root.resolve(path)
        decoded = _decoded(root.read(file), file)
        lines = lines_of(decoded.text)
        guess = (
            f"\n[The file is not in Unicode, and was read as {decoded.assumed}.]" if decoded.assumed else ""
        )
        if not lines:
            return "[The file is empty.]"
        if line > len(lines):
            raise InvalidArguments(f"{file} has only {len(lines)} lines.")
        rest = "".join(lines[line - 1 :])[column - 1 :]
        if len(rest) <= PAGE:
            return rest + guess
        page = rest[: rest.rfind("\n", 0, PAGE) + 1 or PAGE]
        ended = page.count("\n")
        onward = f"line={line + ended}" + ("" if ended else f", column={column + PAGE}")
        return f"{page}\n[The file has {len(lines)} lines. Read on with {onward}.]{guess}"

    @tool(read_only=True)
    def list_files(path: FilePath = ".", pattern: Pattern = "*") -> str:
        """List the files in a folder of the workspace and in the folders under it.

        Args:
            pattern: Of the names or paths to list, such as *.html.
        """
        return _report((file.path for file in _files(root, path, pattern)), MOST_FILES) or "No files."

    @tool(read_only=True)
    def search_files(
        text: Annotated[str, Field(min_length=1)], path: FilePath = ".", pattern: Pattern = "*"
    ) -> str:
        """Find the lines that hold a text, in any case, in the workspace's files.

        Args:
            text: Plain text within one line, not a regular expression.
            pattern: Of the names or paths to search, such as *.html.
        """
        skipped: list[str] = []
        found = _report(_matching(root, _files(root, path, pattern), fold(text), skipped), MOST_MATCHES)
        names = ", ".join(skipped[:5]) + (f" and {len(skipped) - 5} more" if len(skipped) > 5 else "")
        note = f"\n[Not searched, as too large, unreadable or not text: {names}]" if skipped else ""
        return (found or "No matches.") + note

    return [read_file, list_files, search_files]


def _files(root: Root, path: str, pattern: str) -> Iterator[Entry]:
    start, wanted = root.resolve(path), Patterns([pattern or "*"])
    prefix = fold(f"{start}/")
    for file in root.walk(start, WALK_SECONDS):
        folded = fold(file.path).rstrip("/")
        if wanted.match(folded.rpartition("/")[2], folded, folded.removeprefix(prefix)):
            yield file


def _matching(root: Root, files: Iterable[Entry], wanted: str, skipped: list[str]) -> Iterator[str]:
    for file in (each for each in files if not each.path.endswith("/")):
        data, real = None, PurePath(file.real)
        try:
            text = decode((data := root.read(real)) or b"", real).text
        except InvalidArguments:
            # Pictures and fonts are not listed as skipped, since they cannot hold the text.
            if not (data and (filetype.is_image(data) or filetype.is_font(data))):
                skipped.append(file.path)
            continue
        if wanted not in fold(text):
            continue
        for number, line in enumerate(lines_of(text), 1):
            if (at := fold(line).find(wanted)) >= 0:
                yield f"{file.path}:{number}: {normalize('NFC', line)[max(at - 100, 0) : at + 200].strip()}"


def _report(found: Iterator[str], most: int) -> str:
    lines: list[str] = []
    try:
        lines.extend(islice(found, most + 1))
    except TimeoutError:
        lines.append(f"[Stopped after {WALK_SECONDS} s. Narrow the path.]")
    if len(lines) > most:
        lines[most:] = [f"[These are the first {most}. Narrow the path or the pattern.]"]
    return "\n".join(lines)
