"""Context documents, each with the passages that are searched."""

from collections.abc import Sequence
from zlib import crc32

from sqlalchemy import bindparam, delete, insert, select, tuple_, update

from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json
from agui_server.core.content.documents import Document, indexed_words, passages
from agui_server.store import storage, tables
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.scoping import matching, of_agents
from agui_server.store.tables import documents

rows = Rows(Document, documents)

_IS_IT = documents.c.id == bindparam("document_id")
_GET = Query(rows.select("id"))
_LOCK = Query(rows.select("id").with_for_update())
_CONTENT = Query(select(documents.c.content).where(_IS_IT))
_ADD = Query(insert(documents).values({c.name: bindparam(c.name) for c in documents.columns}).inline())
_CHANGED = ("title", "author", "length", "updated_at", "content")
_CHANGE = Query(update(documents).where(_IS_IT).values({name: bindparam(name) for name in _CHANGED}))
_REMOVE = Query(delete(documents).where(_IS_IT))
_INDEX = Query(
    insert(tables.passages)
    .values({c.name: bindparam(c.name) for c in tables.passages.columns if not c.primary_key})
    .inline()
)
_UNINDEX = Query(delete(tables.passages).where(tables.passages.c.document_id == bindparam("document_id")))


def get(tx: Tx, document_id: str, *, lock: bool = False) -> Document | None:
    return rows.first(tx, _LOCK if lock else _GET, id=document_id)


def content(tx: Tx, document_id: str) -> str:
    return str(tx.all(_CONTENT, document_id=document_id)[0][0])


def prepare(title: str, text: str) -> list[Json]:
    """The passages to index. This takes a while for a long text, so it is done outside the transaction."""
    heading = indexed_words(title)
    return [
        {"start": start, "text": passage, "heading": heading, "words": indexed_words(passage)}
        for start, passage in passages(text)
    ]


def word_prefix(tenant: str) -> str:
    """What SQLite's index puts before each of a tenant's words, so that no search reads another tenant's matches.

    It has no vowel, which would change the words' stems. If two tenants get the same one, only speed suffers.
    """
    return tenant and f"qx{crc32(tenant.encode()):010}"


def add(tx: Tx, document: Document, text: str, prepared: Sequence[Json]) -> None:
    tx.written += _size(text)
    tx.all(_ADD, **rows.values(document), content=text)
    _index(tx, document, prepared)


def change(tx: Tx, document: Document, text: str, prepared: Sequence[Json]) -> None:
    tx.written += _size(text) - _size(content(tx, document.id))
    tx.all(_CHANGE, **rows.values(document), content=text, document_id=document.id)
    tx.all(_UNINDEX, document_id=document.id)
    _index(tx, document, prepared)


def remove(tx: Tx, document_id: str) -> None:
    tx.written -= _size(content(tx, document_id))
    tx.all(_REMOVE, document_id=document_id)


def _size(text: str) -> int:
    """What a document counts as. Its text is stored whole, as passages, and as words to search for."""
    return 1_000 + 3 * storage.size([text])


def _index(tx: Tx, document: Document, prepared: Sequence[Json]) -> None:
    scope = {name: getattr(document, name) for name in ("tenant", "agent", "thread_id", "owner")}
    scope["prefix"] = word_prefix(document.tenant)
    tx.many(_INDEX, ({**passage, **scope, "document_id": document.id} for passage in prepared))


def page(
    tx: Tx, scope: Scope, equal: dict[str, str], before: tuple[int, str] | None, limit: int
) -> list[Document]:
    """Last changed first."""
    equal = equal | scope.columns
    query = rows.select().order_by(documents.c.updated_at.desc(), documents.c.id.desc()).limit(limit)
    query = query.where(*matching(documents, equal), of_agents(documents.c.agent, scope))
    if before is not None:
        query = query.where(tuple_(documents.c.updated_at, documents.c.id) < before)
    return rows.all(tx, Query(query), **equal)
