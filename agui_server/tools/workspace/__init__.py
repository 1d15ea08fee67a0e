"""Tools for the files of one folder, and for commands that run in it."""

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from agui_server.core.base.errors import ConfigError
from agui_server.core.calls.tool import Tool
from agui_server.core.calls.toolset import Toolset
from agui_server.tools.options import require_lists, require_positive


@dataclass(frozen=True)
class Workspace(Toolset):
    """Reads run freely. Writes and commands ask, and show the diff or the exact command."""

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

    def __post_init__(self) -> None:
        require_lists(self, "commands", "hide", "reveal", "sandbox", "pass_env")
        require_positive(self, "timeout")

    @asynccontextmanager
    async def open(self, own_files: Sequence[Path]) -> AsyncIterator[Sequence[Tool]]:
        if os.name != "posix":
            raise ConfigError("a workspace needs Linux or macOS. On Windows, use WSL or a container.")
        from agui_server.tools.workspace.commands import command_tool
        from agui_server.tools.workspace.reading import reading_tools
        from agui_server.tools.workspace.root import Root
        from agui_server.tools.workspace.writing import writing_tools

        root = Root(self.root, self.hide, self.reveal, own_files)
        tools = reading_tools(root)
        if not self.read_only:
            tools += writing_tools(root)
        if self.commands:
            tools.append(command_tool(root.path, self.commands, self.sandbox, self.pass_env, self.timeout))
        yield tools
