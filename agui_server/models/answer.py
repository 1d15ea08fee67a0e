"""One answer as it arrives: what reading it has in common in every dialect."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from agui_server.core.base.text import Json, clean_text
from agui_server.core.responders.model import (
    CallArgs,
    CallStart,
    Citation,
    Delta,
    Reasoning,
    Retraction,
    Text,
)
from agui_server.models.exact_json import same_value
from agui_server.models.failures import Failure

Reason = Literal["stop", "length", "filtered"]


class _Characters:
    """Cleans a text that comes in pieces, holding back half a surrogate pair until the rest arrives."""

    def __init__(self) -> None:
        self._held = ""
        self.count = 0

    def take(self, piece: str) -> str:
        self.count += len(piece)
        if not self._held and piece.isprintable():  # No NUL and no surrogate: nearly every token.
            return piece
        piece, self._held = self._held + piece, ""
        if "\ud800" <= piece[-1:] <= "\udbff":
            piece, self._held = piece[:-1], piece[-1]
        return clean_text(piece)

    def rest(self) -> str:
        return clean_text(self._held)


@dataclass(slots=True, eq=False)
class StreamedCall:
    issued: Json = field(default_factory=dict)
    """What the provider wants back with the call, such as its `id`."""
    name: str = ""
    index: int | None = None
    """Its number in the deltas. None while it is held back, and for good if it only repeats another."""
    pieces: list[str] = field(default_factory=list)
    characters: _Characters = field(default_factory=_Characters)

    @property
    def arguments(self) -> str:
        return "".join(self.pieces)


class Answer:
    """A dialect's subclass reads events, and reports what they hold through the methods here."""

    def __init__(self, tool_names: Mapping[str, str]) -> None:
        """`tool_names` gives the real name for each name that the provider was told."""
        self.deltas: list[Delta] = []
        """Those that have yet to be passed on."""
        self.reason: Reason | None = None
        """Why the provider ended the answer. Until it says so, the answer is not whole."""
        self.working = False
        """The provider has begun a part of the answer, so even an event without content is a sign of life."""
        self.may_be_silent = False
        """The provider may be writing something of which it sends no sign, so silence need not be a stall."""
        self.calls: list[StreamedCall] = []
        """Those that have been passed on."""
        self._tool_names = tool_names
        self._text, self._reasoning = _Characters(), _Characters()
        self._by_id: dict[str, list[StreamedCall]] = {}
        self._held_calls: list[StreamedCall] = []
        self._cited: set[str] = set()
        self._held_citations: list[Citation] = []

    def read(self, event: Json) -> None:
        """Take in one event, or raise `Failure`."""
        raise NotImplementedError

    def counts(self) -> Mapping[str, Any]:
        """The provider's token counts, under the names that `token_usage` takes."""
        raise NotImplementedError

    def kept(self) -> Json:
        """What the provider wants back with this answer, apart from what its calls hold."""
        raise NotImplementedError

    @property
    def length(self) -> int:
        return self._text.count + self._reasoning.count + sum(call.characters.count for call in self.calls)

    def say(self, piece: str) -> None:
        if text := self._text.take(piece):
            self.deltas.append(Text(text))
            if self._held_citations:
                self.deltas += self._held_citations
                self._held_citations.clear()

    def think(self, piece: str) -> None:
        if text := self._reasoning.take(piece):
            self.deltas.append(Reasoning(text))

    def retract(self) -> None:
        """Take back all the text so far."""
        self._text = _Characters()
        self.deltas.append(Retraction())

    def cite(self, url: object, title: object = None) -> None:
        """Name a source, once. One that comes before any text waits for the text."""
        if isinstance(url, str) and url not in self._cited and url.startswith(("https://", "http://")):
            self._cited.add(url)
            named = clean_text(title) if title and isinstance(title, str) else None
            (self.deltas if self._text.count else self._held_citations).append(
                Citation(clean_text(url), named)
            )

    def open_call(self, call: StreamedCall, name: str) -> StreamedCall:
        """A call with the id of an earlier one may be a repeat. It is held back until that can be told."""
        call.name = name or "unnamed"
        # Later calls wait behind a held one, so that all keep their order.
        if self._held_calls or call.issued.get("id") in self._by_id:
            self._held_calls.append(call)
        else:
            self._announce(call)
        return call

    def add_arguments(self, call: StreamedCall, piece: str) -> None:
        if text := call.characters.take(piece):
            call.pieces.append(text)
            if call.index is not None:
                self.deltas.append(CallArgs(call.index, text))

    def end(self, said: str, reasons: Mapping[str, Reason]) -> None:
        """Take the provider's finish reason. One that is not known to mean an answer is a failure."""
        if said.lower() not in reasons:
            raise Failure(500, f"The answer ended with {said!r}.")
        self.reason = reasons[said.lower()]

    def close(self) -> Reason:
        """Pass on all that was held back, once the stream has ended."""
        if self.reason is None:
            raise Failure(None, "the stream ended early")
        if rest := self._reasoning.rest():
            self.deltas.append(Reasoning(rest))
        if rest := self._text.rest():
            self.deltas.append(Text(rest))
        for call in self._held_calls:
            earlier = self._by_id.get(call.issued.get("id", ""), ())
            if not any(e.name == call.name and same_value(e.arguments, call.arguments) for e in earlier):
                self._announce(call)
        for index, call in enumerate(self.calls):
            if rest := call.characters.rest():
                self.deltas.append(CallArgs(index, rest))
            elif self.reason == "stop" and not call.arguments.strip():
                self.deltas.append(CallArgs(index, "{}"))
        return self.reason

    def _announce(self, call: StreamedCall) -> None:
        call.index = len(self.calls)
        self.calls.append(call)
        if call.issued.get("id"):
            self._by_id.setdefault(call.issued["id"], []).append(call)
        self.deltas.append(CallStart(call.index, self._tool_names.get(call.name) or clean_text(call.name)))
        if call.pieces:
            self.deltas.append(CallArgs(call.index, call.arguments))


def issued_id(value: object) -> Json:
    return {"id": value} if value and isinstance(value, str) else {}


def damaged(what: str) -> Failure:
    return Failure(502, f"The answer's stream was damaged: {what}.")
