"""The package's extras, which install the libraries that only some servers need."""

import shlex
from collections.abc import Iterable
from importlib.util import find_spec

from agui_server.core.base.errors import ConfigError

EXTRAS = {
    "mcp": ["httpx2>=2.18", "mcp>=2.4,<2.5"],
    "oidc": ["authlib>=1.10,<2", "httpx2>=2.18"],
    "otel": ["opentelemetry-exporter-otlp-proto-http>=1.45", "opentelemetry-sdk>=1.45"],
    "postgres": ["asyncpg>=0.32", "greenback>=1.3", "pgqueuer>=1.6,<1.7"],
    "slack": ["slack-sdk>=3.53"],
}
"""The extras of pyproject.toml. The installed metadata is not read, because an editable install's goes stale."""


def require_extra(feature: str, extra: str, *, modules: Iterable[str]) -> None:
    """Raise `ConfigError`, with the command that installs the extra, unless these modules can be imported."""
    if not all(map(find_spec, modules)):
        raise ConfigError(extra_needed(feature, extra))


def extra_needed(feature: str, extra: str) -> str:
    """The message for a missing extra.

    Its command names the extra's own packages. This project is not on PyPI, so a command that asks for
    `agui-server[extra]` could fetch someone else's package.
    """
    return f"{feature} needs the extra `{extra}`. Install it with: pip install {shlex.join(EXTRAS[extra])}"
