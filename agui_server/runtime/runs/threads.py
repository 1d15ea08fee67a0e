"""Creating, reading, changing and deleting threads."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from agui_server.core.base import tenants
from agui_server.core.base.audit import checksum
from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.errors import BadRequest, Conflict, NotFound
from agui_server.core.base.ids import is_direct_id, is_task_id, new_id, now, number_at
from agui_server.core.base.limits import check_sizes
from agui_server.core.base.records import Node, Thread
from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.state import State
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.runs import decide
from agui_server.core.runs.timeline import Standing
from agui_server.core.runs.tree import Fork, Tree
from agui_server.runtime.base import access, snapshots, storage
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import requesters
from agui_server.runtime.content import state_offers
from agui_server.runtime.runs import advance, recover, stop
from agui_server.runtime.runs.branches import as_json, effects_after
from agui_server.runtime.runs.interrupts import open_interrupts
from agui_server.store import attachments, audit, messages, runs, states, tasks, threads
from agui_server.store.database import Tx

DELETE_WAIT_SECONDS = 10

Erasing = Literal["done", "cancelling", "waiting"]
"""How far a deletion got: it has more tasks to cancel, or it waits for a running tool."""


class Detail(NamedTuple):
    thread: Thread
    interrupts: list[Interrupt]
    result: Any = None
    grants: Sequence[str] = ()
    """The tools that are allowed for this thread, or for one of its tasks."""
    state: State = State()
    last_run: Standing | None = None


@dataclass(frozen=True, slots=True)
class Branches:
    current: int
    tree: Tree
    ends: dict[int, Node | None]
    """For each leaf of this page, the last thing said on its branch."""
    forks: list[Fork]
    more: bool


def blank_thread(thread_id: str, agent: str, user: User, title: str = "") -> Thread:
    moment = now()
    return Thread(
        id=thread_id,
        agent=agent,
        owner=user.key,
        actor=user,
        title=title,
        created_at=moment,
        updated_at=moment,
    )


def add(tx: Tx, thread: Thread) -> Thread | None:
    """Store a new thread, and return it as stored. None if its id is taken.

    A deleted thread's id stays its owner's, since webhooks and other systems may still post to it. Only an
    operator of its agent may take it over.
    """
    if is_task_id(thread.id):
        return None  # Ids of this form are the same in all tenants, so only the server gives them out.
    if is_direct_id(tenants.bare(thread.id)):
        return None  # It could take the place of someone's later call.
    if tenants.tenant_of(thread.id) != thread.tenant:
        raise RuntimeError("A new thread needs the key that `Scope.thread_key` makes.")
    if not threads.create(tx, thread):
        return None
    # Asked after the insert, which waits for a deletion that is still being committed.
    if (earlier := audit.last_owner(tx, thread.id)) is None:
        return thread
    (owner, agent), scope = earlier, Scope.of(thread.actor)
    if owner != thread.owner and not (scope.everyone and scope.covers_agent(agent)):
        threads.remove(tx, thread.id)
        return None
    # Its events are numbered above the deleted thread's, so a client with an old cursor gets snapshots.
    first = number_at(now())
    threads.rows.save(tx, thread, thread := replace(thread, seq=first, floor=first))
    return thread


async def create(rt: Runtime, user: User, agent: str | None, thread_id: str | None, title: str) -> Detail:
    thread = blank_thread(
        Scope.of(user).thread_key(thread_id or new_id("thread")),
        access.conversing_agent(rt, Scope.of(user), agent).agent.name,
        user,
        title,
    )

    def transaction(tx: Tx) -> None:
        if not add(tx, thread):
            raise Conflict("This thread id is taken. Choose another, or leave it out.", code="thread_exists")
        storage.require_room(rt, tx, user.key)

    await rt.db.write(transaction)
    return Detail(thread, [])


async def get(rt: Runtime, user: User, thread_id: str) -> Detail:
    def read(tx: Tx) -> Detail:
        thread = access.thread(tx, Scope.of(user), thread_id)
        return _detail(rt, tx, thread)

    return await rt.db.read(read)


async def page(
    rt: Runtime,
    user: User,
    *,
    agent: str | None = None,
    archived: bool | None = False,
    search: str = "",
    before: tuple[int, str] | None = None,
    limit: int,
) -> list[Detail]:
    """Each thread comes with its last run, and with no other detail."""
    words = search.split()[:10]

    def read(tx: Tx) -> list[Detail]:
        found = threads.page(
            tx, Scope.of(user), agent=agent, archived=archived, words=words, before=before, limit=limit
        )
        keys = [thread.run or thread.last_run or "" for thread in found]
        last = runs.standings(tx, set(keys) - {""})
        return [Detail(thread, [], last_run=last.get(key)) for thread, key in zip(found, keys, strict=True)]

    return await rt.db.read(read)


async def change(
    rt: Runtime,
    user: User,
    thread_id: str,
    *,
    title: str | None = None,
    archived: bool | None = None,
    leaf: int | None = None,
) -> Detail:
    def transaction(tx: Tx) -> Detail:
        with Journal(
            rt, tx, access.refuse_task(access.thread(tx, Scope.of(user), thread_id, lock=True))
        ) as j:
            if title is not None:
                if user.key != j.thread.owner and title != j.thread.title:
                    # By this, an erasure of that user can tell whether the title is still theirs.
                    j.audit("renamed", None, user=user, checksum=checksum(title))
                j.update(title=title)
            if archived is not None:
                j.update(archived=archived)
            if leaf is not None and leaf != j.thread.leaf:
                tip = _branch_of(tx, thread_id, leaf)
                if j.thread.status != "idle":
                    raise Conflict(
                        "Only an idle thread can switch branches. Wait, or cancel.", code="thread_busy"
                    )
                storage.require_room(rt, tx, j.thread.owner, overdraft=True)
                advance.start_own(j, leaf=tip)
        return _detail(rt, tx, j.thread)

    return await rt.db.write(transaction)


async def save_state(rt: Runtime, user: User, thread_id: str, state: Json, version: int) -> Detail:
    """Merge what a client changed in that version of the state, and tell the thread's other clients."""
    request = RunRequest(thread_id=thread_id, via="direct", state=state, state_version=version)
    check_sizes(request)
    request = await state_offers.weigh(rt, Scope.of(user), request)

    def transaction(tx: Tx) -> Detail:
        thread = access.refuse_task(access.thread(tx, Scope.of(user), thread_id, lock=True))
        with Journal(rt, tx, thread) as j:
            if j.busy:
                raise Conflict("This thread has a live run. Save once it has ended.", code="thread_busy")
            if problem := state_offers.take(j, request):
                raise BadRequest(problem, code="invalid_state")
            if j.thread.state_version != thread.state_version:
                requesters.note(j, user, "message")
                advance.start_own(j)
        storage.require_room(rt, tx, j.thread.owner)
        return _detail(rt, tx, j.thread)

    return await rt.db.write(transaction)


