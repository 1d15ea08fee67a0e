"""OpenAI's Responses API, at OpenAI, at Azure, and at the servers that have taken it up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from agui_server.core.base.text import Json, clean_text
from agui_server.models import addresses
from agui_server.models.answer import Answer, Reason, StreamedCall, damaged, issued_id
from agui_server.models.dialects.base import Dialect, present
from agui_server.models.exact_json import same_value
from agui_server.models.failures import Failure
from agui_server.models.media import File
from agui_server.models.prompt import ModelTurn, Prompt, UserTurn

_REASONS: dict[str, Reason] = {
    "completed": "stop",
    "max_output_tokens": "length",
    "content_filter": "filtered",
}
_TEXT = ("response.output_text.delta", "response.refusal.delta")
_THOUGHT = ("response.reasoning_summary_text.delta", "response.reasoning_text.delta")
_ENDS = ("response.completed", "response.incomplete", "response.failed")


@dataclass(slots=True)
class _Item:
    fields: Json
    pieces: list[str] = field(default_factory=list)
    call: StreamedCall | None = None
    done: bool = False


class ResponsesAnswer(Answer):
    def __init__(self, tool_names: Mapping[str, str]) -> None:
        super().__init__(tool_names)
        self._items: dict[int, _Item] = {}
        self._by_item_id: dict[str, _Item] = {}
        """For llama.cpp, whose events give no position."""
        self._usage: Json = {}

    def read(self, event: Json) -> None:
        kind = event.get("type")
        if kind in _TEXT:
            self._growing(event).pieces.append(event["delta"])
            self.say(event["delta"])
        elif kind in _THOUGHT:
            self._growing(event).pieces.append(event["delta"])
            self.think(event["delta"])
        elif kind == "response.function_call_arguments.delta":
            if (item := self._growing(event)).call is None or item.done:
                raise damaged("arguments came outside their call")
            self.add_arguments(item.call, event["delta"])
        elif kind == "response.reasoning_summary_part.added" and event.get("summary_index"):
            self.think("\n\n")
        elif kind == "response.output_text.annotation.added":
            self.cite(event["annotation"].get("url"), event["annotation"].get("title"))
        elif kind == "response.output_item.added":
            self._item(event.get("output_index"), event["item"])
            self.working, self.may_be_silent = True, event["item"]["type"] == "reasoning"
        elif kind == "response.output_item.done":
            self._complete(self._item(event.get("output_index"), event["item"]), event["item"])
            self.working = self.may_be_silent = False
        elif kind in _ENDS:
            self._end(kind.removeprefix("response."), event["response"])
        elif kind == "error" or event.get("error"):
            raise Failure.of_body(event)

    def counts(self) -> Mapping[str, Any]:
        asked, said = (self._usage.get(f"{side}_tokens_details") or {} for side in ("input", "output"))
        return {
            "input": self._usage.get("input_tokens"),
            "output": self._usage.get("output_tokens"),
            "cached": asked.get("cached_tokens") or None,
            "written": asked.get("cache_write_tokens") or None,
            "reasoning": said.get("reasoning_tokens") or None,
        }

    def kept(self) -> Json:
        blocks = []
        for item in self._items.values():
            if item.call and item.call.index is not None:
                blocks.append({key: value for key, value in item.fields.items() if key != "arguments"})
            elif item.done and not item.call:
                blocks.append(item.fields)
            elif item.fields["type"] == "message":
                blocks.append(_plain_message("".join(item.pieces), item.fields))
        return {"blocks": blocks}

    def _growing(self, event: Json) -> _Item:
        """The item that a delta belongs to."""
        return (
            self._items[event["output_index"]]
            if "output_index" in event
            else self._by_item_id[event["item_id"]]
        )

    def _item(self, index: int | None, fields: Json) -> _Item:
        """The item at this position, which is begun if it is new."""
        ids = [fields[key] for key in ("id", "call_id") if fields.get(key)]
        if index is None:
            if known := [self._by_item_id[each] for each in ids if each in self._by_item_id]:
                return known[0]
            index = len(self._items)
            self._by_item_id |= dict.fromkeys(ids, self._begin(index, fields))
        return self._items.get(index) or self._begin(index, fields)

    def _begin(self, index: int, fields: Json) -> _Item:
        item = self._items[index] = _Item(fields)
        if fields["type"] == "function_call":
            item.call = self.open_call(StreamedCall(issued_id(fields.get("call_id"))), fields["name"])
        return item

    def _complete(self, item: _Item, fields: Json) -> None:
        """Take an item's final form, and pass on whatever of it did not come in pieces."""
        if any(fields.get(key) != item.fields.get(key) for key in ("type", "name")):
            raise damaged("an item ended as another than it began")
        if item.done:
            return
        item.fields, item.done = {key: value for key, value in fields.items() if value is not None}, True
        if item.call:
            streamed, whole = item.call.arguments, clean_text(fields["arguments"])
            if whole.startswith(streamed):
                self.add_arguments(item.call, whole[len(streamed) :])
            elif not same_value(streamed, whole):
                raise damaged("a call's arguments differ from their pieces")
        elif fields["type"] == "message":
            streamed, whole = "".join(item.pieces), _text(fields)
            self.say(whole[len(streamed) :] if whole.startswith(streamed) else "")
            for part in fields.get("content") or ():
                for note in part.get("annotations") or ():
                    self.cite(note.get("url"), note.get("title"))
        elif fields["type"] == "reasoning" and not item.pieces:
            self.think(
                "\n\n".join(part["text"] for part in fields.get("summary") or fields.get("content") or ())
            )

    def _end(self, status: str, response: Json) -> None:
        if status == "failed" or response.get("error"):
            raise Failure.of_body(response.get("error") or "The response failed.")
        self._usage = response.get("usage") or {}
        if status == "incomplete" or response.get("status") == "incomplete":
            status = (response.get("incomplete_details") or {}).get("reason") or "incomplete"
        output = response.get("output") or ()
        # Some servers list fewer items here than they streamed, and then the positions mean nothing.
        if not self._by_item_id and len(output) > max(self._items, default=-1):
            for index, fields in enumerate(output):
                self._complete(self._item(index, fields), fields)
        if status == "completed" and any(item.call and not item.done for item in self._items.values()):
            raise damaged("a call was never finished")
        self.end(status, _REASONS)


