"""Hands the calls that a remote's run has left open to the gate. Only now are their arguments final."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from agui_server.core.base.call_records import RemoteApproval, RemoteCall
from agui_server.core.base.text import Json, dump_json, shorten
from agui_server.core.calls.decoding import decoded
from agui_server.core.calls.results import Result
from agui_server.core.calls.tool import ToolSpec
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls.propose import Origin, propose
from agui_server.runtime.responders.remote import outcomes, transcript
from agui_server.runtime.responders.remote.answer import Answer
from agui_server.runtime.responders.remote.dialects.base import Dialect, Request, Unanswered
from agui_server.runtime.responders.remote.errors import Forgotten, broken, flood
from agui_server.runtime.responders.remote.outset import Outset
from agui_server.runtime.responders.remote.reader import NAME_LENGTH, PARTS, Reader
from agui_server.store import messages, remote_threads

_MESSAGE_LENGTH = 2_000
_NO_OBJECT = Result("failed", "Not run: the arguments must be a JSON object.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """What is to happen to each call, by this server's id for it."""

    arguments: dict[str, str] = field(default_factory=dict)
    """The final text of each new call's arguments."""
    asked: dict[str, Request] = field(default_factory=dict)
    ours: dict[str, Json | Result] = field(default_factory=dict)
    """The calls to the server's tools and to the client's, with their arguments or why they do not run."""
    ended: dict[str, Result] = field(default_factory=dict)
    transcript: str = ""


def plan(
    dialect: Dialect,
    start: Outset,
    answer: Answer,
    earlier: Sequence[RemoteCall],
    offered: Mapping[str, ToolSpec],
    reader: Reader,
    history: Sequence[Json],
    outcome: Json,
) -> Plan:
    """`earlier` are the calls without a result that came before `answer`. This may add calls to the answer."""
    final = {call["id"]: call["function"] for call in transcript.calls_in(history)}
    made, planned = [*earlier, *answer.made()], Plan()
    for each in made:
        function = final.get(each.remote_id, {"name": each.name})
        if function["name"] != each.name:
            raise broken("a snapshot gives a call another name than its stream did")
        streamed = reader.arguments(each.remote_id or "") or each.arguments
        planned.arguments[each.id] = function.get("arguments", streamed).strip() or "{}"
    by_remote_id = {each.remote_id: each for each in made if each.remote_id}
    unanswered = [
        Unanswered(key, c.name, outcomes.args_of(planned.arguments[c.id])) for key, c in by_remote_id.items()
    ]
    requests = dialect.requests(
        outcome["interrupts"] if outcome.get("type") == "interrupt" else [], unanswered
    )
    _check(requests)
    for request in requests:
        call = by_remote_id.get(request.call or "")
        # A call that asks a second time needs a second approval, which the ledger keeps as a call of its own.
        if call is None or call.stage == "asked":
            planned.asked[answer.add_call(request.name, dump_json(request.args or {}))] = request
        else:
            planned.asked[call.id] = request
            if request.args is not None and request.args != outcomes.args_of(planned.arguments[call.id]):
                planned.arguments[call.id] = dump_json(request.args)
    approved = {call.id for call in start.approved}
    if not requests and any(each.id in approved and each.remote_id for each in made):
        raise Forgotten
    rest = [each for each in made if each.id not in planned.asked]
    for each in rest:
        if each.stage == "asked":
            went_on = outcomes.as_reported("The remote agent went on.", "succeeded")
            planned.ended[each.id] = outcomes.NO_RESULT if each.remote_id else went_on
        elif each.name in offered:
            alone = (
                not requests
                and each.remote_id in answer.calls
                and all(c.name in offered for c in answer.made())
            )
            _plan_ours(planned, each, offered[each.name], readable=dialect.mixes_calls or alone)
    if not (planned.asked or planned.ours):
        # Otherwise the remote holds its other calls back until it is answered.
        planned.ended.update({each.id: outcomes.NO_RESULT for each in rest if each.id not in planned.ended})
    return planned


def _check(requests: Sequence[Request]) -> None:
    if len(requests) > PARTS:
        raise flood(f"more than {PARTS:,} interrupts")
    if len(named := [each.call for each in requests if each.call]) > len(set(named)):
        raise broken("two interrupts name one call")
    if not all(0 < len(each.name) <= NAME_LENGTH for each in requests):
        raise broken(f"a tool's name must have 1 to {NAME_LENGTH} characters")


def _plan_ours(planned: Plan, call: RemoteCall, tool: ToolSpec, *, readable: bool) -> None:
    """`readable` is False if the remote would never read the result. The effect would then be hidden."""
    if not readable:
        planned.ended[call.id] = outcomes.MIXED
    elif (given := outcomes.args_of(planned.arguments[call.id])) is None:
        planned.ours[call.id] = _NO_OBJECT
    else:
        planned.ours[call.id] = args = decoded(given, tool.parameters)
        if args != given:
            planned.arguments[call.id] = dump_json(args)


def carry_out(
    j: Journal,
    start: Outset,
    planned: Plan,
    answer: Answer,
    earlier: Sequence[RemoteCall],
    offered: Mapping[str, ToolSpec],
) -> bool:
    """Store the last answer, and propose or end each open call. True if clients hold arguments that are not final."""
    shown = {each.id: each.arguments for each in (*earlier, *answer.made()) if each.stage == "open"}
    restated = {
        key: text
        for key, text in planned.arguments.items()
        if key in shown and (not shown[key] or outcomes.args_of(text) != outcomes.args_of(shown[key]))
    }
    for node in {each.node for each in earlier if each.id in restated}:
        _restate(j, node, restated)
    made = {
        each.id: replace(each, arguments=planned.arguments.get(each.id, each.arguments)) for each in earlier
    }
    for each in made.values():
        if each.id in planned.ended:
            outcomes.end(j, each, planned.ended[each.id])
    for each in answer.store(j, restated):
        made[each.id] = each = replace(each, arguments=planned.arguments.get(each.id, each.arguments))
        if each.id in planned.ended:
            outcomes.end(j, each, planned.ended[each.id])
    j.update_run(reply=False)
    leaf, waiting = j.thread.leaf, []
    for each in made.values():
        origin = Origin(j, each.node, each.position, offered)
        if each.id in planned.ours:
            propose(origin, each.name, planned.ours[each.id], each.id)
            waiting.append(replace(each, stage="ours", arguments=""))
        elif each.id not in planned.asked and each.id not in planned.ended:
            waiting.append(each)
    # In the order of the requests, which is how some remotes tell the answers apart.
    for key, request in planned.asked.items():
        each = made[key]
        asked = RemoteApproval(message=shorten(request.message, _MESSAGE_LENGTH), editable=request.editable)
        args = _NO_OBJECT if request.args is None else request.args
        propose(Origin(j, each.node, each.position, remote=asked), request.name, args, key)
        waiting.append(replace(each, stage="asked", remote_id=request.call, handle=request.handle))
    remote_threads.put(j.tx, replace(start.row, leaf=leaf, waiting=tuple(waiting)))
    remote_threads.set_transcript(j.tx, j.thread.id, planned.transcript)
    return bool(restated)


def _restate(j: Journal, key: int, arguments: Mapping[str, str]) -> None:
    node = messages.get(j.tx, j.thread.id, key)
    assert node is not None
    calls = [
        transcript.call(each["id"], each["function"]["name"], arguments[each["id"]])
        if each["id"] in arguments
        else each
        for each in node.data["toolCalls"]
    ]
    messages.rows.save(j.tx, node, replace(node, data=node.data | {"toolCalls": calls}))
