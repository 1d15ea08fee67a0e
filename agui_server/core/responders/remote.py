"""The settings of a remote agent, which is another server's AG-UI endpoint."""

import os
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args
from urllib.parse import urlsplit

from agui_server.core.base.errors import ConfigError, suggest

DialectName = Literal["ag-ui", "langgraph", "agent-framework"]


@dataclass(frozen=True, slots=True)
class Remote:
    """An existing AG-UI agent, which writes an agent's answers in place of a model."""

    url: str
    _: KW_ONLY
    api_key_env: str | None = None
    """The environment variable that holds its key, which is sent as a bearer token."""
    dialect: DialectName = "ag-ui"
    """How it asks for approval."""
    timeout: float = 900
    """Seconds that one of its turns may last."""

    def __post_init__(self) -> None:
        if not _is_plain_address(self.url):
            # The address is not quoted, because it may hold a password.
            raise ConfigError(
                "A remote's `url` must be an http:// or https:// address with no password in it. "
                "Put its key in a variable, and name that in `api_key_env`."
            )
        if self.dialect not in (known := get_args(DialectName)):
            raise ConfigError(f"There is no dialect {self.dialect!r}. {suggest(str(self.dialect), known)}")
        if not (isinstance(self.timeout, int | float) and self.timeout > 0):
            raise ConfigError(f"A remote's `timeout` must be seconds above 0, not {self.timeout!r}.")

    def key(self) -> str | None:
        if self.api_key_env is None:
            return None
        key = os.environ.get(self.api_key_env, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise ConfigError(
                f"Set the variable {self.api_key_env} to the remote agent's key, or put it in .env."
            )
        return key


def _is_plain_address(url: object) -> bool:
    try:
        parts = urlsplit(url if isinstance(url, str) else "")
        return (
            parts.scheme in ("http", "https")
            and bool(parts.hostname)
            and parts.port != 0
            and "@" not in parts.netloc
        )
    except ValueError:
        return False
