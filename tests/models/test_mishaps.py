"""A thread meets one mishap after another, in a seeded order, and the provider takes every request."""

import json
import random
from itertools import count

import pytest

from agui_server import Endpoint, Media, tool
from tests.models.wire import CURRENT, direct_paths
from tests.providers.dialects import signature
from tests.support.pdfs import png
from tests.support.providers import Call, Error, Hold, OpenAIMock, Refuse, Stop, Think


@tool(read_only=True)
def chart() -> Media:
    """A chart of the balance."""
    return Media("image/png", png())


class Mishaps:
    """Each public method is one exchange, and checks how it ended."""

    def __init__(self, bank, spare):
        self._api, self._provider, self._spare, self._numbers = bank.api, bank.provider, spare, count()

    def _thought(self, **options):
        return Think("Hm.", signature(next(self._numbers)), **options)

    def _call(self, name, arguments="{}"):
        return Call(name, arguments, signature=signature(next(self._numbers)))

    async def _say(self, *turns, **fields):
        self._provider.play(turns)
        run = await self._api.say("Go on", **fields)
        assert self._provider.unsupported == []
        return run

    async def picture(self):
        run = await self._say([self._thought(), "A look.", self._call("chart")], [self._thought(), "Seen."])
        assert (run.text, run.notices) == ("A look.Seen.", [])
        assert "image/png" in json.dumps(self._provider.requests[-1])

    async def stop_in_mid_thought(self):
        hold = Hold()
        self._provider.play([[self._thought(), self._thought(during=[hold]), hold]])
        async with self._api.live("/threads/t/messages", {"content": "Think"}) as live:
            await hold.reached
            await self._api.post("/threads/t/cancel")
            assert (await live.rest()).outcome == "cancelled"

    async def failure_after_a_call(self):
        run = await self._say([self._thought(), "Well", self._call("balance"), Error()])
        assert run.events[-1]["code"] == "model_error"

    async def token_limit_in_a_call(self):
        run = await self._say([self._thought(), self._call("balance"), Stop("length")], "Shorter.")
        assert run.text == "Shorter."

    async def empty_answer(self):
        assert (await self._say([self._thought()], [self._thought(), "Here."])).text == "Here."

    async def fallback_in_the_middle(self):
        self._spare.play([Call("balance")])
        run = await self._say(
            [self._thought(), self._call("balance")], Refuse(402), [self._thought(), "Back."]
        )
        assert (run.text, len(self._spare.requests)) == ("Back.", 1)

    async def regeneration(self):
        asked = f"m{next(self._numbers)}"
        await self._say([self._thought(), self._call("balance")], "First.", messageId=asked)
        assert (await self._say([self._thought(), "Second."], replaces=asked)).text == "Second."

    async def unanswered_approval(self):
        run = await self._say([self._thought(), self._call("pay", '{"cents": 5}')])
        assert run.outcome == "interrupt"
        await self._api.post("/threads/t/cancel")


@direct_paths
@pytest.mark.databases("sqlite")
async def test_the_thread_goes_on_after_each_mishap(bank):
    names = [name for name in vars(Mishaps) if not name.startswith("_")] * 2
    random.Random(bank.wire.path).shuffle(names)
    with OpenAIMock() as spare:
        fallback = Endpoint(spare.model, api_base=spare.url)
        await bank.open(tools=[chart], model=CURRENT[bank.wire.path], fallbacks=[fallback])
        mishaps = Mishaps(bank, spare)
        for name in (*names, "picture"):
            await getattr(mishaps, name)()
            assert bank.provider.invalid == [], name
