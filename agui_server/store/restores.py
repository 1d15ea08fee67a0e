"""Records that the database is a restored copy, and puts everything that was unfinished in it in doubt.

The original went on after the copy was made, and what it did then is on no record here.
"""

import json
import logging
from typing import Any

from sqlalchemy import BigInteger, bindparam, exists, func, insert, or_, select, update

from agui_server.core.base.call_records import AuditEntry
from agui_server.core.base.ids import iso, now, number_at
from agui_server.core.base.text import dump_json
from agui_server.store import audit
from agui_server.store.database import Query, Tx
from agui_server.store.tables import LISTED, calls, events, interrupts, outbox, restores, runs, threads
from agui_server.store.tables import audit as trail

log = logging.getLogger(__name__)

_AT, _BASE = bindparam("moment", type_=BigInteger), bindparam("base_number", type_=BigInteger)
_LATEST = Query(select(func.max(restores.c.at)))
_UNSETTLED = Query(select(func.max(restores.c.at)).where(~restores.c.settled))
_ADD = Query(insert(restores).values(at=_AT, cause=bindparam("why"), settled=False))
_SETTLE = Query(update(restores).where(restores.c.at <= _AT).values(settled=True))

_LOCK_THREADS = Query(update(threads).values(restored_at=_AT))
_THREADS = Query(select(func.count()).select_from(threads).where(LISTED))
_GRANTS = Query(
    select(threads.c.id, threads.c.root, threads.c.agent, threads.c.owner, threads.c.grants).where(
        threads.c.grants != "[]"
    )
)
# A thread needs the events of its live run, or else its last event. Only those are given new numbers.
_FIRST_OF_RUN = select(runs.c.first_seq).where(runs.c.key == threads.c.run).scalar_subquery()
_SET_FLOORS = Query(update(threads).values(floor=func.coalesce(_FIRST_OF_RUN, threads.c.seq) - 1))
_SHIFT = _BASE - threads.c.floor
_RENUMBER_EVENTS = Query(
    update(events)
    .where(events.c.thread_id == threads.c.id, events.c.seq > threads.c.floor)
    .values(seq=events.c.seq + _SHIFT)
)
# With the new epoch already claimed, the next worker treats the run as it does after a crash.
_RENUMBER_RUNS = Query(
    update(runs)
    .where(runs.c.key == threads.c.run)
    .values(first_seq=runs.c.first_seq + _SHIFT, base_seq=runs.c.base_seq + _SHIFT, claimed=_BASE)
)
_RENUMBER_THREADS = Query(
    update(threads).values(seq=threads.c.seq + _SHIFT, floor=_BASE, epoch=_BASE, grants="[]")
)

_ITS_INTERRUPT = interrupts.c.id == calls.c.interrupt_id
_REFUSED = exists().where(
    _ITS_INTERRUPT, or_(*(interrupts.c.status == each for each in ("declined", "cancelled", "expired")))
)
_DOUBT_CALLS = Query(
    update(calls).where(calls.c.open, calls.c.state != "supervising", ~_REFUSED).values(restored_at=_AT)
)
_WAITING = Query(
    select(calls.c.thread_id)
    .where(calls.c.open, calls.c.restored_at.is_not(None))
    .where(
        or_(
            calls.c.state == "delegated",
            calls.c.due.is_not(None),
            exists().where(_ITS_INTERRUPT, interrupts.c.status == "open"),
        )
    )
    .distinct()
)

_DELIVERIES = Query(select(outbox.c.id, outbox.c.body))
_SET_BODY = Query(update(outbox).where(outbox.c.id == bindparam("delivery")).values(body=bindparam("text")))
_NUMBERED_ENTRY = Query(
    insert(trail).values(id=_BASE, **{name: bindparam(name) for name in audit.rows.inserted})
)


def record(tx: Tx, cause: str) -> None:
    """Once this has committed, the gate starts no call of the copy's unfinished work without a new decision."""
    at = max(now(), (latest(tx) or 0) + 1)
    numbers = {"moment": at, "base_number": number_at(at)}
    tx.all(_ADD, moment=at, why=cause)
    tx.all(_LOCK_THREADS, moment=at)
    _audit(tx, at, cause)
    for statement in (_SET_FLOORS, _RENUMBER_EVENTS, _RENUMBER_RUNS, _RENUMBER_THREADS, _DOUBT_CALLS):
        tx.all(statement, **numbers)
    _mark_deliveries(tx, at)
    log.warning("The database was restored (%s). What was unfinished in it waits for a new decision.", cause)


def declare(tx: Tx) -> int:
    """Record a restore on an operator's word, and return how many users' threads the database has."""
    record(tx, "`agui-server restored` was run")
    return int(tx.all(_THREADS)[0][0])


def latest(tx: Tx) -> int | None:
    """When the database was last restored."""
    at: int | None = tx.all(_LATEST)[0][0]
    return at


def unsettled(tx: Tx) -> int | None:
    """The time of a restore whose waiting calls may not all have been put to people again."""
    at: int | None = tx.all(_UNSETTLED)[0][0]
    return at


def settle(tx: Tx, at: int) -> None:
    tx.all(_SETTLE, moment=at)


def waiting_threads(tx: Tx) -> list[str]:
    """The threads in which a call from the copy waits for a person, a front end or its caller."""
    return [row[0] for row in tx.all(_WAITING)]


def _audit(tx: Tx, at: int, cause: str) -> None:
    """Record the restore, and the end of each standing permission. The original may have seen it withdrawn."""
    nobody: dict[str, Any] = {"at": at, "run_id": None, "call_id": None, "user": None, "args": None}
    entry = AuditEntry(
        **nobody, thread_id="", agent="", owner="", tool=None, action="restored", detail={"cause": cause}
    )
    tx.all(_NUMBERED_ENTRY, **audit.rows.values(audit.stored(entry)), base_number=number_at(at))
    tx.continue_ids(trail)
    for thread_id, root, agent, owner, grants in tx.all(_GRANTS):
        detail = {"restoredAt": iso(at)} | ({"taskId": thread_id} if root else {})
        about = {"thread_id": root or thread_id, "agent": agent, "owner": owner, "detail": detail}
        for tool in json.loads(grants):
            withdrawn = AuditEntry(**nobody, **about, tool=tool, action="grant_withdrawn")
            audit.rows.insert(tx, audit.stored(withdrawn))


def _mark_deliveries(tx: Tx, at: int) -> None:
    """Deliveries keep their ids, and a webhook tells its receiver that the original may have sent them."""
    for delivery, body in tx.all(_DELIVERIES):
        event = json.loads(body)
        tx.all(_SET_BODY, delivery=delivery, text=dump_json(event | {"restoredAt": iso(at)}))
