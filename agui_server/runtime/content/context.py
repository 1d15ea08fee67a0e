"""Builds the `Context` that tools, middleware and instructions get."""

from agui_server.core.base import tenants
from agui_server.core.base.call_records import Call
from agui_server.core.base.records import Thread
from agui_server.core.base.state import State
from agui_server.core.base.text import Json, clean
from agui_server.core.calls.context import Chat, Context
from agui_server.core.content.state import StateRules
from agui_server.core.content.state_versions import as_object
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.library import ThreadLibrary
from agui_server.runtime.content.notes import ThreadNotebook


def context_for(
    rt: Runtime,
    thread: Thread,
    run_id: str,
    state: State | Json,
    call: Call | None = None,
    chat: Chat | None = None,
) -> Context:
    """Given a stored `State`, the context gets a copy of it, and changes to that copy are not saved."""
    served = rt.find(thread.agent)
    return Context(
        user=call.requester if call else thread.actor,
        agent=thread.agent,
        thread_id=tenants.bare(thread.root or thread.id),
        task_id=thread.root and thread.id,
        run_id=run_id,
        state=as_object(state.value()) if isinstance(state, State) else state,
        deps=rt.deps,
        forwarded_props=clean(thread.setup.get("forwardedProps", {})),
        idempotency_key=call.id if call else "",
        shown=call.requirement.details if call and call.requirement else None,
        inquiry=call.inquiry if call else None,
        chat=chat,
        state_rules=served.agent.state_rules if served else StateRules(),
        thread_library=ThreadLibrary(rt.db, thread),
        notebook=ThreadNotebook(rt.db, thread),
    )
