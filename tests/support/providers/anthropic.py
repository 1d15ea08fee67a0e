"""Anthropic's Messages API."""

import re
from itertools import groupby
from uuid import uuid4

from tests.support.providers.cache import tokens
from tests.support.providers.claude import BINDING_BETA, Claude, Thoughts, blocks_of, is_thought, read_as
from tests.support.providers.script import Call, Cite, Error, Interleaved, Refuse, Think, Usage
from tests.support.providers.server import MockProvider, require, supported

ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
}
REASONS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
SPEND_LIMIT = {
    "type": "rate_limit_error",
    "message": "Your organization has reached its monthly spend limit.",
    "details": {"error_code": "enforced_spend_limit_reached"},
}


class AnthropicMock(MockProvider):
    model = "anthropic/claude-sonnet-4-5"
    ping = b'event: ping\ndata: {"type": "ping"}\n\n'
    least_cached = 512
    wrong_key = Refuse(401, "invalid x-api-key")
    out_of_credit = Refuse(429, body={"type": "error", "error": SPEND_LIMIT, "request_id": "req_1"})
    rate_limited = Refuse(429, "This request would exceed your rate limit.", {"retry-after": "0"})
    overflow = Refuse(400, "prompt is too long: 1000512 tokens > 1000000 maximum")

    def carries_key(self, headers):
        return headers.get("x-api-key") == self.key or headers.get("authorization") == f"Bearer {self.key}"

    def prompt(self, body):
        said = [read_as(m["role"], block) for m in body["messages"] for block in blocks_of(m["content"])]
        return [*Thoughts.opening(body), *said]

    def count(self, body):
        """Only a prompt that is marked is cached, and only the whole of such a prompt is found again."""
        prompt, last = self.prompt(body), blocks_of(body["messages"][-1]["content"])[-1]
        if not ("cache_control" in body or "cache_control" in last) or tokens(prompt) < self.least_cached:
            return Usage(tokens(prompt))
        cached = self.cache.read(prompt, whole=True)
        self.cache.write(prompt)
        return Usage(tokens(prompt), cached=cached, written=tokens(prompt) - cached)

    def check(self, body, path):
        require(path.partition("?")[0] == "/v1/messages", f"No such route: {path}")
        version = self.headers[-1].get("anthropic-version")
        require(version in ("2023-06-01", "2026-10-21"), "anthropic-version is required")
        sampling = body.keys() & {"temperature", "top_p", "top_k"}
        require(version == "2023-06-01" or not sampling, f"{sampling}: Extra inputs are not permitted")
        _check_tools(body)
        _check_messages(body)
        Claude(body["model"]).check_settings(body)
        binding = body.get("thinking", {}).get("block_binding")
        has_beta = BINDING_BETA in self.headers[-1].get("anthropic-beta", "")
        require(binding is None or has_beta, "thinking.block_binding: Extra inputs are not permitted")
        if spoilt := Thoughts(self.issued, body).spoilt:
            supported(
                (binding or {}).get("prefix_mismatch_behavior") == "drop_block",
                f"{spoilt[0]}: Invalid `signature` in `thinking` block. The block is bound to a different "
                "conversation. Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` "
                'to "drop_block".',
            )

    def dropped(self, body):
        """The places of the thinking blocks in this request that the model is not shown."""
        return Thoughts(self.issued, {**body, "model": self.behind or body["model"]}).spoilt

    def error_body(self, status, message):
        error = {"type": ERRORS.get(status, "overloaded_error"), "message": message}
        return {"type": "error", "error": error, "request_id": "req_1"}

    def events(self, steps, reason, usage, body):
        steps = [each for s in steps for each in (s.calls if isinstance(s, Interleaved) else [s])]
        counts = {"input_tokens": usage.input - usage.cached - usage.written, "output_tokens": 1}
        counts |= {"cache_read_input_tokens": usage.cached, "cache_creation_input_tokens": usage.written}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        message |= {"content": [], "stop_reason": None, "stop_sequence": None, "usage": counts}
        yield {"type": "message_start", "message": message}
        yield self.ping
        answer = _Answer(self, {**body, "model": self.behind or body["model"]})
        for step in steps:
            if isinstance(step, Error):
                yield self.error_body(529, step.message)
                return
            yield from answer.write(step)
        yield from answer.end_text()
        calls = any(isinstance(step, Call) for step in steps)
        stop = REASONS.get(reason, reason) or ("tool_use" if calls else "end_turn")
        output = {"output_tokens": usage.output}
        if usage.reasoning:
            output["output_tokens_details"] = {"thinking_tokens": usage.reasoning}
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": stop, "stop_sequence": None},
            "usage": output,
        }
        yield {"type": "message_stop"}


