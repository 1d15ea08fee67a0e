"""Tasks. Whatever runs for each step of a task goes by an index, so that its cost does not grow with the graph."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, false, func, literal, or_, select, true, update

from agui_server.core.base.call_records import Call, Effect
from agui_server.core.tasks.task import UNFINISHED, Task
from agui_server.store import calls, tables
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import tasks, threads

rows = Rows(Task, tasks)


class Resting(NamedTuple):
    """An unfinished task that needs no worker now."""

    id: str
    supervisor: str
    unmet: int


def _in_tree(thread_id: ColumnElement[str]) -> ColumnElement[bool]:
    below = select(tasks.c.id).where(tasks.c.root == bindparam("root"))
    return or_(thread_id == bindparam("root"), thread_id.in_(below))


def _in_order(*names: str) -> Query:
    return Query(rows.select(*names).order_by(tasks.c.number))


def _page(name: str) -> Query:
    return Query(
        rows.select(name)
        .add_columns(threads.c.usage)
        .join(threads, threads.c.id == tasks.c.id)
        .where(tasks.c.number > bindparam("after"))
        .order_by(tasks.c.number)
        .limit(bindparam("limit"))
    )


_GET = Query(rows.select("id"))
_WITHOUT_GOAL = Query(
    rows.select("id").with_only_columns(
        *(literal("") if each is tasks.c.goal else each for each in rows.columns)
    )
)
_OF_CALL = _in_order("call_id")
_OF_SUPERVISOR = _in_order("supervisor")
_UNSETTLED = _in_order("supervisor", "settled")
_UNTOLD = _in_order("supervisor", "told")
_WITH_STATUS = _in_order("root", "status")
_ANNOUNCED = _in_order("root", "announced")
_NAMED = Query(rows.select("supervisor", "name").order_by(tasks.c.number.desc()).limit(1))
_READY = Query(
    rows.select("root", "status", "unmet", "busy").order_by(tasks.c.number).limit(bindparam("limit"))
)
_PAGES = {name: _page(name) for name in ("root", "supervisor")}
_IDS = Query(select(tasks.c.id).where(tasks.c.root == bindparam("root")))
_ACTIVE = Query(select(func.count()).where(tasks.c.root == bindparam("root"), tasks.c.active == true()))
_RESTING = Query(
    select(*(tasks.c[name] for name in Resting._fields))
    .where(tasks.c.root == bindparam("root"), tasks.c.active == false())
    .where(or_(*(tasks.c.status == status for status in UNFINISHED)))
    .order_by((tasks.c.unmet > 0).desc(), tasks.c.number.desc())
)
_ANSWERED = Query(rows.select("root", "answered").order_by(tasks.c.number).limit(bindparam("limit")))
_SET_ANSWERED = Query(update(tasks).where(tasks.c.id == bindparam("task")).values(answered=bindparam("flag")))
_ANY_UNSETTLED = Query(
    select(tasks.c.id)
    .where(tasks.c.supervisor == bindparam("supervisor"), tasks.c.settled == false())
    .limit(1)
)
_TELL = Query(
    update(tasks).where(tasks.c.supervisor == bindparam("by"), tasks.c.told == false()).values(told=true())
)
_SUPERVISING = Query(
    select(tables.calls.c.id)
    .where(
        tables.calls.c.thread_id == bindparam("thread_id"),
        tables.calls.c.open == true(),
        tables.calls.c.state == "supervising",
    )
    .order_by(tables.calls.c.position)
)
_CALL_IDS = Query(select(tables.calls.c.id).where(_in_tree(tables.calls.c.thread_id)))
_STARTED = Query(
    select(tables.calls.c.id)
    .where(
        _in_tree(tables.calls.c.thread_id), tables.calls.c.state == "started", tables.calls.c.due.is_(None)
    )
    .limit(1)
)


def find(tx: Tx, task_id: str) -> Task | None:
    return rows.first(tx, _GET, id=task_id)


_WITH_EFFECT = (_in_tree(tables.calls.c.thread_id), tables.calls.c.effect != "none")
_EFFECTS = Query(calls.rows.select().where(*_WITH_EFFECT).order_by(tables.calls.c.id))
_EFFECTS_OF_TOOL = Query(calls.rows.select("name").where(*_WITH_EFFECT).order_by(tables.calls.c.id))
_SUSPECTS = Query(calls.SUSPECTS.where(_in_tree(tables.calls.c.thread_id)).order_by(tables.calls.c.id))
_PLAN = Query(
    calls.OUTLINES.join(tasks, tasks.c.call_id == tables.calls.c.id).where(tasks.c.id == bindparam("id"))
)
_PLAN_EFFECTS = Query(
    select(tables.calls.c.effect)
    .join(tasks, tasks.c.id == tables.calls.c.thread_id)
    .where(tasks.c.call_id == bindparam("call_id"))
    .distinct()
)
_GRANTS = Query(
    select(threads.c.id, threads.c.grants).where(
        threads.c.root == bindparam("root"), threads.c.grants != "[]"
    )
)


def get(tx: Tx, task_id: str) -> Task:
    task = find(tx, task_id)
    assert task is not None
    return task


def without_goal(tx: Tx, task_id: str) -> Task:
    """The task with an empty `goal`. A goal may be long, and each of the task's steps reads the task several times."""
    return rows.load(tx.all(_WITHOUT_GOAL, id=task_id)[0])


