"""What a timeline is read from: a long run's earlier marks, its calls' audit entries, and their results."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, select, text

from agui_server.core.base.call_records import Effect
from agui_server.core.base.records import FOLLOW_UP, Thread
from agui_server.core.base.text import Json
from agui_server.core.runs.timeline import STATES, Entry
from agui_server.store.database import Query, Row, Tx
from agui_server.store.rows import Rows
from agui_server.store.scoping import one_of
from agui_server.store.tables import audit, calls, messages, timeline_parts

CLOCK_SKEW_MS = 5_000
"""How far apart the clocks of a cluster's machines may be, before a timeline misses an entry."""
_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class Part:
    """Marks that were moved out of their run's row, so that the row stays small however long the run is."""

    thread_id: str
    run: str
    number: int
    timeline: str


class Ledgered(NamedTuple):
    node: int
    position: int
    effect: Effect


parts = Rows(Part, timeline_parts)

_PARTS = Query(parts.select("thread_id", "run").order_by(timeline_parts.c.number))
_OF_ROOT = audit.c.thread_id == bindparam("root")
_TIMES = select(audit.c.id, audit.c.at).where(_OF_ROOT).limit(1)
_FIRST_FROM = Query(_TIMES.where(audit.c.id >= bindparam("id")).order_by(audit.c.id))
_LAST = Query(_TIMES.order_by(audit.c.id.desc()))
_NODE = select(calls.c.node).where(calls.c.id == audit.c.call_id, calls.c.thread_id == bindparam("thread"))
_ENTRIES = select(*(audit.c[name] for name in Entry._fields[:-1]), _NODE.scalar_subquery())
# A root's trail also has the entries of its tasks, and those of a deleted thread that had its id.
_IS_OWN = _NODE.scalar_subquery().is_not(None)
_BETWEEN = Query(
    _ENTRIES.where(
        _OF_ROOT, audit.c.id >= bindparam("first"), audit.c.id < bindparam("end"), _IS_OWN
    ).order_by(audit.c.id)
)
_LATER = _ENTRIES.where(audit.c.call_id == bindparam("call"), audit.c.id > bindparam("after"))
_DECISIONS = Query(_LATER.where(text("action = 'decision'")).order_by(audit.c.id))
_NEXT_STATE = Query(
    _LATER.where(_OF_ROOT, one_of(audit.c.action, sorted(STATES))).order_by(audit.c.id).limit(1)
)
_RESULTS = Query(
    select(messages.c.key, messages.c.data)
    .where(messages.c.thread_id == bindparam("thread"), messages.c.key > bindparam("after"))
    .where(messages.c.role == "tool")
    .order_by(messages.c.key)
    .limit(bindparam("limit"))
)


def earlier_marks(tx: Tx, thread_id: str, run: str) -> str:
    return "".join(part.timeline for part in parts.all(tx, _PARTS, thread_id=thread_id, run=run))


def entries(tx: Tx, thread: Thread, since: int, until: int | None) -> list[Entry]:
    """The entries about a thread's calls from that stretch of time, and a few from around it."""
    root = thread.root or thread.id
    if (newest := tx.first(_LAST, root=root)) is None:
        return []
    first = _first_since(tx, root, since - CLOCK_SKEW_MS, newest)
    end = newest[0] + 1 if until is None else _first_since(tx, root, until + CLOCK_SKEW_MS + 1, newest)
    return _loaded(tx.all(_BETWEEN, root=root, thread=thread.id, first=first, end=end))


def _first_since(tx: Tx, root: str, moment: int, newest: Row) -> int:
    """The number from which a thread's entries are no older than `moment`.

    It is found by halving. An index by time would answer in one step, but every call would pay for keeping it.
    """
    if newest[1] < moment:
        return int(newest[0]) + 1
    low, at = tx.all(_FIRST_FROM, root=root, id=0)[0]
    high = low if at >= moment else newest[0]
    while low < high:
        middle = (low + high) // 2
        number, at = tx.all(_FIRST_FROM, root=root, id=middle)[0]
        low, high = (low, middle) if at >= moment else (number + 1, high)
    return int(low)


def decisions_after(tx: Tx, thread: Thread, last: Entry) -> list[Entry]:
    return _loaded(tx.all(_DECISIONS, thread=thread.id, call=last.call_id, after=last.id))


def state_after(tx: Tx, thread: Thread, last: Entry) -> list[Entry]:
    """The entry of the call's next move, if it has made one."""
    root = thread.root or thread.id
    return _loaded(tx.all(_NEXT_STATE, root=root, thread=thread.id, call=last.call_id, after=last.id))


def _loaded(found: Iterable[Row]) -> list[Entry]:
    return [Entry._make((*row[:-2], json.loads(row[-2] or "{}"), row[-1])) for row in found]


def results(tx: Tx, thread_id: str, call_ids: Collection[str]) -> dict[str, tuple[Effect, Json | None]]:
    """For each of these ended calls, its effect and the tool message that clients have of it."""
    ledger = {row[0]: Ledgered(*row[1:]) for row in _of_calls(tx, call_ids)}
    found: dict[str, Json] = {}
    after = 0
    for call_id, call in sorted(ledger.items(), key=lambda item: item[1].node):
        after = max(after, call.node)
        while call_id not in found and call.position != FOLLOW_UP:
            if not (
                rows := tx.all(_RESULTS, thread=thread_id, after=after, limit=min(len(ledger), _AT_ONCE))
            ):
                break
            after = rows[-1][0]
            for message in (json.loads(row[1]) for row in rows):
                if message.get("toolCallId") in ledger:
                    found.setdefault(message["toolCallId"], message)
    return {call_id: (call.effect, found.get(call_id)) for call_id, call in ledger.items()}


def _of_calls(tx: Tx, call_ids: Collection[str]) -> Iterable[Row]:
    listed = list(call_ids)
    columns: Select[Any] = select(calls.c.id, *(calls.c[name] for name in Ledgered._fields))
    for start in range(0, len(listed), _AT_ONCE):
        yield from tx.all(Query(columns.where(one_of(calls.c.id, listed[start : start + _AT_ONCE]))))
