"""Deliveries that wait to be sent. Each is added in the same transaction as the change that it reports."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import bindparam, delete, exists, func, select, update

from agui_server.core.ops.deliveries import Delivery
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import outbox

rows = Rows(Delivery, outbox, counted=False)

_TO_TARGET = outbox.c.target == bindparam("to")
_IN_TOPIC = _TO_TARGET, outbox.c.topic == bindparam("about")
_EARLIER = outbox.alias("earlier")
_FIRST_OF_TOPIC = ~exists().where(
    _EARLIER.c.target == outbox.c.target,
    _EARLIER.c.topic == outbox.c.topic,
    _EARLIER.c.position < outbox.c.position,
)
_LAST = Query(select(func.max(outbox.c.position)).where(*_IN_TOPIC))
_LATER_COPY = Query(
    select(outbox.c.id)
    .where(*_IN_TOPIC, outbox.c.position > bindparam("after"), outbox.c.body == bindparam("text"))
    .limit(1)
)
_NEXT = Query(select(outbox.c.due).where(_TO_TARGET, _FIRST_OF_TOPIC).order_by(outbox.c.due).limit(1))
_DUE = Query(
    rows.select()
    .where(_TO_TARGET, outbox.c.due <= bindparam("now"), _FIRST_OF_TOPIC)
    .order_by(outbox.c.due, outbox.c.id)
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True)
)
_POSTPONE = Query(
    update(outbox)
    .where(outbox.c.id == bindparam("delivery"))
    .values(due=bindparam("until"), attempts=bindparam("tried"))
)
_POSTPONE_TOPIC = Query(update(outbox).where(*_IN_TOPIC).values(due=bindparam("until")))
_REMOVE = Query(delete(outbox).where(outbox.c.id == bindparam("id")).returning(outbox.c.id))
_PURGE = Query(delete(outbox).where(_TO_TARGET, outbox.c.created_at < bindparam("before")))
_BACKLOG = Query(
    select(outbox.c.target, func.count(), func.min(outbox.c.created_at)).group_by(outbox.c.target)
)


def add(tx: Tx, delivery: Delivery) -> None:
    """Put a delivery behind the others of its topic. Only one transaction at a time may add to a topic."""
    if delivery.topic:
        last = tx.all(_LAST, to=delivery.target, about=delivery.topic)[0][0]
        delivery = replace(delivery, position=0 if last is None else last + 1)
    rows.insert(tx, delivery)


def waits_behind(tx: Tx, delivery: Delivery, body: str) -> bool:
    """Whether a later delivery of its topic has this body."""
    place = {"to": delivery.target, "about": delivery.topic, "after": delivery.position}
    return tx.first(_LATER_COPY, **place, text=body) is not None


def next_due(tx: Tx, target: str) -> int | None:
    row = tx.first(_NEXT, to=target)
    return None if row is None else int(row[0])


def claim(tx: Tx, target: str, *, now: int, until: int, limit: int) -> list[Delivery]:
    """Take due deliveries that are first in their topic, and hide them until `until`, in case this process dies."""
    due = rows.all(tx, _DUE, to=target, now=now, limit=limit)
    for delivery in due:
        tx.all(_POSTPONE, delivery=delivery.id, until=until, tried=delivery.attempts)
    return due


def postpone(tx: Tx, failed: Delivery, until: int) -> None:
    """The rest of its topic is postponed too, so that no search for due deliveries has to step over it."""
    tx.all(_POSTPONE, delivery=failed.id, until=until, tried=failed.attempts + 1)
    if failed.topic:
        tx.all(_POSTPONE_TOPIC, to=failed.target, about=failed.topic, until=until)


def remove(tx: Tx, delivery: Delivery) -> bool:
    """False if it was gone already."""
    return bool(tx.all(_REMOVE, id=delivery.id))


def purge(tx: Tx, before: int, keep: Collection[str]) -> None:
    """Drop the old deliveries of every target that is not in `keep`."""
    for target, _, oldest in backlog(tx):
        if target not in keep and oldest < before:
            tx.all(_PURGE, to=target, before=before)


def backlog(tx: Tx) -> list[tuple[str, int, int]]:
    """Each target that has deliveries, with their number and the time of the oldest."""
    return [(row[0], row[1], row[2]) for row in tx.all(_BACKLOG)]
