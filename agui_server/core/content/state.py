"""The rules of shared state: its schema, and the tool arguments that show in it ahead of their call."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from agui_server.core.base.limits import STATE_LENGTH, is_oversized
from agui_server.core.base.schemas import Schema
from agui_server.core.base.text import Json, digest
from agui_server.core.content.state_diff import same


@dataclass(frozen=True, slots=True)
class PredictState:
    """While the model writes `tool_argument` of a call to `tool`, it streams into the state's `state_key`."""

    state_key: str
    tool: str
    tool_argument: str | None = None
    """None for all the arguments, as one object."""


def foreseen(rules: Iterable[PredictState], tool: str, args: Json) -> Json:
    """The keys of the state that these arguments fill."""
    return {
        rule.state_key: args if rule.tool_argument is None else args[rule.tool_argument]
        for rule in rules
        if rule.tool == tool and (rule.tool_argument is None or rule.tool_argument in args)
    }


def still_shown(predicted: Json, state: Json) -> list[str]:
    """The keys of the state that still hold their predicted value. Someone has changed any other since."""
    return [
        key for key, it in predicted.items() if key in state and digest(state[key]) == digest(it["value"])
    ]


def rolled_back(predicted: Json, state: Json) -> Json:
    result = dict(state)
    for key in still_shown(predicted, state):
        if "before" in predicted[key]:
            result[key] = predicted[key]["before"]
        else:
            del result[key]
    return result


class StateRules:
    def __init__(self, schema: Json | type[BaseModel] | None = None) -> None:
        self._schema = None if schema is None else Schema(schema, "state_schema")
        self.schema = self._schema.json if self._schema else None

    def problem(self, state: Any, before: Any = None) -> str | None:
        """Why this state cannot be stored, if it cannot. Every thread begins with the empty state, which always can.

        Keys that are the same in the stored state `before` are not checked again.
        """
        if is_oversized(state):
            # Clients send the state back, and would be refused from then on.
            return f"the state may have {STATE_LENGTH:,} characters of JSON."
        if self._schema is None or state == {}:
            return None
        old = before if isinstance(before, dict) and isinstance(state, dict) else {}
        return self._schema.problem(
            state, {key for key in old if key in state and same(old[key], state[key])}
        )
