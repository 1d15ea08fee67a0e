"""OpenAI's chat completions, which local servers speak too. A name that starts with `gpt-` gets OpenAI's own rules."""

import json
import re
from uuid import uuid4

from tests.support.providers.script import Call, Cite, Error, Interleaved, Refuse, Think
from tests.support.providers.server import MockProvider, require, supported

NAME = r"[a-zA-Z0-9_-]{1,64}"


def _refusal(status, kind, code, message, **headers):
    error = {"message": message, "type": kind, "param": None, "code": code}
    return Refuse(status, headers=headers, body={"error": error})


class OpenAIService(MockProvider):
    """The keys and errors that chat completions and Responses share."""

    path = "/v1"
    wrong_key = _refusal(401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided.")
    out_of_credit = _refusal(
        429, "insufficient_quota", "credit_balance_exhausted", "You have no credits left."
    )
    rate_limited = _refusal(
        429, "requests", "rate_limit_exceeded", "Rate limit reached.", **{"retry-after": "0"}
    )
    overflow = _refusal(
        400, "invalid_request_error", "context_length_exceeded", "Your input exceeds the context window."
    )

    def carries_key(self, headers):
        return headers.get("authorization") == f"Bearer {self.key}"

    def error_body(self, status, message):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}


class OpenAIMock(OpenAIService):
    model = "openai/mock"

    def prompt(self, body):
        return [body.get("tools"), *body["messages"]]

    def check(self, body, path):
        require(path.partition("?")[0].endswith("/v1/chat/completions"), f"No such route: {path}")
        require(body["messages"], "messages is empty")
        require(body.get("tools") != [], "tools is an empty array")
        require("tool_choice" not in body or "tools" in body, "tool_choice needs tools")
        check_functions([tool["function"] for tool in body.get("tools", [])], body.get("model", ""))
        _check_messages(body["messages"])
        _check_settings(body)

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
                yield from step.during
                yield self.chunk(reasoning_content=step.text)
            elif isinstance(step, Cite):
                source = {"url": step.url, "title": step.title, "start_index": 0, "end_index": 1}
                yield self.chunk(annotations=[{"type": "url_citation", "url_citation": source}])
            elif isinstance(step, Call | Interleaved):
                group = step.calls if isinstance(step, Interleaved) else [step]
                yield from in_turns([self._call(call, calls + n) for n, call in enumerate(group)])
                calls += len(group)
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
        head = {"index": index, "id": call.id or f"call_{uuid4().hex[:24]}", "type": "function"}
        if call.signature:
            head["extra_content"] = {"google": {"thought_signature": call.signature}}
            self.issued[call.signature] = call.name
        first, *rest = call.pieces
        yield self.chunk(tool_calls=[{**head, "function": {"name": call.name, "arguments": ""}}])
        yield self.chunk(tool_calls=[{"index": index, "function": {"arguments": first}}])
        yield from call.during
        for piece in rest:
            yield self.chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])


class DeepSeekMock(OpenAIMock):
    model = "deepseek/deepseek-reasoner"

    def check(self, body, path):
        super().check(body, path)
        for message in body["messages"]:
            require(
                "tool_calls" not in message or "reasoning_content" in message, "Missing reasoning_content"
            )


def in_turns(streams):
    """One event of each stream, and again, until all have ended."""
    while streams:
        stream, *streams = streams
        if (event := next(stream, None)) is not None:
            yield event
            streams.append(stream)


def check_functions(functions, model):
    for function in functions:
        schema = function["parameters"]
        require(re.fullmatch(NAME, function["name"]), "Invalid tool name: string does not match pattern.")
        require(schema.get("type") == "object", "Invalid schema for function: it must have type 'object'.")
        if model.startswith("gpt-"):
            require(
                not schema.keys() & {"oneOf", "anyOf", "allOf", "enum", "not"},
                "Invalid schema for function: it must not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.",
            )
            require(not _has_bare_array(schema), "Invalid schema for function: array schema missing items.")


def _has_bare_array(schema):
    if isinstance(schema, dict):
        bare = schema.get("type") == "array" and "items" not in schema
        return bare or _has_bare_array(list(schema.values()))
    return isinstance(schema, list) and any(map(_has_bare_array, schema))


def _check_settings(body):
    found = re.match(r"gpt-(\d+)(?:\.(\d+))?", model := body.get("model", ""))
    version = (int(found[1]), int(found[2] or 0)) if found else (0, 0)
    supported(
        version < (5, 0) or "max_tokens" not in body,
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    )
    effort = body.get("reasoning_effort", "medium" if version >= (5, 6) else "none")
    supported(
        version < (5, 4) or effort == "none" or "tools" not in body,
        f"Function tools with reasoning_effort are not supported for {model} in /v1/chat/completions. "
        "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
    )


def _check_messages(messages):
    unanswered, seen = [], set()
    for message in messages:
        if message["role"] == "tool":
            require(message["tool_call_id"] in unanswered, "A tool message answers no preceding call")
            unanswered.remove(message["tool_call_id"])
        else:
            require(not unanswered, f"These calls have no tool message: {unanswered}")
        require(message.get("content") or message.get("tool_calls"), "A message has no content")
        if message["role"] != "user" and isinstance(message.get("content"), list):
            kinds = {part["type"] for part in message["content"]}
            require(not kinds & {"image_url", "file"}, "Files are only allowed for messages with role 'user'")
        require(message.get("tool_calls") != [], "tool_calls is an empty array")
        for call in message.get("tool_calls") or []:
            require(0 < len(call["id"]) <= 40 and call["id"] not in seen, "Invalid or repeated call id")
            require(re.fullmatch(NAME, call["function"]["name"]), "Invalid function name")
            require(isinstance(json.loads(call["function"]["arguments"]), dict), "Invalid arguments")
            unanswered.append(call["id"])
            seen.add(call["id"])
    require(not unanswered, f"These calls have no tool message: {unanswered}")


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
