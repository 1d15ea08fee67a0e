"""A trial write, by which a process finds out whether the database still has room."""

import secrets

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from agui_server.store.database import Query, Tx
from agui_server.store.tables import probes

_FILLER = " " * 65_536
"""About what one run's commit writes. A single page may still fit on a disk that takes no run."""

_LAST = Query(select(func.max(probes.c.at)))
_CLEAR = Query(delete(probes))
_ADD = Query(
    insert(probes).values(at=bindparam("at"), filler=bindparam("filler")).on_conflict_do_nothing().inline()
)


def last(tx: Tx) -> int:
    """When a trial write last succeeded, in any process."""
    return tx.all(_LAST)[0][0] or 0


def write(tx: Tx, at: int) -> None:
    tx.all(_CLEAR)
    tx.all(_ADD, at=at, filler=_FILLER)


def grow(tx: Tx) -> None:
    """A write that needs new space, since it cannot be compressed. It is too costly to make at every check."""
    tx.all(_CLEAR)
    tx.all(_ADD, at=0, filler=secrets.token_urlsafe(2**18))
