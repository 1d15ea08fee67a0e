"""Takes in messages from other systems. They are held until the thread's run adds them to the history."""

import json
from dataclasses import dataclass

from agui_server.core.base import tenants
from agui_server.core.base.activities import External
from agui_server.core.base.errors import Conflict, RateLimited, TooLarge
from agui_server.core.base.ids import new_id
from agui_server.core.base.limits import STATE_LENGTH, check_message, is_oversized
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import digest
from agui_server.core.base.user import EVERY_ROLE, User
from agui_server.core.responders.prompt import from_outside
from agui_server.runtime.base import access, storage
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.quotas import charge
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import requesters
from agui_server.runtime.runs import advance
from agui_server.store import messages
from agui_server.store.database import Tx

HELD_LENGTH = 1_000


@dataclass(frozen=True, slots=True)
class Delivered:
    message_id: str
    duplicate: bool


async def deliver(
    rt: Runtime,
    user: User | None,
    thread_id: str,
    external: External,
    *,
    wake: bool = True,
    key: str | None = None,
    owner: str | None = None,
) -> Delivered:
    """Store an external message, and wake the agent if asked to.

    `user` is None for a webhook that the server has verified itself. Its runs count against the thread's actor.
    With `owner`, the thread must be that user's.
    """
    message = external.as_message(new_id("ext") if key is None else f"ext_{digest(key)}")
    check_message(external.text_content)
    if is_oversized([external.body]):
        raise TooLarge(f"`body` is longer than {STATE_LENGTH:,} characters of JSON. Send less.")
    hidden = {"text": from_outside(external.message_type, external.text_content)}
    content = digest(message["content"])
    scope = Scope.of(user) if user else _webhook_scope(thread_id)

    def transaction(tx: Tx) -> Delivered:
        with Journal(rt, tx, access.refuse_task(access.thread(tx, scope, thread_id, lock=True))) as j:
            if owner not in (None, tenants.bare(j.thread.owner)):
                raise Conflict("This thread belongs to another user than `owner`.", code="wrong_owner")
            if key is not None and (earlier := messages.once_held(tx, thread_id, message["id"], 1)):
                # A webhook's key is made from its delivery, so the same key always means the same content.
                if user is not None and digest(json.loads(earlier[0]).get("content")) != content:
                    raise Conflict(
                        "This Idempotency-Key was used for another message. Use a new one.",
                        code="idempotency_key_reused",
                    )
                return Delivered(message["id"], duplicate=True)
            if messages.count_held(tx, thread_id) >= HELD_LENGTH:
                full = f"{HELD_LENGTH} messages already wait on this thread."
                raise RateLimited(full, code="inbox_full", retry_after=30)
            if user is not None:
                requesters.note(j, user, "external")
            j.hold([j.node(message, role="external", wake=wake, hidden=hidden, author=j.author(user))])
            if not j.busy:
                if wake and j.thread.status == "idle":
                    charge(j, rt.served(j.thread.agent).agent, user or j.thread.actor)
                advance.start_own(j)
            elif wake and j.run.stop:
                advance.queue_own(j)
        storage.require_room(rt, tx, j.thread.owner)
        return Delivered(message["id"], duplicate=False)

    return await rt.db.write(transaction)


async def require_thread(rt: Runtime, thread_id: str) -> None:
    """Raise unless a webhook could deliver to this thread."""
    await rt.db.read(lambda tx: access.refuse_task(access.thread(tx, _webhook_scope(thread_id), thread_id)))


def _webhook_scope(thread_id: str) -> Scope:
    """A verified webhook reaches any thread of the tenant whose secret signed it, and which the thread's key names."""
    return Scope.of(User("webhook", (EVERY_ROLE,), tenant=tenants.tenant_of(thread_id) or None))
