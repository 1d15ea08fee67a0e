"""Anthropic's Messages API."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from agui_server.core.base.text import Json
from agui_server.models import addresses
from agui_server.models.answer import Answer, Reason, StreamedCall, damaged, issued_id
from agui_server.models.dialects.base import Dialect, present
from agui_server.models.exact_json import Verbatim, as_text, decode, is_object
from agui_server.models.failures import Failure
from agui_server.models.media import File
from agui_server.models.prompt import ModelTurn, Prompt, Result, UserTurn
from agui_server.models.schemas import with_plain_keys
from agui_server.models.settings import SMALLEST_BUDGET, THINKING_BUDGETS

_REASONS: dict[str, Reason] = {
    "end_turn": "stop",
    "tool_use": "stop",
    "stop_sequence": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "filtered",
}
_THINKING = ("thinking", "redacted_thinking")
_CACHED = {"type": "ephemeral"}


@dataclass(slots=True)
class _Block:
    fields: Json
    pieces: list[str] = field(default_factory=list)
    call: StreamedCall | None = None


class AnthropicAnswer(Answer):
    def __init__(self, tool_names: Mapping[str, str]) -> None:
        super().__init__(tool_names)
        self._blocks: dict[int, _Block] = {}
        self._open: dict[int, _Block] = {}
        self._usage: dict[str, int] = {}

    def read(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "content_block_delta":
            self._grow(self._open[event["index"]], event["delta"])
        elif kind == "content_block_start":
            self._start(event["index"], event["content_block"])
        elif kind == "content_block_stop":
            self._stop(self._open.pop(event["index"]))
        elif kind == "message_start":
            self._count(event["message"].get("usage"))
        elif kind == "message_delta":
            self._count(event.get("usage"))
            if said := event["delta"].get("stop_reason"):
                self._end(said)
        elif kind == "error" or "error" in event:
            raise Failure.of_body(event)

    def counts(self) -> Mapping[str, Any]:
        cached, written = (self._usage.get(f"cache_{how}_input_tokens", 0) for how in ("read", "creation"))
        return {
            "input": self._usage.get("input_tokens", 0) + cached + written or None,
            "output": self._usage.get("output_tokens"),
            "cached": cached or None,
            "written": written or None,
            "reasoning": self._usage.get("thinking_tokens"),
        }

    def kept(self) -> Json:
        blocks = []
        for index, block in self._blocks.items():
            kind, text = block.fields["type"], "".join(block.pieces)
            if block.call:
                blocks += [block.fields] if block.call.index is not None else []
            elif kind == "text" or (kind == "thinking" and index not in self._open):
                blocks.append(block.fields | {kind: text})
            elif index not in self._open:
                blocks.append(block.fields | ({"input": decode(text)} if is_object(text) else {}))
        return {"blocks": blocks}

    def _start(self, index: int, fields: Json) -> None:
        if index != len(self._blocks):
            raise damaged("a block is missing, or began twice")
        block = _Block({key: value for key, value in fields.items() if value is not None})
        self._blocks[index] = self._open[index] = block
        self.working = True
        if (kind := fields["type"]) == "tool_use":
            block.call = self.open_call(StreamedCall(issued_id(fields.get("id"))), fields["name"])
        elif kind in ("text", "thinking"):
            self._grow(block, {"type": f"{kind}_delta", kind: fields.get(kind) or ""})
            for source in fields.get("citations") or ():
                self.cite(source.get("url") or source.get("source"), source.get("title"))

    def _grow(self, block: _Block, delta: Json) -> None:
        kind = delta["type"]
        if block.call:
            self.add_arguments(block.call, delta["partial_json"])
        elif kind == "text_delta":
            block.pieces.append(delta["text"])
            self.say(delta["text"])
        elif kind == "thinking_delta":
            block.pieces.append(delta["thinking"])
            self.think(delta["thinking"])
        elif kind == "signature_delta":
            block.fields["signature"] = block.fields.get("signature", "") + delta["signature"]
        elif kind == "citations_delta":
            source = delta["citation"]
            block.fields.setdefault("citations", []).append(source)
            self.cite(source.get("url") or source.get("source"), source.get("title"))
        elif kind == "input_json_delta":  # A tool that the provider runs itself.
            block.pieces.append(delta["partial_json"])

    def _stop(self, block: _Block) -> None:
        self.working = bool(self._open)
        # Some gateways give a call's arguments whole, at the start of its block.
        if block.call and (whole := block.fields.pop("input", None)) and not block.call.pieces:
            self.add_arguments(block.call, as_text(whole))

    def _end(self, said: str) -> None:
        if _REASONS.get(said) == "stop" and any(block.call for block in self._open.values()):
            raise damaged("a call was never finished")
        if said == "tool_use" and not self.calls:
            raise damaged("a call is missing")
        self.end(said, _REASONS)

    def _count(self, usage: Json | None) -> None:
        counts = {**usage, **(usage.get("output_tokens_details") or {})} if usage else {}
        self._usage |= {name: count for name, count in counts.items() if type(count) is int and count}


class Anthropic(Dialect):
    optional: ClassVar[Mapping[str, str]] = {
        "cache_control": r"\bcache_control\b",
        "eager_input_streaming": r"\beager_input_streaming\b",
        "temperature": r"\btemperature\b",
        "tool_choice": r"\btool_choice\b",
        "display": r"\bdisplay\b",
        "budget_tokens": r"thinking\.type\.enabled|\bbudget_tokens\b",
        "reasoning_effort": r"\b(effort|thinking)\b",
        "thinking": r"\bthinking\b",
    }
    parsed_arguments = re.compile(rb'"input"\s*:\s*\{')

    def new_answer(self, prompt: Prompt) -> Answer:
        return AnthropicAnswer(prompt.real_names)

    def url(self) -> str:
        return addresses.anthropic_url(self.target)

    def headers(self) -> dict[str, str]:
        headers, key = {"anthropic-version": "2023-06-01"}, self.target.key or ""
        if key.startswith("sk-ant-oat"):
            return headers | {"Authorization": f"Bearer {key}", "anthropic-beta": "oauth-2025-04-20"}
        if self.target.key_env == "ANTHROPIC_AUTH_TOKEN":
            return headers | {"Authorization": f"Bearer {key}"}
        return headers | present({"x-api-key": key})

    def body(self, prompt: Prompt) -> Json:
        facts, without = self.target.facts, prompt.without
        max_tokens = self.settings.max_tokens or facts.get("max_output_tokens", 8192)
        thinking, effort = self._thinking(prompt, max_tokens)
        output: Json = present({"effort": effort})
        if prompt.output_schema and facts.get("supports_native_structured_output"):
            output["format"] = {"type": "json_schema", "schema": prompt.output_schema}
        # Without this, each argument is held back until it is whole, and a long one looks like a stall.
        eager = present({"eager_input_streaming": True}, without)
        # The mark on the instructions lets threads share them. The one on the request moves with its end.
        cached = present({"cache_control": _CACHED}, without)
        fields = {
            "model": self.target.name,
            "stream": True,
            "max_tokens": max_tokens,
            "system": prompt.instructions and [{"type": "text", "text": prompt.instructions, **cached}],
            "tools": [
                {
                    "name": t.name,
                    "description": t.description,
                    "input_schema": with_plain_keys(t.parameters),
                    **eager,
                }
                for t in prompt.tools
            ],
            "tool_choice": prompt.forced and {"type": "tool", "name": prompt.forced},
            "messages": [
                _user(turn) if isinstance(turn, UserTurn) else _assistant(turn) for turn in prompt.turns
            ],
            "temperature": self.settings.temperature,
            "thinking": present(thinking, without),
            "output_config": output,
        }
        return present(fields, without) | cached

    def events_of(self, whole: Any) -> list[Json]:
        if not (isinstance(whole, dict) and whole.get("type") == "message"):
            return []
        events: list[Json] = []
        for index, block in enumerate(whole["content"]):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events.append({"type": "content_block_stop", "index": index})
        return [*events, {"type": "message_delta", "delta": whole, "usage": whole.get("usage")}]

    def _thinking(self, prompt: Prompt, max_tokens: int) -> tuple[Json, str | None]:
        """The `thinking` field, and the effort that goes beside it."""
        facts = self.target.facts
        effort = None if "reasoning_effort" in prompt.without else self.settings.effort
        by_default = facts.get("thinking_on_by_default") or facts.get("thinking_always_on")
        # Unless a summary is asked for, thinking and the remarks between calls arrive empty.
        adaptive = {"type": "adaptive", "display": "summarized"}
        if effort is None:
            return adaptive if by_default else {}, None
        if effort == "none":
            least = "between_tools" if facts.get("thinking_always_on") else "disabled"
            return {"type": least} if by_default else {}, None
        if facts.get("supports_adaptive_thinking") or "budget_tokens" in prompt.without:
            return adaptive, effort.replace("minimal", "low")
        # Thinking counts towards `max_tokens`, so it leaves half of them to the answer.
        budget = max(min(THINKING_BUDGETS[effort], max_tokens // 2), SMALLEST_BUDGET)
        return {"type": "enabled", "budget_tokens": budget}, None


def _user(turn: UserTurn) -> Json:
    said = [{"type": "text", "text": turn.text}, *map(_file, turn.files)] if turn.text else []
    return {"role": "user", "content": [*map(_result, turn.results), *said]}


def _result(result: Result) -> Json:
    content = (
        [{"type": "text", "text": result.text}, *map(_file, result.files)] if result.files else result.text
    )
    return {"type": "tool_result", "tool_use_id": result.call.id, "content": content}


def _file(file: File) -> Json:
    source = {"type": "base64", "media_type": file.kind, "data": file.base64}
    return {"type": "image" if file.is_image else "document", "source": source}


def _assistant(turn: ModelTurn) -> Json:
    calls, content = iter(turn.calls), []
    for block in turn.replay.get("blocks") or _blocks_from_chat(turn):
        if block["type"] == "tool_use":
            call = next(calls)
            content.append(block | {"id": call.id, "name": call.name, "input": Verbatim(call.arguments)})
        elif block["type"] in _THINKING:
            content += [block] if turn.with_reasoning else []
        elif block["type"] != "text" or block["text"].strip():
            content.append(block)
    # An answer that was cut short may end in thinking, which a message may not.
    while content and content[-1]["type"] in _THINKING:
        content.pop()
    return {"role": "assistant", "content": content or [{"type": "text", "text": turn.text}]}


def _blocks_from_chat(turn: ModelTurn) -> list[Json]:
    """The blocks of an answer that came through LiteLLM or from another model."""
    thoughts = [
        {key: block[key] for key in ("type", "thinking", "signature", "data") if key in block}
        for block in turn.replay.get("message", {}).get("thinking_blocks", ())
        if block.get("signature") or block.get("data")
    ]
    return [*thoughts, {"type": "text", "text": turn.text}, *({"type": "tool_use"} for _ in turn.calls)]
