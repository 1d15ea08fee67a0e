"""Admission: one transaction stores a request, and starts its run or queues it."""

from dataclasses import dataclass, replace

from agui_server.core.base import tenants
from agui_server.core.base.activities import Notification
from agui_server.core.base.errors import BadRequest, Conflict, NotFound, RateLimited
from agui_server.core.base.ids import new_id
from agui_server.core.base.limits import check_sizes
from agui_server.core.base.records import Run, Thread
from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.core.calls.approval import ReviewedEdits
from agui_server.dispatch.hub import LogTail
from agui_server.runtime.base import access, storage
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.quotas import charge, charge_idle_answer
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import answers, edits
from agui_server.runtime.content import state_offers
from agui_server.runtime.content.attachments import intake
from agui_server.runtime.runs import advance, branches, screening, stop
from agui_server.runtime.runs.threads import add, blank_thread
from agui_server.store import calls, interrupts, messages, runs, threads
from agui_server.store.database import Tx

QUEUE_LENGTH = 20
RESUME_QUEUE_LENGTH = 200
"""Longer than the usual queue, because refusing a resume leaves a stock client stuck."""


@dataclass(frozen=True, slots=True)
class Admitted:
    run: Run
    retry: bool
    """The request repeats an earlier one. Only the request that created a run cancels it by hanging up."""
    cursor: int
    """The run's events come after this one."""
    tail: LogTail


async def submit(rt: Runtime, user: User, request: RunRequest) -> Admitted:
    if request.agent is not None:
        access.conversing_agent(rt, Scope.of(user), request.agent)
    awaited = await screening.screen(rt, user, request)
    request = await intake.data_urls_as_parts(request)
    check_sizes(request)
    request, heavy = await intake.take(rt, user, request, past_quota=awaited)
    fingerprint = request.fingerprint()
    request = await state_offers.weigh(rt, Scope.of(user), request)
    edited = await edits.review_all(rt, user, request)
    tail = rt.dispatcher.hub.tail(request.thread_id)

    def admit(tx: Tx) -> tuple[Run, bool, int, int]:
        with Journal(rt, tx, _thread_for(rt, tx, user, request)) as j:
            cursor = j.thread.seq
            if known := runs.named(tx, j.thread.id, request.run_id):
                if known.fingerprint != fingerprint:
                    raise Conflict(
                        "This runId was used for other input. Use a new one.", code="run_id_reused"
                    )
                return known, True, cursor if known.status == "queued" else known.first_seq - 1, cursor
            intake.hold(j, request.messages)
            run = advance.new_run(j, request, user, fingerprint, resync=heavy)
            has_result = not rt.single_user and screening.gives_result(tx, request)
            only_resumes = not rt.single_user and request.resumes and not _adds_messages(j, request)
            run = enter(j, run, request, edited)
        if not (run.settled or has_result):
            storage.require_room(rt, tx, j.thread.owner, overdraft=only_resumes)
        return run, False, cursor, j.thread.seq

    run, retry, cursor, head = await rt.db.write(admit)
    tail.reach(head)
    return Admitted(run, retry, cursor, tail)


def enter(j: Journal, run: Run, request: RunRequest, edited: ReviewedEdits) -> Run:
    """Record a new run's answers, count it against the quotas, and start or queue it. Access is checked already."""
    agent = j.rt.served(j.thread.agent).agent
    if j.thread.status != "idle" or j.thread.has_background:
        answers.expire(j)
    taken = j.tasks.take_answers(j, request, run.user, edited)
    if taken.settled or taken.problems:
        run = replace(run, settled=taken.settled, problems=taken.problems)
    if request.via == "direct":
        _check_message_ids(j, request)
        if request.offer and request.offer.problem:
            raise BadRequest(f"The state was refused: {request.offer.problem}", code="invalid_state")
    if not taken.settled:
        if taken.known and not _adds_messages(j, request):
            charge_idle_answer(j, run.user)
        else:
            charge(j, agent, run.user)
    if not j.busy:
        advance.start(j, run, request)
        if j.busy and (request.answers or any(each["role"] == "tool" for each in request.messages)):
            _stop_if_overdrawn(j)
        return run
    if not (request.resumes or j.run.stop) and (agent.when_busy == "reject" or request.retry):
        raise Conflict("This thread has a live run. Wait for it to end, or cancel it.", code="thread_busy")
    limit = RESUME_QUEUE_LENGTH if request.resumes else QUEUE_LENGTH
    if not taken.settled and runs.queue_length(j.tx, j.thread.id) >= limit:
        raise RateLimited(f"{limit} requests already wait on this thread.", code="queue_full", retry_after=5)
    if not request.resumes and agent.when_busy == "interrupt":
        stop.request_stop(j, run.user, abandon=False)
    runs.rows.insert(j.tx, replace(run, request=request.as_json()))
    advance.act_on_change(j)
    return run


