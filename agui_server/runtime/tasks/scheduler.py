"""Moves a tree of tasks on, in the same transaction as whatever changed one of its threads.

So nothing is left between a task's end and its dependants' start for a crash to lose, and nothing has to poll.
"""

import json
from functools import partial

from agui_server.core.agent import DELEGATE
from agui_server.core.base.call_records import Call
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import Run, Tally
from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import Json, dump_json
from agui_server.core.calls.interrupts import to_agui
from agui_server.core.runs import decide
from agui_server.core.tasks import plans
from agui_server.core.tasks.task import AT_WORK, Task, spent_limit, undone_after
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.runs import advance
from agui_server.runtime.tasks import answering, delegation, graph, sharing
from agui_server.runtime.tasks.work import open_task, work
from agui_server.store import calls, interrupts, messages, tasks, threads

LISTED_INTERRUPTS = 10
"""A task's record lists this many of its open interrupts. It is stored and sent again after each answer."""
_STOPPED: Json = {"status": "cancelled", "error": "It was stopped."}


def task_changed(j: Journal) -> None:
    """Have the root act on what was just written to this task's thread."""
    if opened_from := work(j).root:
        work(opened_from).later.append(partial(_absorb, j))
        return
    locked = threads.get(j.tx, j.thread.root or "")
    assert locked is not None
    with Journal(j.rt, j.tx, locked) as root:
        work(root).stopped_by = work(j).stopped_by
        work(root).later.append(partial(_absorb, j))


def settle(root: Journal) -> None:
    """Take every step in this tree that needs only the database, such as making, ending and starting tasks."""
    todo = work(root)
    # If the root was opened only because a task changed, its own run has nothing new to decide.
    wake = root.changed or not todo.later
    while True:
        if any(node.role == "user" for node in todo.added) and root.thread.tally:
            root.update(tally=Tally())
        todo.added.clear()
        while todo.plans:
            delegation.begin(root, root, todo.plans.pop(0))
        _catch_up(root)
        sharing.pool(root)
        epoch = root.thread.epoch
        _supervise(root, root, wake=wake)
        wake = False
        if not (todo.later or todo.due) and root.busy:
            _hold_to_budget(root)
        if not (todo.later or todo.due) and root.busy:
            _start_ready(root)
        if not (todo.later or todo.due) and root.parked and not _has_work(root):
            advance.finish(root, decide.Suspend())
            advance.start_queued(root)
        if not (todo.later or todo.due) and epoch == root.thread.epoch:
            return


def _has_work(root: Journal) -> bool:
    return bool(tasks.count_active(root.tx, root.thread.id)) or calls.waits_for_report(
        root.tx, root.thread.id
    )


def _catch_up(root: Journal) -> None:
    """Work off the root's to-do lists. Tasks are refreshed last, so their messages go out before they are finished."""
    todo = work(root)
    while todo.later or todo.due:
        if todo.later:
            todo.later.popleft()(root)
        elif (task_id := todo.due.popitem()[0]) != root.thread.id:
            _refresh(root, task_id)


def _absorb(past: Journal, root: Journal) -> None:
    """Act on the changes that `past`, a closed journal, made to a task's thread."""
    task_id = past.thread.id
    sharing.report(root, past)
    for node in work(past).added:
        if node.role == "tool" and (call := calls.get(root.tx, node.data["toolCallId"])):
            _note_call(root, task_id, call)
    if _was_stopped(past) and tasks.without_goal(root.tx, task_id).status in (*AT_WORK, "paused"):
        graph.halt(root, task_id, work(root).stopped_by, **_STOPPED)
    for call in work(past).plans:
        with open_task(root, task_id) as j:
            delegation.begin(root, j, call)
    # The first run to end decides. A repeated answer may have started a second one, which is then stopped.
    ending = next(filter(None, (_ending(past, run) for _, run in work(past).runs)), None)
    if ending and tasks.without_goal(root.tx, task_id).status in AT_WORK:
        graph.halt(root, task_id, work(root).stopped_by, **ending)
    work(root).due[task_id] = None


def _note_call(root: Journal, task_id: str, call: Call) -> None:
    """Record on a task what one of its calls did, so that its status never hides that."""
    task = tasks.without_goal(root.tx, task_id)
    uncertain = task.uncertain or call.effect == "maybe"
    graph.change(root, task_id, uncertain=uncertain, undone=undone_after(task.undone, call))
    above: str | None = task_id if call.effect == "done" and call.name != DELEGATE else None
    while above:
        done = tasks.without_goal(root.tx, above).carried_out
        above = graph.change(root, above, carried_out=tuple(dict.fromkeys((*done, call.name)))).parent


