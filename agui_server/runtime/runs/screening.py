"""Refuses a request with files before any of them is decoded, read or stored, if admission would refuse it anyway.

Admission checks all of this again, under the thread's lock.
"""

from collections.abc import Sequence

from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.content.attachments import file_parts
from agui_server.runtime.base import access, quotas, storage
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.attachments import intake
from agui_server.store import calls, interrupts, messages, runs, threads
from agui_server.store.database import Tx


async def screen(rt: Runtime, user: User, request: RunRequest) -> bool:
    """Returns whether the thread waits for this request, in which case no quota may refuse its files."""
    with_files = [
        each for each in request.messages if any(file_parts([each])) or intake.may_hold_data_urls(each)
    ]
    if not with_files:
        return False
    return await rt.db.read(lambda tx: _screen(rt, tx, user, request, with_files))


def gives_result(tx: Tx, request: RunRequest) -> bool:
    """Whether the request has the result of a front-end call that is still open."""
    given = {message["toolCallId"] for message in request.messages if message["role"] == "tool"}
    open_calls = calls.unfinished(tx, request.thread_id) if given else ()
    return any(call.state == "delegated" and call.id in given for call in open_calls)


def _screen(rt: Runtime, tx: Tx, user: User, request: RunRequest, with_files: Sequence[Json]) -> bool:
    scope = Scope.of(user)
    if (thread := threads.get(tx, request.thread_id)) is None:
        quotas.require_rate(tx, access.conversing_agent(rt, scope, request.agent).agent, user)
        storage.require_room(rt, tx, user.key)
        return False
    access.refuse_task(access.checked_thread(tx, scope, thread))
    for answer in request.answers:
        asked = interrupts.get(tx, answer.interrupt_id)
        if asked and asked.status == "open" and thread.id in (asked.thread_id, asked.root):
            return True
    if runs.named(tx, thread.id, request.run_id):
        return False
    # A stock client sends its old files again with an answer, even with one that it only repeats.
    if request.answers and all(messages.is_known(tx, thread.id, each["id"]) for each in with_files):
        return False
    quotas.require_rate(tx, rt.served(thread.agent).agent, user)
    if gives_result(tx, request):
        return True
    storage.require_room(rt, tx, thread.owner, overdraft=request.resumes)
    return False
