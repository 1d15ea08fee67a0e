"""The links that were mailed to people."""

from sqlalchemy import bindparam, delete

from agui_server.core.ops.email import AnswerLink
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import answer_links

rows = Rows(AnswerLink, answer_links, counted=False)

_GET = Query(rows.select("token_hash"))
_SENT = Query(rows.select("owner", "interrupt_id").limit(1))
_PURGE = Query(delete(answer_links).where(answer_links.c.expires < bindparam("before")))


def get(tx: Tx, token_hash: str) -> AnswerLink | None:
    return rows.first(tx, _GET, token_hash=token_hash)


def exists_for(tx: Tx, person: str, interrupt_id: str) -> bool:
    return tx.first(_SENT, owner=person, interrupt_id=interrupt_id) is not None


def purge(tx: Tx, before: int) -> None:
    tx.all(_PURGE, before=before)
