"""Google's Gemini API."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from agui_server.core.base.text import Json
from agui_server.models import addresses
from agui_server.models.answer import Answer, Reason, StreamedCall, issued_id
from agui_server.models.dialects.base import Dialect, present
from agui_server.models.exact_json import Verbatim, as_text
from agui_server.models.failures import Failure
from agui_server.models.media import File
from agui_server.models.prompt import SIGNED_ID, ModelTurn, Prompt, SentCall, UserTurn
from agui_server.models.settings import THINKING_BUDGETS

_WORDS: dict[Reason, str] = {
    "stop": "stop function_call",  # Google sends only the first, but simulators of its API send both.
    "length": "max_tokens continuation",
    "filtered": "safety recitation language blocklist prohibited_content spii escalation model_armor "
    "pup_limited_disabled image_safety image_prohibited_content image_recitation image_other",
}
_REASONS = {word: reason for reason, words in _WORDS.items() for word in words.split()}
SIGNATURE = "thoughtSignature"
UNSIGNED = b64encode(b"skip_thought_signature_validator").decode()
"""What Google says to send in place of a signature, with a call that Gemini did not write."""


@dataclass(slots=True)
class _Part:
    fields: Json
    pieces: list[str] = field(default_factory=list)
    call: StreamedCall | None = None


class GeminiAnswer(Answer):
    def __init__(self, tool_names: Mapping[str, str]) -> None:
        super().__init__(tool_names)
        self.may_be_silent = bool(tool_names)  # Nothing is sent of a call until it is whole.
        self._parts: list[_Part] = []
        self._plain: list[str] | None = None
        """The pieces of the last part, if that is text with no other field."""
        self._usage: Json = {}

    def read(self, event: Json) -> None:
        self._usage = event.get("usageMetadata") or self._usage
        if not (candidates := event.get("candidates")):
            if "error" in event:
                raise Failure.of_body(event)
            if (event.get("promptFeedback") or {}).get("blockReason"):
                self.reason = "filtered"
            return
        candidate = candidates[0]
        if said := candidate.get("finishReason"):
            self.end(said, _REASONS)
        for part in (candidate.get("content") or {}).get("parts") or ():
            if self._plain is not None and len(part) == 1 and "text" in part:  # Nearly every event.
                self._plain.append(part["text"])
                self.say(part["text"])
            else:
                self._part(part)
        if "groundingMetadata" in candidate or "citationMetadata" in candidate:
            self._sources(candidate)

    def counts(self) -> Mapping[str, Any]:
        said, thought = (self._usage.get(f"{kind}TokenCount") or 0 for kind in ("candidates", "thoughts"))
        return {
            "input": self._usage.get("promptTokenCount"),
            "output": said + thought,
            "cached": self._usage.get("cachedContentTokenCount"),
            "reasoning": thought or None,
        }

    def kept(self) -> Json:
        return {
            "blocks": [
                part.fields | ({"text": "".join(part.pieces)} if part.pieces else {})
                for part in self._parts
                if part.call is None or part.call.index is not None
            ]
        }

    def _part(self, part: Json) -> None:
        if function := part.get("functionCall"):
            call = self.open_call(StreamedCall(issued_id(function.get("id"))), function["name"])
            self.add_arguments(call, as_text(function.get("args") or {}))
            self._parts.append(_Part(part | {"functionCall": {"name": call.name}}, call=call))
            self._plain = None
        elif part.get("text") or part.get(SIGNATURE):
            text = part.get("text", "")
            (self.think if part.get("thought") else self.say)(text)
            fields = {key: part[key] for key in ("thought", SIGNATURE) if part.get(key)}
            # Neighbouring pieces are joined, but a signature must stay on the very part that carried it.
            if SIGNATURE in fields or not self._parts or self._parts[-1].fields != fields:
                self._parts.append(_Part(fields))
            self._parts[-1].pieces.append(text)
            self._plain = None if fields else self._parts[-1].pieces

    def _sources(self, candidate: Json) -> None:
        chunks = (candidate.get("groundingMetadata") or {}).get("groundingChunks") or ()
        quoted = candidate.get("citationMetadata") or {}
        found = [source for chunk in chunks for source in chunk.values() if isinstance(source, dict)]
        for source in (*found, *(quoted.get("citationSources") or quoted.get("citations") or ())):
            self.cite(source.get("uri"), source.get("title"))


class Gemini(Dialect):
    optional: ClassVar[Mapping[str, str]] = {
        "store": r"\bstore\b",
        "temperature": r"\btemperature\b",
        "reasoning_effort": r"thinking.?(level|budget)|\bthinking\b",
        "includeThoughts": r"thinking|include_?thoughts",
        "nested files": r"multimodal function responses?|function_?response\.parts",
    }
    parsed_arguments = re.compile(rb'"functionCall"')

    def new_answer(self, prompt: Prompt) -> Answer:
        return GeminiAnswer(prompt.real_names)

    def url(self) -> str:
        return addresses.gemini_url(self.target)

    def headers(self) -> dict[str, str]:
        return present({"x-goog-api-key": self.target.key})

    def body(self, prompt: Prompt) -> Json:
        facts, without = self.target.facts, prompt.without
        config: Json = {
            "temperature": self.settings.temperature,
            "maxOutputTokens": self.settings.max_tokens,
            "thinkingConfig": present(self._thinking(prompt), without),
        }
        # Before Gemini 3, a request could have tools or a schema, but not both.
        current = bool(facts.get("takes_thinking_level"))
        if prompt.output_schema and facts.get("supports_response_schema") and (current or not prompt.tools):
            config |= {"responseMimeType": "application/json", "responseJsonSchema": prompt.output_schema}
        nested = bool(facts.get("supports_media_in_tool_response")) and "nested files" not in without
        contents: list[Json] = []
        for turn in prompt.turns:
            contents += (
                _user(turn, nested=nested) if isinstance(turn, UserTurn) else [_model(turn, signed=current)]
            )
        system = [{"text": prompt.instructions}] if prompt.instructions else []
        if facts.get("supports_system_messages") is False:
            contents[0]["parts"][:0], system = system, []
        # `parametersJsonSchema` takes JSON Schema, where `parameters` would lose the types of tuples and maps.
        tools = [
            {"name": t.name, "description": t.description, "parametersJsonSchema": t.parameters}
            for t in prompt.tools
        ]
        choice = {"mode": "ANY", "allowedFunctionNames": [prompt.forced]}
        return present(
            {
                "systemInstruction": system and {"parts": system},
                "tools": tools and [{"functionDeclarations": tools}],
                "toolConfig": prompt.forced and {"functionCallingConfig": choice},
                "contents": contents,
                "store": None if "store" in without else False,
                "generationConfig": present(config, without),
            }
        )

    def events_of(self, whole: Any) -> list[Json]:
        events = whole if isinstance(whole, list) else [whole]
        return [
            e for e in events if isinstance(e, dict) and e.keys() & {"candidates", "promptFeedback", "error"}
        ]

    def _thinking(self, prompt: Prompt) -> Json:
        facts = self.target.facts
        effort = None if "reasoning_effort" in prompt.without else self.settings.effort
        if effort is None:
            return {"includeThoughts": facts.get("supports_reasoning") or None}
        if effort == "none":
            return {"thinkingBudget": 0}
        if facts.get("takes_thinking_level"):
            return {"thinkingLevel": effort, "includeThoughts": True}
        return {"thinkingBudget": THINKING_BUDGETS[effort], "includeThoughts": True}


def _user(turn: UserTurn, *, nested: bool) -> list[Json]:
    """`nested` says that a result can hold pictures and PDFs. Other files follow the results."""
    results: list[Json] = []
    said: list[Json] = []
    for result in turn.results:
        inside = [file for file in result.files if nested and not file.kind.startswith("audio/")]
        response = {**_identity(result.call), "response": {"output": result.text}}
        results.append({"functionResponse": response | present({"parts": list(map(_file, inside))})})
        if after := [file for file in result.files if file not in inside]:
            said += [{"text": f"[The tool {result.call.name} returned the following.]"}, *map(_file, after)]
    if turn.text:
        said += [{"text": turn.text}, *map(_file, turn.files)]
    return [{"role": "user", "parts": parts} for parts in (results, said) if parts]


def _file(file: File) -> Json:
    return {"inlineData": {"mimeType": file.kind, "data": file.base64}}


def _identity(call: SentCall) -> Json:
    """The fields that name a call.

    An id goes only with a call that Gemini gave one. LiteLLM's ids are its own, and may hold the signature.
    """
    own = call.issued.keys() == {"id"} and SIGNED_ID not in call.id
    return {"id": call.id, "name": call.name} if own else {"name": call.name}


def _model(turn: ModelTurn, *, signed: bool) -> Json:
    """`signed` says that the model refuses a turn whose first call has no signature."""
    calls, parts = iter(turn.calls), []
    for block in turn.replay.get("blocks") or _parts_from_chat(turn):
        part = {key: value for key, value in block.items() if turn.with_reasoning or key != SIGNATURE}
        if "functionCall" in part:
            call = next(calls)
            if part["functionCall"].get("name", call.name) != call.name:
                # The signature is for the call as Gemini wrote it, with a name that cannot be sent back.
                part.pop(SIGNATURE, None)
            part["functionCall"] = {**_identity(call), "args": Verbatim(call.arguments)}
            if signed and call is turn.calls[0]:
                part.setdefault(SIGNATURE, UNSIGNED)
        if part.get("text") != "" or SIGNATURE in part:
            parts.append(part)
    return {"role": "model", "parts": parts}


def _parts_from_chat(turn: ModelTurn) -> list[Json]:
    """The parts of an answer that came through LiteLLM or from another model."""
    loose = turn.replay.get("message", {}).get("provider_specific_fields", {}).get("thought_signatures")
    parts: list[Json] = [{"text": turn.text} | ({SIGNATURE: loose[-1]} if loose and not turn.calls else {})]
    for call in turn.calls:
        signature = call.issued.get("provider_specific_fields", {}).get("thought_signature")
        parts.append(
            {"functionCall": {}} | present({SIGNATURE: signature or call.id.partition(SIGNED_ID)[2]})
        )
    return parts
