"""Reviews an approver's edit of a call's arguments before it counts, and previews one."""

from dataclasses import replace
from functools import partial

from agui_server.core.base.call_records import Call, Interrupt, Requirement
from agui_server.core.base.errors import BadRequest, NotFound
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import Thread
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.state import State
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.calls import interrupts as interrupt_rules
from agui_server.core.calls.approval import Reviewed, ReviewedEdits, may_answer
from agui_server.core.calls.results import Result
from agui_server.runtime.base import access
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import gate, rights
from agui_server.runtime.calls.review import review
from agui_server.runtime.content.context import context_for
from agui_server.store import calls, interrupts, setups, states, threads
from agui_server.store.database import Tx


async def review_all(rt: Runtime, user: User, request: RunRequest) -> ReviewedEdits:
    """The review of each edit among a request's answers. It comes first, so a bad edit leaves its interrupt open."""
    reviews = {}
    for answer in request.answers:
        if not (isinstance(answer.payload, dict) and answer.payload.keys() & {"editedArgs", "edited_args"}):
            continue
        asked = await rt.db.read(partial(interrupts.get, interrupt_id=answer.interrupt_id))
        if asked is None or request.thread_id not in (asked.thread_id, asked.root):
            continue
        if asked.status != "open" or not may_answer(user, asked):
            continue
        try:
            edited = interrupt_rules.read(asked, answer)[1].get("editedArgs")
        except BadRequest:
            continue
        if edited is not None:
            reviews[asked.id] = await review_again(rt, asked, edited, request.run_id, user)
    return reviews


async def preview(rt: Runtime, user: User, interrupt_id: str, args: Json) -> Json:
    """How an approver would be shown these arguments. It changes nothing."""
    asked = await rt.db.read(lambda tx: access.interrupt(tx, Scope.of(user), interrupt_id))
    if asked.status != "open":
        raise interrupt_rules.already_settled(asked)
    # Whoever could not send this edit gets the error that sending it would give.
    answered = interrupt_rules.answered(
        asked, Answer(asked.id, payload={"approved": True, "editedArgs": args}), user
    )
    reviewed = await review_again(
        rt, asked, asked.args if answered.edited_args is None else answered.edited_args, new_id("run"), user
    )
    if isinstance(reviewed, Result):
        raise refusal(reviewed)

    def transaction(tx: Tx) -> Json:
        thread, call = threads.lock(tx, asked.thread_id), calls.get(tx, asked.call_id)
        if thread is None or call is None:
            raise NotFound("Its thread has been deleted.", code="unknown_interrupt")
        j = Journal(rt, tx, thread)
        needed = gate.with_history(j, replace(call, args=reviewed.args), reviewed).requirement
        needed = gate.with_files(j, needed or Requirement(), reviewed.args, asked.args)
        edited = replace(asked, requirement=needed, args=reviewed.args, args_before=asked.args)
        return interrupt_rules.full_preview(edited)

    return await rt.db.write(transaction)


def refusal(review: Result) -> BadRequest:
    why = review.why or review.text.removeprefix("Not run: ")
    return BadRequest(f"The edit was not accepted. {why}", code="invalid_edit")


async def review_again(
    rt: Runtime, asked: Interrupt, args: Json | None, run_id: str, editor: User | None = None
) -> Reviewed | Result:
    """Review a waiting call outside any run: with an editor's arguments, or else as it is."""

    def read(tx: Tx) -> tuple[Thread, Call, State] | None:
        thread, call = threads.get(tx, asked.thread_id), calls.get(tx, asked.call_id)
        return (
            (replace(thread, setup=setups.whole(tx, thread)), call, states.latest(tx, thread))
            if thread and call
            else None
        )

    if (found := await rt.db.read(read)) is None:
        return Result("failed", "Its thread has been deleted.")
    thread, call, state = found
    requester = (
        editor if editor and editor.key == call.requester.key else await rights.present(rt, call.requester)
    )
    call = replace(call, requester=requester)
    # Nobody has approved these arguments yet, so the rules get no `ctx.shown`.
    return await review(
        rt, call, args, context_for(rt, thread, run_id, state, replace(call, requirement=None))
    )
