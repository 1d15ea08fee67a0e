"""Anthropic's Messages API."""

import json
import re
from uuid import uuid4

from tests.support.providers.script import Call, Error, Think
from tests.support.providers.server import MockProvider, require

ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
}
REASONS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")


class AnthropicMock(MockProvider):
    model = "anthropic/claude-sonnet-4-5"

    def play(self, script):
        super().play(script)
        self._signed = {}

    def check(self, body, path):
        require(path.partition("?")[0] == "/v1/messages", f"No such route: {path}")
        require(body["max_tokens"] > 0, "max_tokens is required")
        roles = [message["role"] for message in body["messages"]]
        require(roles[0] == "user", "The first message must use the user role")
        require(roles[-1] == "user", "The conversation must end with a user message")
        for tool in body.get("tools", []):
            require(tool["input_schema"]["type"] == "object", "input_schema must be an object")
        unanswered, seen = [], set()
        for message in body["messages"]:
            blocks = message["content"]
            blocks = [{"type": "text", "text": blocks}] if isinstance(blocks, str) else blocks
            require(blocks, "All messages must have non-empty content")
            results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
            leading = [block.get("tool_use_id") for block in blocks[: len(results)]]
            require(results == leading, "tool_result blocks must come first")
            require(sorted(results) == sorted(unanswered), "Each tool_use needs its tool_result next")
            unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
            for block in blocks:
                self._check_block(block, body, seen)

    def _check_block(self, block, body, seen):
        match block["type"]:
            case "text":
                require(block["text"].strip(), "Text content blocks must contain non-whitespace text")
            case "tool_use":
                require(body.get("tools"), "Requests with tool_use blocks must define tools")
                require(re.fullmatch(r"[a-zA-Z0-9_-]+", block["id"]), "Invalid tool_use id")
                require(block["id"] not in seen, "tool_use ids must be unique")
                require(isinstance(block["input"], dict), "input must be an object")
                seen.add(block["id"])
            case "thinking":
                require(set(block) == {"type", "thinking", "signature"}, "Extra inputs are not permitted")
                require(self._signed.get(block["signature"]) == block["thinking"], "Invalid signature")
            case "redacted_thinking":
                require(set(block) == {"type", "data"}, "Extra inputs are not permitted")
            case "image":
                require(block["source"]["media_type"] in IMAGES, "Unsupported image type")
            case "document":
                require(block["source"]["media_type"] == "application/pdf", "Unsupported document type")

    def error_body(self, status, message):
        return {
            "type": "error",
            "error": {"type": ERRORS.get(status, "overloaded_error"), "message": message},
        }

    def events(self, steps, reason, usage, body):
        counts = {"input_tokens": usage.input - usage.cached, "output_tokens": 1}
        counts |= {"cache_read_input_tokens": usage.cached, "cache_creation_input_tokens": 0}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        yield {"type": "message_start", "message": {**message, "content": [], "usage": counts}}
        yield {"type": "ping"}
        index, in_text = 0, False
        for step in steps:
            if in_text and isinstance(step, Think | Call):
                yield {"type": "content_block_stop", "index": index}
                index, in_text = index + 1, False
            if isinstance(step, str):
                if not in_text:
                    yield _start(index, type="text", text="")
                yield _delta(index, type="text_delta", text=step)
                in_text = True
            elif isinstance(step, Think | Call):
                yield from self._think(step, index) if isinstance(step, Think) else _call(step, index)
                yield {"type": "content_block_stop", "index": index}
                index += 1
            elif isinstance(step, Error):
                yield self.error_body(529, step.message)
                return
            else:
                yield step
        if in_text:
            yield {"type": "content_block_stop", "index": index}
        calls = any(isinstance(step, Call) for step in steps)
        stop = {"stop_reason": REASONS.get(reason, reason) or ("tool_use" if calls else "end_turn")}
        yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": usage.output}}
        yield {"type": "message_stop"}

    def _think(self, think, index):
        if think.redacted:
            yield _start(index, type="redacted_thinking", data=think.signature)
            return
        signature = think.signature or uuid4().hex
        self._signed[signature] = think.text
        yield _start(index, type="thinking", thinking="", signature="")
        for piece in filter(None, (think.text[:3], think.text[3:])):
            yield _delta(index, type="thinking_delta", thinking=piece)
        yield _delta(index, type="signature_delta", signature=signature)


def _start(index, **block):
    return {"type": "content_block_start", "index": index, "content_block": block}


def _delta(index, **delta):
    return {"type": "content_block_delta", "index": index, "delta": delta}


def _call(call, index):
    text = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
    text = "" if text == "{}" else text
    yield _start(index, type="tool_use", id=call.id or f"toolu_{uuid4().hex[:24]}", name=call.name, input={})
    for piece in ("", text[: len(text) // 2], text[len(text) // 2 :]):
        yield _delta(index, type="input_json_delta", partial_json=piece)
