"""Providers' token counts in AG-UI's accounting, and what they cost."""

import re
from collections.abc import Mapping
from typing import Any

from ag_ui.core import TokenUsage

from agui_server.core.responders.memory import CHARACTERS_A_TOKEN
from agui_server.models.target import Target


def token_usage(reported: Mapping[str, Any], target: Target) -> TokenUsage | None:
    """From the counts `input` (with its parts `cached` and `written`), `output` (with `reasoning`) and `total`."""
    counts = {name: count for name, count in reported.items() if type(count) is int and 0 <= count < 2**52}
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


def estimate(asked: int, answered: int) -> TokenUsage:
    """From lengths in characters. It is never reported, but a cost budget must hold without a provider's counts."""
    return TokenUsage(input_tokens=asked // CHARACTERS_A_TOKEN, output_tokens=answered // CHARACTERS_A_TOKEN)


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
