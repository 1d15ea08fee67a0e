"""Where each thread stands with its remote agent, and the history under the remote's own ids."""

from pydantic_core import from_json
from sqlalchemy import bindparam, select, update

from agui_server.core.base.call_records import RemoteThread
from agui_server.core.base.text import Json
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.storage import size
from agui_server.store.tables import remote_threads

rows = Rows(RemoteThread, remote_threads)

_MINE = remote_threads.c.thread_id == bindparam("thread")
_GET = Query(rows.select("thread_id"))
_TRANSCRIPT = Query(select(remote_threads.c.transcript).where(_MINE))
_SET_TRANSCRIPT = Query(update(remote_threads).where(_MINE).values(transcript=bindparam("text")))


def get(tx: Tx, thread_id: str) -> RemoteThread | None:
    return rows.first(tx, _GET, thread_id=thread_id)


def put(tx: Tx, new: RemoteThread) -> None:
    if old := get(tx, new.thread_id):
        rows.save(tx, old, new)
    else:
        rows.insert(tx, new)


def transcript(tx: Tx, thread_id: str) -> list[Json]:
    messages: list[Json] = from_json(_text(tx, thread_id) or "[]")
    return messages


def set_transcript(tx: Tx, thread_id: str, text: str) -> None:
    """`text` is the messages as JSON, so that they are encoded outside the transaction."""
    tx.written += size([text]) - size([_text(tx, thread_id)])
    tx.all(_SET_TRANSCRIPT, thread=thread_id, text=text)


def _text(tx: Tx, thread_id: str) -> str:
    return tx.all(_TRANSCRIPT, thread=thread_id)[0][0] or ""
