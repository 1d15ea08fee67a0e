"""Decides which rights a run's work has. The roles that were stored with a thread may be days old."""

from functools import partial

from agui_server.core.base.errors import Forbidden
from agui_server.core.base.ids import now
from agui_server.core.base.records import Run
from agui_server.core.base.user import LOCAL, User
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import runs, threads
from agui_server.store.database import Tx

SIGN_IN_MS = 3_600_000
"""For this long, a request's sign-in counts for the work that it started."""


async def in_run(lease: Lease, stored: User, *, first_worker: bool) -> User:
    """The user as the run's next step must see them. `first_worker` is False after a takeover or a wait for tasks."""
    rt, run, root = lease.rt, lease.run, lease.thread.root
    # A task's run carries a stored user, unless a person's answer started it.
    request = run if root is None or run.settled else None
    if first_worker and request and _is_recent_request(request, stored):
        return request.user
    if not (rt.directory.knows_roles(stored) or _never_changes(rt, stored)):
        if root and not (request and _is_recent_request(request, stored)):
            request = await rt.db.read(partial(_live_run, thread_id=root))
        if request and _is_recent_request(request, stored):
            return request.user
    return await present(rt, stored)


async def present(rt: Runtime, stored: User) -> User:
    """The user as the directory has them now. Raises `DirectoryDown`, or `Forbidden` if they have been removed."""
    user = stored if _never_changes(rt, stored) else await rt.directory.present(stored)
    if user is None:
        message = f"The directory does not know the user {stored.id!r}, so nothing runs for them."
        raise Forbidden(message, code="user_removed")
    return user


def _never_changes(rt: Runtime, user: User) -> bool:
    return user.guest or (rt.single_user and user == LOCAL)


def _is_recent_request(run: Run, user: User) -> bool:
    return run.via != "server" and run.user.key == user.key and now() - run.created_at < SIGN_IN_MS


def _live_run(tx: Tx, thread_id: str) -> Run | None:
    thread = threads.get(tx, thread_id)
    return runs.get(tx, thread.run) if thread and thread.run else None
