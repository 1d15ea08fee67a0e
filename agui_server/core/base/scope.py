"""What a user may see and use."""

from dataclasses import dataclass
from typing import Protocol, Self

from agui_server.core.base.records import Interrupt
from agui_server.core.base.user import User


class Owned(Protocol):
    """A thread, or anything that belongs to a thread's owner: an interrupt, a document or a file."""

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
    def columns(self) -> dict[str, str]:
        """The values that a listed row must have."""
        return {} if self.everyone else {"owner": self.user.id}

    @property
    def audit_columns(self) -> dict[str, str]:
        """As `columns`, for the audit trail, all of which an auditor may read."""
        return {} if self.user.has_role("auditor") else self.columns

    def covers(self, record: Owned) -> bool:
        return self.covers_owner(record.owner)

    def covers_owner(self, owner: str | None) -> bool:
        return self.everyone or owner == self.user.id

    def covers_interrupt(self, interrupt: Interrupt) -> bool:
        """Whoever holds the roles that an interrupt asks for may see it, though not the rest of its thread."""
        roles = interrupt.requirement.roles
        return self.covers(interrupt) or (bool(roles) and all(map(self.user.has_role, roles)))

    def covers_agent(self, agent: str) -> bool:
        return self.user.agents is None or agent in self.user.agents
