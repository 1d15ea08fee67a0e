"""Rules for direct calls, which a program proposes itself, with no model and no conversation."""

from dataclasses import dataclass

from agui_server.core.base.call_records import Call
from agui_server.core.base.ids import DAY_MS, DIRECT
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, digest
from agui_server.core.calls.tool import Tool, always_ask, never_run
from agui_server.core.content.state_diff import normalised

KEPT_MS = 7 * DAY_MS
"""How long a direct call can be read after it has ended. The audit trail keeps its key from being used again."""
REPLAY_MS = 3_600_000
"""How long an MCP client that asks again is given a result that it has been sent before."""

STATUS, WITHDRAW, REPEAT = GATE_TOOLS = ("gate_status", "gate_withdraw", "gate_repeat")
"""The tools that the MCP gateway adds to an agent's own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    agent: str
    tool: str
    args: Json
    reason: str = ""
    key: str
    """The caller's idempotency key."""

    @property
    def fingerprint(self) -> str:
        """Equal for two proposals of the same call. It leaves out the reason, which a model words anew each time."""
        return digest([self.agent, self.tool, self.args])


def call_id_for(scope: Scope, key: str) -> str:
    """One key always gives one id. So even a call that a restore lost gets the same `ctx.idempotency_key` again."""
    return f"{DIRECT}_{digest([scope.tenant, scope.user.key, key])}"


def is_offered(tool: Tool) -> bool:
    """Whether a program may call this tool. Questions and tasks need a chat, and private results are for the model."""
    return not (tool.question or tool.starts_tasks or tool.private)


def caller_tool(name: str) -> Tool:
    """A tool that the caller runs. The server knows only its name, so it takes any arguments and always asks."""
    return Tool(
        name=name,
        description="",
        parameters={"type": "object"},
        validate=lambda args: args,
        run=never_run,
        review=always_ask,
        by_caller=True,
    )


def join_key(scope: Scope, proposal: Proposal, tool: Tool) -> str:
    """Equal for one user's calls that would do the same. Key order, 5.0 for 5 and a default left out do not matter."""
    listed = tool.parameters.get("properties", {}).items()
    defaults = {
        name: each["default"] for name, each in listed if isinstance(each, dict) and "default" in each
    }
    args = normalised(defaults | proposal.args)
    return digest([scope.tenant, scope.user.key, proposal.agent, tool.name, args])


def joins(earlier: Call, tool: Tool, *, replayed_until: int | None, moment: int) -> bool:
    """Whether an equal, earlier call answers a request. `replayed_until` is None until its end has been sent."""
    if tool.by_caller:
        return earlier.open
    if tool.reads and earlier.requirement is None:
        # A read that has begun may have seen the world as it was before this request.
        return earlier.state == "proposed"
    return earlier.open or replayed_until is None or replayed_until > moment


def is_replayed(ended: Call, tool: Tool) -> bool:
    """Whether a call still answers equal requests once its end has been sent. The caller may not have received it."""
    # An `idempotent` tool is no exception. It has one effect for each key, and a new call has a new key.
    return ended.state == "declined" or not (ended.effect == "none" or tool.reads)
