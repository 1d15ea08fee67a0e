"""Objects that a configuration names as `module:name`."""

import importlib
import sys
import traceback
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from agui_server.core.base.errors import AguiError, ConfigError, suggest


def import_object(reference: str, folder: Path) -> Any:
    """Import `module:name` from `folder`, or else from the installed packages."""
    module_name, _, attributes = reference.partition(":")
    module_name = module_name.removesuffix(".py").replace("/", ".")
    if not all(part.isidentifier() for part in f"{module_name}.{attributes}".split(".")):
        raise ConfigError(f"{reference!r} must be written as module:name, such as 'shop:refund'.")
    found: Any = _import_module(module_name, folder.resolve())
    for attribute in attributes.split("."):
        if not hasattr(found, attribute):
            public = [name for name in dir(found) if not name.startswith("_")]
            raise ConfigError(
                f"{reference!r} names nothing: there is no `{attribute}`. {suggest(attribute, public)}"
            )
        found = getattr(found, attribute)
    return found


def _import_module(name: str, folder: Path) -> ModuleType:
    importlib.invalidate_caches()
    _refuse_name_clash(name.partition(".")[0], folder)
    # The folder stays on the path, since a tool may import other files from it later, when it runs.
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    try:
        return importlib.import_module(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            beside = [path.stem for path in folder.glob("*.py")]
            hint = suggest(name, beside) if beside else ""
            raise ConfigError(
                f"there is no module {name!r}, in {folder} or installed. {hint}".strip()
            ) from None
        raise ConfigError(f"importing {name!r} failed{_place(error, folder)}: {_cause(error)}") from error


def _refuse_name_clash(name: str, folder: Path) -> None:
    """Refuse a project file whose name another module has, since Python would silently import that other one."""
    spec = PathFinder.find_spec(name, [str(folder)])
    if spec is None or spec.origin is None:
        return
    if name in sys.stdlib_module_names:
        raise ConfigError(f"{spec.origin} has the name of a module of Python's own. Rename it.")
    loaded = getattr(sys.modules.get(name), "__file__", None)
    if loaded and Path(loaded).resolve() != Path(spec.origin).resolve():
        raise ConfigError(
            f"{spec.origin} has the same name as {loaded}, which is imported already. Rename it."
        )


def _place(error: Exception, folder: Path) -> str:
    """The last line of the project's own code on the way to the error."""
    if isinstance(error, SyntaxError):
        return ""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if path.is_relative_to(folder) and "site-packages" not in path.parts:
            return f" at {path.relative_to(folder)}, line {frame.lineno}"
    return ""


def _cause(error: Exception) -> str:
    return error.message if isinstance(error, AguiError) else f"{type(error).__name__}: {error}"
