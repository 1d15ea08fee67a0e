"""The briefings that a thread's model has been given. Only those on the path of its last answer are kept."""

from sqlalchemy import bindparam, delete

from agui_server.core.base.records import Briefing
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.storage import Size, free
from agui_server.store.tables import briefings

rows = Rows(Briefing, briefings)

_OF_THREAD = Query(rows.select("thread_id").order_by(briefings.c.node))
_REMOVE_FROM = Query(
    delete(briefings)
    .where(briefings.c.thread_id == bindparam("thread_id"), briefings.c.node >= bindparam("node"))
    .returning(Size(briefings.c.thread_id, briefings.c.facts, briefings.c.removed))
)


def of_thread(tx: Tx, thread_id: str) -> list[Briefing]:
    return rows.all(tx, _OF_THREAD, thread_id=thread_id)


def remove_from(tx: Tx, first: Briefing) -> None:
    """Remove this briefing and all later ones of its thread."""
    free(tx, tx.all(_REMOVE_FROM, thread_id=first.thread_id, node=first.node))
