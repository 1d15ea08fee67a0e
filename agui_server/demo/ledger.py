"""The bank's books, in a SQLite file of their own. The money is not real; the bookkeeping is."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from agui_server import ToolError

Row = dict[str, Any]


def dollars(amount: float) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self) -> None:
        """Open the books with their first entries, unless they exist."""
        with closing(sqlite3.connect(self.path)) as db:
            db.executescript(files(__package__).joinpath("ledger.sql").read_text(encoding="utf-8"))

    def balances(self) -> dict[str, float]:
        rows = self._read("SELECT account, sum(cents) / 100.0 AS balance FROM transactions GROUP BY account")
        return {row["account"]: row["balance"] for row in rows}

    def transactions(self, account: str, limit: int) -> list[Row]:
        return self._read(
            "SELECT day, description, cents / 100.0 AS amount FROM transactions"
            " WHERE account = ? ORDER BY id DESC LIMIT ?",
            account,
            limit,
        )

    def payees(self) -> list[Row]:
        return self._read(
            "SELECT name, category, coalesce(cents, 0) / 100.0 AS owed"
            " FROM payees LEFT JOIN bills ON payee = name ORDER BY name"
        )

    def bills(self) -> list[Row]:
        return self._read(
            "SELECT payee, category, cents / 100.0 AS amount, due"
            " FROM bills JOIN payees ON payee = name WHERE cents > 0 ORDER BY due"
        )

    def payee(self, name: str) -> str | None:
        """A payee's name as the books spell it."""
        return next((row["name"] for row in self._read("SELECT name FROM payees WHERE name = ?", name)), None)

    def paid_toward(self, invoice: str, but: str) -> float:
        """The dollars paid for an invoice so far, leaving out the payment with the key `but`."""
        with self._transaction() as db:
            return _paid_toward(db, invoice, but) / 100

    def pay(
        self, account: str, payee: str, cents: int, key: str, invoice: tuple[str, int | None] | None = None
    ) -> str:
        """Pay once for each key, and return the payment's reference.

        `invoice` is an invoice's id, with its total in cents if that is known. Later parts may not exceed that.
        """
        name, total = invoice or ("", None)
        entry = f"{name}:{key}" if name else key
        with self._transaction() as db:
            if not _reference(db, entry):
                if total and (paid := _paid_toward(db, name, key)) and paid + cents > total:
                    raise ToolError(f"{dollars(paid / 100)} of this invoice has been paid already.")
                _enter(db, account, payee, -cents, entry)
                db.execute("UPDATE bills SET cents = max(0, cents - ?) WHERE payee = ?", (cents, payee))
            return _reference(db, entry)

    def transfer(self, source: str, target: str, cents: int, key: str) -> str:
        with self._transaction() as db:
            if not _reference(db, key):
                _enter(db, source, f"Transfer to {target}", -cents, key)
                _enter(db, target, f"Transfer from {source}", cents, key)
            return _reference(db, key)

    def _read(self, query: str, *values: object) -> list[Row]:
        with self._transaction() as db:
            return [dict(row) for row in db.execute(query, values)]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """A connection that holds the write lock from the first check to the entry. Each tool's thread gets its own."""
        with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN IMMEDIATE")
            yield db


def _reference(db: sqlite3.Connection, key: str) -> str:
    [entry] = db.execute("SELECT min(id) FROM transactions WHERE idempotency_key = ?", (key,)).fetchone()
    return f"TX-{entry:04}" if entry else ""


def _paid_toward(db: sqlite3.Connection, invoice: str, but: str) -> int:
    query = (
        "SELECT -total(cents) FROM transactions WHERE instr(idempotency_key, ?) = 1 AND idempotency_key <> ?"
    )
    return int(db.execute(query, (invoice, f"{invoice}:{but}")).fetchone()[0])


def _enter(db: sqlite3.Connection, account: str, description: str, cents: int, key: str) -> None:
    [balance] = db.execute("SELECT sum(cents) FROM transactions WHERE account = ?", (account,)).fetchone()
    if balance + cents < 0:
        raise ToolError(f"Insufficient funds: {account} holds {dollars(balance / 100)}.")
    db.execute(
        "INSERT INTO transactions (account, day, description, cents, idempotency_key)"
        " VALUES (?, date('now', 'localtime'), ?, ?, ?)",
        (account, description, cents, key),
    )
