"""The user who sends a request."""

import json
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from agui_server.core.base import tenants
from agui_server.core.base.text import as_tuple, clean

EVERY_ROLE = "*"


class UnknownRoles(tuple[str, ...]):
    """The roles of a user about whom nobody can be asked. There are none, and any look at them is noted."""

    last: tuple[str, ...] = ()
    """The roles of the user's last sign-in, which may have changed since."""
    was_read = False

    @classmethod
    def since(cls, last: tuple[str, ...]) -> Self:
        roles = cls()
        roles.last = last
        return roles

    def __iter__(self) -> Iterator[str]:
        self.was_read = True
        return iter(())

    def __contains__(self, role: object) -> bool:
        return role in tuple(self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __eq__(self, other: object) -> bool:
        return tuple(self) == other

    def __ne__(self, other: object) -> bool:
        return tuple(self) != other

    def __hash__(self) -> int:
        return hash(tuple(self))


@dataclass(frozen=True, slots=True)
class User:
    id: str
    roles: tuple[str, ...] = ()
    agents: tuple[str, ...] | None = None
    """The only agents that they may use. None means all."""
    tenant: str | None = None
    """None is the default tenant. "*" is for the platform's own staff, who choose a tenant with each request."""
    claims: dict[str, Any] = field(default_factory=dict, hash=False)
    """JSON that tools can read. It is stored with their threads, so it must hold no secret."""
    _: KW_ONLY
    guest: bool = False
    staff: bool = False
    """They are of the platform's staff, and `tenant` is the one that they have entered."""
    listed: int = field(default=0, compare=False, repr=False)
    """Not 0 if a fixed list named them or they signed in with an API key: then it is when that process started."""
    keys_only: bool = field(default=False, compare=False, repr=False)
    """Only a key named them, on a server that had no other sign-in. One that has some now may have moved them to it."""

    def __post_init__(self) -> None:
        # A host's ids are often numbers or UUIDs. A missing one would make strangers the same user.
        if self.id is None or self.id == "":
            raise ValueError("A User needs an id.")
        object.__setattr__(self, "id", str(self.id))
        if tenants.SEPARATOR in self.id:
            raise ValueError("A User's id cannot hold a control character.")
        if self.tenant is not None:
            object.__setattr__(self, "tenant", tenants.checked_name(self.tenant))
        if self.tenant == tenants.STAFF:
            object.__setattr__(self, "staff", True)
        object.__setattr__(self, "claims", _json_object(self.claims) if self.claims else {})
        if self.agents is not None:
            object.__setattr__(self, "agents", as_tuple(self.agents))
        if not isinstance(self.roles, UnknownRoles):
            object.__setattr__(self, "roles", as_tuple(self.roles))

    def __str__(self) -> str:
        return self.id

    @property
    def key(self) -> str:
        """Who they are among all tenants' users. Store and compare this, because two tenants may share an `id`."""
        return (tenants.staff_key if self.staff else tenants.key)(self.within, self.id)

    @property
    def within(self) -> str:
        """The tenant that they act in, as rows name it. Staff who have entered none are in the default tenant."""
        return tenants.DEFAULT if self.tenant is None or self.tenant == tenants.STAFF else self.tenant

    def entering(self, tenant: str | None) -> Self:
        """This member of staff, at work in one tenant."""
        if not self.staff:
            raise ValueError("Only the platform's staff can enter another tenant.")
        return replace(self, tenant=tenant)

    def has_role(self, role: str) -> bool:
        return role in self.roles or EVERY_ROLE in self.roles


def _json_object(claims: Any) -> dict[str, Any]:
    """A copy, as another worker would read it from the database."""
    try:
        copy: dict[str, Any] = json.loads(json.dumps(clean(dict(claims)), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise ValueError(f"A User's claims must be a JSON object: {error}.") from None
    return copy


LOCAL = User("local", (EVERY_ROLE,))
"""The only user of a server without authentication."""
