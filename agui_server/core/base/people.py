"""The people whom the server can look up when no request of theirs is at hand."""

from collections import defaultdict
from collections.abc import Awaitable, Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.user import EVERY_ROLE, User


@dataclass(frozen=True, slots=True)
class Person:
    """A user as they are today: their roles, and where they can be reached."""

    user: str
    """Their id, the same that signing in gives them."""
    roles: tuple[str, ...] = ()
    _: KW_ONLY
    tenant: str | None = None
    email: str | None = None
    slack: str | None = None
    """Their Slack member id, such as "U024BE7LH"."""
    claims: dict[str, Any] | None = field(default=None, hash=False)
    """None keeps the claims of their last request."""

    def __post_init__(self) -> None:
        # A `User` checks and tidies the same values, so that the two always agree on who someone is.
        tidy = self.as_user()
        for name, value in {"user": tidy.id, "roles": tidy.roles, "tenant": tidy.tenant}.items():
            object.__setattr__(self, name, value)

    def as_user(self) -> User:
        return User(self.user, self.roles, tenant=self.tenant, claims=self.claims or {})

    def has_role(self, role: str) -> bool:
        return role in self.roles or EVERY_ROLE in self.roles


class Directory:
    """Subclass this to look people up in your own application. Each method may be sync or async.

    `tenant` is None for the default tenant, and "*" for the platform's staff. Raise if you cannot tell the answer.
    """

    def by_id(self, tenant: str | None, user: str) -> Person | Awaitable[Person | None] | None:
        """None means that the user has been removed, and then nothing more runs for them."""
        raise NotImplementedError

    def by_role(self, tenant: str | None, role: str) -> Iterable[Person] | Awaitable[Iterable[Person]]:
        """Everyone in the tenant who holds this role."""
        return ()

    def by_slack(self, tenant: str | None, slack: str) -> Person | Awaitable[Person | None] | None:
        """The person in the tenant who has this Slack member id."""
        return None


class PeopleList(Directory):
    """A fixed list of people, such as the `[[people]]` of a file. It need not name users who have no roles."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._by_tenant: dict[str | None, dict[str, Person]] = defaultdict(dict)
        self._by_slack: dict[tuple[str | None, str], Person] = {}
        for person in people:
            if not isinstance(person, Person):
                raise ConfigError(f"A list of people holds Person(...), not {type(person).__name__}.")
            if self._by_tenant[person.tenant].setdefault(person.user, person) is not person:
                raise ConfigError(f"{person.user!r} is listed twice among the people of one tenant.")
            if (
                person.slack
                and self._by_slack.setdefault((person.tenant, person.slack), person) is not person
            ):
                raise ConfigError(f"Two people of one tenant have the Slack id {person.slack!r}.")

    def names(self, tenant: str | None, user: str) -> bool:
        return user in self._by_tenant.get(tenant, {})

    async def by_id(self, tenant: str | None, user: str) -> Person | None:
        return self._by_tenant.get(tenant, {}).get(user)

    async def by_role(self, tenant: str | None, role: str) -> list[Person]:
        return [person for person in self._by_tenant.get(tenant, {}).values() if person.has_role(role)]

    async def by_slack(self, tenant: str | None, slack: str) -> Person | None:
        return self._by_slack.get((tenant, slack))


def as_directory(given: Directory | Iterable[Person] | None) -> Directory | None:
    """Check the `directory` that a server is given."""
    if isinstance(given, Directory):
        if getattr(given.by_id, "__func__", None) is Directory.by_id:
            raise ConfigError(
                f"The directory {type(given).__name__} must define `by_id(self, tenant, user)`."
            )
        return given
    if isinstance(given, str) or not isinstance(given, Iterable | None):
        raise ConfigError("`directory` takes a list of Person(...), or an instance of a Directory.")
    return None if given is None else PeopleList(given)
