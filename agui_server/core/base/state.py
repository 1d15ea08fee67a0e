"""A thread's state as it is stored: numbered versions, each either whole or a patch to the one before."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jsonpatch
from pydantic_core import from_json

from agui_server.core.base.text import dump_json

ROW_COST = 2_000
"""What reading one more patch is taken to cost besides its text, in characters."""


class State:
    """One version. It is kept as text, so loading it costs a transaction no parsing. Version 0 is the empty state."""

    def __init__(self, version: int = 0, whole: str = "{}", patches: Sequence[str] = ()) -> None:
        self.version = version
        self.room = len(whole) - sum(len(patch) + ROW_COST for patch in patches)
        """How much more may be stored as patches before reading them costs more than a whole copy."""
        self._parts = whole, patches

    def text(self) -> str:
        whole, patches = self._parts
        if patches:
            value = from_json(whole)
            for patch in patches:
                value = jsonpatch.apply_patch(value, from_json(patch), in_place=True)
            self._parts = (whole := dump_json(value)), ()
        return whole

    def value(self) -> Any:
        """A copy of its own for each caller."""
        return from_json(self.text())

    def fingerprint(self) -> tuple[object, ...]:
        """Equal for two readings of one stored version. Taking it parses nothing."""
        whole, patches = self._parts
        return self.version, whole, *patches

    @property
    def size(self) -> int:
        """About the length of its text."""
        whole, patches = self._parts
        return len(whole) + sum(map(len, patches))


@dataclass(frozen=True, slots=True)
class Change:
    """The next version, worked out in full, so that a transaction has only to store it."""

    follows: int
    """The version that it changes. Versions rise, but not by ones."""
    state: State
    patch: str
    whole: bool
    sent: str | None = None
    """The state that a client sent, if merging made something else of it."""

    @property
    def data(self) -> str:
        return self.state.text() if self.whole else self.patch


@dataclass(frozen=True, slots=True)
class Offer:
    """What taking a client's state would do, for as long as the thread is at the version `against`."""

    against: int
    change: Change | None = None
    seen: int | None = None
    """The thread's next `state_seen`."""
    problem: str | None = None
    kept: str = ""
    """Where the stored state stays as it is, because the client seems not to have seen it."""
