"""Loads one record for a user. What is outside their `Scope` gets the same 404 as what does not exist."""

from dataclasses import replace

from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.errors import Conflict, NotFound
from agui_server.core.base.ids import is_direct_id
from agui_server.core.base.records import Thread
from agui_server.core.base.scope import Scope
from agui_server.core.content.attachments import StoredFile, is_private_file
from agui_server.core.content.documents import Document
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.store import attachments, documents, interrupts, threads
from agui_server.store.database import Tx


def thread(tx: Tx, scope: Scope, thread_id: str, *, lock: bool = False) -> Thread:
    return checked_thread(tx, scope, (threads.lock if lock else threads.get)(tx, thread_id))


def checked_thread(tx: Tx, scope: Scope, found: Thread | None) -> Thread:
    if found is None or found.hidden or not scope.covers(found, threads.root_agent(tx, found)):
        raise NotFound("There is no such thread. Check its id.", code="unknown_thread")
    return found


def hidden_thread(tx: Tx, scope: Scope, call_id: str, *, lock: bool = False) -> Thread | None:
    """The thread of a direct call."""
    found = (
        (threads.lock if lock else threads.get)(tx, scope.thread_key(call_id))
        if is_direct_id(call_id)
        else None
    )
    return found if found and found.hidden and scope.covers(found, found.agent) else None


def task_thread(tx: Tx, scope: Scope, task_id: str, *, lock: bool = False) -> Thread:
    found = (threads.lock if lock else threads.get)(tx, task_id)
    if found is None or found.root is None or not scope.covers(found, threads.root_agent(tx, found)):
        raise NotFound("There is no such task. List its thread's tasks for their ids.", code="unknown_task")
    return found


def refuse_task(found: Thread) -> Thread:
    """The same thread, unless it is a task's. Only directives may change one of those."""
    if found.root is not None:
        message = f"This thread is a task. Steer it with POST /tasks/{found.id}/directives."
        raise Conflict(message, code="task_thread")
    return found


def interrupt(tx: Tx, scope: Scope, interrupt_id: str) -> Interrupt:
    found = interrupts.get(tx, interrupt_id)
    if found is None or not scope.covers_interrupt(found, threads.root_agent(tx, found)):
        raise NotFound("There is no such interrupt. List the open ones again.", code="unknown_interrupt")
    return found


def attachment(tx: Tx, scope: Scope, attachment_id: str) -> StoredFile:
    """A file is open to whoever uploaded it, and to the owner of any thread that holds it."""
    found = None if is_private_file(attachment_id) else attachments.get(tx, attachment_id)
    if found is None or not _covers_file(tx, scope, found):
        raise NotFound("There is no such attachment. Upload the file again.", code="unknown_attachment")
    return found


def _covers_file(tx: Tx, scope: Scope, file: StoredFile) -> bool:
    # A file has no agent of its own. Once it has been sent, it counts under the agents of its threads.
    is_own_upload = file.owner == scope.user.key and file.keep_until is not None
    if is_own_upload or (scope.agents is None and scope.covers_owner(file.owner)):
        return True
    holders = attachments.holders(tx, file.id)
    return any(scope.covers_owner(owner) and scope.covers_agent(agent) for owner, agent in holders)


def document(tx: Tx, scope: Scope, document_id: str) -> Document:
    found = documents.get(tx, document_id)
    if found is None or not scope.covers(found, found.agent):
        raise NotFound("There is no such document. List them again.", code="unknown_document")
    return found


def agents(rt: Runtime, scope: Scope) -> dict[str, Served]:
    return {name: served for name, served in rt.agents.items() if scope.covers_agent(name)}


def conversing_agent(rt: Runtime, scope: Scope, name: str | None) -> Served:
    """As `agent`, for a request that needs answers. A name that is left out means the one agent that has them."""
    talkers = [each for each in agents(rt, scope).values() if each.agent.converses] if name is None else []
    served = talkers[0] if len(talkers) == 1 else agent(rt, scope, name)
    if not served.agent.converses:
        raise Conflict(
            f"The agent {served.agent.name!r} has no model, and holds no conversation. "
            f"Send it calls at POST /agents/{served.agent.name}/calls.",
            code="no_model",
        )
    return served


def agent(rt: Runtime, scope: Scope, name: str | None) -> Served:
    """An unknown name's error suggests only agents that this user may use."""
    if scope.agents is not None:
        rt = replace(rt, agents=agents(rt, scope))
    return rt.offered(name)
