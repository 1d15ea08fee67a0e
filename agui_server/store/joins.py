"""The latest direct call with each user, tool and arguments. An equal request may join it."""

from typing import NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.dialects.postgresql import insert

from agui_server.store.database import Query, Tx
from agui_server.store.tables import joins


class Join(NamedTuple):
    thread_id: str
    replayed_until: int | None
    """None until the call's end has been sent to its caller."""


_GET = Query(select(joins.c.thread_id, joins.c.replayed_until).where(joins.c.key == bindparam("key")))
_NEW = insert(joins).values(key=bindparam("key"), thread_id=bindparam("thread_id"))
_PUT = Query(
    _NEW.on_conflict_do_update(
        index_elements=[joins.c.key], set_={"thread_id": _NEW.excluded.thread_id, "replayed_until": None}
    )
)
_SENT = Query(
    update(joins)
    .where(joins.c.thread_id == bindparam("thread"), joins.c.replayed_until.is_(None))
    .values(replayed_until=bindparam("until"))
    .returning(joins.c.key)
)


def lock(tx: Tx, key: str) -> Join | None:
    """The latest call with this key, locked.

    Equal requests wait for each other, so that only the first makes a call.
    """
    tx.lock(key)
    row = tx.first(_GET, key=key)
    return Join(*row) if row else None


def put(tx: Tx, key: str, thread_id: str) -> None:
    tx.all(_PUT, key=key, thread_id=thread_id)


def mark_sent(tx: Tx, thread_id: str, replayed_until: int) -> bool:
    """False if the call's end had been sent before, or a later call has taken its place."""
    return bool(tx.all(_SENT, thread=thread_id, until=replayed_until))
