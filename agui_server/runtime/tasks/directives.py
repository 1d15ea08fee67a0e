"""Carries out directives: a person's commands to a task, such as pause, retry or cancel."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from agui_server.core.agent import DELEGATE
from agui_server.core.base.call_records import Call
from agui_server.core.base.errors import Conflict, suggest
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import FOLLOW_UP, Tally
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.core.runs.tree import Tree
from agui_server.core.tasks.directives import refusal
from agui_server.core.tasks.plans import cycle
from agui_server.core.tasks.task import BLOCKING, UNFINISHED, Command, Directive, Task, activity_id
from agui_server.runtime.base import access, quotas, storage
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import requesters
from agui_server.runtime.tasks import graph
from agui_server.runtime.tasks.queries import Detail
from agui_server.runtime.tasks.work import open_task, work
from agui_server.store import calls, messages, tasks
from agui_server.store.database import Tx

Step = Callable[[Journal, Task, str | None, User], None]


async def submit(rt: Runtime, user: User, task_id: str, command: Command, text: str | None) -> Detail:
    """Carry out a user's directive, and return the task as it is afterwards."""

    def transaction(tx: Tx) -> Detail:
        thread = access.task_thread(tx, Scope.of(user), task_id, lock=True)
        with Journal(rt, tx, access.thread(tx, Scope.of(user), thread.root or "")) as root:
            _direct(root, tasks.get(tx, task_id), command, text, user)
        if text or command not in ("pause", "resume", "cancel"):
            storage.require_room(rt, tx, thread.owner)
        return Detail(tasks.get(tx, task_id), thread.usage)

    return await rt.db.write(transaction)


def _direct(root: Journal, task: Task, command: Command, text: str | None, user: User) -> None:
    if reason := refusal(task, command):
        raise _refused(reason)
    if command == "resume" and task.parent and (above := tasks.get(root.tx, task.parent)).status == "paused":
        raise _refused(f"Its supervisor, the task {above.name}, is paused. Resume that task instead.")
    if command in ("retry", "redirect") and (cause := graph.blocker(root, task)):
        raise _refused(f"It needs the result of {cause.name}. Retry or complete that task first.")
    _reach_supervisor(root, task, user)
    if text and command != "add_dependency":
        requesters.note(root, user, "directive")
        with open_task(root, task.id) as j:
            requesters.reclaim(j, user)
    carry_out(root, task, command, text, user)


def carry_out(root: Journal, task: Task, command: Command, text: str | None, user: User) -> None:
    _note(root, task, command, text, user)
    _STEPS[command](root, task, text, user)


def _note(root: Journal, task: Task, command: Command, text: str | None, user: User) -> None:
    given = Directive(command=command, text=text, user=user.id, at=now())
    tasks.rows.save(root.tx, task, replace(task, directives=(*task.directives, given)))
    root.audit("directive", None, user=user, taskId=task.id, command=command, text=text)


def _refused(reason: str) -> Conflict:
    return Conflict(reason, code="not_applicable")


def _reach_supervisor(root: Journal, task: Task, user: User) -> None:
    """Refuse a directive unless the task's supervisor is waiting for it. An idle root is made to wait again."""
    if task.told and not _on_current_branch(root, task):
        raise _refused("The task belongs to another branch of its thread. Switch to that branch first.")
    if root.busy and root.run.stop:
        raise _refused("Its thread is stopping. Try again once it has.")
    waits = tasks.supervising(root.tx, task.supervisor)
    if task.parent is not None:
        parent = tasks.get(root.tx, task.parent)
        if parent.status not in UNFINISHED or parent.status == "pending":
            raise _refused(f"Its supervisor, the task {parent.name}, has stopped. Direct that task instead.")
    elif not waits and root.thread.status == "idle" and not calls.unfinished(root.tx, root.thread.id):
        # This starts a run, with a fresh budget for tasks.
        quotas.charge(root, root.rt.served(root.thread.agent).agent, user)
        _wait_again(root)
        return
    if not waits:
        raise _refused("Its supervisor is in the middle of an answer. Try again once that is done.")


def _on_current_branch(root: Journal, task: Task) -> bool:
    path = Tree(messages.links(root.tx, task.root)).path(root.thread.leaf)
    return any(link.id == activity_id(task.call_id) for link in path)


