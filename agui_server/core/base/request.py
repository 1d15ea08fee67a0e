"""A request for a run. Every route and protocol translates its input into this."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from agui_server.core.base.ids import new_id
from agui_server.core.base.records import Via
from agui_server.core.base.state import Offer
from agui_server.core.base.text import Json, digest


@dataclass(frozen=True, slots=True)
class Answer:
    """A person's answer to one interrupt, as in an entry of AG-UI's `resume`."""

    interrupt_id: str
    status: Literal["resolved", "cancelled"] = "resolved"
    payload: Any = None


@dataclass(frozen=True, slots=True, kw_only=True)
class RunRequest:
    thread_id: str
    via: Via
    run_id: str = field(default_factory=lambda: new_id("run"))
    agent: str | None = None
    messages: list[Json] = field(default_factory=list)
    """Only user, assistant and tool messages."""
    answers: tuple[Answer, ...] = ()
    state: Any = None
    state_version: int | None = None
    """The version that the client changed to make `state`."""
    offer: Offer | None = None
    """What `state` would change, worked out ahead of the transaction. It is never stored."""
    setup: Json = field(default_factory=dict)
    """The keys of `Thread.setup` to replace."""
    legacy: bool = False
    replaces: str | None = None
    leaf: int | None = None
    """Switch to this branch."""
    objective: bool = False
    retry: bool = False
    """Go on from where a failed or stopped run ended."""

    @property
    def resumes(self) -> bool:
        """Whether it answers an interrupt or a front-end call. A busy thread never refuses such a request."""
        return bool(self.answers) or (bool(self.messages) and self.messages[-1]["role"] == "tool")

    def as_json(self) -> Json:
        data = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "offer"}
        if self.state_version is None:
            del data["state_version"]
        if not self.retry:
            # Stored fingerprints were made without this field.
            del data["retry"]
        return data | {
            "answers": [[entry.interrupt_id, entry.status, entry.payload] for entry in self.answers]
        }

    @classmethod
    def from_json(cls, data: Json) -> "RunRequest":
        return replace(cls(**data), answers=tuple(Answer(*entry) for entry in data["answers"]))

    def fingerprint(self) -> str:
        return digest(self.as_json())
