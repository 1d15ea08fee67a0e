"""Queries for interrupts: the approvals and questions that wait for a person."""

import json
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Text, bindparam, func, literal_column, or_, select, update

from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.records import Thread
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import calls, interrupts, messages, threads

rows = Rows(Interrupt, interrupts)

OPEN = literal_column("'open'", Text)
"""Written out, not a parameter. Otherwise the partial indexes make SQLite plan the query anew each time it runs."""
_IS_OPEN = interrupts.c.status == OPEN
_BELOW = Query(rows.select("root").where(_IS_OPEN).order_by(interrupts.c.created_at, interrupts.c.id))
_GET = Query(rows.select("id"))
_OPEN = Query(
    rows.select("thread_id")
    .where(_IS_OPEN, ~interrupts.c.background)
    .join(calls, calls.c.id == interrupts.c.call_id)
    .order_by(calls.c.position)
    .limit(bindparam("limit"))
)
_ANSWERED = Query(
    rows.select("thread_id")
    .where(interrupts.c.status == literal_column("'answered'", Text))
    .order_by(interrupts.c.created_at.desc())
    .limit(bindparam("limit"))
)
BATCH = 50
"""How many interrupts one query looks up by id."""
_IN_BATCH = interrupts.c.id.in_([bindparam(f"id_{at}", type_=Text) for at in range(BATCH)])
_SEVERAL = Query(rows.select().where(_IN_BATCH))
_DIRECT_PROPOSAL = (
    select(messages.c.data)
    .where(threads.c.hidden, messages.c.thread_id == threads.c.id, messages.c.role == "assistant")
    .limit(1)
)
_TITLES = Query(
    select(interrupts.c.id, threads.c.title, _DIRECT_PROPOSAL.scalar_subquery())
    .join(threads, threads.c.id == func.coalesce(interrupts.c.root, interrupts.c.thread_id))
    .where(_IN_BATCH)
)
_DUE = Query(rows.select("thread_id").where(_IS_OPEN, interrupts.c.deadline <= bindparam("moment")))
_NOTICED = Query(rows.select("thread_id").where(_IS_OPEN, interrupts.c.notice_at <= bindparam("moment")))
_IN_BACKGROUND = Query(rows.select("thread_id").where(_IS_OPEN, interrupts.c.background))
_WAS_OPEN = (
    interrupts.c.opened <= bindparam("clock"),
    or_(_IS_OPEN, interrupts.c.closed > bindparam("clock")),
)
_OWN_THEN = Query(
    rows.select("thread_id")
    .where(*_WAS_OPEN, ~interrupts.c.background)
    .join(calls, calls.c.id == interrupts.c.call_id)
    .order_by(calls.c.position)
)
_BELOW_THEN = Query(rows.select("root").where(*_WAS_OPEN).order_by(interrupts.c.created_at, interrupts.c.id))
_CLOCK = Query(select(threads.c.interrupt_clock).where(threads.c.id == bindparam("top")))
_TICK = Query(
    update(threads)
    .where(threads.c.id == bindparam("top"))
    .values(interrupt_clock=threads.c.interrupt_clock + 1)
    .returning(threads.c.interrupt_clock)
)


def add(tx: Tx, interrupt: Interrupt) -> None:
    rows.insert(tx, replace(interrupt, opened=_tick(tx, interrupt), closed=None, voted=()))


def save(tx: Tx, before: Interrupt, after: Interrupt) -> None:
    """Store a change, provided that nobody else has changed the status."""
    if before.status == "open":
        reading = _tick(tx, after)
        voted = before.voted if after.votes is before.votes else (*before.voted, reading)
        after = replace(after, closed=None if after.status == "open" else reading, voted=voted)
    rows.save(tx, before, after, compare="status")


def _tick(tx: Tx, interrupt: Interrupt) -> int:
    return int(tx.all(_TICK, top=interrupt.root or interrupt.thread_id)[0][0])


def clock(tx: Tx, thread: Thread) -> int:
    return int(tx.all(_CLOCK, top=thread.root or thread.id)[0][0])


def open_at(tx: Tx, thread_id: str, reading: int, *, with_tasks: bool) -> list[Interrupt]:
    """The interrupts that were open at this reading of the clock: the thread's own, and then those of its tasks."""
    found = rows.all(tx, _OWN_THEN, thread_id=thread_id, clock=reading)
    if with_tasks:
        found += rows.all(tx, _BELOW_THEN, root=thread_id, clock=reading)
    return [_without_later_votes(each, reading) for each in found]


def _without_later_votes(interrupt: Interrupt, reading: int) -> Interrupt:
    later = sum(each > reading for each in interrupt.voted)
    return replace(interrupt, votes=interrupt.votes[:-later]) if later else interrupt


def overdue(tx: Tx, thread_id: str, moment: int) -> list[Interrupt]:
    return rows.all(tx, _DUE, thread_id=thread_id, moment=moment)


def to_notice(tx: Tx, thread_id: str, moment: int) -> list[Interrupt]:
    """The thread's open interrupts whose reminder or escalation is due."""
    return rows.all(tx, _NOTICED, thread_id=thread_id, moment=moment)


def in_background(tx: Tx, thread: Thread) -> list[Interrupt]:
    """The open ones that the conversation has gone on without."""
    return rows.all(tx, _IN_BACKGROUND, thread_id=thread.id) if thread.has_background else []


def get(tx: Tx, interrupt_id: str) -> Interrupt | None:
    return rows.first(tx, _GET, id=interrupt_id)


def several(tx: Tx, ids: Sequence[str]) -> dict[str, Interrupt]:
    """Those of at most `BATCH` interrupts that exist, by id."""
    return {each.id: each for each in rows.all(tx, _SEVERAL, **_batch(ids))}


def titles(tx: Tx, ids: Sequence[str]) -> dict[str, str]:
    """For at most `BATCH` interrupts, the title of the user's thread, or else the reason for the direct call."""
    found = tx.all(_TITLES, **_batch(ids))
    return {
        each: json.loads(proposal).get("content", "") if proposal else title
        for each, title, proposal in found
    }


def _batch(ids: Sequence[str]) -> dict[str, str]:
    return {f"id_{at}": ids[at] if at < len(ids) else "" for at in range(BATCH)}


def answered(tx: Tx, thread_id: str, limit: int) -> list[Interrupt]:
    """The thread's latest questions that have an answer."""
    return rows.all(tx, _ANSWERED, thread_id=thread_id, limit=limit)


def below(tx: Tx, root: str) -> list[Interrupt]:
    """The open interrupts of all tasks under the thread `root`."""
    return rows.all(tx, _BELOW, root=root)


def unanswered(tx: Tx, thread_id: str, limit: int = 2**31 - 1) -> list[Interrupt]:
    """The open interrupts that the conversation waits for, in the order of their calls."""
    return rows.all(tx, _OPEN, thread_id=thread_id, limit=limit)
