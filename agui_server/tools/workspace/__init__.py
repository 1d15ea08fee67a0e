"""Tools for the files of one folder, and for commands that run in it."""

import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from agui_server.core.base.errors import ConfigError
from agui_server.core.calls.tool import Tool
from agui_server.core.calls.toolset import Toolset
from agui_server.tools import tenancy
from agui_server.tools.options import require_lists, require_positive


@dataclass(frozen=True)
class Workspace(Toolset):
    """Reads run freely. Writes and commands ask, and show the diff or the exact command.

    With `{tenant}` in `root`, each tenant has a folder of its own, which is made when it is first used.
    """

    root: str | os.PathLike[str]
    _: KW_ONLY
    commands: Sequence[str] = ()
    """How a command may begin, such as "pytest" or "git status". It can do whatever its program can."""
    read_only: bool = False
    """Leave out `write_file` and `edit_file`."""
    hide: Sequence[str] = ()
    """Patterns of names or paths that are out of reach, besides the usual secrets."""
    reveal: Sequence[str] = ()
    """Patterns that are within reach although they look like secrets."""
    sandbox: Sequence[str] = ()
    """Put in front of every command. `{root}` stands for the root's path."""
    pass_env: Sequence[str] = ()
    """Environment variables that commands get."""
    timeout: float = 120
    """Seconds that a command may take."""
    shared: bool = False
    """Let all tenants use this one folder."""

    def __post_init__(self) -> None:
        require_lists(self, "commands", "hide", "reveal", "sandbox", "pass_env")
        require_positive(self, "timeout")
        tenancy.check_shared(os.fspath(self.root), self.shared)

    @asynccontextmanager
    async def open(self, own_files: Sequence[Path]) -> AsyncIterator[Sequence[Tool]]:
        if os.name != "posix":
            raise ConfigError("a workspace needs Linux or macOS. On Windows, use WSL or a container.")
        if tenancy.PLACEHOLDER in os.fspath(self.root):
            yield self._for_each_tenant(own_files)
        elif self.shared:
            yield self._tools(self.root, own_files)
        else:
            advice = "Put {tenant} in the workspace's `root`, or set `shared = true`."
            yield tenancy.for_default_tenant(self._tools(self.root, own_files), advice)

    def _for_each_tenant(self, own_files: Sequence[Path]) -> list[Tool]:
        if self.commands and not self.sandbox:
            raise ConfigError("a command could reach other tenants' folders. Give the workspace a `sandbox`.")
        template = Path(self.root).expanduser().absolute()

        @lru_cache(maxsize=64)
        def tools_of(tenant: str) -> Mapping[str, Tool]:
            folder = Path(tenancy.filled(str(template), tenant))
            try:
                folder.mkdir(parents=True, exist_ok=True)
                return {tool.name: tool for tool in self._tools(folder, own_files)}
            except (OSError, ConfigError) as error:
                raise tenancy.not_set_up(tenant, str(error)) from None

        above = Path(*takewhile(lambda name: tenancy.PLACEHOLDER not in name, template.parts))
        return tenancy.for_each_tenant(self._tools(above, own_files), tools_of)

    def _tools(self, folder: str | os.PathLike[str], own_files: Sequence[Path]) -> list[Tool]:
        from agui_server.tools.workspace.commands import command_tool
        from agui_server.tools.workspace.reading import reading_tools
        from agui_server.tools.workspace.root import Root
        from agui_server.tools.workspace.writing import writing_tools

        root = Root(folder, self.hide, self.reveal, own_files)
        tools = reading_tools(root)
        if not self.read_only:
            tools += writing_tools(root)
        if self.commands:
            tools.append(command_tool(root.path, self.commands, self.sandbox, self.pass_env, self.timeout))
        return tools
