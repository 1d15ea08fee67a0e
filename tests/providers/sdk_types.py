"""Holds a request's body to the official SDK's types. A key that the SDK does not know is a fault.

The SDKs take seconds to import, so only the test process that needs one imports it.
"""

import json
import warnings
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Required, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from typing_extensions import get_type_hints, is_typeddict


def faults(dialect_name, body):
    match dialect_name:
        case "chat":
            from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming as Params
        case "responses" | "azure":
            from openai.types.responses.response_create_params import ResponseCreateParamsStreaming as Params
        case "anthropic":
            from anthropic.types.beta.message_create_params import MessageCreateParamsStreaming as Params
        case "gemini":
            return _gemini_faults(body)
    return _faults(body, Params, "body")


def _gemini_faults(body):
    from google.genai import types

    class Request(BaseModel, extra="forbid"):
        contents: list[types.Content]
        systemInstruction: types.Content | None = None
        tools: list[types.Tool] = []
        toolConfig: types.ToolConfig | None = None
        generationConfig: types.GenerationConfig | None = None
        store: bool | None = None

    try:
        # The SDK only warns of a value that is not in one of its enumerations.
        with warnings.catch_warnings(action="error", category=UserWarning):
            Request.model_validate_json(json.dumps(body), by_alias=True, by_name=False)
    except (ValidationError, UserWarning) as error:
        return [str(error)]
    return []


@cache
def _fields(typed_dict):
    return get_type_hints(typed_dict, include_extras=True)


def _faults(value, hint, place):
    """OpenAI's and Anthropic's types are TypedDicts with `Iterable` fields, which pydantic checks only lazily."""
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Required, NotRequired, Annotated):
        return _faults(value, args[0], place)
    if origin in (Union, UnionType):
        tried = [_faults(value, choice, place) for choice in args]
        # Of the choices that fail, the one whose faults lie deepest is most likely the one that was meant.
        return max(tried, key=lambda found: min(len(f.split(":")[0]) for f in found)) if all(tried) else []
    if is_typeddict(hint) and isinstance(value, dict):
        return _field_faults(value, _fields(hint), place)
    if origin is Literal:
        fits = any(value == choice and type(value) is type(choice) for choice in args)
    elif origin is None:
        plain = {float: (int, float), int: (int,), str: (str,), bool: (bool,), NoneType: (NoneType,)}
        fits = hint in (object, Any) or type(value) in plain.get(hint, ())
    elif origin in (dict, Mapping):
        fits = isinstance(value, dict) and not _faults(list(value.values()), list[args[1]], place)
    elif fits := isinstance(value, list):
        return [fault for n, item in enumerate(value) for fault in _faults(item, args[0], f"{place}.{n}")]
    return [] if fits else [f"{place}: {value!r:.80} is not {hint!r:.80}"]


def _field_faults(value, fields, place):
    if "type" in value and "type" in fields and _faults(value["type"], fields["type"], place):
        return [f"{place}: no such type as {value['type']!r}"]
    required = {name for name, hint in fields.items() if get_origin(hint) is Required}
    found = [f"{place}.{name}: missing" for name in required - value.keys()]
    for name, item in value.items():
        found += (
            _faults(item, fields[name], f"{place}.{name}") if name in fields else [f"{place}.{name}: unknown"]
        )
    return found
