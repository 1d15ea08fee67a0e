from __future__ import annotations

import asyncio
import functools
import subprocess
import sys
import threading
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import pytest
from pydantic import Field

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ConfigError, InvalidArguments
from agui_server.core.calls.context import Context
from agui_server.tools import BUILTIN, ask_user, notify_user, tool

if TYPE_CHECKING:
    from decimal import Decimal


def test_the_schema_comes_from_hints_and_docstring():
    @tool(read_only=True, timeout=5)
    def find(
        context: Context, order: str, limit: Annotated[int, Field(gt=0, description="At most.")] = 3
    ) -> Decimal:
        """Look up an order.

        Args:
            order: Its number.
            limit: Overruled by the field.
        """

    assert (find.name, find.description, find.read_only, find.timeout) == (
        "find",
        "Look up an order.",
        True,
        5,
    )
    assert find.parameters == {
        "type": "object",
        "additionalProperties": False,
        "required": ["order"],
        "properties": {
            "order": {"type": "string", "description": "Its number."},
            "limit": {"type": "integer", "description": "At most.", "default": 3, "exclusiveMinimum": 0},
        },
    }


@pytest.mark.parametrize(
    "docstring",
    [
        "Find it.\n\nArgs:\n    order (str): Its number.",
        "Find it.\nArgs:\n    order: Its number.",
        "Find it.\n\nParameters\n----------\norder : str\n    Its number.",
        "Find it.\n\n:param order: Its number.",
    ],
)
def test_each_style_of_docstring_is_read(docstring):
    def find(order: str): ...

    find.__doc__ = docstring
    made = tool(find)
    assert made.description == "Find it."
    assert made.parameters["properties"]["order"]["description"] == "Its number."


async def test_a_tool_is_still_its_function():
    @tool(name="plus")
    async def add(a: int, b: int):
        return a + b

    assert (add.name, await add(1, b=2)) == ("plus", 3)


async def test_the_context_is_injected_and_cannot_be_sent(ctx):
    @tool
    def who(ctx, other: Context | None = None):
        return ctx, other

    assert await who.run({}, ctx) == (ctx, ctx)
    with pytest.raises(InvalidArguments):
        who.validate({"ctx": {}})


async def test_methods_are_bound_to_their_instance(ctx):
    class Shop:
        def __init__(self, name):
            self.name = name

        def plain(self, n: int):
            return self.name * n

        @tool(approval=lambda n: n > 1)
        def decorated(self, n: int):
            return self.name * n

    assert await tool(Shop("a").plain).run({"n": 2}, ctx) == "aa"
    assert await Shop("b").decorated.run({"n": 2}, ctx) == "bb"
    with pytest.raises(ConfigError, match="needs an instance"):
        Agent("shop", model="m", tools=[Shop.decorated])


async def test_an_async_function_under_a_sync_decorator_is_awaited(ctx):
    async def double(n: int):
        return n * 2

    assert await tool(functools.wraps(double)(lambda **kw: double(**kw))).run({"n": 2}, ctx) == 4


def starred(*names: str): ...
def unresolved(price: Decimal): ...
def opaque(lock: threading.Thread): ...
def fine(): ...
def yielding():
    yield


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        (starred, {}, "has no schema"),
        (unresolved, {}, "Tool 'unresolved': the type of `price` cannot be resolved"),
        (opaque, {}, "no JSON form.*Thread"),
        (yielding, {}, "cannot yield"),
        (lambda: 1, {}, "Set `name=`"),
        ("refund", {}, "by keyword"),
        (fine, {"aproval": True}, "Did you mean 'approval'"),
        (fine, {"timeout": 0}, "above 0"),
        (fine, {"idempotent": "no"}, "True or False"),
        (tool(fine), {}, "a tool already"),
    ],
)
def test_what_cannot_work_is_refused_at_definition(function, options, cause):
    with pytest.raises(ConfigError, match=cause):
        tool(function, **options)


async def test_a_hundred_sync_tools_run_at_once(ctx):
    barrier = threading.Barrier(100)

    @tool
    def meet():
        return barrier.wait(timeout=60)

    assert sorted(await asyncio.gather(*(meet.run({}, ctx) for _ in range(100)))) == list(range(100))


@pytest.mark.parametrize("error", [SystemExit, StopIteration])
async def test_a_sync_tool_cannot_stop_or_hang_the_loop_by_raising(ctx, error):
    @tool
    def leave():
        raise error

    with pytest.raises(RuntimeError, match=error.__name__):
        await leave.run({}, ctx)


def test_a_hung_tool_does_not_keep_the_process_alive():
    script = """
import asyncio, threading
from agui_server.tools import tool
started = threading.Event()
@tool
def hang():
    started.set()
    threading.Event().wait()
async def main():
    task = asyncio.create_task(hang.run({}, None))
    await asyncio.to_thread(started.wait)
asyncio.run(main())
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


async def test_notify_user_writes_to_the_chat(ctx):
    notices = []

    class Chat:
        async def notify(self, message, level):
            notices.append((message, level))

    await notify_user.run(notify_user.validate({"message": "Working"}), replace(ctx, chat=Chat()))
    assert notices == [("Working", "info")]


def test_ask_user_is_a_question():
    assert BUILTIN["ask_user"] is ask_user
    assert ask_user.question
    assert ask_user.validate({"question": "Which?"}) == {"question": "Which?", "options": None}


def test_text_in_annotated_describes_its_parameter():
    @tool
    def find(city: Annotated[str, "Where to look"], days: Annotated[int, Field(gt=0), "How long"] = 1): ...

    described = {name: schema["description"] for name, schema in find.parameters["properties"].items()}
    assert described == {"city": "Where to look", "days": "How long"}


async def test_a_partial_is_a_tool_whose_bound_values_the_model_neither_sees_nor_sets(start):
    async def look_up(region: str, key: str, city: str, *, retries: int = 1) -> str:
        """Look a city up."""
        return f"{city} in {region}, with {len(key)} characters and {retries} retries"

    bound = tool(functools.partial(functools.partial(look_up, "north"), key="sk-secret"))
    assert (bound.name, bound.description) == ("look_up", "Look a city up.")
    assert list(bound.parameters["properties"]) == ["city", "retries"]
    chat = await start(bound)
    assert await chat.result("look_up", city="Oslo") == "Oslo in north, with 9 characters and 1 retries"
    assert "key: Extra inputs" in await chat.result("look_up", city="Oslo", key="mine")


class ForeignTool:
    def __init__(self, function):
        self.__wrapped__ = function

    def __call__(self): ...

    def __repr__(self):
        return "ForeignTool(key='sk-secret')"


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (
            lambda: tool(ForeignTool(print)),
            "ForeignTool. If it is another framework's tool, put @tool on its plain",
        ),
        (
            lambda: Agent("a", model="m/m", tools=[ForeignTool(print)]),
            "or keep that framework and use @client.gated",
        ),
        (lambda: Agent("a", model="m/m", tools=[functools.partial(print, "sk-secret")]), "with tool"),
    ],
)
def test_what_is_no_tool_gets_advice_and_is_not_printed(mistake, advice):
    with pytest.raises(ConfigError, match=advice) as refused:
        mistake()
    assert "sk-secret" not in refused.value.message
