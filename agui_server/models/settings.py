"""An agent's settings as one model can take them, and what its developer should be warned of."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import get_args

from agui_server.core.agent import Agent, Effort
from agui_server.core.base.errors import ConfigError
from agui_server.models.families import version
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
    warnings += filter(None, [_wrong_api(agent, target), _unused_key(target), _retirement(target)])
    return Settings(temperature, agent.max_tokens, effort, tuple(warnings))


def _wrong_api(agent: Agent, target: Target) -> str | None:
    """A warning if the model is on an API that cannot give it tools.

    From GPT-5.4 on, only the Responses API takes tools with reasoning. From 5.6 on, models reason unasked.
    """
    release, effort = version("gpt", target.name) or (0, 0), agent.reasoning_effort
    reasons = effort != "none" and release >= ((5, 4) if effort else (5, 6))
    if not (target.direct and target.api == "chat" and reasons and (agent.tools or agent.subagents)):
        return None
    if target.at_own_address:
        raise ConfigError(
            f"{target.label} cannot reason and call tools by chat completions. "
            'Set api = "responses", or reasoning_effort = "none".'
        )
    if target.api_is_settled:
        return None
    return (
        f'{target.label} needs the Responses API to reason and call tools. Set api = "responses", '
        'or api = "chat" if its gateway translates.'
    )


def _unused_key(target: Target) -> str | None:
    name = target.unused_key
    return name and (
        f"{target.label} has an `api_base` of its own, so it gets no key. "
        f'To send {name} there, set api_key_env = "{name}".'
    )


def _cannot_reason(target: Target) -> bool:
    """Whether the model is known not to reason.

    A name at another address may be any model, so only its provider's own word counts.
    """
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
