"""Who has had a hand in a thread. That decides for whom its agent acts, and who counts as a call's requester."""

from dataclasses import replace
from typing import Literal

from agui_server.core.base.records import Call
from agui_server.core.base.user import User
from agui_server.core.calls.approval import Reviewed
from agui_server.runtime.base.journal import Journal
from agui_server.store import audit, threads


def note(j: Journal, user: User, by: Literal["message", "external", "answer", "directive"]) -> None:
    """`user` has put words before this thread's model."""
    if user.id == j.thread.owner:
        reclaim(j, user)
    else:
        j.audit("steered", None, user=user.id, by=by)


def reclaim(j: Journal, user: User) -> None:
    """An operator may have written last. The owner's words must not be acted on with that operator's rights."""
    if user.id == j.thread.owner and user != j.thread.actor:
        j.update(actor=user)


def with_authors(j: Journal, call: Call, reviewed: Reviewed) -> Reviewed:
    """Nobody can tell whose words led to a call, so the requester rule bars all who steered before it."""
    needed = reviewed.requirement
    if needed is None or needed.allow_requester:
        return reviewed
    if call.requirement and not call.requirement.allow_requester:
        authors = call.requirement.authors
    else:
        top = (j.thread.root and threads.get(j.tx, j.thread.root)) or j.thread
        # Entries outlive a thread, and its id may be used again.
        authors = audit.users(j.tx, top.id, "steered", since=top.created_at)
    return replace(reviewed, requirement=replace(needed, authors=authors))
