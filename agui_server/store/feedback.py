"""Users' ratings of answers. They are written under their thread's lock, and count toward its owner's quota."""

from sqlalchemy import Text, bindparam, delete, select, tuple_

from agui_server.core.base.scope import Scope
from agui_server.core.content.feedback import Feedback
from agui_server.store import storage
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.scoping import matching, of_agents
from agui_server.store.tables import feedback

rows = Rows(Feedback, feedback)

_KEY = ("thread_id", "user", "message_id")
_GET = Query(rows.select(*_KEY))
_IN_THREAD = Query(rows.select("thread_id", "user").order_by(feedback.c.answer))
_THREADS = Query(select(feedback.c.thread_id).where(feedback.c.user == bindparam("user")).distinct())
_SIZE = storage.Size(*(column for column in feedback.c if isinstance(column.type, Text)))
_REMOVE = Query(delete(feedback).where(*matching(feedback, _KEY)).returning(_SIZE))
_REMOVE_ALL = Query(delete(feedback).where(*matching(feedback, ("thread_id", "user"))).returning(_SIZE))


def get(tx: Tx, thread_id: str, user: str, message_id: str) -> Feedback | None:
    return rows.first(tx, _GET, thread_id=thread_id, user=user, message_id=message_id)


def in_thread(tx: Tx, thread_id: str, user: str) -> list[Feedback]:
    """One user's ratings on all branches, in the order of the answers."""
    return rows.all(tx, _IN_THREAD, thread_id=thread_id, user=user)


def threads_rated_by(tx: Tx, user: str) -> list[str]:
    return [row[0] for row in tx.all(_THREADS, user=user)]


def remove(tx: Tx, thread_id: str, user: str, message_id: str | None) -> None:
    """Delete a user's rating of one answer or, for None, all of theirs in the thread."""
    query = _REMOVE_ALL if message_id is None else _REMOVE
    storage.free(tx, tx.all(query, thread_id=thread_id, user=user, message_id=message_id))


def page(
    tx: Tx, scope: Scope, equal: dict[str, str], before: tuple[int, str] | None, limit: int
) -> list[Feedback]:
    """The ratings of a whole tenant whose columns have these values, newest first."""
    given = equal | {"tenant": scope.tenant}
    query = rows.select().where(*matching(feedback, given), of_agents(feedback.c.agent, scope))
    if before is not None:
        query = query.where(tuple_(feedback.c.updated_at, feedback.c.id) < before)
    newest_first = query.order_by(feedback.c.updated_at.desc(), feedback.c.id.desc())
    return rows.all(tx, Query(newest_first.limit(limit)), **given)
