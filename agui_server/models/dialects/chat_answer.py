"""Reads chat-completion chunks, in all the shapes in which servers really send them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agui_server.core.base.text import Json
from agui_server.models.answer import Answer, Reason, StreamedCall, damaged
from agui_server.models.exact_json import as_text, is_object
from agui_server.models.failures import Failure
from agui_server.models.think_tags import ChatTemplate, ThinkTags

# Gateways and LiteLLM often pass on the reason in the words of the provider behind them.
_WORDS: dict[Reason, str] = {
    "stop": "stop tool_calls tool_call function_call tool_use end_turn stop_sequence eos eos_token end "
    "complete completed finished normal",
    "length": "length max_tokens max_output_tokens model_length model_context_window_exceeded",
    "filtered": "content_filter content_filtered refusal safety recitation sensitive guardrail_intervened",
}
_REASONS = {word: reason for reason, words in _WORDS.items() for word in words.split()}
_THOUGHTS = ("reasoning_content", "reasoning", "reasoning_text", "thinking")
# Where providers put what they want back with a message, or with a call.
_BLOCKS = ("thinking_blocks", "reasoning_details", "reasoning_items")
_CALL_EXTRAS = ("extra_content", "provider_specific_fields")
# The kinds of block that come in pieces, and the field that grows.
_GROWING = {"thinking": "thinking", "reasoning.text": "text", "reasoning.summary": "summary"}
_COUNTS = {
    "input": ["prompt_tokens"],
    "output": ["completion_tokens"],
    "total": ["total_tokens"],
    "reasoning": ["completion_tokens_details.reasoning_tokens"],
    "cached": ["prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens"],
    "written": ["prompt_tokens_details.cache_write_tokens", "cache_creation_input_tokens"],
}


@dataclass(slots=True, eq=False)
class _Call(StreamedCall):
    slot: int | None = None
    """The provider's `index`."""
    named_again: bool = False


