"""The calls that have changed the world, or may have, in a user's thread and all of its tasks."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import TypeVar

from agui_server.core.agent import DELEGATE
from agui_server.core.base.call_records import Call
from agui_server.core.base.records import Thread
from agui_server.store import calls, tasks
from agui_server.store.database import Tx

C = TypeVar("C", bound=Call | calls.Outline)


def of_thread(tx: Tx, top: Thread) -> list[Call]:
    """Oldest first. A `delegate` call is left out, since its tasks' own calls say what it did."""
    if top.tally is None:
        return calls.with_effect(tx, top.id)
    return [call for call in tasks.effects(tx, top.id) if call.name != DELEGATE]


def suspects(tx: Tx, top: Thread, tool: str) -> list[calls.Outline]:
    """One tool's effects that are in doubt or may be on another branch, oldest first and without their arguments."""
    return (calls.suspects if top.tally is None else tasks.suspects)(tx, top.id, tool)


def asked_for_in(tx: Tx, top: Thread, effects: Sequence[C], nodes: Collection[int]) -> list[C]:
    """Those that one of these messages of `top` asked for, either itself or through a task."""

    @cache
    def node_of(task_id: str) -> int:
        plan = tasks.plan_of(tx, task_id)
        return plan.node if plan.thread_id == top.id else node_of(plan.thread_id)

    return [
        call
        for call in effects
        if (call.node if call.thread_id == top.id else node_of(call.thread_id)) in nodes
    ]
