"""The seam between queries and a database.

A transaction is a plain function of a `Tx`. It runs whole, away from the event loop, so it costs one hop however
many statements it has. It may touch nothing but its `Tx`, and asks for any other effect with `after_commit`.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import ClauseElement, Dialect
from sqlalchemy.sql.compiler import SQLCompiler

T = TypeVar("T")
Row = Sequence[Any]


class Query:
    """A statement that is compiled once for each dialect, and then runs straight on the driver."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, tuple[str, Sequence[str], Mapping[str, Any]]] = {}

    def bind(self, dialect: Dialect, rows: Iterable[Mapping[str, Any]]) -> tuple[str, list[list[Any]]]:
        """The SQL, and its positional parameters for each of `rows`."""
        sql, names, fixed = self._compiled.get(dialect.name) or self._compile(dialect)
        return sql, [[row[name] if name in row else fixed[name] for name in names] for row in rows]

    def _compile(self, dialect: Dialect) -> tuple[str, Sequence[str], Mapping[str, Any]]:
        compiled = self._statement.compile(dialect=dialect)
        assert isinstance(compiled, SQLCompiler)
        fixed = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
        self._compiled[dialect.name] = (compiled.string, compiled.positiontup or (), fixed)
        return self._compiled[dialect.name]


class Tx(ABC):
    def __init__(self) -> None:
        self.callbacks: list[Callable[[], object]] = []
        self.sequels: list[Callable[[Tx], object]] = []

    @abstractmethod
    def all(self, query: Query, /, **params: Any) -> Sequence[Row]: ...

    @abstractmethod
    def many(self, query: Query, rows: Iterable[Mapping[str, Any]]) -> None: ...

    def first(self, query: Query, /, **params: Any) -> Row | None:
        rows = self.all(query, **params)
        return rows[0] if rows else None

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Call this on the event loop once the transaction is durable, even if nobody awaits it any more."""
        self.callbacks.append(callback)

    def then(self, sequel: Callable[["Tx"], object]) -> None:
        """Offer another transaction that could share this one's commit, straight after it.

        It only saves time: a database may ignore it, and one that raises is undone by itself, in silence.
        """
        self.sequels.append(sequel)


class Database(ABC):
    """Both methods raise `Unavailable` for trouble that may pass, such as a full disk."""

    @abstractmethod
    async def open(self) -> None:
        """Connect and migrate."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    def write(self, transaction: Callable[[Tx], T]) -> Awaitable[T]:
        """Start it now. It is durable when the result arrives; if it raises, it has changed nothing."""

    @abstractmethod
    async def read(self, transaction: Callable[[Tx], T]) -> T:
        """Run it on one consistent view."""
