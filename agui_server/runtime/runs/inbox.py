"""The approval inbox: interrupts of any thread, for whoever may answer them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import merge
from itertools import groupby, islice

from agui_server.core.base.call_records import AuditEntry, Call, Interrupt
from agui_server.core.base.limits import check_sizes
from agui_server.core.base.records import Node
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, dump_json, shorten
from agui_server.core.base.user import EVERY_ROLE, User
from agui_server.core.calls.approval import may_answer
from agui_server.core.calls.search import mentions
from agui_server.core.tasks.plans import without_inputs
from agui_server.runtime.base import access
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import answers, edits
from agui_server.runtime.runs import advance
from agui_server.runtime.runs.exchange import HELD_SHOWN, STEPS_BACK, TEXT_LENGTH, excerpt, origin
from agui_server.store import audit, calls, interrupts, messages, pending, threads
from agui_server.store.database import Tx

Position = tuple[int, str]
"""An interrupt's place in a listing, from which the next page goes on."""

DECISIONS_SEARCHED = 5_000
"""A listing of what someone has decided looks this far back. The audit trail has the rest."""


@dataclass(frozen=True, slots=True)
class Item:
    """An interrupt, with what someone who cannot read its thread needs in order to decide."""

    interrupt: Interrupt
    call: Call
    title: str
    request: str
    goal: str
    explanation: str
    held: list[str]
    decisions: list[AuditEntry]


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Which interrupts to list. By default, the open ones that wait for the user, oldest first."""

    equal: Mapping[str, str]
    """Values for `agent` and `tool`."""
    thread_id: str | None
    query: str
    everything: bool
    """Also the open ones that they can see but not answer."""
    decided: bool
    """Instead, those that they have answered, newest first."""


async def page(
    rt: Runtime, user: User, selection: Selection, *, after: Position | None, limit: int
) -> list[tuple[Position, Item]]:
    def read(tx: Tx) -> list[tuple[Position, Item]]:
        found = islice(_selected(tx, Scope.of(user), selection, after, limit), limit)
        return [(position, item_of(tx, interrupt)) for position, interrupt in found]

    return await rt.db.read(read)


async def outline(rt: Runtime, user: User, selection: Selection, limit: int) -> list[Interrupt]:
    """The same listing without each item's context, which costs several queries an item."""
    return await rt.db.read(
        lambda tx: [each for _, each in islice(_selected(tx, Scope.of(user), selection, None, limit), limit)]
    )


async def several(rt: Runtime, user: User, ids: Sequence[str]) -> list[Item]:
    """Those of these interrupts that exist, and that the user may see."""

    def read(tx: Tx) -> list[Item]:
        found = interrupts.several(tx, ids)
        asked = (found[each] for each in dict.fromkeys(ids) if each in found)
        return [item_of(tx, each) for each in asked if _sees(tx, Scope.of(user), each)]

    return await rt.db.read(read)


async def get(rt: Runtime, user: User, interrupt_id: str) -> Item:
    return await rt.db.read(lambda tx: item_of(tx, access.interrupt(tx, Scope.of(user), interrupt_id)))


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
                elif settled or expired:
                    advance.act_on_change(j)
        return item_of(tx, access.interrupt(tx, Scope.of(user), interrupt_id))

    return await rt.db.write(transaction)


def _selected(
    tx: Tx, scope: Scope, selection: Selection, after: Position | None, step: int
) -> Iterator[tuple[Position, Interrupt]]:
    found = (
        _decided(tx, scope, selection, after)
        if selection.decided
        else _open(tx, scope, selection, after, step)
    )
    if not selection.query:
        yield from found
    while batch := list(islice(found, interrupts.BATCH)):
        titles = interrupts.titles(tx, [each.id for _, each in batch])
        yield from ((at, each) for at, each in batch if mentions(each, titles[each.id], selection.query))