class ChatAnswer(Answer):
    def __init__(self, tool_names: Mapping[str, str], template: ChatTemplate | None) -> None:
        super().__init__(tool_names)
        self._tags = ThinkTags(self.think, self.say, self.retract, template)
        self._thoughts: dict[str, list[str]] = {}
        self._blocks: dict[str, list[Json]] = {}
        self._extras: Json = {}
        self._begun: list[_Call] = []
        self._counts: dict[str, int] = {}

    def read(self, event: Json) -> None:
        if event.get("error") or event.get("object") == "error":
            raise Failure.of_body(event)
        if usage := event.get("usage"):
            self._count(usage)
        if "citations" in event or "search_results" in event:  # Perplexity and xAI.
            self._sources(event)
        if not (choices := event.get("choices")):
            return
        if reason := choices[0].get("finish_reason"):
            if error := choices[0].get("error"):
                raise Failure.of_body(error)
            self.end(reason, _REASONS)
        delta = choices[0].get("delta") or {}
        content = delta.get("content")
        if len(delta) == 1 and type(content) is str:  # Nearly every token.
            self._tags.feed(content)
            return
        self._reason(delta)
        self._content(content or delta.get("refusal") or "")
        for note in delta.get("annotations") or ():
            source = note.get("url_citation") or note
            self.cite(source.get("url"), source.get("title"))
        for piece in delta.get("tool_calls") or ():
            self._call(piece)

    def close(self) -> Reason:
        if self.reason is not None:
            self._tags.close(whole=self.reason == "stop")
            if any(call.pieces and not call.name for call in self._begun):
                raise damaged("arguments came that belong to no call")
        return super().close()

    def counts(self) -> Mapping[str, Any]:
        return self._counts

    def kept(self) -> Json:
        thoughts = {name: "".join(pieces) for name, pieces in self._thoughts.items()}
        # Blocks hold the same words as the plain reasoning, signed.
        return {"message": self._extras | (self._blocks or thoughts), "tagged": "".join(self._tags.written)}

    def _count(self, usage: Json) -> None:
        """Take the token counts. A provider that reports more than once gives running totals."""
        for name, places in _COUNTS.items():
            for place in places:
                outer, _, inner = place.partition(".")
                value = usage.get(outer)
                if inner:
                    value = value.get(inner) if isinstance(value, dict) else None
                if type(value) is int:
                    self._counts[name] = max(value, self._counts.get(name, 0))

    def _sources(self, event: Json) -> None:
        results = [each for each in event.get("search_results") or () if isinstance(each, dict)]
        titles = {result.get("url"): result.get("title") for result in results}
        # The numbers in the text count in `citations`, so its order is kept.
        for source in event.get("citations") or results:
            if isinstance(source, dict):
                self.cite(source.get("url"), source.get("title"))
            else:
                self.cite(source, titles.get(source))

    def _content(self, content: str | list[Any]) -> None:
        if isinstance(content, str):
            self._tags.feed(content)
            return
        for part in content:
            if part.get("type") not in ("thinking", "reasoning"):
                self._content(part.get("text") or "")
                continue
            self._tags.expect_no_reasoning()
            thought = part.get(part["type"]) or part.get("text") or ""
            self.think(thought if isinstance(thought, str) else "".join(p.get("text", "") for p in thought))

    def _reason(self, delta: Json) -> None:
        # Some servers send the same words under two names.
        for name in _THOUGHTS:
            if (thought := delta.get(name)) and isinstance(thought, str):
                self._thoughts.setdefault(name, []).append(thought)
                self._tags.expect_no_reasoning()
                self.think(thought)
                break
        for name in _BLOCKS:
            for block in delta.get(name) or ():
                _add_block(self._blocks.setdefault(name, []), block)
        if fields := delta.get("provider_specific_fields"):
            if signatures := fields.get("thought_signatures"):
                kept = self._extras.setdefault("provider_specific_fields", {"thought_signatures": []})
                kept["thought_signatures"] += signatures
            if isinstance(source := fields.get("citation"), dict):
                self.cite(source.get("url"), source.get("title"))
        if extra := delta.get("extra_content"):
            self._extras["extra_content"] = extra

    def _call(self, piece: Json) -> None:
        self._tags.expect_no_reasoning()
        function = piece.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        if not isinstance(arguments, str):
            arguments = "" if arguments is None else as_text(arguments)
        call = self._continued(piece.get("index"), piece.get("id"), name)
        if call and call.name and (name or call.named_again):
            # The name came again: either the server repeats it in every piece, or the tool is called twice.
            call.named_again = not arguments
            if arguments.lstrip().startswith("{") and is_object(call.arguments):
                name, piece, call = call.name, {**call.issued, **piece}, None
        if call is None:
            self._begun.append(call := _Call(slot=piece.get("index")))
        for key in ("id", *_CALL_EXTRAS):
            if piece.get(key):
                call.issued.setdefault(key, piece[key])
        self.add_arguments(call, arguments)
        if name and not call.name:
            self.open_call(call, name)

    def _continued(self, slot: int | None, id_: str | None, name: str) -> _Call | None:
        """The call that a piece belongs to. Indexes and ids may each be missing, or the same for all."""
        calls = [call for call in self._begun if slot is None or call.slot in (slot, None)]
        same_id = [call for call in calls if id_ and call.issued.get("id") == id_]
        if not calls:
            return None
        call = (same_id or calls)[-1]
        if not name or not call.name:
            return call
        return None if name != call.name or (id_ and not same_id and "id" in call.issued) else call


def _add_block(blocks: list[Json], piece: Json) -> None:
    """Add a piece to a block of reasoning. The block's signature closes it."""
    last = blocks[-1] if blocks else {}
    same = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    if not same or last.get("signature") or piece.get("type") not in _GROWING:
        blocks.append(dict(piece))
        return
    words = _GROWING[piece["type"]]
    joined = (last.get(words) or "") + (piece.get(words) or "")
    last.update({key: value for key, value in piece.items() if value}, **{words: joined})
