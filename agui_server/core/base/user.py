"""The user who sends a request."""

from collections.abc import Iterable
from dataclasses import dataclass

EVERY_ROLE = "*"


@dataclass(frozen=True, slots=True)
class User:
    id: str
    roles: tuple[str, ...] = ()
    agents: tuple[str, ...] | None = None
    """The only agents that they may use. None means all."""
    guest: bool = False

    def __post_init__(self) -> None:
        # A host's ids are often numbers or UUIDs. A missing one would make strangers the same user.
        if self.id is None or self.id == "":
            raise ValueError("A User needs an id.")
        object.__setattr__(self, "id", str(self.id))
        if self.agents is not None:
            object.__setattr__(self, "agents", _names(self.agents))
        object.__setattr__(self, "roles", _names(self.roles))

    def __str__(self) -> str:
        return self.id

    def has_role(self, role: str) -> bool:
        return role in self.roles or EVERY_ROLE in self.roles


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


LOCAL = User("local", (EVERY_ROLE,))
"""The only user of a server without authentication."""