class Responses(Dialect):
    optional: ClassVar[Mapping[str, str]] = {
        "prompt_cache_key": r"\bprompt_cache_key\b",
        "temperature": r"\btemperature\b",
        "tool_choice": r"\btool_choice\b",
        "include": r"\binclude\b|encrypted content is not supported",
        "summary": r"\bsummar(y|ies)\b",
        "reasoning_effort": r"\beffort\b|\breasoning\b",
        "reasoning": r"\breasoning\b",
    }

    def new_answer(self, prompt: Prompt) -> Answer:
        return ResponsesAnswer(prompt.real_names)

    def url(self) -> str:
        return addresses.openai_url(self.target, "responses")

    def headers(self) -> dict[str, str]:
        return addresses.openai_headers(self.target)

    def body(self, prompt: Prompt) -> Json:
        facts, without = self.target.facts, prompt.without
        effort = None if "reasoning_effort" in without else self.settings.effort
        reasons = effort != "none" and (
            effort or facts.get("supports_reasoning", "litellm_provider" not in facts)
        )
        items: list[Json] = []
        for turn in prompt.turns:
            items += _user(turn) if isinstance(turn, UserTurn) else _assistant(turn)
        fields = {
            "model": self.target.name,
            "stream": True,
            "store": False,
            "instructions": prompt.instructions,
            # In strict mode, which is the default, every parameter would be required.
            "tools": [
                {"type": "function", "name": t.name, "description": t.description}
                | {"parameters": t.parameters, "strict": False}
                for t in prompt.tools
            ],
            "tool_choice": prompt.forced and {"type": "function", "name": prompt.forced},
            "input": items,
            "temperature": self.settings.temperature,
            "max_output_tokens": self.settings.max_tokens,
            "reasoning": present({"effort": effort, "summary": "auto" if reasons else None}, without),
            "include": ["reasoning.encrypted_content"] if reasons else None,
            "prompt_cache_key": prompt.cache_key,
        }
        if prompt.output_schema and facts.get("supports_response_schema"):
            schema = {"name": "answer", "strict": True, "schema": prompt.output_schema}
            fields["text"] = {"format": {"type": "json_schema", **schema}}
        return present(fields, without)

    def events_of(self, whole: Any) -> list[Json]:
        is_answer = isinstance(whole, dict) and whole.get("object") == "response"
        return [{"type": f"response.{whole.get('status')}", "response": whole}] if is_answer else []


def _user(turn: UserTurn) -> list[Json]:
    items: list[Json] = [
        {
            "type": "function_call_output",
            "call_id": result.call.id,
            "output": _parts(result.text, list(result.files)) if result.files else result.text,
        }
        for result in turn.results
    ]
    if turn.text:
        items.append({"type": "message", "role": "user", "content": _parts(turn.text, turn.files)})
    return items


def _parts(text: str, files: list[File]) -> list[Json]:
    return [{"type": "input_text", "text": text}] + [
        {"type": "input_image", "image_url": file.uri, "detail": "auto"}
        if file.is_image
        else {"type": "input_file", "filename": f"{file.name}.pdf", "file_data": file.uri}
        for file in files
    ]


def _assistant(turn: ModelTurn) -> list[Json]:
    blocks = turn.replay.get("blocks") or _items_from_chat(turn)
    # The provider has stored nothing, so reasoning can go back only with its content. An item that has an id
    # is refused without the reasoning that came before it.
    thoughts = [block for block in blocks if block["type"] == "reasoning"]
    whole = turn.with_reasoning and all(
        each.get("encrypted_content") or each.get("content") for each in thoughts
    )
    calls, items = iter(turn.calls), []
    for block in blocks:
        if block["type"] == "function_call":
            call = next(calls)
            kept = block if whole else {"type": "function_call"}
            items.append(kept | {"call_id": call.id, "name": call.name, "arguments": call.arguments})
        elif whole:
            items.append(block)
        elif block["type"] == "message":
            items.append(_plain_message(_text(block), block))
    # An answer that was cut short may end in reasoning, which is refused with nothing after it.
    while items and items[-1]["type"] == "reasoning":
        items.pop()
    return items


def _items_from_chat(turn: ModelTurn) -> list[Json]:
    """The items of an answer that came through LiteLLM, by chat completions, or from another model."""
    thoughts = [
        {"type": "reasoning", "id": item["id"], "summary": item.get("summary") or []}
        | {"encrypted_content": item["encrypted_content"]}
        for item in turn.replay.get("message", {}).get("reasoning_items", ())
        if item.get("id") and item.get("encrypted_content")
    ]
    said = [_plain_message(turn.text, {})] if turn.text else []
    return [*thoughts, *said, *({"type": "function_call"} for _ in turn.calls)]


def _plain_message(text: str, item: Json) -> Json:
    return {"type": "message", "role": "assistant", "content": text} | present({"phase": item.get("phase")})


def _text(message: Json) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or part.get("refusal") or "" for part in content)
