"""What a model gets of the files in the history that it reads. The newest are served first."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from agui_server.core.base.records import Node
from agui_server.core.base.text import Json
from agui_server.core.content.attachments import FILE_BYTES, ID, about, file_parts, for_model, part_for
from agui_server.core.responders import prompt
from agui_server.core.responders.model import Media, ModelRequest, UserMessage
from agui_server.runtime.base.lease import Lease
from agui_server.store import attachments
from agui_server.store.database import Tx

TEXT_LENGTH = 200_000
MEDIA_FILES = 20


async def with_files(
    lease: Lease, nodes: Sequence[Node], too_long: ModelRequest | None
) -> tuple[Sequence[Node], dict[int, list[Media]]]:
    """The nodes with their files' text, and the files to send whole, by key. They get less than in `too_long`."""
    if not any(any(file_parts([node.data])) or _named(lease, node) for node in nodes):
        return nodes, {}
    return await lease.rt.db.read(partial(_load, lease, nodes, too_long))


def _named(lease: Lease, node: Node) -> list[str]:
    """A supervisor hands a file to a specialist by naming it in the goal."""
    return ID.findall(prompt.model_text(node)) if lease.thread.root and node.role == "user" else []


def _load(
    lease: Lease, nodes: Sequence[Node], too_long: ModelRequest | None, tx: Tx
) -> tuple[Sequence[Node], dict[int, list[Media]]]:
    held = attachments.of_thread(tx, lease.thread.root or lease.thread.id)
    room = _Room(tx, too_long, can_read_on="read_attachment" in lease.served.tools)
    filled, media = [], {}
    for node in reversed(nodes):
        parts = list(file_parts([node.data]))
        for file_id in dict.fromkeys(_named(lease, node)):
            if file_id in held and (file := attachments.get(tx, file_id)):
                parts.append(part_for(file, held[file_id]))
        if parts:
            whole: list[Media] = []
            ours = [about(part).get("attachmentId") in held for part in parts]
            told = [
                # Providers take no file in a tool's result.
                room.serve(part, sum(ours[at:]), whole if node.role == "user" else None)
                if ours[at]
                else for_model(part)
                for at, part in enumerate(parts)
            ]
            media[node.key] = whole
            node = replace(node, hidden={"text": prompt.model_text(node, told)})
        filled.append(node)
    return filled[::-1], media


class _Room:
    def __init__(self, tx: Tx, too_long: ModelRequest | None, *, can_read_on: bool) -> None:
        self._tx = tx
        self._text, self._files, self._bytes = TEXT_LENGTH, MEDIA_FILES, FILE_BYTES
        if too_long is not None:
            self._text = min(TEXT_LENGTH, sum(len(message.text) for message in too_long.messages)) // 3
            self._files = sum(len(m.media) for m in too_long.messages if isinstance(m, UserMessage)) // 2
        self._advice = "Read on with read_attachment." if can_read_on else "Say so if the rest may matter."
        self._seen: set[str] = set()

    def serve(self, part: Json, sharers: int, whole: list[Media] | None) -> str:
        """`sharers` counts this file and those after it in its message."""
        file = attachments.get(self._tx, about(part)["attachmentId"])
        if file is None or file.id in self._seen:
            return for_model(part, more="It is attached again elsewhere in this conversation.")
        self._seen.add(file.id)
        text, length = attachments.text(self._tx, file.id, self._text // sharers)
        self._text -= len(text)
        more = None
        if len(text) < length:
            more = f"You have only the first {len(text)} of its {length} characters. {self._advice}"
        if file.as_media and whole is not None and self._files and file.size <= self._bytes:
            whole.append(Media(file.media_type, attachments.data(self._tx, file.id), about(part)["filename"]))
            self._files, self._bytes = self._files - 1, self._bytes - file.size
        elif file.as_media and not more:
            more = "The file itself was skipped: there is no room for it here."
        return for_model(part, text, more)
