"""A tool in the one form that the runtime knows, whether it came from a function, a toolset or MCP."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any, NoReturn

from agui_server.core.base.errors import ToolError
from agui_server.core.base.text import Json, digest, dump_json
from agui_server.core.calls.context import Context
from agui_server.core.calls.formats import KEYWORD, without_formats
from agui_server.core.calls.middleware import Ask, Verdict

DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True, slots=True)
class ToolSpec:
    """What a model is told about a tool."""

    name: str
    description: str
    parameters: Json


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    description: str
    parameters: Json
    """JSON Schema of the arguments."""
    validate: Callable[[Json], Json]
    """Returns the arguments as they will run, as JSON data, or raises `InvalidArguments`."""
    validate_one: Callable[[str, Any], Any] | None = None
    """The same for one argument alone, by name. Start-up tries the values in approval rules with it."""
    run: Callable[[Json, Context], Awaitable[Any]]
    review: Callable[[Json, Context], Awaitable[Verdict]] | None = None
    """The tool's own verdict on a call, which no middleware or rule can loosen."""
    review_reads_context: bool = True
    """False spares the review a use of the server's `deps_factory`."""
    guidance: str = ""
    """Added to the model's instructions, once for all the tools that have the same."""
    read_only: bool = False
    idempotent: bool = False
    timeout: float = DEFAULT_TIMEOUT
    private: bool = False
    question: bool = False
    """A person's answer to the `question` argument is the result, and `run` is never called."""
    starts_tasks: bool = False
    """Its arguments become tasks, whose results are its result, and `run` is never called."""
    by_caller: bool = False
    """The program that proposed a call runs it after approval, and `run` is never called."""
    read_hint: bool = False
    """It is an MCP tool that needs no approval, and its server says that it only reads."""

    @cached_property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, without_formats(self.parameters))

    @cached_property
    def styled(self) -> bool:
        """Whether any of its arguments has a title or a format."""
        # A definition's own title is only the name of its class, which no card shows.
        defined = [
            each | {"title": None}
            for each in self.parameters.get("$defs", {}).values()
            if isinstance(each, dict)
        ]
        listed = dump_json([self.parameters.get("properties"), defined])
        return f'"{KEYWORD}":' in listed or '"title":"' in listed

    @property
    def writes(self) -> bool:
        """Whether running it may change the world."""
        return not (self.read_only or self.question or self.starts_tasks)

    @property
    def reads(self) -> bool:
        """Whether the MCP gateway runs it anew for an equal request, where it would replay a write."""
        return self.read_only or self.read_hint

    @property
    def repeatable(self) -> bool:
        return self.read_only or self.idempotent

    @cached_property
    def signature(self) -> str:
        """A fingerprint of the arguments' schema, without its titles, descriptions and formats."""
        return digest(_without_prose(self.spec.parameters))


async def always_ask(args: Json, ctx: Context) -> Verdict:
    """The `review` of a tool whose every call needs approval."""
    return Ask()


async def never_run(args: Json, ctx: Context) -> NoReturn:
    """The `run` of a tool that its caller or a remote agent runs."""
    raise ToolError("This server does not run this tool.")


def not_a_tool(value: object) -> str:
    """What to do about something that was given as a tool. Its `repr` is left out, since that may hold a key."""
    if isinstance(value, str):
        return "Give options by keyword, and tools as objects."
    if method := getattr(value, "method_name", None):
        return f"{method} needs an instance."
    if isinstance(value, partial):
        return "Make a tool of the functools.partial with tool(...)."
    if inspect.isroutine(value) and hasattr(value, "__name__"):
        return f"{value.__name__!r} is a plain function. Decorate it with @tool."
    kind = value if isinstance(value, type) else type(value)
    return (
        f"This is a {kind.__module__.partition('.')[0]}.{kind.__name__}. If it is another framework's tool, "
        "put @tool on its plain function instead, or keep that framework and use @client.gated."
    )


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Whether a tool's name fits any of these patterns, such as `refund_*`."""
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _without_prose(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without_prose(item) for item in schema]
    if isinstance(schema, dict):
        return {
            key: _without_prose(value)
            for key, value in schema.items()
            if not (key in ("description", "title") and isinstance(value, str))
        }
    return schema
