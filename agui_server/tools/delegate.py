"""`delegate`, the tool with which an agent hands tasks to its subagents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from agui_server.core.agent import DELEGATE, Agent
from agui_server.core.base.errors import ConfigError, ToolError, suggest
from agui_server.core.calls.tool import Tool
from agui_server.tools.function import tool

_Name = Annotated[str, Field(min_length=1, max_length=100)]
# In the tool's docstring, this would load the parser of docstrings into every server: 2 MB.
_RULES = """Tasks run side by side, unless `after` orders them. A specialist sees only its goal and the results of
the tasks in its `after`, not this conversation. Call this again to add tasks; `after` may name earlier ones."""


class PlannedTask(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: _Name = Field(description="A short name of your choice.")
    agent: _Name = Field(description="The specialist that does it.")
    goal: str = Field(min_length=1, description="Everything that the specialist needs to know.")
    after: list[_Name] | None = Field(None, description="The ids of the tasks whose results it needs.")


@tool(name=DELEGATE)
def delegate(tasks: Annotated[list[PlannedTask], Field(min_length=1)]) -> str:
    """Hand one or more tasks to specialists, and get their results once all have ended."""
    raise ToolError("Only the server can delegate. Give the agent `subagents` instead of calling this.")


def team(given: Mapping[str, Agent]) -> dict[str, Agent]:
    """These agents and all their subagents, each supervisor with its `delegate` tool."""
    found, due = dict(given), list(given.values())
    for agent in due:
        for each in (each for each in agent.subagents if isinstance(each, Agent)):
            if each.name not in found:
                due.append(found.setdefault(each.name, each))
            elif found[each.name] != each:
                raise ConfigError(f"Two agents are named {each.name!r}. Rename one.")
    agents = {
        name: agent if name in given else replace(agent, internal=True) for name, agent in found.items()
    }
    if all(agent.internal for agent in agents.values()):
        raise ConfigError("Every agent is internal, so no client could use one.")
    return {name: _equipped(agent, agents) if agent.subagents else agent for name, agent in agents.items()}


def _equipped(agent: Agent, agents: Mapping[str, Agent]) -> Agent:
    """The supervisor with a `delegate` tool that describes its own specialists."""
    for name in agent.specialists:
        if name not in agents:
            raise ConfigError(f"Agent {agent.name!r}: there is no subagent {name!r}. {suggest(name, agents)}")
        if not agents[name].converses:
            raise ConfigError(
                f"Agent {agent.name!r}: the subagent {name!r} has no model, so it can do no task."
            )
    own = [each for each in agent.tools if not (isinstance(each, Tool) and each.starts_tasks)]
    return replace(agent, tools=[*own, _delegate_to([agents[name] for name in agent.specialists])])


def _delegate_to(specialists: Sequence[Agent]) -> Tool:
    listed = [f"- {agent.name}: {agent.description}".removesuffix(": ") for agent in specialists]
    description = "\n".join([delegate.description, "", _RULES, "", "The specialists:", *listed])
    return replace(delegate, description=description, starts_tasks=True)
