"""Counts the bytes that each user has stored, and those of each tenant's guests together.

A transaction adds up what it writes in `Tx.written`, and saving the thread adds that to the thread's `stored`. An
account counts a thread in whole blocks, so most commits leave the account alone. It has several rows, so that the
writes of one user's threads, or of all guests, do not wait for each other.

A streamed commit only adds to the thread's `uncounted`, in the statement that numbers its events.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any
from zlib import crc32

from sqlalchemy import BigInteger, bindparam, cast, delete, func, select, tuple_
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from agui_server.core.base import tenants
from agui_server.core.base.ids import is_guest_id
from agui_server.store.database import Query, Row, Tx
from agui_server.store.tables import storage

BLOCK = 8_192
ROW_BYTES = 100
"""What a row is taken to cost besides its texts: its numbers, its header and its index entries."""
PARTS = 64

_new = insert(storage).values({column.name: bindparam(column.name) for column in storage.c})
_ADD = Query(
    _new.on_conflict_do_update(
        index_elements=list(storage.primary_key), set_={"bytes": storage.c.bytes + _new.excluded.bytes}
    ).inline()
)
_USED = Query(
    select(cast(func.sum(storage.c.bytes), BigInteger)).where(storage.c.account == bindparam("account"))
)
# A locked row is skipped: it is being added to, and waiting for that could deadlock.
_EMPTY = select(*storage.primary_key).where(storage.c.bytes == 0).with_for_update(skip_locked=True)
_PURGE = Query(delete(storage).where(tuple_(*storage.primary_key).in_(_EMPTY)))


def size(values: Iterable[object]) -> int:
    """The bytes of the texts among these values."""
    total = 0
    for value in values:
        if isinstance(value, str):
            total += len(value) if value.isascii() else len(value.encode(errors="replace"))
    return total


class Size(FunctionElement[int]):
    """The same in SQL, for these text columns."""

    type = BigInteger()
    inherit_cache = True


@compiles(Size)
def _size_in_sql(element: Size, compiler: SQLCompiler, **options: Any) -> str:
    one = "length(CAST({} AS BLOB))" if compiler.dialect.name == "sqlite" else "octet_length({})"
    return " + ".join(
        f"coalesce({one.format(compiler.process(each, **options))}, 0)" for each in element.clauses
    )


def free(tx: Tx, deleted: Iterable[Row]) -> None:
    """Stop counting rows that were deleted, each given as the size of its texts."""
    tx.written -= sum(ROW_BYTES + row[0] for row in deleted)


def in_blocks(stored: int) -> int:
    """What a thread of this size counts as."""
    return -(-stored // BLOCK) * BLOCK


def guests_account(owner: str) -> str | None:
    """If the owner is a guest, the account that all guests of their tenant add to. No user has an empty id."""
    return tenants.key(tenants.tenant_of(owner), "") if is_guest_id(tenants.bare(owner)) else None


def add(tx: Tx, owner: str, item: str, amount: int) -> None:
    """Add bytes to the owner's account, or take them off. `item` is the id of the thread or file that has them."""
    if amount:
        part = crc32(item.encode(errors="replace")) % PARTS
        shared = guests_account(owner)
        for account in (owner,) if shared is None else (owner, shared):
            tx.defer((account, part), partial(tx.all, _ADD, account=account, part=part, bytes=amount))


def used(tx: Tx, account: str) -> int:
    """The bytes in an account, with those that this transaction has added."""
    tx.run_deferred()
    return tx.all(_USED, account=account)[0][0] or 0


def purge(tx: Tx) -> None:
    """Delete the rows of users who have nothing left."""
    tx.all(_PURGE)
