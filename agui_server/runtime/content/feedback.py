"""Rating an answer, and reading the ratings. A rating starts no run and adds no event, so it works at any time."""

from dataclasses import replace
from typing import NamedTuple

from agui_server.core.base.errors import BadRequest, Forbidden, NotFound
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import Node, Thread
from agui_server.core.base.scope import Scope
from agui_server.core.content.feedback import Feedback, Rating, excerpt
from agui_server.runtime.base import access, storage
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import feedback, messages, runs, threads
from agui_server.store.database import Tx


class Listed(NamedTuple):
    """A rating, with the start of its answer and of the message that this answered."""

    feedback: Feedback
    answer: str
    question: str


def give(
    rt: Runtime, tx: Tx, scope: Scope, thread_id: str, message_id: str, rating: Rating, comment: str | None
) -> Feedback:
    """Store the user's rating of an answer, in place of any earlier one."""
    thread = access.thread(tx, scope, thread_id, lock=True)
    comment = (comment or "").strip() or None
    if (old := feedback.get(tx, thread_id, scope.user.key, message_id)) is None:
        answer = _answer(tx, thread, message_id)
        run = runs.that_stored(tx, thread_id, answer.key)
        given = Feedback(
            id=new_id("feedback"),
            thread_id=thread_id,
            message_id=message_id,
            user=scope.user.key,
            agent=thread.agent,
            run_id=run.id if run else None,
            answer=answer.key,
            question=messages.last_question(tx, thread_id, answer.key),
            rating=rating,
            comment=comment,
            updated_at=now(),
        )
        feedback.rows.insert(tx, given)
    elif (old.rating, old.comment) == (rating, comment):
        return old
    else:
        feedback.rows.save(tx, old, given := replace(old, rating=rating, comment=comment, updated_at=now()))
    grown = tx.written > 0
    threads.save(tx, thread, thread)
    if grown:
        storage.require_room(rt, tx, thread.owner)
    return given


def _answer(tx: Tx, thread: Thread, message_id: str) -> Node:
    key = messages.newest_key(tx, thread.id, message_id)
    if key is None or (node := messages.get(tx, thread.id, key)) is None:
        raise NotFound(
            "This thread has no such message. An answer can be rated once it has been written to its end.",
            code="unknown_message",
        )
    if thread.root is not None or node.role == "subagent":
        cause = "This message is part of a task."
    elif node.role != "assistant":
        cause = "This message is not one."
    elif node.via_agui:
        cause = "A client sent this one, with its own history."
    else:
        return node
    raise BadRequest(f"Only an agent's answer to its user can be rated. {cause}", code="not_an_answer")


def withdraw(tx: Tx, scope: Scope, thread_id: str, message_id: str) -> None:
    thread = access.thread(tx, scope, thread_id, lock=True)
    feedback.remove(tx, thread_id, scope.user.key, message_id)
    threads.save(tx, thread, thread)


def erase(tx: Tx, thread_id: str, user: str) -> None:
    """Delete all of a user's ratings in one thread, and give its owner the room back."""
    if thread := threads.lock(tx, thread_id):
        feedback.remove(tx, thread_id, user, None)
        threads.save(tx, thread, thread)


def own(tx: Tx, scope: Scope, thread_id: str) -> tuple[list[Feedback], list[str]]:
    """The user's ratings in a thread, and the ids of the imported messages, which look like answers but take none."""
    thread = access.thread(tx, scope, thread_id)
    return feedback.in_thread(tx, thread.id, scope.user.key), messages.imported_answers(tx, thread.id)


def page(
    tx: Tx, scope: Scope, equal: dict[str, str], before: tuple[int, str] | None, limit: int
) -> list[Listed]:
    if not scope.everyone:
        raise Forbidden("Only an operator may list feedback. Your own is at GET /me/feedback.")

    def quote(thread_id: str, key: int | None) -> str:
        node = None if key is None else messages.get(tx, thread_id, key)
        return excerpt(node.data) if node else ""

    return [
        Listed(each, quote(each.thread_id, each.answer), quote(each.thread_id, each.question))
        for each in feedback.page(tx, scope, equal, before, limit)
    ]
