"""An agent's settings as one model can take them, with a warning for each that had to change."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import get_args

from agui_server.core.agent import Agent, Effort
from agui_server.models.target import Target

THINKING_BUDGETS = {"minimal": 1024, "low": 1024, "medium": 2048, "high": 4096, "xhigh": 8192, "max": 16384}
"""Tokens, for the models that take a budget in place of an effort."""
SMALLEST_BUDGET = 1024
RETIREMENT_NOTICE = timedelta(days=180)


@dataclass(frozen=True, slots=True)
class Settings:
    temperature: float | None
    max_tokens: int | None
    effort: str | None
    warnings: tuple[str, ...]


def fit_settings(agent: Agent, target: Target) -> Settings:
    effort, temperature, warnings = _effort(agent, target), agent.temperature, []
    if effort is None and agent.reasoning_effort not in (None, "none"):
        reasons = target.facts.get("supports_reasoning", True) and not _cannot_reason(target)
        cause = f"needs `max_tokens` above {SMALLEST_BUDGET} to reason" if reasons else "does not reason"
        warnings.append(f"{target.label} {cause}, so `reasoning_effort` is not sent.")
    elif effort is not None and effort != agent.reasoning_effort:
        warnings.append(
            f"{target.label} has no `reasoning_effort` {agent.reasoning_effort!r}, so it gets {effort!r}."
        )
    thinks = target.provider == "anthropic" and effort not in (None, "none")
    if temperature is not None and (thinks or target.facts.get("supports_sampling_params") is False):
        when = " while it reasons" if thinks else ""
        warnings.append(f"{target.label} takes no `temperature`{when}, so it is not sent.")
        temperature = None
    if retirement := _retirement(target):
        warnings.append(retirement)
    return Settings(temperature, agent.max_tokens, effort, tuple(warnings))


def _cannot_reason(target: Target) -> bool:
    """A name at another address may be any model, so only its provider's own word counts."""
    listed = "litellm_provider" in target.facts and target.provider != "azure" and target.at_own_address
    return listed and not target.facts.get("supports_reasoning")


def _effort(agent: Agent, target: Target) -> str | None:
    """The agent's level, or the nearest one that the model has."""
    wanted, facts = agent.reasoning_effort, target.facts
    if wanted is None or not target.direct:
        return wanted
    if _cannot_reason(target):
        return None
    has_budget = target.provider == "anthropic" and not facts.get("supports_adaptive_thinking")
    if has_budget and agent.max_tokens is not None and agent.max_tokens <= SMALLEST_BUDGET:
        return None
    order: tuple[str, ...] = get_args(Effort)
    levels = [level for level in order if facts.get(f"supports_{level}_reasoning_effort") is not False]
    # Of two levels that are as near, the higher is taken, so that reasoning is never turned off unasked.
    return min(reversed(levels), key=lambda level: abs(order.index(level) - order.index(wanted)))


def _retirement(target: Target) -> str | None:
    if "deprecation_date" not in target.facts:
        return None
    end, today = date.fromisoformat(target.facts["deprecation_date"]), date.today()
    if end > today + RETIREMENT_NOTICE:
        return None
    successor = target.facts.get("successor_model", "").rpartition("/")[2]
    advice = f"Its successor is {successor}." if successor else "Choose a newer model."
    return f"{target.label} {'was retired' if end < today else 'retires'} on {end}. {advice}"
