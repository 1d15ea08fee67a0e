"""Direct calls. Each lives alone on a hidden thread, which gives it a lock, an epoch and an audit trail.

The thread has the call's id. Its first message holds the caller's reason and arguments, and its last the result.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from agui_server.core.base import tenants
from agui_server.core.base.call_records import Call
from agui_server.core.base.errors import BadRequest, Conflict, Forbidden, NotFound, TooLarge, suggest
from agui_server.core.base.ids import DAY_MS, new_id, now
from agui_server.core.base.limits import STATE_LENGTH, is_oversized
from agui_server.core.base.records import Thread
from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, dump_json, parse_json, text_of
from agui_server.core.base.user import User
from agui_server.core.calls import direct as rules
from agui_server.core.calls.decoding import decoded
from agui_server.core.calls.direct import Proposal
from agui_server.core.calls.results import Result
from agui_server.core.calls.tool import Tool
from agui_server.core.content.attachments import Media, about, file_parts
from agui_server.dispatch.hub import LogTail
from agui_server.runtime.base import access, storage
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.quotas import charge
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.calls import answers, handover
from agui_server.runtime.calls.propose import Origin, propose
from agui_server.runtime.runs import advance, stop
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import attachments, audit, calls, interrupts, joins, messages, runs, threads
from agui_server.store.database import Tx

FIRST_RUN = "propose"
"""The id of a hidden thread's first run, which keeps the proposal's fingerprint."""


@dataclass(frozen=True, slots=True)
class Direct:
    """A direct call as it stands."""

    call: Call
    thread: Thread
    reason: str
    result: Json | None
    """Its tool message, once it has ended."""
    tail: LogTail | None = None
    """Its thread's log, if that has been watched since before this was read. It saves a waiter one read."""

    @property
    def waits_for_server(self) -> bool:
        return self.call.open and self.thread.status == "running"

    @property
    def waits_for_others(self) -> bool:
        """For people, or for the callback of a tool that has returned `Pending`."""
        return self.call.open and (self.thread.status == "interrupted" or self.waits_for_callback)

    @property
    def waits_for_callback(self) -> bool:
        call = self.call
        return call.state == "started" and call.handover is not None and call.handover.claimant is None


def open_agent(rt: Runtime, user: User, name: str) -> Served:
    served = access.agent(rt, Scope.of(user), name)
    if not served.agent.takes_calls:
        raise NotFound(
            f"The agent {name!r} takes no direct calls. Give it `direct_calls = true`.",
            code="direct_calls_off",
        )
    return served


def offered_tools(served: Served) -> dict[str, Tool]:
    return {name: tool for name, tool in served.tools.items() if rules.is_offered(tool)}


async def submit(rt: Runtime, user: User, proposal: Proposal, *, join: bool = False) -> tuple[Direct, bool]:
    """Propose a call, and say whether it is new. With `join`, an equal call may stand for it."""
    scope, tool = Scope.of(user), tool_for(rt, user, proposal)
    if is_oversized(proposal.args):
        raise TooLarge(f"The arguments are longer than {STATE_LENGTH:,} characters of JSON. Send less.")
    proposal = replace(proposal, args=decoded(proposal.args, tool.parameters))
    key = rules.join_key(scope, proposal, tool) if join else None

    def transaction(tx: Tx) -> tuple[Direct, bool]:
        if key and (latest := joins.lock(tx, key)) and (equal := _joined(tx, scope, latest, tool)):
            return equal, False
        return _add(rt, tx, user, proposal, key)

    own = scope.thread_key(rules.call_id_for(scope, proposal.key))
    tail = rt.dispatcher.hub.tail(own)
    found, is_new = await rt.db.write(transaction)
    return replace(found, tail=tail) if found.thread.id == own else found, is_new


async def repeat(rt: Runtime, user: User, ended: Direct, reason: str) -> tuple[Direct, bool]:
    """Propose an ended call anew, as it was first proposed. Each call has one repeat, however often it is asked for."""
    scope, call = Scope.of(user), ended.call

    def transaction(tx: Tx) -> tuple[Direct, bool]:
        if (asked := messages.get(tx, call.thread_id, call.node)) is None:
            raise _unknown_call()
        args = parse_json(asked.data["toolCalls"][0]["function"]["arguments"])
        proposal = Proposal(
            agent=ended.thread.agent, tool=call.name, args=args, reason=reason, key=f"\0repeat {call.id}"
        )
        tool = tool_for(rt, user, proposal)
        key = rules.join_key(scope, proposal, tool)
        latest = joins.lock(tx, key)
        if latest and latest.thread_id != call.thread_id and (equal := _joined(tx, scope, latest, tool)):
            return equal, False
        return _add(rt, tx, user, proposal, key)

    return await rt.db.write(transaction)