def _was_stopped(past: Journal) -> bool:
    """Whether someone stopped the task's run. That cancels the task at once, or a paused one would go on."""
    return any(run.stop and not (before and before.stop) for before, run in work(past).runs)


def _refresh(root: Journal, task_id: str) -> None:
    """Let a task go on if it can, and make its record match its thread."""
    with open_task(root, task_id) as j:
        _supervise(root, j, wake=True)
    if work(root).later:
        work(root).due[task_id] = None
        return
    first = interrupts.unanswered(j.tx, task_id, LISTED_INTERRUPTS)
    asked = [to_agui(each).model_dump(by_alias=True) for each in first]
    active = j.busy and (not j.parked or calls.waits_for_report(j.tx, task_id))
    changes: Json = {"busy": j.thread.status != "idle", "active": active, "interrupts": asked}
    if tasks.without_goal(root.tx, task_id).status in AT_WORK:
        changes["status"] = "waiting" if asked and not active else "running"
    graph.change(root, task_id, **changes)


def _ending(past: Journal, run: Run) -> Json | None:
    """The changes to a task whose run has ended like this. None if the task goes on."""
    if run.terminal is None:
        return None
    event = json.loads(run.terminal)
    if event["type"] == "RUN_ERROR":
        return {"status": "failed", "error": event["message"]}
    if event["outcome"]["type"] == "interrupt":
        return None
    if event["outcome"]["type"] == "success":
        if "result" in event:
            return {"status": "succeeded", "result": dump_json(event["result"]), "typed": True}
        last = messages.last_spoken(past.tx, past.thread.id, past.thread.leaf)
        said = last.data.get("content") if last and last.role == "assistant" else None
        return {"status": "succeeded", "result": said or "", "typed": False}
    if (reason := event["metadata"]["reason"]) == "stopped":
        return _STOPPED
    return {"status": "failed", "error": f"It ended before it was done ({reason})."}


def _supervise(root: Journal, j: Journal, *, wake: bool) -> None:
    """Cancel the tasks of a supervisor that has stopped, and wake one whose tasks have all ended."""
    waits = bool(tasks.supervising(j.tx, j.thread.id))
    if not waits or (j.busy and j.run.stop):
        graph.cancel_all(root, j.thread.id, work(root).stopped_by, graph.SUPERVISOR_STOPPED)
    if not j.parked:
        return
    if waits and not tasks.any_unsettled(j.tx, j.thread.id):
        delegation.end(j)
        wake = True
    if wake:
        advance.wake(j)


def _hold_to_budget(root: Journal) -> None:
    if limit := spent_limit(root.thread.tally or Tally(), root.run, root.limits):
        reason = f"The whole job reached its limit on {limit}."
        graph.cancel_all(root, root.thread.id, None, reason)


def _start_ready(root: Journal) -> None:
    free = root.limits.parallel_tasks - tasks.count_active(root.tx, root.thread.id)
    if free <= 0 or answering.start_answered(root, free):
        return
    for task in tasks.ready(root.tx, root.thread.id, free):
        if task.parent and tasks.without_goal(root.tx, task.parent).status == "paused":
            graph.change(root, task.id, status="paused")
            # This makes `settle` go round again, and give the free place to another task.
            work(root).due[task.id] = None
        else:
            _start(root, task)


def _start(root: Journal, task: Task) -> None:
    brief = [] if task.attempt else [plans.with_inputs(task.goal, tasks.several(root.tx, task.after))]
    message = {
        "id": new_id("msg"),
        "role": "user",
        "content": "\n\n".join([*brief, *task.unsaid]) or "Go on.",
    }
    task = graph.change(
        root,
        task.id,
        status="running",
        busy=True,
        active=True,
        invoked=True,
        attempt=task.attempt + (not task.invoked),
        guarded=task.guarded or task.attempt > 0,
        unsaid=(),
    )
    with open_task(root, task.id) as j:
        sharing.inherit(root, j)
        if task.guarded:
            j.update(grants=())
        request = RunRequest(thread_id=task.id, via="direct", messages=[message])
        advance.start(j, advance.new_run(j, request, j.thread.actor), request)
