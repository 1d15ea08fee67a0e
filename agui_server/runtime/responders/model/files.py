"""Loads what a model gets of the files in its history: the text of those that have some, and others whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from agui_server.core.base.records import Node
from agui_server.core.base.text import Json
from agui_server.core.content.attachments import (
    FILE_BYTES,
    PDF_PAGES,
    Media,
    StoredFile,
    about,
    for_model,
    is_private_file,
    named_in,
    pages_as_media,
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


class WithFiles(NamedTuple):
    nodes: Sequence[Node]
    """With their files' text."""
    media: dict[int, list[Media]]
    """By each node's key, the files to send whole."""
    notices: Sequence[str] = ()
    """For the user: what the model's last answer did not yet lack, and this one does."""


async def with_files(lease: Lease, nodes: Sequence[Node], too_long: ModelRequest | None) -> WithFiles:
    """`too_long` is a request that overflowed the model's context. The files then get less room than they had in it."""
    if not any(
        prompt.files_of(node) or "." in (goal := _goal(lease, node)) or "att_" in goal for node in nodes
    ):
        return WithFiles(nodes, {})
    return await lease.rt.db.read(partial(_load, lease, nodes, too_long))


def _goal(lease: Lease, node: Node) -> str:
    """A specialist's goal, in which its supervisor hands over a file by naming it. Empty for any other message."""
    return prompt.model_text(node) if lease.thread.root and node.role == "user" else ""


def _load(lease: Lease, nodes: Sequence[Node], too_long: ModelRequest | None, tx: Tx) -> WithFiles:
    files = _Files(tx, lease, too_long)
    answered = max((at for at, node in enumerate(nodes) if node.role == "assistant"), default=0)
    # Every message is served before any is written out, since a later one can reduce its shares.
    served = [files.serve(node, _goal(lease, node)) for node in nodes[:answered]]
    known = files.shortages()
    served += [files.serve(node, _goal(lease, node)) for node in nodes[answered:]]
    filled, media = [], {}
    for node, shared in zip(nodes, served, strict=True):
        if shared:
            told = [files.tell(*each) for each in shared]
            media[node.key] = [whole for _, wholes in told for whole in wholes]
            text = prompt.model_text(node, [words for words, _ in told])
            node = replace(node, hidden=(node.hidden or {}) | {"text": text, "files": []})
        filled.append(node)
    return WithFiles(filled, media, [words for key, words in files.shortages().items() if key not in known])


class _Files:
    """One thread's files, and the room that they have in one request."""

    def __init__(self, tx: Tx, lease: Lease, too_long: ModelRequest | None) -> None:
        self._tx = tx
        self._held = attachments.of_thread(tx, lease.thread.root or lease.thread.id)
        self._can_read_on = "read_attachment" in lease.served.tools
        self._stored: dict[str, StoredFile] = {}
        self._lengths: dict[str, int] = {}
        self._weights: dict[str, int] = {}
        self._texts: dict[str, Share] = {}
        self._wholes: dict[str, Share] = {}
        text, count = TEXT_LENGTH, MEDIA_FILES
        if too_long is not None:
            text = min(TEXT_LENGTH, sum(len(message.text) for message in too_long.messages)) // 3
            count = sum(len(m.media) for m in too_long.messages if not isinstance(m, AssistantMessage)) // 2
        self._text_room, self._media_room = Room(text), Room(FILE_BYTES, count)

    def serve(self, node: Node, goal: str) -> list[tuple[Json, Share | None, Share | None]]:
        """Each file of a message, with its share of the room for text and of the room for whole files."""
        named = named_in(goal, self._held) if goal else []
        handed = [part_for(file, self._held[file.id]) for file in map(self._get, named) if file]
        parts = [*prompt.files_of(node), *handed]
        ids = [about(part).get("attachmentId", "") for part in parts]
        found = [file for file in map(self._get, ids) if file]
        texts = self._text_room.serve({file.id: self._lengths[file.id] for file in found})
        wholes = self._media_room.serve(
            {file.id: weight for file in found if (weight := self._weights[file.id])}
        )
        for latest, shares in ((self._texts, texts), (self._wholes, wholes)):
            latest.update({each: share.same_as or share for each, share in shares.items()})
        # With `pop`, a file that stands twice in one message is sent once.
        return [
            (part, texts.pop(each, None), wholes.pop(each, None))
            for part, each in zip(parts, ids, strict=True)
        ]

    def shortages(self) -> dict[tuple[str, str], str]:
        """A sentence for each file that has too little room so far."""
        found = {}
        for each, share in self._texts.items():
            if is_private_file(each):
                continue
            name, length = self._held[each], self._lengths[each]
            if share.amount < length and not self._can_read_on:
                found[each, "text"] = (
                    f"The model has room for only the first {share.amount:,} of the {length:,} characters of {name}."
                )
            if each in self._wholes and not self._wholes[each].amount and not self._is_optional(each):
                found[each, "whole"] = (
                    f"The model has no room to look at {name}. Attach it again, with fewer files."
                )
        return found

    def tell(self, part: Json, text_share: Share | None, whole: Share | None) -> tuple[str, list[Media]]:
        """What the model is told of a file, and its bytes if it gets them here."""
        file = self._stored.get(about(part).get("attachmentId", ""))
        if file is None:
            return for_model(part), []
        part = part_for(file, about(part)["filename"])
        if text_share is None:
            return for_model(part, more=_ELSEWHERE), []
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
            return for_model(part, text, more), []
        name = about(part)["filename"]
        pictures = attachments.pictures(self._tx, file.id) if file.pages else {}
        if not file.as_media:
            words, pages = pages_as_media(name, pictures)
            return for_model(part, text, f"{more or ''} {words}".strip()), pages
        data = attachments.data(self._tx, file.id)
        return for_model(part, text, more), [
            Media(file.media_type, data, name, pictures, self._is_optional(file.id))
        ]

    def _is_optional(self, file_id: str) -> bool:
        return bool(self._lengths[file_id]) and not self._stored[file_id].problem

    def _weight(self, file: StoredFile) -> int:
        """How many bytes of the room for whole files it takes. A page takes its share, since pages are limited too."""
        sizes = attachments.picture_sizes(self._tx, file.id) if file.pages else []
        size, pages = (file.size, file.pages or 0) if file.as_media else (0, len(sizes))
        return max(size, sum(sizes), pages * FILE_BYTES // PDF_PAGES)

    def _get(self, file_id: str) -> StoredFile | None:
        """None for a file that this thread does not hold."""
        if (
            file_id in self._held
            and file_id not in self._stored
            and (file := attachments.get(self._tx, file_id))
        ):
            self._stored[file_id] = file
            self._lengths[file_id] = attachments.text(self._tx, file_id, 0)[1]
            self._weights[file_id] = self._weight(file)
        return self._stored.get(file_id)
