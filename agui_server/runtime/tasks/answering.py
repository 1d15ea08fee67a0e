"""Takes the answers that reach a root thread, some of which are meant for its tasks."""

from dataclasses import replace
from functools import partial

from agui_server.core.base.errors import AguiError
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.user import User
from agui_server.core.calls.approval import ReviewedEdits, may_answer
from agui_server.core.calls.interrupts import TakenAnswers, answered
from agui_server.core.tasks.task import UNFINISHED, Command, Task, pause_interrupt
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
    for thread_id, share in shares.items():
        own = replace(request, answers=tuple(share))
        if thread_id == root.thread.id:
            parts.append(answers.take(root, own, user, edited))
            continue
        with open_task(root, thread_id) as j:
            expired = answers.expire(j)
            parts.append(answers.take(j, own, user, edited))
            if (expired or parts[-1].settled) and not j.busy:
                carry_on = RunRequest(thread_id=thread_id, via="direct")
                advance.start(j, advance.new_run(j, carry_on, user), carry_on)
        # An answer to a parked run changes nothing in its thread, so nothing else would wake it.
        work(root).due[thread_id] = None
    return TakenAnswers(
        known=any(part.known for part in parts),
        settled=any(part.settled for part in parts),
        problems={key: problem for part in parts for key, problem in part.problems.items()},
    )


def overrule(root: Journal) -> None:
    """If a user sent a message instead of answering, cancel the tasks that were waiting for them.

    Otherwise the supervisor would not read the message until all of its tasks had ended.
    """
    user, work(root).typed_by = work(root).typed_by, None
    if user is None or root.thread.tally is None:
        return
    asked = interrupts.below(root.tx, root.thread.id)
    asking = [each.thread_id for each in asked]
    others = {each.thread_id for each in asked if not may_answer(user, each)}
    paused = [task.id for task in tasks.paused(root.tx, root.thread.id)]
    reason = "The user wrote a message instead of answering."
    for task_id in dict.fromkeys([*asking, *paused]):
        if task_id not in others and tasks.get(root.tx, task_id).status in UNFINISHED:
            graph.halt(root, task_id, user, status="cancelled", error=reason)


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
    if tasks.get(root.tx, task_id).status == "paused":
        directives.carry_out(root, tasks.get(root.tx, task_id), command, None, user)
