"""Sign-in with fixed API keys."""

import logging
import re
from collections.abc import Mapping

from agui_server.api.auth.methods import NEW_SECRET, Bearer
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.text import secret_hash
from agui_server.core.base.user import User

log = logging.getLogger(__name__)

SHORTEST_SAFE_KEY = 16


class ApiKeys(Bearer):
    """Fixed keys, each with its user: `ApiKeys({os.environ["ANA_KEY"]: User("ana", ["finance"])})`."""

    def __init__(self, keys: Mapping[str, User]) -> None:
        # Looked up by hash, so that the time a lookup takes says nothing about any key.
        self._users: dict[str, User] = {}
        for key, user in keys.items():
            if not isinstance(user, User) or not isinstance(key, str):
                raise ConfigError('ApiKeys maps each key to its user: {key: User("ana")}.')
            if not re.fullmatch(r"[!-~]+", key := key.strip()):
                raise ConfigError(f"The key of {user.id!r} must be ASCII, without spaces. {NEW_SECRET}")
            if len(key) < SHORTEST_SAFE_KEY:
                log.warning("The key of %r is short enough to be guessed. %s", user.id, NEW_SECRET)
            self._users[secret_hash(key)] = user

    @property
    def users(self) -> list[User]:
        """The user of each key."""
        return list(self._users.values())

    async def user_for(self, token: str) -> User | None:
        return self._users.get(secret_hash(token))
