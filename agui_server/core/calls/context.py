"""What tools, middleware and instructions know about the run that they serve."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol

from typing_extensions import TypeVar

from agui_server.core.base.activities import Level
from agui_server.core.base.call_records import Inquiry
from agui_server.core.base.errors import ConfigError, ToolError
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.content.attachments import Attachment
from agui_server.core.content.documents import Document, Hit
from agui_server.core.content.notes import Note
from agui_server.core.content.state import StateRules

Deps = TypeVar("Deps", default=Any)


class Chat(Protocol):
    """How a running call shows notices and progress. It may be used from any operating-system thread."""

    def notify(self, message: str, level: Level) -> Awaitable[None]: ...

    def progress(self, done: float, total: float | None, message: str | None) -> Awaitable[None]: ...


class Library(Protocol):
    """Reads a thread's attachments, its documents and its agent's. Anything else raises `ToolError`."""

    def attachment(self, name: str | None) -> Attachment: ...

    async def search(self, query: str, limit: int) -> list[Hit]: ...

    async def document(self, document_id: str) -> tuple[Document, str]: ...


class Notebook(Protocol):
    """Changes the notes that a thread's agent has about its user. A refusal raises `ToolError`."""

    async def save(self, text: str) -> Note: ...

    async def delete(self, note_id: str) -> bool: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Context(Generic[Deps]):
    """Write `Context[YourDeps]` to give `deps` its type."""

    user: User
    """Who asked for the work, with their present rights; never the person who approved it."""
    agent: str
    thread_id: str
    """The user's thread, also in a task."""
    run_id: str
    state: Json
    """Shared with the client, which can rewrite it: keep no permission here. A tool's changes are saved."""
    task_id: str | None = None
    deps: Deps = field(default=None, repr=False)  # type: ignore[assignment]
    """What the server's `deps_factory` made for this call, or else its `deps`."""
    forwarded_props: Any = None
    idempotency_key: str = ""
    """The same for every attempt at one call. Pass it on to the service that the tool changes."""
    shown: Json | None = None
    """The `Ask.details` that the approver saw, if any."""
    inquiry: Inquiry | None = field(default=None, repr=False)
    callback: str | None = field(default=None, repr=False)
    chat: Chat | None = field(default=None, repr=False)
    state_rules: StateRules = field(default_factory=StateRules, repr=False)
    thread_library: Library | None = field(default=None, repr=False)
    notebook: Notebook | None = field(default=None, repr=False)

    @property
    def library(self) -> Library:
        if self.thread_library is None:
            raise ToolError("Only a thread has attachments and documents, and this context has none.")
        return self.thread_library

    @property
    def callback_url(self) -> str:
        """Where to post this call's result, if its tool returns `Pending`. Whoever has it can do so: keep it secret."""
        if self.callback is None:
            raise ConfigError(
                "`ctx.callback_url` is for a running tool, on a server that has a `public_url`."
            )
        return self.callback

    def attachment(self, name: str | None = None) -> Attachment:
        """One of the thread's files, by id or name, or else the newest. An async tool awaits this."""
        return self.library.attachment(name)

    def notify(self, message: str, level: Level = "info") -> Awaitable[None]:
        """Show a notice in the chat. An async tool awaits this; a sync tool just calls it."""
        return self._chat().notify(message, level)

    def progress(
        self, done: float, total: float | None = None, message: str | None = None
    ) -> Awaitable[None]:
        """Show or move this call's progress bar. An async tool awaits this; a sync tool just calls it."""
        return self._chat().progress(done, total, message)

    def _chat(self) -> Chat:
        if self.chat is None:
            raise ToolError("Only a running tool, or a middleware's `wrap`, can write to the chat.")
        return self.chat


DepsFactory = Callable[[Context], Any]
"""Returns `ctx.deps`, or yields it, or returns a context manager that gives it. It may be sync or async."""
