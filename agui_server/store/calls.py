"""The call ledger."""

from typing import NamedTuple

from sqlalchemy import and_, bindparam, case, exists, or_, select

from agui_server.core.base.call_records import Call, CallState, Effect
from agui_server.core.base.records import Thread
from agui_server.store.database import Query, Tx
from agui_server.store.interrupts import OPEN
from agui_server.store.rows import Rows
from agui_server.store.tables import calls, interrupts, messages

rows = Rows(Call, calls)


class Outline(NamedTuple):
    """A call without its arguments, which may be as large as a file."""

    id: str
    thread_id: str
    node: int
    state: CallState
    effect: Effect

    @property
    def in_doubt(self) -> bool:
        return self.effect == "maybe" and self.state != "started"


OUTLINES = select(*(calls.c[name] for name in Outline._fields))
_IN_DOUBT = and_(calls.c.effect == "maybe", calls.c.state != "started")
_HAS_NOTE = exists().where(messages.c.thread_id == bindparam("top"), messages.c.role == "note")
SUSPECTS = OUTLINES.where(
    calls.c.name == bindparam("name"), calls.c.effect != "none", or_(_IN_DOUBT, _HAS_NOTE)
)
"""A branch that leaves an effect behind gets a note. In a thread without one, only a call in doubt can be a suspect."""

_IN_ORDER = (calls.c.node, calls.c.position)
_GET = Query(rows.select("id"))
_OPEN = Query(rows.select("thread_id", "open").order_by(*_IN_ORDER))
_IN_FRONT = Query(rows.select("thread_id", "open").where(~calls.c.background).order_by(*_IN_ORDER))
_BEHIND = Query(rows.select("thread_id", "open").where(calls.c.background).order_by(*_IN_ORDER))
_ELSEWHERE = Query(
    rows.select("thread_id", "open")
    .with_only_columns(calls.c.id)
    .where(calls.c.due.is_not(None), ~calls.c.background)
    .limit(1)
)
_asked = interrupts.alias("asked")
_WAITS = exists().where(interrupts.c.id == calls.c.interrupt_id, interrupts.c.status == OPEN)
_ONE_THAT_WAITS = (
    select(_asked.c.call_id)
    .where(_asked.c.thread_id == bindparam("thread_id"), _asked.c.status == OPEN, ~_asked.c.background)
    .limit(1)
)
_running = calls.alias("running")
_ONE_THAT_RUNS = (
    select(_running.c.id)
    .where(_running.c.thread_id == bindparam("thread_id"), _running.c.open == bindparam("open"))
    .where(_running.c.state == "started", _running.c.due.is_(None))
    .limit(1)
)
_UNLESS_A_PLAN = case((calls.c.state == "supervising", "{}"), else_=calls.c.args)
_DECISIVE = Query(
    rows.select("thread_id", "open")
    .with_only_columns(*(_UNLESS_A_PLAN if column is calls.c.args else column for column in rows.columns))
    .where(or_(~_WAITS, calls.c.id == _ONE_THAT_WAITS.scalar_subquery()))
    .where(
        or_(
            calls.c.state != "started",
            and_(calls.c.due.is_not(None), ~calls.c.background),
            calls.c.id == _ONE_THAT_RUNS.scalar_subquery(),
        )
    )
    .order_by(*_IN_ORDER)
)
_WITH_EFFECT = Query(rows.select("thread_id").where(calls.c.effect != "none").order_by(*_IN_ORDER))
_SUSPECTS = Query(SUSPECTS.where(calls.c.thread_id == bindparam("top")).order_by(*_IN_ORDER))
_IDS = Query(select(calls.c.id).where(calls.c.thread_id == bindparam("thread_id")))


def get(tx: Tx, call_id: str) -> Call | None:
    return rows.first(tx, _GET, id=call_id)


def unfinished(tx: Tx, thread_id: str, *, with_background: bool = False) -> list[Call]:
    query = _OPEN if with_background else _IN_FRONT
    return rows.all(tx, query, thread_id=thread_id, open=True)


def in_background(tx: Tx, thread: Thread) -> list[Call]:
    """The unfinished calls that the conversation has gone on without."""
    return rows.all(tx, _BEHIND, thread_id=thread.id, open=True) if thread.has_background else []


def waits_for_report(tx: Tx, thread_id: str) -> bool:
    """Whether the conversation waits for a call whose work goes on elsewhere."""
    return bool(tx.all(_ELSEWHERE, thread_id=thread_id, open=True))


def decisive(tx: Tx, thread_id: str) -> list[Call]:
    """The unfinished calls that decide what happens next. One stands for all that run, and one for all that wait.

    A call in the background is among them only while there is something to do for it.
    A call that waits for its tasks comes without its arguments, which hold the whole plan.
    """
    return rows.all(tx, _DECISIVE, thread_id=thread_id, open=True)


def with_effect(tx: Tx, thread_id: str) -> list[Call]:
    """The thread's calls that had or may have had an effect, oldest first."""
    return rows.all(tx, _WITH_EFFECT, thread_id=thread_id)


def suspects(tx: Tx, thread_id: str, tool: str) -> list[Outline]:
    """Those calls of one tool that a new call may repeat."""
    return [Outline(*row) for row in tx.all(_SUSPECTS, top=thread_id, name=tool)]


def ids(tx: Tx, thread_id: str) -> set[str]:
    return {row[0] for row in tx.all(_IDS, thread_id=thread_id)}
