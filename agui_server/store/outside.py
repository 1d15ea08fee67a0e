"""Lets a transaction have slow work done outside it, where no other request waits for that work.

The transaction is undone, the work is done on a thread, and the transaction is run again and finds the result.
"""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar, cast

from agui_server.store.database import Tx

T = TypeVar("T")

INSIDE_LENGTH = 20_000
"""Work on fewer characters than this costs less than running the transaction again."""
ATTEMPTS = 3
"""If others change the work's inputs this many times in a row, it is done inside, so that the transaction ends."""


def work_out(tx: Tx, name: str, inputs: object, length: int, work: Callable[[], T]) -> T:
    """The result of `work`, which handles `length` characters and must not use the transaction.

    `name` tells it from the transaction's other work. A result is used only while `inputs` is unchanged.
    """
    tried = [(given, result) for each, given, result in tx.results if each == name]
    for given, result in tried:
        if given == inputs:
            return cast(T, result)
    if length >= INSIDE_LENGTH and len(tried) < ATTEMPTS:
        raise WorkFirst(tx, name, inputs, work)
    # This is kept too, because later work may build on a result that would differ each time.
    tx.results += ((name, inputs, result := work()),)
    return result


class WorkFirst(Exception):
    """Undoes a transaction that needs a result. `Database.write` catches it."""

    def __init__(self, tx: Tx, name: str, inputs: object, work: Callable[[], Any]) -> None:
        self._results, self._name, self._inputs, self._work = tx.results, name, inputs, work

    async def prepare(self, transaction: Callable[[Tx], T]) -> Callable[[Tx], T]:
        """Do the work, and return the transaction to run now."""
        results = (*self._results, (self._name, self._inputs, await asyncio.to_thread(self._work)))

        def again(tx: Tx) -> T:
            tx.results = tx.results or results
            return transaction(tx)

        return again
