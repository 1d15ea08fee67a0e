"""Stores the files that a server's tool returned, in the transaction that stores the call's result."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agui_server.core.base.ids import now
from agui_server.core.base.records import Thread
from agui_server.core.base.text import Json
from agui_server.core.content.attachments import (
    FILE_BYTES,
    MEGABYTES,
    Contents,
    Media,
    StoredFile,
    file_id,
    part_for,
    private_file_id,
)
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.content.attachments import intake, reading
from agui_server.store import attachments

log = logging.getLogger(__name__)

RESULT_FILES = 20
RESULT_BYTES = 2 * FILE_BYTES

_NOT_STORED = "it could not be stored"


@dataclass(frozen=True, slots=True)
class _Ready:
    file: StoredFile
    contents: Contents


@dataclass(frozen=True, slots=True)
class ToolFiles:
    """One result's files, read and ready to store."""

    ready: Sequence[_Ready] = ()
    notes: Sequence[str] = ()
    """Lines for the result's text, about the files that are left out."""

    def store(self, j: Journal) -> list[Json]:
        """Tie the files to the user's thread, also from a task, and return the parts that refer to them."""
        # In the order of their ids, so that two threads with the same files cannot deadlock.
        for each in sorted(self.ready, key=lambda each: each.file.id):
            attachments.put(j.tx, each.file, each.contents)
        names = {each.file.id: each.file.filename for each in self.ready}
        attachments.hold(j.tx, j.thread.root or j.thread.id, names, now() * intake.FILES)
        # That the model cannot read a file is no warning for the user, who can still download it.
        return [
            part_for(replace(each.file, problem=None, note=None), each.file.filename) for each in self.ready
        ]

    def given_up(self) -> "ToolFiles":
        """What is left to say when the database does not take the files."""
        lost = [_left_out(each.file.filename, _NOT_STORED) for each in self.ready]
        return ToolFiles(notes=[*lost, *self.notes])


async def prepare(files: Sequence[Media], thread: Thread, *, private: bool) -> ToolFiles:
    """Read the files, outside any transaction. One that is too large or cannot be read becomes a note."""
    ready, notes, room = [], [], RESULT_BYTES
    for file in files[:RESULT_FILES]:
        if len(file.data) > FILE_BYTES:
            notes.append(_left_out(file.filename, f"it is larger than {MEGABYTES} MB"))
        elif len(file.data) > room:
            notes.append(_left_out(file.filename, f"a result's files may total {RESULT_BYTES >> 20} MB"))
        else:
            try:
                ready.append(await _read(file, thread, private))
                room -= len(file.data)
            except Exception as error:
                log.error("A file that a tool returned could not be read (%s)", type(error).__name__)
                notes.append(_left_out(file.filename, _NOT_STORED))
    if (extra := len(files) - RESULT_FILES) > 0:
        notes.append(f"[A result may hold {RESULT_FILES} files. Left out: {extra} more.]")
    return ToolFiles(ready, notes)


async def _read(media: Media, thread: Thread, private: bool) -> _Ready:
    found = await reading.read(media.data, media.filename)
    name_it, scope = (private_file_id, thread.root or thread.id) if private else (file_id, thread.owner)
    file = found.stored_as(
        await asyncio.to_thread(name_it, scope, media.data), thread.owner, media.filename, len(media.data)
    )
    return _Ready(file, found.contents(media.data))


def _left_out(filename: str, cause: str) -> str:
    return f"[The tool also returned the file {filename}, which is left out: {cause}.]"
