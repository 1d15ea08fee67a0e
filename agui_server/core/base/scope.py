"""What a user may see and use."""

from dataclasses import dataclass
from typing import Protocol, Self

from agui_server.core.base import tenants
from agui_server.core.base.records import Interrupt
from agui_server.core.base.user import User


class Owned(Protocol):
    """A thread, or what belongs to a thread's owner: an interrupt or a document."""

    @property
    def owner(self) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Scope:
    """Made from the user of a request, and given to every query that reads for them.

    All rules on who may see what are here, so a new boundary between users has one place to go.
    """

    user: User
    everyone: bool
    """They see every user's threads, as an operator does."""

    @classmethod
    def of(cls, user: User) -> Self:
        return cls(user, everyone=user.has_role("operator"))

    @property
    def tenant(self) -> str:
        """The only tenant of which they see anything. Staff who have chosen none are in the default tenant."""
        tenant = self.user.tenant
        return tenants.DEFAULT if tenant is None or tenant == tenants.STAFF else tenant

    def thread_key(self, thread_id: str) -> str:
        """The key of the thread that this user knows by this id."""
        return tenants.thread_key(self.tenant, thread_id)

    @property
    def columns(self) -> dict[str, str]:
        """The values that a listed row must have."""
        return {} if self.everyone else {"owner": self.user.id}

    @property
    def audit_columns(self) -> dict[str, str]:
        """As `columns`, for the audit trail, all of which an auditor may read."""
        return {} if self.user.has_role("auditor") else self.columns

    @property
    def agents(self) -> tuple[str, ...] | None:
        """The only agents of which they see anything, whatever their roles. None means all."""
        return self.user.agents

    def covers(self, record: Owned, agent: str) -> bool:
        """For a task and its interrupts, `agent` is that of the root thread, not the specialist."""
        return self.covers_agent(agent) and self.covers_owner(record.owner)

    def covers_owner(self, owner: str | None) -> bool:
        return self.everyone or owner == self.user.id

    def covers_interrupt(self, interrupt: Interrupt, agent: str) -> bool:
        """Whoever holds the roles that an interrupt asks for may see it, though not the rest of its thread."""
        roles = interrupt.requirement.roles
        holds_roles = bool(roles) and all(map(self.user.has_role, roles))
        return self.covers_agent(agent) and (holds_roles or self.covers_owner(interrupt.owner))

    def covers_agent(self, agent: str) -> bool:
        return self.agents is None or agent in self.agents