def _open(
    tx: Tx, scope: Scope, selection: Selection, after: Position | None, step: int
) -> Iterator[tuple[Position, Interrupt]]:
    user, thread_id, everything = scope.user, selection.thread_id, selection.everything
    queues = (
        _queues(tx, scope, everything)
        if thread_id is None
        else [{"thread_id": thread_id}, {"root": thread_id}]
    )
    walks = [_walk(tx, scope, {**selection.equal, **queue}, after or (0, ""), step) for queue in queues]
    for each in _once(merge(*walks, key=lambda interrupt: (interrupt.created_at, interrupt.id))):
        if _sees(tx, scope, each) if everything else _waits_for(user, each):
            yield (each.created_at, each.id), each


def _waits_for(user: User, interrupt: Interrupt) -> bool:
    return may_answer(user, interrupt) and not interrupt.has_vote_of(user)


def _decided(
    tx: Tx, scope: Scope, selection: Selection, after: Position | None
) -> Iterator[tuple[Position, Interrupt]]:
    """Read from the audit trail, which alone records who declined or answered."""
    before, seen = after[0] if after else 2**62, set()
    for _ in range(DECISIONS_SEARCHED // interrupts.BATCH):
        if not (entries := audit.decisions_by(tx, scope.user.key, before, interrupts.BATCH)):
            return
        before, ids = entries[-1][0], [_interrupt_id(entry) for _, entry in entries]
        found = interrupts.several(tx, ids)
        for (number, _), each in zip(entries, map(found.get, ids), strict=True):
            if each and each.id not in seen and _fits(each, selection) and _sees(tx, scope, each):
                seen.add(each.id)
                yield (number, each.id), each


def _fits(interrupt: Interrupt, selection: Selection) -> bool:
    in_thread = selection.thread_id is None or selection.thread_id in (interrupt.thread_id, interrupt.root)
    return in_thread and all(getattr(interrupt, name) == value for name, value in selection.equal.items())


def _sees(tx: Tx, scope: Scope, interrupt: Interrupt) -> bool:
    return scope.covers_interrupt(interrupt, threads.root_agent(tx, interrupt))


def _interrupt_id(decision: AuditEntry) -> str:
    return str((decision.detail or {}).get("interruptId"))


def _queues(tx: Tx, scope: Scope, everything: bool) -> list[dict[str, str]]:
    """Filters that together find every open interrupt that concerns this user. Each one can use an index."""
    user = scope.user
    if user.has_role(EVERY_ROLE) or (scope.everyone and everything):
        return [{}]
    own = {"role": ""} if scope.everyone else scope.columns
    mine = [dump_json(role) for role in (*user.roles, *[""] * scope.everyone)]
    lists = [each for each in pending.role_lists(tx, scope.tenant) if any(role in each for role in mine)]
    return [own, *({"role": role} for role in dict.fromkeys([*user.roles, *lists]) if role)]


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


def item_of(tx: Tx, interrupt: Interrupt) -> Item:
    top, call = threads.get(tx, interrupt.root or interrupt.thread_id), calls.get(tx, interrupt.call_id)
    assert top is not None
    assert call is not None
    waiting = messages.held_from_users(tx, top.id, HELD_SHOWN) if interrupt.status == "open" else []
    decisions = audit.decisions_on(tx, call.id) if interrupt.votes or interrupt.status != "open" else []
    return Item(
        interrupt,
        call,
        top.title,
        request=excerpt(_asked_before(tx, origin(tx, interrupt, call))),
        goal=without_inputs(excerpt(_asked_before(tx, call))) if interrupt.root else "",
        explanation=shorten(messages.answer_text(tx, call.thread_id, call.node), TEXT_LENGTH),
        held=[excerpt(each) for each in waiting],
        decisions=[each for each in decisions if _interrupt_id(each) == interrupt.id],
    )


def _asked_before(tx: Tx, call: Call | calls.Outline) -> Node | None:
    return messages.last_from_user(tx, call.thread_id, call.node, STEPS_BACK)
