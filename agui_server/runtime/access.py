"""The one place that decides who gets a thread."""

from agui_server.core.errors import NotFound
from agui_server.core.records import Thread
from agui_server.core.user import User


def visible(thread: Thread | None, user: User) -> Thread:
    """Someone else's thread gets the same answer as one that does not exist."""
    if thread is None or not user.may_see(thread.owner):
        raise NotFound("There is no such thread. Check its id.", code="unknown_thread")
    return thread
