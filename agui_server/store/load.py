"""Counts the live runs of all processes together."""

from sqlalchemy import bindparam, func, select, text

from agui_server.store.database import Query, Tx
from agui_server.store.tables import threads

# The status is written out because, with a parameter, the query planner would not use the partial index.
_LIVE = Query(
    select(func.count(), func.count().filter(threads.c.owner == bindparam("owner"))).where(
        text("status = 'running' AND root IS NULL")
    )
)


def live_runs(tx: Tx, owner: str) -> tuple[int, int]:
    """The number of live runs in all threads, and the number in this owner's threads."""
    ((everyone, own),) = tx.all(_LIVE, owner=owner)
    return everyone, own
