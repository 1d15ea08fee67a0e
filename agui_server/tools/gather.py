"""An agent's tools by name, and the check that its rules name some of them."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from agui_server.core.errors import ConfigError, suggest


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def require_matches(rule: str, patterns: Iterable[str], names: Iterable[str]) -> None:
    """A misspelt rule would silently guard nothing."""
    known = list(names)
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in known):
            raise ConfigError(f"{rule} {pattern!r} matches no tool. {suggest(pattern, known)}")
