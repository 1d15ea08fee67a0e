"""Reads tasks for a user: one task, or a page of a thread's tasks."""

import json
from typing import NamedTuple

from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.tasks.task import Task
from agui_server.runtime.base import access
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import tasks
from agui_server.store.database import Tx


class Detail(NamedTuple):
    task: Task
    usage: list[Json]


async def get(rt: Runtime, user: User, task_id: str) -> Detail:
    def read(tx: Tx) -> Detail:
        usage = access.task_thread(tx, Scope.of(user), task_id).usage
        return Detail(tasks.get(tx, task_id), usage)

    return await rt.db.read(read)


async def page(rt: Runtime, user: User, thread_id: str, *, after: int, limit: int) -> list[Detail]:
    def read(tx: Tx) -> list[Detail]:
        whole = access.thread(tx, Scope.of(user), thread_id).root is None
        found = tasks.page(tx, thread_id, whole_tree=whole, after=after, limit=limit)
        return [Detail(task, json.loads(usage)) for task, usage in found]

    return await rt.db.read(read)
