"""Decides which calls a restore puts in doubt, and when a thread's doubt ends."""

from collections.abc import Sequence
from dataclasses import replace

from agui_server.core.base.activities import Notification
from agui_server.core.base.call_records import Call, Requirement
from agui_server.core.base.ids import DAY_MS, new_id, now
from agui_server.core.base.records import Node
from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import Json
from agui_server.core.calls.approval import Reviewed
from agui_server.core.calls.restores import notice
from agui_server.runtime.base.journal import Journal
from agui_server.store import restores, threads


def doubted_since(j: Journal) -> int | None:
    """The time of the restore, if this thread's model may be doing again what the original did after the copy."""
    return threads.root_of(j.tx, j.thread).restored_at


def recent(j: Journal) -> int | None:
    """The time of a restore in the last day. For that long, an equal call would have been named as a repeat."""
    at = restores.latest(j.tx)
    return at if at and at > now() - DAY_MS else None


def with_restore(j: Journal, call: Call, review: Reviewed) -> Reviewed:
    """Make a call that is in doubt need a person, whatever its rules say. Tell other approvers of a recent restore."""
    needed, writes = review.requirement, review.tool.writes
    if review.tool.question or not (writes or needed):
        return review
    if call.state == "unknown" and not call.restored_at:
        return review  # It was started after the restore, so this is an ordinary crash.
    if at := call.restored_at or (writes and doubted_since(j)):
        return replace(review, requirement=replace(needed or Requirement(), restored_at=at, remember=False))
    if needed and writes and (at := recent(j)):
        return replace(review, requirement=replace(needed, restored_at=at))
    return review


def note_unknown_answer(j: Journal) -> None:
    """An answer to an interrupt that is not on record may come from a client that remembers the lost time."""
    if at := recent(j):
        j.update(restored_at=at)


def end_doubt(j: Journal, request: RunRequest, new: Sequence[Json], released: Sequence[Node]) -> None:
    """End the thread's doubt if this run is new work. Call it only when the thread has no open call.

    In the first day only a person's one new message counts. Other systems send their messages again, and a client
    with more than one remembers the lost time.
    """
    at = j.thread.restored_at
    if at is None or j.thread.root or j.run.created_at <= at or request.resumes:
        return
    held = [*released, *j.held()]
    if any(node.created_at <= at for node in held) or not (new or held):
        return
    if at <= now() - DAY_MS:
        j.update(restored_at=None)
    elif [message["role"] for message in new] == ["user"]:
        j.update(restored_at=None)
        j.show(Notification(message=notice(at), level="warning").as_message(new_id("act")))
