"""The way into the gate. Whatever wants a tool to run proposes a call here."""

from collections.abc import Collection
from dataclasses import dataclass

from agui_server.core.base.call_records import Call, RemoteApproval
from agui_server.core.base.errors import Conflict, suggest
from agui_server.core.base.text import Json
from agui_server.core.calls.results import FRONT_END_IN_DOUBT, Result
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import ledger, restores
from agui_server.store import calls


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a call comes from. The thread gives it a lock, an epoch, a requester and an audit trail."""

    journal: Journal
    node: int
    """The key of the message that asks for the call."""
    position: int = 0
    """Its place among that message's calls."""
    front_end_tools: Collection[str] = ()
    """The tools that the client runs itself."""
    reason: str = ""
    """Why a program makes a direct call."""
    remote: RemoteApproval | None = None
    """Set if a remote agent asks about a tool of its own."""


def propose(origin: Origin, tool: str, args: Json | Result, key: str) -> Call:
    """Add a call to the ledger. The thread's run then reviews it, asks people if it must, and runs it once.

    `key` becomes the call's id and its tool's `ctx.idempotency_key`. Proposing the same key again gives the
    first call, and adds nothing. Where the arguments could not be read, `args` is the result that says why.
    """
    j = origin.journal
    if known := calls.get(j.tx, key):
        if (known.thread_id, known.name) != (j.thread.id, tool):
            raise Conflict("This key was used for another call. Use a new one.", code="key_reused")
        return known
    call = Call(
        id=key,
        thread_id=j.thread.id,
        node=origin.node,
        position=origin.position,
        name=tool,
        requester=j.thread.actor,
        remote=origin.remote,
        args={} if isinstance(args, Result) else args,
    )
    calls.rows.insert(j.tx, call)
    j.audit("proposed", call, user=call.requester, reason=origin.reason or None)
    own = j.rt.served(j.thread.agent).tools
    if isinstance(args, Result):
        return ledger.close(j, call, args)
    if tool in own or origin.remote or (j.thread.hidden and j.rt.served(j.thread.agent).tool(tool)):
        return call
    if tool in origin.front_end_tools:
        if restores.doubted_since(j):
            return ledger.close(j, call, FRONT_END_IN_DOUBT)
        return ledger.move(j, call, "delegated")
    hint = suggest(tool, [*own, *origin.front_end_tools])
    return ledger.close(j, call, Result("failed", f"Not run: there is no tool named {tool!r}. {hint}"))
