"""The one place that decides who gets a thread, or anything that hangs on one."""

from dataclasses import replace

from agui_server.core.base.errors import NotFound
from agui_server.core.base.records import Interrupt, Thread
from agui_server.core.base.user import User
from agui_server.runtime.base.runtime import Runtime, Served


def visible(thread: Thread | None, user: User) -> Thread:
    """Someone else's thread gets the same answer as one that does not exist."""
    if thread is None or not user.may_see(thread.owner):
        raise NotFound("There is no such thread. Check its id.", code="unknown_thread")
    return thread


def may_see_interrupt(user: User, interrupt: Interrupt) -> bool:
    """Holding the roles that it asks for shows an interrupt, and nothing else of its thread."""
    roles = interrupt.requirement.roles
    return user.may_see(interrupt.owner) or (bool(roles) and all(map(user.has_role, roles)))


def visible_interrupt(interrupt: Interrupt | None, user: User) -> Interrupt:
    if interrupt is None or not may_see_interrupt(user, interrupt):
        raise NotFound("There is no such interrupt. List the open ones again.", code="unknown_interrupt")
    return interrupt


def audit_scope(user: User) -> dict[str, str]:
    """What the audit entries that this user may read have in common."""
    return {} if user.has_role("operator") or user.has_role("auditor") else {"owner": user.id}


def usable(rt: Runtime, user: User, agent: str | None) -> Served:
    """The agent with this name, as if the server had none that this user may not use."""
    if user.agents is not None:
        rt = replace(rt, agents={name: each for name, each in rt.agents.items() if user.may_use(name)})
    return rt.offered(agent)
