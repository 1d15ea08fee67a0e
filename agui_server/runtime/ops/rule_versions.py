"""A fingerprint of the approval rules, by which a server notices that a deploy has changed them.

A rule may be code. So this reads each review's bytecode, and the plain values and functions that it refers to.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import islice
from numbers import Number
from types import CodeType, FunctionType, MethodType

from agui_server.core.base.text import digest
from agui_server.core.calls.middleware import Ask, Middleware
from agui_server.runtime.base.runtime import Runtime

_DEPTH = 8
_FACTS = 100_000
"""A rule may refer to much data, and reading it must not hold up the start."""


def rules_version(rt: Runtime) -> str:
    served = sorted({**rt.agents, **rt.specialists}.items())
    parts: list[object] = [rt.single_user, rt.guests_may_approve]
    for name, each in served:
        reviews = {tool.name: tool.review for tool in each.tools.values()}
        parts += [name, each.agent.callers_may_approve, reviews, *each.agent.middleware]
    return digest([digest(list(islice(_facts(part, _DEPTH, set()), _FACTS))) for part in parts])


def _facts(value: object, depth: int, seen: set[int]) -> Iterator[str]:
    if value is None or isinstance(value, str | bytes | Number | timedelta | Ask):
        yield ascii(value)
    elif isinstance(value, set | frozenset):
        yield from sorted(fact for each in value for fact in _facts(each, depth - 1, seen))
    elif depth > 0 and id(value) not in seen:
        if isinstance(value, FunctionType | Middleware | dict | list):
            seen.add(id(value))
        for part in _parts(value):
            yield from _facts(part, depth - 1, seen)


def _parts(value: object) -> list[object]:
    match value:
        case dict():
            return [part for item in value.items() for part in item]
        case list() | tuple():
            return list(value)
        case Middleware():
            own = [each for base in type(value).__mro__[:-2] for each in vars(base).values()]
            return [getattr(value, "__dict__", None), *own]
        case MethodType():
            return [value.__func__, getattr(value.__self__, "__dict__", None)]
        case partial():
            return [value.func, value.args, value.keywords]
        case CodeType():
            return [value.co_code, value.co_names, *value.co_consts]
        case FunctionType():
            return _of_function(value)
    return []


def _of_function(function: FunctionType) -> list[object]:
    parts: list[object] = [function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has no value yet.
            parts.append(cell.cell_contents)
    if not (function.__module__ or "").startswith("agui_server."):
        parts += [function.__code__, *map(function.__globals__.get, function.__code__.co_names)]
    return parts
