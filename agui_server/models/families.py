"""What a model's name tells of its abilities. The catalog's word counts for more, but it lags behind new models."""

import re

from agui_server.core.base.text import Json

Version = tuple[int, int]
_VERSIONS = {
    "claude": r"claude-(?:[a-z]+-)?(\d)(?:[-.](\d{1,2}))?(?!\d)",
    "gemini": r"gemini-(\d{1,2})(?:\.(\d+))?(?!\d)",
    "gpt": r"gpt-(\d)(?:\.(\d+))?(?!\d)",
}
NEWEST: Version = (99, 0)


def version(family: str, model: str) -> Version | None:
    found = re.search(_VERSIONS[family], model.lower())
    return (int(found[1]), int(found[2] or 0)) if found else None


def with_family(provider: str, model: str, listed: Json) -> Json:
    """The catalog's entry, with its gaps filled. The keys are the catalog's, but for `takes_thinking_level`."""
    name = listed.get("alias_of", model)
    if provider == "anthropic":
        return _claude(version("claude", name) or (0, 0), listed)
    if provider == "gemini":
        return _gemini(name, listed)
    return listed


def _claude(release: Version, listed: Json) -> Json:
    facts: Json = {"supports_vision": True, "supports_pdf_input": True, "supports_prompt_caching": True}
    if not listed:
        facts |= {
            "max_output_tokens": 64_000 if release >= (4, 5) else 8192,
            "supports_adaptive_thinking": release >= (4, 6),
            "supports_xhigh_reasoning_effort": True,
            "supports_max_reasoning_effort": True,
            "supports_sampling_params": release < (4, 7),
            "supports_forced_tool_use": release < (5, 1),
            "thinking_always_on": release >= (5, 5),
        }
    facts = {"thinking_on_by_default": release >= (5, 0), **facts, **listed}
    if not facts.get("supports_adaptive_thinking"):
        return facts
    can_stop = not facts.get("thinking_always_on") or bool(facts.get("supports_between_tools_thinking"))
    missing = {f"supports_{level}_reasoning_effort": False for level in ("minimal", "xhigh", "max")}
    return missing | facts | {"supports_none_reasoning_effort": can_stop}


def _gemini(name: str, listed: Json) -> Json:
    # A name without a number, such as gemini-flash-latest, is an alias of a current model.
    release = version("gemini", name) or (NEWEST if name.startswith("gemini") else (0, 0))
    facts: Json = {
        "takes_thinking_level": release >= (3, 0),
        "supports_media_in_tool_response": release >= (3, 0),
    }
    if not listed:
        facts |= {
            "supports_pdf_input": True,
            "supports_audio_input": True,
            "supports_reasoning": release >= (2, 5),
        }
    if release >= (3, 0):
        levels = listed.get("reasoning_effort_levels", ("minimal", "low", "medium", "high"))
        facts |= {
            f"supports_{each}_reasoning_effort": each in levels
            for each in ("none", "minimal", "xhigh", "max")
        }
    return facts | listed
