"""The approval inbox: interrupts of any thread, for whoever may answer them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from heapq import merge
from itertools import groupby, islice

from agui_server.core.base.limits import check_sizes
from agui_server.core.base.records import Call, Interrupt, Node
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, shorten, text_of
from agui_server.core.base.user import EVERY_ROLE, User
from agui_server.core.calls.approval import may_answer
from agui_server.runtime.base import access
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import answers, edits
from agui_server.runtime.runs import advance
from agui_server.store import calls, messages, pending, tasks, threads
from agui_server.store.database import Tx

CONTEXT_LENGTH = 4_000
HELD_SHOWN = 10
_STEPS_BACK = 200


@dataclass(frozen=True, slots=True)
class Item:
    """An interrupt, with what someone who cannot read its thread needs in order to decide."""

    interrupt: Interrupt
    title: str
    request: str
    goal: str
    explanation: str
    held: list[str]


async def page(
    rt: Runtime,
    user: User,
    equal: Mapping[str, str],
    *,
    thread_id: str | None,
    everything: bool,
    after: tuple[int, str] | None,
    limit: int,
) -> list[Item]:
    """The interrupts that wait for this user, oldest first. With `everything`, all that they may see."""
    scope = Scope.of(user)

    def wanted(tx: Tx, interrupt: Interrupt) -> bool:
        if everything:
            return scope.covers_interrupt(interrupt, threads.root_agent(tx, interrupt))
        return may_answer(user, interrupt) and all(voter.key != user.key for voter in interrupt.votes)

    def read(tx: Tx) -> list[Item]:
        queues = (
            _queues(scope, everything)
            if thread_id is None
            else [{"thread_id": thread_id}, {"root": thread_id}]
        )
        walks = [_walk(tx, scope, {**equal, **queue}, after or (0, ""), limit) for queue in queues]
        found = merge(*walks, key=lambda interrupt: (interrupt.created_at, interrupt.id))
        return [
            _item(tx, interrupt) for interrupt in islice(filter(partial(wanted, tx), _once(found)), limit)
        ]

    return await rt.db.read(read)


async def get(rt: Runtime, user: User, interrupt_id: str) -> Item:
    return await rt.db.read(lambda tx: _item(tx, access.interrupt(tx, Scope.of(user), interrupt_id)))


async def answer(rt: Runtime, user: User, interrupt_id: str, payload: Json) -> Item:
    """Record an answer, and start a run to act on it unless one is live. No quota refuses this."""
    asked = await rt.db.read(lambda tx: access.interrupt(tx, Scope.of(user), interrupt_id))
    request = RunRequest(
        thread_id=asked.thread_id, via="direct", answers=(Answer(asked.id, payload=payload),)
    )
    check_sizes(request)
    edited = await edits.review_all(rt, user, request)

    def transaction(tx: Tx) -> Item:
        if thread := threads.lock(tx, asked.thread_id):
            with Journal(rt, tx, thread) as j:
                expired = answers.expire(j)
                settled = answers.take(j, request, user, edited).settled
                if (settled or expired) and not j.busy:
                    advance.start(j, replace(advance.new_run(j, request, user), settled=settled), request)
        return _item(tx, access.interrupt(tx, Scope.of(user), interrupt_id))

    return await rt.db.write(transaction)


def _queues(scope: Scope, everything: bool) -> list[dict[str, str]]:
    """Filters that together find every open interrupt that concerns this user. Each one can use an index."""
    user = scope.user
    if user.has_role(EVERY_ROLE) or (scope.everyone and everything):
        return [{}]
    own = {"role": ""} if scope.everyone else scope.columns
    return [own, *({"role": role} for role in dict.fromkeys(user.roles) if role)]


def _walk(
    tx: Tx, scope: Scope, equal: Mapping[str, str], after: tuple[int, str], step: int
) -> Iterator[Interrupt]:
    while True:
        found = pending.page(tx, scope, equal, after, step)
        yield from found
        if len(found) < step:
            return
        after, step = (found[-1].created_at, found[-1].id), min(step * 2, 1000)


def _once(found: Iterator[Interrupt]) -> Iterator[Interrupt]:
    return (next(copies) for _, copies in groupby(found, lambda interrupt: interrupt.id))


def _item(tx: Tx, interrupt: Interrupt) -> Item:
    top, call = threads.get(tx, interrupt.root or interrupt.thread_id), calls.get(tx, interrupt.call_id)
    assert top is not None
    assert call is not None
    # In a task's thread the "user" is a supervisor. What a person asked for is in the root.
    origin: Call | calls.Outline = call
    while origin.thread_id != top.id:
        origin = tasks.plan_of(tx, origin.thread_id)
    waiting = messages.held_from_users(tx, top.id, HELD_SHOWN) if interrupt.status == "open" else []
    return Item(
        interrupt,
        top.title,
        request=_excerpt(_asked_before(tx, origin)),
        goal=_excerpt(_asked_before(tx, call)) if interrupt.root else "",
        explanation=shorten(messages.answer_text(tx, call.thread_id, call.node), CONTEXT_LENGTH),
        held=[_excerpt(each) for each in waiting],
    )


def _asked_before(tx: Tx, call: Call | calls.Outline) -> Node | None:
    return messages.last_from_user(tx, call.thread_id, call.node, _STEPS_BACK)


def _excerpt(node: Node | None) -> str:
    return shorten(text_of(node.data.get("content")), CONTEXT_LENGTH) if node else ""
