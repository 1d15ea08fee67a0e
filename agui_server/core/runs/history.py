"""Compares a request's `messages` with the stored tree, to find where its new messages belong."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from agui_server.core.base.records import ROOT
from agui_server.core.base.text import Json, digest, text_of
from agui_server.core.runs.tree import SPOKEN, Link, Tree

Meaning = Literal["continue", "append", "next", "regenerate", "edit", "replace", "behind", "switch", "retry"]
"""What a request asks for.

`edit` changes a known message. `replace` has a new message where a known one was, and may only mean that the client
is behind.
"""


@dataclass(frozen=True, slots=True)
class Plan:
    meaning: Meaning
    parent: int
    """The key of the message that the new ones follow."""
    new: Sequence[Json] = ()
    current: bool = False
    """The client has seen everything up to there."""
    out_of_step: bool = False
    """The client lacks messages that stand before some that it has."""


def text_digest(message: Json) -> str:
    return digest(text_of(message.get("content"))) if message["role"] == "user" else ""


class History:
    def __init__(self, links: Collection[Link], leaf: int, held: Mapping[str, str] | None = None) -> None:
        """`held` gives the digest of each held message, by id."""
        self.tree = Tree(links)
        self.leaf = leaf
        self._held = held or {}
        self._elsewhere = {*self._held, *(link.id for link in links if link.role not in SPOKEN)}
        self._by_id: dict[str, list[Link]] = defaultdict(list)
        for link in self.tree.links.values():
            if link.role in SPOKEN:
                self._by_id[link.id].append(link)
        self._path = self.tree.path(leaf)
        self._on_path = {link.key for link in self._path}

    def plan(self, messages: Sequence[Json], *, paused: bool, legacy: bool) -> Plan:
        """Where the new messages go. `paused` says that an interrupt is open or being answered, so no branch starts."""
        messages = [_renamed(message) if self._changes_held(message) else message for message in messages]
        matches = [self._match(message) for message in messages]
        new = [message for message in messages if self._is_new(message)]
        have = {link.key for link in matches if link}
        if paused or not messages:
            whole = _holds(have, self._path) or not messages
            return Plan("continue", self.leaf, self.additions(messages), whole, not (whole and messages))
        if legacy and len(new) == len(messages):
            return Plan("append", self.leaf, new, current=not self._path)

        changed = next((i for i, m in enumerate(messages) if not matches[i] and self._is_changed(m)), None)
        if matches[-1] and matches[-1].role == "user":
            # The request ends in a known user message, so it asks to regenerate. Changes to earlier messages are
            # ignored.
            changed = None
        last = next((link for link in reversed(matches[:changed]) if link), None)
        path = self._path if last is None or last.key in self._on_path else self._branch_through(last)
        if changed is not None:
            path = self._branch_with(messages[changed]["id"], path, last)
        rest = path[path.index(last) + 1 :] if last else path
        tip = path[-1].key if path else ROOT

        if changed is not None:
            # If only another branch has this id, the message replaces nothing here, and goes at the end.
            parent = next((link.parent for link in path if link.id == messages[changed]["id"]), tip)
            later = [message for message in messages[changed + 1 :] if self._is_new(message)]
            whole = _holds(have, self.tree.path(parent))
            return Plan("edit", parent, [messages[changed], *later], whole, not whole)
        if _holds(have, path):
            stray = bool(new) and not self._is_new(messages[-len(new)])
            return Plan("next", tip, new, True, stray or any(link.role == "external" for link in rest))
        following = next((link for link in rest if link.role in SPOKEN), None)
        if following and last and last.role == "user" and matches[-1] is last:
            whole = _holds(have, self.tree.path(last.key))
            return Plan("regenerate", last.key, new, whole, not whole)
        if following and following.role == "user" and following.via_agui and new and new[0]["role"] == "user":
            return Plan("replace", following.parent, new, out_of_step=True)
        return Plan("behind", tip if new else self.leaf, new, out_of_step=True)

    def replacing(self, message_id: str, message: Json) -> Plan | None:
        """Put `message` in the place of a stored user message. None if there is no such message."""
        links = [link for link in self._by_id.get(message_id, ()) if link.role == "user"]
        if not links:
            return None
        link = next((link for link in links if link.key in self._on_path), links[-1])
        if isinstance(message["content"], str) and link.digest == text_digest(message):
            return Plan("regenerate", link.key, current=True)
        return Plan("edit", link.parent, [message], current=True)

    def additions(self, messages: Sequence[Json]) -> list[Json]:
        """What to add without branching. An edit becomes a message of its own, with the same id each time."""
        renamed = [
            _renamed(message)
            if self._changes_held(message) or (self._is_changed(message) and not self._match(message))
            else message
            for message in messages
        ]
        return [message for message in renamed if self._is_new(message)]

    def _match(self, message: Json) -> Link | None:
        links = self._by_id.get(message["id"])
        if not links:
            return None
        if message["role"] == "user":
            # An erased message matches any text, so an old tab's copy of it is not stored again as an edit.
            wanted = text_digest(message)
            links = [link for link in links if link.role != "user" or link.digest in (wanted, "")]
        return next((link for link in links if link.key in self._on_path), links[-1] if links else None)

    def _is_new(self, message: Json) -> bool:
        return message["id"] not in self._by_id and message["id"] not in self._elsewhere

    def _is_changed(self, message: Json) -> bool:
        return message["role"] == "user" and message["id"] in self._by_id

    def _changes_held(self, message: Json) -> bool:
        held = self._held.get(message["id"])
        return bool(held) and message["role"] == "user" and held != text_digest(message)

    def _branch_with(self, message_id: str, path: list[Link], last: Link | None) -> list[Link]:
        """The branch that holds an edited message: `path`, or else another where it comes right after `last`."""
        if any(link.id == message_id for link in path):
            return path
        other = self._branch_through(newest := self._by_id[message_id][-1])
        spoken = (link for link in reversed(other[: other.index(newest)]) if link.role in SPOKEN)
        return other if next(spoken, None) == last else path

    def _branch_through(self, link: Link) -> list[Link]:
        return self.tree.path(self.tree.newest_leaf[link.key])


def _renamed(message: Json) -> Json:
    return message | {"id": f"msg_{digest([message['id'], text_digest(message)])}"}


def _holds(have: Collection[int], path: Sequence[Link]) -> bool:
    return all(link.key in have for link in path if link.role in SPOKEN)