def _joined(tx: Tx, scope: Scope, latest: joins.Join, tool: Tool) -> Direct | None:
    earlier = _find(tx, scope, tenants.bare(latest.thread_id), lock=True)
    if earlier and rules.joins(earlier.call, tool, replayed_until=latest.replayed_until, moment=now()):
        return earlier
    return None


def tool_for(rt: Runtime, user: User, proposal: Proposal) -> Tool:
    served = open_agent(rt, user, proposal.agent)
    if (tool := served.tool(proposal.tool)) is None or not rules.is_offered(tool):
        hint = suggest(proposal.tool, [*offered_tools(served), *served.agent.caller_tools])
        raise BadRequest(
            f"The agent {proposal.agent!r} offers no tool {proposal.tool[:80]!r}. {hint}", code="unknown_tool"
        )
    return tool


def _add(rt: Runtime, tx: Tx, user: User, proposal: Proposal, join_key: str | None) -> tuple[Direct, bool]:
    scope = Scope.of(user)
    call_id = rules.call_id_for(scope, proposal.key)
    thread = replace(
        blank_thread(scope.thread_key(call_id), proposal.agent, user, proposal.tool), hidden=True
    )
    if not threads.create(tx, thread):
        first = runs.named(tx, thread.id, FIRST_RUN)
        if first is None or first.fingerprint != proposal.fingerprint:
            raise Conflict(
                "This Idempotency-Key was used for another call. Use a new one.",
                code="idempotency_key_reused",
            )
        return _get(tx, scope, call_id, lock=True), False
    if audit.last_owner(tx, thread.id):
        raise Conflict(
            f"This Idempotency-Key was used for the call {call_id}, which has ended and is no longer kept. "
            "It is not run again. The audit trail says how it ended.",
            code="call_forgotten",
        )
    with Journal(rt, tx, thread) as j:
        charge(j, rt.served(proposal.agent).agent, user)
        request = RunRequest(thread_id=thread.id, via="direct", run_id=FIRST_RUN)
        run = advance.new_run(j, request, user, proposal.fingerprint)
        advance.start(j, run, request, first=partial(_propose, proposal, call_id))
    storage.require_room(rt, tx, thread.owner)
    if join_key:
        joins.put(tx, join_key, thread.id)
    call = calls.get(tx, call_id)
    assert call is not None
    return Direct(call, j.thread, proposal.reason, None), True


def _propose(proposal: Proposal, call_id: str, j: Journal) -> None:
    function = {"name": proposal.tool, "arguments": dump_json(proposal.args)}
    asked = {"id": call_id, "type": "function", "function": function}
    j.append(
        j.node({"id": new_id("msg"), "role": "assistant", "content": proposal.reason, "toolCalls": [asked]})
    )
    propose(Origin(j, j.thread.leaf, reason=proposal.reason), proposal.tool, proposal.args, call_id)


async def get(rt: Runtime, user: User, call_id: str) -> Direct:
    return await rt.db.read(lambda tx: _get(tx, Scope.of(user), call_id))


async def wait(
    rt: Runtime,
    user: User,
    known: Direct,
    seconds: float,
    *,
    for_others: bool,
    is_abandoned: Callable[[], Awaitable[bool]] | None = None,
) -> Direct:
    """The call, once the server, and perhaps others, have nothing more to do for it, or else after `seconds`."""
    tail, clock = rt.dispatcher.hub.tail(known.thread.id), asyncio.get_running_loop().time
    deadline = clock() + seconds
    found = known if known.tail is tail else await get(rt, user, known.call.id)
    while found.waits_for_server or (for_others and found.waits_for_others):
        tail.reach(found.thread.seq)
        while tail.head <= found.thread.seq and not tail.deleted:
            if clock() >= deadline or (is_abandoned and await is_abandoned()):
                # The start of a tool adds no event, so the call may have moved on unnoticed.
                return await get(rt, user, known.call.id)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(min(deadline, clock() + 1)):
                    await tail.wait_past(found.thread.seq)
        found = await get(rt, user, known.call.id)
    return found


