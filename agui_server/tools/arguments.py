"""Validates a function's arguments.

They have two forms: the JSON that is stored and shown to approvers, and the Python values that the function gets.
The JSON must always parse to the same values, or a call could run with other arguments than were approved.
"""

import dataclasses
import inspect
import json
import logging
import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, get_args

import typing_extensions
from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    PydanticUserError,
    RootModel,
    Secret,
    SecretBytes,
    SecretStr,
    TypeAdapter,
    ValidationError,
    create_model,
    with_config,
)
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from agui_server.core.base.errors import ConfigError, InvalidArguments, ToolError, describe
from agui_server.core.base.logs import log_failure
from agui_server.core.base.text import Json, clean
from agui_server.core.calls.decoding import ExactDecimals
from agui_server.core.calls.problems import in_plain_words

logger = logging.getLogger(__name__)


class _ToolSchema(ExactDecimals):
    def field_title_should_be_set(self, schema: Any) -> bool:
        """A title repeats the field's name, and costs tokens in every model call."""
        return False


class Arguments:
    """The JSON Schema of one function's parameters, and the conversions between JSON and their values."""

    def __init__(self, parameters: Sequence[inspect.Parameter], descriptions: Mapping[str, str]) -> None:
        hints = {parameter.name: _hint(parameter, descriptions) for parameter in parameters}
        self._hints = hints
        self.names = list(hints)
        self._keys = {name: _key(name, FieldInfo.from_annotation(hint)) for name, hint in hints.items()}
        # Unlike a model's fields, a TypedDict's keys may have any name, such as `schema` or `json`.
        typed_dict: Any = typing_extensions.TypedDict
        config = ConfigDict(extra="forbid", validate_default=True)
        try:
            self._adapter = TypeAdapter[Json](with_config(config)(typed_dict("Arguments", hints)))
            self.schema = self._adapter.json_schema(schema_generator=_ToolSchema)
        except PydanticUserError as error:
            cause = error.message.splitlines()[0].split(". ")[0]
            raise ConfigError(f"a parameter's type has no JSON form ({cause}).") from error
        del self.schema["title"]
        # A key that a nested model would drop in silence is refused, unless a model asks for extra keys.
        is_open = any(part.get("additionalProperties") for part in self.schema.get("$defs", {}).values())
        self._extra: Literal["forbid"] | None = None if is_open else "forbid"

    def parse(self, args: Json) -> dict[str, Any]:
        """The Python values to call the function with, by parameter name."""
        try:
            return self._adapter.validate_json(json.dumps(clean(args)), extra=self._extra, by_name=True)
        except ValidationError as error:
            refusal = InvalidArguments(describe(error))
            refusal.plainly = in_plain_words(error, self.schema)
            raise refusal from None

    def validate(self, args: Json) -> Json:
        """`args` as they will run: checked, converted and with defaults filled in. Raises `InvalidArguments`."""
        try:
            shown = self._show(args)
            for path, sent, value in _leaves(args, shown):
                if isinstance(value, float) and not math.isfinite(value):
                    raise InvalidArguments(f"{path}: Input should be a finite number")
                if isinstance(sent, bool) and type(value) in (int, float):
                    raise InvalidArguments(f"{path}: Input should be a number, not a boolean")
            return self._settled(shown)
        except InvalidArguments:
            raise
        except ToolError as error:
            raise InvalidArguments(error.message) from error
        except Exception as error:
            log_failure(logger, "A tool's validator failed", error)
            raise InvalidArguments(f"The arguments could not be checked ({type(error).__name__}).") from error

    def validate_one(self, key: str, value: Any) -> Any:
        """What validation makes of one argument, as JSON. `key` is its name in the schema."""
        (name,) = (name for name in self.names if self._keys[name] == key)
        alone: Any = create_model("Argument", value=self._hints[name])
        given = json.dumps({"value": value}, default=str)
        return _as_json(alone.model_validate_json(given, by_name=True).value)

    def _show(self, args: Json) -> Json:
        return clean({self._keys[name]: _as_json(value) for name, value in self.parse(args).items()})

    def _settled(self, shown: Json) -> Json:
        """Refuse arguments that change when they are validated again, since they would not run as approved."""
        try:
            again = self._show(shown)
        except InvalidArguments as error:
            fault = error.message
        else:
            if again == shown:
                return again
            fault = ", ".join(key for key in shown if shown[key] != again[key])
        message = (
            f"This tool cannot run, because validating its arguments twice gives another result ({fault}). "
            "Its developer must move that conversion from the validator into the function."
        )
        logger.error(message)
        raise InvalidArguments(message)


def _hint(parameter: inspect.Parameter, descriptions: Mapping[str, str]) -> Any:
    """A parameter's type for pydantic, with its default and its description from the docstring."""
    hint: Any = Any if parameter.annotation is parameter.empty else parameter.annotation
    default = parameter.default
    if default is not parameter.empty:
        hint = Annotated[hint, default if isinstance(default, FieldInfo) else Field(default=default)]
    field = FieldInfo.from_annotation(hint)
    if field.default is None and not _admits_none(field.annotation):
        # `title: str = None` means an optional string.
        declared: Any = field.annotation
        hint = Annotated[(declared | None, *get_args(hint)[1:])]
    # Many frameworks read the text in `Annotated[str, "text"]` as the description.
    annotated = next((each for each in field.metadata if isinstance(each, str)), None)
    if not field.description and (description := annotated or descriptions.get(parameter.name)):
        hint = Annotated[hint, Field(description=description)]
    return hint


def _admits_none(hint: Any) -> bool:
    return hint is Any or type(None) in get_args(hint)


def _key(name: str, field: FieldInfo | None) -> str:
    """The name that a field has in the schema."""
    alias = field.validation_alias if field else None
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
    return next((choice for choice in choices if isinstance(choice, str)), name)


def _as_json(value: Any) -> Any:
    """A validated value as JSON. Serializers are bypassed, since they could hide a field from an approver."""
    match value:
        case RootModel():
            return _as_json(value.root)
        case BaseModel():
            return _as_json(value.model_extra or {}) | {
                _key(name, field): _as_json(getattr(value, name))
                for name, field in type(value).model_fields.items()
                # The default of `note: str = None` would not validate if it were spelled out.
                if getattr(value, name) is not None
                or name in value.model_fields_set
                or _admits_none(field.annotation)
            }
        case Secret() | SecretStr() | SecretBytes():
            return _as_json(value.get_secret_value())
        case Mapping():
            return to_jsonable_python({key: _as_json(item) for key, item in value.items()})
        case set() | frozenset():
            # A set's order differs from process to process, and an approval outlives a restart.
            return sorted(map(_as_json, value), key=json.dumps)
        case list() | tuple() | deque():
            return [_as_json(item) for item in value]
    if dataclasses.is_dataclass(value):
        declared = getattr(value, "__pydantic_fields__", {})
        return {
            _key(field.name, declared.get(field.name)): _as_json(getattr(value, field.name))
            for field in dataclasses.fields(value)
            if field.init
        }
    return to_jsonable_python(value, fallback=str)


def _leaves(sent: Any, shown: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """For each scalar in the validated arguments: its path, what the model sent, and what that became."""
    if not isinstance(shown, dict | list):
        yield path.removeprefix("."), sent, shown
        return
    given = dict(enumerate(sent)) if isinstance(sent, list) else sent if isinstance(sent, dict) else {}
    for key, item in shown.items() if isinstance(shown, dict) else enumerate(shown):
        yield from _leaves(given.get(key), item, f"{path}.{key}")
