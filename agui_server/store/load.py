"""Counts the live runs of all processes together."""

from sqlalchemy import bindparam, func, select, text

from agui_server.store.database import Query, Tx
from agui_server.store.tables import threads

# The status is written out because, with a parameter, the query planner would not use the partial index.
_live = select(func.count()).select_from(threads).where(text("status = 'running' AND root IS NULL"))
_EVERYONES = Query(_live)
_OWNERS = Query(_live.where(threads.c.owner == bindparam("owner")))


def live_runs(tx: Tx, owner: str | None = None) -> int:
    """The number of live runs in this owner's threads, or in everyone's."""
    return int(tx.all(_EVERYONES if owner is None else _OWNERS, owner=owner)[0][0])
