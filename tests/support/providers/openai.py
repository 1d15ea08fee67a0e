"""OpenAI's chat completions, which local servers speak too."""

import json
import re
from uuid import uuid4

from tests.support.providers.script import Call, Error, Think
from tests.support.providers.server import MockProvider, require

NAME = r"[a-zA-Z0-9_-]{1,64}"


class OpenAIMock(MockProvider):
    model = "openai/mock"
    path = "/v1"

    def check(self, body, path):
        require(path.partition("?")[0].endswith("/v1/chat/completions"), f"No such route: {path}")
        require(body["messages"], "messages is empty")
        require(body.get("tools") != [], "tools is an empty array")
        require("tool_choice" not in body or "tools" in body, "tool_choice needs tools")
        for tool in body.get("tools", []):
            require(re.fullmatch(NAME, tool["function"]["name"]), "Invalid tool name")
            require(tool["function"]["parameters"]["type"] == "object", "parameters must be an object")
        unanswered, seen = [], set()
        for message in body["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in unanswered, "A tool message answers no preceding call")
                unanswered.remove(message["tool_call_id"])
            else:
                require(not unanswered, f"These calls have no tool message: {unanswered}")
            require(message.get("content") or message.get("tool_calls"), "A message has no content")
            require(message.get("tool_calls") != [], "tool_calls is an empty array")
            for call in message.get("tool_calls") or []:
                require(0 < len(call["id"]) <= 40 and call["id"] not in seen, "Invalid or repeated call id")
                require(re.fullmatch(NAME, call["function"]["name"]), "Invalid function name")
                require(isinstance(json.loads(call["function"]["arguments"]), dict), "Invalid arguments")
                unanswered.append(call["id"])
                seen.add(call["id"])
        require(not unanswered, f"These calls have no tool message: {unanswered}")

    def error_body(self, status, message):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}

    @staticmethod
    def chunk(finish_reason=None, **delta):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion.chunk",
            "created": 1,
            "model": "mock",
            "choices": [choice],
        }

    def events(self, steps, reason, usage, body):
        yield self.chunk(role="assistant", content="")
        calls = 0
        for step in steps:
            if isinstance(step, str):
                yield self.chunk(content=step)
            elif isinstance(step, Think):
                yield self.chunk(reasoning_content=step.text)
            elif isinstance(step, Call):
                yield from self._call(step, calls)
                calls += 1
            elif isinstance(step, Error):
                yield self.error_body(500, step.message)
                return
            else:
                yield step
        yield self.chunk(reason or ("tool_calls" if calls else "stop"))
        if usage.input is not None and body.get("stream_options", {}).get("include_usage"):
            yield {**self.chunk(), "choices": [], "usage": _counts(usage)}
        yield b"data: [DONE]\n\n"

    def _call(self, call, index):
        text = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
        head = {"index": index, "id": call.id or f"call_{uuid4().hex[:24]}", "type": "function"}
        if call.signature:
            head["extra_content"] = {"google": {"thought_signature": call.signature}}
        yield self.chunk(tool_calls=[{**head, "function": {"name": call.name, "arguments": ""}}])
        for piece in (text[: len(text) // 2], text[len(text) // 2 :]):
            yield self.chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])


class DeepSeekMock(OpenAIMock):
    model = "deepseek/deepseek-reasoner"

    def check(self, body, path):
        super().check(body, path)
        for message in body["messages"]:
            require(
                "tool_calls" not in message or "reasoning_content" in message, "Missing reasoning_content"
            )


def _counts(usage):
    counts = {
        "prompt_tokens": usage.input,
        "completion_tokens": usage.output,
        "total_tokens": usage.input + usage.output,
    }
    if usage.cached:
        counts["prompt_tokens_details"] = {"cached_tokens": usage.cached}
    if usage.reasoning:
        counts["completion_tokens_details"] = {"reasoning_tokens": usage.reasoning}
    return counts
