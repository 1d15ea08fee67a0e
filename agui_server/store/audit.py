"""The audit trail. Entries are only ever added, and can lose their arguments and free text.

Triggers in the database refuse any other change. A call's arguments are stored once, with the entry that first has
them, and reading gives them to the call's later entries too.
"""

import asyncio
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, null, or_, select, text, true, update

from agui_server.core.base import audit as details
from agui_server.core.base import tenants
from agui_server.core.base.call_records import AuditEntry
from agui_server.core.base.copies import copier
from agui_server.core.base.errors import Unavailable
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, dump_json
from agui_server.store.database import Database, Query, Row, Tx
from agui_server.store.per_dialect import PerDialect
from agui_server.store.rows import Rows
from agui_server.store.scoping import matching, of_agents
from agui_server.store.tables import BY_OTHERS, ERASABLE, NEW_ARGS, audit, calls

rows = Rows(AuditEntry, audit)

_changed = copier(AuditEntry)
_earlier = audit.alias("earlier")


def _latest(name: str, *conditions: ColumnElement[bool]) -> Any:
    """A column of the last entry that stored arguments, among those that pass `conditions`."""
    found = select(_earlier.c[name]).where(NEW_ARGS, *conditions)
    return found.order_by(_earlier.c.id.desc()).limit(1).scalar_subquery()


_SO_FAR = (_earlier.c.call_id == audit.c.call_id, _earlier.c.id <= audit.c.id)
_ARGS = _latest("args", *_SO_FAR)
_ARGS_BEFORE = Query(
    select(_latest("args", _earlier.c.call_id == bindparam("call_id"), _earlier.c.id < bindparam("before")))
)


def _entries(*names: str) -> Select[Any]:
    """A query for the rows that `_load` takes."""
    return rows.select(*names).add_columns(_ARGS, _latest("erased", *_SO_FAR), audit.c.id)


_USERS = Query(
    select(audit.c.user)
    .where(audit.c.thread_id == bindparam("thread_id"), audit.c.action == bindparam("action"))
    .where(audit.c.at >= bindparam("since"))
    .distinct()
)
# The literal lets the planner use the partial indexes.
_IS_DECISION = text("action = 'decision'")
_DECISIONS_ON = Query(_entries("call_id").where(_IS_DECISION).order_by(audit.c.id))
_DECISIONS_BY = Query(
    _entries("user")
    .where(_IS_DECISION, audit.c.id < bindparam("before"))
    .order_by(audit.c.id.desc())
    .limit(bindparam("limit"))
)
# A user's key ends in the tenant's name, which would match every entry.
_NAMES = [func.replace(audit.c[name], tenants.SEPARATOR + audit.c.tenant, "") for name in ("user", "owner")]
_SEARCHED = (audit.c.tool, *_NAMES, audit.c.call_id, audit.c.detail, audit.c.words, _ARGS)
_ROOT_AGENT = func.coalesce(audit.c.root_agent, audit.c.agent)
_LAST_OWNER = Query(
    select(audit.c.owner, _ROOT_AGENT)
    .where(audit.c.thread_id == bindparam("thread_id"))
    .order_by(audit.c.id.desc())
    .limit(1)
)
_LAST_NUMBER = Query(
    PerDialect(
        sqlite="SELECT coalesce(max(id), 0) FROM audit", postgresql="SELECT last_value FROM audit_id_seq"
    )
)
# An INSERT takes this lock before it draws its number, and keeps it until its transaction has ended.
_WRITERS = Query(
    PerDialect(
        sqlite="SELECT NULL WHERE false",
        postgresql="""
            SELECT virtualtransaction FROM pg_locks
            WHERE relation = CAST('audit' AS regclass) AND mode = 'RowExclusiveLock'
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        """,
    )
)
SETTLE_SECONDS = 30

