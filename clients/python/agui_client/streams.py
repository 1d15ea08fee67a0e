"""Event streams that reconnect after a lost connection, and go on from their last event."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing
from itertools import takewhile
from typing import Any, Literal, Self

from ag_ui import core as agui

from agui_client.errors import ClientError, Refused, RunFailed, Unreachable
from agui_client.shapes import Json
from agui_client.transport import Received, Transport, path

_PASSING = (429, 502, 503, 504)
_STREAM_ERRORS = ("server_restarting", "fell_behind", "unavailable")


class Feed:
    """Every run of a thread, without end. Iterating again goes on where the last loop stopped."""

    def __init__(self, transport: Transport, thread_id: str, cursor: int | None = None) -> None:
        self.thread_id = thread_id
        self.cursor = cursor
        """The id of the last event. Store it to go on from here later."""
        self._transport = transport
        self._reached = False

    def __aiter__(self) -> AsyncGenerator[agui.Event, None]:
        return self._rejoining()

    def _connect(self) -> AsyncGenerator[Received | None, None]:
        where = path("threads", self.thread_id, "events")
        return self._transport.events("GET", where, None, {"after": self.cursor})

    async def _rejoining(self) -> AsyncGenerator[agui.Event, None]:
        cut_at, pause = None, 0.1
        while True:
            cause: ClientError = Unreachable("connection_lost", "The stream was cut.")
            try:
                async with aclosing(self._connect()) as stream:
                    async for received in stream:
                        self._reached = True
                        if received and (ending := _ends_only_the_stream(received)):
                            cause = ending
                            break
                        if received is None or received.id is not None:
                            cut_at, pause = None, 0.1
                        if received:
                            self.cursor = self.cursor if received.id is None else received.id
                            yield received.event
                self._reached = True
            except (Refused, Unreachable) as error:
                self._reached |= error.code == "connection_lost"
                # A first request that is turned away fails at once: waiting would only hide a wrong address.
                if not self._reached or (isinstance(error, Refused) and error.status not in _PASSING):
                    raise
                cause = error
            cut_at = cut_at or time.monotonic()
            if time.monotonic() - cut_at >= self._transport.patience:
                problem = f"The stream could not be rejoined, and its run may go on. {cause.message}"
                raise Unreachable("stream_lost", problem) from cause
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, 3)


class Run(Feed):
    """One run. Iterate it for its events, or await it for its end. The request is sent when you first do either.

    Both raise `RunFailed` after a RUN_ERROR.
    """

    def __init__(self, transport: Transport, thread_id: str, route: str, body: Json) -> None:
        super().__init__(transport, thread_id)
        self.id: str = body["run_id"]
        self._route = route
        self._body = body
        self._end: agui.RunFinishedEvent | agui.RunErrorEvent | None = None
        self._texts: dict[str, list[str]] = {}
        self._known: set[str] = {body["message_id"]} if "message_id" in body else set()
        self._restated = False

    @property
    def text(self) -> str:
        """What the agent has said so far."""
        return "\n\n".join(filter(None, map("".join, self._texts.values())))

    @property
    def outcome(self) -> Literal["success", "interrupt", "cancelled", "error"] | None:
        """None until the run has ended."""
        if isinstance(self._end, agui.RunFinishedEvent):
            return self._end.outcome.type if self._end.outcome else "success"
        return None if self._end is None else "error"

    @property
    def interrupts(self) -> list[agui.Interrupt]:
        return list(getattr(getattr(self._end, "outcome", None), "interrupts", ()))

    @property
    def pending_tool_call_ids(self) -> list[str]:
        """Calls of the tools that the request brought. Give their results to `Client.resume`."""
        return list(getattr(getattr(self._end, "outcome", None), "pending_tool_call_ids", None) or ())

    @property
    def result(self) -> Any:
        """The validated answer of an agent with an `output_schema`, once the run has succeeded."""
        return getattr(self._end, "result", None)

    @property
    def usage(self) -> list[agui.TokenUsage]:
        return list(self._end.usage or ()) if self._end else []

    @property
    def cost(self) -> float | None:
        """US dollars. None if none of its model calls had a known price above 0."""
        return (self._end.metadata or {}).get("cost") if self._end else None

    def __await__(self) -> Generator[Any, None, Self]:
        return self._finish().__await__()

    async def __aiter__(self) -> AsyncGenerator[agui.Event, None]:
        async with aclosing(self._rejoining()) as events:
            while self._end is None:
                event = await anext(events)
                self._note(event)
                yield event
        if isinstance(self._end, agui.RunErrorEvent):
            raise RunFailed(self._end.code or "run_failed", self._end.message)

    async def _finish(self) -> Self:
        async for _ in self:
            pass
        return self

    async def _connect(self) -> AsyncGenerator[Received | None, None]:
        # Reconnect through the thread's feed. Sending the request again would recreate a deleted thread.
        if self.cursor is not None:
            async with aclosing(super()._connect()) as stream:
                async for received in stream:
                    event = received.event if received else None
                    if isinstance(event, agui.RunStartedEvent) and event.run_id != self.id:
                        break
                    yield received
                else:
                    return
        # No event has come yet, or the log has been trimmed. Repeating the request is safe, as it names its run.
        where = path("threads", self.thread_id, self._route)
        async with aclosing(self._transport.events("POST", where, self._body, {})) as stream:
            async for received in stream:
                yield received

    def _note(self, event: agui.Event) -> None:
        match event:
            case agui.RunStartedEvent():
                self._restated = bool((event.metadata or {}).get("snapshot"))
            case agui.TextMessageStartEvent(subagent_run_id=None):
                self._texts[event.message_id] = []
                self._known.add(event.message_id)
            case agui.TextMessageContentEvent() if event.message_id in self._texts:
                self._texts[event.message_id].append(event.delta)
            case agui.ToolCallResultEvent():
                self._known.add(event.message_id)
            case agui.MessagesSnapshotEvent():
                self._restate(event.messages)
            case agui.RunFinishedEvent() | agui.RunErrorEvent():
                self._end = event

    def _restate(self, messages: list[agui.Message]) -> None:
        """Correct `text` from a snapshot, which lacks an answer that a crash cut and has any that were missed."""
        first = next((index for index, message in enumerate(messages) if message.id in self._known), None)
        if first is None:
            self._texts = {}
            return
        turn = takewhile(lambda m: m.role != "user" or m.id in self._known, messages[first:])
        self._texts = {
            message.id: [message.content or ""]
            for message in (turn if self._restated else messages)
            if message.role == "assistant" and (self._restated or message.id in self._texts)
        }


def _ends_only_the_stream(received: Received) -> Unreachable | None:
    """The cause, if this RUN_ERROR ends only the connection. The run then goes on, and can be rejoined."""
    event = received.event
    if received.id is None and isinstance(event, agui.RunErrorEvent) and event.code in _STREAM_ERRORS:
        return Unreachable(event.code, event.message)
    return None
