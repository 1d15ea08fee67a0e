"""Keys, which keep apart the users and threads of tenants that use the same ids.

Rows and records hold keys, and clients see only ids. In the default tenant a key is the id itself. In any other it
is the id, a control character and the tenant's name. No id may hold that character, so no client can write a key.
"""

import re

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.ids import is_task_id

DEFAULT = ""
"""The default tenant, as `Scope.tenant` and the `tenant` columns name it."""
STAFF = "*"
"""The tenant of the platform's own staff, who may enter any other."""
SEPARATOR = "\x1f"
_NAME = re.compile(r"[^\x00-\x20\x7f](?:[^\x00-\x1f\x7f]{0,198}[^\x00-\x20\x7f])?")


def checked_name(tenant: object) -> str:
    """A tenant's name as text. A host's names are often numbers or UUIDs."""
    if isinstance(tenant, bool) or not _NAME.fullmatch(name := str(tenant)):
        raise ValueError(
            "A tenant's name needs 1 to 200 characters, with no control character and no space at either end."
        )
    return name


def configured(tenant: object) -> str | None:
    """The `tenant` of a setting, checked. None stays None."""
    try:
        return None if tenant is None else checked_name(tenant)
    except ValueError as error:
        raise ConfigError(f"`tenant` cannot be {tenant!r}. {error}") from None


def key(tenant: str, name: str) -> str:
    """The key of a name that is unique only in its tenant."""
    if SEPARATOR in name:
        raise ValueError("An id cannot hold a control character.")
    return f"{name}{SEPARATOR}{tenant}" if tenant else name


def staff_key(tenant: str, user_id: str) -> str:
    """The key of a member of staff in one tenant. They are never the same person as its user with that id."""
    return SEPARATOR.join((user_id, tenant, STAFF))


def thread_key(tenant: str, thread_id: str) -> str:
    """The key of a thread. A task's id is its own key, because the server made it and no other tenant has it."""
    return thread_id if is_task_id(thread_id) else key(tenant, thread_id)


def bare(key: str) -> str:
    """The id that clients know a thread or a user by."""
    return key.partition(SEPARATOR)[0]


def tenant_of(key: str) -> str:
    """The tenant of a user, or of a thread that is not a task's."""
    return key.partition(SEPARATOR)[2].partition(SEPARATOR)[0]


def is_staff(key: str) -> bool:
    return key.count(SEPARATOR) == 2
