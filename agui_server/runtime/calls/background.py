"""Calls that their conversation goes on without.

Such a call stays in the ledger like any other, and passes the same gate. Only its thread's runs do not wait for it.
"""

from agui_server.core.base.call_records import Call
from agui_server.core.base.text import digest
from agui_server.core.calls import results
from agui_server.core.calls.approval import Pause
from agui_server.core.calls.tool import Tool
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import ledger
from agui_server.runtime.content import state_prediction
from agui_server.store import calls


def is_wanted(j: Journal, call: Call, pause: Pause, tool: Tool) -> bool:
    """Whether a call that waits for approval goes to the background.

    A task, a direct call and a remote agent's own call have no chat to go on with, and a plan needs its run.
    """
    if not pause.requirement.background or pause.kind != "approval" or call.background:
        return False
    return not (j.thread.root or j.thread.hidden or call.remote or tool.starts_tasks)


def has_twin(j: Journal, call: Call) -> bool:
    """Whether an equal call of this thread, on any branch, is unfinished in the background."""
    others = calls.in_background(j.tx, j.thread)
    return any(each.name == call.name and digest(each.args) == digest(call.args) for each in others)


def enter(j: Journal, call: Call) -> Call:
    state_prediction.settle(j, call, succeeded=False)
    j.update(has_background=True)
    return ledger.update(j, call, background=True, predicted=None)


def detach(j: Journal, call: Call) -> None:
    """Stop waiting for a call whose work goes on elsewhere. In a task, which is being cancelled, that ends it."""
    if j.thread.root:
        ledger.close(j, call, results.GIVEN_UP)
    else:
        j.chat.call_in_background(j, enter(j, call))


def has_work(j: Journal) -> bool:
    """Whether a call in the background has been decided, or cut off, and so needs a run."""
    return j.thread.has_background and any(call.background for call in calls.decisive(j.tx, j.thread.id))
