"""The versions of each thread's shared state. A task has none of its own, and uses its root's."""

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, or_, select, true

from agui_server.core.base.records import Thread
from agui_server.core.base.state import Change, State
from agui_server.store import storage
from agui_server.store.database import Query, Tx
from agui_server.store.tables import states, threads

SMALL = 500
"""A state of up to this many bytes is copied into the log, which saves its readers a query."""

_MINE = states.c.thread_id == bindparam("thread_id")
_VERSION = states.c.version == bindparam("version")
_other = states.alias("other")


def _last_whole(*conditions: ColumnElement[bool]) -> ColumnElement[int]:
    mine = _other.c.thread_id == bindparam("thread_id"), _other.c.whole == true()
    return select(func.max(_other.c.version)).where(*mine, *conditions).scalar_subquery()


_INSERT = Query(insert(states).values({column.name: bindparam(column.name) for column in states.c}).inline())
_CHAIN = Query(
    select(states.c.version, states.c.data)
    .where(_MINE, states.c.version <= bindparam("version"))
    .where(states.c.version >= _last_whole(_other.c.version <= bindparam("version")))
    .order_by(states.c.version)
)
_SMALL = Query(select(states.c.data).where(_MINE, _VERSION, states.c.whole == true(), states.c.size <= SMALL))
_DATA = Query(select(states.c.data).where(_MINE, _VERSION))
_SINCE = (_MINE, states.c.version > bindparam("version"))
_AFTER = Query(select(states.c.version).where(*_SINCE).order_by(states.c.version))
_SENT = Query(
    select(states.c.version, states.c.sent)
    .where(*_SINCE, states.c.sent.is_not(None))
    .order_by(states.c.version.desc())
    .limit(1)
)
_IN_USE_BY_TASKS = Query(
    select(func.min(threads.c.state_version)).where(
        threads.c.root == bindparam("thread_id"), threads.c.status != "idle"
    )
)
_TRIM = Query(
    delete(states)
    .where(
        _MINE,
        states.c.version
        < _last_whole(_other.c.seq <= bindparam("floor"), _other.c.version <= bindparam("used")),
        or_(
            states.c.version > bindparam("seen"),
            states.c.version < _last_whole(_other.c.version <= bindparam("seen")),
        ),
    )
    .returning(states.c.size)
)
_LATEST = Query(select(threads.c.state_version).where(threads.c.id == bindparam("thread_id")))


def add(tx: Tx, thread: Thread, change: Change) -> None:
    row = {"version": change.state.version, "whole": change.whole, "sent": change.sent, "data": change.data}
    size = storage.size(row.values())
    tx.written += storage.ROW_BYTES + size
    tx.all(_INSERT, thread_id=thread.id, seq=thread.seq, size=size, **row)


def get(tx: Tx, thread_id: str, version: int) -> State | None:
    """None if there is no such version, or it has been trimmed."""
    if version == 0:
        return State()
    rows = tx.all(_CHAIN, thread_id=thread_id, version=version)
    if not rows or rows[-1][0] != version:
        return None
    return State(version, rows[0][1], [row[1] for row in rows[1:]])


def latest_version(tx: Tx, thread: Thread) -> int:
    if thread.root is None:
        return thread.state_version
    return int(tx.all(_LATEST, thread_id=thread.root)[0][0])


def latest(tx: Tx, thread: Thread) -> State:
    found = get(tx, thread.root or thread.id, latest_version(tx, thread))
    assert found is not None
    return found


def small(tx: Tx, thread: Thread) -> str | None:
    """The text of the thread's state, if that is short."""
    if thread.state_version == 0:
        return "{}"
    row = tx.first(_SMALL, thread_id=thread.id, version=thread.state_version)
    return None if row is None else str(row[0])


def holds(tx: Tx, thread_id: str, change: Change) -> bool:
    row = tx.first(_DATA, thread_id=thread_id, version=change.state.version)
    return row is not None and row[0] == change.data


def versions_after(tx: Tx, thread_id: str, version: int) -> list[int]:
    return [row[0] for row in tx.all(_AFTER, thread_id=thread_id, version=version)]


def last_sent(tx: Tx, thread_id: str, after: int) -> State | None:
    """The last state that a client sent and that had to be merged, numbered as the version that came of it."""
    row = tx.first(_SENT, thread_id=thread_id, version=after)
    return None if row is None else State(*row)


def trim(tx: Tx, thread: Thread) -> None:
    """Delete the versions that no kept event points to, that no task works on, and that no client last saw."""
    if thread.root is not None or thread.state_version == 0:
        return
    used = tx.all(_IN_USE_BY_TASKS, thread_id=thread.id)[0][0] if thread.tally else None
    used = thread.state_version if used is None else used
    gone = tx.all(_TRIM, thread_id=thread.id, floor=thread.floor, used=used, seen=thread.state_seen)
    storage.free(tx, gone)
