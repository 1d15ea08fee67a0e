"""What differs between Claude models: the settings that each takes, and what its thinking is bound to."""

import json
import re
from contextlib import suppress
from hashlib import sha256

from tests.support.providers.server import require, supported

BINDING_BETA = "thinking-binding-controls-2026-08-01"


class Claude:
    def __init__(self, model):
        """A name without a version is taken for a model that has the oldest rules."""
        found = re.match(r"claude-([a-z]+)-(\d)(?:-(\d)\b)?", model)
        self.family, self.version = (found[1], (int(found[2]), int(found[3] or 0))) if found else ("", (4, 5))
        self.binds_thinking = self.version >= {"fable": (5, 1), "mythos": (5, 2)}.get(self.family, (5, 5))
        self.hides_thinking = self.version >= (4, 7)

    def check_settings(self, body):
        thinking = body.get("thinking", {})
        kind, most = thinking.get("type"), 128_000 if self.version >= (4, 6) else 64_000
        require(body["max_tokens"] > 0, "max_tokens: Input should be greater than or equal to 1")
        supported(
            body["max_tokens"] <= most, f"max_tokens: {body['max_tokens']} > {most}, which is the maximum"
        )
        always_thinks = self.binds_thinking and self.family != "haiku"
        refused = {
            "enabled": self.version >= (4, 7),
            "adaptive": self.version < (4, 6),
            "disabled": always_thinks,
        }
        supported(not refused.get(kind), f'"thinking.type.{kind}" is not supported for this model.')
        has_effort = self.version >= (4, 6) or self.family == "opus"
        effort = body.get("output_config", {}).get("effort")
        supported(has_effort or not effort, "This model does not support the effort parameter.")
        for name in body.keys() & {"temperature", "top_p", "top_k"}:
            supported(self.version < (4, 7), f"`{name}` is deprecated for this model.")
        forced = body.get("tool_choice", {}).get("type") in ("any", "tool")
        supported(
            not (forced and always_thinks),
            'tool_choice: type "tool" and "any" are not supported for this model.',
        )
        if kind in ("enabled", "adaptive"):
            supported(
                body.get("temperature", 1) == 1,
                "`temperature` may only be set to 1 when thinking is enabled.",
            )
        if kind == "enabled":
            budget = thinking["budget_tokens"]
            require(budget >= 1024, "thinking.budget_tokens: Input should be greater than or equal to 1024")
            require(
                body["max_tokens"] > budget, "`max_tokens` must be greater than `thinking.budget_tokens`."
            )
            supported(not forced, "Thinking may not be enabled when tool_choice forces tool use.")


class Thoughts:
    """Reads a request's thinking blocks against what was issued, and then signs those of the answer.

    A block is valid if everything but thinking is unchanged before it, and it follows the block that it followed
    then, or none. So thinking may be left out from the start of a history, but not from its middle.
    """

    def __init__(self, issued, body):
        self._issued, self._before, self._last = issued, sha256(), None
        self.spoilt = []
        self._read(self.opening(body))
        binds = Claude(body["model"]).binds_thinking
        for number, message in enumerate(body["messages"]):
            for index, block in enumerate(blocks_of(message["content"])):
                if not is_thought(block):
                    self._read(read_as(message["role"], block))
                    continue
                place = f"messages.{number}.content.{index}"
                signed, before, last = issued.get(_signature(block), (None, None, None))
                require(signed == block, f"{place}: Invalid `signature` in `thinking` block")
                if not binds or (before == self._before.digest() and self._last in (None, last)):
                    self._last = _signature(block)
                else:
                    self.spoilt.append(place)

    @staticmethod
    def opening(body):
        tools = [_unmarked(tool) for tool in body.get("tools", [])]
        return [tools, [block["text"] for block in blocks_of(body.get("system", []))]]

    def wrote(self, block):
        if is_thought(block):
            self._issued[_signature(block)] = block, self._before.digest(), self._last
            self._last = _signature(block)
        elif block["type"] != "text" or block["text"].strip():
            self._read(read_as("assistant", block))

    def _read(self, part):
        self._before.update(json.dumps(part, sort_keys=True).encode())


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def is_thought(block):
    return block["type"] in ("thinking", "redacted_thinking")


def read_as(role, block):
    """A block as the model reads it, which is without the fields that only the service uses."""
    block = {name: value for name, value in _unmarked(block).items() if name not in ("citations", "caller")}
    if isinstance(block.get("input"), str):
        with suppress(ValueError):
            block["input"] = json.loads(block["input"])
    return [role, block]


def _unmarked(part):
    return {name: value for name, value in part.items() if name != "cache_control"}


def _signature(block):
    return block.get("signature") or block.get("data")