_WRITTEN_BY_OTHERS = Query(
    select(audit.c.id)
    .where(audit.c.thread_id == bindparam("thread_id"), audit.c.at >= bindparam("since"), BY_OTHERS)
    .where(or_(audit.c.action == "steered", audit.c.action == "edited"))
    .where(func.coalesce(audit.c.detail, "") != dump_json({"by": "external"}))
    .limit(1)
)
_MY_DECISIONS = (_earlier.c.user == bindparam("me"), BY_OTHERS, _IS_DECISION)
_DECIDED_ANY = Query(select(_earlier.c.id).where(*_MY_DECISIONS).limit(1))
_OF_DECIDED_CALLS = [
    audit.c[name].in_(select(_earlier.c[name]).where(*_MY_DECISIONS)) for name in ("thread_id", "call_id")
]
_ACTED_IN = Query(select(audit.c.thread_id).where(audit.c.user == bindparam("user"), BY_OTHERS).distinct())
_ACTS = Query(_entries("user", "thread_id").where(BY_OTHERS))
_OF_CALL = audit.c.thread_id == bindparam("thread"), audit.c.call_id == bindparam("call")
_ERASE = update(audit).values(args=null(), words=null(), erased=true()).where(ERASABLE)
_WAS_ANSWERED = exists().where(
    *_SO_FAR, _IS_DECISION, _earlier.c.detail.startswith(dump_json({"decision": "answered"})[:-1])
)
_ERASE_ANSWERS = Query(_ERASE.where(audit.c.thread_id == bindparam("thread"), _WAS_ANSWERED))
_ERASE_ACTS = Query(
    _ERASE.where(audit.c.user == bindparam("actor"), audit.c.thread_id == bindparam("thread"), BY_OTHERS)
)
_ERASE_FROM = Query(_ERASE.where(*_OF_CALL, audit.c.id >= bindparam("first"), audit.c.user.is_(None)))
_ERASE_WARNINGS = Query(
    _ERASE.where(audit.c.thread_id == bindparam("thread"), audit.c.detail.contains(bindparam("repeated")))
)
_OWNED = Query(
    select(audit.c.id)
    .where(audit.c.owner == bindparam("owner"), audit.c.id > bindparam("after"))
    .order_by(audit.c.id)
    .limit(bindparam("limit"))
)
_ERASE_OWNED = Query(
    _ERASE.where(
        audit.c.owner == bindparam("whose"), audit.c.id.between(bindparam("first"), bindparam("last"))
    )
)
_OLD = (
    select(audit.c.id)
    .where(ERASABLE, audit.c.at < bindparam("before"))
    .where(~exists(select(calls.c.id).where(calls.c.id == audit.c.call_id, calls.c.open)))
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True)
    .correlate(None)
)
_ERASE_OLD = Query(
    update(audit)
    .values(args=null(), words=null(), erased=true())
    .where(audit.c.id.in_(_OLD))
    .returning(audit.c.id)
)


def stored(entry: AuditEntry, *, new_args: bool = False) -> AuditEntry:
    """The entry as its row holds it. `new_args` says that the call's earlier entries do not hold these arguments."""
    facts, words = details.split(entry.detail, entry.args) if entry.detail else (None, None)
    apart = {"args": entry.args if new_args else None, "detail": facts or None, "words": words or None}
    return _changed(entry, apart | {"new_args": new_args})


def latest_args(tx: Tx, call_id: str, before: int = 2**62) -> Json | None:
    """The arguments that the trail last stored for a call."""
    found = tx.all(_ARGS_BEFORE, call_id=call_id, before=before)[0][0]
    return None if found is None else dict(json.loads(found))


def _load(tx: Tx, row: Row) -> tuple[int, AuditEntry]:
    """An entry with its number, put together from its own row and the one that has its arguments."""
    entry, (shared, lost, number) = rows.load(row[:-3]), row[-3:]
    args = None if shared is None else json.loads(shared)
    detail = details.joined(entry.detail or {}, entry.words or {}, args)
    if entry.action == "edited" and (before := latest_args(tx, entry.call_id or "", number)) is not None:
        detail.setdefault("before", before)
    whole = replace(entry, args=args, detail=detail or None, words=None, erased=entry.erased or bool(lost))
    return number, whole


async def settled_end(db: Database) -> int:
    """The number of the newest entry, once no entry up to it can still appear.

    On PostgreSQL entries commit out of order. A reader who went past one that was still to commit would never see
    it, so this waits for the transactions that are adding entries now. It holds up no writer.
    """
    end, writers = await db.read(lambda tx: (tx.all(_LAST_NUMBER)[0][0], set(tx.all(_WRITERS))))
    try:
        async with asyncio.timeout(SETTLE_SECONDS):
            while writers:
                await asyncio.sleep(0.02)
                writers &= set(await db.read(lambda tx: tx.all(_WRITERS)))
    except TimeoutError:
        raise Unavailable(
            "An audit entry is still being written. Try again shortly.", retry_after=5
        ) from None
    return int(end)


def last_owner(tx: Tx, thread_id: str) -> tuple[str, str] | None:
    """A thread's owner and agent when its last entry was written. Deleting a thread always writes one."""
    row = tx.first(_LAST_OWNER, thread_id=thread_id)
    return (row[0], row[1]) if row else None


def users(tx: Tx, thread_id: str, action: str, *, since: int) -> tuple[str, ...]:
    """Everyone who has done this in a thread."""
    return tuple(sorted(row[0] for row in tx.all(_USERS, thread_id=thread_id, action=action, since=since)))


def others_have_written(tx: Tx, thread_id: str, *, since: int) -> bool:
    """Whether anyone but its owner has put words before a thread's model, external messages aside."""
    return tx.first(_WRITTEN_BY_OTHERS, thread_id=thread_id, since=since) is not None


def decisions_on(tx: Tx, call_id: str) -> list[AuditEntry]:
    """Every vote, answer, expiry and abandonment of a call's interrupts, oldest first."""
    return [_load(tx, row)[1] for row in tx.all(_DECISIONS_ON, call_id=call_id)]