def _wait_again(root: Journal) -> None:
    call = Call(
        id=new_id("call"),
        thread_id=root.thread.id,
        node=root.thread.leaf,
        position=FOLLOW_UP,
        name=DELEGATE,
        requester=root.thread.actor,
        state="supervising",
        args={},
    )
    calls.rows.insert(root.tx, call)
    root.update(tally=Tally())


def _below(root: Journal, task: Task) -> Iterator[Task]:
    for child in tasks.unsettled(root.tx, task.id):
        yield child
        yield from _below(root, child)


def _pause(root: Journal, task: Task, text: str | None, user: User) -> None:
    graph.change(root, task.id, status="paused")
    for child in _below(root, task):
        if refusal(child, "pause") is None:
            _note(root, child, "pause", text, user)
            graph.change(root, child.id, status="paused")


def _resume(root: Journal, task: Task, text: str | None, user: User) -> None:
    for child in _below(root, task):
        if child.status == "paused":
            _note(root, child, "resume", text, user)
            _release(root, child)
    _release(root, task)


def _release(root: Journal, task: Task) -> None:
    with open_task(root, task.id) as j:
        goes_on = j.thread.status != "idle" and not (j.busy and j.run.stop)
        waits = bool(task.interrupts) and not task.active
    graph.change(root, task.id, status="pending" if not goes_on else "waiting" if waits else "running")
    graph.recheck(root, [task.id])
    work(root).due[task.id] = None


def _cancel(root: Journal, task: Task, text: str | None, user: User) -> None:
    graph.halt(root, task.id, user, status="cancelled", error=_because("cancelled", text))


def _prune(root: Journal, task: Task, text: str | None, user: User) -> None:
    due, seen = [task.id], {task.id}
    for task_id in due:
        each = tasks.get(root.tx, task_id)
        if each.status != "succeeded":
            graph.halt(root, task_id, user, status="cancelled", error=_because("pruned", text))
            due += [dependant for dependant in each.dependants if dependant not in seen]
            seen.update(each.dependants)


def _because(done: str, text: str | None) -> str:
    return f"A person {done} it." + (f" Their reason: {text}" if text else "")


def _complete(root: Journal, task: Task, text: str | None, user: User) -> None:
    graph.halt(root, task.id, user, status="succeeded", result=text, typed=False, error=None, undone={})


def _redirect(root: Journal, task: Task, text: str | None, user: User) -> None:
    _run_again(root, task, user, f"A person has redirected this task. From now on: {text}")


def _retry(root: Journal, task: Task, text: str | None, user: User) -> None:
    again = "This task did not finish. Go on with it, and do not repeat what is done."
    _run_again(root, task, user, *([again] if task.attempt else []), *([text] if text else []))


def _run_again(root: Journal, task: Task, user: User, *words: str) -> None:
    unsaid = (*task.unsaid, *words)
    graph.halt(root, task.id, user, status="pending", result=None, error=None, undone={}, unsaid=unsaid)


def _add_dependency(root: Journal, task: Task, text: str | None, user: User) -> None:
    siblings = tasks.of_supervisor(root.tx, task.supervisor)
    known = {each.name: each for each in siblings} | {each.id: each for each in siblings}
    if (needed := known.get(text or "")) is None:
        hint = suggest(text or "", {each.name for each in siblings} - {task.name})
        raise _refused(f"Its supervisor has no task {(text or '')[:80]!r}. {hint}")
    if needed.id in task.after:
        raise _refused(f"It depends on {needed.name} already.")
    after = (*task.after, needed.id)
    if loop := cycle({each.id: each.after for each in siblings} | {task.id: after}):
        raise _refused(f"That would make a cycle: {' -> '.join(known[each].name for each in loop)}.")
    tasks.rows.save(root.tx, needed, replace(needed, dependants=(*needed.dependants, task.id)))
    graph.change(root, task.id, after=after, unmet=task.unmet + (not needed.delivered))
    if needed.status in BLOCKING:
        graph.recheck(root, [task.id])


_STEPS: dict[Command, Step] = {
    "pause": _pause,
    "resume": _resume,
    "cancel": _cancel,
    "prune": _prune,
    "complete": _complete,
    "redirect": _redirect,
    "retry": _retry,
    "add_dependency": _add_dependency,
}
