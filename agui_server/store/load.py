"""How much is running, in all processes together."""

from sqlalchemy import bindparam, func, select, text

from agui_server.store.database import Query, Tx
from agui_server.store.tables import threads

# The literal lets the planner use the partial index.
_LIVE = Query(
    select(func.count(), func.count().filter(threads.c.owner == bindparam("owner"))).where(
        text("status = 'running' AND root IS NULL")
    )
)


def live_runs(tx: Tx, owner: str) -> tuple[int, int]:
    """In all threads, and in this owner's."""
    ((everyone, own),) = tx.all(_LIVE, owner=owner)
    return everyone, own
