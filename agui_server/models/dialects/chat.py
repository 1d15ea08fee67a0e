"""OpenAI's chat completions, which local servers, gateways and LiteLLM speak too."""

from collections.abc import Mapping
from typing import Any, ClassVar

from agui_server.core.base.text import Json
from agui_server.models import addresses
from agui_server.models.dialects.base import Dialect, present
from agui_server.models.dialects.chat_answer import ChatAnswer
from agui_server.models.media import AUDIO_FORMATS, File
from agui_server.models.prompt import NO_MESSAGE, ModelTurn, Prompt, UserTurn
from agui_server.models.settings import Settings
from agui_server.models.target import Target
from agui_server.models.think_tags import ChatTemplate


class Chat(Dialect):
    optional: ClassVar[Mapping[str, str]] = {
        "stream_options": r"\bstream_options\b",
        "prompt_cache_key": r"\bprompt_cache_key\b",
        "cache_control": r"\bcache_control\b",
        "store": r"\bstore\b",
        "temperature": r"\btemperature\b",
        "max_tokens": r"\bmax_tokens\b",
        "tool_choice": r"\btool_choice\b",
        "reasoning_effort": r"\breasoning_effort\b",
        "reasoning_content": r"\breasoning_content\b",
        "reasoning": r"\breasoning\b",
        "tools": r"support parameters: \[[^]]*'tools'",  # LiteLLM, for a model that cannot call tools.
    }

    def __init__(self, target: Target, settings: Settings) -> None:
        super().__init__(target, settings)
        # A provider keeps the reasoning of its own, listed models apart from their text.
        hosted = target.at_own_address and "litellm_provider" in target.facts
        self._template = None if hosted else ChatTemplate()

    def new_answer(self, prompt: Prompt) -> ChatAnswer:
        return ChatAnswer(prompt.real_names, self._template)

    def url(self) -> str:
        return addresses.openai_url(self.target, "chat/completions")

    def headers(self) -> dict[str, str]:
        return addresses.openai_headers(self.target)

    def body(self, prompt: Prompt) -> Json:
        target, settings = self.target, self.settings
        messages: list[Json] = (
            [{"role": "system", "content": prompt.instructions}] if prompt.instructions else []
        )
        for turn in prompt.turns:
            messages += self._user(turn) if isinstance(turn, UserTurn) else [self._assistant(turn, prompt)]
        at_openai = target.provider == "openai" and target.at_own_address
        renamed = "max_tokens" in prompt.without or (at_openai and target.direct)
        # LiteLLM may turn the request into one for the Responses API, which by default stores it and makes
        # every parameter of a tool required. For new accounts, OpenAI stores chat completions too.
        may_be_responses = not target.direct and target.provider in ("openai", "azure")
        strict = {"strict": False} if may_be_responses else {}
        tools = [
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters, **strict}
            for tool in prompt.tools
        ]
        fields: Json = {
            "model": target.name,
            "stream": True,
            "stream_options": {"include_usage": True},
            "messages": messages,
            "tools": [{"type": "function", "function": tool} for tool in tools],
            "tool_choice": prompt.forced and {"type": "function", "function": {"name": prompt.forced}},
            "temperature": settings.temperature,
            "reasoning_effort": settings.effort,
            "max_completion_tokens" if renamed else "max_tokens": settings.max_tokens,
            "prompt_cache_key": prompt.cache_key if at_openai else None,
            "store": False if at_openai or may_be_responses else None,
        }
        if target.provider == "gemini" and "store" not in prompt.without:
            fields["extra_body"] = {"store": False}  # LiteLLM passes this on as it is.
        if target.direct and "claude" in target.name.lower():
            # Claude caches only when it is asked to, also behind a gateway.
            fields["cache_control"] = {"type": "ephemeral"}
        # A local server enforces a schema with a grammar, under which the model can no longer call tools.
        if prompt.output_schema and at_openai and target.facts.get("supports_response_schema"):
            schema = {"name": "answer", "strict": True, "schema": prompt.output_schema}
            fields["response_format"] = {"type": "json_schema", "json_schema": schema}
        return present(fields, prompt.without)

    def events_of(self, whole: Any) -> list[Json]:
        match whole:
            case {"choices": [{"message": dict() as message} as choice, *_]}:
                calls = [{**call, "index": at} for at, call in enumerate(message.get("tool_calls") or ())]
                return [{**whole, "choices": [{**choice, "delta": {**message, "tool_calls": calls}}]}]
        return []

    def _user(self, turn: UserTurn) -> list[Json]:
        messages: list[Json] = [
            {"role": "tool", "content": result.text, "tool_call_id": result.call.id}
            for result in turn.results
        ]
        # A tool's message can hold only text, so its files follow in the user's.
        parts: list[Json] = []
        for result in turn.results:
            if result.files:
                label = f"[The tool {result.call.name} returned the following, in call {result.call.id}.]"
                parts += [{"type": "text", "text": label}, *map(_file, result.files)]
        if turn.text:
            parts += [{"type": "text", "text": turn.text}, *map(_file, turn.files)]
        if parts and messages and self.target.is_mistral:
            messages.append({"role": "assistant", "content": NO_MESSAGE})
        if parts:
            messages.append({"role": "user", "content": parts if len(parts) > 1 else turn.text})
        return messages

    def _assistant(self, turn: ModelTurn, prompt: Prompt) -> Json:
        replay = turn.replay if turn.with_reasoning else {}
        fields: Json = {
            name: kept for name, kept in replay.get("message", {}).items() if name not in prompt.without
        }
        if turn.calls:
            fields["tool_calls"] = [
                {
                    **call.issued,
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": call.arguments},
                }
                for call in turn.calls
            ]
            if "deepseek" in self.target.label.lower() and "reasoning_content" not in prompt.without:
                # DeepSeek wants the field on every turn with calls, also those that another model wrote.
                fields.setdefault("reasoning_content", "")
        return {"role": "assistant", "content": replay.get("tagged", "") + turn.text or None, **fields}


def _file(file: File) -> Json:
    if file.is_image:
        return {"type": "image_url", "image_url": {"url": file.uri}}
    if file.kind in AUDIO_FORMATS:
        return {
            "type": "input_audio",
            "input_audio": {"data": file.base64, "format": AUDIO_FORMATS[file.kind]},
        }
    return {"type": "file", "file": {"filename": f"{file.name}.pdf", "file_data": file.uri}}
