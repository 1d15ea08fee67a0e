"""Applies a `Redaction` to every row of a thread that can quote someone other than its owner."""

from functools import partial

from sqlalchemy import Table, or_

from agui_server.core.base.records import Thread
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.calls.background import OUTCOME
from agui_server.core.ops.redaction import ERASED, Redaction, erased_message
from agui_server.core.runs.timeline import without_messages
from agui_server.store import prompts, tables
from agui_server.store.database import Tx
from agui_server.store.rewriting import read, rewrite

_QUOTING_EVENTS = (
    *("RUN_STARTED", "RUN_FINISHED", "TOOL_CALL_RESULT", "ACTIVITY_SNAPSHOT", "ACTIVITY_DELTA"),
    *("SUBAGENT_STARTED", "SUBAGENT_FINISHED", "SUBAGENT_ERROR"),
)


def written_by(tx: Tx, thread_id: str, user: str) -> list[Json]:
    """The messages that a user has sent to someone else's thread, held ones too."""
    return [
        row["data"]
        for table in (tables.messages, tables.inbox)
        for row in read(tx, table, ["data"], table.c.thread_id == thread_id, table.c.author == user)
    ]


def apply(tx: Tx, thread: Thread, user: str, redaction: Redaction) -> None:
    """Do one thread: a root, or one of its tasks."""

    def each(table: Table, about: list[str], *names: str) -> None:
        def change(row: Json) -> Json:
            return dict(redaction.of({name: row[name] for name in names}, *(row[key] for key in about)))

        its_thread = table.c.id if table is tables.tasks else table.c.thread_id
        rewrite(tx, table, [*about, *names], change, its_thread == thread.id)

    for table in (tables.messages, tables.inbox):
        rewrite(
            tx,
            table,
            ["role", "author", "digest", "summary", "data", "hidden"],
            partial(_message, redaction, user, thread.root is not None),
            table.c.thread_id == thread.id,
            or_(table.c.role != "assistant", table.c.author == user, table.c.summary.is_not(None)),
        )
    events = tables.events
    quoting = or_(*(events.c.type == kind for kind in _QUOTING_EVENTS))
    # A task's own log echoes its instructions, without naming the task.
    rewrite(
        tx,
        events,
        ["data"],
        lambda row: redaction.of(row, thread.id),
        events.c.thread_id == thread.id,
        quoting,
    )
    each(tables.calls, ["id"], "args", "requirement", "inquiry")
    each(tables.interrupts, ["id", "call_id"], "answer", "requirement", "args", "args_before")
    each(tables.runs, [], "request", "terminal")
    for table in (tables.runs, tables.timeline_parts):
        rewrite(tx, table, ["timeline"], _without_messages, table.c.thread_id == thread.id)
    prompts.erase(tx, thread)
    if thread.root is not None:
        each(tables.tasks, ["id"], "goal", "result", "error", "unsaid", "directives", "interrupts")
    remote = tables.remote_threads

    def transcript(row: Json) -> Json:
        return {"transcript": row["transcript"] and list(map(redaction.of_remote, row["transcript"]))}

    rewrite(tx, remote, ["transcript"], transcript, remote.c.thread_id == thread.id)
    _drop_claims(tx, thread.id, user)


def apply_to_webhooks(tx: Tx, owner: str, redaction: Redaction) -> None:
    rewrite(tx, tables.outbox, ["body"], redaction.of, tables.outbox.c.owner == owner)


def _without_messages(row: Json) -> Json:
    return {"timeline": without_messages(row["timeline"])}


def _message(redaction: Redaction, user: str, of_task: bool, row: Json) -> Json:
    # A summary may retell anything. The next answer makes a new one from what is left.
    summary = None if redaction else row["summary"]
    if row["author"] == user:
        hidden = {"text": ERASED} if row["role"] == "external" else None
        return {"data": erased_message(row["data"]), "hidden": hidden, "digest": "", "summary": None}
    if row["role"] in ("assistant", "external") or (row["role"] == "user" and not of_task):
        return {"summary": summary}
    # The server writes notes and a task's instructions itself, from directives and from other calls.
    if row["role"] in ("note", "user"):
        its_call = row["data"]["id"].removesuffix(OUTCOME)
        data, hidden = redaction.of_anything(redaction.of([row["data"], row["hidden"]], its_call))
    else:
        data, hidden = redaction.of([row["data"], row["hidden"]], row["data"].get("toolCallId", ""))
    digest = row["digest"] if data == row["data"] else ""
    return {"data": data, "hidden": hidden, "digest": digest, "summary": summary}


def _drop_claims(tx: Tx, thread_id: str, user: str) -> None:
    """A vote keeps its voter's id and roles, since it must still count, and count once."""

    def bare(stored: Json) -> Json:
        return stored | {"claims": {}} if stored.get("claims") and User(**stored).key == user else stored

    for table, name in ((tables.runs, "user"), (tables.calls, "requester"), (tables.interrupts, "votes")):

        def change(row: Json, name: str = name) -> Json:
            return {name: list(map(bare, row[name])) if name == "votes" else bare(row[name])}

        rewrite(tx, table, [name], change, table.c.thread_id == thread_id)
