"""Times each request that one turn sends to a model or a remote agent, for its run's timeline."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable, Collection
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from types import TracebackType
from typing import Self

from ag_ui.core import TokenUsage

from agui_server.core.base.errors import AguiError
from agui_server.core.base.ids import now
from agui_server.core.base.text import Json, clean_text, dump_json, shorten
from agui_server.core.responders import recorded
from agui_server.core.responders.model import Finish, Model, ModelRequest
from agui_server.core.responders.recorded import Format, Outgoing

Record = Callable[[Outgoing], Awaitable[str]]
"""Stores a request, and gives the id under which it is kept. It never fails."""

_MESSAGE_LENGTH = 1_000
_COUNTS = (
    "input_tokens",
    "output_tokens",
    "reasoning_tokens",
    "cached_input_tokens",
    "cache_write_input_tokens",
)
_KEYS = [(name, TokenUsage.model_fields[name].alias or name) for name in _COUNTS]


class Logged(Model):
    """A model that tells the log of its requests itself, because one answer may take several."""


class CallLog:
    """Put each call in a `with` block, which ends the mark of a request that fails or is cancelled."""

    def __init__(self, record: Record | None = None) -> None:
        self.marks: list[Json] = []
        self.summary: str | None = None
        """The summary that the next request's instructions hold."""
        self.summarises = False
        self.fallback = False
        self._record = record
        self._open: Json | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.fallback = False
        if isinstance(error, CancelledError):
            self.end("cancelled")
        elif error is not None:
            self.failed(error)

    async def asking(self, model: Model, request: ModelRequest) -> None:
        """Call this before `model.stream`."""
        if not isinstance(model, Logged):
            await self.sending(type(model).__name__, "model", request, _as_text)

    async def sending(
        self, model: str, form: Format, request: ModelRequest, write: Callable[[ModelRequest], str]
    ) -> None:
        """`write` gives the JSON text that a request becomes. It is called only if requests are recorded."""
        await self.begin("model", Outgoing(model, form, partial(self._public, request, write)))

    def _public(
        self, request: ModelRequest, write: Callable[[ModelRequest], str], private: Collection[str]
    ) -> str:
        # Not `request.private`, which is true of any summary once the agent has a private tool, used or not.
        if private or replace(request, quotes_private=False).private:
            request = recorded.public(request, self.summary, summarises=self.summarises)
        return write(request)

    async def begin(self, kind: str, outgoing: Outgoing) -> None:
        mark: Json = {"type": kind, "model": outgoing.model}
        if self._record:
            # Before it is sent, so that it is there for a request that hangs, or is under way at a crash.
            mark["prompt"] = await self._record(outgoing)
        if self.summarises:
            mark["summary"] = True
        if self.fallback:
            mark["fallback"] = True
        if self.marks and "error" in (last := self.marks[-1]) and last.get("summary") == mark.get("summary"):
            mark["attempt"] = last.get("attempt", 1) + 1
        mark["at"] = now()
        self.marks.append(mark)
        self._open = mark

    def first_token(self) -> None:
        if (mark := self._open) is not None and "firstTokenMs" not in mark:
            mark["firstTokenMs"] = max(now() - mark["at"], 0)

    def finished(self, finish: Finish) -> None:
        if (mark := self._open) is None:
            return
        self.end(finish.reason)
        if usage := finish.usage:
            self.count(usage)
            if usage.model:
                mark["model"] = clean_text("/".join(filter(None, (usage.provider, usage.model))))[:200]
        if finish.cost is not None:
            mark["cost"] = round(finish.cost, 10)

    def count(self, usage: TokenUsage) -> None:
        """Add tokens to the latest request."""
        mark = self.marks[-1]
        for name, key in _KEYS:
            if (count := getattr(usage, name)) is not None:
                mark[key] = mark.get(key, 0) + count

    def failed(self, error: BaseException) -> None:
        """Only the server's own errors are worded to be shown. Any other may hold a secret."""
        if self._open is not None:
            self._open["error"] = {"code": "internal_error"}
            if isinstance(error, AguiError):
                message = shorten(clean_text(error.message), _MESSAGE_LENGTH)
                self._open["error"] = {"code": clean_text(error.code), "message": message}
            self.end("error")

    def end(self, finish: str) -> None:
        if (mark := self._open) is not None:
            mark["ms"], mark["finish"], self._open = max(now() - mark["at"], 0), finish, None

    def amend(self, **facts: object) -> None:
        """Add to the latest request's mark, if there is one."""
        if self.marks:
            self.marks[-1].update(facts)


current: ContextVar[CallLog | None] = ContextVar("call_log", default=None)
"""The log of the turn that this asyncio task streams."""


def _as_text(request: ModelRequest) -> str:
    return dump_json(recorded.as_json(request))
