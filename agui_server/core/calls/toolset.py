"""Tools that come as a set, and exist only while the server runs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from agui_server.core.calls.tool import Tool


class Toolset(ABC):
    """List one among an agent's `tools`. It is opened once for each agent that lists it."""

    @abstractmethod
    def open(self, own_files: Sequence[Path]) -> AbstractAsyncContextManager[Sequence[Tool]]:
        """Give the tools, or raise `ConfigError`. The server leaves the block after its last run.

        `own_files` are the server's database and configuration, which no tool should reach.
        """
