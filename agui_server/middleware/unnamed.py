"""Finds the rules that may be misspelt names for a remote agent's tool, which start-up cannot check."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches

from agui_server.core.calls.middleware import Ask, Middleware
from agui_server.middleware.approval import Approval


def perhaps_meant_for(tool: str, middleware: Sequence[Middleware], known: Collection[str]) -> list[Approval]:
    """The rules that this tool would escape if they are misspelt. `known` are the server's tools.

    A tool that no rule covers may be what any of them meant. One that only a wildcard covers may be what a
    similar name meant.
    """
    rules = [each for each in middleware if isinstance(each, Approval)]
    if any(rule.pattern == tool for rule in rules):
        return []
    unproven = [rule for rule in rules if _restricts(rule.ask) and not any(map(rule.covers, [tool, *known]))]
    if not any(rule.covers(tool) for rule in rules):
        return unproven
    return [rule for rule in unproven if get_close_matches(tool.lower(), [rule.pattern.lower()])]


def borrowed(rule: Approval) -> Ask:
    """What such a rule demands of the tool. Its own reason and conditions may well be about another tool."""
    reason = f"No rule names this tool, so the rule for {rule.pattern} applies"
    return replace(rule.ask, reason=reason, background=False)


def _restricts(ask: Ask) -> bool:
    """Whether it demands more than the plain approval that each of a remote's requests gets anyway."""
    return bool(ask.role or ask.quorum > 1 or ask.expires or not (ask.allow_requester and ask.remember))
