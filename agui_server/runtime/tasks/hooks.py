"""Plugs task graphs into the layers below, which never import them."""

from collections.abc import Sequence

from agui_server.core.base.call_records import Call
from agui_server.core.base.records import Node, Run
from agui_server.core.base.request import RunRequest
from agui_server.core.base.state import Change
from agui_server.core.base.user import User
from agui_server.core.calls.approval import Reviewed, ReviewedEdits
from agui_server.core.calls.interrupts import TakenAnswers
from agui_server.runtime.base.hooks import TaskHooks
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.tasks import answering, events, graph, guards, scheduler
from agui_server.runtime.tasks.work import TaskWork, work
from agui_server.store import tasks


class TaskGraphHooks(TaskWork, TaskHooks[Journal]):
    def messages_added(self, nodes: Sequence[Node]) -> None:
        self.added += nodes

    def run_saved(self, before: Run | None, after: Run) -> None:
        self.runs.append((before, after))

    def state_changed(self, change: Change) -> None:
        self.state_change = change

    def plan_accepted(self, call: Call) -> None:
        self.plans.append(call)

    def user_stopped(self, user: User | None) -> None:
        (work(self.root) if self.root else self).stopped_by = user

    def cancel_some(self, j: Journal, user: User | None) -> bool:
        return j.thread.tally is not None and graph.cancel_some(j, user)

    def is_paused(self, j: Journal) -> bool:
        return guards.is_paused(j)

    def is_withdrawn(self, j: Journal, call: Call) -> bool:
        return guards.is_withdrawn(j, call)

    def review_repeat(self, j: Journal, call: Call, reviewed: Reviewed) -> Reviewed | None:
        return guards.review_repeat(j, call, reviewed)

    def invocation(self, j: Journal) -> str | None:
        return tasks.without_goal(j.tx, j.thread.id).invocation if j.thread.root else None

    def take_answers(
        self, j: Journal, request: RunRequest, user: User, edited: ReviewedEdits
    ) -> TakenAnswers:
        return answering.take(j, request, user, edited)

    def run_ending(self, j: Journal) -> None:
        events.suspend_all(j)

    def before_write(self, j: Journal) -> None:
        if j.thread.root is None and (j.thread.tally or self.plans):
            scheduler.settle(j)

    def after_write(self, j: Journal, *, changed: bool) -> None:
        if j.thread.root is not None and (changed or self.root is None):
            scheduler.task_changed(j)