def _stop_if_overdrawn(j: Journal) -> None:
    """Far past a quota, let the run do what was approved and then end, so that the agent asks for nothing more.

    No quota refuses an answer or a result, so a chain of them could otherwise fill the disk.
    """
    if j.rt.single_user or j.thread.tally or j.thread.root:
        return
    if not (cause := storage.exceeded(j.rt, j.tx, j.thread.owner, overdraft=True)):
        return
    delegated = any(call.state == "delegated" for call in calls.unfinished(j.tx, j.thread.id))
    if not (delegated or interrupts.unanswered(j.tx, j.thread.id)):
        j.update_run(stop=True)
        j.show(Notification(message=cause, level="warning").as_message(new_id("act")))


def _thread_for(rt: Runtime, tx: Tx, user: User, request: RunRequest) -> Thread:
    thread = threads.lock(tx, request.thread_id)
    if thread is None and (
        request.via == "agui" or not (request.resumes or request.replaces or request.retry)
    ):
        created = blank_thread(
            request.thread_id, access.conversing_agent(rt, Scope.of(user), request.agent).agent.name, user
        )
        if request.objective:
            created = replace(created, objective=request.objective)
        thread = add(tx, created) or threads.lock(tx, request.thread_id)
    thread = access.checked_thread(tx, Scope.of(user), thread)
    if thread.owner != user.key and _means_to_start(tx, request):
        raise Conflict(
            "This thread id is another user's. To start a thread, choose a new id. To write in theirs, "
            f"send its history too, or use POST /threads/{tenants.bare(thread.id)}/messages without `agent`.",
            code="thread_exists",
        )
    if request.messages or request.setup or request.state or not request.answers:
        access.refuse_task(thread)
    if request.agent not in (None, thread.agent):
        raise Conflict(
            f"This thread belongs to the agent {thread.agent!r}. Use a new thread id for {request.agent!r}.",
            code="wrong_agent",
        )
    return thread


def _means_to_start(tx: Tx, request: RunRequest) -> bool:
    """Whether the sender takes the thread for a new one."""
    if request.objective:
        return True
    if request.resumes or not request.messages:
        return False
    if request.via != "agui":
        return request.agent is not None and not request.replaces
    # An AG-UI client sends the history that it knows, and this one knows none.
    return not any(
        messages.is_known(tx, request.thread_id, message["id"]) for message in request.messages[:20]
    )


def _check_message_ids(j: Journal, request: RunRequest) -> None:
    if request.replaces and not messages.is_users(j.tx, j.thread.id, request.replaces):
        raise NotFound("`replaces` names no user message of this thread.", code="unknown_message")
    for message in request.messages:
        if message["role"] == "user" and messages.is_known(j.tx, j.thread.id, message["id"]):
            raise Conflict(
                "This messageId is taken. To retry a request, send its runId again.", code="message_id_reused"
            )
        if message["role"] == "tool":
            _check_result(j, message["toolCallId"])


def _check_result(j: Journal, call_id: str) -> None:
    """Refuse a result that the client may not give. One for a call that has ended is a harmless late copy."""
    call = calls.get(j.tx, call_id)
    if call is None or call.thread_id != j.thread.id:
        raise NotFound(
            f"This thread has no tool call {call_id[:80]!r}. Use an id from `pendingToolCallIds`.",
            code="unknown_tool_call",
        )
    if call.open and call.state != "delegated":
        raise Conflict(
            f"{call.name} is the server's tool, so no client gives its result. Answer its interrupt instead.",
            code="not_a_front_end_call",
        )


def _adds_messages(j: Journal, request: RunRequest) -> bool:
    said = [message for message in request.messages if message["role"] == "user"]
    return bool(said and branches.Past(j).history.additions(said))
