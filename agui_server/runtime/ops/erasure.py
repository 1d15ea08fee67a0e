"""Erases a user: all that they own, and what they typed anywhere else.

The request is stored first, and each step is a short transaction that can be done again. So nobody else waits for
long, and after a crash any process goes on with it.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from agui_server.core.base import tenants
from agui_server.core.base.call_records import AuditEntry
from agui_server.core.base.errors import BadRequest, Conflict, Forbidden
from agui_server.core.base.ids import now
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.feedback import erase as erase_feedback
from agui_server.runtime.ops.redaction import redact
from agui_server.runtime.runs import threads as thread_actions
from agui_server.store import attachments, audit, documents, erasures, feedback, outbox, slack_cards, threads
from agui_server.store.database import Database, Tx
from agui_server.store.erasures import Erasure

log = logging.getLogger(__name__)

ROWS_AT_ONCE = 500
WAIT_SECONDS = 10
"""How long a request waits for a tool that is still at work."""
_PAUSE_SECONDS = 0.2
_RETRY_MS = 5_000

Step = Callable[[], Awaitable[bool]]
"""A part of an erasure. It gives False if it has to wait, and is then called again."""


async def erase_user(rt: Runtime, operator: User, user_id: str, *, staff: bool = False) -> None:
    """Return once the user is erased. `staff` means the member of staff with this id, as far as this tenant goes."""
    scope = Scope.of(operator)
    if not scope.everyone or scope.agents is not None:
        raise Forbidden("Erasing a user needs an operator who is not limited to some agents.")
    if staff and not operator.staff:
        raise Forbidden("Only the platform's staff may erase one of their own.")
    if not user_id or tenants.SEPARATOR in user_id:
        raise BadRequest("A user's id cannot be empty, or hold a control character.")
    owner = (tenants.staff_key if staff else tenants.key)(scope.tenant, user_id)
    asking = User(operator.id, tenant=operator.tenant, staff=operator.staff)
    erasure = Erasure(owner=owner, at=now(), operator=asking)
    await rt.db.write(partial(erasures.begin, erasure=erasure))
    waiting: list[Step] = []
    for _ in range(round(WAIT_SECONDS / _PAUSE_SECONDS)):
        if not (waiting := await _go_on(rt, erasure, waiting)):
            return
        await asyncio.sleep(_PAUSE_SECONDS)
    raise Conflict(
        "The erasure waits for a tool that is still at work, and then ends by itself. Ask again to learn when.",
        code="erasure_unfinished",
    )


async def finish_left(rt: Runtime, held_up: dict[Erasure, list[Step]]) -> int | None:
    """Go on with the erasures that a crash or a long tool has held up. Returns when to look again.

    `held_up` has the steps that each is waiting for, from one call to the next.
    """
    earlier = held_up.copy()
    held_up.clear()
    for erasure in await rt.db.read(erasures.unfinished):
        try:
            if waiting := await _go_on(rt, erasure, earlier.get(erasure, [])):
                held_up[erasure] = waiting
        except Exception:
            log.exception("The erasure of %r failed, and will be tried again", tenants.bare(erasure.owner))
    return now() + _RETRY_MS if held_up else None


async def _go_on(rt: Runtime, erasure: Erasure, waiting: list[Step]) -> list[Step]:
    """Do all that can be done now, and return the steps that must be tried again.

    Until those have succeeded, nothing else is repeated. The wait may be long, and the user may have many threads.
    """
    if waiting := await _unfinished(waiting):
        return waiting
    db, owner = rt.db, erasure.owner
    # A document is slow to take out of the search index, so each gets a transaction of its own.
    for document_id, thread_id in await db.read(partial(erasures.documents_of, owner=owner)):
        await db.write(partial(_delete_document, document_id, thread_id))
    own = await db.read(partial(erasures.threads_of, owner=owner))
    if not (waiting := await _unfinished(partial(_delete_thread, rt, erasure, each) for each in own)):
        await db.write(partial(_empty_cards, rt, owner))
        await _delete_the_rest(db, owner)
    for thread_id in await db.read(partial(feedback.threads_rated_by, user=owner)):
        await db.write(partial(erase_feedback, thread_id=thread_id, user=owner))
    others = await db.read(partial(_threads_of_others, erasure))
    waiting += await _unfinished(partial(db.write, partial(redact, rt, erasure, each)) for each in others)
    if not (waiting := waiting or await _unfinished([db.wipe_deleted])):
        await db.write(partial(_end, owner))
    return waiting


async def _unfinished(steps: Iterable[Step]) -> list[Step]:
    return [step for step in steps if not await step()]


def _empty_cards(rt: Runtime, owner: str, tx: Tx) -> None:
    """The deliveries that would empty a user's cards in Slack are about to be erased, so these take their place."""
    for card in slack_cards.take(tx, owner):
        outbox.add(tx, delivery := card.emptying())
        if channel := rt.channels.get(delivery.target):
            tx.after_commit(partial(channel.timer.set, delivery.due))


async def _delete_the_rest(db: Database, owner: str) -> None:
    """Erase what a user owns outside their threads."""
    for file_id in await db.read(partial(erasures.files_of, owner=owner)):
        await db.write(partial(attachments.remove, attachment_id=file_id))
    for table in erasures.OWNED:
        while await db.write(partial(erasures.delete_some, table=table, owner=owner, limit=ROWS_AT_ONCE)):
            pass
    after: int | None = 0
    while after is not None:
        after = await db.write(partial(audit.erase_owned, owner=owner, after=after, limit=ROWS_AT_ONCE))


def _threads_of_others(erasure: Erasure, tx: Tx) -> list[str]:
    """Other people's threads in which the user has acted, or has a request that still waits in the queue."""
    queued = erasures.queued_elsewhere(tx, erasure)
    waiting = [thread_id for thread_id, sender in queued if User(**json.loads(sender)).key == erasure.owner]
    return list(dict.fromkeys([*waiting, *audit.acted_in(tx, erasure.owner)]))


def _delete_document(document_id: str, thread_id: str, tx: Tx) -> None:
    if (thread := threads.lock(tx, thread_id)) and documents.get(tx, document_id, lock=True):
        documents.remove(tx, document_id)
        threads.save(tx, thread, thread)


async def _delete_thread(rt: Runtime, erasure: Erasure, thread_id: str) -> bool:
    def transaction(tx: Tx) -> thread_actions.Erasing:
        thread = threads.lock(tx, thread_id)
        if thread is None or thread.owner != erasure.owner:
            return "done"
        return thread_actions.erase(rt, tx, thread, erasure.operator)

    while (erasing := await rt.db.write(transaction)) == "cancelling":
        pass
    return erasing == "done"


def _end(owner: str, tx: Tx) -> None:
    if erasure := erasures.end(tx, owner):
        entry = AuditEntry(
            at=now(),
            thread_id="",
            run_id=None,
            agent="",
            owner=owner,
            call_id=None,
            tool=None,
            action="user_erased",
            user=erasure.operator.key,
            args=None,
            detail=None,
        )
        audit.rows.insert(tx, audit.stored(entry))
