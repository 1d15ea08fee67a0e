"""Keeps track of who has written in a thread. That decides whose rights a call has, and who may not approve it."""

from dataclasses import replace
from typing import Literal

from agui_server.core.base.call_records import Call, Requirement
from agui_server.core.base.user import User
from agui_server.core.calls.approval import Reviewed
from agui_server.runtime.base.journal import Journal
from agui_server.store import audit, threads


def note(j: Journal, user: User, by: Literal["message", "external", "answer", "directive"]) -> None:
    """Record that `user` has written something that this thread's model will read."""
    if user.key == j.thread.owner:
        reclaim(j, user)
    else:
        j.audit("steered", None, user=user, by=by)


def reclaim(j: Journal, user: User) -> None:
    """If `user` owns the thread, let it act with the roles that they have now."""
    if user.key == j.thread.owner and user != j.thread.actor:
        j.update(actor=user)


def with_authors(j: Journal, call: Call, reviewed: Reviewed) -> Reviewed:
    """Where the requester may not approve, also bar everyone else who wrote in the thread before the call.

    Nobody can tell whose words made the model propose it.
    """
    needed = reviewed.requirement
    if needed is None or needed.allow_requester:
        return reviewed
    if call.requirement and not call.requirement.allow_requester:
        authors = call.requirement.authors
    else:
        top = threads.root_of(j.tx, j.thread)
        # Audit entries outlive their thread, so skip those of an earlier thread with the same id.
        authors = audit.users(j.tx, top.id, "steered", since=top.created_at)
    return replace(reviewed, requirement=replace(needed, authors=authors))


def without_caller(j: Journal, needed: Requirement) -> Requirement:
    """Bar a direct call's caller from approving it. Otherwise an agent with their key could approve its own calls."""
    if not j.thread.hidden:
        return needed
    may = j.rt.single_user or (j.served is not None and j.served.agent.callers_may_approve)
    return replace(needed, allow_requester=needed.allow_requester and may, remember=False)
