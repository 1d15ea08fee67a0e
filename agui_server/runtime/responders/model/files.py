"""Loads what a model gets of the files in its history: the text of those that have some, and others whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from agui_server.core.base.records import Node
from agui_server.core.base.text import Json
from agui_server.core.content.attachments import (
    FILE_BYTES,
    ID,
    Media,
    StoredFile,
    about,
    for_model,
    is_private_file,
    part_for,
)
from agui_server.core.content.file_room import Room, Share
from agui_server.core.responders import prompt
from agui_server.core.responders.model import AssistantMessage, ModelRequest
from agui_server.runtime.base.lease import Lease
from agui_server.store import attachments
from agui_server.store.database import Tx

TEXT_LENGTH = 200_000
MEDIA_FILES = 20

_ELSEWHERE = "The same file is attached elsewhere in this conversation."


async def with_files(
    lease: Lease, nodes: Sequence[Node], too_long: ModelRequest | None
) -> tuple[Sequence[Node], dict[int, list[Media]]]:
    """The nodes with their files' text, and by each node's key the files to send whole.

    `too_long` is a request that overflowed the model's context. The files then get less room than they had in it.
    """
    if not any(prompt.files_of(node) or _named(lease, node) for node in nodes):
        return nodes, {}
    return await lease.rt.db.read(partial(_load, lease, nodes, too_long))


def _named(lease: Lease, node: Node) -> list[str]:
    """The ids in a specialist's goal. A supervisor hands over a file by naming it there."""
    return ID.findall(prompt.model_text(node)) if lease.thread.root and node.role == "user" else []


def _load(
    lease: Lease, nodes: Sequence[Node], too_long: ModelRequest | None, tx: Tx
) -> tuple[Sequence[Node], dict[int, list[Media]]]:
    files = _Files(tx, lease, too_long)
    # Every message is served before any is written out, since a later one can reduce its shares.
    served = [files.serve(node, _named(lease, node)) for node in nodes]
    filled, media = [], {}
    for node, shared in zip(nodes, served, strict=True):
        if shared:
            told = [files.tell(*each) for each in shared]
            media[node.key] = [whole for _, whole in told if whole]
            text = prompt.model_text(node, [words for words, _ in told])
            node = replace(node, hidden=(node.hidden or {}) | {"text": text, "files": []})
        filled.append(node)
    return filled, media


class _Files:
    """One thread's files, and the room that they have in one request."""

    def __init__(self, tx: Tx, lease: Lease, too_long: ModelRequest | None) -> None:
        self._tx = tx
        self._held = attachments.of_thread(tx, lease.thread.root or lease.thread.id)
        self._can_read_on = "read_attachment" in lease.served.tools
        self._stored: dict[str, StoredFile] = {}
        self._lengths: dict[str, int] = {}
        text, count = TEXT_LENGTH, MEDIA_FILES
        if too_long is not None:
            text = min(TEXT_LENGTH, sum(len(message.text) for message in too_long.messages)) // 3
            count = sum(len(m.media) for m in too_long.messages if not isinstance(m, AssistantMessage)) // 2
        self._text_room, self._media_room = Room(text), Room(FILE_BYTES, count)

    def serve(self, node: Node, named: Sequence[str]) -> list[tuple[Json, Share | None, Share | None]]:
        """Each file of a message, with its share of the room for text and of the room for whole files."""
        handed = [
            part_for(file, self._held[file.id]) for file in map(self._get, dict.fromkeys(named)) if file
        ]
        parts = [*prompt.files_of(node), *handed]
        ids = [about(part).get("attachmentId", "") for part in parts]
        found = [file for file in map(self._get, ids) if file]
        texts = self._text_room.serve({file.id: self._lengths[file.id] for file in found})
        wholes = self._media_room.serve({file.id: file.size for file in found if file.as_media})
        # With `pop`, a file that stands twice in one message is sent once.
        return [
            (part, texts.pop(each, None), wholes.pop(each, None))
            for part, each in zip(parts, ids, strict=True)
        ]

    def tell(self, part: Json, text_share: Share | None, whole: Share | None) -> tuple[str, Media | None]:
        """What the model is told of a file, and its bytes if it gets them here."""
        file = self._stored.get(about(part).get("attachmentId", ""))
        if file is None:
            return for_model(part), None
        part = part_for(file, about(part)["filename"])
        if text_share is None:
            return for_model(part, more=_ELSEWHERE), None
        text = attachments.text(self._tx, file.id, text_share.amount)[0] if text_share.amount else ""
        more, length = None, self._lengths[file.id]
        if any(share and share.same_as and share.same_as.amount for share in (text_share, whole)):
            more = _ELSEWHERE
        elif len(text) < length:
            can_read_on = self._can_read_on and not is_private_file(file.id)
            advice = "Read on with read_attachment." if can_read_on else "Say so if the rest may matter."
            more = f"You have only the first {len(text)} of its {length} characters. {advice}"
        elif whole and not whole.amount:
            more = "The file itself was skipped: there is no room for it here."
        if not (whole and whole.amount):
            return for_model(part, text, more), None
        media = Media(file.media_type, attachments.data(self._tx, file.id), about(part)["filename"])
        return for_model(part, text, more), media

    def _get(self, file_id: str) -> StoredFile | None:
        """None for a file that this thread does not hold."""
        if (
            file_id in self._held
            and file_id not in self._stored
            and (file := attachments.get(self._tx, file_id))
        ):
            self._stored[file_id] = file
            self._lengths[file_id] = attachments.text(self._tx, file_id, 0)[1]
        return self._stored.get(file_id)
