"""The last day's writing calls, by a fingerprint of their user, tool and arguments. They show a call's repeats."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.dialects.postgresql import insert

from agui_server.core.base.call_records import CallState
from agui_server.store.database import Query, Tx
from agui_server.store.tables import recent_calls


class RecentCall(NamedTuple):
    call_id: str
    status: CallState
    at: int


_NEW = insert(recent_calls).values({column.name: bindparam(column.name) for column in recent_calls.c})
_PUT = Query(
    _NEW.on_conflict_do_update(
        index_elements=[recent_calls.c.call_id],
        set_={name: _NEW.excluded[name] for name in ("fingerprint", "status", "at")},
    )
)
_IT = recent_calls.c.call_id == bindparam("call")
_SET_STATUS = Query(update(recent_calls).where(_IT).values(status=bindparam("new")))
_REMOVE = Query(delete(recent_calls).where(_IT))
_EQUAL = Query(
    select(recent_calls.c.call_id, recent_calls.c.status, recent_calls.c.at)
    .where(recent_calls.c.fingerprint == bindparam("fingerprint"), recent_calls.c.at > bindparam("since"))
    .order_by(recent_calls.c.at.desc(), recent_calls.c.call_id)
    .limit(bindparam("limit"))
)
_OLD = (
    select(recent_calls.c.call_id)
    .where(recent_calls.c.at < bindparam("before"))
    .with_for_update(skip_locked=True)
)
_PURGE = Query(delete(recent_calls).where(recent_calls.c.call_id.in_(_OLD)))


def put(tx: Tx, call_id: str, fingerprint: str, status: CallState, at: int) -> None:
    tx.all(_PUT, call_id=call_id, fingerprint=fingerprint, status=status, at=at)


def set_status(tx: Tx, call_id: str, status: CallState) -> None:
    tx.all(_SET_STATUS, call=call_id, new=status)


def remove(tx: Tx, call_id: str) -> None:
    tx.all(_REMOVE, call=call_id)


def equal(tx: Tx, fingerprint: str, *, since: int, limit: int) -> list[RecentCall]:
    """The calls with this fingerprint, newest first."""
    # The lock makes two equal calls in different threads start one after the other, so the second sees the first.
    tx.lock(fingerprint)
    return [RecentCall(*row) for row in tx.all(_EQUAL, fingerprint=fingerprint, since=since, limit=limit)]


def purge(tx: Tx, before: int) -> None:
    tx.all(_PURGE, before=before)
