"""Checks the options of a toolset when it is made."""

from agui_server.core.base.errors import ConfigError


def require_lists(toolset: object, *names: str) -> None:
    """Each named option must be a list of strings. A lone string would be read letter by letter."""
    for name in names:
        value = getattr(toolset, name)
        if isinstance(value, str) or not all(isinstance(item, str) for item in value):
            raise ConfigError(f"{type(toolset).__name__}: `{name}` must be a list of strings.")


def require_positive(toolset: object, *names: str) -> None:
    for name in names:
        if type(value := getattr(toolset, name)) not in (int, float) or not value > 0:
            raise ConfigError(f"{type(toolset).__name__}: `{name}` must be a number above 0, not {value!r}.")
