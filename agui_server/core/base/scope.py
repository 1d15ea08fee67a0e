"""What a user may see and use."""

from dataclasses import dataclass
from typing import Protocol, Self

from agui_server.core.base import roles, tenants
from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.user import User


class Owned(Protocol):
    """A thread, or what belongs to a thread's owner: an interrupt or a document."""

    @property
    def tenant(self) -> str: ...

    @property
    def owner(self) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Scope:
    """Made from the user of a request, and given to every query that reads for them.

    All rules on who may see what are here, so a new boundary between users has one place to go.
    """

    user: User
    everyone: bool
    """They see the threads of every user of their tenant, as an operator does."""

    @classmethod
    def of(cls, user: User) -> Self:
        return cls(user, everyone=user.has_role("operator"))

    @property
    def tenant(self) -> str:
        """The only tenant of which they see anything."""
        return self.user.within

    def thread_key(self, thread_id: str) -> str:
        """The key of the thread that this user knows by this id."""
        return tenants.thread_key(self.tenant, thread_id)

    @property
    def columns(self) -> dict[str, str]:
        """The values that a listed row must have. An owner's key names their tenant too."""
        return {"tenant": self.tenant} if self.everyone else {"owner": self.user.key}

    @property
    def audit_columns(self) -> dict[str, str]:
        """As `columns`, for the audit trail, of which an auditor may read their tenant's whole part."""
        return {"tenant": self.tenant} if self.user.has_role("auditor") else self.columns

    @property
    def compares_tenants(self) -> bool:
        """Whether they may see each tenant's totals side by side. They could enter every tenant and read them there."""
        return self.everyone and self.user.staff

    @property
    def agents(self) -> tuple[str, ...] | None:
        """The only agents of which they see anything, whatever their roles. None means all."""
        return self.user.agents

    def covers(self, record: Owned, agent: str) -> bool:
        """For a task and its interrupts, `agent` is that of the root thread, not the specialist."""
        is_theirs = self.everyone or record.owner == self.user.key
        return record.tenant == self.tenant and is_theirs and self.covers_agent(agent)

    def covers_owner(self, owner: str) -> bool:
        return tenants.tenant_of(owner) == self.tenant if self.everyone else owner == self.user.key

    def covers_interrupt(self, interrupt: Interrupt, agent: str) -> bool:
        """Whoever holds the roles that an interrupt asks for may see it, though not the rest of its thread."""
        holds_roles = interrupt.tenant == self.tenant and roles.held_by(self.user, interrupt.requirement)
        return self.covers_agent(agent) and (holds_roles or self.covers_owner(interrupt.owner))

    def covers_agent(self, agent: str) -> bool:
        return self.agents is None or agent in self.agents
