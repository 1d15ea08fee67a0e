"""Erases what a user has typed in someone else's thread: messages, answers, reasons, edits and directives."""

from dataclasses import replace

from agui_server.core.base import tenants
from agui_server.core.base.audit import checksum
from agui_server.core.base.call_records import AuditEntry
from agui_server.core.base.records import Thread
from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.content.attachments import about, file_parts
from agui_server.core.ops.redaction import ERASED, NOTICES, Redaction, erased_message, typed_in_edit
from agui_server.core.tasks.task import activity_id
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import answers
from agui_server.runtime.runs import advance, stop
from agui_server.runtime.runs.merge import title_from
from agui_server.store import audit, calls, interrupts, redacting, runs, tasks, threads
from agui_server.store.database import Tx
from agui_server.store.erasures import Erasure
from agui_server.tools.builtin import ask_user


def redact(rt: Runtime, erasure: Erasure, thread_id: str, tx: Tx) -> bool:
    """Do one thread, or only its audit entries if it is gone. False if that has to wait for a call to end."""
    user, top = erasure.owner, threads.lock(tx, thread_id)
    acts = audit.acts(tx, user, thread_id)
    redaction = Redaction()
    if top is not None:
        ended = [_has_ended(rt, tx, erasure, entry) for _, entry in acts if _changes_call(entry)]
        if not all(ended):
            return False
        _redact_tree(tx, thread_id, user, [entry for _, entry in acts], redaction)
    for number, entry in acts:
        # The entry that ends a declined call repeats the reason.
        if _changes_call(entry) or (entry.detail or {}).get("decision") == "declined":
            audit.erase_sequel(tx, number, entry)
        if entry.action == "edited":
            audit.erase_repeat_warnings(tx, entry)
        if top is None and entry.action == "decision":
            _add_decision(tx, entry, redaction)
    for owner in {entry.owner for _, entry in acts} if redaction else ():
        redacting.apply_to_webhooks(tx, owner, redaction)
    audit.erase_acts(tx, user, thread_id)
    return True


def _changes_call(entry: AuditEntry) -> bool:
    """Whether this entry changed what a call does: it is an edit, or the answer to a question of the call's tool."""
    answered = (entry.detail or {}).get("decision") == "answered"
    return entry.action == "edited" or (answered and entry.tool != ask_user.name)


def _has_ended(rt: Runtime, tx: Tx, erasure: Erasure, edit: AuditEntry) -> bool:
    """Whether an edited call is over, so that its arguments can be erased. If not, it is withdrawn or waited for.

    Only a call that is at work, or about to be, is waited for. Any other could wait for a person without end.
    """
    call = calls.get(tx, edit.call_id or "")
    if call is None or not call.open or not _edited_texts(tx, edit):
        return True
    if call.state == "started" or (thread := threads.lock(tx, call.thread_id)) is None:
        return False
    asked = interrupts.get(tx, call.interrupt_id) if call.interrupt_id else None
    if asked and asked.status == "open":
        with Journal(rt, tx, thread) as j:
            answers.withdraw(j, asked, erasure.operator)
            if not j.busy:
                advance.start_own(j)
    elif (run := runs.get(tx, thread.run or "")) is None or run.status != "live":
        _stop(rt, tx, edit.thread_id, erasure.operator)
    return False


def _stop(rt: Runtime, tx: Tx, root: str, operator: User) -> None:
    if thread := threads.lock(tx, root):
        with Journal(rt, tx, thread) as j:
            if not j.tasks.cancel_some(j, operator):
                stop.stop_thread(j, operator)