async def withdraw_grant(rt: Runtime, user: User, thread_id: str, tool: str) -> None:
    """Make a tool ask again, in this thread and in all of its tasks. It is harmless if the tool asks already."""

    def transaction(tx: Tx) -> None:
        top = access.thread(tx, Scope.of(user), thread_id, lock=True)
        below = tasks.grants(tx, thread_id) if top.tally else {}
        for holder in (thread_id, *below):
            if (thread := threads.lock(tx, holder)) and tool in thread.grants:
                with Journal(rt, tx, thread) as j:
                    j.update(grants=tuple(each for each in thread.grants if each != tool))
                    j.audit("grant_withdrawn", None, user=user, tool=tool)

    await rt.db.write(transaction)


async def effects(rt: Runtime, user: User, thread_id: str, after: str | None) -> list[Json]:
    def read(tx: Tx) -> list[Json]:
        thread = access.refuse_task(access.thread(tx, Scope.of(user), thread_id))
        return [as_json(rt, tx, thread, call) for call in effects_after(tx, thread, after)]

    return await rt.db.read(read)


async def delete(rt: Runtime, user: User, thread_id: str) -> None:
    """Stop a thread and delete it. This waits for a running tool, so that the audit trail gets its outcome."""

    def step(tx: Tx) -> Erasing:
        return erase(rt, tx, access.thread(tx, Scope.of(user), thread_id, lock=True), user)

    for _ in range(DELETE_WAIT_SECONDS * 5):
        while (erasing := await rt.db.write(step)) == "cancelling":
            pass
        if erasing == "done":
            return
        await asyncio.sleep(0.2)
    raise Conflict(
        "The run is stopping, but a tool is still at work. Delete it again shortly.", code="thread_busy"
    )


