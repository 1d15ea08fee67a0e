"""Tools that finish later, and the secrets of their callbacks."""

import hmac
from dataclasses import dataclass
from datetime import timedelta

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.logs import CALLBACK_PREFIX


@dataclass(frozen=True, slots=True)
class Pending:
    """What a tool returns when its work goes on elsewhere. A POST to `ctx.callback_url` then finishes the call."""

    expires: timedelta
    """How long to wait for that. Afterwards, the call may have run."""

    def __post_init__(self) -> None:
        if not isinstance(self.expires, timedelta) or self.expires <= timedelta(0):
            raise ConfigError(f"`expires` must be a timedelta above 0, not {self.expires!r}.")


def secret_for(key: bytes, call_id: str) -> str:
    """`key` lives only in the memory of the process that starts the call, which is also the one that runs it."""
    return CALLBACK_PREFIX + hmac.digest(key, call_id.encode(), "sha256").hex()[:40]
