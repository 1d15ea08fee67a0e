"""The package's extras, which install the libraries that only some servers need."""

from collections.abc import Iterable
from importlib.util import find_spec

from agui_server.core.base.errors import ConfigError


def require_extra(feature: str, extra: str, *, modules: Iterable[str]) -> None:
    """Raise `ConfigError`, with the command that installs the extra, unless these modules can be imported."""
    if not all(map(find_spec, modules)):
        raise ConfigError(f"{feature} needs an extra: pip install 'agui-server[{extra}]'.")
