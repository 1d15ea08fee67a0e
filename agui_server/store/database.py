"""The interface that the queries use, on both SQLite and PostgreSQL.

A transaction is a plain, synchronous function that takes a `Tx`. It may be run on another thread, or run again after
a deadlock. So it must touch nothing but its `Tx`, and ask for any other effect with `after_commit`.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from sqlalchemy import Case, ClauseElement, Column, CompoundSelect, Dialect, Select, Table
from sqlalchemy.sql.compiler import SQLCompiler

T = TypeVar("T")
log = logging.getLogger(__name__)
Row = Sequence[Any]


class Query:
    """A statement that is compiled once for each dialect, and then runs straight on the driver."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, tuple[str, Sequence[str], Mapping[str, Any]]] = {}

    def bind_one(self, dialect: Dialect, row: Mapping[str, Any]) -> tuple[str, list[Any]]:
        """The SQL, and its positional parameters."""
        sql, names, fixed = self._compiled.get(dialect.name) or self._compile(dialect)
        return sql, [row[name] if name in row else fixed[name] for name in names]

    def bind(self, dialect: Dialect, rows: Iterable[Mapping[str, Any]]) -> tuple[str, list[list[Any]]]:
        """The SQL, and its positional parameters for each of `rows`."""
        sql, names, fixed = self._compiled.get(dialect.name) or self._compile(dialect)
        return sql, [[row[name] if name in row else fixed[name] for name in names] for row in rows]

    @cached_property
    def selects_columns(self) -> bool:
        """Whether it selects only plain columns. Unlike a count, such a query gives no row if it finds none."""
        parts = self._statement.selects if isinstance(self._statement, CompoundSelect) else [self._statement]
        return all(
            isinstance(part, Select)
            and all(isinstance(each, Column | Case) for each in part.selected_columns)
            for part in parts
        )

    def _compile(self, dialect: Dialect) -> tuple[str, Sequence[str], Mapping[str, Any]]:
        compiled = self._statement.compile(dialect=dialect)
        assert isinstance(compiled, SQLCompiler)
        fixed = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
        self._compiled[dialect.name] = (compiled.string, compiled.positiontup or (), fixed)
        return self._compiled[dialect.name]


class Tx(ABC):
    """An open transaction."""

    results: tuple[tuple[str, object, object], ...] = ()
    """What `outside.work_out` has found so far, in this and earlier tries: each name, its inputs and its result."""

    def __init__(self) -> None:
        self.callbacks: list[Callable[[], object]] = []
        self.follow_ups: list[Callable[[Tx], object]] = []
        self.written = 0
        """Bytes that were stored and are not yet counted. The next thread to be saved takes them."""

    @abstractmethod
    def all(self, query: Query, /, **params: Any) -> Sequence[Row]: ...

    @abstractmethod
    def many(self, query: Query, rows: Iterable[Mapping[str, Any]]) -> None: ...

    @abstractmethod
    def lock(self, name: str) -> None:
        """Wait for every other transaction that has locked this name. It is for things that have no row yet."""

    @abstractmethod
    def continue_ids(self, table: Table) -> None:
        """Number the table's next rows on from its highest id, after a row was given its id by hand."""

    def first(self, query: Query, /, **params: Any) -> Row | None:
        rows = self.all(query, **params)
        return rows[0] if rows else None

    def holds(self, thread_id: str, *, created: bool) -> None:  # noqa: B027
        """Note that this transaction has locked or created the thread, so that nobody else can change its rows."""

    def defer(self, row: tuple[str, int], statement: Callable[[], object]) -> None:
        """Change a row that many transactions share, at any time before the commit.

        PostgreSQL does these last and in the order of `row`, so that their locks are brief and cannot deadlock.
        """
        statement()

    def run_deferred(self) -> None:  # noqa: B027
        """Do now what `defer` has put off."""

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Call this on the event loop once the transaction is durable, even if nobody awaits it any more."""
        self.callbacks.append(callback)

    def then(self, follow_up: Callable[["Tx"], object]) -> None:
        """Offer a transaction to run straight after this one, in the same commit.

        This only saves time. If it raises, only its own changes are undone, with no error.
        """
        self.follow_ups.append(follow_up)


class Database(ABC):
    """`write` and `read` raise `Unavailable` for trouble that may pass, such as a full disk."""

    on_restore: Callable[[], object] | None = None
    """Called when this process finds that the database was restored while it was open."""

    @abstractmethod
    async def open(self) -> None:
        """Connect and migrate. If the database is found to be a restored copy, record that."""

    @abstractmethod
    async def mark_restored(self) -> int:
        """Record a restore in a database that exists and is not open. Returns how many users' threads it has."""

    @abstractmethod
    async def close(self) -> None: ...

    async def wipe_deleted(self) -> bool:
        """Rid the database's files of what was deleted, as far as that is ours to do. False if it must be tried again.

        PostgreSQL leaves that to its own vacuum.
        """
        return True

    async def check_space(self) -> None:  # noqa: B027
        """Raise `Unavailable` if the disk was full and still is, even though a small write may succeed."""

    @abstractmethod
    def write(self, transaction: Callable[[Tx], T]) -> Awaitable[T]:
        """Start the transaction at once, awaited or not. Its result arrives after the commit; an error undoes it."""

    @abstractmethod
    async def read(self, transaction: Callable[[Tx], T]) -> T:
        """Run a read-only transaction, which sees the database as it was at one moment."""


def run_callbacks(callbacks: Iterable[Callable[[], object]]) -> None:
    """Run what a committed transaction gave to `after_commit`. One that fails is logged, and stops no other."""
    for callback in callbacks:
        try:
            callback()
        except Exception:
            log.exception("A callback failed after its transaction was committed")
