"""Stores the new events of any number of streams in three SQLite statements.

The sqlite3 module releases the GIL for every row, and a busy event loop is slow to give it back. So all rows are
passed as one JSON value.
"""

import json
from collections.abc import Sequence

from sqlalchemy import Text, bindparam, text

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.core.base.text import dump_json
from agui_server.store.database import Query, Tx
from agui_server.store.events import bytes_of


def _query(sql: str) -> Query:
    return Query(text(sql).bindparams(bindparam("given", type_=Text)))


_HEADS = _query(
    "SELECT json_group_array(json_array(threads.id, run, epoch, seq)) "
    "FROM json_each(:given) CROSS JOIN threads ON threads.id = value"
)
_MOVE = _query(
    "UPDATE threads SET seq = json_extract(value, '$[0]'), uncounted = uncounted + json_extract(value, '$[1]') "
    "FROM json_each(:given) WHERE threads.id = key"
)
_INSERT = _query(
    "INSERT INTO events (thread_id, seq, run, type, data) "
    "SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'), "
    "json_extract(value, '$[3]'), json_extract(value, '$[4]') FROM json_each(:given)"
)


def append(tx: Tx, batch: Sequence[tuple[Ticket, Sequence[Encoded]]]) -> list[list[Logged] | None]:
    """For each entry, its events as they were numbered, or None if its ticket is stale."""
    ((found,),) = tx.all(_HEADS, given=dump_json([ticket.thread_id for ticket, _ in batch]))
    current = {(thread_id, run, epoch): seq for thread_id, run, epoch, seq in json.loads(found)}
    heads: dict[str, tuple[int, int]] = {}
    rows: list[tuple[object, ...]] = []
    results: list[list[Logged] | None] = []
    for ticket, encoded in batch:
        if (stored := current.get((ticket.thread_id, ticket.run, ticket.epoch))) is None:
            results.append(None)
            continue
        last, size = heads.get(ticket.thread_id, (stored, 0))
        logged = [Logged(seq, ticket.run, *event) for seq, event in enumerate(encoded, last + 1)]
        heads[ticket.thread_id] = logged[-1].seq, size + bytes_of(encoded)
        rows += [(ticket.thread_id, *event) for event in logged]
        results.append(logged)
    tx.all(_MOVE, given=dump_json(heads))
    tx.all(_INSERT, given=dump_json(rows))
    return results
