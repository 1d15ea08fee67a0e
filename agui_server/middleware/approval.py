"""Human approval, as a middleware like any other."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from fnmatch import fnmatchcase
from typing import Any

from agui_server.core.base.errors import ConfigError
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Allow, Ask, Escalate, Middleware, ToolCall, Verdict
from agui_server.core.calls.tool import Tool
from agui_server.middleware.conditions import judge, read
from agui_server.middleware.mistakes import mistakes
from agui_server.middleware.shape import Shape


class Approval(Middleware):
    """Asks a person before any tool whose name matches `pattern`, such as `refund` or `bank_*`.

    `when` narrows that to some calls. It gives arguments a value or keywords, all of which must match:
    `{"cents": {"minimum": 50_000}, "currency": "EUR"}`. A call that cannot be judged counts as a match.
    """

    def __init__(
        self,
        pattern: str = "*",
        *,
        when: Mapping[str, Any] | None = None,
        reason: str = "",
        role: str | Sequence[str] | None = None,
        quorum: int = 1,
        allow_requester: bool = True,
        expires: timedelta | None = None,
        remember: bool = True,
        remind: timedelta | None = None,
        escalate: Escalate | None = None,
        background: bool = False,
    ) -> None:
        self.pattern = pattern
        self.ask = Ask(
            reason,
            role=role,
            quorum=quorum,
            allow_requester=allow_requester,
            expires=expires,
            remember=remember,
            remind=remind,
            escalate=escalate,
            background=background,
        )
        if not isinstance(when, Mapping | None):
            raise ConfigError("`when` maps arguments to conditions. For a function, use @tool(approval=...).")
        self.when = {name: read(condition, f"when.{name}") for name, condition in (when or {}).items()}

    def covers(self, tool: str) -> bool:
        return fnmatchcase(tool, self.pattern)

    def check(self, tools: Iterable[Tool]) -> None:
        """Refuse a condition that does not suit one of this rule's tools, or that no call of any of them can meet."""
        found = {tool.name: list(mistakes(self.when, tool)) for tool in tools if self.covers(tool.name)}
        problems = [{mistake.problem for mistake in each} for each in found.values()]
        for name, each in found.items():
            for mistake in each:
                if not mistake.unreachable or all(mistake.problem in others for others in problems):
                    raise ConfigError(f"{mistake.problem} of {name}. {mistake.detail}")

    async def review(self, call: ToolCall, ctx: Context) -> Verdict:
        if not self.covers(call.name):
            return Allow()
        matches = judge({"properties": self.when}, call.args, Shape.of(call.parameters))
        return Allow() if matches is False else self.ask
