"""The message tree, and the held messages that wait to join it. Their table is named `inbox`."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import (
    CTE,
    BigInteger,
    ColumnElement,
    Table,
    Text,
    and_,
    bindparam,
    delete,
    func,
    or_,
    select,
    union_all,
    update,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from agui_server.core.base.ids import SCHEDULED
from agui_server.core.base.records import ROOT, Node
from agui_server.core.base.text import Json, dump_json
from agui_server.core.runs.tree import SPOKEN, Link
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.storage import Size, size
from agui_server.store.tables import calls, inbox, messages

rows = Rows(Node, messages)
held_rows = Rows(Node, inbox)

_MINE = messages.c.thread_id == bindparam("thread_id")


class Content(FunctionElement[str]):
    """The `content` of a message's JSON."""

    type = Text()
    inherit_cache = True


@compiles(Content)
def _content(element: Content, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"json_extract({column}, '$.content')"
    return f"({column}::json ->> 'content')"


def _looked_up(key: ColumnElement[int], column: str) -> ColumnElement[Any]:
    """A column of the message with this key.

    It is no join, because where most threads are short, PostgreSQL would scan a long one again for each step.
    """
    its = messages.alias()
    found = select(its.c[column]).where(its.c.thread_id == bindparam("thread_id"), its.c.key == key)
    return found.correlate_except(its).scalar_subquery()


def _path(goes_on: Callable[[CTE], ColumnElement[bool]], *columns: Any) -> Any:
    """A query for a branch's end: from `leaf` back while `goes_on` holds. It costs only what it reads."""
    one = bindparam("one", 1, BigInteger)
    walk = (
        select(messages.c.key, messages.c.parent, one.label("depth"))
        .where(_MINE, messages.c.key == bindparam("leaf"))
        .cte(recursive=True)
    )
    up = select(walk.c.parent, _looked_up(walk.c.parent, "parent"), walk.c.depth + 1)
    walk = walk.union_all(up.where(walk.c.parent != ROOT, goes_on(walk)))
    found = walk.outerjoin(messages, and_(_MINE, messages.c.key == walk.c.key))
    return select(*columns).select_from(found).order_by(walk.c.key)


def _has_id(table: Table) -> Any:
    return select(table.c.key).where(
        table.c.thread_id == bindparam("thread_id"), table.c.id == bindparam("id")
    )


def _from_id(table: Table) -> Any:
    """`count` messages, from the first one with this id. A later one with the id is an edit."""
    other = table.alias()
    first = select(func.min(other.c.key)).where(
        other.c.thread_id == bindparam("thread_id"), other.c.id == bindparam("id")
    )
    return (
        select(table.c.data)
        .where(table.c.thread_id == bindparam("thread_id"), table.c.key >= first.scalar_subquery())
        .order_by(table.c.key)
        .limit(bindparam("count"))
    )


def _set(column: str) -> Query:
    where = (messages.c.thread_id == bindparam("thread"), messages.c.key == bindparam("node"))
    return Query(update(messages).where(*where).values({column: bindparam("value")}))


_SHOWN = Query(
    _path(lambda walk: walk.c.parent > bindparam("after"), messages.c.key, messages.c.role, messages.c.data)
)
# Written so that it holds for a null too, or PostgreSQL would make the outer join an inner one.
_OWN = or_(messages.c.role.is_distinct_from("subagent"), messages.c.summary.is_not(None))
_SINCE_SUMMARY = Query(
    _path(lambda walk: _looked_up(walk.c.key, "summary").is_(None), *rows.columns).where(_OWN)
)
_LAST = Query(_path(lambda walk: walk.c.depth < bindparam("count"), *rows.columns))
_UNSPOKEN_END = Query(
    _path(lambda walk: and_(*(_looked_up(walk.c.key, "role") != role for role in SPOKEN)), *rows.columns)
)
_BACK_TO_USER = Query(
    _path(
        lambda walk: and_(_looked_up(walk.c.key, "role") != "user", walk.c.depth < bindparam("count")),
        messages.c.key,
        messages.c.role,
    ).limit(1)
)
_INPUTS = ("user", "external")
_BACK_TO_INPUT = Query(
    _path(
        lambda walk: and_(*(_looked_up(walk.c.key, "role") != role for role in _INPUTS)),
        messages.c.key,
        messages.c.role,
    ).limit(1)
)
_ANSWER = Query(
    select(Content(messages.c.data)).where(
        _MINE, messages.c.key == bindparam("key"), messages.c.role == "assistant"
    )
)
_LINKS = Query(select(*(messages.c[name] for name in Link._fields)).where(_MINE))
_LAST_INPUT = Query(
    select(messages.c.role, messages.c.id)
    .where(_MINE, or_(messages.c.role == "user", messages.c.role == "external"))
    .order_by(messages.c.key.desc())
    .limit(1)
)
_IMPORTED = Query(
    select(messages.c.id)
    .where(_MINE, messages.c.role == "assistant", messages.c.via_agui)
    .order_by(messages.c.key)
)
_BY_KEY = Query(rows.select("thread_id", "key"))
_BY_ROLE = Query(rows.select("thread_id", "role"))
_KEY_AND_SIZE = Query(_has_id(messages).add_columns(Size(messages.c.data)))
_SUMMARY_SIZE = Query(select(Size(messages.c.summary)).where(_MINE, messages.c.key == bindparam("key")))
_KNOWN = Query(_has_id(messages).union_all(_has_id(inbox)))
_USERS = Query(union_all(*(_has_id(table).where(table.c.role == "user") for table in (messages, inbox))))
_SET_DATA, _SET_SUMMARY = _set("data"), _set("summary")
_HELD = Query(held_rows.select("thread_id").order_by(inbox.c.key))
_HELD_USERS = Query(
    held_rows.select("thread_id", "role").order_by(inbox.c.key.desc()).limit(bindparam("limit"))
)
_FIRST_HELD = Query(
    select(inbox.c.id).where(inbox.c.thread_id == bindparam("thread_id")).order_by(inbox.c.key).limit(1)
)
_FROM_ID = Query(_from_id(inbox)), Query(_from_id(messages))
_HELD_SIZE = Query(select(func.count()).where(inbox.c.thread_id == bindparam("thread_id")))
_CLEAR_HELD = Query(delete(inbox).where(inbox.c.thread_id == bindparam("thread_id")))
_NEWEST_KEY = Query(_has_id(messages).order_by(messages.c.key.desc()).limit(1))
_PRIVATE_RESULTS = Query(
    select(messages.c.data).where(
        _MINE, messages.c.role == "tool", messages.c.data.contains('"private":true')
    )
)
_TOOLS = Query(select(calls.c.id, calls.c.name).where(calls.c.thread_id == bindparam("thread_id")))


def shown(tx: Tx, thread_id: str, leaf: int, after: int = 0) -> Sequence[Sequence[Any]]:
    """The path's messages with keys above `after`, as (key, role, JSON text)."""
    return tx.all(_SHOWN, thread_id=thread_id, leaf=leaf, after=after) if leaf > after else []


def since_summary(tx: Tx, thread_id: str, leaf: int) -> list[Node]:
    """The end of the path, from its last message that holds a summary."""
    return rows.all(tx, _SINCE_SUMMARY, thread_id=thread_id, leaf=leaf)


def last(tx: Tx, thread_id: str, leaf: int, count: int) -> list[Node]:
    return rows.all(tx, _LAST, thread_id=thread_id, leaf=leaf, count=count)


def last_spoken(tx: Tx, thread_id: str, leaf: int) -> Node | None:
    """The path's last user, assistant or tool message."""
    node = rows.first(tx, _UNSPOKEN_END, thread_id=thread_id, leaf=leaf)
    return node if node and node.role in SPOKEN else None


def last_from_user(tx: Tx, thread_id: str, leaf: int, within: int) -> Node | None:
    """The path's last user message, if that is among its last `within` messages."""
    row = tx.first(_BACK_TO_USER, thread_id=thread_id, leaf=leaf, count=within)
    return get(tx, thread_id, row[0]) if row and row[1] == "user" else None


def last_question(tx: Tx, thread_id: str, leaf: int) -> int | None:
    """The key of the path's last user or external message."""
    row = tx.first(_BACK_TO_INPUT, thread_id=thread_id, leaf=leaf)
    return row[0] if row and row[1] in _INPUTS else None


def answer_text(tx: Tx, thread_id: str, key: int) -> str:
    """What an assistant message says. Its calls are not loaded, since there may be hundreds."""
    row = tx.first(_ANSWER, thread_id=thread_id, key=key)
    return (row and row[0]) or ""


def imported_answers(tx: Tx, thread_id: str) -> list[str]:
    """The ids of the assistant messages, on any branch, that a client sent with its own history."""
    return [row[0] for row in tx.all(_IMPORTED, thread_id=thread_id)]


def links(tx: Tx, thread_id: str) -> list[Link]:
    return [Link(*row) for row in tx.all(_LINKS, thread_id=thread_id)]


def get(tx: Tx, thread_id: str, key: int) -> Node | None:
    return rows.first(tx, _BY_KEY, thread_id=thread_id, key=key)


def notes(tx: Tx, thread_id: str) -> list[Node]:
    return rows.all(tx, _BY_ROLE, thread_id=thread_id, role="note")


def is_known(tx: Tx, thread_id: str, message_id: str) -> bool:
    """Whether the id is taken: by a message on any branch, a held one or a discarded one."""
    return bool(tx.all(_KNOWN, thread_id=thread_id, id=message_id))


def newest_key(tx: Tx, thread_id: str, message_id: str) -> int | None:
    row = tx.first(_NEWEST_KEY, thread_id=thread_id, id=message_id)
    return row[0] if row else None


def private_tools(tx: Tx, thread_id: str) -> set[str]:
    """The names of the tools that have given a private result in this thread, on any branch."""
    ids = {json.loads(row[0])["toolCallId"] for row in tx.all(_PRIVATE_RESULTS, thread_id=thread_id)}
    return {name for call_id, name in tx.all(_TOOLS, thread_id=thread_id) if call_id in ids} if ids else set()


def is_users(tx: Tx, thread_id: str, message_id: str) -> bool:
    """Whether it is a user message, on any branch or held."""
    return bool(tx.all(_USERS, thread_id=thread_id, id=message_id))


def replace_shown(tx: Tx, thread_id: str, message: Json) -> bool:
    """Replace what clients get of the message with its id. False if there is none."""
    if (row := tx.first(_KEY_AND_SIZE, thread_id=thread_id, id=message["id"])) is None:
        return False
    _overwrite(tx, _SET_DATA, thread_id, row[0], row[1], dump_json(message))
    return True


def set_summary(tx: Tx, thread_id: str, key: int, summary: str) -> None:
    ((before,),) = tx.all(_SUMMARY_SIZE, thread_id=thread_id, key=key)
    _overwrite(tx, _SET_SUMMARY, thread_id, key, before, summary)


def _overwrite(tx: Tx, query: Query, thread_id: str, key: int, size_before: int, text: str) -> None:
    tx.written += size([text]) - size_before
    tx.all(query, thread=thread_id, node=key, value=text)


def held(tx: Tx, thread_id: str) -> list[Node]:
    return held_rows.all(tx, _HELD, thread_id=thread_id)


def held_from_users(tx: Tx, thread_id: str, limit: int) -> list[Node]:
    """The last held user messages, oldest first."""
    return held_rows.all(tx, _HELD_USERS, thread_id=thread_id, role="user", limit=limit)[::-1]


def first_held(tx: Tx, thread_id: str) -> str | None:
    """The id of the oldest held message."""
    row = tx.first(_FIRST_HELD, thread_id=thread_id)
    return None if row is None else str(row[0])


def once_held(tx: Tx, thread_id: str, first_id: str, count: int) -> list[str]:
    """The JSON texts of messages that were held together, whether or not they still are."""
    found = (tx.all(query, thread_id=thread_id, id=first_id, count=count) for query in _FROM_ID)
    return [row[0] for row in next(filter(None, found), ())]


def count_held(tx: Tx, thread_id: str) -> int:
    return int(tx.all(_HELD_SIZE, thread_id=thread_id)[0][0])


def clear_held(tx: Tx, thread_id: str) -> None:
    tx.all(_CLEAR_HELD, thread_id=thread_id)


def external_is_newest(tx: Tx, thread_id: str) -> bool:
    """Whether an external message, or a schedule's, has joined the history since a person's last one."""
    row = tx.first(_LAST_INPUT, thread_id=thread_id)
    return row is not None and (row[0] == "external" or row[1].startswith(f"{SCHEDULED}_"))
