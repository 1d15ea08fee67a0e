"""Human approval, as a middleware like any other."""

from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from fnmatch import fnmatchcase
from itertools import product
from typing import Any

from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.text import Json
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Allow, Ask, Middleware, ToolCall, Verdict
from agui_server.core.calls.tool import Tool

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "minItems")
_KEYWORDS = (*_BOUNDS, "const", "enum", "pattern", "not", "anyOf", "properties", "contains")


class Approval(Middleware):
    """Asks a person before any tool whose name matches `pattern`, such as `refund` or `bank_*`.

    `when` narrows that to some calls. It gives arguments a value or a JSON Schema, all of which must match:
    `{"cents": {"minimum": 50_000}, "currency": "EUR"}`. An argument that a call leaves out counts as a match.
    """

    def __init__(
        self,
        pattern: str = "*",
        *,
        when: Mapping[str, Any] | None = None,
        reason: str = "",
        role: str | None = None,
        quorum: int = 1,
        allow_requester: bool = True,
        expires: timedelta | None = None,
        remember: bool = True,
    ) -> None:
        self.pattern = pattern
        self.ask = Ask(
            reason,
            role=role,
            quorum=quorum,
            allow_requester=allow_requester,
            expires=expires,
            remember=remember,
        )
        if not isinstance(when, Mapping | None):
            raise ConfigError("`when` maps arguments to conditions. For a function, use @tool(approval=...).")
        self._tests = {name: _test(name, condition) for name, condition in (when or {}).items()}

    def covers(self, tool: str) -> bool:
        return fnmatchcase(tool, self.pattern)

    def check(self, tools: Iterable[Tool]) -> None:
        """Refuse conditions that do not fit the tools which this rule covers."""
        for tool, name in product(tools, self._tests):
            if self.covers(tool.name) and name not in (known := tool.parameters.get("properties", {})):
                raise ConfigError(
                    f"`when` names {name!r}, which is no argument of {tool.name}. {suggest(name, known)}"
                )

    async def review(self, call: ToolCall, ctx: Context) -> Verdict:
        given = (test(call.args[name]) for name, test in self._tests.items() if name in call.args)
        return self.ask if self.covers(call.name) and all(given) else Allow()


def _test(name: str, condition: Any) -> Callable[[Any], bool]:
    from jsonschema import Draft202012Validator, SchemaError
    from referencing import Registry

    schema: Json = (
        condition
        if isinstance(condition, dict)
        else {"enum": condition if isinstance(condition, list) else [condition]}
    )
    for keyword in schema:
        if keyword not in _KEYWORDS:
            raise ConfigError(
                f"`when.{name}` has the unknown keyword {keyword!r}. {suggest(keyword, _KEYWORDS)}"
            )
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise ConfigError(f"`when.{name}` is not a JSON Schema: {error.message}.") from None
    # An empty registry fetches no `$ref`.
    return Draft202012Validator(schema, registry=Registry()).is_valid