def decisions_by(tx: Tx, user_id: str, before: int, limit: int) -> list[tuple[int, AuditEntry]]:
    """One person's decisions with their numbers, newest first."""
    found = tx.all(_DECISIONS_BY, user=user_id, before=before, limit=limit)
    return [_load(tx, row) for row in found]


def page(
    tx: Tx,
    scope: Scope,
    equal: Mapping[str, str],
    *,
    alike: Mapping[str, str],
    words: Sequence[str],
    decision: str | None,
    since: int | None,
    until: int | None,
    past: int | None,
    end: int,
    newest_first: bool,
    limit: int,
) -> list[tuple[int, AuditEntry]]:
    """Entries with their numbers. `end` is from `settled_end`.

    Their columns have the values in `equal`, and those in `alike` apart from case. Each of `words` occurs in them.
    Whoever sees only their own threads' entries also gets those of the calls that they decided in others'.
    `user` is an id in `alike`, and also finds the member of staff who has it.
    """
    # Given two upper bounds, SQLite starts at the first and passes every entry of the earlier pages.
    query = _entries().where(audit.c.id <= (min(end, past - 1) if newest_first and past is not None else end))
    if (user := alike.get("user")) is not None:
        keys = (tenants.key(scope.tenant, user), tenants.staff_key(scope.tenant, user))
        query = query.where(or_(*(func.lower(audit.c.user) == key.lower() for key in keys)))
    query = query.where(of_agents(_ROOT_AGENT, scope))
    for name in alike.keys() - {"user"}:
        query = query.where(func.lower(audit.c[name]) == alike[name].lower())
    query = query.where(*map(_mentions, words))
    if decision is not None:
        # `decision` is the first key. The same text further on could be part of an edit.
        query = query.where(_IS_DECISION, audit.c.detail.startswith(dump_json({"decision": decision})[:-1]))
    if since is not None:
        query = query.where(audit.c.at >= since)
    if until is not None:
        query = query.where(audit.c.at < until)
    if past is not None and not newest_first:
        query = query.where(audit.c.id > past)
    query = query.order_by(audit.c.id.desc() if newest_first else audit.c.id).limit(limit)
    own = {**equal, **scope.audit_columns}
    found = list(tx.all(Query(query.where(*matching(audit, own))), **own))
    if "owner" in own and tx.first(_DECIDED_ANY, me=scope.user.key):
        # Two walks of an index each, where one query with OR would read the whole trail.
        decided = query.where(*matching(audit, equal), *_OF_DECIDED_CALLS)
        found += tx.all(Query(decided), **equal, me=scope.user.key)
        found.sort(key=lambda row: row[-1], reverse=newest_first)
    return [_load(tx, row) for row in found[:limit]]


def _mentions(word: str) -> ColumnElement[bool]:
    as_json = dump_json(word.lower())[1:-1]
    return or_(*(func.lower(column).contains(as_json, autoescape=True) for column in _SEARCHED))


def acted_in(tx: Tx, user: str) -> list[str]:
    """The threads of other people in which a user has written or decided. Some may have been deleted."""
    return [row[0] for row in tx.all(_ACTED_IN, user=user)]


def acts(tx: Tx, user: str, thread_id: str) -> list[tuple[int, AuditEntry]]:
    """A user's entries in someone else's thread, with their numbers."""
    return [_load(tx, row) for row in tx.all(_ACTS, user=user, thread_id=thread_id)]


def erase_acts(tx: Tx, user: str, thread_id: str) -> None:
    tx.all(_ERASE_ACTS, actor=user, thread=thread_id)


def erase_sequel(tx: Tx, number: int, entry: AuditEntry) -> None:
    """Erase the server's own entries about a call from this one on. They may quote its reason or its edit."""
    tx.all(_ERASE_FROM, thread=entry.thread_id, call=entry.call_id, first=number)


def erase_repeat_warnings(tx: Tx, edit: AuditEntry) -> None:
    """Erase the entries that warned of a repeat of this call, since a warning quotes its arguments."""
    tx.all(_ERASE_WARNINGS, thread=edit.thread_id, repeated=dump_json({"repeats": [edit.call_id]})[1:-2])


def erase_answers(tx: Tx, thread_id: str) -> None:
    """Erase what people answered to a thread's questions, and the later entries of those calls, which may quote it."""
    tx.all(_ERASE_ANSWERS, thread=thread_id)


def erase_owned(tx: Tx, owner: str, after: int, limit: int) -> int | None:
    """Erase the next entries of an owner's threads. Returns the last one's number, or None if there were none."""
    if not (found := tx.all(_OWNED, owner=owner, after=after, limit=limit)):
        return None
    tx.all(_ERASE_OWNED, whose=owner, first=found[0][0], last=found[-1][0])
    return int(found[-1][0])


def erase_old(tx: Tx, before: int, limit: int) -> bool:
    """Erase some entries from before a time, but none of a call that is still open. True if there may be more."""
    return len(tx.all(_ERASE_OLD, before=before, limit=limit)) == limit
