"""Recorded requests to models. They are compressed, and a thread keeps only its newest."""

import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from agui_server.core.base.records import Thread
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import prompts

KEPT_PROMPTS = 200
KEPT_BYTES = 8 * 2**20
"""Each request repeats the history, so without these limits a thread's would grow with the square of its length."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    thread_id: str
    id: str
    number: int = 0
    """Its place among its thread's."""
    run: str
    at: int
    model: str
    format: str
    size: int
    data: bytes
    """The compressed body. It is empty in a row that only says that nothing more of this run may be recorded."""

    @property
    def body(self) -> str:
        return zlib.decompress(self.data).decode()


class Listed(NamedTuple):
    id: str
    number: int
    run: str
    at: int
    model: str
    size: int


rows = Rows(Prompt, prompts, counted=False)

_MINE = prompts.c.thread_id == bindparam("thread_id")
_GET = Query(rows.select("thread_id", "id").where(prompts.c.size > 0))
_LIST = Query(select(*(prompts.c[name] for name in Listed._fields)).where(_MINE).order_by(prompts.c.number))
_DROP = Query(delete(prompts).where(_MINE, prompts.c.number <= bindparam("last")))


def compress(body: str) -> bytes:
    return zlib.compress(body.encode())


def get(tx: Tx, thread_id: str, prompt_id: str) -> Prompt | None:
    return rows.first(tx, _GET, thread_id=thread_id, id=prompt_id)


def listed(tx: Tx, thread_id: str) -> list[Listed]:
    """A thread's recorded requests, oldest first, without their bodies."""
    return [each for each in _all(tx, thread_id) if each.size]


def _all(tx: Tx, thread_id: str) -> list[Listed]:
    return [Listed(*row) for row in tx.all(_LIST, thread_id=thread_id)]


def add(tx: Tx, prompt: Prompt) -> None:
    """Keep a request of a locked thread, and drop the oldest ones that leave it no room."""
    older = _all(tx, prompt.thread_id)
    if prompt.size > KEPT_BYTES or any(each.run == prompt.run and not each.size for each in older):
        return
    room = KEPT_BYTES - prompt.size
    for count, each in enumerate(reversed(older), 2):
        if (room := room - each.size) < 0 or count > KEPT_PROMPTS:
            tx.all(_DROP, thread_id=prompt.thread_id, last=each.number)
            break
    rows.insert(tx, replace(prompt, number=older[-1].number + 1 if older else 1))


def erase(tx: Tx, locked: Thread) -> None:
    """Delete all of a thread's. Its live run has read the erased words already, so that records no more."""
    tx.all(_DROP, thread_id=locked.id, last=2**62)
    if run := locked.run:
        rows.insert(
            tx, Prompt(thread_id=locked.id, id=run, run=run, at=0, model="", format="", size=0, data=b"")
        )
