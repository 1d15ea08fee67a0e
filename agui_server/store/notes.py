"""Notes about users. Every query names their owner, since no role reads another user's."""

from sqlalchemy import bindparam, delete

from agui_server.core.content.notes import Note
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import notes

rows = Rows(Note, notes, counted=False)

_IN_ORDER = (notes.c.created_at, notes.c.id)
_ALL = Query(rows.select("owner").order_by(*_IN_ORDER))
_OF_AGENT = Query(rows.select("owner", "agent").order_by(*_IN_ORDER))
_REMOVE = Query(delete(notes).where(notes.c.id == bindparam("id"), notes.c.owner == bindparam("owner")))


def of_user(tx: Tx, owner: str, agent: str | None = None) -> list[Note]:
    """Oldest first."""
    return rows.all(tx, _ALL if agent is None else _OF_AGENT, owner=owner, agent=agent)


def remove(tx: Tx, note: Note) -> None:
    tx.all(_REMOVE, id=note.id, owner=note.owner)
