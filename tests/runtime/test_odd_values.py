"""What tools really return, and put in the state."""

import json
import sqlite3
from contextlib import closing
from types import MappingProxyType

import pytest

from agui_server import Context, tool
from agui_server.testing import ScriptedModel, call

pytestmark = pytest.mark.databases("sqlite")


def rows():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute("select 'A1' as id, 5 as cents").fetchall()


async def test_odd_values_reach_the_model_and_the_state_as_data(serve):
    @tool
    def give(ctx: Context) -> dict:
        ctx.state.update(
            rows=rows(),
            by_month={(2026, 1): 5},
            values={"a": 1}.values(),
            frozen=MappingProxyType({"a": 1}),
            huge=10**5000,
        )
        return ctx.state

    expected = {
        "rows": [{"id": "A1", "cents": 5}],
        "by_month": {"2026,1": 5},
        "values": [1],
        "frozen": {"a": 1},
        "huge": "1" + "0" * 5000,
    }
    api = await serve(ScriptedModel(call("give"), "Done."), [give])
    assert json.loads((await api.say("go")).results[0]) == expected
    assert (await api.thread())["state"] == expected


async def test_result_is_kept_when_the_state_cannot_be_written(serve):
    class Detached:
        def __str__(self):
            raise LookupError("its session is closed")

    @tool
    def pay(ctx: Context) -> str:
        ctx.state["order"] = Detached()
        return "Paid"

    run = await (await serve(ScriptedModel(call("pay"), "Done."), [pay])).say("go")
    assert run.outcome == "success"
    assert run.results == ["Paid\n[A change to the state was not saved: its session is closed.]"]