def _redact_tree(tx: Tx, root: str, user: str, acts: list[AuditEntry], redaction: Redaction) -> None:
    written = redacting.written_by(tx, root, user)
    for message in written:
        redaction.add_message(message)
    # A notice about a file that could not be read has the file's name.
    warnings = (about(part).get(key) for part in file_parts(written) for key in ("problem", "note"))
    redaction.add_phrases([NOTICES], warnings, in_edit=True)
    for entry in acts:
        if entry.action == "decision":
            _add_decision(tx, entry, redaction)
    for task_id in {(entry.detail or {})["taskId"] for entry in acts if entry.action == "directive"}:
        _add_directives(tx, task_id, user, redaction)
    _empty_queued(tx, root, user)
    for thread_id in (root, *tasks.ids(tx, root)):
        if thread := threads.lock(tx, thread_id):
            redacting.apply(tx, thread, user, redaction)
            threads.save(tx, thread, _without_their_title(tx, written, acts, thread))


def _without_their_title(tx: Tx, written: list[Json], acts: list[AuditEntry], thread: Thread) -> Thread:
    """A title is the beginning of a thread's first message or of its task's goal, unless someone has renamed it."""
    if thread.root is not None:
        return replace(thread, title=ERASED) if tasks.get(tx, thread.id).goal == ERASED else thread
    titles = {title_from(message) for message in written if message["role"] == "user"}
    given = {(entry.detail or {}).get("checksum") for entry in acts if entry.action == "renamed"}
    return replace(thread, title="") if thread.title in titles or checksum(thread.title) in given else thread


def _add_decision(tx: Tx, entry: AuditEntry, redaction: Redaction) -> None:
    """Add the words of one decision. They are read from its interrupt, since the trail may have lost them by now."""
    detail = entry.detail or {}
    if detail["decision"] == "voted":
        return
    asked = interrupts.get(tx, detail["interruptId"])
    answer = (asked.answer if asked else detail.get("answer")) or {}
    own, call = detail["interruptId"], entry.call_id or ""
    # The call's result quotes an answer, or a reason for declining. It never quotes a reason for approving.
    quoting = [own, call] if detail["decision"] in ("declined", "answered") else [own]
    redaction.add_phrases(quoting, [answer.get("reason"), answer.get("answer")])
    if edited := _edited_texts(tx, entry):
        # The call's later interrupts show the edit too. It has ended, so each of them has a decision.
        later = [(each.detail or {})["interruptId"] for each in audit.decisions_on(tx, call)]
        redaction.add_phrases([call, *later, NOTICES], edited, in_edit=True)
        for task in tasks.of_call(tx, call):
            redaction.add_phrases([task.id], edited & {task.goal})


def _edited_texts(tx: Tx, entry: AuditEntry) -> set[str]:
    detail = entry.detail or {}
    asked = interrupts.get(tx, detail["interruptId"])
    answer = (asked.answer if asked else detail.get("answer")) or {}
    given = [answer.get("editedArgs"), answer.get("answer") if _changes_call(entry) else None]
    return typed_in_edit(asked.args if asked and asked.kind != "question" else None, given)


def _add_directives(tx: Tx, task_id: str, user: str, redaction: Redaction) -> None:
    if (task := tasks.find(tx, task_id)) is None:
        return
    theirs = (each for each in task.directives if each.user == tenants.bare(user))
    typed = [each.text for each in theirs if each.command != "add_dependency"]
    # Pruning gives its reason to the tasks that depend on this one too.
    for each in tasks.of_supervisor(tx, task.supervisor):
        redaction.add_phrases([each.id, each.call_id, activity_id(each.call_id)], typed)


def _empty_queued(tx: Tx, thread_id: str, user: str) -> None:
    """A queued request still gets its run, so that its stream ends, and a front-end call its result."""
    for run in runs.queued(tx, thread_id):
        if run.user.key == user:
            request = RunRequest.from_json(run.request or {})
            said = [erased_message(each) for each in request.messages[-1:] if each["role"] == "tool"]
            given = tuple(replace(each, payload=None) for each in request.answers)
            via = "direct" if request.via == "agui" else request.via
            emptied = replace(
                request, via=via, messages=said, answers=given, state=None, setup={}, replaces=None
            )
            runs.rows.save(tx, run, replace(run, request=emptied.as_json(), stop=run.stop or not run.resumes))
