"""Human approval, as a middleware like any other."""

from datetime import timedelta
from fnmatch import fnmatchcase

from agui_server.core.context import Context
from agui_server.core.middleware import Allow, Ask, Middleware, ToolCall, Verdict


class Approval(Middleware):
    """Asks a person before any tool whose name matches `pattern`, such as `refund` or `bank_*`."""

    def __init__(
        self,
        pattern: str = "*",
        *,
        reason: str = "",
        role: str | None = None,
        quorum: int = 1,
        allow_requester: bool = True,
        expires: timedelta | None = None,
    ) -> None:
        self.pattern = pattern
        self.ask = Ask(reason, role=role, quorum=quorum, allow_requester=allow_requester, expires=expires)

    def covers(self, tool: str) -> bool:
        return fnmatchcase(tool, self.pattern)

    async def review(self, call: ToolCall, ctx: Context) -> Verdict:
        return self.ask if self.covers(call.name) else Allow()
