"""Webhooks that wait to be delivered. Each is added in the same transaction as the change that it reports."""

from sqlalchemy import bindparam, delete, func, select, update

from agui_server.core.ops.webhooks import Delivery
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import outbox

rows = Rows(Delivery, outbox, counted=False)

_TO_TARGET = outbox.c.target == bindparam("target")
_NEXT = Query(select(func.min(outbox.c.due)).where(_TO_TARGET))
_DUE = Query(
    rows.select("target")
    .where(outbox.c.due <= bindparam("now"))
    .order_by(outbox.c.due, outbox.c.id)
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True)
)
_POSTPONE = Query(
    update(outbox)
    .where(outbox.c.id == bindparam("delivery"))
    .values(due=bindparam("until"), attempts=bindparam("tried"))
)
_REMOVE = Query(delete(outbox).where(outbox.c.id == bindparam("id")))
_PURGE = Query(delete(outbox).where(outbox.c.created_at < bindparam("before")))
_COUNT = Query(select(func.count()).select_from(outbox))


def next_due(tx: Tx, target: str) -> int | None:
    due: int | None = tx.all(_NEXT, target=target)[0][0]
    return due


def claim(tx: Tx, target: str, *, now: int, until: int, limit: int) -> list[Delivery]:
    """Take due deliveries, and hide them from other processes until `until`, in case this one dies."""
    due = rows.all(tx, _DUE, target=target, now=now, limit=limit)
    for delivery in due:
        postpone(tx, delivery, until)
    return due


def postpone(tx: Tx, delivery: Delivery, until: int, *, failed: bool = False) -> None:
    tx.all(_POSTPONE, delivery=delivery.id, until=until, tried=delivery.attempts + failed)


def remove(tx: Tx, delivery: Delivery) -> None:
    tx.all(_REMOVE, id=delivery.id)


def purge(tx: Tx, before: int) -> None:
    tx.all(_PURGE, before=before)


def count(tx: Tx) -> int:
    return int(tx.all(_COUNT)[0][0])
