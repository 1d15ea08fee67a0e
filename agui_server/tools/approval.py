"""Turns the `approval=` option of `@tool` into the function that gives a verdict on each call."""

import inspect
from collections.abc import Awaitable, Callable
from copy import deepcopy
from typing import Any, Literal, get_origin

from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.text import Json
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Allow, Ask, Verdict
from agui_server.tools.arguments import Arguments
from agui_server.tools.invoke import invoke
from agui_server.tools.signature import bind

ApprovalOption = bool | Ask | Callable[..., bool | Verdict | Awaitable[bool | Verdict]]
Review = Callable[[Json, Context], Awaitable[Verdict]]
_Source = Literal["value", "values", "json", "context"]

_NAMES_FOR_ALL = ("args", "arguments", "params", "kwargs")


def as_review(approval: ApprovalOption, arguments: Arguments) -> Review | None:
    """None if the tool never asks."""
    if approval is False:
        return None
    if approval is True or isinstance(approval, Ask):
        verdict = Ask() if approval is True else approval

        async def always(args: Json, ctx: Context) -> Verdict:
            return verdict

        return always
    if not callable(approval) or isinstance(approval, type):
        raise ConfigError(f"`approval` must be True, False, an Ask(...) or a function, not {approval!r}.")
    return _by_function(approval, arguments)


def reads_context(approval: ApprovalOption, arguments: Arguments) -> bool:
    if not callable(approval):
        return False
    parameters = inspect.signature(approval).parameters.values()
    return any(_source(parameter, arguments.names) == "context" for parameter in parameters)


def _by_function(decide: Callable[..., Any], arguments: Arguments) -> Review:
    """A review that calls the user's function with what its parameters ask for, and reads a bool as a verdict."""
    signature = inspect.signature(decide)
    sources = {name: _source(parameter, arguments.names) for name, parameter in signature.parameters.items()}
    if list(sources.values()).count("json") > 1:
        raise ConfigError("the approval function takes the arguments twice. Write `lambda args, ctx: ...`.")

    async def review(args: Json, ctx: Context) -> Verdict:
        values = arguments.parse(args)
        rest = {name: value for name, value in values.items() if name not in sources}
        given = {"values": rest, "json": deepcopy(args), "context": ctx}
        positional, keywords = bind(
            signature,
            {
                name: values[name] if source == "value" else given[source]
                for name, source in sources.items()
                if source
            },
        )
        answer = await invoke(decide, *positional, **keywords)
        if isinstance(answer, bool):
            return Ask() if answer else Allow()
        if isinstance(answer, Verdict):
            return answer
        # Reading None as "no approval needed" would let a forgotten `return` open the gate.
        raise ConfigError(
            f"An approval function must return a bool or a verdict, not {type(answer).__name__}."
        )

    return review


def _source(parameter: inspect.Parameter, names: list[str]) -> _Source | None:
    """What a parameter of an approval function is given; None leaves it at its default."""
    name, hint = parameter.name, parameter.annotation
    if parameter.kind is parameter.VAR_KEYWORD:
        return "values"
    if parameter.kind is parameter.VAR_POSITIONAL:
        raise ConfigError(f"the approval function cannot take *{name}. Write `lambda args: ...`.")
    if Context in (hint, get_origin(hint)) or (isinstance(hint, str) and hint.partition("[")[0] == "Context"):
        return "context"
    if name in names:
        return "value"
    if name in ("ctx", "context"):
        return "context"
    if name in _NAMES_FOR_ALL:
        return "json"
    if parameter.default is not parameter.empty:
        return None
    if len(name) == 1:
        return "json"
    # Any other name is taken for a typo. If `lambda acount: acount == "x"` got the whole dict, it would never ask.
    raise ConfigError(
        f"the approval function takes `{name}`, which is not a parameter of the tool. "
        + suggest(name, [*names, "args", "ctx"])
    )
