"""Rate limits, counted in the transaction that admits a run, so that they hold across restarts and processes."""

from sqlalchemy import BigInteger, Text, bindparam, delete, select, text

from agui_server.store.database import Query, Tx
from agui_server.store.tables import rates

MINUTE = 60_000

_HIT = Query(
    text(
        """
        INSERT INTO rates (name, until, used) VALUES (:name, :until, 1)
        ON CONFLICT (name) DO UPDATE SET
            used = CASE WHEN rates.until <= :now THEN 1 ELSE rates.used + 1 END,
            until = CASE WHEN rates.until <= :now THEN excluded.until ELSE rates.until END
        RETURNING used, until
        """
    ).bindparams(
        bindparam("name", type_=Text),
        bindparam("until", type_=BigInteger),
        bindparam("now", type_=BigInteger),
    )
)
# A locked row is skipped: a request is being counted in it, and waiting for that could deadlock.
_SPENT = select(rates.c.name).where(rates.c.until < bindparam("before")).with_for_update(skip_locked=True)
_PURGE = Query(delete(rates).where(rates.c.name.in_(_SPENT)))


def hit(tx: Tx, name: str, per_minute: int, now: int) -> float | None:
    """Count one use. Past the limit, return the seconds to wait. A minute begins with its first use."""
    ((used, until),) = tx.all(_HIT, name=name, until=now + MINUTE, now=now)
    return (until - now) / 1000 if used > per_minute else None


def purge(tx: Tx, before: int) -> None:
    tx.all(_PURGE, before=before)
