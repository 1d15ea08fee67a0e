"""Set-ups that would guard less than they seem to."""

from contextlib import nullcontext
from dataclasses import dataclass
from enum import Enum
from typing import Annotated

import pytest
from fastapi import Cookie, Depends, Header, Query, Security

from agui_server import Agent, Ask, ConfigError, Guests, Middleware, Server, Workspace, tool
from agui_server.core.calls.toolset import Toolset
from agui_server.testing import ScriptedModel
from tests.support.tools import paying


def agent(name="a", **options):
    return Agent(name, model=ScriptedModel(), **options)


class Timing(Middleware):
    async def wrap(self, call, ctx, proceed):
        return await proceed()


@pytest.mark.parametrize("name", ["reveiw", "Review", "review_call", "on_review", "check"])
def test_misspelt_review_beside_a_good_wrap_is_refused(name):
    async def method(self, call, ctx):
        return Ask()

    with pytest.raises(ConfigError, match=f"Policy.{name} is never called. Name it `review`"):
        agent(middleware=[type("Policy", (Timing,), {name: method})()])


def test_middleware_may_have_methods_that_it_uses_or_that_are_unlike_a_hook():
    class Previews(Middleware):
        async def wrap(self, call, ctx, proceed):
            return [self.preview(call, ctx), await proceed()]

        def preview(self, call, ctx): ...

        def reviews(self): ...

    assert len(agent(middleware=[Previews()]).middleware) == 1


class InjectedToolArg: ...


@pytest.mark.parametrize(
    "marker", [Depends(str), Depends(), Security(str), Header(), Cookie(), InjectedToolArg]
)
def test_parameter_that_another_framework_would_fill_in_is_refused(marker):
    def by_default(tenant: str = marker): ...

    def by_hint(tenant: Annotated[str, marker] | None): ...

    for function in (by_default, by_hint):
        with pytest.raises(ConfigError, match=r"`tenant` uses .* the model would choose"):
            tool(function)


def test_own_types_with_such_names_are_plain_values():
    class Provider(Enum):
        AWS = "aws"

    @dataclass(frozen=True)
    class Security:
        isin: str = "X"

    @tool
    def buy(at: Provider = Provider.AWS, what: Security | None = Security(), count: int = Query(1)): ...

    assert buy.validate({}) == {"at": "aws", "what": {"isin": "X"}, "count": 1}


def guests(**options):
    return Guests(secret="s" * 32, agents=["a"], **options)


def test_workspace_is_not_opened_to_guests_even_through_specialists(tmp_path):
    files = [Workspace(tmp_path, read_only=True)]
    with pytest.raises(ConfigError, match="Guests may use 'a', which has a workspace"):
        Server([agent(tools=files)], auth=guests())
    team = [agent(subagents=[agent("b", subagents=["c"])]), agent("c", tools=files)]
    with pytest.raises(ConfigError, match="Guests may use 'a', whose specialist 'c' has a workspace"):
        Server(team, auth=guests())
    Server([agent(), agent("c", tools=files)], auth=guests())


async def test_may_approve_must_match_a_tool_that_guests_reach():
    class Late(Toolset):
        def open(self, own_files):
            return nullcontext([paying([])])

    payer = agent("b", tools=[paying([])])
    Server([agent(subagents=[payer])], auth=guests(may_approve=["p*"]))
    with pytest.raises(ConfigError, match="`may_approve` 'pay' matches no tool"):
        Server([agent(), payer], auth=guests(may_approve=["pay"]))
    late = Server([agent(tools=[Late()])], auth=guests(may_approve=["pay", "pya"]))
    with pytest.raises(ConfigError, match="`may_approve` 'pya' matches no tool"):
        async with late.open_tools():
            pass
