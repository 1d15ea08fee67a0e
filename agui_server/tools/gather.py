"""Collects an agent's tools by name, from its list and its toolsets, and checks patterns against those names."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.calls.tool import Tool, matches
from agui_server.core.calls.toolset import Toolset


def listed_tools(agent: Agent) -> dict[str, Tool]:
    """The tools that are known before the server starts."""
    return {tool.name: _marked(tool, agent) for tool in agent.tools if isinstance(tool, Tool)}


def has_toolsets(agent: Agent) -> bool:
    return any(isinstance(each, Toolset) for each in agent.tools)


@asynccontextmanager
async def toolsets_added(
    agent: Agent, tools: dict[str, Tool], own_files: Sequence[Path]
) -> AsyncIterator[None]:
    """Open the agent's toolsets. Their tools are in `tools` until the block ends."""
    async with AsyncExitStack() as stack:
        for toolset in (each for each in agent.tools if isinstance(each, Toolset)):
            try:
                offered = await stack.enter_async_context(toolset.open(own_files))
            except ConfigError as error:
                raise ConfigError(f"Agent {agent.name!r}: {error.message}") from error.__cause__
            for tool in offered:
                if tool.name in tools:
                    raise ConfigError(f"Agent {agent.name!r}: two tools are named {tool.name!r}. Rename one.")
                tools[tool.name] = _marked(tool, agent)
                stack.callback(tools.pop, tool.name)
        yield


def require_matches(rule: str, patterns: Iterable[str], names: Iterable[str]) -> None:
    """Raise `ConfigError` for a pattern that matches no name, since a misspelt rule would guard nothing."""
    known = list(names)
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in known):
            raise ConfigError(f"{rule} {pattern!r} matches no tool. {suggest(pattern, known)}")


def _marked(tool: Tool, agent: Agent) -> Tool:
    """The tool, made private if the agent's `private` list names it."""
    if not matches(tool.name, agent.private):
        return tool
    if tool.question or tool.starts_tasks:
        raise ConfigError(
            f"Agent {agent.name!r}: {tool.name} cannot be private, since clients see the answers and tasks "
            "that its result is made of. Narrow `private`."
        )
    return replace(tool, private=True)