def several(tx: Tx, task_ids: Iterable[str]) -> list[Task]:
    return [get(tx, task_id) for task_id in task_ids]


def named(tx: Tx, supervisor: str, name: str) -> Task | None:
    """The supervisor's newest task with this name. A later plan may use a name again."""
    return rows.first(tx, _NAMED, supervisor=supervisor, name=name)


def of_call(tx: Tx, call_id: str) -> list[Task]:
    return rows.all(tx, _OF_CALL, call_id=call_id)


def of_supervisor(tx: Tx, supervisor: str) -> list[Task]:
    return rows.all(tx, _OF_SUPERVISOR, supervisor=supervisor)


def unsettled(tx: Tx, supervisor: str) -> list[Task]:
    return rows.all(tx, _UNSETTLED, supervisor=supervisor, settled=False)


def any_unsettled(tx: Tx, supervisor: str) -> bool:
    return bool(tx.all(_ANY_UNSETTLED, supervisor=supervisor))


def tell(tx: Tx, supervisor: str) -> list[Task]:
    """Mark as told the tasks whose outcome this supervisor has not heard, and return them."""
    news = rows.all(tx, _UNTOLD, supervisor=supervisor, told=False)
    tx.all(_TELL, by=supervisor)
    return news


def paused(tx: Tx, root: str) -> list[Task]:
    return rows.all(tx, _WITH_STATUS, root=root, status="paused")


def announced(tx: Tx, root: str, run: str) -> list[Task]:
    return rows.all(tx, _ANNOUNCED, root=root, announced=run)


def ready(tx: Tx, root: str, limit: int) -> list[Task]:
    return rows.all(tx, _READY, root=root, status="pending", unmet=0, busy=False, limit=limit)


def resting(tx: Tx, root: str) -> list[Resting]:
    """Those that depend on others come first, and then the newest."""
    return [Resting(*row) for row in tx.all(_RESTING, root=root)]


def answered(tx: Tx, root: str, limit: int) -> list[Task]:
    return rows.all(tx, _ANSWERED, root=root, answered=True, limit=limit)


def set_answered(tx: Tx, task_id: str, flag: bool) -> None:
    tx.all(_SET_ANSWERED, task=task_id, flag=flag)


def count_active(tx: Tx, root: str) -> int:
    return int(tx.all(_ACTIVE, root=root)[0][0])


def ids(tx: Tx, root: str) -> list[str]:
    return [row[0] for row in tx.all(_IDS, root=root)]


def page(tx: Tx, thread_id: str, *, whole_tree: bool, after: int, limit: int) -> list[tuple[Task, str]]:
    """Each task with its thread's usage, as JSON text."""
    name = "root" if whole_tree else "supervisor"
    found = tx.all(_PAGES[name], **{name: thread_id}, after=after, limit=limit)
    return [(rows.load(row[:-1]), row[-1]) for row in found]


def supervising(tx: Tx, thread_id: str) -> list[str]:
    """The ids of the calls that wait for this thread's tasks. Their arguments are large, and are not loaded."""
    return [row[0] for row in tx.all(_SUPERVISING, thread_id=thread_id)]


def call_ids(tx: Tx, root: str) -> set[str]:
    return {row[0] for row in tx.all(_CALL_IDS, root=root)}


def tool_is_running(tx: Tx, root: str) -> bool:
    return bool(tx.all(_STARTED, root=root))


def effects(tx: Tx, root: str, tool: str | None = None) -> list[Call]:
    """The calls anywhere in the tree that had or may have had an effect, oldest first: those of one tool, or all."""
    if tool is None:
        return calls.rows.all(tx, _EFFECTS, root=root)
    return calls.rows.all(tx, _EFFECTS_OF_TOOL, root=root, name=tool)


def suspects(tx: Tx, root: str, tool: str) -> list[calls.Outline]:
    """Those calls of one tool that a new call may repeat, without their arguments."""
    return [calls.Outline(*row) for row in tx.all(_SUSPECTS, root=root, top=root, name=tool)]


def plan_of(tx: Tx, task_id: str) -> calls.Outline:
    """The `delegate` call that made this task."""
    return calls.Outline(*tx.all(_PLAN, id=task_id)[0])


def plan_effects(tx: Tx, call_id: str) -> set[Effect]:
    """The kinds of effect that the calls of one plan's tasks have had."""
    return {row[0] for row in tx.all(_PLAN_EFFECTS, call_id=call_id)}


def grants(tx: Tx, root: str) -> dict[str, list[str]]:
    """The tools that people have allowed for each task of a tree."""
    return {row[0]: json.loads(row[1]) for row in tx.all(_GRANTS, root=root)}
