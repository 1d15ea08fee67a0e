"""The large parts of a thread's set-up. They are kept off its row, which every transaction reads."""

from typing import Any

from pydantic_core import from_json
from sqlalchemy import bindparam, delete, insert, select

from agui_server.core.base.records import Thread
from agui_server.core.base.text import Json, digest, dump_json
from agui_server.store import storage
from agui_server.store.database import Query, Tx
from agui_server.store.tables import setup_parts

INLINE_LENGTH = 8_000
"""A part of up to this many characters stays on the row."""
_APART = "apart"
"""The key under which the row names its other parts, each with a digest."""

_IS_IT = setup_parts.c.thread_id == bindparam("thread_id"), setup_parts.c.name == bindparam("name")
_GET = Query(select(setup_parts.c.data).where(*_IS_IT))
_DELETE = Query(delete(setup_parts).where(*_IS_IT).returning(setup_parts.c.size))
_INSERT = Query(
    insert(setup_parts).values({column.name: bindparam(column.name) for column in setup_parts.c}).inline()
)


def apart(thread: Thread) -> Json:
    """The parts that `thread.setup` lacks, by name."""
    return dict(thread.setup.get(_APART, {}))


def whole(tx: Tx, thread: Thread) -> Json:
    """A task reads the large parts from its root, and gets no front-end tools."""
    setup = {name: value for name, value in thread.setup.items() if name != _APART}
    for name in apart(thread):
        if not (thread.root and name == "tools") and (value := part(tx, thread.root or thread.id, name)):
            setup[name] = value
    return setup


def part(tx: Tx, thread_id: str, name: str) -> Any:
    row = tx.first(_GET, thread_id=thread_id, name=name)
    return None if row is None else from_json(row[0])


def save(tx: Tx, thread: Thread, setup: Json) -> Json:
    """Store the large parts that have changed, and return what goes on the thread's row."""
    large = {name: text for name in setup if len(text := dump_json(setup[name])) > INLINE_LENGTH}
    before, after = apart(thread), {name: digest(text) for name, text in large.items()}
    for name in before.keys() | after.keys():
        if before.get(name) == after.get(name):
            continue
        tx.written -= sum(size for (size,) in tx.all(_DELETE, thread_id=thread.id, name=name))
        if name in large:
            size = storage.size([large[name]])
            tx.written += size
            tx.all(_INSERT, thread_id=thread.id, name=name, size=size, data=large[name])
    inline = {name: value for name, value in setup.items() if name not in large}
    return inline | {_APART: after} if after else inline