def erase(rt: Runtime, tx: Tx, locked: Thread, user: User | None) -> Erasing:
    """Stop a thread and delete it. Unless that is `done`, call this again in a new transaction."""
    with Journal(rt, tx, access.refuse_task(locked)) as j:
        if j.tasks.cancel_some(j, user):
            return "cancelling"
        stop.stop_thread(j, user)
        if tasks.tool_is_running(tx, locked.id):
            return "waiting"
        if recover.outlasting(j):
            advance.in_a_run(j, partial(recover.end_the_rest, user=user))
        if j.busy:
            recover.abort(j, decide.Cancel("stopped"))
        j.audit("thread_deleted", None, user=user)
    for gone in (locked.id, *tasks.ids(tx, locked.id)):
        rt.dispatcher.deleted(tx, gone)
    audit.erase_answers(tx, locked.id)
    files = attachments.of_thread(tx, locked.id)
    threads.remove(tx, locked.id)
    attachments.drop_unheld(tx, files)
    return "done"


async def history(
    rt: Runtime, user: User, thread_id: str, *, leaf: int | None = None, after: int = 0, limit: int
) -> tuple[list[Json], int | None]:
    """A page of a branch's messages, and the key to go on from."""

    def read(tx: Tx) -> tuple[list[Json], int | None]:
        thread = access.thread(tx, Scope.of(user), thread_id)
        tip, held = thread.leaf, [node.data for node in messages.held(tx, thread_id)]
        if leaf is not None and leaf != thread.leaf:
            _branch_of(tx, thread_id, leaf)
            tip, held = leaf, []
        rows = snapshots.shown(tx, thread_id, tip, after)
        items = [
            *([] if after else snapshots.preamble(tx, thread)),
            *(json.loads(row[2]) for row in rows[:limit]),
        ]
        return (items, rows[limit - 1][0]) if len(rows) > limit else (items + held, None)

    return await rt.db.read(read)


async def branches(rt: Runtime, user: User, thread_id: str, *, after: int = 0, limit: int) -> Branches:
    def read(tx: Tx) -> Branches:
        thread = access.thread(tx, Scope.of(user), thread_id)
        tree = Tree(messages.links(tx, thread_id))
        leaves = sorted(leaf for leaf in {*tree.leaves(), thread.leaf} if leaf > after)
        ends = {leaf: messages.last_spoken(tx, thread_id, leaf) for leaf in leaves[:limit]}
        return Branches(thread.leaf, tree, ends, tree.forks(thread.leaf), len(leaves) > limit)

    return await rt.db.read(read)


def _detail(rt: Runtime, tx: Tx, thread: Thread) -> Detail:
    below = tasks.grants(tx, thread.id).values() if thread.tally else ()
    grants = sorted({*thread.grants, *(tool for each in below for tool in each)})
    return Detail(
        thread,
        open_interrupts(tx, thread),
        advance.result_of(rt, tx, thread),
        grants,
        states.latest(tx, thread),
        runs.standings(tx, [key]).get(key) if (key := thread.run or thread.last_run) else None,
    )


def _branch_of(tx: Tx, thread_id: str, leaf: int) -> int:
    """Where a branch ends now. It may have grown since a client was given `leaf`."""
    tree = Tree(messages.links(tx, thread_id))
    if leaf not in tree.links:
        raise NotFound("This thread has no such branch. List its branches again.", code="unknown_branch")
    return tree.newest_leaf[leaf]
