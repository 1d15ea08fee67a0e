"""The two hooks around a tool call, and the verdicts of the first."""

import inspect
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from difflib import get_close_matches
from types import CodeType, UnionType
from typing import Any

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.text import Json
from agui_server.core.calls.context import Context


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    args: Json
    """Validated, with defaults filled in. This is a copy: changing it changes nothing."""
    parameters: Json = field(default_factory=dict, repr=False, compare=False)
    """The JSON Schema of the tool's arguments. It tells a `Decimal` or a date from other text."""


@dataclass(frozen=True, slots=True)
class Allow:
    pass


@dataclass(frozen=True, slots=True)
class Deny:
    reason: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Escalate:
    """Once an approval has waited for `after`, people with `role` may answer it too."""

    after: timedelta
    role: str | Sequence[str]

    def __post_init__(self) -> None:
        _check_time("after", self.after)
        object.__setattr__(self, "role", _checked_role(self.role))


@dataclass(frozen=True, slots=True)
class Ask:
    """Pause until a person decides."""

    reason: str = ""
    _: KW_ONLY
    role: str | Sequence[str] | None = None
    """Only people with this role, or with one of a list, may answer. Without one: the thread's owner and operators."""
    quorum: int = 1
    """How many different people must approve. One refusal is enough."""
    allow_requester: bool = True
    expires: timedelta | None = None
    details: Json | None = None
    """Shown beside the arguments, such as a diff. A key that begins with "_" is only for `ctx.shown`."""
    remember: bool = True
    """With False, nobody can allow this for a whole thread, so each such call asks."""
    remind: timedelta | None = None
    """Remind the approvers this often, for as long as it is open."""
    escalate: Escalate | None = None
    background: bool = False
    """The conversation goes on, and the outcome arrives in it later."""

    def __post_init__(self) -> None:
        if self.role not in (None, ""):
            object.__setattr__(self, "role", _checked_role(self.role))
        if isinstance(given := self.escalate, dict) and given.keys() == {"after", "role"}:
            object.__setattr__(self, "escalate", Escalate(**given))
        if self.remind is not None:
            _check_time("remind", self.remind)
        for name, (kind, expected) in _ASK_OPTIONS.items():
            if not isinstance(value := getattr(self, name), kind):
                raise ConfigError(f"`{name}` must be {expected}, not {value!r}.")
        if self.quorum < 1:
            raise ConfigError(f"A quorum must be at least 1, not {self.quorum}.")
        if self.escalate and self.expires is not None and self.expires <= self.escalate.after:
            raise ConfigError(
                "This approval would expire before it escalates. Make `expires` longer than `after`."
            )


def _checked_role(role: object) -> str | tuple[str, ...]:
    if isinstance(role, str) and role:
        return role
    if isinstance(role, list | tuple) and role and all(isinstance(each, str) and each for each in role):
        return tuple(role)
    raise ConfigError(f"`role` must be the name of a role, or a list of one or more, not {role!r}.")


def _check_time(name: str, time: object) -> None:
    if not isinstance(time, timedelta) or time < timedelta(seconds=1):
        raise ConfigError(f"`{name}` must be a timedelta of at least a second, not {time!r}.")


_ASK_OPTIONS: dict[str, tuple[type | UnionType, str]] = {
    "escalate": (Escalate | None, "an Escalate(after=..., role=...)"),
    "background": (bool, "True or False"),
    "quorum": (int, "a whole number"),
    "allow_requester": (bool, "True or False"),
    "remember": (bool, "True or False"),
    "expires": (timedelta | None, "a timedelta"),
    "details": (dict | None, "a dict"),
}

Verdict = Allow | Deny | Ask


class Middleware:
    """Override either hook, or both."""

    async def review(self, call: ToolCall, ctx: Context) -> Verdict:
        """Judge a call. The strictest verdict wins, and an exception denies.

        It is asked again after an approval or a restart, so it must have no effect of its own.
        """
        return Allow()

    async def wrap(self, call: ToolCall, ctx: Context, proceed: Callable[[], Awaitable[Any]]) -> Any:
        """Run code around the tool. `proceed()` runs it with the stored arguments."""
        return await proceed()


_HOOKS = {"review": ("call", "ctx"), "wrap": ("call", "ctx", "proceed")}


def middleware_problem(given: object) -> str | None:
    if not isinstance(given, Middleware):
        return f"{given!r} is not an instance of Middleware."
    name = type(given).__name__
    hooks = {hook: getattr(given, hook) for hook in _HOOKS}
    left = [hook for hook in _HOOKS if getattr(hooks[hook], "__func__", None) is getattr(Middleware, hook)]
    # A misspelt `review` would allow every call.
    if len(left) == len(_HOOKS):
        return f"the middleware {name} overrides neither `review` nor `wrap`. Check their spelling."
    for hook in left:
        if stray := _meant_as(hook, type(given)):
            return f"{name}.{stray} is never called. Name it `{hook}`, or begin its name with `_` if it is no hook."
    for hook, parameters in _HOOKS.items():
        if not takes(hooks[hook], len(parameters)):
            return f"{name}.{hook} must take (self, {', '.join(parameters)})."
    return None


def _meant_as(hook: str, kind: type) -> str | None:
    """A public method that the class itself never uses, and whose name or parameters are like the hook's."""
    members = [item for base in kind.__mro__ if base not in Middleware.__mro__ for item in vars(base).items()]
    methods = [(name, inspect.unwrap(each)) for name, each in members if inspect.isroutine(each)]
    codes = [(name, each.__code__) for name, each in methods if inspect.isfunction(each)]
    used = {name for _, code in codes for name in _names_in(code)}
    for name, code in codes:
        if name.startswith("_") or name in used or name in _HOOKS:
            continue
        named_like = get_close_matches(hook, name.lower().split("_"), cutoff=0.75)
        if code.co_varnames[1 : code.co_argcount] == _HOOKS[hook] or (
            named_like and code.co_argcount >= len(_HOOKS[hook])
        ):
            return name
    return None


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def takes(function: Any, count: int) -> bool:
    """Whether this can be called with that many positional arguments."""
    try:
        inspect.signature(function, follow_wrapped=False).bind(*range(count))
    except TypeError:
        return False
    return True
