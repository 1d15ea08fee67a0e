"""Turns a model's deltas into events, and commits them in batches before anyone sees them."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ag_ui import core as agui

from agui_server.core.base.errors import ModelError
from agui_server.core.base.events import Encoded, OpenParts, encode, encode_delta
from agui_server.core.base.ids import new_id
from agui_server.core.base.text import Json, clean_text, parse_json
from agui_server.core.calls.fields import fields_of
from agui_server.core.responders import model
from agui_server.runtime.base.lease import Fenced, Lease
from agui_server.runtime.content.state_prediction import Forecast
from agui_server.runtime.responders.pacer import Pacer

ANSWER_LENGTH = 4_000_000
DESCRIBED_LENGTH = 4_000
"""Longer arguments are not sent a second time as fields."""
CITATIONS = 200
_WEB_ADDRESS = re.compile(r"https?://\S{1,4000}", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Part:
    """Text, reasoning, or one call's arguments."""

    kind: str
    id: str
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    sent: int = 0

    @property
    def text(self) -> str:
        return "".join(self.pieces)


class Emitter:
    """Emits the events of one answer. `end` closes every open message and call, however the answer ended."""

    def __init__(self, lease: Lease, pacer: Pacer, *, follows: bool = False) -> None:
        """`follows` says that an earlier answer of the same turn came before this one."""
        self._lease = lease
        self._pacer = pacer
        self.text = Part("TEXT_MESSAGE", new_id("msg"))
        self.reasoning = Part("REASONING_MESSAGE", new_id("rsn"))
        self.calls: list[Part] = []
        self.reasoned_first = False
        self.metadata: Json = {}
        """For the text message: its `citations`, and why it is `incomplete`."""
        self.cited_late = False
        """A citation came after the text had ended, so clients learn of it only from a snapshot."""
        self.retracted: list[str] = []
        """The ids of text messages that will not be stored. Clients hold them until the next snapshot."""
        self.forecast = Forecast(() if lease.thread.root else lease.served.agent.predict_state)
        self._must_begin = lease.run.via == "agui" and (follows or lease.run.turns > 0)
        """Even an answer without text has to begin with a text message.

        Within a run, assistant-ui starts a new message for nothing else. It would add this answer's calls to the last
        answer, and after the next snapshot show them twice and find none of their approvals.
        """
        self._described: dict[str, Json] = {}
        """The metadata of the calls that have any, by id."""
        self._open = OpenParts()
        self._current: Part | None = None
        self._unsent: list[agui.BaseEvent | Encoded] = []
        self._length = 0
        self._first_flush: asyncio.Handle | None = None
        self.ticked = False
        """The answer is past its first token and has lasted until a tick, so its next text can wait for another."""
        self._writing: asyncio.Future[bool] | None = None

    def add(
        self,
        delta: model.Text
        | model.Reasoning
        | model.Retraction
        | model.CallStart
        | model.CallArgs
        | model.Citation,
    ) -> None:
        if isinstance(delta, model.Citation):
            self._cite(delta)
            return
        if isinstance(delta, model.Retraction):
            self._retract()
        elif isinstance(delta, model.CallStart):
            self.calls.append(Part("TOOL_CALL", new_id("call"), clean_text(delta.name)))
            self._turn_to(self.calls[-1])
        elif delta.text:
            if isinstance(delta, model.Text):
                part = self.text
            else:
                part = self.reasoning if isinstance(delta, model.Reasoning) else self.calls[delta.index]
            if part is not self._current:
                self._turn_to(part)
            part.pieces.append(clean_text(delta.text))
            self._length += len(delta.text)
            if self._length > ANSWER_LENGTH:
                raise ModelError(f"The answer ran past {ANSWER_LENGTH} characters.", code="answer_too_long")
        if self._writing is not None and self._writing.done():
            if not self._writing.result():
                raise Fenced
            self._writing = None
        if self._first_flush is None:
            # This runs as soon as the model makes us wait, and so takes all that came with the first token.
            self._first_flush = asyncio.get_running_loop().call_soon(self._flush)
        else:
            self._pacer.add(self._tick)

    def finished(self) -> None:
        """The model has ended its answer. One that came all at once needs no commit but the one that stores it."""
        if self._first_flush is not None:
            self._first_flush.cancel()
            self._pacer.add(self._tick)

    def _tick(self) -> None:
        self.ticked = True
        self._flush()

    def _flush(self) -> None:
        # One write at a time: a later one must never land after an earlier one has failed.
        if self._writing is not None and not self._writing.done():
            self._pacer.add(self._tick)
        elif (self._writing is None or _landed(self._writing)) and (encoded := self._take()):
            rt = self._lease.rt
            self._writing = asyncio.ensure_future(rt.dispatcher.append(rt.db, self._lease.ticket, encoded))

    async def end(self) -> list[Encoded]:
        """Close what is open, and return the last events. They belong in the transaction that stores the answer."""
        self._join()
        self._described = {part.id: {"fields": each} for part in self.calls if (each := self._fields(part))}
        for event in self._open.end(metadata=dict(self.metadata) or None):
            if isinstance(event, agui.ToolCallEndEvent):
                event.metadata = self._described.get(event.tool_call_id)
            self._unsent.append(event)
        last = self._take()
        if self._writing is not None and not await self._writing:
            raise Fenced
        return last

    def _fields(self, call: Part) -> list[Json]:
        """A call's arguments with its tool's titles and formats, which no client could work out for itself."""
        tool = self._lease.served.tools.get(call.name)
        if tool and tool.styled and len(text := call.text) <= DESCRIBED_LENGTH:
            with suppress(ValueError):
                if isinstance(args := parse_json(text), dict):
                    return fields_of(args, tool.parameters, {})
        return []

    @property
    def text_is_open(self) -> bool:
        return (self.text.kind, self.text.id) in self._open

    def message(self, arguments: Mapping[str, str]) -> Json:
        """The answer as an AG-UI message. `arguments` replaces the streamed text of some calls, by id."""
        calls = [
            {
                "id": part.id,
                "type": "function",
                "function": {"name": part.name, "arguments": arguments.get(part.id, part.text)},
            }
            | (
                {"metadata": described}
                if (described := self._described.get(part.id)) and part.id not in arguments
                else {}
            )
            for part in self.calls
        ]
        text = {"content": self.text.text} if self.text.pieces or self._must_begin else {}
        optional = {"toolCalls": calls, "metadata": self.text.pieces and self.metadata}
        return {"id": self.text.id, "role": "assistant"} | text | {k: v for k, v in optional.items() if v}

    def _retract(self) -> None:
        """End the text message, and leave any further text to a new one."""
        if self.text.pieces and not self.calls:
            self._join()
            self._unsent += self._open.end("TEXT_MESSAGE")
            self.retracted.append(self.text.id)
            self.text = Part("TEXT_MESSAGE", new_id("msg"))

    def _cite(self, citation: model.Citation) -> None:
        """Front ends make links of these, so only a web address is kept."""
        known, url = self.metadata.get("citations", []), clean_text(citation.url)
        if (
            _WEB_ADDRESS.fullmatch(url)
            and len(known) < CITATIONS
            and all(each["url"] != url for each in known)
        ):
            title = {"title": clean_text(citation.title[:500])} if citation.title else {}
            self.metadata["citations"] = [*known, {"url": url, **title}]
            self.cited_late |= bool(self.text.pieces) and not self.text_is_open

    def _turn_to(self, part: Part) -> None:
        self._join()
        self._current = part
        if (part.kind, part.id) in self._open:
            return
        self._unsent += self._open.end(
            "REASONING_MESSAGE", "REASONING", "TEXT_MESSAGE", metadata=dict(self.metadata) or None
        )
        if part is self.text:
            self._unsent.append(agui.TextMessageStartEvent(message_id=part.id, role="assistant"))
        elif part is self.reasoning:
            self.reasoned_first |= not (self.text.pieces or self.calls)
            self._open.begin("REASONING", part.id)
            self._unsent.append(agui.ReasoningStartEvent(message_id=part.id))
            self._unsent.append(agui.ReasoningMessageStartEvent(message_id=part.id, role="reasoning"))
        else:
            if self._must_begin and not self.text.pieces and part is self.calls[0]:
                self._unsent.append(agui.TextMessageStartEvent(message_id=self.text.id, role="assistant"))
                self._unsent.append(agui.TextMessageEndEvent(message_id=self.text.id))
            self._unsent += self.forecast.announce(part.id, part.name)
            self._unsent.append(
                agui.ToolCallStartEvent(
                    tool_call_id=part.id, tool_call_name=part.name, parent_message_id=self.text.id
                )
            )
        self._open.begin(part.kind, part.id)

    def _join(self) -> None:
        """Make one event of the current part's new pieces."""
        part = self._current
        if part is None or part.sent == len(part.pieces):
            return
        delta, part.sent = "".join(part.pieces[part.sent :]), len(part.pieces)
        self._unsent.append(encode_delta(part.kind, part.id, delta))
        if part.kind == "TOOL_CALL":
            self._unsent += self.forecast.deltas(part.id, part.name, part.pieces)

    def _take(self) -> list[Encoded]:
        self._join()
        unsent, self._unsent = self._unsent, []
        return [event if isinstance(event, Encoded) else encode(event) for event in unsent]


def _landed(write: asyncio.Future[bool]) -> bool:
    return not write.cancelled() and write.exception() is None and write.result()
