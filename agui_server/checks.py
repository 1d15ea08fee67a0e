"""Start-up's checks of approval rules and of guests. Each refuses a set-up that guards less than it seems to."""

from collections.abc import Iterable, Mapping, Sequence

from agui_server.api.auth import Guests
from agui_server.core.agent import Agent
from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.extras import require_extra
from agui_server.core.calls.direct import GATE_TOOLS
from agui_server.core.calls.tool import Tool, matches
from agui_server.core.ops.email import Email
from agui_server.core.ops.slack import Slack
from agui_server.middleware import Approval
from agui_server.runtime.base.directory import People
from agui_server.tools.gather import has_toolsets, require_matches
from agui_server.tools.workspace import Workspace

Agents = Mapping[str, Agent]
Tools = Mapping[str, Mapping[str, Tool]]
"""Each agent's tools, by name."""


def check_set_up(agents: Agents, tools: Tools, guests: Iterable[Guests], *, authenticated: bool) -> None:
    """Check all that can be known before the toolsets are opened."""
    for agent in agents.values():
        if not authenticated:
            _refuse_second_people(agent)
        for schedule in agent.schedules:
            where = f"Agent {agent.name!r}: the schedule {schedule.name!r}"
            if authenticated and schedule.user is None:
                raise ConfigError(f"{where} needs a `user`, whose threads it starts.")
            if schedule.tenant and not authenticated:
                raise ConfigError(f"{where} has a `tenant`, and without authentication there are none.")
        if not has_toolsets(agent):
            _check_rules(agent, tools[agent.name])
    for each in guests:
        reached = _open_to(each, agents)
        _refuse_workspaces(reached, agents)
        if not any(has_toolsets(agents[name]) for name in reached):
            _check_may_approve(each, agents, tools)


def check_scheduled_users(agents: Agents, people: People) -> None:
    for agent in agents.values():
        for schedule in agent.schedules:
            if schedule.user is not None and people.never_knows(schedule.owner):
                of = f" of the tenant {schedule.tenant!r}" if schedule.tenant else ""
                raise ConfigError(
                    f"Agent {agent.name!r}: the schedule {schedule.name!r} would never fire, because its user "
                    f"{schedule.user!r}{of} is not in `[[people]]` and has no API key. "
                    "List them, or remove the schedule."
                )


def check_channels(
    slack: Sequence[Slack], email: Email | None, public_url: str | None, *, has_directory: bool
) -> None:
    if not isinstance(email, Email | None):
        raise ConfigError('`email` takes Email("smtp://…", sender=…).')
    if slack:
        require_extra("Slack", "slack", modules=["slack_sdk"])
    if (slack or email) and public_url is None:
        raise ConfigError("Slack and e-mail send links, so they need `public_url`.")
    if (slack or email) and not has_directory:
        raise ConfigError("Slack and e-mail must know who people are. Add `[[people]]`, or a `directory`.")


def check_tools(agents: Agents, tools: Tools, guests: Iterable[Guests]) -> None:
    """Check whatever names a tool, once the toolsets have added theirs."""
    for agent in agents.values():
        _check_rules(agent, tools[agent.name])
    for each in guests:
        _check_may_approve(each, agents, tools)


def _rules(agent: Agent) -> list[Approval]:
    return [each for each in agent.middleware if isinstance(each, Approval)]


def _check_rules(agent: Agent, tools: Mapping[str, Tool]) -> None:
    where = f"Agent {agent.name!r}:"
    own = [rule.pattern for rule in _rules(agent) if not matches(rule.pattern, agent.caller_tools)]
    # A remote agent's own tools are not known, so a rule may name any.
    if agent.remote is None:
        require_matches(f"{where} the approval rule", own, [*tools, *agent.caller_tools])
    if agent.takes_calls and (taken := [name for name in GATE_TOOLS if name in tools]):
        raise ConfigError(f"{where} the MCP gateway has a tool named {taken[0]!r} itself. Rename yours.")
    for rule in _rules(agent):
        try:
            rule.check(tools.values())
        except ConfigError as error:
            raise ConfigError(f"{where} {error.message}") from None
    require_matches(f"{where} `private`", agent.private, tools)


def _refuse_second_people(agent: Agent) -> None:
    for rule in _rules(agent):
        if rule.ask.quorum > 1 or not rule.ask.allow_requester:
            raise ConfigError(
                f"Agent {agent.name!r}: the approval rule {rule.pattern!r} needs two people, "
                "and without authentication there is one user."
            )


def _open_to(guests: Guests, agents: Agents) -> dict[str, str]:
    """The guests' agents and all their specialists, each with the agent through which a guest reaches it."""
    for name in guests.agents:
        if name not in agents:
            raise ConfigError(f"Guests may use {name!r}, which is no agent. {suggest(name, agents)}")
    reached, due = {name: name for name in guests.agents}, list(guests.agents)
    for name in due:
        for specialist in agents[name].specialists:
            if specialist not in reached:
                reached[specialist] = reached[name]
                due.append(specialist)
    return reached


def _refuse_workspaces(reached: Mapping[str, str], agents: Agents) -> None:
    for name, entry in reached.items():
        if any(isinstance(each, Workspace) for each in agents[name].tools):
            holder = "which" if name == entry else f"whose specialist {name!r}"
            raise ConfigError(
                f"Guests may use {entry!r}, {holder} has a workspace, so anyone could read its files. "
                "Give guests an agent without one. What is meant for everyone can be that agent's documents."
            )


def _check_may_approve(guests: Guests, agents: Agents, tools: Tools) -> None:
    names = {tool for agent in _open_to(guests, agents) for tool in tools[agent]}
    if not any(agents[name].remote for name in _open_to(guests, agents)):
        require_matches("In the guests' agents, `may_approve`", guests.may_approve, names)
