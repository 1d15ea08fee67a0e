"""Providers' token counts in AG-UI's accounting, and what they cost."""

import re
from collections.abc import Mapping

from ag_ui.core import TokenUsage

from agui_server.core.base.text import Json, dump_json
from agui_server.core.responders.memory import CHARACTERS_A_TOKEN
from agui_server.models.target import Target

_PLACES = {
    "input": ["prompt_tokens"],
    "output": ["completion_tokens"],
    "total": ["total_tokens"],
    "reasoning": ["completion_tokens_details.reasoning_tokens"],
    "cached": ["prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens"],
    "written": ["prompt_tokens_details.cache_write_tokens", "cache_creation_input_tokens"],
}


def add_counts(counts: dict[str, int], usage: Json) -> None:
    """Take in one report. A provider that reports more than once gives running totals."""
    for name, places in _PLACES.items():
        for place in places:
            outer, _, inner = place.partition(".")
            value = usage.get(outer)
            if inner:
                value = value.get(inner) if isinstance(value, dict) else None
            if type(value) is int and 0 <= value < 2**52:
                counts[name] = max(value, counts.get(name, 0))


def token_usage(counts: Mapping[str, int], target: Target) -> TokenUsage | None:
    if not (counts.get("input") or counts.get("output")):
        return None
    input_tokens, output_tokens, total = counts.get("input"), counts.get("output"), None
    if input_tokens is not None and output_tokens is not None:
        # xAI and Gemini count reasoning in the total, but not in the completion.
        total = max(input_tokens + output_tokens, counts.get("total", 0))
        output_tokens = total - input_tokens
    return TokenUsage(
        provider=target.provider,
        model=target.model,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        total_tokens=total,
        reasoning_tokens=counts.get("reasoning"),
        cached_input_tokens=counts.get("cached"),
        cache_write_input_tokens=counts.get("written"),
    )


def estimate(body: Json, answer_characters: int) -> TokenUsage:
    """Only to be priced, never reported: a cost budget must hold where a provider gives no counts."""
    asked = len(dump_json(body.get("tools", [])))
    for message in body["messages"]:
        content = message["content"] or ""
        # Files are left out: they are not priced by their size.
        asked += len(content if isinstance(content, str) else content[0]["text"])
        asked += sum(len(call["function"]["arguments"]) for call in message.get("tool_calls", ()))
    return TokenUsage(
        input_tokens=asked // CHARACTERS_A_TOKEN, output_tokens=answer_characters // CHARACTERS_A_TOKEN
    )


def cost(usage: TokenUsage, prices: Mapping[str, float]) -> float:
    prompt = usage.input_tokens or 0
    # Some models cost more for each token once the prompt passes a size.
    tiers = [int(size[1]) for name in prices if (size := re.search(r"_above_(\d+)k_tokens$", name))]
    tier = max((size for size in tiers if prompt > size * 1000), default=None)

    def price(name: str, default: float = 0) -> float:
        return prices.get(f"{name}_above_{tier}k_tokens", prices.get(name, default))

    cached, written = usage.cached_input_tokens or 0, usage.cache_write_input_tokens or 0
    plain = price("input_cost_per_token")
    return (
        max(prompt - cached - written, 0) * plain
        + cached * price("cache_read_input_token_cost", plain)
        + written * price("cache_creation_input_token_cost", plain)
        + (usage.output_tokens or 0) * price("output_cost_per_token")
    )
