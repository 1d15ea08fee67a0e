"""Chat-completion chunks, as providers really send them, into neutral deltas."""

import json
import re
from dataclasses import dataclass, field
from typing import Literal

from agui_server.core.base.text import Json, clean, clean_text
from agui_server.core.responders.model import CallArgs, CallStart, Delta, Finish, Reasoning, Text
from agui_server.models.failures import Failure
from agui_server.models.request import is_json_object
from agui_server.models.target import Target
from agui_server.models.usage import add_counts, cost, estimate, token_usage

_REASONS: dict[str, Literal["length", "filtered"]] = {
    "length": "length",
    "max_tokens": "length",
    "model_length": "length",
    "model_context_window_exceeded": "length",
    "content_filter": "filtered",
    "refusal": "filtered",
    "safety": "filtered",
}
_FAILED = re.compile(
    r"error|abort|insufficient_system_resource|malformed|unexpected_tool_call|missing_thought"
)
# Where providers put what they want back with a message, or with a call.
_BLOCKS = ("thinking_blocks", "reasoning_details", "reasoning_items")
_CALL_EXTRAS = ("extra_content", "provider_specific_fields")
# The kinds of block that come in pieces, and the field that grows.
_GROWING = {"thinking": "thinking", "reasoning.text": "text", "reasoning.summary": "summary"}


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


@dataclass(slots=True)
class _Call:
    slot: int | None
    """The provider's `index`."""
    issued: Json = field(default_factory=dict)
    name: str = ""
    index: int | None = None
    """Ours, once the call has been announced."""
    arguments: list[str] = field(default_factory=list)
    characters: _Characters = field(default_factory=_Characters)


class Assembler:
    """Assembles one answer."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._text = _Characters()
        self._reasoning = _Characters()
        self._thoughts: dict[str, list[str]] = {}
        self._blocks: dict[str, list[Json]] = {}
        self._kept: Json = {}
        self._calls: list[_Call] = []
        self._announced: list[_Call] = []
        self._counts: dict[str, int] = {}
        self.reason: str | None = None
        """Why the provider ended the answer. Until it says so, the answer is not whole."""

    def feed(self, chunk: Json) -> list[Delta]:
        if chunk.get("error") or chunk.get("object") == "error":
            raise Failure.of_body(chunk)
        if usage := chunk.get("usage"):
            add_counts(self._counts, usage)
        if not (choices := chunk.get("choices")):
            return []
        if reason := choices[0].get("finish_reason"):
            self.reason = reason.lower()
            if _FAILED.search(self.reason):
                raise Failure.of_body(choices[0].get("error") or f"The answer ended with {reason!r}.")
        deltas: list[Delta] = []
        delta = choices[0].get("delta") or {}
        content = delta.get("content")
        if len(delta) > 1 or not content:
            self._think(delta, deltas)
            content = content or delta.get("refusal")
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        if content and (text := self._text.take(content)):
            deltas.append(Text(text))
        for piece in delta.get("tool_calls") or ():
            self._call(piece, deltas)
        return deltas

    def finish(self, body: Json) -> list[Delta]:
        """`body` is the request, by whose size an answer without usage is priced."""
        if self.reason is None:
            raise Failure(None, "the stream ended early")
        reason = _REASONS.get(self.reason)
        deltas: list[Delta] = []
        if rest := self._reasoning.rest():
            deltas.append(Reasoning(rest))
        if rest := self._text.rest():
            deltas.append(Text(rest))
        for call in self._calls:
            if call.index is None and call.arguments:
                call.name = "unnamed"
                self._announce(call, deltas)
        for index, call in enumerate(self._announced):
            if rest := call.characters.rest():
                deltas.append(CallArgs(index, rest))
            elif reason is None and not "".join(call.arguments).strip():
                deltas.append(CallArgs(index, "{}"))
        usage = token_usage(self._counts, self._target)
        dollars = None
        if prices := self._target.prices:
            parts = [self._text, self._reasoning, *(call.characters for call in self._calls)]
            dollars = cost(usage or estimate(body, sum(part.count for part in parts)), prices)
        return [*deltas, Finish(reason or "stop", usage, dollars, self._replay())]

    def _think(self, delta: Json, deltas: list[Delta]) -> None:
        # Some servers send the same words under both names.
        name = "reasoning_content" if delta.get("reasoning_content") else "reasoning"
        if (thought := delta.get(name)) and isinstance(thought, str):
            self._thoughts.setdefault(name, []).append(thought)
            if text := self._reasoning.take(thought):
                deltas.append(Reasoning(text))
        for name in _BLOCKS:
            for block in delta.get(name) or ():
                _add_block(self._blocks.setdefault(name, []), block)
        if signatures := (delta.get("provider_specific_fields") or {}).get("thought_signatures"):
            kept = self._kept.setdefault("provider_specific_fields", {"thought_signatures": []})
            kept["thought_signatures"] += signatures
        if extra := delta.get("extra_content"):
            self._kept["extra_content"] = extra

    def _call(self, piece: Json, deltas: list[Delta]) -> None:
        function = piece.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        if not isinstance(arguments, str):
            arguments = "" if arguments is None else json.dumps(arguments, ensure_ascii=False)
        call = self._continued(piece.get("index"), piece.get("id"), name, arguments)
        if call is None:
            self._calls.append(call := _Call(piece.get("index")))
        for key in ("id", *_CALL_EXTRAS):
            if piece.get(key):
                call.issued.setdefault(key, piece[key])
        if text := call.characters.take(arguments):
            call.arguments.append(text)
        if call.index is None and name:
            call.name = name
            self._announce(call, deltas)
        elif call.index is not None and text:
            deltas.append(CallArgs(call.index, text))

    def _continued(self, slot: int | None, id_: str | None, name: str, arguments: str) -> _Call | None:
        """The call that a piece belongs to. Indexes and ids may each be missing, or the same for all."""
        calls = [call for call in self._calls if slot is None or call.slot in (slot, None)]
        same_id = [call for call in calls if id_ and call.issued.get("id") == id_]
        if not calls:
            return None
        call = (same_id or calls)[-1]
        if not name or not call.name:
            return call
        if name != call.name or (id_ and not same_id and "id" in call.issued):
            return None
        # The name again: either the server repeats it in every piece, or the tool is called twice.
        opens = arguments.lstrip().startswith("{")
        return None if opens and is_json_object("".join(call.arguments)) else call

    def _announce(self, call: _Call, deltas: list[Delta]) -> None:
        call.index = len(self._announced)
        self._announced.append(call)
        deltas.append(CallStart(call.index, clean_text(call.name)))
        if call.arguments:
            deltas.append(CallArgs(call.index, "".join(call.arguments)))

    def _replay(self) -> Json | None:
        thoughts = {name: "".join(pieces) for name, pieces in self._thoughts.items()}
        # Blocks hold the same words as the plain reasoning, signed.
        message = self._kept | (self._blocks or thoughts)
        calls = [call.issued for call in self._announced]
        if not message and not any(calls):
            return None
        return clean({"issuer": self._target.issuer, "message": message, "calls": calls})


def _add_block(blocks: list[Json], piece: Json) -> None:
    """A block of thought comes in pieces, and its signature closes it."""
    last = blocks[-1] if blocks else {}
    same = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    if not same or last.get("signature") or piece.get("type") not in _GROWING:
        blocks.append(dict(piece))
        return
    words = _GROWING[piece["type"]]
    joined = (last.get(words) or "") + (piece.get(words) or "")
    last.update({key: value for key, value in piece.items() if value}, **{words: joined})