class _Answer:
    """The content blocks of one answer, as events."""

    def __init__(self, provider, body):
        self.thoughts = Thoughts(provider.issued, body)
        self.index, self.text = 0, None
        asked = body.get("thinking", {}).get("display") == "summarized"
        self.shows_thinking = asked or not (provider.lifelike and Claude(body["model"]).hides_thinking)

    def write(self, step):
        if isinstance(step, str):
            if self.text is None:
                self.text = ""
                yield self._start(type="text", text="")
            self.text += step
            yield self._delta(type="text_delta", text=step)
        elif isinstance(step, Cite):
            source = {"type": "web_search_result_location", "url": step.url, "title": step.title}
            source |= {"cited_text": self.text, "encrypted_index": "aW5kZXg="}
            yield self._delta(type="citations_delta", citation=source)
        elif isinstance(step, Think | Call):
            yield from self.end_text()
            yield from self._think(step) if isinstance(step, Think) else self._call(step)
        else:
            yield step

    def end_text(self):
        if self.text is not None:
            yield self._stop({"type": "text", "text": self.text})
            self.text = None

    def _think(self, think):
        signature = think.signature or uuid4().hex
        if think.redacted:
            yield self._start(type="redacted_thinking", data=signature)
            yield self._stop({"type": "redacted_thinking", "data": signature})
            return
        text = think.text if self.shows_thinking else ""
        yield self._start(type="thinking", thinking="", signature="")
        yield from think.during
        for piece in filter(None, (text[:3], text[3:])):
            yield self._delta(type="thinking_delta", thinking=piece)
        yield self._delta(type="signature_delta", signature=signature)
        yield self._stop({"type": "thinking", "thinking": text, "signature": signature})

    def _call(self, call):
        block = {"type": "tool_use", "id": call.id or f"toolu_{uuid4().hex[:24]}", "name": call.name}
        first, *rest = [""] if call.text == "{}" else call.pieces
        yield self._start(**block, input={}, caller={"type": "direct"})
        yield self._delta(type="input_json_delta", partial_json="")
        yield self._delta(type="input_json_delta", partial_json=first)
        yield from call.during
        for piece in rest:
            yield self._delta(type="input_json_delta", partial_json=piece)
        yield self._stop({**block, "input": call.text})

    def _start(self, **block):
        return {"type": "content_block_start", "index": self.index, "content_block": block}

    def _delta(self, **delta):
        return {"type": "content_block_delta", "index": self.index, "delta": delta}

    def _stop(self, block):
        self.thoughts.wrote(block)
        self.index += 1
        return {"type": "content_block_stop", "index": self.index - 1}


def _check_tools(body):
    names = [tool["name"] for tool in body.get("tools", [])]
    require(len(set(names)) == len(names), "tools: Tool names must be unique.")
    for tool in body.get("tools", []):
        require(
            re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", tool["name"]), "tools.name: String should match pattern"
        )
        require(tool["input_schema"].get("type") == "object", "input_schema.type: Input should be 'object'")
        require(
            not tool["input_schema"].keys() & {"oneOf", "allOf", "anyOf"},
            "input_schema does not support oneOf, allOf, or anyOf at the top level",
        )
    choice = body.get("tool_choice")
    require(not choice or names, "tool_choice may only be specified while providing tools")
    require(not choice or choice["type"] != "tool" or choice["name"] in names, "tool_choice: Tool not found")


def _check_messages(body):
    require(
        all(message["content"] for message in body["messages"]), "All messages must have non-empty content"
    )
    require(body["messages"][0]["role"] == "user", "The first message must use the user role")
    require(
        body["messages"][-1]["role"] != "assistant",
        "This model does not support assistant message prefill. The conversation must end with a user message.",
    )
    unanswered, seen = [], set()
    # The service joins neighbouring messages of one role.
    for role, messages in groupby(body["messages"], lambda message: message["role"]):
        blocks = [block for message in messages for block in blocks_of(message["content"])]
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        leading = [block.get("tool_use_id") for block in blocks[: len(results)]]
        require(results == leading, "tool_result blocks must come first")
        require(sorted(results) == sorted(unanswered), "Each tool_use needs its tool_result next")
        require(role == "assistant" or not any(map(is_thought, blocks)), "Only the assistant thinks")
        require(not is_thought(blocks[-1]), "The final block in an assistant message cannot be `thinking`.")
        unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
        for block in blocks:
            _check_block(block, body, seen)


def _check_block(block, body, seen):
    match block["type"]:
        case "text":
            require(block["text"].strip(), "Text content blocks must contain non-whitespace text")
        case "tool_use":
            require(body.get("tools"), "Requests with tool_use blocks must define tools")
            require(re.fullmatch(r"[a-zA-Z0-9_-]+", block["id"]), "Invalid tool_use id")
            require(block["id"] not in seen, "tool_use ids must be unique")
            require(isinstance(block["input"], dict), "input must be an object")
            seen.add(block["id"])
        case "tool_result" if isinstance(block.get("content"), list):
            for inner in block["content"]:
                _check_block(inner, body, seen)
        case "thinking":
            require(set(block) == {"type", "thinking", "signature"}, "Extra inputs are not permitted")
        case "redacted_thinking":
            require(set(block) == {"type", "data"}, "Extra inputs are not permitted")
        case "image":
            require(block["source"]["media_type"] in IMAGES, "Unsupported image type")
        case "document" if block["source"]["type"] == "base64":
            require(block["source"]["media_type"] == "application/pdf", "Unsupported document type")
