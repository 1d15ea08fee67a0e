"""Takes the answers that reach a root thread, some of which are meant for its tasks."""

from dataclasses import replace
from functools import partial

from agui_server.core.base.errors import AguiError
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.user import User
from agui_server.core.calls.approval import ReviewedEdits
from agui_server.core.calls.interrupts import TakenAnswers, answered
from agui_server.core.tasks.task import Command, Task, pause_interrupt
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import answers
from agui_server.runtime.runs import advance
from agui_server.runtime.tasks import directives, graph
from agui_server.runtime.tasks.work import open_task, work
from agui_server.store import interrupts, tasks


def take(root: Journal, request: RunRequest, user: User, edited: ReviewedEdits) -> TakenAnswers:
    """Record each answer in the thread that it belongs to, which is the root or one of its tasks."""
    if root.thread.tally is None:
        return answers.take(root, request, user, edited)
    shares: dict[str, list[Answer]] = {}
    parts = []
    for answer in request.answers:
        asked = interrupts.get(root.tx, answer.interrupt_id)
        paused = None if asked else tasks.find(root.tx, answer.interrupt_id.partition(":paused:")[0])
        if paused and paused.root == root.thread.id and paused.id != answer.interrupt_id:
            parts.append(_take_pause(root, paused, answer, request, user))
        else:
            thread_id = asked.thread_id if asked and asked.root == root.thread.id else root.thread.id
            shares.setdefault(thread_id, []).append(answer)
    for number, (thread_id, share) in enumerate(shares.items()):
        own = replace(request, answers=tuple(share))
        if thread_id == root.thread.id:
            parts.append(answers.take(root, own, user, edited))
            continue
        with open_task(root, thread_id) as j:
            expired = answers.expire(j)
            parts.append(answers.take(j, own, user, edited))
            if (expired or parts[-1].settled) and not j.busy:
                if number >= min(graph.AT_ONCE, root.limits.parallel_tasks):
                    tasks.set_answered(root.tx, thread_id, True)
                    continue
                _carry_on(j, user)
        # An answer to a parked run changes nothing in its thread, so nothing else would wake it.
        work(root).due[thread_id] = None
    return TakenAnswers(
        known=any(part.known for part in parts),
        settled=any(part.settled for part in parts),
        problems={key: problem for part in parts for key, problem in part.problems.items()},
    )


def start_answered(root: Journal, limit: int) -> bool:
    """Start tasks whose answers had to wait for a free place. False if there are none."""
    waiting = tasks.answered(root.tx, root.thread.id, limit)
    for task in waiting:
        tasks.set_answered(root.tx, task.id, False)
        with open_task(root, task.id) as j:
            if j.thread.status == "interrupted":
                _carry_on(j, j.thread.actor)
        work(root).due[task.id] = None
    return bool(waiting)


def _carry_on(j: Journal, user: User) -> None:
    request = RunRequest(thread_id=j.thread.id, via="direct")
    advance.start(j, advance.new_run(j, request, user), request)


def _take_pause(root: Journal, task: Task, answer: Answer, request: RunRequest, user: User) -> TakenAnswers:
    asked = pause_interrupt(task, root.thread.owner)
    if task.status != "paused" or asked.id != answer.interrupt_id:
        return TakenAnswers(known=True)
    try:
        command: Command = "resume" if answered(asked, answer, user).status == "approved" else "cancel"
    except AguiError as error:
        if request.via != "agui":
            raise
        return TakenAnswers(known=True, problems={asked.id: error.message})
    # Later, so that the change is shown in the run that this request is about to start.
    work(root).later.append(partial(_unpause, task.id, command, user))
    return TakenAnswers(known=True, settled=True)


def _unpause(task_id: str, command: Command, user: User, root: Journal) -> None:
    if tasks.without_goal(root.tx, task_id).status == "paused":
        directives.carry_out(root, tasks.get(root.tx, task_id), command, None, user)
