"""Who is asking."""

from dataclasses import dataclass

EVERY_ROLE = "*"


@dataclass(frozen=True, slots=True)
class User:
    id: str
    roles: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "roles", (self.roles,) if isinstance(self.roles, str) else tuple(self.roles))

    def __str__(self) -> str:
        return self.id

    def has_role(self, role: str) -> bool:
        return role in self.roles or EVERY_ROLE in self.roles

    def may_see(self, owner: str) -> bool:
        """The one rule of ownership: a thread is its owner's, and every operator's."""
        return self.id == owner or self.has_role("operator")


LOCAL = User("local", (EVERY_ROLE,))
"""The only user of a server without authentication."""
