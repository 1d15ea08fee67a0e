"""The demo behind API keys, with faults that a test switches on by making a file in `$FAULTS`."""

import asyncio
import json
import os
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from agui_server import ApiKeys, Approval, Server, User, tool
from agui_server.core.base.errors import ModelError
from agui_server.demo import Ledger, bank_agent
from agui_server.demo.rules import RuleBasedModel
from agui_server.models import CallArgs, CallStart, Finish, Text
from tests.support.pdfs import png

KEYS = {"ana": "anas-first-key-0123", "ana again": "anas-second-key-0123", "ben": "bens-only-key-0123"}
SCRIPTED = {
    "Draw a chart": {"chart": {}},
    "Mail a cheque": {"mail_cheque": {"payee": "Fibernet"}},
    "Where am I?": {"get_time_zone": {}},
    "Find me, and pay": {"get_time_zone": {}, "pay": {"payee": "Fibernet", "amount": 1}},
}
"""The calls that the model makes for these messages, which the demo's rules do not cover."""


def is_on(fault):
    return Path(os.environ["FAULTS"], fault).exists()


class FaultyModel(RuleBasedModel):
    async def stream(self, request):
        if is_on("model_fails"):
            raise ModelError("The model is overloaded.")
        if is_on("model_is_cut"):
            yield Text("You have")
            yield Finish("length")
        elif calls := SCRIPTED.get(request.messages[-1].text.partition("\n")[0]):
            for index, (name, args) in enumerate(calls.items()):
                yield CallStart(index, name)
                yield CallArgs(index, json.dumps(args))
            yield Finish()
        else:
            async for delta in super().stream(request):
                yield delta
                while isinstance(delta, Text) and is_on("model_hangs"):
                    await asyncio.sleep(0.02)


class FaultyLedger(Ledger):
    def pay(self, *payment, **named):
        reference = super().pay(*payment, **named)
        if is_on("bank_times_out"):
            raise TimeoutError
        return reference


class ExpiringKeys(ApiKeys):
    async def user_for(self, token):
        return None if token == KEYS["ana"] and is_on("key_expired") else await super().user_for(token)


@tool(read_only=True)
def chart() -> list:
    """Draw a chart."""
    return ["A chart", png(60)]


@tool(approval=True)
async def mail_cheque(payee: str) -> str:
    """Mail a cheque. Unlike the demo's payments, this is not safe to run twice."""
    while is_on("post_hangs"):
        await asyncio.sleep(0.02)
    return "Mailed."


def app():
    ledger = FaultyLedger(Path(os.environ["FAULTS"], "bank.db"))
    ledger.create()
    demo = bank_agent(FaultyModel(pause=0))
    brief = Approval("transfer", expires=timedelta(seconds=1))
    return Server(
        [replace(demo, tools=[*demo.tools, chart, mail_cheque], middleware=[brief])],
        deps=ledger,
        auth=ExpiringKeys({key: User(name.split()[0]) for name, key in KEYS.items()}),
        cors_origins=["*"],
    )
