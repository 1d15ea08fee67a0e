"""The rules of shared state: its schema, and the tool arguments that show in it ahead of their call."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.limits import STATE_LENGTH, is_oversized
from agui_server.core.base.text import Json, digest, shorten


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
    """The keys that hold what was predicted. Any other has been changed since, and is not ours to touch."""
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
        if not (isinstance(schema, dict | None) or hasattr(schema, "model_json_schema")):
            raise ConfigError("`state_schema` must be a JSON Schema, as a dict, or a pydantic model.")
        self.schema = schema.model_json_schema() if isinstance(schema, type) else schema
        if self.schema is None:
            return
        from jsonschema import Draft202012Validator, SchemaError
        from jsonschema.validators import validator_for
        from referencing import Registry

        kind = validator_for(self.schema, Draft202012Validator)
        try:
            kind.check_schema(self.schema)
        except SchemaError as error:
            raise ConfigError(f"`state_schema` is not a JSON Schema: {error.message}.") from None
        # With a registry of its own, it never fetches a `$ref`.
        self._validator = kind(self.schema, registry=Registry())

    def problem(self, state: Json) -> str | None:
        """Why this state cannot be stored. The empty one, with which every thread begins, always can."""
        if is_oversized(state):
            # Clients send the state back, and would be refused from then on.
            return f"the state may have {STATE_LENGTH:,} characters of JSON."
        if self.schema is None or not state:
            return None
        from referencing.exceptions import Unresolvable

        try:
            error = next(self._validator.iter_errors(state), None)
        except Unresolvable as unresolved:
            return f"its schema refers to {unresolved.ref!r}, which is not in it."
        if error is None:
            return None
        return f"it breaks its schema at {error.json_path}: {shorten(error.message, 300)}."
