"""Looks people up, in the server's directory and among the users of its API keys together."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError, Unavailable
from agui_server.core.base.ids import now
from agui_server.core.base.logs import log_failure
from agui_server.core.base.people import Directory, PeopleList, Person
from agui_server.core.base.user import UnknownRoles, User
from agui_server.tools.invoke import invoke

log = logging.getLogger(__name__)

LOOKUP_SECONDS = 10


class DirectoryDown(Unavailable):
    """The directory failed or was too slow, so nothing is known. Ask again later."""

    code = "directory_unavailable"


class People:
    """What the runtime asks about people. Nothing is cached, and no answer comes from another tenant.

    Any method may raise `DirectoryDown`, and none may be called inside a transaction. The default tenant may be given
    as None or as `Scope.tenant` has it.
    """

    def __init__(
        self, directory: Directory | None = None, key_users: Iterable[User] = (), *, only_keys: bool = False
    ) -> None:
        self._directory = directory or PeopleList(())
        self._started, self._only_keys = now(), only_keys
        self._knows_all_roles = directory is not None or only_keys
        self._keys: dict[str | None, dict[str, list[User]]] = defaultdict(dict)
        for user in key_users:
            self._keys[user.tenant].setdefault(user.id, []).append(user)

    def knows_roles(self, user: User) -> bool:
        """False if this user's roles come only from a sign-in, such as a token, about which nobody can be asked."""
        return self._knows_all_roles or user.id in self._keys.get(_home(user), {})

    def never_knows(self, user: User) -> bool:
        """Whether the directory is a fixed list, and neither it nor a key names this user."""
        has_key = user.id in self._keys.get(_home(user), {})
        return isinstance(self._directory, PeopleList) and not (has_key or self._on_the_list(user))

    def marked(self, user: User) -> User:
        """The user, with `listed` set if a fixed list names them, or if this is the very object that a key gave."""
        if self._on_the_list(user):
            return replace(user, listed=self._started)
        if any(key is user for key in self._keys.get(_home(user), {}).get(user.id, ())):
            return replace(user, listed=self._started, keys_only=self._only_keys)
        return user

    def _on_the_list(self, user: User) -> bool:
        return isinstance(self._directory, PeopleList) and self._directory.names(_home(user), user.id)

    def _was_removed(self, stored: User) -> bool:
        """Whether a user whom neither the directory nor a key names has been removed, or was never in either."""
        if stored.listed > self._started:
            return False  # In a rolling deploy, a newer process knows people whom this one does not.
        if not isinstance(self._directory, PeopleList):
            return True
        return bool(stored.listed) and (self._only_keys or not stored.keys_only)

    async def by_id(self, tenant: str | None, user: str) -> Person | None:
        tenant = _named(tenant)
        return self._with_keys(tenant, user, await self._listed(tenant, user))

    async def by_role(self, tenant: str | None, role: str) -> list[Person]:
        tenant = _named(tenant)
        listed = await self._ask(self._directory.by_role, tenant, role, lambda person: person.has_role(role))
        found = {person.user: self._with_keys(tenant, person.user, person) for person in listed}
        for user, keys in self._keys.get(tenant, {}).items():
            if user not in found and any(key.has_role(role) for key in keys):
                found[user] = await self.by_id(tenant, user)
        return [person for person in found.values() if person]

    async def by_slack(self, tenant: str | None, slack: str) -> Person | None:
        tenant = _named(tenant)
        listed = await self._ask(
            self._directory.by_slack, tenant, slack, lambda person: person.slack == slack
        )
        return self._with_keys(tenant, listed[0].user, listed[0]) if listed else None

    def user_for(self, person: Person, agent: str) -> User | None:
        """The person as they may act on this agent without signing in. None if none of their API keys reaches it.

        A role that they have only through keys for other agents is left out.
        """
        keys = self._keys.get(person.tenant, {}).get(person.user, [])
        reaching = [key for key in keys if key.agents is None or agent in key.agents]
        if keys and not reaching:
            return None
        elsewhere = {role for key in keys for role in key.roles} - {
            role for key in reaching for role in key.roles
        }
        roles = tuple(role for role in person.roles if role not in elsewhere)
        return self.marked(replace(person.as_user(), roles=roles))

    async def present(self, stored: User) -> User | None:
        """A user who was stored earlier, with the rights that they have now. None if they have been removed."""
        tenant = _home(stored)
        person, keys = await self._listed(tenant, stored.id), self._keys.get(tenant, {}).get(stored.id, [])
        if person is None and not keys and self._was_removed(stored):
            return None
        # A list need not name those who have no roles, but it says nothing of someone who signed in with some.
        if person is None and not keys and (stored.roles or not self._knows_all_roles):
            return replace(stored, roles=UnknownRoles.since(stored.roles))
        # Work that was asked for with a weak key must not gain the roles of the same user's stronger one.
        by_key = [
            role
            for key in keys
            for role in key.roles
            if stored.has_role(role) or all(other.has_role(role) for other in keys)
        ]
        roles = tuple(dict.fromkeys([*(person.roles if person else ()), *by_key]))
        claims = keys[0].claims if len(keys) == 1 and keys[0].claims else stored.claims
        return replace(
            stored, roles=roles, claims=claims if not person or person.claims is None else person.claims
        )

    async def _listed(self, tenant: str | None, user: str) -> Person | None:
        found = await self._ask(self._directory.by_id, tenant, user, lambda person: person.user == user)
        return found[0] if found else None

    def _with_keys(self, tenant: str | None, user: str, person: Person | None) -> Person | None:
        if not (keys := self._keys.get(tenant, {}).get(user)):
            return person
        person = person or Person(user, tenant=tenant)
        roles = [*person.roles, *(role for key in keys for role in key.roles)]
        return replace(person, roles=tuple(dict.fromkeys(roles)))

    async def _ask(
        self, method: Callable[..., Any], tenant: str | None, wanted: str, fits: Callable[[Person], bool]
    ) -> list[Person]:
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                answer = await invoke(method, tenant, wanted)
            people = [] if answer is None else list(answer) if isinstance(answer, Iterable) else [answer]
            if not all(isinstance(each, Person) and each.tenant == tenant and fits(each) for each in people):
                raise ConfigError(
                    "The directory must answer with Person(...), each with the `tenant` that was asked for, "
                    "and with the id, role or Slack id."
                )
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            # A database driver's error may quote a password, so only our own errors are logged with their text.
            log_failure(log, "The directory failed", error, private=not isinstance(error, ConfigError))
            raise DirectoryDown(
                "The directory of people cannot be reached. Try again.", retry_after=5
            ) from None
        return people


def _home(user: User) -> str | None:
    return tenants.STAFF if user.staff else user.tenant


def _named(tenant: str | None) -> str | None:
    return None if tenant == tenants.DEFAULT else tenant
