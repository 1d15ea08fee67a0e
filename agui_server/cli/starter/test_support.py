"""The real server, in process, with a model that says what the test scripts. Run it with `pytest`."""

import asyncio
from pathlib import Path

from shop import ORDERS

from agui_server.config import load
from agui_server.testing import Harness, ScriptedModel, call

[support] = load(Path(__file__).with_name("agents.toml")).agents


def test_a_refund_waits_for_approval():
    model = ScriptedModel(call("refund", order_id="A100"), "Your refund is on its way.")

    async def talk():
        async with Harness(support, model=model) as chat:
            asked = await chat.send("Refund order A100")
            assert asked.outcome == "interrupt"
            assert ORDERS["A100"].status == "delivered"

            done = await chat.approve()
            assert done.results == ["Refunded $49.00 for order A100."]
            assert ORDERS["A100"].status == "refunded"

    asyncio.run(talk())


def test_a_declined_refund_does_not_run():
    model = ScriptedModel(call("refund", order_id="A101"), "I am sorry.")

    async def talk():
        async with Harness(support, model=model) as chat:
            await chat.send("Refund order A101")
            done = await chat.decline("It is still on its way.")
            assert "It is still on its way." in done.results[0]
            assert ORDERS["A101"].status == "shipped"

    asyncio.run(talk())
