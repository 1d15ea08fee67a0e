"""The shape of a thread's history, without the messages' content."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from agui_server.core.base.records import ROOT, Role

SPOKEN = ("user", "assistant", "tool")
"""The roles that clients send back, and so the only ones that a request is compared by."""


class Link(NamedTuple):
    key: int
    parent: int
    id: str
    role: Role
    digest: str
    via_agui: bool


class Fork(NamedTuple):
    """A place where the history branches: the message that this path takes, and all that could follow there."""

    taken: Link
    options: list[Link]


class Tree:
    """A thread's messages, linked to their parents. A child's key is always above its parent's."""

    def __init__(self, links: Iterable[Link]) -> None:
        self.links = {link.key: link for link in sorted(links) if link.role != "discarded"}

    def path(self, leaf: int) -> list[Link]:
        path = []
        while leaf != ROOT:
            path.append(link := self.links[leaf])
            leaf = link.parent
        return path[::-1]

    def keys(self, leaf: int) -> set[int]:
        """The keys of the messages on the branch that ends in `leaf`."""
        return {link.key for link in self.path(leaf)}

    @cached_property
    def children(self) -> dict[int, list[Link]]:
        children = defaultdict(list)
        for link in self.links.values():
            children[link.parent].append(link)
        return dict(children)

    @cached_property
    def newest_leaf(self) -> dict[int, int]:
        """For each message, the last one written anywhere below it."""
        newest: dict[int, int] = {}
        for link in reversed(self.links.values()):
            leaf = newest.setdefault(link.key, link.key)
            newest[link.parent] = max(leaf, newest.get(link.parent, leaf))
        return newest

    def leaves(self) -> list[int]:
        return [key for key in self.links if key not in self.children]

    def replaced_by_nothing(self, leaf: int) -> list[Link]:
        """What follows `leaf` on other branches, as after a regeneration that ended before its first word."""
        return [] if leaf == ROOT else self.children.get(leaf, [])

    def forks(self, leaf: int) -> list[Fork]:
        return [
            Fork(link, options) for link in self.path(leaf) if len(options := self.children[link.parent]) > 1
        ]
