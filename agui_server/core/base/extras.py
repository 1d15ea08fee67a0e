"""The package's extras, which install the libraries that only some servers need."""

from importlib.util import find_spec

from agui_server.core.base.errors import ConfigError

_LIBRARIES = {"mcp": "mcp", "oidc": "authlib", "postgres": "asyncpg", "slack": "slack_sdk"}


def require_extra(extra: str, feature: str) -> None:
    """Raise `ConfigError`, with the command that installs the extra, if its library is missing."""
    if find_spec(_LIBRARIES[extra]) is None:
        raise ConfigError(f"{feature} needs an extra: pip install 'agui-server[{extra}]'.")