async def mark_sent(rt: Runtime, ended: Direct) -> bool:
    """Note that a joined call's end is being sent to its caller. True the first time."""
    tool = rt.served(ended.thread.agent).tool(ended.call.name)
    until = now() + rules.REPLAY_MS if tool and rules.is_replayed(ended.call, tool) else 0
    return await rt.db.write(lambda tx: joins.mark_sent(tx, ended.thread.id, until))


async def files_of(rt: Runtime, ended: Direct) -> list[Media]:
    """The files that the call's tool returned."""
    parts = list(file_parts([ended.result or {}]))

    def read(tx: Tx) -> list[Media]:
        return [
            Media(
                part["source"]["mimeType"],
                attachments.data(tx, about(part)["attachmentId"]),
                about(part)["filename"],
            )
            for part in parts
        ]

    return await rt.db.read(read) if parts else []


async def cancel(rt: Runtime, user: User, call_id: str) -> Direct:
    """Withdraw a call that has not started. It is harmless if the call has ended without running."""

    def withdraw(j: Journal, call: Call) -> None:
        asked = interrupts.get(j.tx, call.interrupt_id) if call.interrupt_id else None
        tool = j.served and j.served.tool(call.name)
        starting = asked and asked.status == "approved" and not (tool and tool.by_caller)
        if starting or call.state in ("started", "succeeded") or (not call.open and call.effect != "none"):
            raise Conflict("This call has started, so it cannot be withdrawn.", code="already_started")
        if call.open:
            stop.stop_thread(j, user)

    return await _change(rt, user, call_id, withdraw, only_caller=False)


async def claim(rt: Runtime, user: User, call_id: str, claimant: str, seconds: float) -> Direct:
    def take(j: Journal, call: Call) -> None:
        tool = j.served and j.served.tool(call.name)
        if not (tool and tool.by_caller):
            raise Conflict(
                f"{call.name} is not in `caller_tools`, so no caller runs it.", code="not_a_caller_tool"
            )
        handover.claim(j, call, claimant, seconds)

    return await _change(rt, user, call_id, take, only_caller=True)


async def report(rt: Runtime, user: User, call_id: str, result: Result) -> Direct:
    def end(call: Call, j: Journal) -> None:
        # The report answers the question of whether the call ran, so people need not.
        answers.abandon(j, None)
        handover.report(j, call, result)

    def take(j: Journal, call: Call) -> None:
        if not handover.is_reported(call, result):
            advance.in_a_run(j, partial(end, call))

    return await _change(rt, user, call_id, take, only_caller=True)


async def _change(
    rt: Runtime, user: User, call_id: str, change: Callable[[Journal, Call], None], *, only_caller: bool
) -> Direct:
    scope = Scope.of(user)

    def transaction(tx: Tx) -> Direct:
        found = _get(tx, scope, call_id, lock=True)
        if only_caller and found.thread.owner != user.key:
            raise Forbidden("Only the user who proposed a call runs it.", code="not_the_caller")
        with Journal(rt, tx, found.thread) as j:
            change(j, found.call)
        return _get(tx, scope, call_id)

    return await rt.db.write(transaction)


def _get(tx: Tx, scope: Scope, call_id: str, *, lock: bool = False) -> Direct:
    if (found := _find(tx, scope, call_id, lock=lock)) is None:
        raise _unknown_call()
    return found


def _find(tx: Tx, scope: Scope, call_id: str, *, lock: bool = False) -> Direct | None:
    if (thread := access.hidden_thread(tx, scope, call_id, lock=lock)) is None:
        return None
    if (call := calls.get(tx, call_id)) is None or (asked := messages.get(tx, thread.id, call.node)) is None:
        return None
    result = None if call.open else messages.get(tx, thread.id, thread.leaf)
    return Direct(call, thread, text_of(asked.data["content"]), result.data if result else None)


def _unknown_call() -> NotFound:
    days = rules.KEPT_MS // DAY_MS
    return NotFound(
        f"There is no such call. Check its id. A call is kept for {days} days after it ends.",
        code="unknown_call",
    )
