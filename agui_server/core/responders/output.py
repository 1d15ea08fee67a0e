"""Typed output: reads a model's final answer as the JSON that the agent's `output_schema` describes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from agui_server.core.base.errors import ConfigError, describe
from agui_server.core.base.records import Node
from agui_server.core.base.schemas import Schema
from agui_server.core.base.text import Json, clean, dump_json, parse_json
from agui_server.core.calls.decoding import ExactDecimals, decoded

CORRECTIONS = 2
"""How often in one run a model is told what is wrong with its answer, and asked again."""

_FENCED = re.compile(r"```(?:json)?[ \t]*\r?\n(.*)```", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Valid:
    value: Any


@dataclass(frozen=True, slots=True)
class Invalid:
    problem: str

    @property
    def correction(self) -> str:
        """What the model is told."""
        return (
            f"[From the server: that answer cannot be used, because {self.problem} "
            "Answer again, with only JSON that fits the schema. Do not repeat calls that have already run.]"
        )


class OutputRules:
    def __init__(self, given: Json | type[BaseModel]) -> None:
        self.schema = Schema(given, "output_schema")
        self._model = None if isinstance(given, dict) else given
        self._decoding = (
            given if isinstance(given, dict) else given.model_json_schema(schema_generator=ExactDecimals)
        )
        if reference := self.schema.missing_reference():
            raise ConfigError(f"`output_schema` refers to {reference!r}, which is not in it.")

    def read(self, answer: str) -> Valid | Invalid:
        """A pydantic model's validators run, and its defaults are filled in."""
        fenced = _FENCED.fullmatch(answer.strip())
        try:
            value = decoded(parse_json(fenced[1] if fenced else answer), self._decoding)
        except ValueError as error:
            return Invalid(f"it is not one JSON value ({error}).")
        if self._model is None:
            problem = self.schema.problem(value)
            return Invalid(problem) if problem else Valid(value)
        try:
            checked = self._model.model_validate_json(dump_json(value))
        except ValidationError as error:
            return Invalid(f"it breaks its schema: {describe(error)}.")
        return Valid(clean(checked.model_dump(mode="json", by_alias=True)))


def corrections_in(nodes: Sequence[Node], run: str) -> int:
    return sum((node.hidden or {}).get("correctedIn") == run for node in nodes)
