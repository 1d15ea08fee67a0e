"""Changes one task, and carries the change on to its clients, its dependants and its supervisor.

Every function takes the root's journal. The root's lock puts all changes to a tree in order.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from agui_server.core.base.ids import now
from agui_server.core.base.user import User
from agui_server.core.calls import results
from agui_server.core.tasks.task import BLOCKING, UNFINISHED, Task
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import ledger
from agui_server.runtime.runs import advance, stop
from agui_server.runtime.tasks import events
from agui_server.runtime.tasks.work import open_task, work
from agui_server.store import calls, tasks

SUPERVISOR_STOPPED = "Its supervisor was stopped."
AT_ONCE = 20
"""How many tasks one transaction cancels, or starts on their answers. On SQLite, all other writes wait for it."""


def ensure_live_run(root: Journal) -> bool:
    """Start a run on the root if it has none, to carry a task's events. False if it no longer waits for tasks."""
    if not tasks.supervising(root.tx, root.thread.id):
        return False
    if not root.busy:
        advance.start_own(root)
    return root.busy


def change(root: Journal, task_id: str, **changes: Any) -> Task:
    """Returns the changed task, without its goal."""
    before, task = _write(root, task_id, changes)
    if gained := task.delivered - before.delivered:
        for dependant in tasks.several(root.tx, task.dependants):
            tasks.rows.save(root.tx, dependant, replace(dependant, unmet=dependant.unmet - gained))
    if (task.status in BLOCKING) != (before.status in BLOCKING):
        recheck(root, task.dependants)
    return task


def recheck(root: Journal, task_ids: Iterable[str]) -> None:
    """Block the tasks whose inputs have failed, and unblock those whose inputs may succeed again, down the graph."""
    due = list(task_ids)
    while due:
        task = tasks.get(root.tx, due.pop())
        if task.status not in ("pending", "blocked"):
            continue
        cause = blocker(root, task)
        error = f"It needs the result of {cause.name}, which has none." if cause else None
        status = "blocked" if cause else "pending"
        if (status, error) != (task.status, task.error):
            _write(root, task.id, {"status": status, "error": error})
        if status != task.status:
            due += task.dependants


def blocker(root: Journal, task: Task) -> Task | None:
    return next((each for each in tasks.several(root.tx, task.after) if each.status in BLOCKING), None)


def halt(root: Journal, task_id: str, user: User | None, **changes: Any) -> Task:
    """Change a task, and stop its thread as a cancel does."""
    was_paused = tasks.get(root.tx, task_id).status == "paused"
    task = change(root, task_id, **changes)
    if task.busy:
        with open_task(root, task_id) as j:
            stop.stop_thread(j, user)
            # An approved call normally runs despite a stop. One that a pause was holding back does not.
            for call in calls.unfinished(j.tx, task_id) if was_paused and j.busy else ():
                if call.state not in ("started", "supervising"):
                    ledger.close(j, call, results.STOPPED)
    return task


def cancel_all(root: Journal, supervisor: str, user: User | None, reason: str) -> None:
    # Dependants first, so that they are not shown as blocked on the way.
    for task in reversed(tasks.unsettled(root.tx, supervisor)):
        if task.status in UNFINISHED:
            halt(root, task.id, user, status="cancelled", error=reason)


def cancel_some(root: Journal, user: User | None) -> bool:
    """Ahead of a stop, cancel some of the tasks that need no worker. False once few enough are left for the stop.

    Each supervisor keeps a task that depends on no other, because it would go on if all of its tasks had ended.
    """
    resting = tasks.resting(root.tx, root.thread.id)
    kept = {each.supervisor: each.id for each in resting if not each.unmet}
    spare = [each.id for each in resting if each.id != kept.get(each.supervisor)]
    if len(spare) <= AT_ONCE:
        return False
    for task_id in spare[:AT_ONCE]:
        halt(root, task_id, user, status="cancelled", error=SUPERVISOR_STOPPED)
    return True


def _write(root: Journal, task_id: str, changes: dict[str, Any]) -> tuple[Task, Task]:
    before = tasks.without_goal(root.tx, task_id)
    task = replace(before, **changes)
    if task == before:
        return before, task
    settled = task.status not in UNFINISHED and not task.busy
    task = replace(task, settled=settled, told=task.told and task.status == before.status, updated_at=now())
    tasks.rows.save(root.tx, before, task)
    if shown := ensure_live_run(root):
        task = events.announce(root, task_id)
        events.changed(root, before, task)
    if settled and task.invoked:
        if shown:
            events.ended(root, task)
        tasks.rows.save(root.tx, task, task := replace(task, invoked=False, announced=None))
    if settled and not before.settled:
        work(root).due[task.supervisor] = None
    return before, task
