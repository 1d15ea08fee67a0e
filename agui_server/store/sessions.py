"""Who is signed in to the server's own pages. The rows let any process know them, and let a sign-out count at once."""

from dataclasses import dataclass

from sqlalchemy import bindparam, delete

from agui_server.core.base.user import User
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import sessions


@dataclass(frozen=True, slots=True, kw_only=True)
class Session:
    id: str
    owner: str
    until: int
    user: User


rows = Rows(Session, sessions)

_LIVE = Query(rows.select("id").where(sessions.c.until > bindparam("now")))
_REMOVE = Query(delete(sessions).where(sessions.c.id == bindparam("id")))
_PURGE = Query(delete(sessions).where(sessions.c.until <= bindparam("before")))


def live(tx: Tx, session_id: str, now: int) -> Session | None:
    return rows.first(tx, _LIVE, id=session_id, now=now)


def remove(tx: Tx, session_id: str) -> None:
    tx.all(_REMOVE, id=session_id)


def purge(tx: Tx, before: int) -> None:
    tx.all(_PURGE, before=before)
