"""The `@tool` decorator."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from types import MethodType
from typing import Any, Generic, ParamSpec, TypedDict, TypeVar, Unpack, overload

from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.text import Json
from agui_server.core.calls.context import Context
from agui_server.core.calls.tool import DEFAULT_TIMEOUT, Tool, not_a_tool
from agui_server.tools.approval import ApprovalOption, as_review, reads_context
from agui_server.tools.arguments import Arguments
from agui_server.tools.invoke import invoke
from agui_server.tools.signature import (
    bind,
    read_docs,
    read_signature,
    refuse_injection,
    unbound,
    wants_context,
)

P = ParamSpec("P")
R = TypeVar("R")


class Options(TypedDict, total=False):
    name: str
    description: str
    approval: ApprovalOption
    read_only: bool
    idempotent: bool
    timeout: float
    private: bool


@dataclass(frozen=True, kw_only=True)
class FunctionTool(Tool, Generic[P, R]):
    """A tool that can still be called as its function. Such a call is neither validated nor reviewed."""

    function: Callable[P, R]

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<tool {self.name}>"


class _ToolMethod:
    """`@tool` on a method: each instance has a tool of its own."""

    def __init__(self, function: Callable[..., Any], build: Callable[[Callable[..., Any]], Tool]) -> None:
        self._function, self._build = function, build
        self.method_name = function.__qualname__
        build(MethodType(function, self))  # Built once here, so that a mistake fails at import.

    def __get__(self, instance: object, owner: type | None = None) -> "Tool | _ToolMethod":
        return self if instance is None else self._build(MethodType(self._function, instance))


@overload
def tool(function: Callable[P, R], /, **options: Unpack[Options]) -> FunctionTool[P, R]: ...
@overload
def tool(**options: Unpack[Options]) -> Callable[[Callable[P, R]], FunctionTool[P, R]]: ...
def tool(function: Any = None, /, **options: Unpack[Options]) -> Any:
    """Make a tool of a sync or async function. Its hints and docstring describe it to the model.

    Args:
        name: Instead of the function's name.
        description: Instead of the docstring.
        approval: Whether a person must approve a call: a bool, an `Ask`, or a function that returns a bool
            or a verdict. The function takes `args`, or any of the tool's parameters by name, and `ctx`.
        read_only: It changes nothing, so it may be run again after a crash.
        idempotent: Running it again with the same `ctx.idempotency_key` has no further effect.
        timeout: Seconds after which the call fails.
        private: Only the model gets the result; clients see its status.
    """
    # Under `from __future__ import annotations`, a hint may name a class that is local to the caller.
    build = partial(_build, options=options, scope=dict(sys._getframe(1).f_locals))

    def decorate(function: Callable[..., Any]) -> Any:
        if inspect.isfunction(function) and list(inspect.signature(function).parameters)[:1] == ["self"]:
            return _ToolMethod(function, build)
        return build(function)

    return decorate if function is None else decorate(function)


def _build(function: Callable[..., Any], options: Options, scope: Mapping[str, Any]) -> Tool:
    if isinstance(function, FunctionTool):
        raise ConfigError(f"{function.name!r} is a tool already. Use @tool once.")
    own = unbound(function)
    if isinstance(own, FunctionTool):
        raise ConfigError(f"{own.name!r} is a tool already. Bind the plain function, and give that to @tool.")
    if not (inspect.isroutine(inspect.unwrap(own)) and hasattr(own, "__name__")):
        raise ConfigError(f"@tool takes a function, a method or a functools.partial. {not_a_tool(own)}")
    name = options.get("name", own.__name__)
    try:
        _check_options(name, options)
        return _from_function(name, function, options, scope)
    except ConfigError as error:
        raise ConfigError(f"Tool {name!r}: {error.message}") from error.__cause__


def _check_options(name: str, options: Options) -> None:
    for option, value in options.items():
        if option not in Options.__annotations__:
            raise ConfigError(f"unknown option `{option}`. {suggest(option, Options.__annotations__)}")
        if Options.__annotations__[option] is bool and not isinstance(value, bool):
            raise ConfigError(f"`{option}` must be True or False, not {value!r}.")
    if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII):
        raise ConfigError("providers take only names of 1 to 64 letters, digits, '_' or '-'. Set `name=`.")
    timeout = options.get("timeout", DEFAULT_TIMEOUT)
    if type(timeout) not in (int, float) or not timeout > 0:
        raise ConfigError(f"`timeout` must be a number of seconds above 0, not {timeout!r}.")


def _from_function(
    name: str, function: Callable[..., Any], options: Options, scope: Mapping[str, Any]
) -> Tool:
    own = unbound(function)
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise ConfigError("a tool cannot yield. Return the result, and report on the way with ctx.progress.")
    signature = read_signature(function, scope)
    parameters = signature.parameters.values()
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise ConfigError(f"`{parameter}` has no schema. Name each parameter, or take a list or a dict.")
        if not wants_context(parameter):
            refuse_injection(parameter)
    docs = read_docs(own)
    injected = [parameter.name for parameter in parameters if wants_context(parameter)]
    arguments = Arguments([p for p in parameters if p.name not in injected], docs.parameters)

    async def run(args: Json, ctx: Context) -> Any:
        positional, keywords = bind(signature, arguments.parse(args) | dict.fromkeys(injected, ctx))
        return await invoke(function, *positional, **keywords)

    made = FunctionTool(
        function=function,
        name=name,
        description=options.get("description", docs.summary),
        parameters=arguments.schema,
        validate=arguments.validate,
        validate_one=arguments.validate_one,
        run=run,
        review=as_review(options.get("approval", False), arguments),
        review_reads_context=reads_context(options.get("approval", False), arguments),
        read_only=options.get("read_only", False),
        idempotent=options.get("idempotent", False),
        timeout=options.get("timeout", DEFAULT_TIMEOUT),
        private=options.get("private", False),
    )
    vars(made).update(__name__=own.__name__, __doc__=own.__doc__, __wrapped__=function)
    return made
